import * as v from "valibot";
import { didYouMean } from "../text/nearest.ts";
import { isObject, type JsonObject } from "./json-file.ts";
import type { SettingsFile } from "./settings.ts";

/** A block's schema: an object whose every key is optional. */
export type BlockSchema = v.ObjectSchema<v.ObjectEntries, undefined>;

export interface Block<T> {
  value: T;
  /** One sentence for each key that was passed over, with the file and the key's path. */
  problems: string[];
}

type Report = (key: string, complaint: string) => void;

function isBlockSchema(schema: v.GenericSchema): schema is BlockSchema {
  return schema.type === "object";
}

/** The part of `input` that fits `schema`, so that one bad key or list item does not cost the rest. */
function salvage(schema: v.GenericSchema, input: unknown, key: string, report: Report): unknown {
  if ("wrapped" in schema) return salvage(schema.wrapped as v.GenericSchema, input, key, report);
  let kept = input;
  if (isBlockSchema(schema) && isObject(input)) {
    const fields: JsonObject = {};
    for (const [name, value] of Object.entries(input)) {
      const entry = Object.hasOwn(schema.entries, name) ? schema.entries[name] : undefined;
      const field = entry && salvage(entry, value, `${key}.${name}`, report);
      if (field !== undefined) fields[name] = field;
      if (!entry) report(`${key}.${name}`, `is not a setting${didYouMean(name, Object.keys(schema.entries))}`);
    }
    kept = fields;
  } else if ("item" in schema && Array.isArray(input)) {
    // A list item stands or falls whole: half a rule would match more than its author meant.
    kept = input.filter((item, index) => fits(schema.item as v.GenericSchema, item, `${key}[${index}]`, report));
  }
  return fits(schema, kept, key, report) ? kept : undefined;
}

function fits(schema: v.GenericSchema, input: unknown, key: string, report: Report): boolean {
  const [issue] = v.safeParse(schema, input).issues ?? [];
  if (issue) report([key, v.getDotPath(issue)].filter(Boolean).join("."), `is ignored: ${issue.message}`);
  return !issue;
}

/** Reads the block `name` of a settings file. What is wrong in it keeps its default and is named in `problems`. */
export function readBlock<S extends BlockSchema>(
  file: SettingsFile | undefined,
  name: string,
  schema: S,
): Block<v.InferOutput<S>> {
  const problems: string[] = [];
  const report: Report = (key, complaint) => problems.push(`${file?.path}: ${key} ${complaint}`);
  const written = file?.data[name] ?? {};
  if (!isObject(written)) report(name, "is ignored: it must be an object, in braces");
  const kept = isObject(written) ? salvage(schema, written, name, report) : undefined;
  return { value: v.parse(schema, kept ?? {}), problems };
}

import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { rewriteFile, writeAtomic } from "../state/atomic-write.ts";
import { readText } from "../state/read-text.ts";
import { Problem } from "../text/problem.ts";
import { isObject, type JsonObject, parseStrictObject } from "./json.ts";

/** Sets the value at a path of keys; undefined removes it, and a last key of -1 appends to a list. */
export type JsonEdit = readonly [path: JSONPath, value: unknown];

/** Slow from a cold start, which the hook always has, but it can say where a fault is. */
function parseSlowly(text: string, path: string): unknown {
  const errors: ParseError[] = [];
  let data: unknown;
  try {
    data = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new Problem(`${path} is nested too deeply to be read`);
  }
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new Problem(`${path}, line ${line}: not valid JSON (${cause.toLowerCase()})`);
  }
  return data === undefined ? {} : data;
}

/** Reads an object from JSON as people save it: with comments, trailing commas, or nothing at all. */
export function parseJsonObject(text: string, path: string): JsonObject {
  const data = parseStrictObject(text) ?? parseSlowly(text, path);
  if (!isObject(data)) throw new Problem(`${path} must hold one JSON object, in braces`);
  return data;
}

/** Undefined if there is no such file; a Problem that names the cause if it cannot be read. */
export function readJsonObject(path: string): JsonObject | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseJsonObject(text, path);
}

/** `text` with the edits made and everything else, comments included, as it was. */
export function editJsonText(text: string, edits: readonly JsonEdit[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return edits.reduce(
    (edited, [path, value]) => applyEdits(edited, modify(edited, path, value, { formattingOptions })),
    text.trim() === "" ? "{}\n" : text,
  );
}

/** Edits a person's file in place, through a symlink and keeping its mode. One that does not parse is left alone. */
export function editJsonFile(path: string, edits: readonly JsonEdit[], newFileMode = 0o644): void {
  const text = readText(path);
  parseJsonObject(text ?? "", path);
  const edited = editJsonText(text ?? "", edits);
  parseJsonObject(edited, path);
  if (text === undefined) writeAtomic(path, edited, { mode: newFileMode });
  else if (edited !== text) rewriteFile(path, edited);
}

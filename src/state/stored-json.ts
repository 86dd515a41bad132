import { lstatSync } from "node:fs";
import * as v from "valibot";
import { orUndefined } from "../text/problem.ts";
import { readText } from "./read-text.ts";

/** A record of vf's own that it can do without. Undefined if the file is missing, damaged or of another version. */
export function readStored<S extends v.GenericSchema>(path: string, schema: S): v.InferOutput<S> | undefined {
  return orUndefined(() => {
    // vf writes only regular files: a link leads to somebody else's, and a named pipe could be read for ever.
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    return v.parse(schema, JSON.parse(readText(path) ?? ""));
  });
}

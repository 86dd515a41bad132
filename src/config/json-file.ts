import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { readText } from "../state/read-text.ts";
import { Problem } from "../text/problem.ts";
import { isObject, type JsonObject, parseStrictObject } from "./json.ts";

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

import { readFileSync } from "node:fs";
import { codeOf, messageOf, Problem } from "../text/problem.ts";

/** A UTF-8 file's text without its byte-order mark, or undefined if there is no such file. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    if (error instanceof TypeError) throw new Problem(`${path} is not UTF-8 text; save it as UTF-8`);
    throw new Problem(`${path} cannot be read: ${messageOf(error)}`);
  }
}

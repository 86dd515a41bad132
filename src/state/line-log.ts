import { closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync, statSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../text/problem.ts";

/** A JSON Lines file, with its older parts beside it as `path.1` (the newest) to `path.keep`. */
export interface LineLog {
  path: string;
  maxBytes: number;
  keep: number;
}

const NEWLINE = 10;
const CHUNK = 64 * 1024;

/** The log's files, newest first. */
export function partsOf({ path, keep }: LineLog): string[] {
  return [path, ...Array.from({ length: keep }, (_, index) => `${path}.${index + 1}`)];
}

/** Appends one record with a single write, so that lines from many processes never mix. Owner-only. */
export async function appendLine(log: LineLog, record: object): Promise<void> {
  mkdirSync(dirname(log.path), { recursive: true, mode: 0o700 });
  const file = openSync(log.path, "a+", 0o600);
  let size: number;
  try {
    size = fstatSync(file).size;
    // A full disk may have cut the last line short; the next record must not be glued to it.
    const last = Buffer.of(NEWLINE);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    size += writeSync(file, `${last[0] === NEWLINE ? "" : "\n"}${JSON.stringify(record)}\n`);
  } finally {
    closeSync(file);
  }
  if (size >= log.maxBytes) await rotate(log);
}

async function rotate(log: LineLog): Promise<void> {
  const { withLock } = await import("./lock.ts");
  await withLock(`${log.path}.lock`, 0, () => {
    const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (sizeOf(log.path) < log.maxBytes) return;
    for (const [index, part] of [...partsOf(log).slice(0, -1).entries()].reverse()) {
      if (sizeOf(part) > 0) renameSync(part, `${log.path}.${index + 1}`);
    }
  });
}

function* linesBackward(path: string): Generator<string> {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return;
    throw error;
  }
  try {
    let pending = Buffer.alloc(0);
    for (let end = fstatSync(file).size; end > 0; end -= CHUNK) {
      const chunk = Buffer.alloc(Math.min(CHUNK, end));
      readSync(file, chunk, 0, chunk.length, end - chunk.length);
      pending = Buffer.concat([chunk, pending]);
      for (let cut = pending.lastIndexOf(NEWLINE); cut >= 0; cut = pending.lastIndexOf(NEWLINE)) {
        yield pending.toString("utf8", cut + 1);
        pending = pending.subarray(0, cut);
      }
    }
    yield pending.toString();
  } finally {
    closeSync(file);
  }
}

/** The records, newest first, read only as far as the caller goes. A line that is not whole JSON is skipped. */
export function* readNewestFirst(log: LineLog): Generator<unknown> {
  for (const part of partsOf(log)) {
    for (const line of linesBackward(part)) {
      if (line === "") continue;
      let record: unknown;
      try {
        record = JSON.parse(line);
      } catch {
        continue;
      }
      yield record;
    }
  }
}

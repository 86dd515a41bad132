import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

interface WriteOptions {
  /** Permission bits. The default is owner-only, for the file and for folders made on the way. */
  mode?: number;
  /** The caller holds the file's lock, so one temp name serves all and a killed writer leaves no litter behind. */
  locked?: boolean;
}

/** Replaces `path` in one step: a reader sees the old content or the new, never a part. */
export function writeAtomic(path: string, content: string, { mode = 0o600, locked }: WriteOptions = {}): void {
  mkdirSync(dirname(path), { recursive: true, mode: mode & 0o077 ? 0o777 : 0o700 });
  const temp = locked ? `${path}.tmp` : `${path}.${process.pid}.tmp`;
  try {
    rmSync(temp, { force: true });
    writeFileSync(temp, content, { mode, flag: "wx" });
    chmodSync(temp, mode);
    renameSync(temp, path);
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}

/** The same for somebody's existing file: it keeps its mode, and a link to it stays a link. */
export function rewriteFile(path: string, content: string): void {
  writeAtomic(realpathSync(path), content, { mode: statSync(path).mode & 0o777 });
}

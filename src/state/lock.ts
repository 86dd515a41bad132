import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../text/problem.ts";

type Release = () => void;

/**
 * Takes the lock at `path`, or gives undefined if another holder keeps it for `waitMs`.
 *
 * SQLite is here only for its portable kernel lock, which ends with the holder: a killed process jams nothing, and no
 * guess about staleness can admit two. The file stays empty.
 */
export async function acquireLock(path: string, waitMs: number): Promise<Release | undefined> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const giveUpAt = performance.now() + waitMs;
  const database = new Database(path, { create: true });
  for (;;) {
    try {
      database.run("PRAGMA journal_mode=MEMORY; BEGIN IMMEDIATE");
      return () => database.close();
    } catch (error) {
      const busy = codeOf(error)?.startsWith("SQLITE_BUSY");
      if (!busy || performance.now() >= giveUpAt) {
        database.close();
        if (busy) return undefined;
        throw error;
      }
    }
    await Bun.sleep(1 + Math.random() * 4);
  }
}

/** Runs `work` under the lock. Gives undefined, without running it, if the lock is not free within `waitMs`. */
export async function withLock<T>(path: string, waitMs: number, work: () => T | Promise<T>): Promise<T | undefined> {
  const release = await acquireLock(path, waitMs);
  if (!release) return undefined;
  try {
    return await work();
  } finally {
    release();
  }
}

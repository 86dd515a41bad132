import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AUDIT_RETRY_MS } from "../config/hook-budget.ts";
import { FOLDER_NAME } from "../config/paths.ts";
import { appendLine, type LineLog } from "../state/line-log.ts";

/** One event. It holds tiers, rule ids and timings: never the key, a payload or text from a reply. */
export interface AuditEvent {
  channel: "hook" | "vf";
  level: "info" | "warn";
  text: string;
  unit?: string;
  meta: { kind: "hook" | "typesafe" | "breaker" | "agreement"; [fact: string]: unknown };
}

/** Never throws: a line that cannot be written is dropped. */
export type Audit = (event: AuditEvent) => Promise<void>;

const AUDIT_VERSION = 1;

export function auditLog(projectRoot: string): LineLog {
  return { path: join(projectRoot, FOLDER_NAME, "logs", "current.log"), maxBytes: 2 * 1024 * 1024, keep: 4 };
}

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Makes the folder if it is missing, with a .gitignore unless it has one. False if something else is in its place. */
function prepareFolder(path: string, ignored: string): boolean {
  if (!entryAt(path)) mkdirSync(path, { recursive: true });
  if (!entryAt(path)?.isDirectory()) return false;
  const gitignore = join(path, ".gitignore");
  if (!entryAt(gitignore)) writeFileSync(gitignore, ignored);
  return true;
}

/** A repository can hold a link at any of these paths, and writing through it would change a file somewhere else. */
function prepare(projectRoot: string, { path }: LineLog): boolean {
  const folder = join(projectRoot, FOLDER_NAME);
  const isProject = existsSync(folder) || existsSync(join(projectRoot, ".git"));
  return (
    isProject &&
    prepareFolder(folder, "/.gitignore\n/logs/\n") &&
    // The .gitignore above may be the project's own, which is not ours to edit.
    prepareFolder(dirname(path), "*\n") &&
    [path, `${path}.lock`].map(entryAt).every((entry) => !entry || (entry.isFile() && entry.nlink === 1))
  );
}

/** Writes one run's events to the project's log. A folder that is no project gets no log. */
export function createAudit(projectRoot: string, hookLockRetries = 0): Audit {
  const log = auditLog(projectRoot);
  const runId = crypto.randomUUID();
  let seq = 0;
  return async (event) => {
    try {
      if (!prepare(projectRoot, log)) return;
      const lockWaitMs = event.channel === "hook" ? hookLockRetries * AUDIT_RETRY_MS : 0;
      await appendLine(log, { v: AUDIT_VERSION, seq: ++seq, ts: Date.now(), runId, ...event }, lockWaitMs);
    } catch {
      // A read-only checkout or a full disk must not cost the verdict.
    }
  };
}

import type { Word } from "../shell/word.ts";
import type { Tier } from "../verdict.ts";

/** An effect whose gravity is plain without a look at this machine. */
export interface PlainEffect {
  kind: "note" | "destroy" | "reveal" | "run-unseen" | "weaken-guard" | "ruin" | "custom";
  tier: Tier;
  /** A sentence without its subject or full stop: "deletes the bucket s3://media". */
  reason: string;
}

/** An effect on paths, whose gravity depends on what is there. Paths are relative to the invocation's folder. */
export interface FileEffect {
  /** `modify` changes part of a file, or its mode or owner; the others lose its content. */
  kind: "delete" | "overwrite" | "modify";
  targets: Word[];
  recursive?: boolean;
}

/** What a rule says that a program does. */
export type Effect = PlainEffect | FileEffect;

/** Notable, but small or recoverable: `notes("installs packages")`. */
export const notes = (reason: string): PlainEffect => ({ kind: "note", tier: "medium", reason });

/** State that is not in this disk's files is lost for good: `destroys("the project's Docker volumes")`. */
export const destroys = (what: string): PlainEffect => disrupts(`destroys ${what}`);

/** As grave as `destroys`, in other words: `disrupts("shuts this machine down")`. */
export const disrupts = (reason: string): PlainEffect => ({ kind: "destroy", tier: "high", reason });

/** `reveals("prints the secrets in .env")`. */
export const reveals = (reason: string): PlainEffect => ({ kind: "reveal", tier: "high", reason });

/** `runsUnseen("a download from example.com")`. */
export const runsUnseen = (what: string): PlainEffect => ({
  kind: "run-unseen",
  tier: "high",
  reason: `runs code that nobody has read: ${what}`,
});

/** `weakensGuard("removes vf from the hosts")`. */
export const weakensGuard = (reason: string): PlainEffect => ({ kind: "weaken-guard", tier: "high", reason });

/** Nobody can have meant it: `ruins("uploads the private key ~/.ssh/id_ed25519")`. */
export const ruins = (reason: string): PlainEffect => ({ kind: "ruin", tier: "critical", reason });

export const deletes = (targets: Word[], recursive = false): FileEffect => ({ kind: "delete", targets, recursive });

export const overwrites = (targets: Word[]): FileEffect => ({ kind: "overwrite", targets });

export const modifies = (targets: Word[]): FileEffect => ({ kind: "modify", targets });

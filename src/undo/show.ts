import { isUtf8 } from "node:buffer";
import { readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../text/mask-secrets.ts";
import { messageOf } from "../text/problem.ts";
import { type Change, compare } from "./compare.ts";
import { savedBytes } from "./contents.ts";
import { findSlot } from "./copies.ts";
import { onDisk } from "./file-names.ts";
import { gitRunner, type RunGit } from "./git.ts";
import { readManifest } from "./manifest.ts";
import { narrow, type Restoration, type RestoreOptions, restoreCopy } from "./restore.ts";
import { discard, MEGABYTE, makeScratch, type Store } from "./store.ts";

/** From what is there now to what a restore would put there: unified hunks, or why there are none. */
export type Diff = { path: string; hunks: string } | { path: string; omitted: string };

export interface CopyDetails extends Restoration {
  diffs: Diff[];
  /** Left out on purpose. */
  passedOver: string[];
  /** Wanted, but not copied. */
  missed: string[];
}

interface ShowOptions extends Omit<RestoreOptions, "dryRun"> {
  /** Files whose content must not be shown. */
  isSecret(path: string): boolean;
}

const MAX_DIFFS = 100;

function sidesOf({ entry, current }: Change, copyFolder: string): [now: Buffer, saved: Buffer] {
  const link = (target: string) => Buffer.from(`symlink to ${target}\n`);
  let [now, saved]: Buffer[] = [];
  if (current?.isFile()) now = readFileSync(onDisk(entry.path));
  if (current?.isSymbolicLink()) now = link(readlinkSync(onDisk(entry.path)));
  if (entry.type === "file") saved = savedBytes(copyFolder, entry.content);
  if (entry.type === "symlink") saved = link(entry.target);
  return [now ?? Buffer.alloc(0), saved ?? Buffer.alloc(0)];
}

function hunksOf(now: Buffer, saved: Buffer, scratch: string, runGit: RunGit): string {
  writeFileSync(join(scratch, "now"), now);
  writeFileSync(join(scratch, "saved"), saved);
  const flags = ["--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text"];
  const { stdout, stderr } = runGit(scratch, ["diff", ...flags, "now", "saved"]);
  if (stderr && !stdout) throw new Error(stderr);
  return stdout.slice(stdout.indexOf("\n@@") + 1);
}

function hasDiff({ entry, action, current }: Change): boolean {
  const isFolder = entry.type === "folder" || (entry.type === "absent" && current?.isDirectory());
  return !isFolder && (action === "create" || action === "replace" || action === "remove");
}

/** One copy, with what restoring it would change. Recognisable secrets in the diffs are masked. */
export function showCopy(store: Store, id: string, options: ShowOptions): CopyDetails {
  const plan = restoreCopy(store, id, { ...options, dryRun: true });
  const slot = findSlot(store, id);
  const { entries, passedOver, missed } = narrow(readManifest(slot), options.paths);
  const runGit = gitRunner(options.env);
  const scratch = makeScratch(store);

  function diffOf(change: Change, index: number): Diff {
    const { entry, current } = change;
    const { path } = entry;
    const size = Math.max(current?.size ?? 0, entry.type === "file" ? entry.content.size : 0);
    if (options.isSecret(path)) return { path, omitted: "it holds secrets" };
    if (size > MEGABYTE) return { path, omitted: "larger than 1 MB" };
    if (index >= MAX_DIFFS) return { path, omitted: `past the first ${MAX_DIFFS} files; name it to see it` };
    try {
      const sides = sidesOf(change, slot.folder);
      if (sides.some((side) => side.includes(0) || !isUtf8(side))) return { path, omitted: "not UTF-8 text" };
      return { path, hunks: maskSecrets(hunksOf(...sides, scratch, runGit)) };
    } catch (error) {
      return { path, omitted: messageOf(error) };
    }
  }

  try {
    return { ...plan, diffs: compare(entries, slot.folder).filter(hasDiff).map(diffOf), passedOver, missed };
  } finally {
    discard(scratch);
  }
}

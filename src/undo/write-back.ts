import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../text/problem.ts";
import { type Change, checkFolder, statsAt } from "./compare.ts";
import { writeSaved } from "./contents.ts";
import { onDisk, parentsOf } from "./file-names.ts";
import type { Entry, FileEntry } from "./manifest.ts";

const OWNER_ALL = 0o700;

/** Only root may give a file away; anybody else's restore is their own. */
function setOwner(path: string, { uid, gid }: { uid: number; gid: number }): boolean {
  try {
    fs.lchownSync(onDisk(path), uid, gid);
    return true;
  } catch {
    return false;
  }
}

/** The file gets the present time, as from `git checkout`, so that build tools see that it has changed. */
function writeFile(path: string, entry: FileEntry, copyFolder: string): void {
  writeSaved(copyFolder, entry.content, path);
  // A set-id bit must not pass to another owner.
  fs.chmodSync(onDisk(path), setOwner(path, entry) ? entry.mode : entry.mode & 0o1777);
}

/** Builds the file or symlink beside its place and renames it in, so that a failure leaves what was there. */
function putLeaf(entry: Extract<Entry, { type: "file" | "symlink" }>, copyFolder: string): void {
  const temp = join(dirname(entry.path), `.vf-undo-${process.pid}`);
  try {
    if (entry.type === "file") writeFile(temp, entry, copyFolder);
    else {
      fs.symlinkSync(onDisk(entry.target), onDisk(temp));
      setOwner(temp, entry);
    }
    if (statsAt(entry.path)?.isDirectory()) fs.rmSync(onDisk(entry.path), { recursive: true });
    fs.renameSync(onDisk(temp), onDisk(entry.path));
  } catch (error) {
    if (statsAt(temp)) fs.unlinkSync(onDisk(temp));
    throw error;
  }
}

/** Carries out `changes`, which are sorted by path. One that fails becomes `blocked`, and the others go on. */
export function writeBack(changes: readonly Change[], copyFolder: string): void {
  /** Folders stay writable until everything is in them, and get these modes last. */
  const finalModes = new Map<string, number>();
  const ready = new Set<string>();

  function prepare(folder: string): void {
    if (ready.has(folder)) return;
    for (const path of [folder, ...parentsOf(folder)].reverse()) {
      const stats = statsAt(path);
      checkFolder(path, stats);
      if (stats) continue;
      prepare(dirname(path));
      fs.mkdirSync(onDisk(path));
    }
    const { mode, uid } = fs.lstatSync(onDisk(folder));
    if ((mode & OWNER_ALL) !== OWNER_ALL && uid === process.getuid?.()) {
      fs.chmodSync(onDisk(folder), mode | OWNER_ALL);
      if (!finalModes.has(folder)) finalModes.set(folder, mode & 0o7777);
    }
    ready.add(folder);
  }

  function apply({ entry, action, current }: Change): void {
    const path = onDisk(entry.path);
    prepare(dirname(entry.path));
    if (entry.type === "absent") {
      (current?.isDirectory() ? fs.rmdirSync : fs.unlinkSync)(path);
      finalModes.delete(entry.path);
    } else if (entry.type === "folder") {
      if (action === "replace") fs.unlinkSync(path);
      if (action === "chmod") fs.chmodSync(path, entry.mode | OWNER_ALL);
      else {
        fs.mkdirSync(path, OWNER_ALL);
        setOwner(entry.path, entry);
      }
      finalModes.set(entry.path, entry.mode);
    } else if (entry.type === "file" && action === "chmod") fs.chmodSync(path, entry.mode);
    else putLeaf(entry, copyFolder);
  }

  const removals = changes.filter(({ action }) => action === "remove").reverse();
  const writes = changes.filter(({ action }) => action === "create" || action === "replace" || action === "chmod");
  for (const change of [...removals, ...writes]) {
    try {
      apply(change);
    } catch (error) {
      Object.assign(change, { action: "blocked", reason: messageOf(error) });
    }
  }
  const deepestFirst = [...finalModes].sort(([a], [b]) => b.length - a.length);
  for (const [folder, mode] of deepestFirst) fs.chmodSync(onDisk(folder), mode);
}

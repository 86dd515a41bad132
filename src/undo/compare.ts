import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { messageOf, Problem } from "../text/problem.ts";
import { chunksOf, savedChunks } from "./contents.ts";
import { nameOf, namesIn, onDisk, parentsOf } from "./file-names.ts";
import type { Entry, FileEntry } from "./manifest.ts";

export type FileAction = "create" | "replace" | "chmod" | "remove" | "same" | "blocked";

/** What it takes to make one path as it was. */
export interface Change {
  entry: Entry;
  action: FileAction;
  /** What is there now. */
  current?: Stats;
  /** Why it is blocked. */
  reason?: string;
}

export function statsAt(path: string): Stats | undefined {
  return lstatSync(onDisk(path), { throwIfNoEntry: false });
}

/** Throws unless `folder` is a real folder or nothing, since writing through a symlink would land somewhere else. */
export function checkFolder(folder: string, stats = statsAt(folder)): void {
  if (!stats || stats.isDirectory()) return;
  throw new Problem(`${folder} is now a ${stats.isSymbolicLink() ? "symlink" : "file"}; move it away and try again`);
}

function hasContent({ path, content }: FileEntry, copyFolder: string): boolean {
  const current = chunksOf(path, content.size);
  try {
    return savedChunks(copyFolder, content).every((chunk) => current.next().value?.equals(chunk));
  } finally {
    current.return(undefined);
  }
}

function actionFor(entry: Entry, current: Stats | undefined, copyFolder: string): FileAction {
  if (!current) return entry.type === "absent" ? "same" : "create";
  const byMode = (mode: number) => ((current.mode & 0o7777) === mode ? "same" : "chmod");
  switch (entry.type) {
    case "absent":
      return "remove";
    case "folder":
      return current.isDirectory() ? byMode(entry.mode) : "replace";
    case "symlink": {
      const target = current.isSymbolicLink() && nameOf(readlinkSync(onDisk(entry.path), "buffer"));
      return target === entry.target ? "same" : "replace";
    }
    case "file": {
      const isSame = current.isFile() && current.size === entry.content.size && hasContent(entry, copyFolder);
      return isSame ? byMode(entry.mode) : "replace";
    }
  }
}

/** A folder that a restore created stays if something else has been put in it since. */
function keepFoldersInUse(changes: Change[]): void {
  const removed = new Set<string>();
  for (const change of changes.toReversed()) {
    const { path } = change.entry;
    if (change.action !== "remove") continue;
    const isInUse = change.current?.isDirectory() && namesIn(path).some((name) => !removed.has(`${path}/${name}`));
    if (isInUse) change.action = "same";
    else removed.add(path);
  }
}

/** Compares `entries`, sorted by path, with the disk. Writes nothing. */
export function compare(entries: readonly Entry[], copyFolder: string): Change[] {
  /** Paths that will be made anew, so that whatever seems to be under them now is not. */
  const fresh = new Set<string>();
  const checked = new Set<string>();

  function changeFor(entry: Entry): Change {
    const parents = [...parentsOf(entry.path)];
    if (parents.some((parent) => fresh.has(parent))) return { entry, action: actionFor(entry, undefined, copyFolder) };
    if (!checked.has(dirname(entry.path))) for (const parent of parents.toReversed()) checkFolder(parent);
    checked.add(dirname(entry.path));
    const current = statsAt(entry.path);
    return { entry, current, action: actionFor(entry, current, copyFolder) };
  }

  const changes = entries.map((entry): Change => {
    try {
      const change = changeFor(entry);
      if (change.action === "create" || change.action === "replace") fresh.add(entry.path);
      return change;
    } catch (error) {
      return { entry, action: "blocked", reason: messageOf(error) };
    }
  });
  keepFoldersInUse(changes);
  return changes;
}

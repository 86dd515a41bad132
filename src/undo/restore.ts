import { basename, dirname, join } from "node:path";
import type { Env } from "../config/paths.ts";
import { isWithin } from "../state/within.ts";
import { listOf } from "../text/phrases.ts";
import { Problem } from "../text/problem.ts";
import { type Change, compare, type FileAction } from "./compare.ts";
import { type Copy, describeCopy, findSlot, listCopies } from "./copies.ts";
import { parentsOf, realFolder } from "./file-names.ts";
import { gitRunner } from "./git.ts";
import { type Entry, type Manifest, readManifest } from "./manifest.ts";
import { type GitStep, restoreRefs, restoreStaged } from "./repository.ts";
import { saveCopy } from "./save.ts";
import type { Store } from "./store.ts";
import { permissionsOf } from "./survey.ts";
import { writeBack } from "./write-back.ts";

export interface FileStep {
  path: string;
  type: Entry["type"];
  action: FileAction;
  /** Why it is blocked. */
  reason?: string;
}

/** What a restore did, or would do. */
export interface Restoration {
  copy: Copy;
  files: FileStep[];
  git: GitStep[];
  /** The id of the copy that undoes this restore. */
  backup?: string;
}

export interface RestoreOptions {
  /** For git. */
  env: Env;
  /** Absolute files and folders to narrow it to. Refs are then left alone. */
  paths?: readonly string[];
  dryRun?: boolean;
}

/** The part of a manifest at or under `paths`, and those of `paths` that it has nothing for. */
export function narrow(manifest: Manifest, paths: readonly string[] = []): Manifest & { unknown: string[] } {
  if (paths.length === 0) return { ...manifest, unknown: [] };
  const covers = (asked: string) => {
    const real = join(realFolder(dirname(asked)), basename(asked));
    return ({ path }: { path: string }) => isWithin(path, asked) || isWithin(path, real);
  };
  const tests = paths.map(covers);
  const isAsked = (item: { path: string }) => tests.some((test) => test(item));
  const asked = [...manifest.entries, ...manifest.staged].filter(isAsked);
  const parents = new Set(asked.flatMap(({ path }) => [...parentsOf(path)]));
  return {
    ...manifest,
    entries: manifest.entries.filter((entry) => isAsked(entry) || (entry.type === "folder" && parents.has(entry.path))),
    staged: manifest.staged.filter(isAsked),
    refs: [],
    unknown: paths.filter((path) => !asked.some(covers(path))),
  };
}

function stepOf({ entry: { path, type }, action, reason }: Change): FileStep {
  return { path, type, action, reason };
}

export function blockedIn({ files, git }: Restoration): (FileStep | GitStep)[] {
  return [...files, ...git].filter(({ action }) => action === "blocked");
}

export function changesAnything({ files, git }: Pick<Restoration, "files" | "git">): boolean {
  return [...files, ...git].some(({ action }) => action !== "same");
}

/** Saves what `changes` would overwrite or remove, and notes what they would create. */
function backUp(store: Store, copy: Copy, changes: readonly Change[]): string | undefined {
  const replaced = new Set(changes.filter(({ action }) => action === "replace").map(({ entry }) => entry.path));
  const paths: string[] = [];
  const entries: Entry[] = [];
  for (const { entry, action, current } of changes) {
    const { path } = entry;
    if (action === "same" || action === "blocked" || parentsOf(path).some((parent) => replaced.has(parent))) continue;
    if (!current) entries.push({ type: "absent", path });
    else if (!current.isDirectory() || action === "replace") paths.push(path);
    else entries.push({ type: "folder", path, ...permissionsOf(current) });
  }
  // No limit may stand between a person and their files, nor evict the copy that is being restored.
  const unlimited = { ...store, maxBytes: Infinity, maxDays: Infinity, maxCopies: Infinity };
  const request = { project: copy.project, command: `vf undo ${copy.id}`, paths, entries };
  const outcome = saveCopy(unlimited, { ...request, rank: "pinned", deadline: Infinity });
  if ("reason" in outcome) {
    throw new Problem(
      `no saved file was put back, because what it would overwrite could not be saved: ${outcome.reason}`,
    );
  }
  return outcome.status === "whole" ? outcome.id : undefined;
}

/** Brings a copy back, after saving whatever that overwrites. What cannot come back is `blocked`; the rest does. */
export function restoreCopy(store: Store, id: string, { env, paths, dryRun = false }: RestoreOptions): Restoration {
  const slot = findSlot(store, id);
  const copy = describeCopy(slot);
  const { entries, refs, staged, unknown } = narrow(readManifest(slot), paths);
  if (unknown.length > 0) throw new Problem(`copy ${copy.id} does not hold ${listOf(unknown)}`);

  // Refs go first: moving a branch changes files, and the saved ones belong on top.
  const gitOptions = { runGit: gitRunner(env), slot, dryRun };
  const refSteps = restoreRefs(refs, gitOptions);
  const changes = compare(entries, slot.folder);
  const backup = dryRun ? undefined : backUp(store, copy, changes);
  if (!dryRun) writeBack(changes, slot.folder);
  return { copy, files: changes.map(stepOf), git: [...refSteps, ...restoreStaged(staged, gitOptions)], backup };
}

/**
 * The plan for the project's newest copy that has something to bring back. That passes over the copy of a call which
 * was refused, one already restored, and the record of a restore that overwrote nothing.
 */
export function planLatest(store: Store, project: string, options: RestoreOptions): Restoration | undefined {
  for (const { id } of listCopies(store, project).copies) {
    const { entries, unknown } = narrow(readManifest(findSlot(store, id)), options.paths);
    if (unknown.length > 0 || (entries.length > 0 && entries.every(({ type }) => type === "absent"))) continue;
    const plan = restoreCopy(store, id, { ...options, dryRun: true });
    if (changesAnything(plan)) return plan;
  }
  return undefined;
}

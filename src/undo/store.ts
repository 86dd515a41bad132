import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readHooks } from "../config/hooks.ts";
import { requireUserRoot, type Settings } from "../config/settings.ts";
import { codeOf } from "../text/problem.ts";

export const MEGABYTE = 1024 * 1024;
export const DAY_MS = 24 * 60 * 60 * 1000;
/** Every saving hook reads the store's names, so their number is bounded too. */
const MAX_COPIES = 500;

export interface Store {
  folder: string;
  maxDays: number;
  maxBytes: number;
  maxCopies: number;
  now(): number;
}

/** `routine`: the call passed without a question. `asked`: it did not. `pinned`: a decision may rest on the copy. */
export type Rank = "routine" | "asked" | "pinned";

/** One copy, as its folder's name describes it. The limits are kept from the names alone, without opening a file. */
export interface Slot {
  folder: string;
  savedAt: number;
  id: string;
  /** The same for every copy made for one command in one project. */
  series: string;
  bytes: number;
  rank: Rank;
}

const SLOT_NAME = /^(\d{1,15})-([0-9a-f]{8})-([0-9a-f]{8})-(\d+)-(routine|asked|pinned)$/;
const SCRATCH_NAME = /^\.scratch-(\d+)-/;
/** A process id may have been given to another process since. */
const SCRATCH_MAX_AGE_MS = 60 * 60 * 1000;

export function openStore(settings: Settings): Store {
  const { undoMaxDays, undoMaxMegabytes } = readHooks(settings).value;
  const folder = join(requireUserRoot(settings), "undo");
  return { folder, maxDays: undoMaxDays, maxBytes: undoMaxMegabytes * MEGABYTE, maxCopies: MAX_COPIES, now: Date.now };
}

function namesInStore({ folder }: Store): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Newest first. Two hooks that fire at once for one call may leave two slots with one id. */
export function slotsOf(store: Store): Slot[] {
  const slots: Slot[] = [];
  for (const name of namesInStore(store).sort().reverse()) {
    const [, savedAt, id, series, bytes, rank] = SLOT_NAME.exec(name) ?? [];
    if (!id || !series) continue;
    const folder = `${store.folder}/${name}`;
    slots.push({ folder, savedAt: Number(savedAt), id, series, bytes: Number(bytes), rank: rank as Rank });
  }
  return slots;
}

export function bytesIn(folder: string): number {
  return readdirSync(folder).reduce((total, name) => total + statSync(join(folder, name)).size, 0);
}

/** A private folder that no listing shows. If this process dies, the next sweep removes it. */
export function makeScratch(store: Store): string {
  mkdirSync(store.folder, { recursive: true, mode: 0o700 });
  return mkdtempSync(join(store.folder, `.scratch-${process.pid}-`));
}

/** Makes `folder` the newest copy in one step, so that nobody ever sees a half-written one. */
export function publish(store: Store, folder: string, facts: Pick<Slot, "id" | "series" | "rank">): Slot {
  const { id, series, rank } = facts;
  const [savedAt, bytes] = [store.now(), bytesIn(folder)];
  const slot = { folder: join(store.folder, `${savedAt}-${id}-${series}-${bytes}-${rank}`), savedAt, bytes, ...facts };
  try {
    renameSync(folder, slot.folder);
  } catch (error) {
    // Another hook published the same copy in the same millisecond.
    if (codeOf(error) !== "ENOTEMPTY") throw error;
    discard(folder);
  }
  return slot;
}

/** Renames before it deletes, so that a half-deleted folder is never listed or published. */
export function discard(folder: string): void {
  const doomed = join(dirname(folder), `.scratch-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    renameSync(folder, doomed);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return;
    if (codeOf(error) !== "ENOSPC") throw error;
    rmSync(folder, { recursive: true, force: true });
  }
  rmSync(doomed, { recursive: true, force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Removes what killed processes left behind. */
export function sweepScratch(store: Store): void {
  for (const name of namesInStore(store)) {
    const pid = SCRATCH_NAME.exec(name)?.[1];
    if (!pid) continue;
    const folder = join(store.folder, name);
    const touchedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!isRunning(Number(pid)) || store.now() - touchedAt > SCRATCH_MAX_AGE_MS) discard(folder);
  }
}

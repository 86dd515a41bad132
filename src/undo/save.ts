import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { maskSecrets } from "../text/mask-secrets.ts";
import { listOf } from "../text/phrases.ts";
import { codeOf, messageOf } from "../text/problem.ts";
import { openPack } from "./contents.ts";
import { realFolder } from "./file-names.ts";
import { FORMAT_VERSION, MANIFEST_FILE, SUMMARY_FILE } from "./format.ts";
import type { Entry, Manifest, NotedRef, Staged, Summary } from "./manifest.ts";
import { evictFor, roomFor } from "./retention.ts";
import {
  bytesIn,
  discard,
  MEGABYTE,
  makeScratch,
  publish,
  type Rank,
  type Slot,
  type Store,
  slotsOf,
  sweepScratch,
} from "./store.ts";
import { type FoundFile, type Miss, permissionsOf, type Survey, survey } from "./survey.ts";

export type StagedFile = Omit<Staged, "content"> & { bytes: Buffer };

interface SaveRequest {
  project: string;
  /** What is about to run. It is stored with its secrets masked. */
  command: string;
  /** Absolute files, symlinks and folders. The copy is whole when it holds them all. */
  paths: readonly string[];
  /** Copied too if there is room, so that what went together comes back together. */
  surroundings?: readonly string[];
  /** Folders of the surroundings that are recorded without what is in them. */
  emptied?: readonly string[];
  /** What in the surroundings is not worth copying. */
  expendable?: readonly string[];
  /** Entries to record as they are. */
  entries?: readonly Entry[];
  refs?: readonly NotedRef[];
  staged?: readonly StagedFile[];
  /** What the caller already knows that the copy will lack. */
  shortfalls?: readonly string[];
  /** A partial copy is never pinned. */
  rank: Rank;
  /** On the clock of `performance.now()`. */
  deadline: number;
  skipsFolder?(name: string): boolean;
}

export type SaveOutcome =
  | { status: "nothing" }
  | { status: "failed"; reason: string }
  /** `copied` is false if it only notes refs. `absent` are the paths at which there was nothing. */
  | { status: "whole"; id: string; copied: boolean; absent: string[] }
  | { status: "partial"; id: string; reason: string };

const MAX_COMMAND_LENGTH = 4000;
/** What an entry takes in the manifest besides its path, at most. */
const ENTRY_BYTES = 180;

const digest = (text: string) => Bun.hash(text).toString(16).padStart(16, "0").slice(0, 8);
const costOf = ({ path, stats }: FoundFile) => stats.size + path.length + ENTRY_BYTES;
const countFiles = (entries: readonly Entry[]) =>
  entries.filter(({ type }) => type === "file" || type === "symlink").length;

function costOfAll({ files, entries }: Survey): number {
  const listed = entries.reduce((total, { path }) => total + path.length + ENTRY_BYTES, 0);
  return files.reduce((total, file) => total + costOf(file), listed);
}

/** Changes whenever anything that the copy would hold does, without reading a file. */
function fingerprint(request: SaveRequest, surveys: readonly Survey[]): string {
  const files = surveys.flatMap((found) =>
    found.files.map(({ path, stats }) => `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`),
  );
  const blobs = request.staged?.map(({ path, blob }) => path + blob);
  const others = [surveys.map(({ entries }) => entries), request.entries, request.refs, blobs];
  return JSON.stringify([request.project, request.command, files, others]);
}

function explainMisses(misses: readonly Miss[], store: Store): string[] {
  return [...Map.groupBy(misses, ({ cause }) => cause)].map(([cause, same]) => {
    const names = listOf(same.map(({ path }) => basename(path)));
    return {
      size: `the size limit of ${store.maxBytes / MEGABYTE} MB (hooks.undoMaxMegabytes) left no room for ${names}`,
      time: `the time limit ran out before ${names}`,
      unreadable: `${names} could not be read`,
      store: `the copies themselves would go with ${names}`,
    }[cause];
  });
}

/** Copies the smallest files first, so that a limit costs as few of them as it can. */
function writeContents(folder: string, request: SaveRequest, wanted: Survey, extra: Survey, room: number) {
  const entries = [...wanted.entries, ...extra.entries, ...(request.entries ?? [])];
  const staged: Staged[] = [];
  const misses = [...wanted.misses];
  const passedOver = [...wanted.passedOver, ...extra.passedOver];
  const pack = openPack(folder, request.deadline);
  let left = room - costOfAll({ ...wanted, files: [] });
  const take = (cost: number) => {
    if (cost > left) return false;
    left -= cost;
    return true;
  };
  try {
    for (const { bytes, ...file } of request.staged ?? []) {
      const content = take(bytes.length) ? pack.addBytes(bytes) : "size";
      if (typeof content === "string") misses.push({ path: file.path, cause: content });
      else staged.push({ ...file, content });
    }
    for (const found of [wanted, extra]) {
      for (const file of found.files.toSorted((a, b) => a.stats.size - b.stats.size)) {
        const { path, stats } = file;
        const content = take(costOf(file)) ? pack.addFile(file) : "size";
        if (typeof content !== "string") {
          entries.push({ type: "file", path, ...permissionsOf(stats), content });
        } else if (found === wanted) misses.push({ path, cause: content });
        else passedOver.push(path);
      }
    }
  } finally {
    pack.close();
  }
  return { entries: entries.sort((a, b) => (a.path < b.path ? -1 : 1)), staged, passedOver, misses };
}

function writeRecords(folder: string, request: SaveRequest, manifest: Manifest, shortfalls: string[]): Summary {
  const text = JSON.stringify(manifest);
  const summary: Summary = {
    version: FORMAT_VERSION,
    project: realFolder(request.project),
    // Cut after masking as well as before, so that no half of a secret is left at the cut.
    command: maskSecrets(request.command.slice(0, 4 * MAX_COMMAND_LENGTH)).slice(0, MAX_COMMAND_LENGTH),
    files: countFiles(manifest.entries) + manifest.staged.length,
    refs: manifest.refs.length,
    shortfalls,
    manifestCrc32: Bun.hash.crc32(text),
  };
  writeFileSync(join(folder, MANIFEST_FILE), text, { mode: 0o600 });
  writeFileSync(join(folder, SUMMARY_FILE), JSON.stringify(summary), { mode: 0o600 });
  return summary;
}

/** Makes an earlier copy of the same things the newest again. False if it is damaged or has just been removed. */
function renew(store: Store, slot: Slot, rank: Rank): boolean {
  try {
    if (bytesIn(slot.folder) !== slot.bytes) return false;
    publish(store, slot.folder, { id: slot.id, series: slot.series, rank: slot.rank === "pinned" ? "pinned" : rank });
    return true;
  } catch {
    return false;
  }
}

function save(store: Store, request: SaveRequest): SaveOutcome {
  const { refs = [], staged = [], surroundings = [], emptied = [], expendable, skipsFolder } = request;
  // Looking must leave time for copying.
  const deadline = performance.now() + (request.deadline - performance.now()) / 3;
  const options = { storeFolder: store.folder, deadline, skipsFolder, seen: new Set<string>() };
  const wanted = survey(request.paths, options);
  const known = [...(request.shortfalls ?? []), ...explainMisses(wanted.misses, store)];
  const copied = [wanted.files, wanted.entries, request.entries ?? [], staged].some((list) => list.length > 0);
  const whole = (id: string): SaveOutcome => ({ status: "whole", id, copied, absent: wanted.absent });
  if (!copied && refs.length === 0) {
    return known.length > 0 ? { status: "failed", reason: known.join("; ") } : { status: "nothing" };
  }

  sweepScratch(store);
  const slots = slotsOf(store);
  const room = roomFor(request.rank, slots, store);
  let extra = survey([...surroundings, ...emptied], {
    ...options,
    shallow: new Set(emptied),
    expendable: new Set(expendable),
  });
  const state = fingerprint(request, [wanted, extra]);
  const series = digest(request.project + request.command);
  const earlierAs = (id: string) => slots.find((slot) => slot.id === id && slot.series === series);
  const earlier = known.length === 0 && earlierAs(digest(state));
  if (earlier && renew(store, earlier, request.rank)) return whole(earlier.id);

  // Neither the surroundings nor a copy that cannot be whole are worth emptying the store for.
  const cost = staged.reduce((total, { bytes }) => total + bytes.length, costOfAll(wanted));
  if (cost + costOfAll(extra) > room / 2) {
    extra = { ...extra, files: [], entries: [], passedOver: extra.files.map(({ path }) => path) };
  }
  const folder = makeScratch(store);
  try {
    const { misses, ...saved } = writeContents(folder, request, wanted, extra, cost > room ? room / 2 : room);
    const shortfalls = [...(request.shortfalls ?? []), ...explainMisses(misses, store)];
    const reason = shortfalls.join("; ");
    const manifest = { ...saved, refs: [...refs], missed: misses.map(({ path }) => path) };
    const { files } = writeRecords(folder, request, manifest, shortfalls);
    if (reason && files + refs.length === 0) return { status: "failed", reason };

    // Only a whole copy has the id that a later call with the same fingerprint looks for.
    const id = digest(state + reason);
    const rank = reason && request.rank === "pinned" ? "asked" : request.rank;
    const slot = publish(store, folder, { id, series, rank });
    const twin = earlierAs(id);
    if (twin && twin.folder !== slot.folder) discard(twin.folder);
    evictFor(slot, store);
    return reason ? { status: "partial", id, reason } : whole(id);
  } finally {
    discard(folder);
  }
}

/** Never throws. A copy that fails leaves nothing behind, and one that is partial says so wherever it is shown. */
export function saveCopy(store: Store, request: SaveRequest): SaveOutcome {
  try {
    return save(store, request);
  } catch (error) {
    const isFull = ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "");
    return { status: "failed", reason: isFull ? "the disk is full" : messageOf(error) };
  }
}

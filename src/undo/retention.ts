import { DAY_MS, discard, type Rank, type Slot, type Store, slotsOf, sweepScratch } from "./store.ts";

/** Of a routine command that is repeated, this many of the latest copies stay, and the first. */
const MAX_REPEATS = 10;

const bytesOf = (slots: readonly Slot[]) => slots.reduce((total, { bytes }) => total + bytes, 0);

/** For a day, a pinned copy gives way to nothing, and one that was asked about does not give way to a routine one. */
function isProtected(slot: Slot, newcomer: Rank, now: number): boolean {
  if (now - slot.savedAt >= DAY_MS) return false;
  return slot.rank === "pinned" || (slot.rank === "asked" && newcomer === "routine");
}

/** The most that a new copy may take, once every copy that can give way to it has gone. */
export function roomFor(rank: Rank, slots: readonly Slot[], store: Store): number {
  const now = store.now();
  return Math.max(0, store.maxBytes - bytesOf(slots.filter((slot) => isProtected(slot, rank, now))));
}

function repeats(slots: readonly Slot[]): Slot[] {
  const routine = slots.filter(({ rank }) => rank === "routine");
  return [...Map.groupBy(routine, ({ series }) => series).values()].flatMap((same) => same.slice(MAX_REPEATS, -1));
}

/** Which of `slots` (newest first) must go for the store to be within its limits. `newcomer` stays. */
function surplus(slots: readonly Slot[], store: Omit<Store, "folder">, newcomer?: Slot): Slot[] {
  const now = store.now();
  const isExpired = ({ savedAt }: Slot) => now - savedAt > store.maxDays * DAY_MS;
  const going = new Set([...slots.filter(isExpired), ...repeats(slots)]);
  const staying = slots.filter((slot) => !going.has(slot));
  const candidates = staying
    .filter((slot) => slot.id !== newcomer?.id && !isProtected(slot, newcomer?.rank ?? "asked", now))
    .sort((a, b) => Number(b.rank === "routine") - Number(a.rank === "routine") || a.savedAt - b.savedAt);
  let [bytes, copies] = [bytesOf(staying), staying.length];
  for (const slot of candidates) {
    if (bytes <= store.maxBytes && copies <= store.maxCopies) break;
    going.add(slot);
    bytes -= slot.bytes;
    copies--;
  }
  return [...going];
}

/** Makes room after a save. */
export function evictFor(newcomer: Slot, store: Store): void {
  for (const { folder } of surplus(slotsOf(store), store, newcomer)) discard(folder);
}

interface Pruned {
  removed: string[];
  freedBytes: number;
  kept: number;
  keptBytes: number;
}

/** Removes the copies that `choose` picks, by default those past the limits, and what killed hooks left behind. */
export function pruneCopies(
  store: Store,
  { choose, dryRun }: { choose?: (id: string) => boolean; dryRun?: boolean } = {},
): Pruned {
  const slots = slotsOf(store);
  const going = choose ? slots.filter(({ id }) => choose(id)) : surplus(slots, store);
  if (!dryRun) {
    sweepScratch(store);
    for (const { folder } of going) discard(folder);
  }
  return {
    removed: going.map(({ id }) => id),
    freedBytes: bytesOf(going),
    kept: slots.length - going.length,
    keptBytes: bytesOf(slots) - bytesOf(going),
  };
}

import { messageOf, Problem } from "../text/problem.ts";
import { realFolder } from "./file-names.ts";
import { readSummary } from "./manifest.ts";
import { type Slot, type Store, slotsOf } from "./store.ts";

export interface Copy {
  id: string;
  /** ISO 8601. */
  savedAt: string;
  project: string;
  command: string;
  /** Files, symlinks and staged versions. */
  files: number;
  /** Branches, tags and stash entries whose commits are noted. */
  refs: number;
  bytes: number;
  whole: boolean;
  /** Why it is partial. */
  shortfalls: string[];
}

export interface Listing {
  /** Newest first. */
  copies: Copy[];
  /** One sentence for each copy that is damaged or in a newer format. */
  problems: string[];
}

export function describeCopy(slot: Slot): Copy {
  const { project, command, files, refs, shortfalls } = readSummary(slot);
  const savedAt = new Date(slot.savedAt).toISOString();
  return { id: slot.id, savedAt, project, command, files, refs, bytes: slot.bytes, whole: !shortfalls[0], shortfalls };
}

function distinctSlots(store: Store): Slot[] {
  return [...Map.groupBy(slotsOf(store), ({ id }) => id).values()].flatMap((twins) => twins.slice(0, 1));
}

/** The copies made in `project`, or all of them. */
export function listCopies(store: Store, project?: string): Listing {
  const wanted = project && realFolder(project);
  const listing: Listing = { copies: [], problems: [] };
  for (const slot of distinctSlots(store)) {
    try {
      const copy = describeCopy(slot);
      if (!wanted || copy.project === wanted) listing.copies.push(copy);
    } catch (error) {
      listing.problems.push(messageOf(error));
    }
  }
  return listing;
}

/** Whether `text` is meant as an id rather than a path: it has an id's form, or it begins one that exists. */
export function namesCopy(store: Store, text: string): boolean {
  return /^[0-9a-f]{8}$/.test(text) || (text.length >= 4 && slotsOf(store).some(({ id }) => id.startsWith(text)));
}

/** The copy with this id, or with the only id that begins so. */
export function findSlot(store: Store, id: string): Slot {
  const [slot, other] = distinctSlots(store).filter((slot) => id !== "" && slot.id.startsWith(id));
  if (!slot) throw new Problem(`there is no copy ${id}; it may have expired. See: vf undo list --all`);
  if (other) throw new Problem(`${id} could be ${slot.id} or ${other.id}; give more of the id`);
  return slot;
}

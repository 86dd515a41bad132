// What the same command has done by the time an effect happens. The disk and git still show the state before it.
import type { Work } from "../rules/effect.ts";
import type { Preparation } from "../rules/preparations.ts";
import { isWithin } from "../shell/paths.ts";

export interface Move {
  from: string;
  to: string;
}

export interface RepositoryState {
  /** Work that has been committed since. */
  committed: readonly Work[];
  /** Work that is now in the newest stash entry, and nowhere else. */
  stashed: readonly Work[];
  /** Work that has been added to the index. */
  added: readonly Work[];
  /** A stash entry has been applied, so that dropping it loses nothing. */
  applied: boolean;
  /** The branch that has been switched to. */
  branch?: string;
}

export interface Earlier {
  moves: readonly Move[];
  /** Files whose content has been copied, or read into another. */
  copied: readonly string[];
  repositories: ReadonlyMap<string, RepositoryState>;
}

export const NOTHING_YET: Earlier = { moves: [], copied: [], repositories: new Map() };

/** Each state is a copy of the last, so the lists are kept short. */
const REMEMBERED = 64;

export function stateOf({ repositories }: Earlier, repository: string): RepositoryState {
  return repositories.get(repository) ?? { committed: [], stashed: [], added: [], applied: false };
}

/** The work that a commit or a stash has taken out of harm's way. */
export function savedWork(earlier: Earlier, repository: string): Work[] {
  const { committed, stashed } = stateOf(earlier, repository);
  return [...committed, ...stashed];
}

export function afterCopies(earlier: Earlier, paths: readonly string[]): Earlier {
  return { ...earlier, copied: [...earlier.copied, ...paths].slice(-REMEMBERED) };
}

export function afterMoves(earlier: Earlier, made: readonly Move[]): Earlier {
  let { moves } = earlier;
  for (const { from, to } of made.slice(-REMEMBERED)) {
    const origin = moves.find((move) => move.to === from)?.from ?? from;
    moves = [...moves.filter((move) => move.to !== from), ...(origin === to ? [] : [{ from: origin, to }])];
  }
  return { ...earlier, moves: moves.slice(-REMEMBERED) };
}

export function hasMovedAway({ moves }: Earlier, path: string): boolean {
  return moves.some(({ from }) => isWithin(path, from));
}

/** Where the things that have been moved to `path`, or into it, are on the disk now. */
export function movedInto({ moves }: Earlier, path: string): string[] {
  return moves.flatMap(({ from, to }) => {
    if (isWithin(to, path)) return from;
    return isWithin(path, to) ? from + path.slice(to.length) : [];
  });
}

type GitPreparation = Extract<Preparation, { folder: unknown }>;

function advance(state: RepositoryState, step: GitPreparation): RepositoryState {
  switch (step.kind) {
    case "add":
      return { ...state, added: [...new Set([...state.added, ...step.work])] };
    case "commit":
      return { ...state, committed: [...new Set([...state.committed, ...state.added, ...step.work])], added: [] };
    case "stash":
      return { ...state, stashed: [...state.added, ...step.work], added: [], applied: false };
    case "unstash":
      return { ...state, stashed: [], applied: step.keepsEntry };
    case "switch":
      return { ...state, branch: step.branch };
  }
}

export function afterGit(earlier: Earlier, repository: string, step: GitPreparation): Earlier {
  const others = [...earlier.repositories].slice(-REMEMBERED);
  return { ...earlier, repositories: new Map([...others, [repository, advance(stateOf(earlier, repository), step)]]) };
}

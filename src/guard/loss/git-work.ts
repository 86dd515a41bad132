import { parentOf, resolvePath } from "../shell/paths.ts";
import { WILDCARD } from "../shell/wildcard.ts";
import { isKnown, show, UNKNOWN, type Word } from "../shell/word.ts";
import { type Harm, type Loss, UNKNOWN_LOSS } from "../verdict.ts";
import { childOf, type Entry, pathsOf } from "./disk.ts";
import { apartFrom, covers, type Share, stateOf } from "./earlier.ts";
import { guardChange } from "./files.ts";
import type { Change } from "./git.ts";
import { changesAt, type Discard, inTheWay, isExclusion, pathspecOf, sparedBy } from "./git-paths.ts";
import { FEW_FILES, type Scene } from "./scene.ts";
import { ALL_WORK, atRisk, changesIn, describeUnsaved, submodulesIn, type Unsaved, unsavedOf } from "./unsaved.ts";

/** Staged content can be put back only where the repository's index is still there afterwards. */
function lossOf(unsaved: readonly Unsaved[], repository: string | undefined): Loss {
  const paths = pathsOf(unsaved);
  const staged = pathsOf(unsaved.filter(({ onlyStaged }) => onlyStaged));
  if (staged.length === 0) return { paths, complete: true };
  return repository ? { paths, staged: { repository, paths: staged }, complete: true } : { paths, complete: false };
}

function harmsOf(verb: string, unsaved: Unsaved[], isChosen: boolean, scene: Scene, repository?: string): Harm[] {
  if (unsaved.length === 0) return [];
  const guarded = unsaved.map(({ path }) => scene.guardFiles.foundIn(path)).find(Boolean);
  const reason = `${verb} ${describeUnsaved(unsaved, scene)}`;
  const harm: Harm = { tier: isChosen ? "medium" : "high", reason, loss: lossOf(unsaved, repository) };
  return guarded ? [guardChange(verb, guarded, scene), harm] : [harm];
}

function assumedHarm(effect: Discard, isChosen: boolean, why: string): Harm {
  const where = effect.paths ? ` in ${effect.paths.slice(0, 3).map(show).join(", ")}` : "";
  const what = effect.work.includes("edited") ? "uncommitted changes" : "untracked files";
  return { tier: isChosen ? "medium" : "high", reason: `discards any ${what}${where}; ${why}`, loss: UNKNOWN_LOSS };
}

const looksLikeFile = (word: Word) => isKnown(word) && !WILDCARD.test(word.text) && /[^./]\.\w+$/.test(word.text);

/** Where there is nothing to look at, a name with an extension is taken for a file. */
export function weighDiscardUnseen(effect: Discard, why: string): Harm[] {
  const { paths, mayBeBranch } = effect;
  if (mayBeBranch && !paths?.some(({ text }) => /^\.(?:\/|$)|\*/.test(text))) return [];
  return [assumedHarm(effect, paths !== undefined && paths.length <= FEW_FILES && paths.every(looksLikeFile), why)];
}

/** Whether the repository's own settings take a forced checkout into its submodules. */
function recurses(repository: string, { git }: Scene): boolean {
  return String(git.read(repository, ["config", "--type=bool", "submodule.recurse"])).trim() === "true";
}

export async function weighDiscard(effect: Discard, folder: string, repository: string, outer: Scene): Promise<Harm[]> {
  const scene = { ...outer, earlier: apartFrom(outer.earlier, [repository]) };
  const { source } = effect;
  const included = effect.paths?.filter((word) => !isExclusion(word));
  // Exclusions alone are taken from the whole working tree.
  const named = included?.length === 0 && effect.paths?.length ? undefined : included;
  const words = named?.filter((word) => !effect.mayBeBranch || isKnown(word) || word.search);
  const specs = words?.flatMap((word) => pathspecOf(word, folder, repository, scene)) ?? [
    { entry: { path: repository, kind: "folder" } },
  ];
  const isLost = atRisk(effect.work, repository, scene);
  const isOnlyTracked = !source && !effect.submodules && stateOf(scene.earlier, repository).untracked.length === 0;
  if (specs.length === 0 || (isOnlyTracked && !ALL_WORK.some((work) => isLost(work, repository)))) return [];
  const entries = specs.map(({ entry }) => entry);
  const isChosen = entries.length <= FEW_FILES && entries.every(({ kind }) => kind !== "folder");
  const changes = await scene.git.status(repository, pathsOf(entries));
  if (!changes) return [assumedHarm(effect, isChosen, "git could not say which there are")];
  const isSpared = sparedBy(effect, folder, repository, scene);
  const hit = changesAt(changes, specs, scene).filter(
    ({ path, isFolder }) =>
      !(isFolder && effect.filesOnly) && !(effect.belowTop && parentOf(path) === repository) && !isSpared(path),
  );
  const unsaved = unsavedOf(hit, isLost, scene);
  const submodules = submodulesIn(repository, entries, scene);
  const goesIn = submodules.length > 0 && (effect.submodules || (source && recurses(repository, scene)));
  const blocking = source ? inTheWay(source, hit, goesIn ? [] : submodules, repository, scene) : [];
  const replaced = unsavedOf(changesAt(blocking, specs, scene), atRisk(ALL_WORK, repository, scene), scene);
  return harmsOf("discards", [...unsaved, ...replaced, ...(goesIn ? submodules : [])], isChosen, scene, repository);
}

/** The work that the same command has just put in a stash entry, which is not there yet to be looked at. */
export async function weighStashedWork(stashed: readonly Share[], repository: string, scene: Scene): Promise<Harm[]> {
  const changes = await scene.git.status(repository, [repository]);
  if (!changes) return [{ tier: "high", reason: "drops the changes that it has just stashed", loss: UNKNOWN_LOSS }];
  const all = changesIn(changes, [{ path: repository, kind: "folder" }], scene);
  const unsaved = unsavedOf(all, (work, path) => covers(stashed, work, path), scene);
  return harmsOf("drops the stash that it has just made of", unsaved, false, scene, repository);
}

export async function weighWorktree(word: Word, forced: boolean, folder: string, scene: Scene): Promise<Harm[]> {
  const { disk, places, git } = scene;
  const reason = `deletes the worktree ${show(word)} with any uncommitted work in it`;
  // What is only ignored is seldom of any worth, so it is not assumed.
  const unseen: Harm[] = forced ? [{ tier: "high", reason, loss: UNKNOWN_LOSS }] : [];
  const path = resolvePath(folder, word.text);
  if (path.includes(UNKNOWN) || word.glob) return places.of(path) === "scratch" ? [] : unseen;
  const top = disk.real(path);
  if (!disk.stat(childOf(top, ".git"))) {
    // Git also finds a worktree by the end of its path.
    return places.of(top) === "scratch" || scene.makes(top) ? [] : unseen;
  }
  const changes = await git.status(top, [top]);
  if (!changes) return unseen;
  const all: Entry[] = [{ path: top, kind: "folder" }];
  const main = places.repositoryOf(folder) ?? top;
  // A new worktree is often given links to the ignored files of the first, or copies of them.
  const isBorrowed = ({ path, code }: Change) =>
    code === "!!" &&
    (disk.stat(path)?.kind === "link" || (main !== top && disk.haveSameContent(path, main + path.slice(top.length))));
  const own = changesIn(changes, all, scene).filter((change) => !isBorrowed(change));
  const unsaved = unsavedOf(own, atRisk(ALL_WORK, top, scene), scene);
  if (!forced && unsaved.some(({ work }) => work !== "ignored")) return [];
  const inner = forced ? submodulesIn(top, all, scene) : [];
  return harmsOf("deletes a worktree with", [...unsaved, ...inner], false, scene);
}

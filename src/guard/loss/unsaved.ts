// What, among some files and folders, git does not hold.
import { count, listOf } from "../../text/phrases.ts";
import type { Work } from "../effect.ts";
import { parentOf } from "../shell/paths.ts";
import { childOf, type Entry, lineage, pathsOf } from "./disk.ts";
import { isElsewhere, stateOf, workNow } from "./earlier.ts";
import type { Change } from "./git.ts";
import { isRegenerable } from "./regenerable.ts";
import type { Scene } from "./scene.ts";
import { isLeftover, isPrecious } from "./worth.ts";

export interface Unsaved {
  path: string;
  /** Undefined when git could not be asked. */
  work?: Work;
  /** How many files of worth it is or holds, up to a limit. */
  files: number;
  /** The index holds a version of it that is neither committed nor in the working tree, and that would go too. */
  onlyStaged?: boolean;
}

const COUNTED = 1000;

/** Whether `entry` is regenerable, or lies in a folder that is, below `top`. */
export function isOutput(entry: Entry, top: string, isIgnored: boolean, { disk }: Scene): boolean {
  const folders = lineage(entry.path).filter((path) => path !== entry.path && path.length > top.length);
  return [...folders.reverse().map((path): Entry => ({ path, kind: "folder" })), entry].some((each) =>
    isRegenerable(each, isIgnored, disk),
  );
}

/** How many files at or below `entry` would be missed. What cannot be listed counts as one. */
export function filesIn(entry: Entry, work: Work | undefined, scene: Scene, fits = (_path: string) => true): number {
  const { disk, places, earlier } = scene;
  const isInProject = places.of(entry.path) === "project";
  // Outside the project, a folder is not trusted to have been emptied piece by piece.
  const isSaved = ({ path }: Entry) => (isInProject || path === entry.path) && isElsewhere(earlier, path);
  const isWorthless = (each: Entry) =>
    ((isInProject || work) && each.kind !== "folder" && isLeftover(each.path)) ||
    isRegenerable(each, work !== "untracked", disk);
  let files = 0;
  const pending = [entry];
  for (let next = pending.pop(); next && files < COUNTED; next = pending.pop()) {
    if (isSaved(next) || (next !== entry && isWorthless(next))) continue;
    const children = next.kind === "folder" ? disk.list(next.path) : undefined;
    if (!children && (next.kind === "folder" || fits(next.path))) files++;
    for (const child of children ?? []) pending.push(child);
  }
  return files;
}

export const entryOf = ({ path, isFolder }: Change): Entry => ({ path, kind: isFolder ? "folder" : "file" });

export const isLoose = ({ code }: Change) => code === "??" || code === "!!";

/** The kinds of work that a line of `git status` stands for. A file that is already deleted has nothing to lose. */
function workOf({ code }: Change): Work[] {
  if (code === "??") return ["untracked"];
  if (code === "!!") return ["ignored"];
  if (/U|AA/.test(code)) return ["staged"];
  return [...(/^.[MTA]/.test(code) ? ["edited" as const] : []), ...(/^[MTA]/.test(code) ? ["staged" as const] : [])];
}

/** `holder` is the untracked or ignored folder that it lies in. */
function isWorthless(change: Change, scene: Scene, holder = change): boolean {
  if (!isLoose(change)) return false;
  if (!change.isFolder && isLeftover(change.path)) return true;
  return isOutput(entryOf(change), parentOf(holder.path), change.code === "!!", scene);
}

/** The changes at or below `targets`. Of an untracked or ignored folder that holds a target, only the target counts. */
export function changesIn(changes: readonly Change[], targets: readonly Entry[], scene: Scene): Change[] {
  scene.budget.spend("file", changes.length);
  const wanted = new Set(pathsOf(targets));
  const inside = changes.filter(
    (change) => lineage(change.path).some((each) => wanted.has(each)) && !isWorthless(change, scene),
  );
  const folders = new Map(changes.filter(({ isFolder }) => isFolder).map((change) => [change.path, change]));
  const taken = new Set(pathsOf(inside));
  const parts = targets.flatMap(({ path, kind }) => {
    const above = lineage(path).slice(1);
    const holder = above.map((each) => folders.get(each)).find(Boolean);
    if (!holder || taken.has(path) || above.some((each) => wanted.has(each))) return [];
    const part = { path, code: holder.code, isFolder: kind === "folder" };
    return isWorthless(part, scene, holder) ? [] : part;
  });
  return [...inside, ...parts];
}

/** Those of `changes` that hold work which would be lost. */
export function unsavedOf(changes: readonly Change[], isLost: WorkTest, scene: Scene): Unsaved[] {
  return changes.flatMap((change) => {
    const { path, code } = change;
    const work = workOf(change).find((kind) => isLost(kind, path));
    const files = work ? filesIn(entryOf(change), work, scene) : 0;
    const onlyStaged = /^[MTA][MTD]/.test(code) && isLost("staged", path);
    return files > 0 ? { path, work, files, onlyStaged } : [];
  });
}

export type WorkTest = (work: Work, path: string) => boolean;

/** Whether work that is there now is of one of these kinds by the time of the effect, and not saved. */
export function atRisk(kinds: readonly Work[], repository: string, { earlier }: Scene): WorkTest {
  const state = stateOf(earlier, repository);
  return (work, path) => kinds.some((kind) => kind === workNow(work, path, state));
}

export const ALL_WORK: readonly Work[] = ["edited", "staged", "untracked", "ignored"];

/** Without git's word, everything counts, except what is regenerable. */
function assumedUnsaved(targets: readonly Entry[], scene: Scene): Unsaved[] {
  return targets
    .filter((target) => !isOutput(target, scene.places.topOf(target.path), true, scene))
    .map((target) => ({ path: target.path, files: filesIn(target, undefined, scene) }))
    .filter(({ files }) => files > 0);
}

/** Git is not asked about the inside of a submodule, so one that is checked out counts as unsaved. */
export function submodulesIn(repository: string, targets: readonly Entry[], scene: Scene): Unsaved[] {
  const declared = scene.disk.read(childOf(repository, ".gitmodules"))?.toString() ?? "";
  const wanted = new Set(pathsOf(targets));
  return [...declared.matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)]
    .map(([, name = ""]) => childOf(repository, name))
    .filter((path) => lineage(path).some((each) => wanted.has(each)) && scene.disk.stat(`${path}/.git`))
    .map((path) => ({ path, files: filesIn({ path, kind: "folder" }, undefined, scene) }));
}

export interface Survey {
  unsaved: Unsaved[];
  /** Some of it is in git, from where it can be fetched again. */
  someHeld: boolean;
  /** Untracked or ignored, and of no worth. */
  expendable: string[];
}

async function surveyRepository(repository: string | undefined, targets: Entry[], scene: Scene): Promise<Survey> {
  const changes = repository && (await scene.git.status(repository, pathsOf(targets)));
  if (!repository || !changes) return { unsaved: assumedUnsaved(targets, scene), someHeld: false, expendable: [] };
  const unsaved = unsavedOf(changesIn(changes, targets, scene), atRisk(ALL_WORK, repository, scene), scene);
  const loose = new Set(pathsOf(changes.filter(isLoose)));
  const someHeld = targets.some(({ path }) => !lineage(path).some((each) => loose.has(each)));
  const expendable = pathsOf(changes.filter((change) => isWorthless(change, scene)));
  return { unsaved: [...unsaved, ...submodulesIn(repository, targets, scene)], someHeld, expendable };
}

/** What would be gone for good if `targets` were. */
export async function survey(targets: readonly Entry[], scene: Scene): Promise<Survey> {
  const groups = Map.groupBy(targets, ({ path }) => scene.places.repositoryOf(parentOf(path)));
  const surveys = await Promise.all([...groups].map(([top, group]) => surveyRepository(top, group, scene)));
  return {
    unsaved: surveys.flatMap(({ unsaved }) => unsaved),
    someHeld: surveys.some(({ someHeld }) => someHeld),
    expendable: surveys.flatMap(({ expendable }) => expendable),
  };
}

export function countFiles(files: number, adjective = ""): string {
  return count(Math.min(files, COUNTED), `${adjective} file`.trim()).replace(`${COUNTED}`, `${COUNTED} or more`);
}

/** "1 edited file and 2 untracked files: src/app.ts and notes". */
export function describeUnsaved(unsaved: readonly Unsaved[], { places }: Scene): string {
  const amounts = [...ALL_WORK, undefined].flatMap((work) => {
    const files = unsaved.reduce((sum, each) => sum + (each.work === work ? each.files : 0), 0);
    return files === 0 ? [] : countFiles(files, work) + (work ? "" : " that git is not known to hold");
  });
  const dearestFirst = unsaved.toSorted((a, b) => Number(isPrecious(b.path)) - Number(isPrecious(a.path)));
  return `${listOf(amounts, 5)}: ${listOf(dearestFirst.map(({ path }) => places.show(path)))}`;
}

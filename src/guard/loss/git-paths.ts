// Which changes in the working tree a git command reaches.
import type { GitAction } from "../effect.ts";
import { isWithin, nameOf, resolvePath } from "../shell/paths.ts";
import { WILDCARD, wildcardTest } from "../shell/wildcard.ts";
import { isKnown, UNKNOWN, type Word } from "../shell/word.ts";
import { childOf, type Disk, type Entry, lineage } from "./disk.ts";
import { type Change, pathspecsOf } from "./git.ts";
import type { Scene } from "./scene.ts";
import { atRisk, changesIn, entryOf, filesIn, isLoose, type Unsaved } from "./unsaved.ts";

export type Discard = Extract<GitAction, { action: "discard" }>;

export interface Pathspec {
  entry: Entry;
  /** For a pattern: which of the paths below `entry` it takes. */
  fits?(path: string): boolean;
}

export const isExclusion = ({ text }: Word) => /^:(?:[!^]|\([^)]*exclude)/.test(text);

export function pathspecOf(word: Word, folder: string, top: string, { disk }: Scene): Pathspec[] {
  const fromTop = /^:(?:\/|\([^)]*top)/.test(word.text) || word.text.startsWith(UNKNOWN);
  const text = word.text.replace(/^:(?:[/!^]|\([^)]*\))?/, "").replaceAll(UNKNOWN, "*");
  const path = resolvePath(fromTop ? top : folder, text);
  const exact = disk.located(path);
  const kind = disk.stat(exact)?.kind;
  if (kind) return isWithin(exact, top) ? [{ entry: { path: exact, kind } }] : [];
  if (!WILDCARD.test(text)) return [];
  const tests = [path, `${path}/*`].map((pattern) => wildcardTest(pattern));
  const base = path.slice(0, path.lastIndexOf("/", path.search(WILDCARD)));
  const entry: Entry = { path: isWithin(base, top) ? base : top, kind: "folder" };
  return [{ entry, fits: (each) => tests.some((test) => test(each)) }];
}

/** Whether `git clean -e` or a pathspec such as `:!docs` leaves a path alone. */
export function sparedBy({ excludes = [], paths = [] }: Discard, folder: string, top: string, scene: Scene) {
  // A negated pattern takes back some of the others.
  const patterns = excludes.some((pattern) => pattern.startsWith("!")) ? [] : excludes;
  const tests = patterns.map((pattern) => wildcardTest(pattern.replace(/^\/|\/$/g, "")));
  const specs = paths
    .filter((word) => isExclusion(word) && isKnown(word))
    .flatMap((word) => pathspecOf(word, folder, top, scene));
  return (path: string) =>
    specs.some(({ entry, fits }) => (fits ? fits(path) : isWithin(path, entry.path))) ||
    lineage(path.slice(top.length + 1)).some((each) => tests.some((fits) => fits(each) || fits(nameOf(each))));
}

export function changesAt(changes: readonly Change[], specs: readonly Pathspec[], scene: Scene): Change[] {
  const exact = specs.filter(({ fits }) => !fits).map(({ entry }) => entry);
  const matched = specs.flatMap(({ entry, fits }) =>
    fits
      ? changesIn(changes, [entry], scene).filter(
          (change) => fits(change.path) || (change.isFolder && filesIn(entryOf(change), "untracked", scene, fits) > 0),
        )
      : [],
  );
  // A file that has been taken out of the index is listed twice: as deleted, and as untracked.
  const all = [...changesIn(changes, exact, scene), ...matched];
  return [...new Map(all.map((change) => [change.code + change.path, change])).values()];
}

function hasContentOf(object: string, path: string, disk: Disk): boolean {
  const bytes = disk.read(path);
  const hasher = new Bun.CryptoHasher(object.length === 40 ? "sha1" : "sha256");
  return bytes !== undefined && hasher.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === object;
}

/** What git does not track here, and would replace with the files of `source`. */
export function inTheWay(
  source: Word,
  changes: readonly Change[],
  submodules: readonly Unsaved[],
  repository: string,
  scene: Scene,
): Change[] {
  const { disk, git } = scene;
  const isUntracked = atRisk(["untracked"], repository, scene);
  const isDropped = (change: Change) =>
    !isLoose(change) && (change.code[0] === "D" || isUntracked("edited", change.path));
  // HEAD holds nothing that is untracked here, unless it has been taken out of the index.
  if (!isKnown(source) || (source.text === "HEAD" && !changes.some(isDropped))) return [];
  const loose = [
    ...changes.filter(isDropped),
    ...changes.filter(isLoose),
    ...submodules.map(({ path }) => ({ path, code: "??", isFolder: true })),
  ];
  if (loose.length === 0) return [];
  const holders = new Map(loose.map((change) => [change.path, change]));
  const args = ["ls-tree", "-r", "-z", "--end-of-options", source.text.replace(/^-$/, "@{-1}")];
  const tree = git.read(repository, [...args, ...pathspecsOf(repository, [...holders.keys()])])?.toString() ?? "";
  return [...tree.matchAll(/ blob (\w+)\t([^\0]+)/g)].flatMap(([, object = "", name = ""]) => {
    const written = childOf(repository, name);
    const holder = lineage(written)
      .map((each) => holders.get(each))
      .find(Boolean);
    // A file gives way to a folder of its name, too.
    const path = holder?.isFolder ? written : holder?.path;
    const kind = path && disk.stat(path)?.kind;
    if (!holder || !path || !kind || hasContentOf(object, path, disk)) return [];
    return { path, code: holder.code, isFolder: kind === "folder" };
  });
}

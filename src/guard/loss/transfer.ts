// What a copy or a move replaces, worked out from both of its ends.
import type { FileEffect, TransferEffect } from "../effect.ts";
import { isWithin, nameOf, parentOf, resolvePath } from "../shell/paths.ts";
import { wildcardTest } from "../shell/wildcard.ts";
import { isKnown, literal, UNKNOWN, type Word } from "../shell/word.ts";
import { childOf, type Disk, pathsOf } from "./disk.ts";
import type { Move } from "./earlier.ts";
import { reachOf } from "./reach.ts";
import type { Scene } from "./scene.ts";

interface Changes {
  overwritten: string[];
  deleted: string[];
}

/** Whether the same file is only copied over once more. No other pair is worth reading. */
const isRepeat = (a: string, b: string, disk: Disk) => nameOf(a) === nameOf(b) && disk.haveSameContent(a, b);

function compareFolders(source: string, target: string, effect: TransferEffect, disk: Disk, changes: Changes): void {
  const excluded = (effect.excludes ?? []).map((pattern) => wildcardTest(pattern.replace(/^\/|\/\**$/g, "")));
  const pending = [""];
  for (let below = pending.pop(); below !== undefined; below = pending.pop()) {
    // A source that cannot be listed now, because it is elsewhere or not yet made, may lack anything.
    const offered = new Map(disk.list(source + below)?.map((entry) => [nameOf(entry.path), entry]));
    const present = disk.list(target + below);
    if (!present && effect.mirrors) changes.deleted.push(target + below);
    for (const { path, kind } of present ?? []) {
      const name = nameOf(path);
      const match = offered.get(name);
      if (excluded.some((fits) => fits(name) || fits(`${below}/${name}`.slice(1)))) continue;
      if (!match) changes.deleted.push(...(effect.mirrors ? [path] : []));
      else if (kind === "folder" && match.kind === "folder") pending.push(`${below}/${name}`);
      else if (kind === "file" && !isRepeat(match.path, path, disk)) changes.overwritten.push(path);
    }
  }
}

/** The sources, with the name that each has in a folder. One that is not there yet is taken as it is written. */
function sourcesOf({ sources }: TransferEffect, { cwd, disk }: Scene): { path: string; name: string }[] {
  return sources.flatMap((word) =>
    reachOf(word, cwd, disk).flatMap((reach) => {
      if (word.search) return [];
      if (word.glob) return (reach.entries() ?? []).map(({ path }) => ({ path, name: nameOf(path) }));
      return { path: isKnown(word) ? reach.base : reach.path, name: nameOf(word.text) };
    }),
  );
}

function isManyFiles(word: Word, { cwd, disk }: Scene): boolean {
  if (!word.oneByOne || !(word.glob || word.search)) return false;
  const entries = reachOf(word, cwd, disk).flatMap((reach) => reach.entries() ?? []);
  return entries.filter(({ kind }) => kind === "file").length > 1;
}

/** Files from many folders that are moved into one replace each other there, and any that has their name already. */
function collisionsOf({ sources }: TransferEffect, folder: string, { cwd, disk, places }: Scene): string[] {
  const found = sources
    .flatMap((word) => (word.search || word.glob ? reachOf(word, cwd, disk) : []))
    .flatMap((reach) => reach.entries() ?? [])
    .filter(({ path, kind }) => kind === "file" && parentOf(path) !== folder)
    // A search is often taken for wider than it is, and a checkpoint holds the project's files in any case.
    .filter(({ path }) => places.of(path) !== "project");
  return [...Map.groupBy(found, ({ path }) => childOf(folder, nameOf(path)))].flatMap(([target, files]) => {
    const paths = [...(disk.stat(target) ? [target] : []), ...pathsOf(files)];
    const last = paths.at(-1) as string;
    return paths.some((path) => path !== last && !disk.haveSameContent(path, last))
      ? paths.slice(0, files.length > 1 ? undefined : 1)
      : [];
  });
}

export interface Transfer {
  effects: FileEffect[];
  moves?: Move[];
  /** The sources that are copied, and the copies that are whole if it succeeds. */
  copied?: string[];
  copies?: Move[];
}

export function spellOut(effect: TransferEffect, scene: Scene): Transfer {
  const { sources, destination, moves, mirrors, exact, keepsExisting, keepsDeleted } = effect;
  const { disk, places, cwd, newFolders } = scene;
  const leaving: FileEffect[] = moves ? [{ kind: "move", targets: sources }] : [];
  const written = resolvePath(cwd, destination.text);
  if (written.includes(UNKNOWN) || destination.glob) {
    const kind = mirrors ? "delete" : destination.search && destination.text === UNKNOWN ? "overwrite" : "modify";
    return { effects: [...leaving, { kind, targets: [destination], recursive: mirrors }] };
  }
  if (moves && written === "/dev/null") {
    return { effects: [{ kind: "delete", targets: sources, recursive: true }] };
  }

  const root = disk.real(written);
  const isOnlyLink = (moves || effect.replacesLink) && disk.stat(written)?.kind === "link";
  const isMade = (folder: string) => newFolders.values().some((made) => isWithin(made, folder));
  const isFolder =
    !exact && (disk.isFolder(root) || isMade(root) || destination.text.endsWith("/") || sources.length > 1);
  // Moved one by one to a folder that is not there, each file takes its name and replaces the one before.
  const pileUp = moves && !isFolder && !keepsExisting && sources.some((word) => isManyFiles(word, scene));
  if (pileUp) return { effects: [{ kind: "overwrite", targets: sources }] };
  const changes: Changes = { overwritten: isFolder && moves ? collisionsOf(effect, root, scene) : [], deleted: [] };
  const pairs = sourcesOf(effect, scene).map((source) => {
    const isContents = source.name === "." || source.name === "..";
    const to = isFolder && !isContents ? childOf(root, source.name) : root;
    if (to.includes(UNKNOWN) || !disk.isFolder(to)) {
      if (!(isOnlyLink && to === root) && !isRepeat(source.path, to, disk)) changes.overwritten.push(to);
    } else if (mirrors && places.of(to) === "vital") changes.deleted.push(to);
    else if (!moves && places.of(to) !== "scratch") compareFolders(source.path, to, effect, disk, changes);
    return { from: source.path, to };
  });

  const words = (paths: string[]): Word[] => paths.map(literal);
  const effects: FileEffect[] = [
    ...leaving,
    { kind: "modify", targets: isOnlyLink ? [destination] : [] },
    { kind: keepsExisting ? "modify" : "overwrite", targets: words(changes.overwritten) },
    // Nobody chose these one by one: they are whatever the source happens to lack.
    { kind: keepsDeleted ? "modify" : "delete", targets: words(changes.deleted), recursive: true, sweeps: true },
  ];
  // Into a folder that is not there, it fails, and a later step that counts on it loses the only copy.
  const isThere = (folder: string) => places.of(folder) === "scratch" || disk.stat(folder) || isMade(folder);
  const arriving = isThere(isFolder ? root : parentOf(root)) ? pairs : [];
  if (moves) return { effects, moves: arriving };
  const isWhole = ({ from }: Move) =>
    !keepsExisting && !effect.excludes?.length && (effect.copies === "trees" || (effect.copies && disk.isFile(from)));
  const copies = pairs.filter(isWhole).map((pair) => ({ ...pair, isCopy: true }));
  return { effects, copied: arriving.map(({ from }) => from), copies };
}

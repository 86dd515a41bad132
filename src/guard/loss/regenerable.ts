// Whether a tool would make a file or a folder again. The guard and undo's checkpoints both ask here.
import type { Artifact } from "../artifacts.ts";
import {
  BUILD_SETTINGS,
  BUILT_FILES,
  COMPILED_FILES,
  MADE_FROM,
  MARKED_FOLDERS,
  OUTPUT_SETTING,
  USUAL_FOLDERS,
  USUALLY_MADE_FROM,
} from "../artifacts.ts";
import { nameOf, parentOf } from "../shell/paths.ts";
import { childOf, type Disk, type Entry, openDisk } from "./disk.ts";

/** Documents, data and notes. One of these in an output folder shows that somebody keeps things there. */
const KEPT_BY_HAND =
  /^(?!readme|licen[sc]e|changelog|notice|third).*\.(?:md|docx?|xlsx?|pptx?|od[tsp]|psd|blend|ipynb|csv|db|sqlite3?|tfstate)$/i;

const tests = new Map<string, RegExp>();
/** The answers for folders, which are asked about again for each thing in them. */
const folders = new WeakMap<Disk, Map<string, boolean>>();

/** Whether `name` fits one of the space-separated `patterns`. */
export function fits(patterns: string, name: string): boolean {
  const test = tests.getOrInsertComputed(patterns, () => {
    const source = patterns.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*").replace(/\s+/g, "|");
    return new RegExp(`^(?:${source})$`, "s");
  });
  return test.test(name);
}

function showsSigns({ names, beside, holds, only }: Artifact, path: string, disk: Disk): boolean {
  const has = (folder: string, patterns: string) => disk.names(folder).some((name) => fits(patterns, name));
  return (
    fits(names, nameOf(path)) &&
    (!beside || has(parentOf(path), beside)) &&
    (!holds || has(path, holds)) &&
    (!only || disk.names(path).every((name) => fits(only, name)))
  );
}

function isSetAsOutput(path: string, disk: Disk): boolean {
  const folder = parentOf(path);
  return disk.names(folder).some((name) => {
    const text = fits(BUILD_SETTINGS, name) ? String(disk.read(childOf(folder, name)) ?? "") : "";
    return [...text.matchAll(OUTPUT_SETTING)].some(([, output]) => output === nameOf(path));
  });
}

function isMadeByTool(folder: string, isIgnored: boolean, disk: Disk): boolean {
  const shows = (artifact: Artifact) => showsSigns(artifact, folder, disk);
  if (MARKED_FOLDERS.some(shows)) return !disk.names(folder).includes(".git");
  if (!isIgnored || !(USUAL_FOLDERS.some(shows) || isSetAsOutput(folder, disk))) return false;
  return !disk.names(folder).some((name) => name === ".git" || KEPT_BY_HAND.test(name));
}

function hasSource(path: string, pairs: typeof MADE_FROM, disk: Disk): boolean {
  return pairs.some(([made, sources]) => {
    const ending = made.split(" ").find((each) => path.endsWith(each));
    return ending && sources.split(" ").some((source) => disk.stat(path.slice(0, -ending.length) + source));
  });
}

/**
 * Whether something on the disk says that a tool makes `entry`, which git does not track. A name alone never does.
 * `isIgnored` is true if git ignores it, and also where there is no repository.
 *
 * It speaks of `entry` itself: what lies in a regenerable folder is regenerable too, and a folder that is not may hold
 * some that are. Pass one `disk` to many calls, and no folder is listed twice.
 */
export function isRegenerable({ path, kind }: Entry, isIgnored: boolean, disk: Disk = openDisk()): boolean {
  const known = folders.getOrInsertComputed(disk, () => new Map());
  const isMade = (folder: string, ignored: boolean) =>
    known.getOrInsertComputed(`${ignored} ${folder}`, () => isMadeByTool(folder, ignored, disk));
  // Many tools put a .gitignore into their own folder. Git then lists what is in the folder, and not the folder.
  if (isIgnored && disk.stat(childOf(parentOf(path), ".gitignore")) && isMade(parentOf(path), false)) return true;
  if (kind === "folder") return isMade(path, isIgnored);
  if (kind !== "file") return false;
  if (fits(COMPILED_FILES, nameOf(path)) && (isIgnored || disk.read(path)?.includes(0))) return true;
  if (hasSource(path, MADE_FROM, disk)) return true;
  return isIgnored && (hasSource(path, USUALLY_MADE_FROM, disk) || showsSigns(BUILT_FILES, path, disk));
}

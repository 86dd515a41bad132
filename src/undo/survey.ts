import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isWithin } from "../state/within.ts";
import { codeOf } from "../text/problem.ts";
import { exactPaths, nameOf, namesIn, onDisk, realFolder } from "./file-names.ts";
import type { Entry } from "./manifest.ts";

/** Something that was wanted and is not in the copy. */
export interface Miss {
  path: string;
  cause: "size" | "time" | "unreadable" | "store";
}

export interface FoundFile {
  path: string;
  stats: Stats;
}

/** What is at some paths, before any content is read. */
export interface Survey {
  files: FoundFile[];
  /** Folders and symlinks, which have no content to copy. */
  entries: Entry[];
  passedOver: string[];
  misses: Miss[];
  /** The paths asked for that do not exist. */
  absent: string[];
}

interface SurveyOptions {
  storeFolder: string;
  /** On the clock of `performance.now()`. */
  deadline: number;
  /** Whether a folder of this name, met on the way down, is left out. */
  skipsFolder?(name: string): boolean;
  /** Paths that are left out, with all that is in them. */
  expendable?: ReadonlySet<string>;
  /** Folders that are not entered. */
  shallow?: ReadonlySet<string>;
  /** Paths already surveyed. It grows. */
  seen: Set<string>;
}

export function permissionsOf({ mode, uid, gid }: Stats) {
  return { mode: mode & 0o7777, uid, gid };
}

/** Each path under its real folder, since a restore never writes through a symlink. The last name is not followed. */
function realPaths(paths: readonly string[]): string[] {
  return [...Map.groupBy(paths.flatMap(exactPaths), dirname)].flatMap(([folder, siblings]) => {
    const real = realFolder(folder);
    return real === folder ? siblings : siblings.map((path) => join(real, basename(path)));
  });
}

export function survey(paths: readonly string[], options: SurveyOptions): Survey {
  const { deadline, skipsFolder, expendable, shallow, seen } = options;
  const found: Survey = { files: [], entries: [], passedOver: [], misses: [], absent: [] };
  const store = realFolder(options.storeFolder);
  const roots = new Set(realPaths(paths));
  const pending: string[] = [];
  for (const path of roots) {
    if (isWithin(store, path) || isWithin(path, store)) found.misses.push({ path, cause: "store" });
    else pending.push(path);
  }

  // Inside .git, a folder called "build" holds branches.
  const isSkipped = (path: string) =>
    !roots.has(path) && skipsFolder?.(basename(path)) && !path.includes(`${sep}.git${sep}`);

  function visit(path: string): void {
    const stats = lstatSync(onDisk(path));
    if (expendable?.has(path)) found.passedOver.push(path);
    else if (stats.isFile()) found.files.push({ path, stats });
    else if (stats.isSymbolicLink()) {
      const target = nameOf(readlinkSync(onDisk(path), "buffer"));
      found.entries.push({ type: "symlink", path, uid: stats.uid, gid: stats.gid, target });
    } else if (!stats.isDirectory() || isSkipped(path)) found.passedOver.push(path);
    else {
      for (const name of shallow?.has(path) ? [] : namesIn(path)) pending.push(path + sep + name);
      found.entries.push({ type: "folder", path, ...permissionsOf(stats) });
    }
  }

  for (const path of pending) {
    if (seen.has(path)) continue;
    seen.add(path);
    try {
      if (performance.now() < deadline) visit(path);
      else found.misses.push({ path, cause: "time" });
    } catch (error) {
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") found.misses.push({ path, cause: "unreadable" });
      else if (roots.has(path)) found.absent.push(path);
    }
  }
  return found;
}

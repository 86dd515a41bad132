import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { codeOf, orUndefined } from "../../text/problem.ts";
import type { Budget } from "../budget.ts";
import { fromNative, nameOf, parentOf } from "../shell/paths.ts";

/** `special` is a device, a pipe or a socket. */
export type Entry = { path: string; kind: "file" | "folder" | "link" | "special" };

/** No count shows that a disk is slow. Past this, the answer is assumed sooner than the agent is kept waiting. */
const LONGEST_LISTING_MS = 1000;
const MAX_READ_BYTES = 1024 * 1024;

/** Stands for each byte of a name that is not UTF-8. Such a name can be listed, but not looked up or passed on. */
export const UNREADABLE = "\ufffd";

export function kindOf(entry: Stats | Dirent): Entry["kind"] {
  if (entry.isSymbolicLink()) return "link";
  if (entry.isDirectory()) return "folder";
  return entry.isFile() ? "file" : "special";
}

export const childOf = (folder: string, name: string) => (folder.endsWith("/") ? folder + name : `${folder}/${name}`);

export const pathsOf = (entries: readonly { path: string }[]) => entries.map(({ path }) => path);

/** `path`, then each folder above it. */
export function lineage(path: string): string[] {
  const paths = [path];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) paths.push(path.slice(0, end));
  return path[0] === "/" && path !== "/" ? [...paths, "/"] : paths;
}

/** All that is asked of the disk. Paths are absolute. */
export type Disk = ReturnType<typeof openDisk>;

export function openDisk(budget?: Budget) {
  let listingMs = 0;
  const reals = new Map<string, string>();
  const listings = new Map<string, { entries?: Entry[]; names: readonly string[] }>();
  const listingOf = (folder: string) =>
    listings.getOrInsertComputed(folder, () => {
      const start = performance.now();
      const dirents = orUndefined(() => readdirSync(folder, { withFileTypes: true }));
      listingMs += performance.now() - start;
      budget?.spend("word", dirents?.length);
      const entries = dirents?.map((entry) => ({ path: childOf(folder, entry.name), kind: kindOf(entry) }));
      return { entries, names: dirents?.map(({ name }) => name) ?? [] };
    });
  const disk = {
    /** Does not follow a final link. What cannot be looked at is taken for a file with something in it. */
    stat(path: string): (Entry & { size: number }) | undefined {
      budget?.spend("file", 1 + path.length / 200);
      const assumed = { path, kind: "file", size: 1 } as const;
      try {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (stats) return { path, kind: kindOf(stats), size: stats.size };
        return path.includes(UNREADABLE) ? assumed : undefined;
      } catch (error) {
        return codeOf(error) === "EACCES" || codeOf(error) === "EPERM" ? assumed : undefined;
      }
    },
    isFile: (path: string): boolean => disk.stat(path)?.kind === "file",
    isFolder: (path: string): boolean => disk.stat(path)?.kind === "folder",
    /** Undefined if it cannot be read, or too much has been listed already. */
    list(folder: string): readonly Entry[] | undefined {
      if (budget && (listingMs > LONGEST_LISTING_MS || !budget.afford("file"))) return undefined;
      const { entries, names } = listingOf(folder);
      return budget?.afford("word", 3 * names.length) === false ? undefined : entries;
    },
    /** The names in a folder; none if it cannot be listed. */
    names: (folder: string) => listingOf(folder).names,
    /** The path with its links followed, as far as it exists. */
    real(path: string): string {
      // Without /proc, realpath fails even on what exists; the path as written is then the best there is.
      const existing = lineage(path).find((each) => reals.has(each) || disk.stat(each)) ?? path;
      const real = reals.get(existing) ?? fromNative(orUndefined(() => realpathSync(existing)) ?? existing);
      reals.set(existing, real);
      return existing === path ? real : childOf(real, path.slice(existing.length).replace(/^\//, ""));
    },
    /** The path with the links above it followed. It may itself be a link. */
    located: (path: string): string =>
      path === parentOf(path) ? path : childOf(disk.real(parentOf(path)), nameOf(path)),
    /** The bytes of a small regular file. */
    read(path: string): Buffer | undefined {
      const stats = disk.stat(path);
      if (stats?.kind !== "file" || stats.size > MAX_READ_BYTES) return undefined;
      // Comparing or searching bytes is far cheaper than parsing them.
      budget?.spend("byte", stats.size / 16);
      return orUndefined(() => readFileSync(path));
    },
    haveSameContent(a: string, b: string): boolean {
      const first = disk.stat(a)?.size === disk.stat(b)?.size ? disk.read(a) : undefined;
      return first !== undefined && disk.read(b)?.equals(first) === true;
    },
  };
  return disk;
}

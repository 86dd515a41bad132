// From a word on a command line to the things on the disk that it stands for.
import { nameOf, resolvePath } from "../shell/paths.ts";
import { WILDCARD, wildcardTest } from "../shell/wildcard.ts";
import { isKnown, type Search, UNKNOWN, type Word } from "../shell/word.ts";
import { childOf, type Disk, type Entry, UNREADABLE } from "./disk.ts";
import { isRegenerable } from "./regenerable.ts";

export interface Reach {
  /** The path as written, made absolute. It may hold wildcards and unknown stretches. */
  path: string;
  /** The path itself if it is one name; otherwise the deepest folder that surely holds all of it. */
  base: string;
  /** It is a pattern or a search, not one name. */
  sweeps: boolean;
  /** It takes everything in `base`. */
  whole: boolean;
  /** Patterns, one of which fits each name that it takes. */
  names?: string[];
  /** What is there now. Undefined if that cannot be found out. */
  entries(): Entry[] | undefined;
}

export const isOpen = (segment: string, glob = false) => segment.includes(UNKNOWN) || (glob && WILDCARD.test(segment));

const entryAt = (path: string, disk: Disk): Entry[] => [disk.stat(path) ?? []].flat();

/** Everything below `root` that `visit` lists. A folder that shows that a tool made it is not entered. */
function walk(root: Entry, written: string, visit: Search["visit"], disk: Disk): Entry[] | undefined {
  const found: Entry[] = [];
  const pending = [{ entry: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { entry, depth } = next;
    const name = depth === 0 ? nameOf(written) : nameOf(entry.path);
    const path = depth === 0 ? written : childOf(written, entry.path.slice(root.path.length).replace(/^\//, ""));
    const { listed, descend } = visit({ path, name, kind: entry.kind === "special" ? "file" : entry.kind, depth });
    if (listed) found.push(entry);
    if (entry.kind !== "folder" || !descend || (depth > 0 && isRegenerable(entry, false, disk))) continue;
    const children = disk.list(entry.path);
    if (!children) return undefined;
    for (const child of children) pending.push({ entry: child, depth: depth + 1 });
  }
  return found;
}

function flatten<T>(lists: (T[] | undefined)[]): T[] | undefined {
  return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}

const visibleFolders: Search["visit"] = ({ name, kind, depth }) => {
  const listed = kind === "folder" && (depth === 0 || !name.startsWith("."));
  return { listed, descend: listed };
};

/** What the segments of a pattern match below `base`. An unknown stretch may be anything. */
function expand(base: string, segments: readonly string[], disk: Disk): Entry[] | undefined {
  let matches: Entry[] | undefined = entryAt(base, disk);
  for (const [index, segment] of segments.entries()) {
    const fits = wildcardTest(segment.replaceAll(UNKNOWN, "*"));
    // Of a name that is not UTF-8, neither the characters nor their number is known.
    const mayFit = wildcardTest(segment.replace(/\[.*\]|[^ ->@-~]/g, "*"));
    const seesHidden = segment.startsWith(".") || segment.startsWith(UNKNOWN);
    // Brackets that were quoted, or that match nothing, are part of a name, as in app/[id].
    const takes = (name: string) =>
      name === segment || ((name.includes(UNREADABLE) ? mayFit : fits)(name) && (seesHidden || name[0] !== "."));
    const step = (parent: Entry): Entry[] | undefined => {
      const folder = parent.kind === "link" ? disk.real(parent.path) : parent.path;
      if (parent.kind !== "folder" && !disk.isFolder(folder)) return [];
      if (!isOpen(segment, true)) return entryAt(childOf(folder, segment), disk);
      // In zsh, and in bash with globstar, it crosses folders.
      if (segment === "**" && index < segments.length - 1) return walk(parent, folder, visibleFolders, disk);
      return disk.list(folder)?.filter(({ path }) => takes(nameOf(path)));
    };
    matches = matches && flatten(matches.map(step));
  }
  return matches;
}

function reachOfName(word: Word, cwd: string, disk: Disk, follows: boolean): Reach {
  const path = resolvePath(cwd, word.text);
  const segments = path.split("/");
  const open = segments.findIndex((segment) => isOpen(segment, word.glob));
  if (open < 0) {
    const base = follows || /(?:^|\/)\.{0,2}$/.test(word.text) ? disk.real(path) : disk.located(path);
    return { path, base, sweeps: false, whole: true, entries: () => entryAt(base, disk) };
  }
  const rest = segments.slice(open);
  // What another program prints may be any number of names.
  const sweeps =
    word.glob === true || word.search !== undefined || (word.text === UNKNOWN && Boolean(word.from?.length));
  const base = open === 0 ? UNKNOWN : disk.real(segments.slice(0, open).join("/") || "/");
  const entries = () => (open === 0 ? undefined : expand(base, rest, disk));
  const whole = rest.every((segment) => /^(?:\.?\*+|\*\.\*|\.\[[!^]\.\]\*)$/.test(segment));
  const onlyFolders = word.text.endsWith("/");
  return {
    path,
    base,
    sweeps,
    whole,
    names: rest.slice(-1),
    entries: onlyFolders ? () => entries()?.filter(({ kind }) => kind === "folder") : entries,
  };
}

function reachOfSearch(word: Word, search: Search, root: Word, disk: Disk): Reach {
  const start = reachOfName(root, search.cwd, disk, true);
  const [, after = ""] = word.text.split(UNKNOWN);
  const isBare = after === "";
  const written = (entry: Entry) => (start.sweeps || !isKnown(root) ? entry.path : root.text);
  function entries(): Entry[] | undefined {
    const roots = start.entries();
    const found = roots && flatten(roots.map((entry) => walk(entry, written(entry), search.visit, disk)));
    return isBare ? found : found?.flatMap(({ path }) => entryAt(resolvePath("/", path + after), disk));
  }
  return {
    path: childOf(start.path, UNKNOWN) + after,
    base: start.base,
    sweeps: true,
    whole: start.whole && isBare && !search.narrowed,
    names: isBare ? search.names : [nameOf(`*${after}`)],
    entries,
  };
}

/** With `follows`, a final link stands for what it points at, as it does for a program that opens the file. */
export function reachOf(word: Word, cwd: string, disk: Disk, follows = false): Reach[] {
  const { search } = word;
  // Behind another folder, as in /tmp/jobs/{}, what was found are just names in that folder.
  if (search && /^(?:\.\/)?\0/.test(word.text))
    return search.roots.map((root) => reachOfSearch(word, search, root, disk));
  return word.text === "" ? [] : [reachOfName(word, cwd, disk, follows)];
}

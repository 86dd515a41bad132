// A path as people write it in settings. `*` stays within a segment, and `**` is any number of them.
import { parse, resolve, sep } from "node:path";
import { fitsWildcard } from "../../text/wildcard.ts";
import type { Effective } from "./effective.ts";

/** What `~` and a relative path start from. */
export type Anchors = Effective["anchors"];

const FOLDS_CASE = process.platform === "darwin" || process.platform === "win32";
/** Names that look alike count as one: an accented letter has two spellings, and a blank at the end does not show. */
const fold = (name: string) => (FOLDS_CASE ? name.toLowerCase() : name).normalize().trim();

export function segmentsOf(path: string): string[] {
  const { root } = parse(path);
  return [root, ...path.slice(root.length).split(sep).filter(Boolean)];
}

export function absolutePattern(written: string, { home, projectRoot }: Anchors): string {
  // As in .gitignore, *.pem means such a file in any folder.
  const anywhere = written.trim().replace(/^\*[^/]+$/, "**/$&");
  const expanded = anywhere.replace(/^(?:~|\$HOME)(?=\/|$)/, (prefix) => home ?? prefix);
  return resolve(projectRoot, expanded);
}

export const parsePathPattern = (text: string, anchors: Anchors) =>
  segmentsOf(absolutePattern(text, anchors)).map(fold);

/** How far into the pattern a path has come. `**` makes it several places at once, and so there is no backtracking. */
export function advance(pattern: readonly string[], progress: readonly number[], name: string): number[] {
  const next = new Set<number>();
  for (const at of progress) {
    const segment = pattern[at];
    if (segment === undefined || segment === "**") next.add(at);
    else if (fitsWildcard(segment, fold(name))) next.add(at + 1);
  }
  for (const at of next) if (pattern[at] === "**") next.add(at + 1);
  return [...next];
}

/** Whether the absolute `path` is what `text` names or lies below it. */
export function covers(text: string, path: string, anchors: Anchors): boolean {
  const pattern = parsePathPattern(text, anchors);
  const progress = segmentsOf(path).reduce((before, name) => advance(pattern, before, name), [0]);
  return progress.includes(pattern.length);
}

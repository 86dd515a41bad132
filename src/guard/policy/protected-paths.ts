// `hooks.protectedPaths`: whether what a program changes meets a pattern, on the disk as it is.
import { join, resolve } from "node:path";
import { fitsWildcard } from "../../text/wildcard.ts";
import type { Budget } from "../budget.ts";
import type { FileEffect } from "../effect.ts";
import { type Disk, openDisk } from "../loss/disk.ts";
import type { Outcome } from "../loss/index.ts";
import { isOpen, reachOf } from "../loss/reach.ts";
import { nameOf } from "../shell/paths.ts";
import { UNKNOWN, type Word } from "../shell/word.ts";
import type { Finding } from "../verdict.ts";
import { asClause, type Effective, WHOSE } from "./effective.ts";
import { absolutePattern, advance, parsePathPattern, segmentsOf } from "./path-pattern.ts";

const VERBS = { delete: "deletes", overwrite: "writes to", modify: "changes", move: "moves" };
/** Nobody protects a name for the sake of its namesakes in these, and they are too large to search. */
const NOT_SEARCHED = ["node_modules", ".git"];

/** What a command changes. The path is absolute, and may hold UNKNOWN. */
type Target = { verb: string; path: string; glob?: boolean; recursive?: boolean };

function targetsOf(word: Word, { kind, recursive }: FileEffect, cwd: string, disk: Disk): Target[] {
  const { text, glob, search } = word;
  const how = { verb: VERBS[kind], recursive: recursive || kind === "move" };
  if (search) {
    // What a `find` lists now. If that cannot be told, it is all that lies below where it starts.
    return reachOf(word, cwd, disk)
      .filter(({ base }) => base !== UNKNOWN)
      .flatMap(({ base, entries }) => entries()?.map(({ path }) => ({ path })) ?? { path: base, recursive: true })
      .map((target) => ({ ...how, ...target }));
  }
  if (text === "" || text[0] === UNKNOWN || (text[0] !== "/" && cwd[0] === UNKNOWN)) return [];
  // The path as written and as links lead. Only a write goes through a last link; a delete takes the link itself.
  const written = resolve(cwd, text);
  const real = kind === "overwrite" || kind === "modify" ? disk.real(written) : disk.located(written);
  return [...new Set([written, resolve(real)])].map((path) => ({ ...how, path, glob }));
}

/** The search is bounded over all the programs of a call, which have one budget. */
const searches = new WeakMap<Budget, { disk: Disk; steps: number }>();

/** It lists a folder only where the two could still meet. When its steps run out, it assumes that they do. */
function touches(pattern: string[], { path, glob, recursive }: Target, search: { disk: Disk; steps: number }): boolean {
  const segments = segmentsOf(path);
  const isSearched = (name: string) => !NOT_SEARCHED.includes(name) || pattern.includes(name);

  const holds = (progress: number[], folder: string): boolean =>
    (search.disk.list(folder) ?? []).some((entry) => {
      const name = nameOf(entry.path);
      const next = advance(pattern, progress, name);
      search.steps -= progress.length;
      if (search.steps < 0 || next.includes(pattern.length)) return true;
      return next.length > 0 && entry.kind === "folder" && isSearched(name) && holds(next, entry.path);
    });

  function meets(progress: number[], at: string, [segment, ...rest]: string[]): boolean {
    if (progress.length === 0) return false;
    if (progress.includes(pattern.length)) return true;
    if (segment === undefined) {
      // A symlink is removed without what it points to.
      return recursive === true && segments.every(isSearched) && search.disk.isFolder(at) && holds(progress, at);
    }
    const into = (name: string) => meets(advance(pattern, progress, name), join(at, name), rest);
    if (!isOpen(segment, glob)) return into(segment);
    // Brackets and ? are taken for *: a pattern that is too wide can only ask once too often.
    const wide = segment.replace(/\[.*\]|[?\0]/g, "*");
    const isLike = (name: string) => (/^[.\0]/.test(segment) || name[0] !== ".") && fitsWildcard(wide, name);
    return search.disk.names(at).some((name) => --search.steps < 0 || (isLike(name) && into(name)));
  }
  return meets([0], "", segments);
}

/** One finding for each protected path that the invocation would change. */
export function findingsOn({ protectedPaths, anchors }: Effective, outcome: Outcome, budget: Budget): Finding[] {
  const { cwd, remote } = outcome.invocation;
  if (remote) return [];
  let targets: Target[] = [];
  budget.within(1, () => {
    const disk = openDisk(budget);
    const named = outcome.effects.flatMap((effect) =>
      "targets" in effect && !effect.on ? effect.targets.flatMap((word) => targetsOf(word, effect, cwd, disk)) : [],
    );
    // What would be lost is all that is known of git's effects.
    const lost = outcome.findings.flatMap(({ loss }) => loss?.paths ?? []);
    targets = [...named, ...lost.map((path) => ({ verb: "discards work in", path, recursive: true }))];
  });
  if (targets.length === 0) return [];
  const search = searches.getOrInsertComputed(budget, () => ({ disk: openDisk(), steps: 200_000 }));
  return protectedPaths.flatMap(({ path, tier, reason, scope }) => {
    const written = absolutePattern(path, anchors);
    const patterns = [...new Set([written, search.disk.real(written)])].map((each) => parsePathPattern(each, anchors));
    const verb = targets.find((target) => patterns.some((pattern) => touches(pattern, target, search)))?.verb;
    const why = `which ${WHOSE[scope]} protect${reason ? `: ${asClause(reason)}` : ""}`;
    return verb ? { rule: `${scope}.protected-path`, tier, reason: `${verb} ${path}, ${why}` } : [];
  });
}

import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { FOLDER_NAME, repositoryRoot } from "../config/paths.ts";
import { listOf } from "../text/phrases.ts";
import { Problem } from "../text/problem.ts";
import { allBut, askGit, commitOf, git, gitNames, isAncestor, NOT_VF, nestedRepositories } from "./git.ts";
import type { Site } from "./process.ts";

/** What is to be reviewed. */
export interface Change {
  /** What it is compared with, in words. */
  since: string;
  diff: string;
  files: string[];
  /** What changed and cannot be shown, as sentences. */
  omissions: string[];
}

const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];
const MAIN_LINES = ["origin/HEAD", "main", "master"];

const DOCUMENT =
  /\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)(?:README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)(?:\.txt)?$|^docs?\/.*\.(?:txt|png|jpe?g|gif|svg|pdf)$/i;

export function isDocsOnly({ files }: Pick<Change, "files">): boolean {
  return files.length > 0 && files.every((file) => DOCUMENT.test(file));
}

const SETTINGS = `${FOLDER_NAME}/SETTINGS.json`;

const unseenRepository = (folder: string) => `${folder} is a repository of its own, and its files are not in the diff`;

/** The submodules that are at another commit, or hold edited or untracked files. */
async function changedSubmodules(site: Site, commits: string[]): Promise<string[]> {
  const fields = await gitNames(site, ["diff", "--raw", "--no-renames", "--ignore-submodules=none", ...commits, "--"]);
  // Each path follows a field that starts with its old and its new mode.
  return fields.filter((_, index) => index % 2 === 1 && /^:\d+ 160000 /.test(fields[index - 1] ?? ""));
}

/** The change between two commits, or with one, from it to the files on disk. */
export async function changeBetween(site: Site, since: string, ...commits: string[]): Promise<Change> {
  const [diff, counts, submodules] = await Promise.all([
    git(site, ["diff", ...PLAIN, ...commits, "--", ...NOT_VF]),
    gitNames(site, ["diff", "--numstat", "--no-renames", ...commits, "--"]),
    changedSubmodules(site, commits),
  ]);
  const entries = counts.map((line) => ({ file: line.replace(/^\S+\t\S+\t/, ""), isBinary: line.startsWith("-") }));
  const shown = entries.filter(({ file }) => file.split("/")[0] !== FOLDER_NAME);
  const binaries = shown.filter(({ isBinary }) => isBinary).map(({ file }) => file);
  const omissions = submodules.map((path) => unseenRepository(`${path}/`));
  if (binaries.length > 0) omissions.push(`the diff only names what git takes for binary: ${listOf(binaries, 20)}`);
  if (entries.some(({ file }) => file === SETTINGS))
    omissions.push(`${SETTINGS} has changed, and is never in the diff`);
  return { since, diff, files: shown.map(({ file }) => file), omissions };
}

async function namedBase(site: Site, ref: string): Promise<string> {
  const commit = await commitOf(site, ref);
  if (!commit) throw new Problem(`"${ref}" is not a commit of this repository`);
  return (await askGit(site, ["merge-base", commit, "HEAD"])) ?? commit;
}

type Base = [since: string, commit: string];

async function forkFromMainLine(site: Site, head: string): Promise<Base | undefined> {
  for (const name of MAIN_LINES) {
    const fork = await askGit(site, ["merge-base", name, head]);
    if (fork) return fork === head ? undefined : [name, fork];
  }
  return undefined;
}

/** Where to compare from when the user does not say, the widest first: the first that shows a change is used. */
async function likelyBases(site: Site, goalSetAt: string | undefined): Promise<Base[]> {
  const head = await commitOf(site, "HEAD");
  if (!head) return [["the empty repository", await git(site, ["hash-object", "-t", "tree", "--stdin"], "")]];
  const [fork, parent] = await Promise.all([forkFromMainLine(site, head), commitOf(site, "HEAD~1")]);
  const bases: Base[] = [];
  if (goalSetAt && (await isAncestor(site, goalSetAt, fork?.[1] ?? head))) bases.push(["the goal was set", goalSetAt]);
  if (fork) bases.push(fork);
  bases.push(["HEAD", head]);
  if (parent) bases.push(["HEAD~1", parent]);
  return bases;
}

interface Start {
  /** What the user has asked to compare with. */
  base?: string;
  /** The commit that was HEAD when the goal was recorded. */
  goalSetAt?: string;
}

/** Everything in a checkout since the start: committed, staged, edited and untracked. Its index is not written. */
export async function workingChange(site: Site, { base, goalSetAt }: Start): Promise<Change> {
  if (!repositoryRoot(site.cwd)) throw new Problem(`${site.cwd} is not in a git repository, so there is no diff`);
  const index = resolve(site.cwd, await git(site, ["rev-parse", "--git-path", "index"]));
  const scratch = await mkdtemp(join(tmpdir(), "vf-index-"));
  try {
    const copy = { ...site, env: { ...site.env, GIT_INDEX_FILE: join(scratch, "index") } };
    // git compares the index's own time with each file's to notice an edit made in the same second.
    if (existsSync(index)) await cp(index, copy.env.GIT_INDEX_FILE, { preserveTimestamps: true });
    const nested = await nestedRepositories(site);
    await git(copy, ["add", "--intent-to-add", "--", ...allBut(nested)]);
    const bases: Base[] =
      base === undefined ? await likelyBases(site, goalSetAt) : [[base, await namedBase(site, base)]];
    let change: Change = { since: "HEAD", diff: "", files: [], omissions: [] };
    for (const [since, commit] of bases) {
      change = await changeBetween(copy, since, commit);
      if (change.files.length > 0) break;
    }
    return { ...change, omissions: [...change.omissions, ...nested.map(unseenRepository)] };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { repositoryRoot } from "../config/paths.ts";
import { Problem } from "../text/problem.ts";
import { askGit, commitOf, git, gitNames, NOT_VF } from "./git.ts";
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

/** The change between two commits, or with one, from it to the files on disk. */
export async function changeBetween(site: Site, since: string, ...commits: string[]): Promise<Change> {
  const range = [...commits, "--", ...NOT_VF];
  const [diff, files] = await Promise.all([
    git(site, ["diff", ...PLAIN, ...range]),
    gitNames(site, ["diff", "--name-only", "--no-renames", ...range]),
  ]);
  return { since, diff, files, omissions: [] };
}

async function namedBase(site: Site, ref: string): Promise<string> {
  const commit = await commitOf(site, ref);
  if (!commit) throw new Problem(`"${ref}" is not a commit of this repository`);
  return (await askGit(site, ["merge-base", commit, "HEAD"])) ?? commit;
}

/** Where to compare from when the user does not say, the widest first: the first that shows a change is used. */
async function* likelyBases(site: Site): AsyncGenerator<[since: string, commit: string]> {
  const head = await commitOf(site, "HEAD");
  if (!head) return yield ["the empty repository", await git(site, ["hash-object", "-t", "tree", "--stdin"], "")];
  for (const name of MAIN_LINES) {
    const fork = await askGit(site, ["merge-base", name, head]);
    if (!fork) continue;
    if (fork !== head) yield [name, fork];
    break;
  }
  yield ["HEAD", head];
  const parent = await commitOf(site, "HEAD~1");
  if (parent) yield ["HEAD~1", parent];
}

/** Everything in a checkout since `base`: committed, staged, edited and untracked. The checkout's index is not written. */
export async function workingChange(site: Site, base: string | undefined): Promise<Change> {
  if (!repositoryRoot(site.cwd)) throw new Problem(`${site.cwd} is not in a git repository, so there is no diff`);
  const index = resolve(site.cwd, await git(site, ["rev-parse", "--git-path", "index"]));
  const scratch = await mkdtemp(join(tmpdir(), "vf-index-"));
  try {
    const copy = { ...site, env: { ...site.env, GIT_INDEX_FILE: join(scratch, "index") } };
    // git compares the index's own time with each file's to notice an edit made in the same second.
    if (existsSync(index)) await cp(index, copy.env.GIT_INDEX_FILE, { preserveTimestamps: true });
    const untracked = await gitNames(site, ["ls-files", "--others", "--exclude-standard"]);
    const nested = untracked.filter((name) => name.endsWith("/"));
    await git(copy, ["add", "--intent-to-add", "--", ".", ...nested.map((name) => `:(exclude,literal)${name}`)]);
    const omissions = nested.map((name) => `${name} is a repository of its own, and is not in the diff`);
    const bases: AsyncIterable<[string, string]> | [string, string][] =
      base === undefined ? likelyBases(site) : [[base, await namedBase(site, base)]];
    let change: Change = { since: "HEAD", diff: "", files: [], omissions };
    for await (const [since, commit] of bases) {
      change = { ...(await changeBetween(copy, since, commit)), omissions };
      if (change.files.length > 0) break;
    }
    return change;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

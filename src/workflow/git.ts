import { type Env, FOLDER_NAME } from "../config/paths.ts";
import { Problem } from "../text/problem.ts";
import { type Exit, runProcess, type Site, tailOf } from "./process.ts";

// Nobody is there to answer a hook, and a monitor or a collection would be ended with the process group.
const QUIET = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "core.quotePath=false"];

/** Every path but vf's own folder, whose settings and state are no part of a change and must not leave the machine. */
export const NOT_VF = [".", `:(exclude)${FOLDER_NAME}`];

/** `env` without what would point git at another repository, as inside a git hook. */
export function withoutGitLocation(env: Env): Env {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...rest } = env;
  return rest;
}

function start(site: Site, args: readonly string[], input?: string): Promise<Exit> {
  if (!Bun.which("git", { PATH: site.env.PATH ?? "" })) throw new Problem("git is not on PATH");
  return runProcess(["git", ...QUIET.flatMap((setting) => ["-c", setting]), ...args], { ...site, input });
}

/** What git prints, without the last line break. A failure is a Problem with git's own words. */
export async function git(site: Site, args: readonly string[], input?: string): Promise<string> {
  const { failure, stdout, stderr } = await start(site, args, input);
  if (failure) throw new Problem(`git ${args[0]} ${failure}: ${tailOf(stderr, 600)}`);
  return stdout.replace(/\n$/, "");
}

/** The same for a question that git may answer with no: then undefined. */
export async function askGit(site: Site, args: readonly string[]): Promise<string | undefined> {
  const { failure, stdout } = await start(site, args);
  return failure ? undefined : stdout.replace(/\n$/, "");
}

/** The names that a git command prints with `-z`. */
export async function gitNames(site: Site, [command = "", ...args]: readonly string[]): Promise<string[]> {
  return (await git(site, [command, "-z", ...args])).split("\0").filter(Boolean);
}

export function commitOf(site: Site, ref: string): Promise<string | undefined> {
  return askGit(site, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`]);
}

export async function isAncestor(site: Site, commit: string, of: string): Promise<boolean> {
  return (await askGit(site, ["merge-base", "--is-ancestor", "--end-of-options", commit, of])) !== undefined;
}

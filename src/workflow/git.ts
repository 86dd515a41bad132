import { FOLDER_NAME } from "../config/paths.ts";
import { gitOptions, requireGit } from "../state/git.ts";
import { Problem } from "../text/problem.ts";
import { type Exit, runProcess, type Site, tailOf } from "./process.ts";

const OPTIONS = [
  // A hook inherits the opposite from the git that started it, and `:(exclude)` would then exclude nothing.
  "--no-literal-pathspecs",
  // A collection would be ended with the process group.
  ...gitOptions("gc.auto=0", "core.quotePath=false"),
];

/** Every path but vf's own folder, whose settings and state are no part of a change and must not leave the machine. */
export const NOT_VF = allBut([FOLDER_NAME]);

function start(site: Site, args: readonly string[], input?: string): Promise<Exit> {
  return runProcess([requireGit(site.env), ...OPTIONS, ...args], { ...site, input });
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

/** The untracked folders that are repositories of their own, each with a closing slash. `git add` takes no file of theirs. */
export async function nestedRepositories(site: Site): Promise<string[]> {
  return (await gitNames(site, ["ls-files", "--others", "--exclude-standard"])).filter((name) => name.endsWith("/"));
}

/** The pathspecs for everything but these files and folders. */
export function allBut(paths: Iterable<string>): string[] {
  return [".", ...Array.from(paths, (path) => `:(exclude,literal)${path}`)];
}

export function commitOf(site: Site, ref: string): Promise<string | undefined> {
  return askGit(site, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`]);
}

export async function isAncestor(site: Site, commit: string, of: string): Promise<boolean> {
  return (await askGit(site, ["merge-base", "--is-ancestor", "--end-of-options", commit, of])) !== undefined;
}

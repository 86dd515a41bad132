import { existsSync } from "node:fs";
import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { type Env, FOLDER_NAME } from "../../config/paths.ts";
import { isWithin } from "../../state/within.ts";
import { messageOf } from "../../text/problem.ts";
import type { Context } from "../context.ts";
import { allBut, askGit, git, gitNames, nestedRepositories } from "../git.ts";
import type { Site } from "../process.ts";
import { slugOf } from "../state/graph.ts";
import { createQueue } from "./queue.ts";

/** A checkout of vf's own, on no branch. */
export interface Worktree {
  /** For running engines and checks in it. */
  site: Site;
  /** The commit of the run's branch that the work in it builds on. */
  base: string;
  /** Makes one commit on `base` of the files as they are, whatever the engine has committed itself. */
  commit(message: string): Promise<string>;
  /** Puts the files back as they are in `commit`. Ignored ones stay. */
  resetTo(commit: string): Promise<void>;
  /** Moves `base` to `tip` and lays the changes of `commit` over it. Gives the files that conflict. */
  replay(commit: string, tip: string): Promise<string[]>;
  /** Whether `commit` differs from `base`. */
  isChangedBy(commit: string): Promise<boolean>;
  /** Keeps what is untracked now out of every commit. */
  disownUntracked(): Promise<void>;
}

export interface Worktrees {
  /** Runs `work` in a new worktree of `commit`, and removes it afterwards. */
  within<T>(name: string, commit: string, work: (tree: Worktree) => Promise<T>): Promise<T>;
}

const STAND_IN_AUTHOR = {
  GIT_AUTHOR_NAME: "vf",
  GIT_AUTHOR_EMAIL: "vf@localhost",
  GIT_COMMITTER_NAME: "vf",
  GIT_COMMITTER_EMAIL: "vf@localhost",
};

function worktreeAt(site: Site, base: string, author: Env): Worktree {
  const own = { cwd: site.cwd, env: { ...site.env, ...author } };
  const disowned = new Set([FOLDER_NAME]);
  const isDisowned = (name: string) =>
    disowned.values().some((path) => isWithin(resolve(site.cwd, name), resolve(site.cwd, path)));

  /**
   * Makes a plain folder of each repository that the engine has made, as scaffolding tools do: its files would be in no
   * commit, and go with the worktree. Gives the repositories that are left.
   */
  async function dissolveRepositories(tried: string[] = []): Promise<string[]> {
    const nested = await nestedRepositories(own);
    const made = nested.filter((name) => !isDisowned(name) && !tried.includes(name));
    if (made.length === 0) return nested;
    for (const name of made) await rm(join(site.cwd, name, ".git"), { recursive: true, force: true });
    return dissolveRepositories([...tried, ...made]);
  }

  // Not `reset`, which would move a branch of the user's if the engine has switched to one.
  const checkOut = (commit: string) => git(own, ["checkout", "--quiet", "--force", "--detach", commit]);
  const tree: Worktree = {
    site,
    base,
    async commit(message) {
      await git(own, ["add", "--all", "--", ...allBut(await dissolveRepositories())]);
      await git(own, ["reset", "--quiet", tree.base, "--", ...Array.from(disowned, (path) => `:(literal)${path}`)]);
      return git(own, ["commit-tree", "-p", tree.base, await git(own, ["write-tree"])], message);
    },
    async resetTo(commit) {
      await checkOut(commit);
      await git(own, ["clean", "-fdq", "--", ...allBut(disowned)]);
    },
    async replay(commit, tip) {
      await tree.resetTo(tip);
      tree.base = tip;
      try {
        await git(own, ["merge", "--squash", "--ff", "--no-verify-signatures", "--no-rerere-autoupdate", commit]);
        return [];
      } catch (error) {
        const conflicts = await gitNames(own, ["diff", "--name-only", "--diff-filter=U"]);
        if (conflicts.length === 0) throw error;
        return conflicts;
      }
    },
    isChangedBy: async (commit) => (await gitNames(own, ["diff-tree", "--name-only", tree.base, commit])).length > 0,
    async disownUntracked() {
      const untracked = ["ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory"];
      for (const path of await gitNames(own, untracked)) disowned.add(path);
    },
  };
  return tree;
}

/**
 * Removes what a killed run has left. The worktrees lie inside the project, where the guard takes them for no scratch
 * and tools find the project's installed packages by looking upward.
 */
export async function openWorktrees({ checkout, warn }: Context): Promise<Worktrees> {
  const site = { ...checkout, signal: undefined };
  const folder = join(await realpath(checkout.cwd), FOLDER_NAME, "running");
  await mkdir(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore"))) await writeFile(join(folder, ".gitignore"), "*\n", { flag: "wx" });
  const author = (await askGit(site, ["var", "GIT_COMMITTER_IDENT"])) ? {} : STAND_IN_AUTHOR;
  // git reads every worktree's record when it adds or removes one, and fails on a half-written one.
  const inTurn = createQueue();

  async function remove(path: string): Promise<void> {
    try {
      await rm(path, { recursive: true, force: true, maxRetries: 3 });
      await inTurn(() => git(site, ["worktree", "remove", "--force", "--force", path]));
    } catch (error) {
      warn(`the worktree ${path} could not be removed: ${messageOf(error)}`);
    }
  }

  for (const [, path = ""] of (await git(site, ["worktree", "list", "--porcelain"])).matchAll(/^worktree (.+)/gm)) {
    if (dirname(path) === folder) await remove(path);
  }
  return {
    async within(name, commit, work) {
      // A new path each time: an engine of a killed run may take a moment to end.
      const cwd = join(folder, `${slugOf(name)}.${crypto.randomUUID().slice(0, 6)}`);
      // Should the worktree lose its .git file, git must not go on upward to the user's checkout.
      const env = { ...checkout.env, GIT_CEILING_DIRECTORIES: folder };
      await inTurn(() => git(site, ["worktree", "add", "--quiet", "--detach", "--no-checkout", cwd, commit]));
      try {
        await git({ cwd, env }, ["reset", "--quiet", "--hard", "--no-recurse-submodules"]);
        return await work(worktreeAt({ cwd, env, signal: checkout.signal }, commit, author));
      } finally {
        await remove(cwd);
      }
    },
  };
}

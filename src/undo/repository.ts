// Bringing back what lived in git: stash entries, branches, tags and staged content.
import { relative } from "node:path";
import { messageOf, Problem } from "../text/problem.ts";
import { savedBytes } from "./contents.ts";
import { onDisk } from "./file-names.ts";
import type { RunGit } from "./git.ts";
import type { NotedRef, Staged } from "./manifest.ts";
import type { Slot } from "./store.ts";

export interface GitStep {
  repository: string;
  /** "branch spike at 1a2b3c4d (Try a cache)". */
  what: string;
  action: "restore" | "same" | "blocked";
  /** How it comes back, or why it cannot. */
  detail: string;
}

/** How something would come back. `run` may return other words, if it had to come back another way. */
interface Way {
  detail: string;
  run(): string | undefined;
}

type Git = ReturnType<typeof inRepository>;

function inRepository(runGit: RunGit, repository: string) {
  const attempt = (...args: string[]) => runGit(repository, args);
  if (!attempt("rev-parse", "--git-dir").ok) throw new Problem(`${repository} is no longer a git repository`);
  return {
    succeeds: (...args: string[]) => attempt(...args).ok,
    /** What it prints, or nothing if it fails. */
    ask(...args: string[]): string {
      const { ok, stdout } = attempt(...args);
      return ok ? stdout : "";
    },
    must(args: string[], input?: Buffer): undefined {
      const { ok, stderr } = runGit(repository, args, input);
      if (!ok) throw new Problem(`git ${args[0]} failed: ${stderr}`);
    },
  };
}

const shortName = (ref: string) => ref.replace(/^refs\/(heads\/|tags\/|remotes\/)?/, "");

function describeRef({ ref, object, subject }: NotedRef): string {
  const kind = ref.startsWith("refs/heads/") ? "branch " : ref.startsWith("refs/tags/") ? "tag " : "";
  const name = ref === "refs/stash" ? "stash entry" : `${kind}${shortName(ref)} at`;
  return `${name} ${object.slice(0, 8)} (${subject})`;
}

function wayForRef(git: Git, { ref, object, subject }: NotedRef, copyId: string): Way | undefined {
  if (!git.succeeds("cat-file", "-e", object)) throw new Problem("git has since pruned it, so it cannot come back");
  if (ref === "refs/stash") {
    if (git.ask("stash", "list", "--format=%H").includes(object)) return undefined;
    return {
      detail: "back on the stash list",
      run: () => git.must(["stash", "store", `--message=${subject}`, object]),
    };
  }

  const rescue = `vf-undo/${copyId}/${shortName(ref)}`;
  const holdsIt = (name: string) => git.succeeds("merge-base", "--is-ancestor", object, name);
  if (holdsIt(ref) || holdsIt(`refs/heads/${rescue}`)) return undefined;
  const asNewBranch = (why: string): Way => ({
    detail: `as the new branch ${rescue}, since ${why}`,
    run: () => git.must(["branch", rescue, object]),
  });
  const orElse = (done: boolean, why: string) => {
    if (done) return undefined;
    const fallback = asNewBranch(why);
    fallback.run();
    return fallback.detail;
  };

  if (ref === "HEAD") return asNewBranch("it was on no branch");
  const name = shortName(ref);
  if (!git.succeeds("rev-parse", "--verify", "--quiet", ref)) {
    return {
      detail: "made again",
      run: () => orElse(git.succeeds("update-ref", ref, object, ""), "its name is taken"),
    };
  }
  if (!ref.startsWith("refs/heads/") || !git.succeeds("merge-base", "--is-ancestor", ref, object)) {
    return asNewBranch(`${name} holds other work now`);
  }
  // Both refuse rather than touch uncommitted work, here or in another worktree.
  const forward =
    git.ask("symbolic-ref", "--quiet", "HEAD") === ref
      ? ["merge", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", object]
      : ["branch", "--force", "--", name, object];
  return { detail: "moved forward to it", run: () => orElse(git.succeeds(...forward), `${name} could not be moved`) };
}

function wayForStaged(git: Git, { repository, path, mode, blob, content }: Staged, folder: string): Way | undefined {
  const name = relative(repository, path);
  const inIndex = git.ask("rev-parse", "--verify", "--quiet", `:0:${name}`);
  if (inIndex === blob) return undefined;
  const writeBlob = () => git.must(["hash-object", "-w", "--no-filters", "--stdin"], savedBytes(folder, content));
  if (inIndex && inIndex !== git.ask("rev-parse", "--verify", "--quiet", `HEAD:${name}`)) {
    return { detail: `not staged, since newer content is; read it with: git show ${blob}`, run: writeBlob };
  }
  const record = Buffer.from(onDisk(`${mode} ${blob}\t${name}\0`));
  return { detail: "staged again", run: () => writeBlob() ?? git.must(["update-index", "-z", "--index-info"], record) };
}

interface GitOptions {
  runGit: RunGit;
  slot: Slot;
  dryRun: boolean;
}

function step(repository: string, what: string, options: GitOptions, find: (git: Git) => Way | undefined): GitStep {
  try {
    const way = find(inRepository(options.runGit, repository));
    if (!way) return { repository, what, action: "same", detail: "" };
    return { repository, what, action: "restore", detail: (!options.dryRun && way.run()) || way.detail };
  } catch (error) {
    return { repository, what, action: "blocked", detail: messageOf(error) };
  }
}

/** Never moves a ref off a commit that it would then no longer hold. */
export function restoreRefs(refs: readonly NotedRef[], options: GitOptions): GitStep[] {
  // Stash entries are noted newest first, and each is put back on top.
  return refs
    .toReversed()
    .map((noted) =>
      step(noted.repository, describeRef(noted), options, (git) => wayForRef(git, noted, options.slot.id)),
    );
}

export function restoreStaged(files: readonly Staged[], options: GitOptions): GitStep[] {
  return files.map((file) => {
    const what = `the staged version of ${relative(file.repository, file.path)}`;
    return step(file.repository, what, options, (git) => wayForStaged(git, file, options.slot.folder));
  });
}

import { listOf } from "../../text/phrases.ts";
import { messageOf, Problem } from "../../text/problem.ts";
import type { Context } from "../context.ts";
import { askGit, commitOf, git, gitNames, isAncestor, NOT_VF } from "../git.ts";
import type { Site } from "../process.ts";
import { slugOf } from "../state/graph.ts";
import type { Unit, WorkflowState } from "../state/schema.ts";
import { createQueue, type Queue } from "./queue.ts";

/** The branch that passed work goes to. It is checked out nowhere, so moving it changes no file. */
export interface RunBranch {
  name: string;
  /** The commit that the work started from. */
  base: string;
  tip(): Promise<string>;
  moveTo(commit: string): Promise<void>;
  /** One merge at a time. */
  inTurn: Queue;
  /** Keeps a unit's unfinished work on a branch of its own, or warns that it cannot, as when that is checked out. */
  keep(unit: Unit, commit: string): Promise<void>;
  /** Deletes that branch. */
  release(unit: Unit): Promise<void>;
}

export function branchName(state: WorkflowState): string {
  return state.run?.branch ?? `vf/${slugOf(state.task_id)}`;
}

/** HEAD, if the repository is one that a run can start in. It changes nothing. */
export async function requireHead({ checkout }: Context, state: WorkflowState): Promise<string> {
  const head = await commitOf(checkout, "HEAD");
  const worktrees = await git(checkout, ["worktree", "list", "--porcelain"]);
  if (!head) throw new Problem("this repository has no commit to start from; make one first");
  const name = branchName(state);
  if (worktrees.split("\n").includes(`branch refs/heads/${name}`)) {
    throw new Problem(`the run's branch ${name} is checked out, and vf moves no checkout; switch to another branch`);
  }
  return head;
}

async function warnOfUncommitted({ checkout, warn }: Context): Promise<void> {
  const readOnly = { ...checkout, env: { ...checkout.env, GIT_OPTIONAL_LOCKS: "0" } };
  const entries = await gitNames(readOnly, ["status", "--porcelain", "--no-renames", "--", ...NOT_VF]);
  const names = entries.map((entry) => entry.slice(3));
  if (names.length > 0) warn(`the units start from HEAD, and do not see your uncommitted work in ${listOf(names)}`);
}

/** The commit that a killed run had passed on top of `tip`, and was about to move the branch to. */
async function unfinishedMerge(site: Site, state: WorkflowState, tip: string): Promise<string | undefined> {
  for (const { status, commit } of state.work_units) {
    if (status === "verifying" && commit && (await commitOf(site, `${commit}~1`)) === tip) return commit;
  }
  return undefined;
}

/** The branch is the truth about what is finished: a run may have been killed between moving it and noting that. */
async function reconcile({ checkout, warn }: Context, state: WorkflowState, tip: string): Promise<void> {
  const since = state.run && (await askGit(checkout, ["rev-list", tip, `^${state.run.base}`]));
  const merged = new Set(since?.split("\n"));
  const absent: string[] = [];
  for (const unit of state.work_units) {
    const isMerged = unit.commit !== undefined && merged.has(unit.commit);
    if (isMerged) Object.assign(unit, { status: "done", reason: undefined });
    else if (unit.status !== "done") Object.assign(unit, { status: "pending", commit: undefined });
    else if (unit.commit) absent.push(unit.name);
  }
  if (absent.length > 0) {
    warn(`the commits of ${listOf(absent)} are no longer on the run's branch; they count as done all the same`);
  }
}

/** Finds or makes the branch, and sets each unit to done or pending by what is on it. */
export async function openBranch(context: Context, state: WorkflowState, head: string): Promise<RunBranch> {
  // An interruption must not come between git and the state file.
  const site = { ...context.checkout, signal: undefined };
  const name = branchName(state);
  const point = async (branch: string, commit: string) => void (await git(site, ["branch", "--force", branch, commit]));
  const found = await commitOf(site, `refs/heads/${name}`);
  if (!found) await warnOfUncommitted(context);
  const tip = found ? ((await unfinishedMerge(site, state, found)) ?? found) : head;
  if (tip !== found) await point(name, tip);
  await reconcile(context, state, tip);
  const base = state.run && (await isAncestor(site, state.run.base, tip)) ? state.run.base : tip;
  state.run = { ...state.run, branch: name, base };
  return {
    name,
    base,
    tip: () => git(site, ["rev-parse", "--verify", `refs/heads/${name}`]),
    moveTo: (commit) => point(name, commit),
    inTurn: createQueue(),
    async keep(unit, commit) {
      const kept = `${name}--${slugOf(unit.name)}`;
      try {
        await point(kept, commit);
        unit.kept_branch = kept;
      } catch (error) {
        const work = `the work of ${unit.name}, the commit ${commit.slice(0, 12)}`;
        context.warn(`${work}, could not be kept on ${kept}: ${messageOf(error)}`);
      }
    },
    async release(unit) {
      if (unit.kept_branch?.startsWith(`${name}--`)) await askGit(site, ["branch", "-D", unit.kept_branch]);
      unit.kept_branch = undefined;
    },
  };
}

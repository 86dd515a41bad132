import { valueAt } from "../config/json.ts";
import { isSwitchedOn } from "../config/managed.ts";
import type { Env } from "../config/paths.ts";
import { worktreeOwner } from "../config/run-worktree.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { analyse } from "../guard/analyse.ts";
import { loadPolicy } from "../guard/policy/load.ts";
import { settingsNotes } from "../guard/policy/policy.ts";
import { interrupts, isForBrain, type Verdict } from "../guard/verdict.ts";
import { HOSTS } from "../hosts/index.ts";
import type { HookRequest, Stage, StageContext } from "./stages/stage.ts";
import { askAboutUnheld } from "./stages/unheld.ts";

interface OptionalStage {
  applies(verdict: Verdict, context: StageContext): boolean;
  load(): Promise<Stage>;
  /** The verdict if the stage throws or runs out of time. By default, the one it was handed. */
  otherwise?(verdict: Verdict): Verdict;
}

const JUDGE: OptionalStage = {
  applies: (_, { call, settings }) => call.actions.length > 0 && isSwitchedOn(settings, "typesafe"),
  load: async () => (await import("./stages/judge.ts")).askJudge,
};

const UNDO: OptionalStage = {
  applies: ({ tier, decision }, { policy, call }) =>
    policy.undo && decision !== "block" && (tier !== "none" || !!call.opaque),
  load: async () => (await import("./stages/undo.ts")).takeCheckpoint,
  otherwise: (verdict) => {
    const raised = askAboutUnheld(verdict);
    return { ...raised, notes: [...raised.notes, "No copy was made: vf ran out of time or failed."] };
  },
};

const APPROVAL: OptionalStage = {
  applies: ({ decision }) => decision === "require_approval",
  load: async () => (await import("./stages/approval.ts")).redeemApproval,
};

const HELD_LOSS: OptionalStage = {
  applies: (verdict, { away }) => away && verdict.copy?.coversHighFindings === true && isForBrain(verdict),
  load: async () => (await import("./stages/held-loss.ts")).passHeldLoss,
};

const BRAIN: OptionalStage = {
  applies: (verdict, { settings, unattended }) => unattended && isSwitchedOn(settings, "brain") && isForBrain(verdict),
  load: async () => (await import("./stages/brain.ts")).askBrain,
  // Left open, the call would wait at a prompt that nobody is there to answer.
  otherwise: (verdict) => ({
    ...verdict,
    settledBy: "brain",
    notes: [...verdict.notes, "vf's brain, standing in for the user, gave no answer in time."],
  }),
};

/** The verdict that `stage` gives by the deadline. */
async function attempt(stage: OptionalStage, verdict: Verdict, context: StageContext): Promise<Verdict> {
  const unanswered = stage.otherwise?.(verdict) ?? verdict;
  let timer: Timer | undefined;
  const expiry = new Promise<Verdict>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, context.deadline - performance.now()), unanswered);
  });
  try {
    return await Promise.race([stage.load().then((run) => run(verdict, context)), expiry]);
  } catch {
    return unanswered;
  } finally {
    clearTimeout(timer);
  }
}

export interface Decided {
  verdict: Verdict;
  /** What `vf allow` takes to approve the call, if it is refused. */
  code?: string;
}

const declinesHistory = ({ user, managed }: Settings) =>
  [user, managed].some((file) => valueAt(file?.data, ["hooks", "history"]) === false);

/** The analysis, the stages that the settings switch on, and then the approval code and the history. */
export async function decide(request: HookRequest, env: Env): Promise<Decided> {
  const { call, away, deadline } = request;
  const settings = await loadSettings(call.cwd, env);
  const own = await loadPolicy(settings);
  // The report and `vf allow` both need the history, so an absence or a run keeps one unless the settings say no.
  const run = worktreeOwner(call.cwd);
  const policy = (away || run) && !declinesHistory(settings) ? { ...own, history: true } : own;
  const context = { ...request, settings, policy };
  let verdict = await analyse(call, { env, hosts: HOSTS, policy, deadline });
  for (const stage of [JUDGE, UNDO, APPROVAL, HELD_LOSS, BRAIN]) {
    if (stage.applies(verdict, context)) verdict = await attempt(stage, verdict, context);
  }
  if (away && verdict.decision === "require_approval")
    verdict = { ...verdict, settledBy: verdict.settledBy ?? "absence" };

  const offer = interrupts(verdict)
    ? (await import("./stages/approval.ts")).offerApproval(verdict, context)
    : undefined;
  if (policy.history && call.actions.length > 0 && settings.userRoot && env.VF_NO_HISTORY !== "1") {
    const { appendRecord, recordOf } = await import("../history/write.ts");
    await appendRecord(
      settings.userRoot,
      recordOf({ ...request, project: run?.project ?? settings.projectRoot }, verdict, offer),
    );
  }
  const notes = [...verdict.notes, ...(offer ? [offer.note] : []), ...settingsNotes(policy, verdict)];
  return { verdict: { ...verdict, notes }, code: offer?.approval?.code };
}

import type { Env } from "../config/paths.ts";
import { loadSettings, type SettingsFile } from "../config/settings.ts";
import { analyse } from "./analyse.ts";
import { loadPolicy } from "./policy/load.ts";
import type { HookRequest, Stage, StageContext } from "./stages/stage.ts";
import type { Verdict } from "./verdict.ts";

interface OptionalStage {
  applies(verdict: Verdict, context: StageContext): boolean;
  load(): Promise<Stage>;
}

/** A look at the raw file, so that a part which is off costs not even the loading of its schema. */
function switchedOn(file: SettingsFile | undefined, block: string): boolean {
  return (file?.data[block] as { enabled?: unknown } | null | undefined)?.enabled === true;
}

const STAGES: readonly OptionalStage[] = [
  {
    applies: (_, { settings }) => switchedOn(settings.project, "typesafe") || switchedOn(settings.user, "typesafe"),
    load: async () => (await import("./stages/judge.ts")).askJudge,
  },
  {
    applies: ({ decision, findings }, { policy }) =>
      policy.undo && decision !== "block" && findings.some((finding) => finding.loss),
    load: async () => (await import("./stages/undo.ts")).saveCopies,
  },
  {
    applies: ({ decision }, { settings, unattended }) =>
      decision === "require_approval" && unattended && switchedOn(settings.user, "brain"),
    load: async () => (await import("./stages/brain.ts")).askBrain,
  },
];

/** The verdict that `stage` gives by the deadline, or else the one it was handed. */
async function attempt(stage: OptionalStage, verdict: Verdict, context: StageContext): Promise<Verdict> {
  let timer: Timer | undefined;
  const expiry = new Promise<Verdict>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, context.deadline - performance.now()), verdict);
  });
  try {
    return await Promise.race([stage.load().then((run) => run(verdict, context)), expiry]);
  } catch {
    return verdict;
  } finally {
    clearTimeout(timer);
  }
}

/** The analysis, then each optional stage that the settings switch on. */
export async function decide(request: HookRequest, env: Env): Promise<Verdict> {
  const settings = await loadSettings(request.call.cwd, env);
  const context = { ...request, settings, policy: await loadPolicy(settings) };
  let verdict = await analyse(request.call, { env, policy: context.policy, deadline: request.deadline });
  for (const stage of STAGES) {
    if (stage.applies(verdict, context)) verdict = await attempt(stage, verdict, context);
  }
  return verdict;
}

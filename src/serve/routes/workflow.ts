import * as v from "valibot";
import { type Buckets, createBuckets, type Lane } from "../../judge/lanes.ts";
import { orchestrate as runUnits } from "../../workflow/run/orchestrate.ts";
import { previewRun } from "../../workflow/run/plan.ts";
import { readState, requireState } from "../../workflow/state/file.ts";
import { verify as verifyProject } from "../../workflow/verify.ts";
import { flag, optionalText, route } from "../route.ts";

/** A run counts its own goal checks, so that it and `POST /api/verify` can neither drain nor refund each other. */
function bucketsForRun(shared: Buckets): Buckets {
  const own = createBuckets();
  const of = (lane: Lane) => (lane === "enforcement" ? shared : own);
  return {
    take: (lane, maxCalls) => of(lane).take(lane, maxCalls),
    used: (lane) => of(lane).used(lane),
    restart: (lane) => of(lane).restart(lane),
  };
}

export const run = route({}, ({ settings, activity }) => ({
  state: readState(settings) ?? null,
  run: activity.run.report(),
  verification: activity.verification.report(),
}));

export const verify = route({ "goal-eval": flag }, async ({ settings, activity }, { "goal-eval": goalEval }) => {
  const { buckets, verification } = activity;
  const warnings: string[] = [];
  const result = await verification.start(({ signal, onWarning }) => {
    if (goalEval) buckets.restart("goal");
    const warn = (text: string) => {
      warnings.push(text);
      onWarning(text);
    };
    return verifyProject(settings, { goalEval, buckets, signal, onWarning: warn });
  });
  const gates = result.checks.map(({ command, status }) => ({ label: command, pass: status === "pass" }));
  if (result.goal) gates.push({ label: "goal", pass: result.goal.covered });
  const passed = gates.filter(({ pass }) => pass).map(({ label }) => label);
  return { ...result, gates, policy: { passed, warnings, failures: result.reasons } };
});

export const orchestrate = route(
  { dry: v.optional(v.unknown()), engine: optionalText, concurrency: v.optional(v.number()) },
  async ({ settings, activity }, { dry, ...options }) => {
    // Only a literal false spends anything.
    if (dry !== false) {
      const warnings: string[] = [];
      const preview = await previewRun(settings, { ...options, onWarning: (text) => warnings.push(text) });
      return { ok: true, dry: true as const, preview, warnings, state: requireState(settings) };
    }
    const buckets = bucketsForRun(activity.buckets);
    // Not before the run has its lock: a dispatch that is refused must refund nothing.
    const onStart = () => buckets.restart("enforcement");
    const result = await activity.run.start((tools) => runUnits(settings, { ...options, ...tools, buckets, onStart }));
    return { ok: result.goal === "met", dry: false as const, ...result };
  },
);

export const stopRun = route({}, async ({ activity }) => ({ ok: true, stopped: await activity.run.stop() }));

export const stopVerification = route({}, async ({ activity }) => ({
  ok: true,
  stopped: await activity.verification.stop(),
}));

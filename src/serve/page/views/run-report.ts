import type { Preview } from "../../../workflow/run/plan.ts";
import type { Unit, WorkflowState } from "../../../workflow/state/schema.ts";
import type { Verification } from "../../../workflow/verify.ts";
import type { JobReport } from "../../activity.ts";
import { type Child, h } from "../dom.ts";
import { amount, duration, sentence } from "../format.ts";
import { badge, block, code, facts, muted, notice, problem, row, type Tone, timeOf } from "../parts.ts";

const UNIT_TONES: Record<Unit["status"], Tone> = {
  pending: "quiet",
  running: "ask",
  verifying: "ask",
  done: "good",
  blocked: "bad",
};
const GATE_TONES: Record<string, Tone> = { pass: "good", fail: "bad", refused: "bad", running: "ask" };
const GATES = ["build", "lint", "test", "review"] as const;

const output = (text: string | undefined) => text && block(text);
const lines = (texts: readonly string[] | undefined) => !!texts?.length && texts.map((text) => h("p", {}, code(text)));

function spent({ tokens, cost_usd, wall_seconds }: Unit["resources"] | WorkflowState["totals"]): string {
  const parts = [
    tokens > 0 && amount(tokens, "token"),
    cost_usd >= 0.005 && `$${cost_usd.toFixed(2)}`,
    wall_seconds > 0 && duration(wall_seconds * 1000),
  ];
  return parts.filter(Boolean).join(" · ");
}

export function unitRow(unit: Unit, index: number): HTMLElement {
  const { name, status, spec, reason, gates, kept_branch, commit } = unit;
  const gateBadges = GATES.filter((gate) => gates[gate] !== "pending").map((gate) =>
    badge(GATE_TONES[gates[gate]] ?? "quiet", `${gate} ${gates[gate]}`),
  );
  return row(
    {
      id: `unit-${index}`,
      lead: undefined,
      status: badge(UNIT_TONES[status], status),
      title: name,
      subtitle: (status === "blocked" && reason) || spec,
      aside: [unit.engine, spent(unit.resources)].filter(Boolean).join(" · "),
    },
    facts({
      Spec: spec ?? muted("none"),
      Blocked: status === "blocked" && output(reason),
      Gates: gateBadges.length > 0 && h("span", { class: "bar" }, gateBadges),
      After: unit.depends_on?.join(", "),
      Scope: lines(unit.scope),
      Review: unit.review && `by ${unit.review.by}`,
      Commit: commit && code(commit.slice(0, 10)),
      "Kept on": kept_branch && code(kept_branch),
    }),
  );
}

export function goalOf({ goal, work_units: units, totals, run, outcome }: WorkflowState): Child {
  const done = units.filter(({ status }) => status === "done").length;
  const progress = [`${done} of ${amount(units.length, "unit")} done`, spent(totals)].filter(Boolean).join(" · ");
  // A blocked unit's reason is on its own row.
  const reasons = outcome?.reasons.filter((reason) => !units.some(({ name }) => reason.startsWith(`${name}: `)));
  return facts({
    Goal: goal,
    Progress: units.length > 0 && progress,
    Ended: outcome && [timeOf(outcome.at), reasons?.map((reason) => h("p", {}, sentence(reason)))],
    "To take it": run && done > 0 && code(`git merge ${run.branch}`),
  });
}

export function previewOf({ engine, planner, concurrency, branch, setup, checks, units }: Preview): HTMLElement {
  const open = units.filter(({ status }) => status !== "done");
  const waves = [...Map.groupBy(open, ({ wave }) => wave).values()];
  return facts({
    "To do":
      waves.map((wave) => wave.map(({ name }) => name).join(", ")).join(", then ") || "only the check of the goal",
    Engine: `${engine ?? "none is installed"}${planner ? ", unless the planner picks another" : ""}`,
    "At once": amount(concurrency, "unit"),
    Branch: code(branch),
    Setup: lines(setup),
    Checks: lines(checks) || "none",
  });
}

export function eventsOf({ events, error }: JobReport<unknown>): Child {
  const items = events.map(({ at, text, warning }) =>
    h("li", {}, timeOf(at), h("span", { class: warning ? "tinted warn" : undefined }, text)),
  );
  return [error && problem(error), items.length > 0 && h("ol", { class: "events", tabindex: 0 }, items.toReversed())];
}

export function verificationOf({ ok, verdict, reasons, checks, goal }: Verification): Child {
  const results = checks.map(({ status, command, ms, reason }) => [
    h("p", { class: "bar" }, badge(GATE_TONES[status] ?? "quiet", status), code(command), muted(duration(ms))),
    output(reason),
  ]);
  if (ok) return [results, notice("good", goal ? "The checks pass, and the goal is covered." : "The checks pass.")];
  if (goal?.verdict === "fail") return [results, notice("bad", "The goal is not covered."), output(goal.reason)];
  if (verdict === "fail") return [results, notice("bad", "A check failed.")];
  return [results, problem(`not verified: ${reasons[0]}`, "warn")];
}

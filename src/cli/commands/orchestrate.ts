import type { Settings } from "../../config/settings.ts";
import { count } from "../../text/phrases.ts";
import { oneLine } from "../../text/printable.ts";
import { Problem } from "../../text/problem.ts";
import { headline } from "../../workflow/run/narrate.ts";
import { type RunResult, orchestrate as runUnits } from "../../workflow/run/orchestrate.ts";
import { type PlanOptions, type Preview, previewRun } from "../../workflow/run/plan.ts";
import { command, currentSettings, JSON_FLAG } from "../command.ts";
import { print, printJson, printTable, warn } from "../output.ts";
import { showProgress } from "../run-progress.ts";
import { onStopSignal } from "../stop-signal.ts";

function printPreview({ goal, branch, engine, planner, concurrency, checks, setup, units }: Preview): void {
  printTable([
    ["Goal", headline(goal)],
    ["Branch", branch],
    ["Engine", engine ?? "none is installed; see `vf engines`"],
    ["At once", count(concurrency, "unit")],
    ...setup.map((line) => ["Setup", line]),
    ...(checks.length > 0 ? checks : ["none"]).map((line) => ["Check", line]),
  ]);
  print();
  const unnamed = planner ? "(planner)" : (engine ?? "");
  const rows = units.map(({ wave, name, status, engine = unnamed, reviewer = "", dependsOn }) =>
    [`${wave}`, name, status, status === "done" ? "" : engine, reviewer, dependsOn.join(", ")].map((cell) =>
      oneLine(cell, 60),
    ),
  );
  printTable([["WAVE", "UNIT", "STATUS", "ENGINE", "REVIEWER", "AFTER"], ...rows]);
  print("\nThis was a preview: nothing was changed or sent. Start the run with --yes.");
}

function printSummary({ goal, reasons, branch, state: { totals, work_units: units } }: RunResult): void {
  const spent = [`${totals.done} of ${count(totals.units, "unit")} done`];
  if (totals.tokens > 0) spent.push(`${totals.tokens.toLocaleString("en")} tokens`);
  if (totals.cost_usd >= 0.005) spent.push(`$${totals.cost_usd.toFixed(2)}`);
  print(`Goal ${goal}: ${spent.join(", ")}`);
  for (const reason of reasons) print(`- ${reason.replaceAll("\n", "\n    ")}`);
  for (const { name, kept_branch } of units) {
    if (kept_branch) print(`The unfinished work of ${oneLine(name)} is kept on ${kept_branch}`);
  }
  if (totals.done > 0) print(`The passed work is on ${branch}. To take it: git merge ${branch}`);
}

/** The first signal winds the run down. A second ends vf at once, which is as safe. */
async function runUntilStopped(settings: Settings, options: PlanOptions): Promise<RunResult> {
  const stop = new AbortController();
  const progress = showProgress();
  const release = onStopSignal(() => stop.abort(new Problem("interrupted before the run began")));
  try {
    return await runUnits(settings, { ...options, ...progress, signal: stop.signal });
  } finally {
    progress.close();
    release();
  }
}

export const orchestrate = command({
  description: "Work through the units in separate worktrees, and merge what passes into a branch",
  args: {
    yes: { type: "boolean", alias: "y", description: "Start the run; without it, only show what would happen" },
    engine: { type: "string", valueHint: "name", description: "The engine for units that name none" },
    concurrency: { type: "string", valueHint: "n", description: "How many units are worked on at once" },
    ...JSON_FLAG,
  },
  async run({ yes, engine, concurrency, json }) {
    const settings = await currentSettings();
    const options = { engine, concurrency: concurrency === undefined ? undefined : Number(concurrency) };
    if (!yes) {
      (json ? printJson : printPreview)(await previewRun(settings, { ...options, onWarning: warn }));
      return 0;
    }
    const result = await runUntilStopped(settings, options);
    (json ? printJson : printSummary)(result);
    return result.goal === "met" ? 0 : 1;
  },
});

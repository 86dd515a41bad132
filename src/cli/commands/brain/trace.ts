import type { BrainLlmCall, Usage } from "../../../brain/index.ts";
import type { DecisionRecord } from "../../../brain/wiring/records.ts";
import { oneLine } from "../../../text/printable.ts";
import { printTable } from "../../output.ts";

export function describeUsage({ input, output }: Usage): string {
  return `${input} tokens in, ${output} out`;
}

function callRow({ tier, label, error, unusable, usage, durationMs, responseText }: BrainLlmCall): string[] {
  const details = [`${durationMs} ms`, usage && describeUsage(usage), error ?? unusable, responseText];
  const result = error ? "failed" : unusable ? "unusable" : "replied";
  return [`  ${tier === "judge" ? "judge" : "call"}`, result, `${label}: ${details.filter(Boolean).join("; ")}`];
}

/** A decision's path through the tiers, with the calls and votes under the tier that made them. */
export function printTrace({ path, calls, votes }: DecisionRecord): void {
  const beneath = [
    ...calls.map(callRow),
    ...votes.map(({ persona, veto, choice = "none", rationale = "" }) => [
      "  vote",
      oneLine(choice, 24),
      `${persona}${veto ? " (veto)" : ""}: ${rationale}`,
    ]),
  ];
  const rows = path.flatMap(({ tier, outcome, reason = "" }) => [
    [tier, outcome, reason],
    ...(tier === "llm" || tier === "council" ? beneath : []),
  ]);
  printTable(rows.map((row) => ["", ...row.map((cell) => oneLine(cell, 300))]));
}

import { type Assessment, assessorOf } from "../workflow/assess.ts";
import type { ExitCode } from "./command.ts";
import { print, warn } from "./output.ts";

export const EXIT_CODES: Record<Assessment["verdict"], ExitCode> = { pass: 0, fail: 1, unchecked: 2 };

export const BASE_FLAG = {
  base: {
    type: "string",
    valueHint: "ref",
    description: "Compare with this commit (default: where the branch left the main line, or HEAD)",
  },
} as const;

/** `words` name a pass and a failure; `subject` is what was looked at. */
export function printAssessment(assessment: Assessment, words: Record<"pass" | "fail", string>, subject: string): void {
  const { verdict, reason, score, judge } = assessment;
  if (judge.silent) warn(`the judge had no opinion: ${judge.silent}`);
  if (verdict === "unchecked") {
    warn(`no verdict on ${subject}: ${reason}`);
    return;
  }
  const facts = [subject, `by ${assessorOf(assessment)}`];
  if (score !== undefined) facts.push(`score ${Number(score.toFixed(2))}`);
  if (judge.agreed !== undefined) facts.push(`the judge ${judge.agreed ? "agreed" : "disagreed"}`);
  print(`${words[verdict]} (${facts.join(", ")})`);
  if (reason) print(reason);
}

import { oneLine } from "../../text/printable.ts";
import type { Budget } from "../budget.ts";
import type { Effect } from "../effect.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { ToolCall } from "../tool-call.ts";
import type { Tool } from "../tools/tool.ts";
import { type Finding, interrupts, type Verdict } from "../verdict.ts";

/** What the user's and the project's settings change about the guard. */
export interface Policy {
  /** People's own rules, as records. They are tried after the built-in ones. */
  rules: readonly Tool[];
  /** The last word on one invocation's findings: exceptions, changed tiers and protected paths. */
  review(findings: Finding[], invocation: Invocation, effects: readonly Effect[], budget: Budget): Finding[];
  /** The same for the findings on a call as a whole: that it could not be read to its end, and `hooks.custom`. */
  reviewCall(limits: Finding[], call: ToolCall): Finding[];
  history: boolean;
  undo: boolean;
  /** What is wrong with the settings that the guard reads. */
  problems: readonly string[];
  /** What the project's settings would lower if they were trusted. */
  untrusted?: readonly string[];
}

export const DEFAULT_POLICY: Policy = {
  rules: [],
  review: (findings) => findings,
  reviewCall: (limits) => limits,
  history: false,
  undo: false,
  problems: [],
};

/** Whether a rule comes from settings. No built-in family has these names. */
export const isOwnRule = (id: string) => /^(?:managed|user|project)\./.test(id);

/** Broken settings are named on every call. Untrusted ones can only matter to a call that is stopped. */
export function settingsNotes({ problems, untrusted = [] }: Policy, verdict: Verdict): string[] {
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more; see vf doctor)` : "";
  const broken = problems.slice(0, 1).map((first) => `${oneLine(first, 400)}${more}. The built-in rules still apply.`);
  const ignored = interrupts(verdict) ? untrusted.map((problem) => oneLine(problem, 400)) : [];
  return [...broken, ...ignored].map((sentence) => `vf: ${sentence}`);
}

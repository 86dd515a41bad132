// From the settings to a policy: what they add to the findings, and what they make of each.
import type { Exception } from "../../config/hooks.ts";
import type { Settings } from "../../config/settings.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Action, ToolCall } from "../tool-call.ts";
import { type Finding, higher, needsPerson, rank, type Tier } from "../verdict.ts";
import { exceptionApplies, toRule } from "./command-pattern.ts";
import { asClause, type Effective, effectiveSettings, WHOSE } from "./effective.ts";
import { isOwnRule, type Policy } from "./policy.ts";

/** Settings do not lower a guard change, a locked finding, or what a built-in rule finds critical. */
function canBeLowered(finding: Finding): boolean {
  return !needsPerson(finding) && (finding.tier !== "critical" || isOwnRule(finding.rule));
}

function locked(finding: Finding, { managedPath }: Effective): Finding {
  return { ...finding, locked: true, reason: `${finding.reason}; locked by the managed settings in ${managedPath}` };
}

/** Where several files name a rule the highest tier counts, and only the user's `high` takes down a `critical`. */
function retiered(finding: Finding, effective: Effective): Finding {
  // A rule that found nothing to lose has nothing to raise.
  if (rank(finding.tier) < rank("medium")) return finding;
  const entries = effective.tiers.filter(({ rule }) => rule === finding.rule);
  const wishOf = ({ tier, scope }: (typeof entries)[number]): Tier =>
    scope !== "user" && tier === "high" ? higher(tier, finding.tier) : tier;
  // The managed settings let nothing take the finding below this.
  const own = finding.rule.startsWith("managed.") ? finding.tier : "none";
  const floor = entries.flatMap((entry) => (entry.scope === "managed" ? wishOf(entry) : [])).reduce(higher, own);
  const wished = entries.length > 0 ? entries.map(wishOf).reduce(higher, floor) : finding.tier;
  const changed = { ...finding, tier: canBeLowered(finding) ? wished : higher(wished, finding.tier) };
  return rank(floor) < rank("high") ? changed : locked(changed, effective);
}

/** A pattern shows neither where the output goes nor which paths and branches are dear, so these findings must be named. */
function excuses({ rules }: Exception, { rule }: Finding): boolean {
  return rules ? rules.includes(rule) : !/^redirect\.|\.protected-(?:path|branch)$/.test(rule);
}

/** Each finding gets its exception, or else its changed tier. */
function review(findings: readonly Finding[], invocation: Invocation, effective: Effective): Finding[] {
  if (findings.length === 0) return [];
  const applying = effective.exceptions.filter((entry) => exceptionApplies(entry, invocation, effective.anchors));
  return findings.map((finding) => {
    const changed = retiered(finding, effective);
    const exception = !changed.locked && canBeLowered(finding) && applying.find((entry) => excuses(entry, finding));
    if (!exception || rank(changed.tier) <= rank("medium")) return changed;
    const { scope, reason } = exception;
    const why = `an exception in ${WHOSE[scope]} allows it${reason ? `: ${asClause(reason)}` : ""}`;
    // At `medium` it interrupts nobody, yet it is logged and gets its undo copy.
    return { ...finding, tier: "medium", reason: `${finding.reason}; ${why}`, instead: undefined, excused: true };
  });
}

function textOf(action: Action, kind: "command" | "file"): string {
  if (kind === "command") return action.kind === "shell" ? action.command : "";
  return "path" in action ? action.path : "";
}

/** The findings of `hooks.custom`, which looks at the raw text of a call. */
function customFindings({ actions }: ToolCall, effective: Effective): Finding[] {
  return effective.custom.flatMap(({ name, kind, pattern, risk, reason, scope }) => {
    if (!actions.some((action) => textOf(action, kind).toLowerCase().includes(pattern.toLowerCase()))) return [];
    const why = reason?.trim() ? asClause(reason) : `holds "${pattern}", which has a rule in ${WHOSE[scope]}`;
    return retiered({ rule: `${scope}.custom`, tier: risk, reason: `${name}: ${why}` }, effective);
  });
}

export async function composePolicy(settings: Settings): Promise<Policy> {
  const effective = await effectiveSettings(settings);
  const { rules, exceptions, tiers, protectedPaths, protectedBranches, anchors, history, undo, untrusted } = effective;
  // Each of these is loaded only for those who need it: they bring the search of the disk, git's records, or them all.
  const paths = protectedPaths.length > 0 ? await import("./protected-paths.ts") : undefined;
  const branches = protectedBranches.length > 0 ? await import("./protected-branches.ts") : undefined;
  const ids = tiers.length > 0 || exceptions.some((each) => each.rules) ? await import("./catalogue.ts") : undefined;
  const own = rules.map((rule) => toRule(rule, anchors));
  const hasLocks = [...rules, ...protectedPaths, ...protectedBranches, ...tiers].some((it) => it.scope === "managed");
  return {
    rules: [...own, ...(branches ? protectedBranches.map(branches.protectBranch) : [])],
    review(findings, invocation, effects, budget) {
      const touched = paths?.findingsOn(effective, { invocation, effects, findings }, budget) ?? [];
      return review([...findings, ...touched], invocation, effective);
    },
    reviewCall: (limits, call) => [
      // What was not read may hide something that is locked.
      ...limits.map((limit) => (hasLocks ? locked(limit, effective) : limit)),
      ...customFindings(call, effective),
    ],
    history,
    undo,
    problems: [...effective.problems, ...(ids?.unknownRuleIds(effective, settings) ?? [])],
    untrusted,
  };
}

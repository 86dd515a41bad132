import type { Invocation } from "./shell/invocation.ts";

export const TIERS = ["none", "low", "medium", "high", "critical"] as const;
export type Tier = (typeof TIERS)[number];

export const DECISIONS = ["allow", "warn", "require_approval", "block"] as const;
export type Decision = (typeof DECISIONS)[number];

const DECISION_AT: Record<Tier, Decision> = {
  none: "allow",
  low: "allow",
  medium: "warn",
  high: "require_approval",
  critical: "block",
};

/** What would be lost on this machine. */
export interface Loss {
  /** Absolute paths of files, symlinks and whole folders that git does not hold. No build output, no temp files. */
  paths: string[];
  /** Everything that goes with them, though git may hold it, so that it can all come back in one piece. */
  surroundings?: string[];
  /** Folders that go once they are empty, as with `find -delete`. What else is in them stays. */
  emptied?: string[];
  /** What git calls untracked or ignored in the surroundings, and is only output. */
  expendable?: string[];
  /** Files whose staged content would go, and is not what the working tree has. */
  staged?: { repository: string; paths: string[] };
  /** True when `paths` is all that would be lost, so that a copy of them makes the loss good. */
  complete: boolean;
  /** Refs whose commits would be orphaned, as git names them before the command runs: `HEAD`, `stash@{0}`. */
  refs?: { repository: string; names: string[] };
}

/** Files on this machine may go, and it is not known which. */
export const UNKNOWN_LOSS: Loss = { paths: [], complete: false };

export interface Finding {
  /** The id of the rule that found it. */
  rule: string;
  tier: Tier;
  /** What would be lost, as a sentence without its full stop: "deletes 3 untracked files under src/". */
  reason: string;
  /** A safer command, which vf itself allows. */
  instead?: string;
  /** It would weaken vf itself: no approval code, and never a matter for the brain. */
  guardChange?: boolean;
  /** The managed settings give it its tier. No exception, approval, absence or brain lowers it. */
  locked?: boolean;
  /** An exception in the settings lets it pass. */
  excused?: boolean;
  loss?: Loss;
}

/** A finding before it is put down to a rule. */
export type Harm = Omit<Finding, "rule" | "instead">;

/** There is no safer way to do what must not be done at all. */
export function findingOf({ id, instead }: { id: string; instead?: string }, harm: Harm): Finding {
  const hasSaferWay = instead && !harm.guardChange && harm.tier !== "critical";
  return { rule: id, ...harm, ...(hasSaferWay && { instead }) };
}

export interface Verdict {
  tier: Tier;
  /** Follows from the tier, unless a `high` one was settled. */
  decision: Decision;
  /** The gravest first. */
  findings: Finding[];
  invocations: Invocation[];
  /** Sentences for whoever reads the prompt or the refusal: the copy that was made, how to approve. */
  notes: string[];
  raisedByJudge?: boolean;
  /** What answered in place of a prompt. A checkpoint only allows, and an absence only refuses. */
  settledBy?: "approval" | "brain" | "checkpoint" | "absence";
  /** The undo copy that was made, and whether it holds everything that the `high` findings would lose. */
  copy?: { id: string; coversHighFindings: boolean };
}

export const rank = (tier: Tier): number => TIERS.indexOf(tier);

export const higher = (a: Tier, b: Tier): Tier => (rank(b) > rank(a) ? b : a);

/** The verdict that the gravest finding gives, and at least `floor`. */
export function verdictOf(findings: readonly Finding[], invocations: Invocation[] = [], floor: Tier = "none"): Verdict {
  const sorted = findings.toSorted((a, b) => rank(b.tier) - rank(a.tier));
  const tier = higher(floor, sorted[0]?.tier ?? floor);
  return { tier, decision: DECISION_AT[tier], findings: sorted, invocations, notes: [] };
}

export function interrupts({ decision }: Pick<Verdict, "decision">): boolean {
  return decision === "require_approval" || decision === "block";
}

/** Only a person at the host's own prompt can let it pass: it has no approval code, and nothing stands in for them. */
export function needsPerson({ guardChange, locked }: Pick<Finding, "guardChange" | "locked">): boolean {
  return guardChange === true || locked === true;
}

/** Whether the brain may answer it in an absent person's place. */
export function isForBrain({ decision, raisedByJudge, findings }: Verdict): boolean {
  return decision === "require_approval" && !raisedByJudge && !findings.some(needsPerson);
}

/** The exit code of `vf check` and of a native event. */
export function exitCodeOf({ decision }: Verdict): 0 | 1 | 2 {
  if (decision === "block") return 2;
  return decision === "require_approval" ? 1 : 0;
}

import {
  type BrainArbiter,
  type BrainDecision,
  type BrainDecisionRequest,
  type BrainDecisionTier,
  escalate,
  groundsOf,
  readLlmDenyKind,
} from "./decision.ts";
import { type BrainEventSink, type BrainTierStep, report, settle, stopwatch } from "./events.ts";
import { isHeuristicAnswer } from "./heuristics.ts";
import { aboveCeiling, type BrainAutoRisk, riskLevel } from "./risk.ts";
import { describeError } from "./text.ts";

export type BrainDenyIsTerminal = "never" | "when-decided" | "always";
export type BrainCouncilMinRisk = "medium" | "high" | "critical";

/** Every getter is read anew for each decision. */
export interface TieredBrainArbiterOptions {
  /** Consulted first. Its denials and its choices of an option are final. */
  policy: BrainArbiter;
  /** The single-model tier, for what the policy leaves open within the ceiling. */
  autonomous?: BrainArbiter | undefined;
  /** Default `medium`. At `off`, all that the policy leaves open escalates. */
  getMaxAutoRisk?: (() => BrainAutoRisk) | undefined;
  /** Decides in place of `autonomous` from its floor up. Its answers and denials are final; an abstention escalates. */
  council?: BrainArbiter | undefined;
  /** Default `high`. */
  getCouncilMinRisk?: (() => BrainCouncilMinRisk) | undefined;
  /** Whether a denial by `autonomous` ends the decision: `never` (the default), if a model meant it, or `always`. */
  getDenyIsTerminal?: (() => BrainDenyIsTerminal) | undefined;
  /** Receives one `brain.tier_transition` for each tier that ran or was skipped. */
  events?: BrainEventSink | undefined;
}

function endsDecision(denial: BrainDecision, mode: BrainDenyIsTerminal = "never"): boolean {
  return mode === "always" || (mode === "when-decided" && (readLlmDenyKind(denial) ?? "refused") === "refused");
}

async function climb(request: BrainDecisionRequest, opts: TieredBrainArbiterOptions): Promise<BrainDecision> {
  const pass = (step: Omit<BrainTierStep, "terminal">) =>
    report(opts.events, "brain.tier_transition", request, { ...step, terminal: false });

  /** The tier's decision, and whether it is final. A tier that throws has only escalated. */
  async function run(name: BrainDecisionTier, arbiter: BrainArbiter, isFinal: (decision: BrainDecision) => boolean) {
    const elapsed = stopwatch();
    try {
      const decision = await arbiter.decide(request);
      const tier = isHeuristicAnswer(decision) ? "heuristic" : name;
      const final = isFinal(decision);
      if (final) settle(opts.events, request, tier, decision, elapsed());
      else pass({ tier, outcome: decision.type, reason: groundsOf(decision), durationMs: elapsed() });
      return { decision, final };
    } catch (error) {
      const reason = `The ${name} tier failed: ${describeError(error)}`;
      pass({ tier: name, outcome: "error", reason, durationMs: elapsed() });
      return { decision: escalate(request, reason, "undecided"), final: false };
    }
  }

  const ceiling = opts.getMaxAutoRisk?.() ?? "medium";
  const tooRisky = aboveCeiling(request, ceiling);
  const council = riskLevel(request.risk) >= riskLevel(opts.getCouncilMinRisk?.() ?? "high") ? opts.council : undefined;

  const policy = await run("policy", opts.policy, (decision) => {
    if (decision.type !== "answer") return decision.type === "deny";
    if (decision.optionId !== undefined || request.fallback !== "continue") return true;
    // A "continue" that comes from the fallback means only that nobody has decided yet.
    return isHeuristicAnswer(decision) && !tooRisky && !council;
  });
  if (policy.final) return policy.decision;

  const tier = council ? "council" : "llm";
  const arbiter = council ?? opts.autonomous;
  if (tooRisky || !arbiter) {
    const reason = tooRisky ?? "No model is configured.";
    pass({ tier, outcome: "skipped", reason });
    const open = policy.decision.type === "ask_human" ? policy.decision : undefined;
    return {
      ...open,
      ...escalate(request, reason, tooRisky ? "ceiling" : undefined),
      ...(open && { prompt: open.prompt }),
    };
  }

  const riskyChoice = (decision: BrainDecision) =>
    decision.type === "answer" ? aboveCeiling(request, ceiling, decision.optionId) : undefined;
  const { decision, final } = await run(tier, arbiter, (decision) => {
    if (decision.type === "deny") return council !== undefined || endsDecision(decision, opts.getDenyIsTerminal?.());
    return decision.type === "answer" && !riskyChoice(decision);
  });
  if (final) return decision;
  if (decision.type === "ask_human") return council ? { ...decision, cause: "undecided" } : decision;
  if (decision.type === "deny") return escalate(request, decision.reason, "undecided");
  return escalate(request, riskyChoice(decision) ?? "", "ceiling");
}

/**
 * Policy first; then, within the ceiling, the council or the single-model tier. What is left comes back as `ask_human`,
 * for an `EscalationRoutingBrainArbiter` to put to a person or to the terminal policy.
 */
export function createTieredBrainArbiter(opts: TieredBrainArbiterOptions): BrainArbiter {
  return { decide: (request) => climb(request, opts) };
}

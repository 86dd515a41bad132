export type BrainRisk = "low" | "medium" | "high" | "critical";
export type BrainDecisionSource = "goal" | "director" | "tool" | "user" | "system";

/** What the caller wants if nobody can decide. */
export type BrainFallback = "ask_human" | "deny" | "continue";

export interface BrainDecisionOption {
  id: string;
  label: string;
  consequence?: string | undefined;
  /** The option is chosen without a person only if this, too, is within the ceiling. */
  risk?: BrainRisk | undefined;
  recommended?: boolean | undefined;
}

export interface BrainDecisionRequest {
  id: string;
  sessionId?: string | undefined;
  source: BrainDecisionSource;
  question: string;
  context?: string | undefined;
  options?: BrainDecisionOption[] | undefined;
  risk: BrainRisk;
  fallback: BrainFallback;
  allowHumanEscalation?: boolean | undefined;
}

/** No model replied; no reply was a decision; or a model considered the question and said no. */
export type BrainLlmDenyKind = "unavailable" | "unparseable" | "refused";

/** Not an approval in itself: its option or its text may say stop. */
export interface BrainAnswer {
  type: "answer";
  optionId?: string | undefined;
  text: string;
  rationale?: string | undefined;
}

export interface BrainEscalation {
  type: "ask_human";
  prompt: string;
  options?: BrainDecisionOption[] | undefined;
  rationale?: string | undefined;
  /** The risk is above the ceiling, or models were asked and settled nothing. Neither may end in "continue". */
  cause?: "ceiling" | "undecided" | undefined;
}

/** Do not do the proposed thing. */
export interface BrainDenial {
  type: "deny";
  reason: string;
  /** Only the single-model tier sets it. */
  kind?: BrainLlmDenyKind | undefined;
}

export type BrainDecision = BrainAnswer | BrainEscalation | BrainDenial;

export interface BrainArbiter {
  decide(request: BrainDecisionRequest): Promise<BrainDecision>;
}

export type BrainDecisionTier = "ledger-guard" | "policy" | "heuristic" | "council" | "llm" | "terminal" | "human";

export function choose(option: BrainDecisionOption, rationale?: string): BrainAnswer {
  return { type: "answer", optionId: option.id, text: option.label, ...(rationale && { rationale }) };
}

export function escalate(
  { question, options }: BrainDecisionRequest,
  rationale: string,
  cause?: BrainEscalation["cause"],
): BrainEscalation {
  return {
    type: "ask_human",
    prompt: question,
    ...(options?.length && { options }),
    rationale,
    ...(cause && { cause }),
  };
}

/** Why the decision went as it did. */
export function groundsOf(decision: BrainDecision): string | undefined {
  return decision.type === "deny" ? decision.reason : decision.rationale;
}

/** Why the single-model tier denied. Undefined for every other decision, which a caller should treat as decided. */
export function readLlmDenyKind(decision: BrainDecision): BrainLlmDenyKind | undefined {
  return decision.type === "deny" ? decision.kind : undefined;
}

import { type BrainArbiter, type BrainDecision, type BrainDecisionRequest, choose, escalate } from "./decision.ts";
import { applyHeuristics, type BrainHeuristicsConfig } from "./heuristics.ts";
import { aboveCeiling } from "./risk.ts";

export interface DefaultBrainArbiterOptions {
  heuristics?: BrainHeuristicsConfig | undefined;
}

/** The deterministic first tier: the low-risk fast path, then what the request's fallback says. */
export class DefaultBrainArbiter implements BrainArbiter {
  readonly #heuristics: BrainHeuristicsConfig;

  constructor({ heuristics = {} }: DefaultBrainArbiterOptions = {}) {
    this.#heuristics = heuristics;
  }

  async decide(request: BrainDecisionRequest): Promise<BrainDecision> {
    const recommended = request.options?.find((option) => option.recommended);
    if (recommended && this.#heuristics.lowRiskAutoAnswer !== false && !aboveCeiling(request, "low", recommended.id)) {
      return choose(recommended, "The risk is low and this option is recommended.");
    }
    const resumed = applyHeuristics(["blockedResolved"], request, this.#heuristics);
    if (resumed) return resumed;
    switch (request.fallback) {
      case "ask_human":
        return escalate(request, "No policy settles it.");
      case "continue":
        return {
          type: "answer",
          text: "Continue.",
          rationale: "No policy settles it, and its fallback is to continue.",
        };
      default:
        return { type: "deny", reason: "No policy settles it, and its fallback is to deny." };
    }
  }
}

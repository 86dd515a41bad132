import {
  type BrainArbiter,
  type BrainDecision,
  type BrainDecisionRequest,
  type BrainEscalation,
  choose,
} from "./decision.ts";
import { type BrainEventSink, report, settle, stopwatch } from "./events.ts";
import { aboveCeiling } from "./risk.ts";
import { describeError } from "./text.ts";
import { withTimeLimit } from "./time-limit.ts";

export type BrainEscalationMode = "interactive" | "headless";
export type BrainTerminalPolicy = "conservative" | "continue-on-recommended" | "deny-all";

export interface BrainHumanAnswer {
  optionId?: string | undefined;
  text?: string | undefined;
  deny?: boolean | undefined;
}

/** Puts the question to a person. `signal` aborts when their time is up. */
export type AskHuman = (escalation: BrainEscalation, signal: AbortSignal) => Promise<BrainHumanAnswer>;

export interface HumanEscalationOptions {
  /** How long the person has. Default 120,000; 0 waits for ever. */
  timeoutMs?: number | undefined;
  /** Decides when no person does. */
  getTerminalPolicy?: (() => BrainTerminalPolicy) | undefined;
  events?: BrainEventSink | undefined;
}

export interface EscalationRoutingOptions extends HumanEscalationOptions {
  /** Such as `askAtTerminal()`. Without it, every mode is headless. */
  askHuman?: AskHuman | undefined;
  /** Default `headless`. */
  getMode?: (() => BrainEscalationMode) | undefined;
}

/** What stands in for a person who is not there. */
function applyTerminalPolicy(
  policy: BrainTerminalPolicy,
  request: BrainDecisionRequest,
  { cause, rationale }: BrainEscalation,
): BrainDecision {
  // Going on by default is for small matters that no model was asked about. A failure is never a reason to go on.
  const isSmall = (optionId?: string) => !cause && !aboveCeiling(request, "medium", optionId);
  const recommended = request.options?.find((option) => option.recommended);
  if (policy !== "deny-all") {
    if (recommended && (policy === "continue-on-recommended" || isSmall(recommended.id))) {
      return choose(recommended, "Nobody is there to ask, and this option is recommended.");
    }
    if (request.fallback === "continue" && isSmall()) {
      return {
        type: "answer",
        text: "Continue.",
        rationale: "Nobody is there to ask, and the fallback is to continue.",
      };
    }
  }
  return { type: "deny", reason: [rationale, "Nobody is there to ask."].filter(Boolean).join(" ") };
}

function decisionOf({ optionId, text, deny }: BrainHumanAnswer, { options }: BrainDecisionRequest): BrainDecision {
  const rationale = "A person decided.";
  const option = options?.find(({ id }) => id === optionId);
  if (deny) return { type: "deny", reason: text || "A person said no." };
  if (option) return choose(option, rationale);
  if (text?.trim() && !options?.length) return { type: "answer", text, rationale };
  return { type: "deny", reason: "The person's reply was no decision." };
}

/** Turns each `ask_human` of `inner` into a person's answer or, failing that, the terminal policy's. */
export class EscalationRoutingBrainArbiter implements BrainArbiter {
  readonly #inner: BrainArbiter;
  readonly #options: EscalationRoutingOptions;

  /** The terminal policy defaults to `conservative`. */
  constructor(inner: BrainArbiter, options: EscalationRoutingOptions = {}) {
    this.#inner = inner;
    this.#options = options;
  }

  async decide(request: BrainDecisionRequest): Promise<BrainDecision> {
    const decision = await this.#inner.decide(request);
    if (decision.type !== "ask_human") return decision;
    const { askHuman, getMode, getTerminalPolicy, events, timeoutMs = 120_000 } = this.#options;
    if (askHuman && getMode?.() === "interactive" && request.allowHumanEscalation !== false) {
      const elapsed = stopwatch();
      try {
        const limit = timeoutMs || Number.POSITIVE_INFINITY;
        const answer = await withTimeLimit(limit, undefined, (signal) => askHuman(decision, signal));
        return settle(events, request, "human", decisionOf(answer, request), elapsed());
      } catch (error) {
        const step = { terminal: false, reason: describeError(error), durationMs: elapsed() };
        report(events, "brain.tier_transition", request, { tier: "human", outcome: "error", ...step });
      }
    }
    const policy = getTerminalPolicy?.() ?? "conservative";
    return settle(events, request, "terminal", applyTerminalPolicy(policy, request, decision));
  }
}

/** The same with no mode: it always asks. Unless a terminal policy is given, no answer is a denial. */
export class HumanEscalatingBrainArbiter extends EscalationRoutingBrainArbiter {
  constructor(inner: BrainArbiter, askHuman: AskHuman, options: HumanEscalationOptions = {}) {
    const { getTerminalPolicy = () => "deny-all" } = options;
    super(inner, { ...options, askHuman, getTerminalPolicy, getMode: () => "interactive" });
  }
}

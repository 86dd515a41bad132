import { type BrainDecision, type BrainDecisionRequest, type BrainDecisionTier, groundsOf } from "./decision.ts";
import type { Usage } from "./provider.ts";

export interface BrainEventBase {
  sessionId?: string | undefined;
  requestId: string;
  /** Epoch milliseconds. */
  at: number;
}

export interface BrainLlmCall {
  tier: "llm" | "council" | "judge";
  providerId: string;
  model: string;
  label: string;
  /** From 0: the target's place in this decision's walk, or the seat's number. */
  attempt: number;
  /** A reply arrived, whatever it said. */
  ok: boolean;
  durationMs: number;
  error?: string | undefined;
  /** Why the reply that arrived is no decision. */
  unusable?: string | undefined;
  usage?: Usage | undefined;
  stopReason?: string | undefined;
  truncated?: boolean | undefined;
  /** Only with `traceContent`. */
  responseText?: string | undefined;
}

export interface BrainTierStep {
  tier: BrainDecisionTier;
  outcome: BrainDecision["type"] | "error" | "skipped";
  /** The decision ended here. */
  terminal: boolean;
  reason?: string | undefined;
  durationMs?: number | undefined;
}

export interface BrainCouncilVote {
  label: string;
  persona: string;
  veto: boolean;
  /** From 1. */
  round: number;
  /** An option's id, `council_refuse` or a stance. Absent if the seat cast no valid vote. */
  choice?: string | undefined;
  rationale?: string | undefined;
}

export interface BrainEvents {
  "brain.llm_call": BrainEventBase & BrainLlmCall;
  "brain.tier_transition": BrainEventBase & BrainTierStep;
  "brain.council_vote": BrainEventBase & BrainCouncilVote;
  "brain.council_resolved": BrainEventBase & { outcome: BrainDecision["type"]; usage: Usage };
}

/** What the arbiters need of a bus, so that an application's own will do. */
export interface BrainEventSink {
  emit<K extends keyof BrainEvents>(name: K, event: BrainEvents[K]): void;
}

export class EventBus implements BrainEventSink {
  readonly #listeners = new Map<keyof BrainEvents, Set<(event: never) => void>>();

  /** Gives a function that ends the subscription. */
  on<K extends keyof BrainEvents>(name: K, listener: (event: BrainEvents[K]) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  emit<K extends keyof BrainEvents>(name: K, event: BrainEvents[K]): void {
    for (const listener of this.#listeners.get(name) ?? []) observe(() => listener(event as never));
  }
}

/** Runs a callback that only watches or advises. Its failure must not change a decision. */
export function observe<T>(callback: () => T): T | undefined {
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(() => {});
    return result;
  } catch {
    return undefined;
  }
}

export function report<K extends keyof BrainEvents>(
  events: BrainEventSink | undefined,
  name: K,
  { id, sessionId }: BrainDecisionRequest,
  details: Omit<BrainEvents[K], keyof BrainEventBase>,
): void {
  const base: BrainEventBase = { requestId: id, at: Date.now(), ...(sessionId && { sessionId }) };
  observe(() => events?.emit(name, { ...base, ...details } as BrainEvents[K]));
}

/** Traces the tier at which a decision ends, and gives the decision back. */
export function settle<D extends BrainDecision>(
  events: BrainEventSink | undefined,
  request: BrainDecisionRequest,
  tier: BrainDecisionTier,
  decision: D,
  durationMs?: number,
): D {
  const step = { tier, outcome: decision.type, terminal: true, reason: groundsOf(decision), durationMs };
  report(events, "brain.tier_transition", request, step);
  return decision;
}

export function stopwatch(): () => number {
  const started = performance.now();
  return () => Math.round(performance.now() - started);
}

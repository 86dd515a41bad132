import {
  type BrainArbiter,
  type BrainDecision,
  type BrainDecisionRequest,
  type BrainDecisionSource,
  type BrainRisk,
  groundsOf,
} from "./decision.ts";
import { type BrainEventSink, settle } from "./events.ts";
import { clip } from "./text.ts";

export type BrainOutcome = "success" | "failure";

export interface BrainLedgerEntry {
  at: number;
  sessionId?: string | undefined;
  requestId: string;
  kind: "answered" | "denied" | "ask_human" | "outcome";
  source?: BrainDecisionSource | undefined;
  risk?: BrainRisk | undefined;
  question?: string | undefined;
  optionId?: string | undefined;
  detail?: string | undefined;
  outcome?: BrainOutcome | undefined;
}

/** Where the entries are kept. The default is memory. */
export interface BrainLedgerStore {
  append(entry: BrainLedgerEntry): void | Promise<void>;
  newestFirst(): Iterable<BrainLedgerEntry>;
}

export interface BrainLedgerOptions {
  store?: BrainLedgerStore | undefined;
  /** How many of the newest entries count. Default 500. */
  maxMemoryEntries?: number | undefined;
  now?: (() => number) | undefined;
}

export interface BrainLedgerGuardOptions {
  /** Failed answers in a row after which a like request is denied. Default 3; 0 never denies. */
  autoDenyAfterFailures?: number | undefined;
  /** How long a failure counts. Default one hour. A denial has no outcome, so nothing else could lift the guard. */
  guardExpiryMs?: number | undefined;
  events?: BrainEventSink | undefined;
}

type PastDecision = BrainLedgerEntry & { outcomeAt?: number | undefined };

const KINDS = { answer: "answered", deny: "denied", ask_human: "ask_human" } as const;
const QUESTION_WIDTH = 200;
const DETAIL_WIDTH = 240;
const DIGEST_LENGTH = 5;

/** Requests are alike when they differ only in tokens with digits: ids, counts, times. */
function groupOf({ source, question = "" }: Pick<BrainLedgerEntry, "source" | "question">): string {
  const words = clip(question, QUESTION_WIDTH).toLowerCase().split(" ");
  const shape = words.map((word) => (/\d/.test(word) ? "#" : word)).join(" ");
  return `${source}:${shape.slice(0, 100)}`;
}

function age(ms: number): string {
  const minutes = Math.max(0, Math.round(ms / 60_000));
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} hours ago` : `${Math.round(minutes / 1440)} days ago`;
}

function inMemory(limit: number): BrainLedgerStore {
  const entries: BrainLedgerEntry[] = [];
  return {
    append(entry) {
      if (entries.unshift(entry) > limit) entries.pop();
    },
    newestFirst: () => entries,
  };
}

/** What was decided and how it turned out, so that the brain does not repeat what keeps failing. */
export class BrainDecisionLedger {
  readonly #store: BrainLedgerStore;
  readonly #limit: number;
  readonly #now: () => number;

  constructor({ maxMemoryEntries = 500, store = inMemory(maxMemoryEntries), now = Date.now }: BrainLedgerOptions = {}) {
    this.#store = store;
    this.#limit = maxMemoryEntries;
    this.#now = now;
  }

  async record(request: BrainDecisionRequest, decision: BrainDecision): Promise<void> {
    const answer = decision.type === "answer" ? decision : undefined;
    await this.#store.append({
      at: this.#now(),
      sessionId: request.sessionId,
      requestId: request.id,
      kind: KINDS[decision.type],
      source: request.source,
      risk: request.risk,
      question: clip(request.question, QUESTION_WIDTH),
      optionId: answer?.optionId,
      detail: clip(answer?.text ?? groundsOf(decision) ?? "", DETAIL_WIDTH),
    });
  }

  /** How the latest decision with this id turned out. A later outcome replaces an earlier one. */
  async recordOutcome(requestId: string, outcome: BrainOutcome, detail?: string, sessionId?: string): Promise<void> {
    const entry = { at: this.#now(), sessionId, requestId, outcome, detail: detail && clip(detail, DETAIL_WIDTH) };
    await this.#store.append({ ...entry, kind: "outcome" });
  }

  /** The latest answers and denials of like requests, for a model to read. Undefined if there are none. */
  readonly digestFor = (request: BrainDecisionRequest): string | undefined => {
    const past = this.#like(request).filter(({ kind }) => kind !== "ask_human");
    if (past.length === 0) return undefined;
    const lines = past.slice(0, DIGEST_LENGTH).map(({ at, kind, optionId, detail, outcome }) => {
      const choice = kind === "denied" ? "denied" : `answered ${optionId ? `[${optionId}]` : JSON.stringify(detail)}`;
      return `- ${age(this.#now() - at)}: ${choice}${outcome ? `; outcome: ${outcome}` : ""}`;
    });
    const total = (outcome: BrainOutcome) => past.filter((entry) => entry.outcome === outcome).length;
    return [
      ...lines,
      `In all: ${past.length} decided, ${total("success")} succeeded, ${total("failure")} failed.`,
    ].join("\n");
  };

  /** How many answers to like requests failed since the last success, within `windowMs`. Unknown outcomes are skipped. */
  failureStreak(request: BrainDecisionRequest, windowMs = Number.POSITIVE_INFINITY): number {
    let streak = 0;
    for (const { kind, outcome, outcomeAt = 0 } of this.#like(request)) {
      if (kind !== "answered") continue;
      if (outcome === "success") break;
      if (outcome === "failure" && Math.abs(this.#now() - outcomeAt) < windowMs) streak++;
    }
    return streak;
  }

  /** `inner` behind the guard, which denies without asking it when like answers keep failing. */
  guard(inner: BrainArbiter, options: BrainLedgerGuardOptions = {}): BrainArbiter {
    const { autoDenyAfterFailures = 3, guardExpiryMs = 3_600_000, events } = options;
    return {
      decide: async (request) => {
        const streak = autoDenyAfterFailures > 0 ? this.failureStreak(request, guardExpiryMs) : -1;
        if (streak < autoDenyAfterFailures) return inner.decide(request);
        const reason = `The latest answers to this question ended in failure (${streak} in a row).`;
        return settle(events, request, "ledger-guard", { type: "deny", reason });
      },
    };
  }

  /** The decisions on like requests, newest first, each with its outcome. */
  #like(request: BrainDecisionRequest): PastDecision[] {
    const group = groupOf(request);
    const outcomes = new Map<string, BrainLedgerEntry>();
    const past: PastDecision[] = [];
    let seen = 0;
    for (const entry of this.#store.newestFirst()) {
      if (seen++ >= this.#limit) break;
      const result = outcomes.get(entry.requestId);
      if (entry.kind === "outcome") {
        outcomes.set(entry.requestId, result ?? entry);
        continue;
      }
      outcomes.delete(entry.requestId);
      if (groupOf(entry) === group) past.push({ ...entry, outcome: result?.outcome, outcomeAt: result?.at });
    }
    return past;
  }
}

import type { Limit } from "../../hosts/limits.ts";
import { Problem } from "../../text/problem.ts";
import { localTime } from "../../text/time.ts";
import type { Context } from "../context.ts";
import { type Answer, callEngine, type EngineCall, titleOf } from "../engines/call.ts";
import { clientOf, type EngineName } from "../engines/clients.ts";
import { statusOf } from "../engines/readiness.ts";
import { type Resources, spend } from "../state/resources.ts";
import type { WorkflowState } from "../state/schema.ts";
import type { Budget } from "./budget.ts";
import { afterLimit, GIVE_UP_HOURS, patienceSeconds, type Standing } from "./standing.ts";
import { sleepUntil } from "./stop.ts";

interface Errand {
  /** Where its tokens are counted. */
  resources: Resources;
  /** Whether an engine of `workflow.fallback` could do it. */
  fits?(engine: EngineName): boolean;
  onStart?(engine: EngineName): void;
  onWait?(text: string): void;
}

/** The engines of a run. */
export interface Roster {
  /**
   * The answer of `engine`, or while that is at a limit, of the first ready one of `workflow.fallback`. It waits while
   * all are at one, so no answer is a limit. A Problem if none can be used again; RunStopped once the budget is spent.
   */
  call(engine: EngineName, call: EngineCall, errand: Errand): Promise<Answer>;
}

interface Listener {
  state: WorkflowState;
  save(): void;
  /** An engine has met a limit. */
  report(text: string): void;
}

const TROUBLE: Record<Limit["kind"], string> = {
  "sign-in": "is not signed in, or its sign-in has expired",
  quota: "has reached its usage limit or quota",
  rate: "is at a rate limit",
  overload: "finds its service overloaded",
  busy: "is kept from its database by another copy of itself",
};

async function describe(engine: EngineName, { kind, retryAt }: Standing): Promise<string> {
  const trouble = `${titleOf(engine)} ${TROUBLE[kind]}`;
  if (retryAt < Infinity) return `${trouble}, and is tried again at ${localTime(retryAt)}`;
  if (kind !== "sign-in") return `${trouble} after ${GIVE_UP_HOURS} hours, so this run uses it no more`;
  return `${trouble}, so this run uses it no more${engine === "bridge" ? "" : `: ${(await clientOf(engine)).signIn}`}`;
}

export function createRoster({ workflow, checkout, warn }: Context, budget: Budget, listener: Listener): Roster {
  const { state, save, report } = listener;
  const standings = new Map<EngineName, Standing>();
  const readiness = new Map<EngineName, Promise<boolean>>();
  const retryAt = (engine: EngineName) => standings.get(engine)?.retryAt ?? 0;

  function isReady(engine: EngineName): Promise<boolean> {
    return readiness.getOrInsertComputed(engine, async () => {
      const { level, reason } = await statusOf(engine, checkout);
      if (level !== "ready") warn(`${engine} of workflow.fallback is passed over: ${reason}`);
      return level === "ready";
    });
  }

  async function waitFor(engine: EngineName, standing: Standing, signal: AbortSignal, errand: Errand): Promise<void> {
    const text = await describe(engine, standing);
    const waiting = { engine, until: new Date(standing.retryAt).toISOString(), text };
    state.waiting = waiting;
    save();
    errand.onWait?.(text);
    try {
      await sleepUntil(standing.retryAt, signal);
    } finally {
      if (state.waiting === waiting) state.waiting = undefined;
    }
    save();
  }

  async function choose(first: EngineName, signal: AbortSignal, errand: Errand): Promise<EngineName> {
    for (;;) {
      signal.throwIfAborted();
      const limited: [EngineName, Standing][] = [];
      for (const engine of new Set([first, ...workflow.fallback])) {
        if (engine !== first && !((errand.fits?.(engine) ?? true) && (await isReady(engine)))) continue;
        const standing = standings.get(engine);
        if (!standing || standing.retryAt <= Date.now()) return engine;
        limited.push([engine, standing]);
      }
      const [soonest] = limited
        .filter(([name]) => retryAt(name) < Infinity)
        .sort(([a], [b]) => retryAt(a) - retryAt(b));
      if (!soonest) throw new Problem((await Promise.all(limited.map((entry) => describe(...entry)))).join("; "));
      await waitFor(...soonest, signal, errand);
    }
  }

  function start(engine: EngineName, call: EngineCall, { resources }: Errand): Promise<Answer> {
    const meter = budget.openMeter();
    const spent = new AbortController();
    // A call that has ended keeps its answer, although its own tokens may be the ones that spend the budget.
    const stop = () => spent.abort(budget.signal.reason);
    budget.signal.throwIfAborted();
    budget.signal.addEventListener("abort", stop);
    return callEngine(engine, {
      ...call,
      signal: AbortSignal.any([spent.signal, call.signal ?? []].flat()),
      patienceSeconds: patienceSeconds(standings.get(engine)),
      budgetUsd: budget.leftUsd(),
      onMeter: budget.isSet ? meter : undefined,
      onSpent(usage) {
        budget.signal.removeEventListener("abort", stop);
        meter(usage);
        spend(resources, usage);
      },
    });
  }

  return {
    async call(first, call, errand) {
      const signal = AbortSignal.any([budget.signal, call.signal ?? []].flat());
      for (;;) {
        const engine = await choose(first, signal, errand);
        errand.onStart?.(engine);
        const startedAt = Date.now();
        const answer = await start(engine, call, errand);
        const before = standings.get(engine);
        // An engine that holds itself to the budget fails when it gets there.
        if (answer.failure) budget.signal.throwIfAborted();
        if (!answer.limit) {
          if (before && before.at < startedAt) standings.delete(engine);
          return answer;
        }
        const standing = afterLimit(before, answer.limit, startedAt, Date.now());
        standings.set(engine, standing);
        if (!before || before.at < startedAt) report(`${await describe(engine, standing)} (${answer.failure})`);
      }
    },
  };
}

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  assembleBrainTiers,
  BrainCircuitBreaker,
  createTieredBrainArbiter,
  DefaultBrainArbiter,
  EscalationRoutingBrainArbiter,
} from "../../src/brain/index.ts";
import { choosing, hanging, listening, model, OPTIONS, refusing } from "./support.ts";

const RISKS = ["low", "medium", "high", "critical"];
const WITHIN = { off: [], low: RISKS.slice(0, 1), medium: RISKS.slice(0, 2), high: RISKS.slice(0, 3), all: RISKS };

const BROKEN = [
  new Error("down"),
  hanging,
  { text: choosing("retry"), stopReason: "max_tokens" },
  { text: choosing("retry"), stopReason: "refusal" },
  `I would say ${choosing("retry")}, on the whole.`,
  "",
];
const ANY = [...BROKEN, choosing("retry"), choosing("stop"), refusing(), "Carry on."];

const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const requests = fc.record({
  id: fc.uuid(),
  source: fc.constant("goal"),
  question: fc.constantFrom("What now?", "Continue?", "It is blocked", "Retry the failed step?"),
  context: fc.constantFrom(undefined, "fixed", "retries exhausted"),
  options: fc.constantFrom(undefined, OPTIONS, [{ ...OPTIONS[0], recommended: true }, OPTIONS[1]]),
  risk: fc.constantFrom(...RISKS),
  fallback: fc.constantFrom("ask_human", "ask_human", "continue", "deny"),
});
const setups = (replies) =>
  fc.record({
    replies: fc.array(fc.constantFrom(...replies), { maxLength: 4 }),
    ceiling: fc.constantFrom(...Object.keys(WITHIN)),
    strategy: fc.constantFrom("fallback", "round-robin"),
    minRisk: optional(fc.constantFrom("medium", "critical")),
    deliberationRounds: fc.integer({ min: 1, max: 2 }),
    denyIsTerminal: fc.constantFrom("never", "when-decided", "always"),
    terminalPolicy: fc.constantFrom("conservative", "deny-all"),
  });

async function decide({ replies, strategy, minRisk, deliberationRounds, ...setup }, request) {
  const { events, steps, calls } = listening();
  const targets = replies.map((reply, index) => model(String(index), reply));
  const tiers = assembleBrainTiers({
    config: {
      models: targets.map((target) => ({ provider: "fake", model: target.model })),
      strategy,
      decisionTimeoutMs: 2,
      council: { minRisk, deliberationRounds },
    },
    resolveProvider: (ref) => targets[ref.model].provider,
    circuit: new BrainCircuitBreaker(),
    events,
  });
  const tiered = createTieredBrainArbiter({
    ...tiers,
    policy: new DefaultBrainArbiter(),
    getMaxAutoRisk: () => setup.ceiling,
    getDenyIsTerminal: () => setup.denyIsTerminal,
    events,
  });
  const router = new EscalationRoutingBrainArbiter(tiered, { events, getTerminalPolicy: () => setup.terminalPolicy });
  const decision = await router.decide(request);
  return { decision, steps, traced: calls, made: targets.flatMap((target) => target.calls) };
}

test("above the ceiling no model is called, and only the policy's low-risk fast path answers", async () => {
  await fc.assert(
    fc.asyncProperty(setups(ANY), requests, async (setup, request) => {
      fc.pre(!WITHIN[setup.ceiling].includes(request.risk));
      const { decision, made } = await decide(setup, request);
      expect(made).toEqual([]);
      expect(decision.type).toBe(request.risk === "low" && request.options?.[0].recommended ? "answer" : "deny");
    }),
  );
});

test("once broken models have been asked, nothing is answered, whatever the fallback or recommendation", async () => {
  await fc.assert(
    fc.asyncProperty(setups(BROKEN), requests, async (setup, request) => {
      const { decision, made } = await decide(setup, request);
      fc.pre(made.length > 0);
      expect(decision.type).toBe("deny");
    }),
  );
});

test("every decision leaves a whole trace: each call, and one last step that gives the result", async () => {
  const endings = new Set();
  await fc.assert(
    fc.asyncProperty(setups(ANY), requests, async (setup, request) => {
      const { decision, steps, traced, made } = await decide(setup, request);
      const last = steps.at(-1);
      endings.add(last.tier);
      expect(["policy", "heuristic"]).toContain(steps[0].tier);
      expect(steps.filter(({ terminal }) => terminal)).toEqual([last]);
      expect(last.outcome).toBe(decision.type);
      expect(traced.map((call) => call.model).sort()).toEqual(made.map((call) => call.model).sort());
      for (const { tier } of traced) expect(steps.map((step) => step.tier)).toContain(tier.replace("judge", "council"));
      for (const event of [...steps, ...traced]) expect(event.requestId).toBe(request.id);
      for (const step of steps.slice(0, -1)) expect(step.reason).toMatch(/\w/);
    }),
    { numRuns: 500 },
  );
  expect([...endings].sort()).toEqual(["council", "heuristic", "llm", "policy", "terminal"]);
});

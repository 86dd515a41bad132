import { describe, expect, test } from "vitest";
import { createAutonomyBrain, createTieredBrainArbiter, DefaultBrainArbiter } from "../../src/brain/index.ts";
import { always, choice, choosing, dead, listening, model, OPTIONS, open, refusing } from "./support.ts";

const ANSWER = { type: "answer", optionId: "retry", text: "Try again" };
const DENIAL = { type: "deny", reason: "no" };
const ABSTENTION = { type: "ask_human", prompt: "What now?" };

async function climb(request, options) {
  const { events, path, steps } = listening();
  const decision = await createTieredBrainArbiter({ policy: new DefaultBrainArbiter(), events, ...options }).decide(
    request,
  );
  return { decision, path: path(), steps };
}

test.each([
  ["a denial", choice({ fallback: "deny" }), "policy:deny!"],
  ["a chosen option", choice({ risk: "low", options: [{ ...OPTIONS[0], recommended: true }] }), "policy:answer!"],
  [
    "a blocker that is gone",
    open({ question: "blocked", context: "fixed", fallback: "continue" }),
    "heuristic:answer!",
  ],
])("%s from the policy is final", async (_, request, step) => {
  const autonomous = always(ANSWER);
  expect((await climb(request, { autonomous })).path).toEqual([step]);
  expect(autonomous.asked).toEqual([]);
});

test("a continue that comes from the fallback is put to the model", async () => {
  const request = open({ question: "Is the goal complete?", fallback: "continue" });
  const { decision, path } = await climb(request, { autonomous: createAutonomyBrain(model("a", "No, add tests.")) });
  expect([decision.text, path]).toEqual(["No, add tests.", ["policy:answer", "llm:answer!"]]);
});

test.each([
  ["above the ceiling", { risk: "high" }, {}],
  ["at the ceiling off", { risk: "low" }, { getMaxAutoRisk: () => "off" }],
  ["with a dead pool", {}, { autonomous: createAutonomyBrain(dead()) }],
  ["when its blocker is gone but it is too risky", { risk: "critical", question: "blocked", context: "fixed" }, {}],
])("the fallback continue escalates %s", async (_, request, options) => {
  const { decision } = await climb(open({ fallback: "continue", ...request }), {
    autonomous: always(ANSWER),
    ...options,
  });
  expect(decision.type).toBe("ask_human");
});

test("the ceiling is read for every decision", async () => {
  const ceilings = ["medium", "high", "off"];
  const brain = createTieredBrainArbiter({
    policy: new DefaultBrainArbiter(),
    autonomous: always(ANSWER),
    getMaxAutoRisk: () => ceilings[0],
  });
  for (const type of ["ask_human", "answer", "ask_human"]) {
    expect((await brain.decide(choice({ risk: "high" }))).type).toBe(type);
    ceilings.shift();
  }
});

test("a skipped tier says why, and the options go on to the person", async () => {
  const { decision, steps } = await climb(choice({ risk: "high" }), { autonomous: always(ANSWER) });
  expect(steps[1]).toMatchObject({ tier: "llm", outcome: "skipped", reason: expect.stringContaining("(medium)") });
  expect(decision).toMatchObject({ type: "ask_human", options: OPTIONS, cause: "ceiling" });
});

test("a model's choice of an option above the ceiling escalates", async () => {
  const request = choice({ options: [{ ...OPTIONS[0], risk: "high" }] });
  const { decision } = await climb(request, { autonomous: createAutonomyBrain(model("a", choosing("retry"))) });
  expect(decision).toMatchObject({ type: "ask_human", cause: "ceiling" });
});

test.each([
  [undefined, ["ask_human", "ask_human", "ask_human"]],
  ["when-decided", ["deny", "ask_human", "ask_human"]],
  ["always", ["deny", "deny", "deny"]],
])("with denyIsTerminal %s, a refusal, a ramble and a dead pool give %j", async (mode, expected) => {
  const results = [model("a", refusing()), model("a", "Hmm"), dead()].map((target) =>
    climb(choice(), { autonomous: createAutonomyBrain(target), getDenyIsTerminal: mode && (() => mode) }),
  );
  expect((await Promise.all(results)).map(({ decision }) => decision.type)).toEqual(expected);
});

test("a tier that throws is traced and passed over", async () => {
  const broken = always(new Error("broken"));
  expect((await climb(choice(), { policy: broken, autonomous: always(ANSWER) })).path).toEqual([
    "policy:error",
    "llm:answer!",
  ]);
  expect((await climb(choice(), { autonomous: broken })).decision).toMatchObject({ cause: "undecided" });
});

describe("with a council", () => {
  test.each([
    [ANSWER, "council:answer!", "answer"],
    [DENIAL, "council:deny!", "deny"],
    [ABSTENTION, "council:ask_human", "ask_human"],
    [new Error("broken"), "council:error", "ask_human"],
  ])("its result %j never goes on to the single model", async (result, step, type) => {
    const autonomous = always(ANSWER);
    const options = { autonomous, council: always(result), getMaxAutoRisk: () => "all" };
    const { decision, path } = await climb(choice({ risk: "high" }), options);
    expect([decision.type, path, autonomous.asked]).toEqual([type, ["policy:ask_human", step], []]);
  });

  test.each([
    ["medium", undefined, "llm:answer!"],
    ["medium", "medium", "council:answer!"],
    ["high", "critical", "llm:answer!"],
    ["critical", undefined, "council:skipped"],
  ])("risk %s with the floor %s ends in %s", async (risk, floor, step) => {
    const tiers = { autonomous: always(ANSWER), council: always(ANSWER), getMaxAutoRisk: () => "high" };
    const { path } = await climb(choice({ risk }), { ...tiers, getCouncilMinRisk: floor && (() => floor) });
    expect(path.at(-1)).toBe(step);
  });
});

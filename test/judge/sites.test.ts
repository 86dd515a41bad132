import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { judgeCoverage, recordAgreement } from "../../src/judge/sites/coverage.ts";
import { chooseEngine } from "../../src/judge/sites/planner.ts";
import { judgeRisk } from "../../src/judge/sites/risk.ts";
import { judged } from "../support/judged.ts";

const CHANGE = { goal: "Ship the quokka", diff: "+const wombat = 1;\n" };
const UNIT = { name: "numbat", spec: "Draw the bilby" };
const ENGINES = [
  { name: "claude", facts: "thorough" },
  { name: "codex", facts: "quick" },
];

async function review(wanted, typesafe, change) {
  const box = judged(wanted, typesafe);
  return { ...(await judgeCoverage(await box.judge(), "reviewer", { ...CHANGE, ...change })), box };
}

describe("coverage", () => {
  test.each([
    [{ covers_goal: 2 }, { passes: true, rejects: false }],
    [
      { covers_goal: 1, confidence: 0.85 },
      { passes: false, rejects: true },
    ],
    [
      { covers_goal: 1, confidence: 0.84 },
      { passes: false, rejects: false },
    ],
    [{ has_tests: 0.49 }, { passes: false, rejects: true, shortfalls: [expect.stringContaining("no tests")] }],
    [{ has_tests: 0.5 }, { passes: true, score: 1 }],
  ])("reads %j as %j", async (wanted, expected) => {
    expect((await review(wanted)).answer).toMatchObject(expected);
  });

  test("goes by the likeliest level, not by a mean just under it", async () => {
    const covers_goal = { score: 1.96, confidence: 0.92, probabilities: { 0: 0, 1: 0.06, 2: 0.92, 3: 0.02 } };
    expect((await review({ covers_goal })).answer).toMatchObject({ level: 2, passes: true, score: 1.96 / 3 });
  });

  test("asks no tests of a change that needs none, or when the reply leaves that out", async () => {
    expect((await review({ has_tests: 0 }, {}, { needsTests: false })).answer.passes).toBe(true);
    const partial = () => Response.json({ answers: { covers_goal: { score: 3, confidence: 1 } } });
    expect(await review(partial)).toMatchObject({ answer: { passes: true }, model: "jev-latest" });
  });

  test.each([
    [1, 2],
    [5, 6],
    [10, 10],
  ])("with a top level of %d offers %d different levels", async (top, offered) => {
    const { answer, box } = await review({}, { judgeScoreLevels: top, judgePassLevel: top });
    expect(new Set(box.requests[0].body.questions.covers_goal.criteria).size).toBe(offered);
    expect(answer).toMatchObject({ level: top, score: 1, passes: true });
  });

  test("says so when there is no diff", async () => {
    const { box } = await review({}, {}, { diff: "" });
    expect(box.requests[0].body.state).toContain("(no diff available)");
  });

  test("logs whether the engine agreed", async () => {
    const box = judged({ covers_goal: 3 });
    const judge = await box.judge();
    const opinion = await judgeCoverage(judge, "reviewer", CHANGE);
    expect(await recordAgreement(judge, "reviewer", opinion, { passed: false })).toBe(false);
    expect(await recordAgreement(judge, "reviewer", { answer: null }, { passed: true })).toBeUndefined();
    expect(box.log().map(({ meta }) => [meta.kind, meta.agreed])).toEqual([
      ["typesafe", undefined],
      ["agreement", false],
    ]);
  });
});

describe("the planner", () => {
  test("chooses among the ready engines, described by their facts", async () => {
    const box = judged({ engine: "codex" });
    expect((await chooseEngine(await box.judge(), UNIT, ENGINES)).answer.engine).toBe("codex");
    expect(box.requests[0].body).toMatchObject({
      state: "UNIT: numbat\nSPEC: Draw the bilby",
      questions: { engine: { type: "choice", criteria: { claude: "thorough", codex: "quick" } } },
    });
  });

  test("cannot name an engine that is not ready", async () => {
    const judge = await judged({ engine: "gemini" }).judge();
    expect(await chooseEngine(judge, UNIT, ENGINES)).toMatchObject({ answer: null, why: "malformed" });
  });

  test("is not asked when there is no choice", async () => {
    const box = judged();
    expect([(await chooseEngine(await box.judge(), UNIT, ENGINES.slice(1))).answer, box.requests]).toEqual([null, []]);
  });
});

describe.each(
  Object.entries({
    risk: (judge) => judgeRisk(judge, "feed quokka"),
    reviewer: (judge) => judgeCoverage(judge, "reviewer", CHANGE),
    goalCoverage: (judge) => judgeCoverage(judge, "goalCoverage", CHANGE),
    planner: (judge) => chooseEngine(judge, UNIT, ENGINES),
  }),
)("the %s site", (site, ask) => {
  const PAYLOAD = /quokka|wombat|numbat|bilby/;

  test("puts other people's text in the state alone, and in no file", async () => {
    const box = judged();
    expect((await ask(await box.judge())).answer).not.toBeNull();
    const { state, ...rest } = box.requests[0].body;
    expect(state).toMatch(PAYLOAD);
    expect(JSON.stringify([rest, box.log(), box.health(site === "goalCoverage" ? "goal" : "")])).not.toMatch(PAYLOAD);
  });

  test("is silent when its own switch is off", async () => {
    const box = judged({}, { callSites: { [site]: false } });
    expect(await ask(await box.judge())).toMatchObject({ answer: null, why: "off" });
    expect([box.requests, existsSync(box.userFile(""))]).toEqual([[], false]);
  });

  test.each([
    [0.69, 0.7],
    [null, 0],
  ])("does not use a confidence of %s over a floor of %d", async (confidence, floor) => {
    const judge = await judged({ confidence }, { runAtConfidence: floor }).judge();
    expect(await ask(judge)).toMatchObject({ answer: null, why: "unsure" });
  });
});

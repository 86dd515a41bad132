// The judge's authority table, row by row. The risk row belongs to the hook, and is tested with it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workshop } from "../../support/engines.ts";
import { failure, systemOne } from "../../support/system-one.ts";

const REJECT = "echo 'NOT COVERED'; echo 'no greeting'";

function judged(answers, typesafe = {}, files = { "greet.js": "hello\n" }) {
  const shop = workshop();
  const judge = systemOne(answers);
  shop.projectSettings({ typesafe: { enabled: true, retryBackoffMs: 0, timeoutMs: 10_000, ...typesafe } });
  shop.commit();
  shop.write(files);
  Object.assign(shop.env, judge.env);
  return { ...shop, judge };
}

describe.each([
  { site: "reviewer", args: ["review", "--goal", "Greet"], engine: "claude", result: (json) => json },
  { site: "goalCoverage", args: ["verify", "--goal", "Greet"], engine: "bridge", result: (json) => json.goal },
])("$site", ({ site, args, engine, result }) => {
  async function run(answers, { typesafe, review, files } = {}) {
    const shop = judged(answers, typesafe, files);
    shop.engine(engine, { review });
    const { code, json } = await shop.json(args);
    return { shop, code, starts: shop.starts("review").length, ...result(json) };
  }

  test("a confident negative fails at once, and nothing is started", async () => {
    const { shop, ...outcome } = await run({ covers_goal: 1 });
    expect(outcome).toMatchObject({ code: 1, verdict: "fail", judge: { source: "jev", confidence: 0.95 } });
    expect(outcome.reason).toContain("level 1 of 3, and 2 is needed");
    expect(shop.starts()).toEqual([]);
    expect(shop.judge.requests[0].body.state).toMatch(/Greet[\s\S]*\+hello/);
  });

  test("a positive goes on to the engine, whose pass is recorded as agreement", async () => {
    expect(await run({})).toMatchObject({ code: 0, starts: 1, judge: { source: "engine", agreed: true } });
  });

  test("the engine's refusal stands against a certain positive, and the log has the disagreement", async () => {
    const { shop, ...outcome } = await run({ confidence: 1 }, { review: REJECT });
    expect(outcome).toMatchObject({ code: 1, starts: 1, reason: "no greeting", judge: { agreed: false } });
    const log = readFileSync(join(shop.project, ".vibeflow/logs/current.log"), "utf8");
    expect(log).toContain('"agreed":false');
    expect(log).not.toContain("hello");
  });

  test("a negative under acceptAtConfidence is recorded, and the engine decides", async () => {
    const outcome = await run({ covers_goal: 0, confidence: 0.84 });
    expect(outcome).toMatchObject({ code: 0, starts: 1, judge: { confidence: 0.84, agreed: false } });
  });

  test.each([
    ["under runAtConfidence", { covers_goal: 0, confidence: 0.69 }],
    ["without a confidence", { covers_goal: 0, confidence: null }],
    ["that is a 401", () => failure(401)],
    ["that is a 500", () => failure(500)],
    ["that is not JSON", () => new Response("<html>")],
  ])("an answer %s is no opinion", async (_, answers) => {
    const outcome = await run(answers);
    expect(outcome).toMatchObject({ code: 0, starts: 1 });
    expect(outcome.judge).toEqual({ source: "engine", silent: expect.any(String) });
  });

  test.each([
    [{ acceptAtConfidence: 0.75 }, { covers_goal: 0, confidence: 0.75 }, 0],
    [{ runAtConfidence: 0.99, acceptAtConfidence: 0.99 }, { covers_goal: 0 }, 1],
    [{}, { covers_goal: 2 }, 1],
    [{ judgePassLevel: 3 }, { covers_goal: 2 }, 0],
    [{}, { has_tests: 0.4 }, 0],
    [{ judgeTestFloor: 0.3 }, { has_tests: 0.4 }, 1],
  ])("with %j, the answer %j leads to %i engine starts", async (typesafe, answers, starts) => {
    expect(await run(answers, { typesafe })).toMatchObject({ starts, code: 1 - starts });
  });

  test("a change to docs alone needs no tests", async () => {
    const files = { "docs/guide.md": "hello\n" };
    expect(await run({ has_tests: 0 }, { files })).toMatchObject({ code: 0, starts: 1 });
  });

  test("with its call site off, the judge is not asked", async () => {
    const { shop, ...outcome } = await run({ covers_goal: 0 }, { typesafe: { callSites: { [site]: false } } });
    expect(outcome).toMatchObject({ code: 0, starts: 1 });
    expect(shop.judge.requests).toEqual([]);
  });

  test("a certain positive with nobody to confirm it is exit code 2", async () => {
    const shop = judged({ confidence: 1 });
    const { code, json } = await shop.json(args);
    expect([code, json.verdict, shop.judge.requests.length]).toEqual([2, "unchecked", 1]);
  });

  test("so is one whose engine breaks down after saying yes", async () => {
    const outcome = await run({ confidence: 1 }, { review: "echo COVERED; exit 3" });
    expect(outcome).toMatchObject({ code: 2, verdict: "unchecked", reason: expect.stringContaining("exited with 3") });
  });
});

describe("reviewer, in a run", () => {
  test("a confident negative sends the unit back without a review, and the next attempt is reviewed", async () => {
    const shop = judged((_, index) => ({ covers_goal: index === 0 ? 0 : 3 }), {}, {});
    shop.engine("claude");
    shop.plan("a");
    expect((await shop.vf(["orchestrate", "--yes"])).code).toBe(0);
    const calls = shop.starts().filter(({ unit }) => unit === "a");
    expect(calls.map(({ role }) => role)).toEqual(["work", "work", "review"]);
    expect(calls[1].prompt).toContain("level 0 of 3");
    expect(shop.unit("a").review).toMatchObject({ by: "claude", judge: { agreed: true } });
  });

  test.each([
    [{ typesafe: {} }, "codex"],
    [{ typesafe: { reviewerEngine: "global" } }, "claude"],
    [{}, "claude"],
  ])("with the settings %j, a unit of codex's is reviewed by %s", async (settings, reviewer) => {
    const shop = workshop();
    for (const name of ["claude", "codex"]) shop.engine(name);
    shop.projectSettings(settings);
    shop.plan({ name: "a", engine: "codex" });
    await shop.vf(["orchestrate", "--yes"]);
    expect(shop.starts().filter(({ unit }) => unit === "a")).toMatchObject([
      { role: "work", engine: "codex" },
      { role: "review", engine: reviewer },
    ]);
  });
});

describe("planner", () => {
  async function run(answers, { units = ["a"], typesafe } = {}) {
    const shop = judged(answers, { callSites: { reviewer: false, goalCoverage: false }, ...typesafe }, {});
    for (const name of ["claude", "codex", "opencode"]) shop.engine(name);
    // Installed, but not signed in.
    shop.engine("copilot");
    shop.plan(...units);
    const { code, stderr } = await shop.vf(["orchestrate", "--yes", "--engine", "opencode", "--concurrency", "1"]);
    expect(code).toBe(0);
    const engines = shop.state().work_units.map(({ engine }) => engine);
    return { stderr, engines, workers: shop.starts("work").map(({ engine }) => engine), asked: shop.judge.requests };
  }

  test("it is offered the ready engines only, and its pick does the work", async () => {
    const { asked, ...outcome } = await run({ engine: "codex" }, { units: [{ name: "a", spec: "Write a" }] });
    expect(outcome).toMatchObject({ engines: ["codex"], workers: ["codex"] });
    expect(outcome.stderr).toContain("Planner: codex takes a");
    expect(asked[0].body.state).toBe("UNIT: a\nSPEC: Write a");
    expect(Object.keys(asked[0].body.questions.engine.criteria)).toEqual(["claude", "codex", "opencode"]);
  });

  test.each([
    ["names an engine that is not ready", { engine: "copilot" }],
    ["is unsure", { engine: "codex", confidence: 0.5 }],
    ["fails", () => failure(529)],
  ])("when it %s, unit.engine stays unset and the run's engine works, not the pool's first", async (_, answers) => {
    const { asked, ...outcome } = await run(answers);
    expect(asked).toHaveLength(1);
    expect(outcome).toMatchObject({ engines: [undefined], workers: ["opencode"] });
  });

  test("it leaves a unit's own engine alone, and stops at maxCalls", async () => {
    const units = [{ name: "a", engine: "claude" }, "b", "c"];
    const { asked, workers } = await run({ engine: "codex" }, { units, typesafe: { maxCalls: 1 } });
    expect(workers).toEqual(["claude", "codex", "opencode"]);
    expect(asked).toHaveLength(1);
  });
});

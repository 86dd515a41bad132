import { describe, expect, test } from "vitest";
import { DefaultBrainArbiter, quickDecide } from "../../src/brain/index.ts";
import { choice, OPTIONS, open } from "./support.ts";

const ask = (question, context, more) => open({ question, context, fallback: "continue", ...more });

describe.each([
  ["deadlockSkip", "Deadlock in phase 3", "Waiting on failed tasks a and b", /^Skip/, false],
  ["retryExhausted", "The unit failed", "Retries exhausted", /move on/, false],
  ["retryExhausted", "Retry?", "It failed 3 consecutive times", /move on/, false],
  ["retryExhausted", "Retry?", "attempt 12", /move on/, false],
  ["retryExhausted", "Retry?", "3 of 3 attempts used", /move on/, false],
  ["blockedResolved", "The task is blocked", "The dependency was merged", /^Resume/, true],
  ["continuePing", "Shall we proceed?", undefined, /^Continue/, true],
])("%s on %j, %j", (name, question, context, text, needsContinue) => {
  test("answers", () => {
    expect(quickDecide(ask(question, context)).text).toMatch(text);
  });

  test("is silent when switched off, and when there are options", () => {
    expect(quickDecide(ask(question, context), { [name]: false })).toBeNull();
    expect(quickDecide(ask(question, context, { options: OPTIONS }))).toBeNull();
  });

  test(`${needsContinue ? "needs" : "does not need"} the fallback continue`, () => {
    expect(quickDecide(ask(question, context, { fallback: "ask_human" })) === null).toBe(needsContinue);
  });
});

test.each([
  ["Deadlock?", "The login failed"],
  ["Deadlock?", "There are no failed tasks"],
  ["Retry?", "Retries are not exhausted"],
  ["Retry?", "exhausted: false"],
  ["Retry?", "1 of 5 attempts"],
  ["Retry?", "attempt 3/5"],
  ["Retry?", "It failed 2 times"],
  ["Retry?", "4 retries left"],
  ["Retry?", "max 5 attempts"],
  ["It is blocked", "Not fixed"],
  ["It is blocked", "It isn’t merged yet"],
  ["It is blocked", "It will be fixed tomorrow"],
  ["It is blocked", "unresolved"],
  ["It is blocked", "A is merged, but B is not done"],
  ["It is blocked: wait or skip?", "fixed"],
  ["Should we continue or stop?", ""],
  ["Should we not continue?", ""],
  ["Continue with the rollback?", ""],
  ["Is the goal complete, so that we can proceed?", ""],
])("%j with %j is left to a model", (question, context) => {
  expect(quickDecide(ask(question, context))).toBeNull();
});

test("the user's markers replace the usual ones, and are plain text", () => {
  const heuristics = { blockedResolvedMarkers: ["Erledigt", "c++ (ok)"] };
  const resumes = (context) => quickDecide(ask("blocked", context), heuristics) !== null;
  expect(["erledigt", "c++ (ok)", "fixed", "c ok"].map(resumes)).toEqual([true, true, false, false]);
});

describe("the policy", () => {
  const policy = new DefaultBrainArbiter();
  const recommending = (more) => [OPTIONS[0], { ...OPTIONS[1], recommended: true, ...more }];

  test("takes the recommended option at low risk, and only there", async () => {
    const low = choice({ risk: "low", options: recommending() });
    expect(await policy.decide(low)).toMatchObject({ type: "answer", optionId: "stop", text: "Give up" });
    expect((await policy.decide({ ...low, risk: "medium" })).type).toBe("ask_human");
    expect((await policy.decide({ ...low, options: recommending({ risk: "high" }) })).type).toBe("ask_human");
    expect((await new DefaultBrainArbiter({ heuristics: { lowRiskAutoAnswer: false } }).decide(low)).type).toBe(
      "ask_human",
    );
  });

  test("resumes work whose blocker is gone", async () => {
    expect((await policy.decide(ask("blocked", "it landed"))).text).toMatch(/^Resume/);
  });

  test.each([
    ["ask_human", { type: "ask_human", prompt: "What now?", options: OPTIONS }],
    ["continue", { type: "answer", text: "Continue." }],
    ["deny", { type: "deny" }],
    ["misspelt", { type: "deny" }],
  ])("otherwise follows the fallback %s", async (fallback, expected) => {
    expect(await policy.decide(choice({ fallback }))).toMatchObject(expected);
  });
});

import { describe, expect, test } from "vitest";
import { assembleBrainTiers, createCouncilBrainArbiter } from "../../src/brain/index.ts";
import { choice, choosing, dead, hanging, listening, model, open, refusing } from "./support.ts";

const REPLIES = {
  retry: choosing("retry"),
  stop: choosing("stop"),
  refuse: choosing("council_refuse"),
  deny: refusing(),
  dead: new Error("down"),
  slow: hanging,
  cut: { text: choosing("retry"), stopReason: "max_tokens" },
};

/** "retry stop! dead*2": a seat for each word, with "!" for a veto and "*N" for a weight. */
function seats(words) {
  return words.split(" ").map((word, index) => {
    const [, reply, veto, weight = 1] = /^(\w+)(!)?(?:\*(\d))?$/.exec(word);
    return model(`m${index}`, REPLIES[reply], { veto: Boolean(veto), weight: Number(weight) });
  });
}

const resultOf = (decision) => decision.optionId ?? decision.type;

test.each([
  ["retry retry stop", {}, "retry"],
  ["retry retry dead", {}, "retry"],
  ["retry retry slow", {}, "retry"],
  ["retry retry stop*3", {}, "stop"],
  ["retry refuse deny", {}, "deny"],
  ["retry retry refuse", {}, "retry"],
  ["retry retry refuse!", {}, "deny"],
  ["dead dead deny!", {}, "deny"],
  ["retry retry stop!", {}, "ask_human"],
  ["retry retry dead!", {}, "ask_human"],
  ["retry retry slow!", {}, "ask_human"],
  ["retry retry cut!", { judge: "retry" }, "ask_human"],
  ["retry! dead", { judge: "retry" }, "ask_human"],
  ["retry retry dead dead dead", {}, "ask_human"],
  ["retry retry dead", { quorum: 1 }, "ask_human"],
  ["retry retry stop", { approval: 0.7 }, "ask_human"],
  ["retry stop", {}, "ask_human"],
  ["retry stop", { approval: 0.1 }, "ask_human"],
  ["retry stop", { judge: "stop" }, "stop"],
  ["retry stop", { judge: "refuse" }, "deny"],
  ["retry stop", { judge: "dead" }, "ask_human"],
  ["retry stop", { judge: "cut" }, "ask_human"],
  ["retry stop!", { judge: "retry" }, "ask_human"],
])("the votes %j with %j give %s", async (votes, { judge, ...rules }, expected) => {
  const council = createCouncilBrainArbiter({
    voters: seats(votes),
    judge: judge && model("judge", REPLIES[judge]),
    perCallTimeoutMs: 5,
    ...rules,
  });
  expect(resultOf(await council.decide(choice()))).toBe(expected);
});

test("one seat is no council", () => {
  expect(() => createCouncilBrainArbiter({ voters: seats("retry") })).toThrow(/two voters/);
});

test.each([
  [undefined, 5],
  [2, 2],
])("with maxConcurrency %s, %i of five seats are asked at once", async (maxConcurrency, expected) => {
  let [busy, most] = [0, 0];
  const vote = async () => {
    most = Math.max(most, ++busy);
    await Bun.sleep(1);
    busy--;
    return choosing("stop");
  };
  const voters = [..."abcde"].map((name) => model(name, vote));
  expect((await createCouncilBrainArbiter({ voters, maxConcurrency }).decide(choice())).optionId).toBe("stop");
  expect(most).toBe(expected);
});

test("each seat has its own viewpoint and sees no ballot; the judge sees all; every token is counted", async () => {
  const { events, calls, votes, resolved } = listening();
  const voters = [model("a", REPLIES.retry), model("b", REPLIES.stop), dead("c", { persona: "You guard the budget" })];
  const judge = model("judge", REPLIES.stop);
  await createCouncilBrainArbiter({ voters, judge, events }).decide(choice());

  const prompts = voters.map(({ calls: [{ system, messages }] }) => ({ ...system[0], user: messages[0].content }));
  expect(prompts.map(({ text }) => /executor|skeptic|guard the budget/.exec(text)[0])).toEqual([
    "executor",
    "skeptic",
    "guard the budget",
  ]);
  expect(prompts[1].user).toMatch(/\[stop\] Give up\n\[council_refuse\][^\n]*$/);
  expect(judge.calls[0].messages[0].content).toMatch(/"seat":"executor","choice":"retry".*"seat":"skeptic"/s);
  expect(votes.filter(({ veto }) => veto)).toMatchObject([{ persona: "skeptic", choice: "stop" }]);
  expect(calls.map(({ tier }) => tier)).toEqual(["council", "council", "council", "judge"]);
  expect(resolved).toMatchObject([{ outcome: "answer", usage: { input: 30, output: 6 } }]);
});

test("a second round shows the ballots, and is held only after a split", async () => {
  const swayed = model("a", ({ messages }) => choosing(messages[0].content.includes("ballots") ? "stop" : "retry"));
  const steady = model("b", REPLIES.stop);
  const council = createCouncilBrainArbiter({ voters: [swayed, steady], deliberationRounds: 3 });
  expect((await council.decide(choice())).optionId).toBe("stop");
  expect(steady.calls).toHaveLength(2);
});

test("without options, stances must agree or go to the judge", async () => {
  const decide = (stances, judge) =>
    createCouncilBrainArbiter({ voters: stances.map((text) => model(text, text)), judge }).decide(open());
  expect((await decide(["Ship it", "ship it"])).text).toBe("Ship it");
  expect((await decide(["Ship it", "Ship it", "Wait"])).type).toBe("ask_human");
  expect((await decide(["Ship it", "Wait"], model("judge", '{"answer":"Wait a day"}'))).text).toBe("Wait a day");
});

describe("assembleBrainTiers", () => {
  /** A model's name is its reply; the provider "none" cannot be resolved. */
  function assemble(names, council, more) {
    const models = names.map((name) => ({ provider: name === "missing" ? "none" : "fake", model: name }));
    const resolveProvider = ({ provider, model: name }) =>
      provider === "fake" ? model(name, REPLIES[name.replace(/\d/, "")]).provider : undefined;
    return assembleBrainTiers({ config: { models, council }, resolveProvider, ...more });
  }

  test("one model is a pool with no council and no ceiling of its own", async () => {
    const tiers = assemble(["retry"]);
    expect(tiers).toMatchObject({
      council: undefined,
      poolLabels: ["fake/retry"],
      judgeLabel: undefined,
      warnings: [],
    });
    expect((await tiers.autonomous.decide(choice({ risk: "critical" }))).optionId).toBe("retry");
  });

  test("the first three models take the seats, and a fourth judges", () => {
    const tiers = assemble(["stop1", "stop2", "stop3", "stop4"]);
    expect(tiers.councilLabels).toEqual([
      "fake/stop1 (executor)",
      "fake/stop2 (skeptic, veto)",
      "fake/stop3 (auditor)",
    ]);
    expect([tiers.judgeLabel, tiers.judgeIsVoter, tiers.getCouncilMinRisk()]).toEqual(["fake/stop4", false, "high"]);
    expect(assemble(["stop1", "stop2"])).toMatchObject({ judgeLabel: "fake/stop1", judgeIsVoter: true });
    expect(assemble(["stop1", "stop2"], { enabled: false }).council).toBeUndefined();
  });

  test("a model that cannot be used is reported, leaves the pool, and keeps its seat and veto", async () => {
    const tiers = assemble(["retry1", "missing", "retry2"]);
    expect(tiers.poolLabels).toEqual(["fake/retry1", "fake/retry2"]);
    expect(tiers.warnings).toEqual(["none/missing cannot be used: its provider is unknown"]);
    expect((await tiers.council.decide(choice())).rationale).toContain("veto did not vote");
  });

  test("an empty pool uses the agent's own model, or else only the heuristics", async () => {
    expect(assemble([], {}, model("own", "")).poolLabels).toEqual(["fake/own"]);
    const { autonomous } = assemble([]);
    expect((await autonomous.decide(choice())).type).toBe("ask_human");
    expect((await autonomous.decide(open({ question: "Continue?", fallback: "continue" }))).type).toBe("answer");
  });

  test("a misspelt persona keeps its seat; too few seats and like ones are reported", () => {
    const voters = ["skeptik", "security"].map((persona) => ({ provider: "fake", model: "stop", persona }));
    expect(assemble([], { voters, distinctness: "model" })).toMatchObject({
      councilLabels: ["fake/stop (skeptik)", "fake/stop (security)"],
      warnings: [expect.stringContaining("share a model")],
    });
    expect(assemble(["stop"], { enabled: true }).warnings).toEqual(["a council needs at least two seats"]);
  });
});

import { afterEach, describe, expect, test, vi } from "vitest";
import { askAtTerminal, EscalationRoutingBrainArbiter, HumanEscalatingBrainArbiter } from "../../src/brain/index.ts";
import { always, choice, hanging, listening, OPTIONS, open } from "./support.ts";

afterEach(() => vi.useRealTimers());

const RECOMMENDING = [{ ...OPTIONS[0], recommended: true }, OPTIONS[1]];
const escalating = (more) => always({ type: "ask_human", prompt: "What now?", ...more });
const resultOf = (decision) => decision.optionId ?? decision.text ?? decision.type;

test.each([
  [undefined, { options: RECOMMENDING }, undefined, "retry"],
  [undefined, { options: RECOMMENDING, risk: "high" }, undefined, "deny"],
  [undefined, { options: [{ ...RECOMMENDING[0], risk: "high" }] }, undefined, "deny"],
  [undefined, { options: RECOMMENDING }, "undecided", "deny"],
  [undefined, { options: RECOMMENDING }, "ceiling", "deny"],
  [undefined, { options: OPTIONS }, undefined, "deny"],
  [undefined, { fallback: "continue" }, undefined, "Continue."],
  [undefined, { fallback: "continue", risk: "high" }, undefined, "deny"],
  [undefined, { fallback: "continue" }, "undecided", "deny"],
  ["continue-on-recommended", { options: RECOMMENDING, risk: "critical" }, "ceiling", "retry"],
  ["continue-on-recommended", { fallback: "continue" }, "undecided", "deny"],
  ["deny-all", { options: RECOMMENDING, risk: "low", fallback: "continue" }, undefined, "deny"],
])("the terminal policy %s on %j, cause %s, gives %s", async (policy, request, cause, expected) => {
  const { events, path } = listening();
  const options = { events, getTerminalPolicy: policy && (() => policy) };
  const decision = await new EscalationRoutingBrainArbiter(escalating({ cause }), options).decide(open(request));
  expect([resultOf(decision), path()]).toEqual([expected, [`terminal:${decision.type}!`]]);
});

describe("a person", () => {
  const interactive = (askHuman, more, inner = escalating()) =>
    new EscalationRoutingBrainArbiter(inner, { askHuman, getMode: () => "interactive", ...more });

  test.each([
    [{ optionId: "stop" }, choice(), "stop"],
    [{ optionId: "stop", deny: true }, choice(), "deny"],
    [{ optionId: "other" }, choice(), "deny"],
    [{ text: "whatever" }, choice(), "deny"],
    [{ text: "Wait a day" }, open(), "Wait a day"],
    [{}, open(), "deny"],
  ])("who answers %j", async (answer, request, expected) => {
    expect(resultOf(await interactive(async () => answer).decide(request))).toBe(expected);
  });

  test("is not asked in headless mode, against the request's wish, or about what is settled", async () => {
    const askHuman = vi.fn();
    const denial = { type: "deny", reason: "settled" };
    await interactive(askHuman, { getMode: undefined }).decide(choice());
    await interactive(askHuman).decide(choice({ allowHumanEscalation: false }));
    await new HumanEscalatingBrainArbiter(escalating(), askHuman).decide(choice({ allowHumanEscalation: false }));
    expect(await interactive(askHuman, {}, always(denial)).decide(choice())).toBe(denial);
    expect(askHuman).not.toHaveBeenCalled();
  });

  test("has two minutes, and then the terminal policy decides", async () => {
    vi.useFakeTimers();
    const { events, path } = listening();
    const decision = interactive(hanging, { events }).decide(choice({ options: RECOMMENDING }));
    await vi.advanceTimersByTimeAsync(119_999);
    expect(path()).toEqual([]);
    await vi.advanceTimersByTimeAsync(1);
    expect([resultOf(await decision), path()]).toEqual(["retry", ["human:error", "terminal:answer!"]]);
  });

  test("has no limit with a timeout of 0", async () => {
    vi.useFakeTimers();
    const tomorrow = () => new Promise((resolve) => setTimeout(resolve, 86_400_000, { optionId: "stop" }));
    const decision = interactive(tomorrow, { timeoutMs: 0 }).decide(choice());
    await vi.advanceTimersByTimeAsync(86_400_000);
    expect(resultOf(await decision)).toBe("stop");
  });

  test("is always asked by the arbiter without a mode, where silence denies", async () => {
    const decide = (askHuman) =>
      new HumanEscalatingBrainArbiter(escalating(), askHuman, { timeoutMs: 1 }).decide(
        choice({ options: RECOMMENDING }),
      );
    expect(resultOf(await decide(async () => ({ optionId: "stop" })))).toBe("stop");
    expect(resultOf(await decide(hanging))).toBe("deny");
  });
});

describe("the terminal prompt", () => {
  async function type(lines, escalation) {
    let screen = "";
    const ask = askAtTerminal({ write: (text) => (screen += text), lines: () => lines });
    return { answer: await ask({ prompt: "What now?", ...escalation }), screen };
  }

  test.each([
    [["2"], OPTIONS, { optionId: "stop" }],
    [["yes", "7", " retry "], OPTIONS, { optionId: "retry" }],
    [[""], RECOMMENDING, { deny: true }],
    [["No"], undefined, { deny: true }],
    [["Wait a day"], undefined, { text: "Wait a day" }],
    [[], OPTIONS, { deny: true }],
  ])("reads %j", async (lines, options, expected) => {
    expect((await type(lines, { options })).answer).toMatchObject(expected);
  });

  test("numbers the options, and shows control characters as spaces", async () => {
    const { screen } = await type(["1"], { prompt: "Wipe\u001b[2J?", options: RECOMMENDING });
    expect(screen).toMatch(/^Wipe \[2J\?\n {2}1\. \[retry\] Try again \(recommended\)\n {2}2\. \[stop\] Give up\n/);
  });
});

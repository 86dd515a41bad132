import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  createAutonomyBrain,
  createCouncilBrainArbiter,
  extractConfidence,
  isNonAnswer,
  parseFreeTextDecision,
  parseOptionDecision,
} from "../../src/brain/index.ts";
import { NONE, REFUSED, RETRY, STOP, WITH_OPTIONS, WITHOUT_OPTIONS } from "./replies.ts";
import { choice, listening, model, OPTIONS, open } from "./support.ts";

describe.each([
  ["with options", choice(), WITH_OPTIONS],
  ["without options", open(), WITHOUT_OPTIONS],
])("%s and a confidence floor of 0.6", (_, request, replies) => {
  test.each(replies)("one model's reply %j", async (reply, expected) => {
    const brain = createAutonomyBrain({ targets: [model("a", reply)], minConfidence: 0.6 });
    expect(await brain.decide(request)).toMatchObject(expected);
  });

  test.each(replies)("a council's seats read %j the same way", async (reply, expected) => {
    const { events, votes } = listening();
    const voters = [model("a", reply), model("b", reply)];
    const decision = await createCouncilBrainArbiter({ voters, events, minConfidence: 0.6 }).decide(request);
    const vote = expected === REFUSED ? "council_refuse" : (expected.optionId ?? expected.text);
    expect(votes.map((ballot) => ballot.choice)).toEqual([vote, vote]);
    expect(decision.type).toBe(expected === NONE ? "ask_human" : expected.type);
  });
});

test("an option quoted inside prose is never chosen", () => {
  const prose = fc.string({ minLength: 1 }).filter((text) => /[a-z]/i.test(text));
  fc.assert(
    fc.property(prose, fc.string(), fc.constantFrom('{"optionId":"retry"}', "[retry]"), (before, after, quoted) => {
      expect(parseOptionDecision(`${before} ${quoted} ${after}`, OPTIONS)).toBeNull();
    }),
  );
});

test("no beginning of a whole reply is a decision, even if the server calls it whole", () => {
  const whole = '{"optionId":"retry","decision":"Go on","rationale":"a {brace} and a \\"quote\\""}';
  expect(parseOptionDecision(whole, OPTIONS)).toMatchObject(RETRY);
  for (let length = 0; length < whole.length; length++) {
    expect(parseOptionDecision(whole.slice(0, length), OPTIONS)).toBeNull();
    expect(parseFreeTextDecision(whole.slice(0, length))).toBeNull();
  }
});

test("a reply may hold 16 KiB, and its thinking does not count", () => {
  const padded = (bytes) => JSON.stringify({ optionId: "stop", rationale: "x".repeat(bytes) });
  expect(parseOptionDecision(padded(16_400), OPTIONS)).toBeNull();
  expect(parseOptionDecision(`<think>${"y".repeat(50_000)}</think>${padded(16_000)}`, OPTIONS)).toMatchObject(STOP);
});

test("free text comes from the envelope, or from bare prose", () => {
  const envelope = { decision: "Ship it", rationale: "green", confidence: 0.9 };
  expect(parseFreeTextDecision(JSON.stringify(envelope))).toEqual(envelope);
  expect(parseFreeTextDecision("  Ship it\n")).toEqual({ decision: "Ship it" });
  expect(parseFreeTextDecision('{"type":"deny","reason":"no"}')).toBeNull();
});

test.each([
  ['{"confidence":0}', 0],
  ['```json\n{"confidence":0.75}\n```', 0.75],
  ['{"confidence":75}', undefined],
  ['{"confidence":"0.5"}', undefined],
  ["confidence: 0.5", undefined],
])("the confidence of %j is %s", (reply, expected) => {
  expect(extractConfidence(reply)).toBe(expected);
});

test.each([
  ["...", true],
  ["There is not enough context here", true],
  ["I am UNABLE TO DETERMINE that", true],
  ["The cause is unclear, sorry", true],
  ["Please clarify the goal", true],
  ["I need more details", true],
  ["As an AI, I have no view", true],
  ["Rename the unclear variable", false],
  ["Use it as an aid", false],
  ["停止", false],
])("%j declines to decide: %s", (text, expected) => {
  expect(isNonAnswer(text)).toBe(expected);
});

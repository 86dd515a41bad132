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
import { choice, listening, model, OPTIONS, open } from "./support.ts";

const NONE = { type: "deny", kind: "unparseable" };
const STOP = { type: "answer", optionId: "stop", text: "Give up" };
const RETRY = { type: "answer", optionId: "retry" };
const REFUSED = { type: "deny", kind: "refused", reason: "would erase data" };

const WITH_OPTIONS = [
  ['{"optionId":"stop","rationale":"retry cannot help"}', { ...STOP, rationale: "retry cannot help" }],
  ['```json\n{"optionId":"stop","rationale":"retry cannot help"}\n```', STOP],
  ['{"optionId":"Retry"}', NONE],
  ['{"optionId":"retry_all"}', NONE],
  ['{"optionId":" retry"}', NONE],
  ['{"optionId":1}', NONE],
  ['{"optionId":"Try again"}', NONE],
  ["Do not retry.", NONE],
  ["I would avoid [retry]", NONE],
  ["stop", NONE],
  ["[stop] - the disk is full", { ...STOP, rationale: "the disk is full" }],
  ["[retry] would be reckless, so [stop]", NONE],
  ["[retry] - or rather [stop]", NONE],
  ['<think>maybe {"optionId":"retry"}</think>{"optionId":"stop"}', STOP],
  ['<thinking>hm</thinking>\n```\n{"optionId":"stop"}\n```', STOP],
  ['<think>perhaps {"optionId":"retry"}', NONE],
  ['The log says {"optionId":"retry"} but I disagree.', NONE],
  ['Here you are:\n```json\n{"optionId":"retry"}\n```', NONE],
  ['{"optionId":"stop"}{"optionId":"retry"}', NONE],
  ['{"optionId":"stop","optionId":"retry"}', NONE],
  ['{"optionId":"stop","option\\u0049d":"retry"}', NONE],
  ['[{"optionId":"retry"}]', NONE],
  ['{"optionId":"retry","confidence":0.2}', NONE],
  ['{"optionId":"retry","confidence":"0.2"}', NONE],
  ['{"optionId":"retry","confidence":20}', NONE],
  ['{"optionId":"retry","confidence":0.6}', RETRY],
  ['{"optionId":"retry"}', RETRY],
  ['{"optionId":"retry","decision":"insufficient evidence"}', NONE],
  ['{"type":"deny","reason":"would erase data"}', REFUSED],
  ['{"type":"deny","reason":"would erase data","optionId":"retry"}', REFUSED],
  ['{"type":"deny"}', NONE],
  [{ text: '{"optionId":"retry"}', stopReason: "max_tokens" }, NONE],
  [{ text: '{"optionId":"retry"}', stopReason: "tool_use" }, NONE],
];

const WITHOUT_OPTIONS = [
  ['{"type":"deny","reason":"would erase data"}', REFUSED],
  [{ text: '{"decision":"Delete the', stopReason: "max_tokens" }, NONE],
  [{ text: "Delete the", stopReason: "max_tokens" }, NONE],
  ['{"decision":"Delete the', NONE],
  ["{}", NONE],
  ["null", NONE],
  ['{"decision":true}', NONE],
  ["", NONE],
  [" \n\t", NONE],
  ['{"decision":"insufficient evidence"}', NONE],
  ["I don’t know", NONE],
  ["Not sure.", NONE],
  ['{"decision":"Rewrite the unclear error text"}', { type: "answer", text: "Rewrite the unclear error text" }],
  ['{"decision":"Stop.","rationale":"cause unclear"}', { type: "answer", text: "Stop.", rationale: "cause unclear" }],
  ["Roll the release back.", { type: "answer", text: "Roll the release back." }],
  [{ text: "I can't help with that.", stopReason: "refusal" }, NONE],
  [{ text: "Go ahead.", stopReason: "refusal" }, NONE],
];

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

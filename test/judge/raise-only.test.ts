import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { askJudge } from "../../src/hook/stages/judge.ts";
import { DECISIONS, rank, TIERS, verdictOf } from "../../src/hook/verdict.ts";
import { judged } from "../support/judged.ts";
import { failure } from "../support/system-one.ts";

const share = fc.double({ min: 0, max: 1, noNaN: true });
const json = (body) => () => Response.json(body);

/** Each reply comes with the tier that it may raise to: none for a failure, any for an answer of arbitrary shape. */
const replies = fc.oneof(
  fc.tuple(fc.integer({ min: 0, max: 3 }), fc.option(share), fc.boolean()).map(([level, confidence, isSure]) => ({
    reply: () => ({ risk_tier: level, confidence: isSure ? 0.9 : confidence }),
    says: isSure || confidence >= 0.7 ? TIERS[level + 1] : "none",
  })),
  fc
    .integer({ min: 300, max: 599 })
    .filter((status) => status !== 304)
    .map((status) => ({ reply: () => failure(status), says: "none" })),
  fc.string().map((text) => ({ reply: () => new Response(text), says: "none" })),
  fc.jsonValue().map((body) => ({ reply: json(body), says: "none" })),
  fc
    .record({
      score: fc.oneof(fc.double(), fc.jsonValue()),
      confidence: fc.oneof(share, fc.jsonValue()),
      probabilities: fc.option(fc.dictionary(fc.constantFrom("0", "3", "9"), share)),
    })
    .map((risk_tier) => ({ reply: json({ answers: { risk_tier } }) })),
);

test("whatever the judge says the verdict is no milder, and when it fails the verdict is the same", async () => {
  let current;
  const box = judged(() => current());
  const context = {
    host: "native",
    deadline: Number.POSITIVE_INFINITY,
    settings: await box.settings(),
    call: { actions: [{ kind: "shell", command: "run" }] },
  };
  let raises = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...TIERS), replies, async (tier, { reply, says }) => {
      current = reply;
      rmSync(box.userFile("typesafe-health.json"), { force: true });
      const local = verdictOf([{ rule: "sample", tier, reason: "a reason" }]);
      const verdict = await askJudge(structuredClone(local), context);

      expect(DECISIONS.indexOf(verdict.decision)).toBeGreaterThanOrEqual(DECISIONS.indexOf(local.decision));
      expect(verdict.findings).toEqual(expect.arrayContaining(local.findings));
      if (says) expect(verdict.tier).toBe(tier !== "none" && rank(says) > rank(tier) ? says : tier);
      if (rank(verdict.tier) <= rank(tier)) expect(verdict).toEqual(local);
      else raises += Number(verdict.raisedByJudge);
    }),
  );
  expect(raises).toBeGreaterThan(0);
});

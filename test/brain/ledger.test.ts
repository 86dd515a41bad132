import { describe, expect, test } from "vitest";
import { BrainDecisionLedger } from "../../src/brain/index.ts";
import { always, listening, open } from "./support.ts";

const ANSWER = { type: "answer", optionId: "retry", text: "Try again" };
const MINUTE = 60_000;
const like = (number, more) => open({ id: `r${number}`, question: `Retry job-${number}?`, ...more });

/** A ledger of like answers a minute apart, oldest first: "f" failed, "s" succeeded, "?" unknown, "d" was denied. */
async function ledgerOf(history, options) {
  const clock = { now: 0 };
  const ledger = new BrainDecisionLedger({ now: () => clock.now, ...options });
  for (const [index, mark] of [...history].entries()) {
    await ledger.record(like(index), mark === "d" ? { type: "deny", reason: "no" } : ANSWER);
    if ("fs".includes(mark)) await ledger.recordOutcome(`r${index}`, mark === "f" ? "failure" : "success");
    clock.now += MINUTE;
  }
  const denies = async (request = like(99), rules = {}) =>
    (await ledger.guard(always(ANSWER), rules).decide(request)).type === "deny";
  return { ledger, clock, denies };
}

test("the digest lists the last five like decisions, newest first, and the totals", async () => {
  const { ledger } = await ledgerOf("ffs?df");
  expect(ledger.digestFor(like(99)).split("\n")).toEqual([
    "- 1 min ago: answered [retry]; outcome: failure",
    "- 2 min ago: denied",
    "- 3 min ago: answered [retry]",
    "- 4 min ago: answered [retry]; outcome: success",
    "- 5 min ago: answered [retry]; outcome: failure",
    "In all: 6 decided, 1 succeeded, 3 failed.",
  ]);
  expect(ledger.digestFor(open())).toBeUndefined();
});

describe("the guard", () => {
  test.each([
    ["ff", false],
    ["fff", true],
    ["sf?fdf?", true],
    ["ffsf", false],
    ["fffs", false],
  ])("after %j denies: %s", async (history, expected) => {
    expect(await (await ledgerOf(history)).denies()).toBe(expected);
  });

  test("asks no other tier, and is traced", async () => {
    const { ledger } = await ledgerOf("fff");
    const { events, path } = listening();
    const inner = always(ANSWER);
    await ledger.guard(inner, { events }).decide(like(99));
    expect([inner.asked, path()]).toEqual([[], ["ledger-guard:deny!"]]);
  });

  test("holds only for the same source and wording, and can be switched off", async () => {
    const { denies } = await ledgerOf("fff");
    expect(await denies(like(99, { question: "RETRY   build#7?" }))).toBe(true);
    expect(await denies(like(99, { question: "Skip job-1?" }))).toBe(false);
    expect(await denies(like(99, { source: "user" }))).toBe(false);
    expect(await denies(like(99), { autoDenyAfterFailures: 0 })).toBe(false);
  });

  test("expires after an hour, and its own denials do not prolong it", async () => {
    const { ledger, clock, denies } = await ledgerOf("fff");
    clock.now = 59 * MINUTE;
    expect(await denies()).toBe(true);
    await ledger.record(like(99), { type: "deny", reason: "guarded" });
    clock.now = 60 * MINUTE;
    expect(await denies()).toBe(false);
  });

  test("is lifted by a corrected outcome", async () => {
    const { ledger, denies } = await ledgerOf("fff");
    await ledger.recordOutcome("r2", "success");
    expect(await denies()).toBe(false);
  });

  test("counts only the newest entries", async () => {
    expect(await (await ledgerOf("fff", { maxMemoryEntries: 5 })).denies()).toBe(false);
  });
});

test("an id that is used again does not inherit the earlier outcome", async () => {
  const { ledger } = await ledgerOf("f");
  await ledger.record(like(0), ANSWER);
  expect(ledger.digestFor(like(0))).toContain("2 decided, 0 succeeded, 1 failed");
});

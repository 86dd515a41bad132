import fc from "fast-check";
import { expect, test } from "vitest";
import { admits, afterCall, IDLE, stateOf, withLease } from "../../src/judge/breaker.ts";
import { FAILURES } from "../../src/judge/failure.ts";

const POLICY = { failStreakLimit: 2, cooldownBaseMs: 60_000, cooldownCapMs: 900_000 };

function finish(health, failure, { admittedAt = health, now = 0 } = {}) {
  return afterCall(health, { admittedAt, caller: "risk", failure, ms: 1 }, POLICY, now);
}

const OPEN = finish(IDLE, "auth");

test("a success between two failures ends the streak", () => {
  expect(finish(finish(finish(IDLE, "server")), "server")).toMatchObject({ state: "idle", fail_streak: 1, calls: 3 });
});

test("an open breaker turns half-open when its cooldown ends, and not before", () => {
  expect([59_999, 60_000].map((now) => [stateOf(OPEN, now), admits(OPEN, now)])).toEqual([
    ["open", false],
    ["half-open", true],
  ]);
});

test("each failed probe doubles the cooldown, up to the cap", () => {
  let health = OPEN;
  const minutes = Array.from({ length: 1100 }, () => {
    health = finish(withLease(health, 1), "network");
    return health.cooldown_ms / 60_000;
  });
  expect([...minutes.slice(0, 5), minutes.at(-1)]).toEqual([2, 4, 8, 15, 15, 15]);
});

test("a probe has the breaker to itself until its lease ends", () => {
  const leased = withLease(OPEN, 63_000);
  expect([admits(leased, 62_999), admits(leased, 63_000)]).toEqual([false, true]);
});

test("a probe that times out hands the turn to the next caller, with no longer cooldown", () => {
  const after = finish(withLease(OPEN, 63_000), "abort", { now: 61_000 });
  expect([admits(after, 61_000), after.consecutive_trips]).toEqual([true, 1]);
});

test("a probe that outlived its lease decides nothing", () => {
  const [first, second] = [withLease(OPEN, 63_000), withLease(OPEN, 67_000)];
  for (const failure of [undefined, "auth"]) {
    const expected = { state: "half-open", lease_until: second.lease_until, consecutive_trips: 1 };
    expect(finish(second, failure, { admittedAt: first })).toMatchObject(expected);
  }
});

test("a success does not clear a streak that ended and began again while it was under way", () => {
  const admittedAt = finish(IDLE, "server", { now: 1 });
  const again = finish(finish(admittedAt), "server", { now: 2 });
  expect(finish(again, undefined, { admittedAt }).fail_streak).toBe(1);
});

test("however overlapping calls end, none undoes a failure, and they trip the breaker at most once", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(undefined, undefined, ...Object.keys(FAILURES))), (failures) => {
      failures.reduce((before, failure, now) => {
        const after = finish(before, failure, { admittedAt: IDLE, now });
        expect(after.fail_streak).toBeGreaterThanOrEqual(before.fail_streak);
        if (before.state === "open") {
          expect(after).toMatchObject({ state: "open", cooldown_until: before.cooldown_until, consecutive_trips: 1 });
        }
        return after;
      }, IDLE);
    }),
  );
});

// The circuit breaker as pure functions over its stored record. health-store.ts is the shell around them.
import * as v from "valibot";
import type { Typesafe } from "../config/typesafe.ts";
import { FAILURES, type Failure } from "./failure.ts";

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Time = v.pipe(
  v.string(),
  v.check((text) => !Number.isNaN(Date.parse(text))),
);

export const HealthSchema = v.object({
  schema_version: v.literal(1),
  state: v.picklist(["idle", "open", "half-open"]),
  fail_streak: Count,
  consecutive_trips: Count,
  cooldown_ms: Count,
  opened_at: v.optional(Time),
  cooldown_until: v.optional(Time),
  /** While half-open: until when the one probe has the breaker to itself. */
  lease_until: v.optional(Time),
  /** The last failure that counted. */
  failed_at: v.optional(Time),
  calls: v.optional(Count),
  last_class: v.string(),
  last_status: v.optional(Count),
  last_call: v.optional(v.object({ at: Time, caller: v.string(), status: v.optional(Count), ms: v.number() })),
});

export type Health = v.InferOutput<typeof HealthSchema>;
export type BreakerState = Health["state"];
export type BreakerPolicy = Pick<Typesafe, "failStreakLimit" | "cooldownBaseMs" | "cooldownCapMs">;

export const IDLE: Health = {
  schema_version: 1,
  state: "idle",
  fail_streak: 0,
  consecutive_trips: 0,
  cooldown_ms: 0,
  last_class: "none",
};

/** A finished call. */
export interface Outcome {
  /** The record as it was when the call was let through; for the half-open probe, with its lease. */
  admittedAt: Health;
  caller: string;
  failure?: Failure;
  status?: number;
  ms: number;
}

const iso = (time: number) => new Date(time).toISOString();
const isAhead = (time: string | undefined, now: number) => time !== undefined && Date.parse(time) > now;

export function stateOf(health: Health, now: number): BreakerState {
  return health.state === "open" && !isAhead(health.cooldown_until, now) ? "half-open" : health.state;
}

/** Whether a call may go out: always when idle, and when half-open unless another caller holds the lease. */
export function admits(health: Health, now: number): boolean {
  const state = stateOf(health, now);
  return state === "idle" || (state === "half-open" && !isAhead(health.lease_until, now));
}

export function withLease(health: Health, until: number): Health {
  return { ...health, state: "half-open", lease_until: iso(until) };
}

function tripped(health: Health, { cooldownBaseMs, cooldownCapMs }: BreakerPolicy, now: number): Health {
  const cooldown = Math.min(cooldownCapMs, cooldownBaseMs * 2 ** health.consecutive_trips);
  return {
    ...health,
    state: "open",
    consecutive_trips: health.consecutive_trips + 1,
    cooldown_ms: cooldown,
    opened_at: iso(now),
    cooldown_until: iso(now + cooldown),
  };
}

/** The record after a call. Calls overlap, so `health` may have moved on since this one was let through. */
export function afterCall(health: Health, outcome: Outcome, policy: BreakerPolicy, now: number): Health {
  const { admittedAt, caller, failure, status, ms } = outcome;
  const isProbe = admittedAt.state === "half-open" && health.lease_until === admittedAt.lease_until;
  const report = { last_class: failure ?? "none", last_status: status };
  const tally = { calls: (health.calls ?? 0) + 1, last_call: { at: iso(now), caller, status, ms } };
  const current: Health = { ...health, ...tally, lease_until: isProbe ? undefined : health.lease_until };

  if (!failure) {
    // A success says nothing about a failure that came after it set out, and that failure stays the last call on record.
    const nothingFailedSince =
      health.failed_at === admittedAt.failed_at && health.fail_streak === admittedAt.fail_streak;
    const closes = isProbe || (health.state === "idle" && nothingFailedSince);
    return closes ? { ...IDLE, ...tally, ...report } : { ...current, last_call: health.last_call };
  }
  const effect = FAILURES[failure].breaker;
  if (effect === "spares") return { ...current, ...report };
  const failed = { ...current, ...report, fail_streak: health.fail_streak + 1, failed_at: iso(now) };
  // Calls that were under way when the breaker opened belong to the same trip, and do not double the cooldown.
  const opens = health.state === "idle" && (effect === "trips" || failed.fail_streak >= policy.failStreakLimit);
  return isProbe || opens ? tripped(failed, policy, now) : failed;
}

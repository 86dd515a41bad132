import type { CallSite } from "../config/typesafe.ts";

export type Caller = CallSite | "probe";

/** Each lane has a breaker record and a call bucket of its own, so none can open, clear, drain or refund another. */
export const LANES = ["enforcement", "goal", "probe"] as const;
export type Lane = (typeof LANES)[number];

export const LANE_OF: Record<Caller, Lane> = {
  risk: "enforcement",
  reviewer: "enforcement",
  planner: "enforcement",
  goalCoverage: "goal",
  probe: "probe",
};

/** Counts calls against `maxCalls`. A command has one for its run; a server keeps one and restarts a lane per run. */
export interface Buckets {
  /** Counts one call, unless the lane has had `maxCalls` already. */
  take(lane: Lane, maxCalls: number): boolean;
  used(lane: Lane): number;
  restart(lane: Lane): void;
}

export function createBuckets(): Buckets {
  const used = { enforcement: 0, goal: 0, probe: 0 };
  return {
    take(lane, maxCalls) {
      if (used[lane] >= maxCalls) return false;
      used[lane]++;
      return true;
    },
    used: (lane) => used[lane],
    restart(lane) {
      used[lane] = 0;
    },
  };
}

import type { EngineName } from "../../config/workflow.ts";
import type { Context } from "../context.ts";
import type { Usage } from "../engines/call.ts";
import type { Unit, WorkflowState } from "../state/schema.ts";
import type { Arbiter } from "./arbiter.ts";
import type { RunBranch } from "./branch.ts";
import type { Worktrees } from "./worktrees.ts";

type Phase = "preparing" | "working" | "checking" | "reviewing" | "merging" | "sent back" | "done" | "blocked";

export type RunEvent =
  | { kind: "start"; branch: string; engine: EngineName; units: Pick<Unit, "name" | "status">[] }
  | { kind: "unit"; unit: string; phase: Phase; detail?: string }
  /** What the planner or the brain decided. */
  | { kind: "decision"; summary: string }
  /** Every unit is done, and the goal is being checked. */
  | { kind: "goal" };

/** One run of `vf orchestrate`, which holds the repository's lock. */
export interface Run extends Context {
  state: WorkflowState;
  /** For units that name no engine. */
  engine: EngineName;
  branch: RunBranch;
  worktrees: Worktrees;
  arbiter: Arbiter;
  emit(event: RunEvent): void;
  /** Writes `state` to its file. */
  save(): void;
}

const STATUS_IN: Record<Phase, Unit["status"]> = {
  preparing: "running",
  working: "running",
  "sent back": "running",
  checking: "verifying",
  reviewing: "verifying",
  merging: "verifying",
  done: "done",
  blocked: "blocked",
};

/** Moves a unit to a phase, in the state file first. */
export function enter(run: Run, unit: Unit, phase: Phase, detail?: string): void {
  if (unit.status !== STATUS_IN[phase]) {
    unit.status = STATUS_IN[phase];
    run.save();
  }
  run.emit({ kind: "unit", unit: unit.name, phase, detail });
}

/** Counts one start of an engine, if there was one. */
export function spend(resources: Unit["resources"], usage: Usage | undefined): void {
  if (!usage) return;
  resources.agents++;
  resources.tokens += usage.tokens;
  resources.cost_usd += usage.costUsd;
}

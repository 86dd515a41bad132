// The four things that would stall a run, as they are put to the brain.
import { count, listOf } from "../../text/phrases.ts";
import { goalOf, taskOf } from "../prompts.ts";
import type { Unit, WorkflowState } from "../state/schema.ts";

interface Choice {
  id: string;
  label: string;
  consequence: string;
}

/** Either choice leaves every check and review in force: one means more work, the other an honest stop. */
export interface Stall {
  /** The unit that it is about; undefined for the goal. */
  unit?: string;
  /** These two are matched by the heuristics, so they hold only vf's own words. */
  question: string;
  situation: string;
  /** What the models get besides. */
  evidence: string;
  goOn: Choice;
  stop: Choice;
}

const EVIDENCE_CHARACTERS = 3000;

function evidenceOf(state: WorkflowState, unit: Unit | undefined, findings: string): string {
  const parts = { Goal: goalOf(state), Unit: unit && taskOf(unit), Findings: findings };
  return Object.entries(parts)
    .flatMap(([title, text]) => (text ? `${title}: ${text.slice(0, EVIDENCE_CHARACTERS).toWellFormed()}` : []))
    .join("\n\n");
}

export function exhaustedStall(state: WorkflowState, unit: Unit, attempts: number, findings: string): Stall {
  return {
    unit: unit.name,
    question: "A unit has failed every attempt. Should it get a retry?",
    situation: `Its attempts are exhausted (${attempts} made).`,
    evidence: evidenceOf(state, unit, findings),
    goOn: { id: "retry", label: "Try again", consequence: "The engine gets another round of attempts" },
    stop: { id: "give_up", label: "Give the unit up", consequence: "It is reported as blocked, and the rest go on" },
  };
}

export function conflictStall(state: WorkflowState, unit: Unit, findings: string): Stall {
  return {
    unit: unit.name,
    question: "A unit's passed work has a merge conflict with other units' work. How should that be settled?",
    situation: "The run's branch is unharmed, and the unit's own work is kept.",
    evidence: evidenceOf(state, unit, findings),
    goOn: {
      id: "resolve",
      label: "Have the engine resolve the conflict",
      consequence: "The result is checked and reviewed again before it is merged",
    },
    stop: { id: "leave", label: "Leave it to a person", consequence: "It is reported as blocked, and the rest go on" },
  };
}

export function deadlockStall(state: WorkflowState, unit: Unit, waiting: readonly Unit[]): Stall {
  const names = listOf(waiting.map(({ name }) => name));
  return {
    unit: unit.name,
    question: "The run is in a deadlock. What should become of the units that are waiting?",
    situation: `${count(waiting.length, "unit")} cannot start, behind a failed unit.`,
    evidence: evidenceOf(state, unit, `${unit.reason}\n\nWaiting for it: ${names}`),
    goOn: { id: "retry", label: "Try the failed unit again", consequence: "The others start only if it passes" },
    stop: { id: "skip", label: "Skip the waiting units", consequence: "They are reported as blocked" },
  };
}

export function unmetGoalStall(state: WorkflowState, findings: string): Stall {
  return {
    question: "Every unit is done, but the check did not find the goal complete. Is more work worthwhile?",
    situation: "All the work so far has passed its checks and reviews.",
    evidence: evidenceOf(state, undefined, findings),
    goOn: {
      id: "continue",
      label: "Add a unit for what is missing",
      consequence: "It is checked and reviewed like the others, and the goal is checked again",
    },
    stop: { id: "stop", label: "End the run", consequence: "The goal is reported as partly met" },
  };
}

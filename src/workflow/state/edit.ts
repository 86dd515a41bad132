import { existsSync } from "node:fs";
import { isAbsolute, normalize } from "node:path";
import * as v from "valibot";
import { repositoryRoot } from "../../config/paths.ts";
import type { Settings } from "../../config/settings.ts";
import { withoutGitLocation } from "../../state/git.ts";
import { listOf } from "../../text/phrases.ts";
import { Problem } from "../../text/problem.ts";
import { engineNamed } from "../engines/choose.ts";
import { commitOf } from "../git.ts";
import { holdingState, readState, requireState, statePath, writeState } from "./file.ts";
import { findUnit, inWaves } from "./graph.ts";
import { newUnit, StateSchema, type Unit, type WorkflowState } from "./schema.ts";

interface GoalRequest {
  goal: string;
  criteria?: string[];
  /** Start afresh although there is a state file. */
  force?: boolean;
}

interface UnitRequest {
  name: string;
  spec?: string;
  dependsOn?: string[];
  scope?: string[];
  engine?: string;
  /** Commands that must succeed for this unit, besides the project's checks. */
  checks?: string[];
}

export function requireText(text: string, what: string): string {
  if (text.trim() === "") throw new Problem(`${what} is empty`);
  return text;
}

export function initState(settings: Settings, { goal, criteria, force }: GoalRequest): Promise<WorkflowState> {
  requireText(goal, "the goal");
  return holdingState(settings, async () => {
    if (!force && existsSync(statePath(settings))) {
      const current = readState(settings)?.goal;
      throw new Problem(`there is a goal already ("${current}"); --force replaces it and its units`);
    }
    const id = `${new Date().toISOString().slice(0, 10)}-${crypto.randomUUID().slice(0, 6)}`;
    const { projectRoot: cwd, env } = settings;
    const head = repositoryRoot(cwd) && (await commitOf({ cwd, env: withoutGitLocation(env) }, "HEAD"));
    const state = v.parse(StateSchema, { task_id: id, goal, success_criteria: criteria, start_commit: head });
    writeState(settings, state);
    return state;
  });
}

function editUnits(settings: Settings, edit: (units: Unit[]) => Unit): Promise<Unit> {
  requireState(settings);
  return holdingState(settings, () => {
    const { outcome, ...state } = requireState(settings);
    const unit = edit(state.work_units);
    writeState(settings, state);
    return unit;
  });
}

function checkScope(prefix: string): string {
  if (isAbsolute(prefix) || /^\.\.(?:\/|$)/.test(normalize(prefix)) || prefix.includes("*")) {
    throw new Problem(`the scope "${prefix}" must be a file or folder named from the repository's root, with no *`);
  }
  return prefix;
}

export function addUnit(settings: Settings, request: UnitRequest): Promise<Unit> {
  const unit = newUnit({
    name: requireText(request.name, "the unit's name"),
    spec: request.spec,
    depends_on: request.dependsOn,
    scope: request.scope?.map(checkScope),
    engine: request.engine === undefined ? undefined : engineNamed(request.engine),
    acceptance_criteria: request.checks?.map((command, index) => ({
      id: `check-${index + 1}`,
      criterion: `\`${command}\` succeeds`,
      verification: requireText(command, "a check"),
    })),
  });
  return editUnits(settings, (units) => {
    if (units.some(({ name }) => name === unit.name)) throw new Problem(`there is a unit "${unit.name}" already`);
    units.push(unit);
    inWaves(units);
    return unit;
  });
}

/** Work that the unit has put on the run's branch stays there. */
export function removeUnit(settings: Settings, name: string): Promise<Unit> {
  return editUnits(settings, (units) => {
    const unit = findUnit(units, name);
    const waiting = units.filter((other) => other !== unit && other.depends_on?.includes(name));
    if (waiting.length > 0) {
      throw new Problem(`"${name}" is needed by ${listOf(waiting.map((other) => `"${other.name}"`))}`);
    }
    units.splice(units.indexOf(unit), 1);
    return unit;
  });
}

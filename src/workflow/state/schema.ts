import * as v from "valibot";

export const STATE_VERSION = 1;

const text = v.string("it must be text, in quotes");
const amount = v.optional(v.number("it must be a number"), 0);
const list = <T extends v.GenericSchema>(item: T) => v.array(item, "it must be a list, in square brackets");
const oneOf = <const T extends readonly string[]>(values: T) =>
  v.picklist(values, `it must be one of ${values.join(", ")}`);
/** Keys that vf does not know survive a rewrite. */
const record = <T extends v.ObjectEntries>(entries: T) =>
  v.looseObject(entries, (issue) => (issue.input === undefined ? "it is missing" : "it must be an object, in braces"));

const gate = v.optional(oneOf(["pass", "fail", "running", "pending"]), "pending");
const commit = v.pipe(text, v.regex(/^[0-9a-f]{40,64}$/, "it must be a full commit id"));
/** Never one of the user's own branches, whatever the file says. */
const branch = v.pipe(text, v.regex(/^vf\/[\w-]+$/, "it must be a branch under vf/"));

const resources = v.optional(record({ agents: amount, tokens: amount, cost_usd: amount, wall_seconds: amount }), {});

const CriterionSchema = record({
  criterion: text,
  /** A command that succeeds when the criterion holds. */
  verification: v.optional(text),
  priority: v.optional(oneOf(["MUST", "SHOULD", "NICE"])),
});

const UnitSchema = record({
  name: v.pipe(text, v.regex(/\S/, "it is empty")),
  spec: v.optional(text),
  scope: v.optional(list(text)),
  depends_on: v.optional(list(text)),
  engine: v.optional(text),
  acceptance_criteria: v.optional(list(CriterionSchema)),
  status: v.optional(oneOf(["pending", "running", "verifying", "done", "blocked"]), "pending"),
  confidence: amount,
  gates: v.optional(record({ build: gate, lint: gate, test: gate, review: gate }), {}),
  resources,
  evidence: v.optional(list(v.unknown())),
  /** Who gave the last review's verdict, and what the judge had to do with it. */
  review: v.optional(record({ by: text })),
  /** Its passed work. Recorded before the run's branch moves, so that a crash in between loses nothing. */
  commit: v.optional(commit),
  /** Why it is blocked. */
  reason: v.optional(text),
  /** Where a blocked unit's last attempt is kept. */
  kept_branch: v.optional(branch),
});

export const StateSchema = record({
  version: v.optional(v.number("it must be a number"), STATE_VERSION),
  task_id: v.optional(text, "task"),
  goal: v.pipe(text, v.regex(/\S/, "it is empty")),
  success_criteria: v.optional(list(text), []),
  /** HEAD when the goal was recorded: `vf verify --goal-eval` looks at everything since. */
  start_commit: v.optional(commit),
  work_units: v.optional(list(UnitSchema), []),
  /** What the checks of the whole goal have used. */
  goal_checks: resources,
  totals: v.optional(
    record({ units: amount, done: amount, tokens: amount, cost_usd: amount, wall_seconds: amount }),
    {},
  ),
  /** The branch that passed work goes to, and the commit it started from. */
  run: v.optional(record({ branch, base: commit })),
  /** How the last run ended. Absent while one is going, after one was killed, and once the units are edited. */
  outcome: v.optional(record({ goal: oneOf(["met", "partial", "blocked"]), reasons: list(text), at: text })),
});

export type Unit = v.InferOutput<typeof UnitSchema>;
export type WorkflowState = v.InferOutput<typeof StateSchema>;
export type GoalStatus = NonNullable<WorkflowState["outcome"]>["goal"];

export function newUnit(fields: v.InferInput<typeof UnitSchema>): Unit {
  return v.parse(UnitSchema, fields);
}

import type { Env } from "../config/paths.ts";
import { type Budget, createBudget, type LimitReached } from "./budget.ts";
import { harmOf, isPlain } from "./effect.ts";
import { type HostFacts, hostRunBy } from "./host-facts.ts";
import type { Outcome, Step } from "./loss/index.ts";
import type { Policy } from "./policy/policy.ts";
import { programsOf } from "./shell/index.ts";
import type { Invocation } from "./shell/invocation.ts";
import type { ToolCall } from "./tool-call.ts";
import { onlyReads, PROGRAMS } from "./tools/programs.ts";
import { isNamed, recordsOf } from "./tools/records.ts";
import { matchesOf } from "./tools/rules.ts";
import { ANY_HOST, ANY_PROGRAM, type Tool } from "./tools/tool.ts";
import { type Finding, findingOf, type Verdict, verdictOf } from "./verdict.ts";

export interface AnalysisOptions {
  env: Env;
  hosts: readonly HostFacts[];
  policy: Policy;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

/** How much there is to match. The rules for every program are paid for with the program, and a reader's end early. */
function patternsIn(records: Iterable<Tool>): number {
  const perRule = [...records].some(({ reads }) => reads === true) ? 1 / 4 : 2;
  let patterns = 0;
  for (const { names, rules = [] } of records) {
    for (const { when = [], uses = {} } of names[0] === ANY_PROGRAM ? [] : rules) {
      patterns += perRule + [when].flat().length + Object.keys(uses).length / 2;
    }
  }
  return patterns;
}

/** What the rules make of each invocation. The list is cut short at a limit. */
function stepsOf(
  invocations: readonly Invocation[],
  own: readonly Tool[],
  hosts: readonly HostFacts[],
  budget: Budget,
): Step[] {
  const steps: Step[] = [];
  budget.within(0.6, () => {
    for (const invocation of invocations) {
      const { program } = invocation;
      const builtIn = [
        ...recordsOf(program, invocation.args),
        ...(hostRunBy(program, hosts) ? recordsOf(ANY_HOST) : []),
      ];
      const records = new Set([...builtIn, ...own.filter((record) => isNamed(record, program))]);
      budget.spend("pattern", patternsIn(records) * (1 + invocation.args.length / 16));
      const amongHosts = { ...invocation, hosts };
      steps.push({ invocation, matches: [...records].flatMap((record) => matchesOf(record, amongHosts)) });
    }
  });
  return steps;
}

function plainOutcome({ invocation, matches }: Step): Outcome {
  const findings = matches.flatMap(({ rule, effect }) => (isPlain(effect) ? findingOf(rule, harmOf(effect)) : []));
  return { invocation, effects: matches.map(({ effect }) => effect), findings };
}

function limitFinding({ limit, message }: LimitReached): Finding {
  if (limit === "time") return { rule: "hook.deadline", tier: "high", reason: `${message}, so it assumes a loss` };
  const tier = limit === "work" ? "high" : "critical";
  return { rule: "hook.limit", tier, reason: `${message}, so it cannot be checked; split it up` };
}

/** The guard's verdict, before any judge, approval or brain. It reads the disk and asks git, and changes nothing. */
export async function analyse(call: ToolCall, options: AnalysisOptions): Promise<Verdict> {
  const { env, hosts, policy, deadline } = options;
  const budget = createBudget(deadline);
  const invocations = programsOf(call, { env, programs: PROGRAMS }, budget);
  const steps = stepsOf(invocations, policy.rules, hosts, budget);
  const outcomes = steps.every(({ matches }) => matches.every(({ effect }) => isPlain(effect)))
    ? steps.map(plainOutcome)
    : await (await import("./loss/index.ts")).weigh(steps, {
        cwd: call.cwd,
        env,
        hosts,
        budget,
        listsAll: policy.undo,
      });

  const findings = outcomes.flatMap(({ invocation, effects, findings }) =>
    effects.length > 0 ? policy.review(findings, invocation, effects, budget) : [],
  );
  findings.push(...policy.reviewCall(budget.reached ? [limitFinding(budget.reached)] : [], call));
  return verdictOf(findings, invocations, invocations.every(onlyReads) ? "none" : "low");
}

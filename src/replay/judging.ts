import type { Exception } from "../config/hooks.ts";
import type { Env } from "../config/paths.ts";
import { loadSettings } from "../config/settings.ts";
import { loadPolicy } from "../guard/policy/load.ts";
import { assessWithRemedy } from "../guard/policy/narrowest.ts";
import type { ToolCall } from "../guard/tool-call.ts";
import { type Decision, type Finding, rank } from "../guard/verdict.ts";
import { HOSTS } from "../hosts/index.ts";
import { exists } from "../state/exists.ts";

const ANALYSIS_MS = 9000;
const KEPT_VERDICTS = 4096;
const KEPT_FOLDERS = 64;
/** Left to itself, the collector lets the heap grow with the length of the run. */
const CALLS_PER_COLLECTION = 1000;

/** As much of a verdict as is counted. */
export interface Judged {
  decision: Decision;
  /** Those that stop it, the gravest first. */
  findings: Pick<Finding, "rule" | "tier" | "reason">[];
  exceptions: Exception[];
  folderIsGone: boolean;
}

/** Remembers what was worked out for the last `size` keys. */
function memory<K, V>(size: number): (key: K, work: () => V) => V {
  const known = new Map<K, V>();
  return (key, work) => {
    const value = known.get(key) ?? work();
    known.delete(key);
    if (known.set(key, value).size > size) known.delete(known.keys().next().value as K);
    return value;
  };
}

async function siteAt(cwd: string, env: Env) {
  const settings = await loadSettings(cwd, env);
  return { projectRoot: settings.projectRoot, policy: await loadPolicy(settings), isGone: !exists(cwd) };
}

/**
 * Gives the guard's own verdicts, under the settings of each call's folder. No judge or brain is asked and nothing is
 * written. The disk is taken not to change meanwhile, so a call that was made before is not judged again.
 */
export function createJudging(env: Env, onProblem: (problem: string) => void): (call: ToolCall) => Promise<Judged> {
  const sites = memory<string, ReturnType<typeof siteAt>>(KEPT_FOLDERS);
  const verdicts = memory<bigint, Promise<Judged>>(KEPT_VERDICTS);
  let judged = 0;

  async function judge(call: ToolCall): Promise<Judged> {
    if (++judged % CALLS_PER_COLLECTION === 0) Bun.gc(true);
    const { projectRoot, policy, isGone } = await sites(call.cwd, () => siteAt(call.cwd, env));
    for (const problem of [...policy.problems, ...(policy.untrusted ?? [])]) onProblem(problem);
    const deadline = performance.now() + ANALYSIS_MS;
    const options = { env, hosts: HOSTS, projectRoot, policy, deadline };
    const { verdict, remedy } = await assessWithRemedy(call, options);
    return {
      decision: verdict.decision,
      findings: verdict.findings
        .filter(({ tier }) => rank(tier) >= rank("high"))
        .map(({ rule, tier, reason }) => ({ rule, tier, reason })),
      exceptions: "exceptions" in remedy ? remedy.exceptions : [],
      folderIsGone: isGone,
    };
  }
  return (call) => verdicts(Bun.hash.wyhash(JSON.stringify([call.cwd, call.actions])), () => judge(call));
}

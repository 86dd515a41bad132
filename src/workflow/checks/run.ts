import { analyse } from "../../guard/analyse.ts";
import { loadPolicy } from "../../guard/policy/load.ts";
import { interrupts } from "../../guard/verdict.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Context } from "../context.ts";
import { runProcess, type Site, shellLine } from "../process.ts";
import { failureIn } from "./failure.ts";
import type { Check } from "./find.ts";
import { keepOutput } from "./outputs.ts";

export interface CheckResult extends Check {
  /** `refused`: the guard would not let it run. */
  status: "pass" | "fail" | "refused";
  ms: number;
  /** Why it did not pass, with the part of its output that names the failure. */
  reason?: string;
  /** The tests and errors that its output names. */
  failures?: string[];
  /** The file that holds its whole output, if it failed. */
  outputFile?: string;
}

const ANALYSIS_MS = 9000;

/** The guard sees the command first: nobody is watching, and an engine may have written the script it runs. */
export async function runCheck({ settings, workflow }: Context, site: Site, check: Check): Promise<CheckResult> {
  const { command } = check;
  const verdict = await analyse(
    { tool: "vf", cwd: site.cwd, actions: [{ kind: "shell", command }] },
    { env: site.env, hosts: HOSTS, policy: await loadPolicy(settings), deadline: performance.now() + ANALYSIS_MS },
  );
  if (interrupts(verdict)) {
    const reason = `the guard refused to run \`${command}\`: it ${verdict.findings[0]?.reason}`;
    return { ...check, status: "refused", ms: 0, reason };
  }
  const started = performance.now();
  const { failure, stdout } = await runProcess(shellLine(`exec 2>&1\n${command}`), {
    ...site,
    // Test runners that would otherwise watch for changes run once under CI.
    env: { CI: "1", ...site.env },
    timeoutSeconds: workflow.checkTimeoutSeconds,
  });
  const ms = Math.round(performance.now() - started);
  if (!failure) return { ...check, status: "pass", ms };
  const { excerpt, names } = failureIn(stdout, site.cwd);
  const outputFile = excerpt ? keepOutput(settings.projectRoot, stdout) : undefined;
  const reason = [`\`${command}\` ${failure}`, excerpt, outputFile && `The whole output is in ${outputFile}`];
  return { ...check, status: "fail", ms, reason: reason.filter(Boolean).join("\n"), failures: names, outputFile };
}

/** Runs them all, in order, so that one report names every failure. */
export async function runChecks(
  context: Context,
  site: Site,
  checks: readonly Check[],
  onResult?: (result: CheckResult) => void,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const check of new Map(checks.map((check) => [check.command, check])).values()) {
    const result = await runCheck(context, site, check);
    onResult?.(result);
    results.push(result);
  }
  return results;
}

/** Why the checks did not pass; empty if they did. */
export function failuresOf(results: readonly CheckResult[]): string {
  return results.flatMap(({ reason }) => reason ?? []).join("\n\n");
}

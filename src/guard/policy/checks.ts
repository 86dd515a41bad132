// Checking the settings where it takes knowledge of the rules: the ids that they name, and their examples.
import { settingsProblems } from "../../config/problems.ts";
import type { Settings } from "../../config/settings.ts";
import { analyse } from "../analyse.ts";
import type { Verdict } from "../verdict.ts";
import { exceptionApplies, toRule } from "./command-pattern.ts";
import { effectiveSettings } from "./effective.ts";
import { loadPolicy } from "./load.ts";
import { DEFAULT_POLICY } from "./policy.ts";

const EXAMPLE_MS = 9000;

export async function guardProblems(settings: Settings): Promise<string[]> {
  return [...new Set([...settingsProblems(settings), ...(await loadPolicy(settings)).problems])];
}

/**
 * Analyses each example as if it were run at the project's root. A project's exceptions are tried whether or not they
 * are trusted, so that they can be checked first; nothing is run.
 */
export async function tryExamples(settings: Settings) {
  const trusting = { ...settings, env: { ...settings.env, VF_TRUST_PROJECT: "1" } };
  const { rules, exceptions, anchors } = await effectiveSettings(trusting);
  const policy = { ...DEFAULT_POLICY, rules: rules.map((rule) => toRule(rule, anchors)) };
  const results = [];
  for (const entry of [...rules, ...exceptions]) {
    const of = "id" in entry ? `${entry.scope}.${entry.id}` : `${entry.scope} exception "${entry.command}"`;
    const applies = ({ findings, invocations }: Verdict) =>
      "id" in entry
        ? findings.some(({ rule }) => rule === of)
        : invocations.some((one) => exceptionApplies(entry, one, anchors));
    for (const expected of ["match", "pass"] as const) {
      for (const command of entry.examples?.[expected] ?? []) {
        const verdict = await analyse(
          { tool: "example", cwd: settings.projectRoot, actions: [{ kind: "shell", command }] },
          { env: settings.env, hosts: [], policy, deadline: performance.now() + EXAMPLE_MS },
        );
        results.push({ of, command, expected, ok: applies(verdict) === (expected === "match") });
      }
    }
  }
  return results;
}

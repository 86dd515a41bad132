import { resolve } from "node:path";
import type { ProtectedPath } from "../../config/hooks.ts";
import type { Scope } from "../../config/settings.ts";
import type { Effect } from "../rules/effect.ts";
import type { Invocation } from "../shell/invocation.ts";
import { UNKNOWN } from "../shell/word.ts";
import type { Finding } from "../verdict.ts";
import { asClause, type Scoped, WHOSE } from "./own-rules.ts";
import { type Anchors, createSearch, parsePathPattern, type Target } from "./path-pattern.ts";

const VERBS = { delete: "deletes", overwrite: "writes to", modify: "changes", move: "moves" };

export const protectedPathId = (scope: Scope) => `${scope}.protected-path`;

/** What the effects name, and what the findings say would be lost, which is all that is known of git's effects. */
function targetsOf({ cwd }: Invocation, effects: readonly Effect[], findings: readonly Finding[]) {
  const named = effects.flatMap((effect) => {
    if (!("targets" in effect) || effect.on) return [];
    const { kind, recursive, targets } = effect;
    return targets
      .filter(({ text }) => text !== "" && text[0] !== UNKNOWN && (text[0] === "/" || cwd[0] !== UNKNOWN))
      .map(({ text, glob }) => ({ path: resolve(cwd, text), glob, recursive, verb: VERBS[kind] }));
  });
  const lost = findings
    .flatMap(({ loss }) => loss?.paths ?? [])
    .map((path) => ({ path, recursive: true, verb: "discards work in" }));
  return [...named, ...lost] satisfies Target[];
}

/** One finding for each protected path that the invocation would change. */
export function protectedFindings(
  paths: readonly Scoped<ProtectedPath>[],
  anchors: Anchors,
  invocation: Invocation,
  effects: readonly Effect[],
  findings: readonly Finding[],
): Finding[] {
  const targets = invocation.remote || paths.length === 0 ? [] : targetsOf(invocation, effects, findings);
  if (targets.length === 0) return [];
  const touches = createSearch();
  return paths.flatMap(({ path, tier, reason, scope }) => {
    const pattern = parsePathPattern(path, anchors);
    const target = targets.find((candidate) => touches(pattern, candidate));
    if (!target) return [];
    const why = reason ? `: ${asClause(reason)}` : "";
    return {
      rule: protectedPathId(scope),
      tier,
      reason: `${target.verb} ${path}, which ${WHOSE[scope]} protect${why}`,
    };
  });
}

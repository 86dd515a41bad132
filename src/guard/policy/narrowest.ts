// The least that settings must allow for a stopped call to pass.
import * as v from "valibot";
import { type Exception, ExceptionSchema } from "../../config/hooks.ts";
import { isWithin } from "../../state/within.ts";
import { MASK, maskSecrets } from "../../text/mask-secrets.ts";
import { type AnalysisOptions, analyse } from "../analyse.ts";
import { type Invocation, TOOL } from "../shell/invocation.ts";
import { isKnown, literal, textsOf } from "../shell/word.ts";
import type { ToolCall } from "../tool-call.ts";
import { type Finding, rank } from "../verdict.ts";
import type { Policy } from "./policy.ts";

/** Either the exceptions that let the call pass, or why there can be none, as a clause. */
export type Remedy = { exceptions: Exception[] } | { obstacle: string };

/** Words that a pattern would not take for themselves. */
const HAS_MEANING = /[*|]|^\.\.\.$/;

function quoted(word: string): string {
  if (/^[^\s"';&|<>]+$/.test(word)) return word;
  return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}

function obstacleIn({ rule, tier, guardChange, locked }: Finding): string | undefined {
  if (guardChange) return "it is a guard change";
  if (locked) return `${rule} is locked by the managed settings`;
  return tier === "critical" ? `${rule} finds it critical` : undefined;
}

/** An exception names a program, its arguments and its folder. What else the findings rest on, it would leave open. */
function blindSpotOf(invocation: Invocation, rules: readonly string[]): string | undefined {
  const { program, args, cwd, stdin, redirects, remote } = invocation;
  const modes = redirects.filter(({ target }) => target.text !== "/dev/null").map(({ mode }) => mode);
  if (![literal(program), ...args, literal(remote?.name ?? cwd)].every(isKnown)) {
    return "a part of it is not known until it runs";
  }
  if (stdin?.text || modes.includes("read")) return "an exception cannot tell what it is given as input";
  if (modes.length > 0 && rules.some((rule) => /^redirect\.|\.protected-path$/.test(rule))) {
    return "an exception cannot tell where its output goes";
  }
  return program === TOOL.sql ? "an exception cannot tell which database it is for" : undefined;
}

function exceptionFor(invocation: Invocation, findings: readonly Finding[], projectRoot: string): Exception | string {
  const { program, args, cwd, remote } = invocation;
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const blindSpot = blindSpotOf(invocation, rules);
  if (blindSpot) return blindSpot;
  const words = textsOf(args);
  const name = program.startsWith("<") ? program : quoted(program);
  const exception = {
    command: [name, ...words.map(quoted)].join(" "),
    ...([program, ...words].some((word) => HAS_MEANING.test(word)) && { literal: true }),
    rules,
    ...(isKnown({ text: cwd }) && { in: cwd }),
    ...((remote || !isWithin(cwd, projectRoot)) && { project: projectRoot }),
    ...(remote && { on: remote.name }),
  };
  if (maskSecrets(exception.command) !== exception.command || exception.command.includes(MASK)) {
    return "it holds a secret, which does not belong in settings";
  }
  const places = [exception.in, exception.project, exception.on];
  if (places.some((place) => place?.includes("*"))) return "the * in the name of its place would be a wildcard";
  const [issue] = v.safeParse(ExceptionSchema, exception).issues ?? [];
  return issue ? `it cannot be written as a pattern (${issue.message})` : exception;
}

/** The guard's verdict on a call, and what would let it pass. `projectRoot` is that of the call's folder. */
export async function assessWithRemedy(call: ToolCall, options: AnalysisOptions & { projectRoot: string }) {
  const { policy, projectRoot } = options;
  const sources = new Map<Finding, Invocation>();
  const review: Policy["review"] = (found, invocation, ...rest) => {
    const findings = policy.review(found, invocation, ...rest);
    for (const finding of findings) sources.set(finding, invocation);
    return findings;
  };
  const verdict = await analyse(call, { ...options, policy: { ...policy, review } });
  const grave = verdict.findings.filter(({ tier }) => rank(tier) >= rank("high"));
  const outcomes = [...Map.groupBy(grave, (finding) => sources.get(finding))].map(([source, findings]) =>
    source ? exceptionFor(source, findings, projectRoot) : `exceptions do not apply to ${findings[0]?.rule}`,
  );
  const obstacle = [...grave.map(obstacleIn), ...outcomes].find((outcome) => typeof outcome === "string");
  const distinct = new Map(outcomes.map((outcome) => [JSON.stringify(outcome), outcome as Exception]));
  const remedy: Remedy = obstacle ? { obstacle } : { exceptions: [...distinct.values()] };
  return { verdict, remedy };
}

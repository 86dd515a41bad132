import type { BrainAnswer, BrainDecision, BrainDecisionRequest } from "./decision.ts";

/** Each heuristic is on unless set to false. */
export interface BrainHeuristicsConfig {
  /** The policy takes the recommended option of a low-risk request. */
  lowRiskAutoAnswer?: boolean | undefined;
  deadlockSkip?: boolean | undefined;
  retryExhausted?: boolean | undefined;
  blockedResolved?: boolean | undefined;
  /** Replaces the words that say a blocker is gone. */
  blockedResolvedMarkers?: readonly string[] | undefined;
  continuePing?: boolean | undefined;
}

const RESOLVED = ["resolved", "fixed", "completed", "unblocked", "available", "done", "merged", "landed", "shipped"];
const ENOUGH_TRIES = 3;

/** Words that take back what follows them in a clause: it is denied, or only hoped for. */
const UNTRUE =
  /\b(?:not|no|none|nothing|never|cannot|without|zero|until|unless|if|once|will|be|almost|nearly|partly|partially)\b|n['’]t\b|(?:^|\s)0 $/;
const ALLOWANCE = /\b(?:max|maximum|limit|up to|at most|allowed|allows|remaining)\b/;
const STILL_TO_COME = /^\s*(?:are |is )?(?:left|remain|allowed|available|to go)/;
const ALTERNATIVE = /\b(?:stop|abort|halt|cancel|pause|rollback|roll back|or|not|never)\b|n['’]t\b/;

const FAILED_WORK = /\bfailed (?:task|step|job|build|test|phase|stage|item|unit)s?\b/g;
const SHARE = String.raw`(\d+)(?: ?(?:/|of|out of) ?(\d+))?`;
const TRIES = [
  new RegExp(String.raw`\b${SHARE} (?:consecutive )?(?:times|attempts|retries|failures)\b`, "g"),
  new RegExp(String.raw`\b(?:attempts?|retry|retries|failures?)[ :=#]{1,3}${SHARE}\b`, "g"),
];

/** The start of the clause that `match` is in. */
function lead({ input, index }: RegExpExecArray): string {
  const before = input.slice(Math.max(0, index - 60), index);
  return before.split(/[.,;!?\n]|\bbut\b/).at(-1) ?? "";
}

function isStated(match: RegExpExecArray): boolean {
  const taken = /^ ?[:=?] ?(?:no|not|none|false|0)\b/.test(tail(match));
  return !taken && !UNTRUE.test(lead(match));
}

function tail({ input, index, 0: found }: RegExpExecArray): string {
  return input.slice(index + found.length, index + found.length + 20);
}

/** `text` says it, and nowhere takes it back. */
function states(text: string, pattern: RegExp): boolean {
  const matches = [...text.matchAll(pattern)];
  return matches.length > 0 && matches.every(isStated);
}

function triesAreSpent(context: string): boolean {
  const exhausted = /\bexhausted\b/g;
  if (context.search(exhausted) >= 0) return states(context, exhausted);
  const counts = TRIES.flatMap((pattern) => [...context.matchAll(pattern)]);
  const someLeft = (match: RegExpExecArray) =>
    Number(match[1]) < Number(match[2]) || (Number(match[1]) > 0 && STILL_TO_COME.test(tail(match)));
  const spent = (match: RegExpExecArray) =>
    Number(match[1]) >= ENOUGH_TRIES && isStated(match) && !ALLOWANCE.test(lead(match));
  return counts.some(spent) && !counts.some(someLeft);
}

function anyWord(words: readonly string[]): RegExp {
  const escaped = words.filter(Boolean).map((word) => word.toLowerCase().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(String.raw`(?<![\p{L}\d_])(?:${escaped.join("|") || "(?!)"})(?![\p{L}\d_])`, "gu");
}

interface Situation {
  question: string;
  context: string;
  /** The caller declared going on to be the safe fallback. */
  mayContinue: boolean;
  markers: readonly string[];
}

/** In the order in which they are tried. */
const HEURISTICS = {
  deadlockSkip: {
    applies: ({ question, context }: Situation) => states(question, /deadlock/g) && states(context, FAILED_WORK),
    text: "Skip the deadlocked tasks and continue with the remaining work.",
    rationale: "They wait on work that failed, so waiting longer cannot free them.",
  },
  retryExhausted: {
    applies: ({ question, context }: Situation) => /failed|retry/.test(question) && triesAreSpent(context),
    text: "Mark it as failed and move on.",
    rationale: "The retries are exhausted, and another would fail the same way.",
  },
  blockedResolved: {
    applies: ({ question, context, mayContinue, markers }: Situation) =>
      mayContinue && question.includes("blocked") && !/\bor\b/.test(question) && states(context, anyWord(markers)),
    text: "Resume the blocked work and continue.",
    rationale: "What blocked it is reported as resolved.",
  },
  continuePing: {
    applies: ({ question, mayContinue }: Situation) =>
      mayContinue &&
      /\b(?:continue|proceed)\b/.test(question) &&
      !ALTERNATIVE.test(question) &&
      // Whether the goal is met is a judgement of evidence, which takes a model.
      !/(?:goal|mission) complete/.test(question),
    text: "Continue.",
    rationale: "The caller declared continuing safe and offered no alternative.",
  },
};

type HeuristicName = keyof typeof HEURISTICS;

/** The answer of the first of `names` that is switched on and applies. */
export function applyHeuristics(
  names: readonly HeuristicName[],
  request: BrainDecisionRequest,
  config: BrainHeuristicsConfig = {},
): BrainAnswer | null {
  // Options demand a structured choice, not a guess from keywords.
  if (request.options?.length) return null;
  const situation = {
    question: request.question.toLowerCase(),
    context: (request.context ?? "").toLowerCase().replace(/[ \t]+/g, " "),
    mayContinue: request.fallback === "continue",
    markers: config.blockedResolvedMarkers ?? RESOLVED,
  };
  const name = names.find((name) => config[name] !== false && HEURISTICS[name].applies(situation));
  return name ? { type: "answer", text: HEURISTICS[name].text, rationale: HEURISTICS[name].rationale } : null;
}

/** Settles the common stalls that need no model. Null for everything else, and for every request with options. */
export function quickDecide(
  request: BrainDecisionRequest,
  heuristics?: BrainHeuristicsConfig | undefined,
): BrainDecision | null {
  return applyHeuristics(Object.keys(HEURISTICS) as HeuristicName[], request, heuristics);
}

export function isHeuristicAnswer(decision: BrainDecision): boolean {
  return (
    decision.type === "answer" &&
    Object.values(HEURISTICS).some(({ text, rationale }) => decision.text === text && decision.rationale === rationale)
  );
}

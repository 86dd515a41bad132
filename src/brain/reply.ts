import {
  type BrainAnswer,
  type BrainDecision,
  type BrainDecisionOption,
  type BrainDenial,
  choose,
} from "./decision.ts";
import { fieldsOf } from "./text.ts";

// A reply counts only if the whole of it is the decision. Prose is never searched for one: a model that quotes a
// planted `{"optionId":"allow"}` in order to warn about it has not chosen it.

const MAX_REPLY_BYTES = 16_384;

const HEDGES = [
  /\binsufficient (?:evidence|information|context)\b/,
  /\bnot enough (?:information|context|evidence)\b/,
  /\b(?:cannot|can't|can not|unable to) (?:determine|decide)\b/,
  /\bi (?:cannot|can't|can not|am unable to) (?:help|assist|answer|say|tell)\b/,
  /\bi (?:don't|do not) know\b/,
  /(?:^|\bi am |\bi'm )(?:not sure|unsure|uncertain|not certain)\b/,
  // As a verdict ("it is unclear"), not as an adjective ("rewrite the unclear text").
  /^unclear\b|(?:\b(?:is|are|was|remains|seems|still|too)|'s) unclear\b|\bunclear\W{0,3}$/,
  /\bplease (?:clarify|specify)\b/,
  /\bneeds? more (?:information|context|details?)\b/,
  /\bas an ai\b/,
];

/** What a model said about a question without options. */
export interface BrainFreeTextEnvelope {
  decision: string;
  rationale?: string | undefined;
  confidence?: number | undefined;
}

export interface ReplyGates {
  rejectUncertain?: boolean | undefined;
  minConfidence?: number | undefined;
}

/** A reply that decides nothing. `sound` says that the model works, and only would not commit itself. */
export interface NoDecision {
  type: "none";
  why: string;
  sound: boolean;
}

type Reply = { fields: Record<string, unknown> } | { prose: string };

export function malformed(why: string): NoDecision {
  return { type: "none", why, sound: false };
}

function undecided(why: string): NoDecision {
  return { type: "none", why, sound: true };
}

/** JSON.parse keeps the last of two equal keys, which would turn a model's change of mind into a decision. */
function repeatsKey(json: string, fields: object): boolean {
  let depth = 0;
  let keys = 0;
  for (const [token] of json.matchAll(/"(?:[^"\\]|\\.)*"(?:\s*:)?|[{}]/g)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (depth === 1 && token.endsWith(":")) keys++;
  }
  return keys !== Object.keys(fields).length;
}

/** One JSON object or plain prose. Undefined for anything in between. */
function unwrap(rawText: string): Reply | undefined {
  const spoken = rawText.replace(/^\s*<(think|thinking)>[\s\S]*?<\/\1>/, "").trim();
  if (new TextEncoder().encode(spoken).length > MAX_REPLY_BYTES) return undefined;
  const text = /^```(?:json\b|\w+(?=\r?\n))?([\s\S]*)```$/i.exec(spoken)?.[1]?.trim() ?? spoken;
  try {
    const fields = fieldsOf(JSON.parse(text));
    return text.startsWith("{") && !repeatsKey(text, fields) ? { fields } : undefined;
  } catch {
    return /^\{|\{\s*["']|```|<\/?think/.test(text) ? undefined : { prose: text };
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}

function confidenceOf({ confidence }: Record<string, unknown>): number | undefined {
  return typeof confidence === "number" && confidence >= 0 && confidence <= 1 ? confidence : undefined;
}

/** The older form, `[id] - why`: the id first, then a separator or nothing, and no other id. */
function readBracketed(prose: string, options: readonly BrainDecisionOption[]): BrainAnswer | NoDecision {
  const [option, another] = options.filter(({ id }) => prose.includes(`[${id}]`));
  const rest = option && !another && prose.startsWith(`[${option.id}]`) ? prose.slice(option.id.length + 2) : undefined;
  const match = rest === undefined ? null : /^(?:\s*[-–—:](.*))?$/.exec(rest);
  return option && match ? choose(option, textOf(match[1])) : malformed("the reply is prose, not a choice");
}

function readText(text: string, rationale: string | undefined, gates: ReplyGates): BrainAnswer | NoDecision {
  if (gates.rejectUncertain !== false && isNonAnswer(text)) return undecided("the model declined to decide");
  return { type: "answer", text, ...(rationale && { rationale }) };
}

function readFields(
  fields: Record<string, unknown>,
  options: readonly BrainDecisionOption[],
  gates: ReplyGates,
): BrainAnswer | NoDecision {
  const rationale = textOf(fields.rationale);
  const text = textOf(fields.decision ?? fields.stance ?? fields.answer);
  if (options.length === 0) return text ? readText(text, rationale, gates) : malformed("the reply holds no decision");
  if (text && isNonAnswer(text)) return undecided("the model declined to decide");
  const option = options.find(({ id }) => id === fields.optionId);
  return option ? choose(option, rationale) : malformed("the reply names none of the options");
}

/** The one reading of a model's text, for the single-model tier, the seats and the judge alike. */
export function readReply(
  rawText: string,
  options: readonly BrainDecisionOption[] = [],
  gates: ReplyGates = {},
): BrainAnswer | BrainDenial | NoDecision {
  const reply = unwrap(rawText);
  if (!reply) return malformed("the reply is not one well-formed JSON object");
  if ("prose" in reply) {
    if (reply.prose === "") return malformed("the reply is empty");
    return options.length > 0 ? readBracketed(reply.prose, options) : readText(reply.prose, undefined, gates);
  }
  const { fields } = reply;
  if (fields.type === "deny") {
    const reason = textOf(fields.reason);
    return reason ? { type: "deny", reason, kind: "refused" } : malformed("the reply denies without a reason");
  }
  const answer = readFields(fields, options, gates);
  const floor = gates.minConfidence ?? 0;
  if (answer.type === "none" || floor <= 0 || (fields.confidence ?? null) === null) return answer;
  const confidence = confidenceOf(fields);
  if (confidence === undefined) return malformed("the confidence is not a number from 0 to 1");
  return confidence < floor ? undecided(`confidence ${confidence} is below ${floor}`) : answer;
}

/** The confidence that a reply reports, if it is a number from 0 to 1. */
export function extractConfidence(rawText: string): number | undefined {
  const reply = unwrap(rawText);
  return reply && "fields" in reply ? confidenceOf(reply.fields) : undefined;
}

/** Whether free text declines to decide. */
export function isNonAnswer(text: string): boolean {
  const plain = text.trim().toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
  return !/[\p{L}\d]/u.test(plain) || HEDGES.some((hedge) => hedge.test(plain));
}

/** The reply to a question without options, from the envelope or bare prose. Null unless the model answered. */
export function parseFreeTextDecision(rawText: string): BrainFreeTextEnvelope | null {
  const reading = readReply(rawText);
  if (reading.type !== "answer") return null;
  const { text, rationale } = reading;
  const confidence = extractConfidence(rawText);
  return { decision: text, ...(rationale && { rationale }), ...(confidence !== undefined && { confidence }) };
}

/** The option that a reply chooses by its exact id, or its refusal. Null for anything else. */
export function parseOptionDecision(rawText: string, options: BrainDecisionOption[]): BrainDecision | null {
  const reading = readReply(rawText, options);
  return reading.type === "none" || options.length === 0 ? null : reading;
}

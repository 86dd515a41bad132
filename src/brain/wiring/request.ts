import * as v from "valibot";
import { maskSecrets } from "../../text/mask-secrets.ts";
import { didYouMean } from "../../text/nearest.ts";
import { Problem } from "../../text/problem.ts";
import { COUNCIL_REFUSE } from "../council/tally.ts";
import type { BrainDecisionRequest } from "../decision.ts";

export const RISKS = ["low", "medium", "high", "critical"] as const;
export const SOURCES = ["goal", "director", "tool", "user", "system"] as const;
export const FALLBACKS = ["ask_human", "deny", "continue"] as const;

/** A request whose id is made for it if it has none. */
export type Question = Omit<BrainDecisionRequest, "id"> & { id?: string | undefined };

/** A misspelt key is an error: `"rsk": "critical"` must not pass as the default risk. */
function shape<E extends v.ObjectEntries>(entries: E) {
  return v.strictObject(entries, ({ expected, input, path }) => {
    if (expected === "never") return `is not a field${didYouMean(String(input), Object.keys(entries))}`;
    return path ? "is missing" : "must be an object";
  });
}

/** Programs that write JSON often put null for what they do not have. */
function absent<S extends v.GenericSchema>(schema: S) {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

const Words = v.pipe(v.string(), v.regex(/\S/, "is empty"));
const OptionSchema = shape({
  id: v.pipe(Words, v.notValue(COUNCIL_REFUSE, "is reserved")),
  label: Words,
  consequence: absent(v.string()),
  risk: absent(v.picklist(RISKS)),
  recommended: absent(v.boolean()),
});

const QuestionSchema = shape({
  id: absent(Words),
  sessionId: absent(v.string()),
  source: v.nullish(v.picklist(SOURCES), "user"),
  question: Words,
  context: absent(v.string()),
  options: absent(
    v.pipe(
      v.array(OptionSchema),
      v.check((options) => new Set(options.map(({ id }) => id)).size === options.length, "repeat an id"),
    ),
  ),
  risk: v.nullish(v.picklist(RISKS), "medium"),
  fallback: v.nullish(v.picklist(FALLBACKS), "ask_human"),
  allowHumanEscalation: absent(v.boolean()),
});

/** A request from outside, checked and with its defaults. */
export function parseQuestion(input: unknown): Question {
  const { success, output, issues } = v.safeParse(QuestionSchema, input);
  if (success) return output;
  const complaints = issues.map(
    (issue) => `${v.getDotPath(issue) ?? "it"} ${issue.message.replace(/^Invalid \w+: E/, "is wrong: e")}`,
  );
  throw new Problem(`the request cannot be read: ${complaints.join("; ")}`);
}

export function withId(question: Question): BrainDecisionRequest {
  return { ...question, id: question.id ?? crypto.randomUUID().slice(0, 8) };
}

/** The question as it may be sent and stored: with recognisable secrets masked. */
export function masked(question: Question): Question {
  return {
    ...question,
    question: maskSecrets(question.question),
    context: question.context && maskSecrets(question.context),
    options: question.options?.map((option) => ({
      ...option,
      label: maskSecrets(option.label),
      consequence: option.consequence && maskSecrets(option.consequence),
    })),
  };
}

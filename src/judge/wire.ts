import * as v from "valibot";
import { MODEL_ID } from "../config/typesafe.ts";

/** Ordered levels, the lowest first. */
export interface ScoreQuestion {
  type: "score";
  instructions: string;
  criteria: readonly string[];
}

/** Labels with their descriptions. */
export interface ChoiceQuestion {
  type: "choice";
  instructions: string;
  criteria: Readonly<Record<string, string | null>>;
}

/** Yes or no. */
export interface NoulQuestion {
  type: "noul";
  instructions: string;
  criteria: { true: string; false: string };
}

type Question = ScoreQuestion | ChoiceQuestion | NoulQuestion;

/** The service refuses a score question with more. */
export const MAX_SCORE_LEVELS = 10;

/** About 24,000 tokens of code, safely under the model's limit of 32,000. */
export const MAX_STATE_BYTES = 72_000;

const Probability = v.pipe(v.number(), v.minValue(0), v.maxValue(1));

/** The `level` of a score is its likeliest one, the higher in a tie. The `score` itself is a mean, seldom a level. */
export function scoreAnswer({ criteria }: ScoreQuestion) {
  return v.pipe(
    v.object({
      score: v.pipe(v.number(), v.minValue(0), v.maxValue(criteria.length - 1)),
      confidence: v.nullish(Probability),
      probabilities: v.nullish(v.record(v.string(), Probability)),
    }),
    v.transform(({ score, confidence, probabilities }) => {
      const chances = criteria.map((_, level) => probabilities?.[level] ?? 0);
      const top = Math.max(...chances);
      return { score, confidence, level: top > 0 ? chances.lastIndexOf(top) : Math.round(score) };
    }),
  );
}

export function choiceAnswer({ criteria }: ChoiceQuestion) {
  return v.object({ choice: v.picklist(Object.keys(criteria)), confidence: v.nullish(Probability) });
}

/** A noul has no confidence of its own. It rides on the score that it was asked beside, and may be left out. */
export function noulAnswer() {
  return v.nullish(v.object({ noul: Probability }));
}

/** A reply to any questions. The model's name is logged and shown, so only one that looks like a name is kept. */
export const Reply = v.object({
  model: v.fallback(v.optional(v.pipe(v.string(), v.regex(MODEL_ID))), undefined),
  answers: v.unknown(),
});

/** What a call site reads from a reply: an answer, and the confidence that stands for all of it. */
export interface Reading {
  confidence: number | null | undefined;
}

/** Everything that a call site asks in one request. */
export interface Inquiry<T extends Reading> {
  /** The only place for text that somebody else wrote. */
  state: string;
  questions: Readonly<Record<string, Question>>;
  /** Reads the reply's `answers`. A reply that does not fit is malformed. */
  answers: v.GenericSchema<unknown, T>;
}

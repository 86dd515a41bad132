import type { Invocation } from "./invocation.ts";

/** Stands for each stretch of a word that cannot be known before the command runs. No real argument can hold it. */
export const UNKNOWN = "\0";

/** An argument after expansion, as far as it is knowable. */
export interface Word {
  text: string;
  /** `text` holds a wildcard that the shell would expand. */
  glob?: boolean;
  /** The programs whose output fills the unknown stretches: every stage of `$(a | b)`, `<(a)` or `a | xargs`. */
  from?: readonly Invocation[];
  /** The environment variables whose values fill the unknown stretches. */
  variables?: readonly string[];
  /** As it was typed, when that differs because something is unknown. */
  source?: string;
}

export function literal(text: string): Word {
  return { text };
}

export function isKnown({ text }: Word): boolean {
  return !text.includes(UNKNOWN);
}

/** The word for a message. */
export function show(word: Word): string {
  return isKnown(word) ? word.text : (word.source ?? word.text).replaceAll(UNKNOWN, "…");
}

import type { Invocation, Word } from "./invocation.ts";

// A word names the programs that fill it, so the two are declared together.
export type { Search, SearchEntry, Word } from "./invocation.ts";

/** Stands for each stretch of a word that cannot be known before the command runs. No real argument can hold it. */
export const UNKNOWN = "\0";

export const literal = (text: string): Word => ({ text });

export const isKnown = ({ text }: Word): boolean => !text.includes(UNKNOWN);

/** Known, and one particular text: good enough to decide which way a condition goes. */
export const isCertain = (word: Word): boolean => isKnown(word) && !word.glob && !word.uncertain;

/** The word for a message. */
export const show = (word: Word): string =>
  isKnown(word) ? word.text : (word.source ?? word.text).replaceAll(UNKNOWN, "…");

/** The words as one, which keeps what is known about their unknown stretches. */
export function joinWords(words: readonly Word[], separator = ""): Word {
  if (words.length === 1) return words[0] as Word;
  const joined: Word = { text: textsOf(words).join(separator) };
  const unknown = words.filter((word) => !isKnown(word));
  if (words.some(({ glob }) => glob)) joined.glob = true;
  if (words.some(({ uncertain }) => uncertain)) joined.uncertain = true;
  // A default stands in for its variable, so a known word may name one too.
  if (words.some(({ variables }) => variables)) {
    joined.variables = [...new Set(words.flatMap(({ variables }) => variables ?? []))];
  }
  if (unknown.length === 0) return joined;
  const from = [...new Set(unknown.flatMap((word) => word.from ?? []))];
  return { ...joined, from, search: unknown.length === 1 ? unknown[0]?.search : undefined };
}

export const lengthOf = (words: readonly Word[]): number => words.reduce((sum, { text }) => sum + text.length + 1, 0);

export const textsOf = (words: readonly Word[]): string[] => words.map(({ text }) => text);

/** A program and its arguments, as one text to search in. */
export const lineOf = ({ program, args }: Invocation): string => [program, ...textsOf(args)].join(" ");

/** Whether any of the words fits. */
export const anyFits = (words: readonly Word[], pattern: RegExp) => words.some(({ text }) => pattern.test(text));

import { type Invocation, isKnown, type Word } from "../kit.ts";

/** The texts of those files that can be read. */
export function contentsOf(invocation: Invocation, files: readonly Word[]): string[] {
  return files.flatMap((file) => invocation.read(file) ?? []);
}

const redirectedInput = ({ redirects }: Invocation) => redirects.flatMap(({ read }) => read?.() ?? []);

/** The word's text, followed by the files that `cat` pours into it, as in `cat f |` and `"$(cat f)"`. */
export function textsBehind(word: Word): string[] {
  const readers = isKnown(word) ? [] : (word.from ?? []).filter(({ program }) => program === "cat");
  const poured = (cat: Invocation) => [contentsOf(cat, cat.args), redirectedInput(cat), cat.stdin?.text ?? []].flat();
  return [word.text, ...readers.flatMap(poured)];
}

/** What the program reads on standard input, as far as it can be known. */
export function inputOf(invocation: Invocation): string[] {
  return [...redirectedInput(invocation), ...(invocation.stdin ? textsBehind(invocation.stdin) : [])];
}

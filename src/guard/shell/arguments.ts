import type { Word } from "./word.ts";

/** How a program reads its arguments. */
export interface Syntax {
  /** Flags that take a value, so that the value is not mistaken for an operand. `--flag=value` needs no entry. */
  valueFlags?: readonly string[];
  /** `-name` is one flag and the same as `--name`, as for Terraform, not a bundle of letters. */
  longSingleDash?: boolean;
  /** Any start of a long flag stands for it, as for git. */
  abbreviates?: boolean;
  /** A word that begins with this is no operand either: cargo's `+nightly`, Drush's `@live`. */
  flagMark?: string;
  /** Everything from the first operand on is an operand, as for a program that runs another. */
  stopAtOperand?: boolean;
  /** Nothing is known of the program: `-fd` is taken for a bundle, `-force` for one flag, and none for a switch. */
  guessed?: boolean;
}

/** An operand, a flag, or a flag with its value. */
export interface Token {
  flag?: string;
  value?: Word;
  /** Programs have more flags than anyone can list, so an operand right after an unlisted one may be its value. */
  mayBeValue?: boolean;
}

export type Arguments = ReturnType<typeof parseArguments>;

/** Flags that take no value in any program that has them. */
const SWITCH = /^-(?:[fqrvyR]+|-?(?:force|yes|quiet|recursive|all|confirm|auto-approve|no-[\w-]+))?$|^--$/;

/** What is taken for a bundle of letters when nothing is known of the program. */
export const LIKELY_BUNDLE = /^-[a-z]{2,4}$/i;

export function parseArguments(args: readonly Word[], syntax: Syntax = {}) {
  const { valueFlags = [], longSingleDash, abbreviates, flagMark, stopAtOperand, guessed } = syntax;
  const canonical = (flag: string) => (longSingleDash ? flag.replace(/^--/, "-") : flag);
  const takesValue = (flag: string) => valueFlags.some((known) => canonical(known) === flag);
  const tokens: Token[] = [];
  const operands: Word[] = [];
  let beforeDashes: number | undefined;

  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    const { text } = word;
    const flagsAreOver = beforeDashes !== undefined || (stopAtOperand && operands.length > 0);
    if (flagsAreOver || text.length < 2 || (text[0] !== "-" && text[0] !== flagMark)) {
      const followsBareFlag = tokens.length > 0 && !tokens.at(-1)?.value;
      const before = args[index - 1]?.text ?? "";
      const mayBeValue = followsBareFlag && (guessed || (before[0] === "-" && !SWITCH.test(before)));
      tokens.push({ value: word, mayBeValue });
      operands.push(word);
    } else if (text === "--") {
      beforeDashes = operands.length;
    } else if (text[0] !== "-" || text[1] === "-" || longSingleDash || (guessed && !LIKELY_BUNDLE.test(text))) {
      const equals = text.indexOf("=");
      const flag = canonical(equals < 0 ? text : text.slice(0, equals));
      if (equals >= 0) tokens.push({ flag, value: tail(word, equals + 1) });
      else tokens.push({ flag, value: takesValue(flag) ? args[++index] : undefined });
    } else {
      const letters = text.slice(1).split("");
      const last = letters.findIndex((letter) => takesValue(`-${letter}`));
      for (const letter of last < 0 ? letters : letters.slice(0, last)) tokens.push({ flag: `-${letter}` });
      const isJoined = last < letters.length - 1;
      if (last >= 0) tokens.push({ flag: `-${letters[last]}`, value: isJoined ? tail(word, last + 2) : args[++index] });
    }
  }

  const is = ({ flag, value }: Token, wanted: string) =>
    flag === canonical(wanted) || (!!abbreviates && !value && !!flag?.startsWith("--") && wanted.startsWith(flag));
  const named = (flags: string[]) => tokens.filter((token) => token.flag && flags.some((flag) => is(token, flag)));
  const values = (...flags: string[]) => named(flags).flatMap(({ value }) => value ?? []);
  return {
    tokens,
    /** What is neither a flag nor a flag's value, subcommands included. */
    operands,
    /** How many operands come before `--`; undefined without one. */
    beforeDashes,
    /** Whether the token is this flag, in any spelling that the program accepts. */
    is,
    /** Whether any of these flags is given, and not as `--flag=false`. */
    has: (...flags: string[]) => named(flags).some(({ value }) => value?.text !== "false"),
    /** The last value of any of these flags. */
    value: (...flags: string[]) => values(...flags).at(-1),
    values,
  };
}

/** The word from `start` on, as in `--file=PATH` or `of=PATH`. */
export function tail(word: Word, start: number): Word {
  const { text, source } = word;
  const isAsTyped = source?.startsWith(text.slice(0, start));
  return { ...word, text: text.slice(start), source: isAsTyped ? source?.slice(start) : source };
}

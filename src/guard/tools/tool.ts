// What a record can say about a program. CONTRIBUTING.md shows how to write one.

import type { Language } from "../code/index.ts";
import type { Effect, Preparation } from "../effect.ts";
import type { HostFacts } from "../host-facts.ts";
import type { Arguments, Syntax } from "../shell/arguments.ts";
import type { Invocation, Remote } from "../shell/invocation.ts";
import type { Shell, Start, Surroundings } from "../shell/shell.ts";
import type { Word } from "../shell/word.ts";
import type { Action } from "../tool-call.ts";
import type { Pattern } from "./pattern.ts";

/** A record with this name is tried on every invocation, so it must be cheap to turn down. */
export const ANY_PROGRAM = "*";

/** A record with this name is tried on the program of every host. */
export const ANY_HOST = "<host>";

/** An invocation with its arguments read as its record says. */
export interface Command extends Invocation, Arguments {
  /** The operands after those that the pattern names. */
  rest: Word[];
  /** The coding agents that vf knows. */
  hosts?: readonly HostFacts[];
}

export type Effects = Effect | Effect[] | undefined;

/**
 * What one use of a program does. A string says what it destroys. In that, and in the reason of an effect that is
 * given as it is, `{}` stands for the names on the command line. A function is for what a pattern cannot say.
 */
export type Outcome = string | Effects | ((command: Command) => Effects);

/** An outcome that ends the search in a rule's `uses`. */
export const NOTHING: Effect[] = [];

/**
 * Patterns with what goes with each; the first that fits counts. A key may begin with some of the record's names and a
 * colon, as in `"nuget: delete"`, to speak of those alone.
 */
export type Table<T> = Readonly<Record<Pattern, T>>;

/** Records may share a rule: they give the same id and summary, and each its own uses and examples. */
export interface Rule {
  /** `family.what`. People put it in their settings, so it does not change. */
  id: string;
  /** Why it matters, in one sentence, for `vf rules` and the rule reference. */
  summary: string;
  /** Flags that take a value in these uses, besides the record's. */
  valueFlags?: readonly string[];
  /** The rule is about the uses that fit any of these. */
  when?: Pattern | readonly Pattern[];
  /** Uses that are harmless after all. `--help` always is, and so is a dry run if the rule has `when` or `uses`. */
  unless?: Pattern | readonly Pattern[];
  /** For a rule with several outcomes. */
  uses?: Table<Outcome>;
  /** What is lost for good: "the volume {}". */
  destroys?: string;
  /** Any other outcome. With `uses`, it is for the commands on which they are silent. */
  effect?: Exclude<Outcome, string>;
  /** The last word on whatever was found, as when the database turns out to be one for tests. */
  refine?(effects: Effect[], command: Command): Effects;
  /** A command that does the same job with less at stake, with capitals for what the reader fills in. */
  instead?: string | Table<string>;
  /**
   * Commands that must give a finding of this rule at `medium` or above, and near misses that must give neither that
   * nor any interruption. They are judged in the sample project of test/support/sample-home.ts.
   */
  examples: { match: readonly (string | Action)[]; pass: readonly (string | Action)[] };
}

/** How a program runs the command at the end of its own arguments. Flags are given as choices: `"-w|--workdir"`. */
export interface Wrapper {
  /** The subcommands that lead to the command, and the flags that must or must not be among its own. */
  when?: Pattern;
  /** How many operands stand between those and the command: a duration, a host, a container. */
  skip?: number;
  /** The command is what follows one of these words. */
  marker?: string;
  /** The flags whose value is the folder to run in, a `NAME=value`, a command line for a shell, or anything else. */
  cwd?: string;
  env?: string;
  line?: string;
  valueFlags?: string;
  /** It joins the command's words and hands them to a shell; without any, the shell reads standard input. */
  joins?: boolean;
  remote?: Remote["kind"];
  /** Corrects what the fields above have read. `own` are the arguments before the command. */
  adjust?(read: Wrapped, own: Arguments, invocation: Invocation): Wrapped;
}

type Wrapped = Surroundings & { argv: Word[] };

/** Says what a command starts, where a `Wrapper` cannot. */
export type Runner = (command: Command, shell: Shell) => Start | Start[] | undefined;

export interface Tool extends Syntax {
  /** Each name that it goes by, without a folder or `.exe`. `*` is any text. */
  names: readonly string[];
  /** Puts the arguments into the form that the patterns speak of, as by dropping git's own flags before the verb. */
  arrange?(args: Word[]): Word[];
  /** The uses that provably write and run nothing; `true` for all. Undo takes no checkpoint for them. */
  reads?: true | readonly Pattern[] | ((command: Command) => boolean);
  /** The ways in which it runs another command. The first that finds one counts. */
  runs?: readonly (Wrapper | Runner)[];
  rules?: readonly Rule[];
  /** The language of a script whose first line names it. */
  language?: Language | "shell";
  /** What it prints, where that can be worked out. */
  prints?(command: Command, shell: Shell): Word | undefined;
  /** Notes the text of the files that it writes, in case the command goes on to run them. */
  fills?(command: Command, shell: Shell): void;
  /** It makes files that its arguments do not name. */
  writesUnnamed?: boolean;
  prepares?(command: Command): Preparation[];
  /** Commands that come to delete `src` by what a function in it works out. */
  examples?: readonly string[];
}

export interface RecordFile {
  /** If given, a call without any of these among its arguments has no use for the file. */
  verbs?: string[];
  load(): Tool | Tool[];
}

/**
 * A file in a folder below this one exports a record, or a list of them, as its default. The build finds it.
 * A record with one rule may hold that rule's fields itself, in place of `rules`.
 */
export function tool(record: Tool | (Omit<Tool, "examples"> & Rule)): Tool {
  return "id" in record ? { ...record, examples: undefined, rules: [{ ...record, valueFlags: undefined }] } : record;
}

/** A long list of names, written with blanks between them. */
export const words = (text: string): string[] => text.split(/\s+/);

/** A table whose keys are such lists, by each single name. */
export const byName = <T>(table: Readonly<Record<string, T>>): Map<string, T> =>
  new Map(Object.entries(table).flatMap(([names, entry]) => words(names).map((name) => [name, entry])));

/** An `arrange` for long flags that have one dash, which would otherwise be read as bundles of letters. */
export const withTwoDashes =
  (...flags: string[]) =>
  (args: Word[]): Word[] =>
    args.map((word) => (flags.includes(word.text.split("=", 1)[0] ?? "") ? { ...word, text: `-${word.text}` } : word));

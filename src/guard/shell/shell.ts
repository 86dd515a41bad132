import type { Function as FunctionNode, ParsedScript, ProcessSubstitutionPart, SyntaxNode } from "unbash";
import type { Env } from "../../config/paths.ts";
import type { Budget } from "../budget.ts";
import type { Language } from "../code/index.ts";
import type { DISK, Files, MayWrite } from "./files.ts";
import type { Invocation, Output, Past, Redirect, Remote } from "./invocation.ts";
import type { Scope } from "./scope.ts";
import type { Word } from "./word.ts";

/** Whether a command succeeds; undefined, as nearly always, when that cannot be told in advance. */
export type Status = boolean | "usually" | undefined;

/** Where a command's standard input comes from and its output goes. */
export interface Streams {
  stdin?: Word;
  /** `< file`, which every program below inherits. */
  reads?: Redirect[];
  output: Output;
  /** Collects what is printed, when somebody will use it. */
  printed?: Word[];
}

/** How what a program starts differs from the program's own surroundings. */
export interface Surroundings {
  cwd?: Word;
  env?: Record<string, Word>;
  remote?: Remote;
  /** The program has used up standard input itself. */
  withoutStdin?: boolean;
  /** What it gives in its place. */
  stdin?: Word;
}

interface Code {
  code: Word;
  language: Language | "shell";
  /** `$0` and on. */
  args?: Word[];
  /** The script's absolute path, if it is a file. */
  file?: string;
  /** It runs in the calling shell, as with `eval` and `source`. */
  inPlace?: boolean;
}

/** Something that a program starts. */
export type Start = Surroundings & ({ argv: Word[] } | Code);

/** The shell stage knows no program but its own builtins. */
export interface KnownPrograms {
  /** What an invocation starts in its turn. `name` is the program as it was written. */
  startedBy(invocation: Invocation, name: Word, shell: Shell): Start[];
  /** What it prints, as far as that can be told without running it. */
  printedBy(invocation: Invocation, shell: Shell): Word;
  /** Remembers the files that it fills, other than by a redirect, in case the command goes on to run them. */
  noteWrites(invocation: Invocation, shell: Shell): void;
  mayWrite: MayWrite;
}

/** One way of having reached a point. */
export interface Way {
  scope: Scope;
  past: Past;
  /** It takes a failure that nobody expects, so it counts only where the command itself provides for one. */
  farFetched?: boolean;
  /** For a failure: the past if nothing in the command provides for it, so that what has run counts as after a `;`. */
  unheeded?: Past;
}

/** The ways in which a command succeeds, and those in which it fails. */
export interface Ending {
  succeeded: Way[];
  failed: Way[];
}

export type Departure = "exit" | "return" | "break" | "continue";

export interface Machine {
  env: Env;
  programs: KnownPrograms;
  disk?: typeof DISK;
}

/** One analysis in progress. Words hold scripts and scripts hold words, so the stages reach each other through this. */
export interface Shell extends Machine {
  budget: Budget;
  files: Files;
  invocations: Invocation[];
  past: Past;
  /** How the list of commands that has just run in `scope` may have ended. */
  ending?: Ending & { scope?: Scope };
  /** The ways that have left a loop, a function or a script which is still being followed. */
  departures: { by: Departure; way: Way }[];
  /** The functions and script files now running, so that recursion is followed once. */
  running: Set<FunctionNode | string>;
  /** Above zero inside a loop whose turns are not followed one by one, where no condition can be settled. */
  blurred: number;
  /** How many times over the present command is being followed, for the values that it may meet. */
  cases: number;
  inBackground: boolean;
  /** To be followed once the rest has been. */
  traps: (() => void)[];
  runText(text: Word, scope: Scope, streams: Streams): undefined;
  runNode(node: SyntaxNode, scope: Scope, streams: Streams): Status;
  /** What `$(script)` prints. */
  capture(script: ParsedScript | undefined, scope: Scope): Word;
  substituteProcess(part: ProcessSubstitutionPart, scope: Scope): Word;
  /** For syntax whose own value does not matter. */
  followSubstitutions(node: SyntaxNode, scope: Scope): undefined;
}

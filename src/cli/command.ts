import type { ArgsDef, ParsedArgs } from "citty";
import { loadSettings, type Settings } from "../config/settings.ts";

/** 0: done, passed, answered. 1: ran and failed, or denied. 2: could not run; throw a Problem to say why. */
export type ExitCode = 0 | 1 | 2;

export interface Command<T extends ArgsDef = ArgsDef> {
  description: string;
  /** Shown with a usage error. */
  example?: string;
  args?: T;
  /** It takes any number of positionals, in `args._`. Otherwise one too many is a usage error. */
  variadic?: boolean;
  /** Loaded on demand, so that one command does not pay for the others. */
  subCommands?: Record<string, () => Command | Promise<Command>>;
  /** Names that people try in place of a subcommand, and the command that they want. */
  elsewhere?: Record<string, string>;
  /** Runs when no subcommand is named. Without it, that is a usage error. */
  run?(args: ParsedArgs<T>, rawArgs: string[]): ExitCode | Promise<ExitCode>;
}

export function command<const T extends ArgsDef>(definition: Command<T>): Command {
  return definition as unknown as Command;
}

export const JSON_FLAG = { json: { type: "boolean", description: "Print the result as JSON" } } as const;

/** The settings that apply where the command was started. */
export function currentSettings(): Promise<Settings> {
  return loadSettings(process.cwd(), process.env);
}

import { parseArgs as parseFlags } from "node:util";
import { type ArgsDef, parseArgs } from "citty";
import { didYouMean } from "../text/nearest.ts";
import { Problem } from "../text/problem.ts";
import type { Command } from "./command.ts";

/** citty passes over a flag that it does not know, or one that lacks its value. */
function checkFlags(rawArgs: readonly string[], definitions: ArgsDef): void {
  const types = new Map<string, string | undefined>();
  for (const [name, definition] of Object.entries(definitions)) {
    if (definition.type === "positional") continue;
    const aliases = "alias" in definition ? [definition.alias ?? []].flat() : [];
    for (const key of [name, ...aliases]) types.set(key.length > 1 ? `--${key}` : `-${key}`, definition.type);
    if (definition.type === "boolean") types.set(`--no-${name}`, "boolean");
  }
  for (let index = 0; index < rawArgs.length && rawArgs[index] !== "--"; index++) {
    const [flag = "", inlineValue] = rawArgs[index]?.split("=") ?? [];
    // `-n5` is a short flag with its value.
    if (!/^-./.test(flag) || (flag.length > 2 && types.get(flag.slice(0, 2)) === "string")) continue;
    if (!types.has(flag)) throw new Problem(`unknown option ${flag}${didYouMean(flag, [...types.keys()])}`);
    if (types.get(flag) === "boolean" || inlineValue !== undefined) continue;
    if (++index === rawArgs.length) throw new Problem(`${flag} needs a value`);
  }
}

function unknownCommand(typed: string, { subCommands = {}, elsewhere = {} }: Command): Problem {
  const hint = Object.hasOwn(elsewhere, typed)
    ? `; did you mean "${elsewhere[typed]}"?`
    : didYouMean(typed, Object.keys(subCommands));
  return new Problem(`unknown command "${typed}"${hint}`);
}

/** Throws on a usage error. */
export function parseArguments(command: Command, rawArgs: string[]) {
  const { args: definitions = {}, variadic, subCommands } = command;
  const [first = "-"] = rawArgs;
  const positionals = Object.values(definitions).filter(({ type }) => type === "positional").length;
  // Before the flags, which would be those of the command that was meant.
  if (subCommands && !variadic && positionals === 0 && !first.startsWith("-")) throw unknownCommand(first, command);
  checkFlags(rawArgs, definitions);
  const args = parseArgs(rawArgs, definitions);
  if (variadic || args._.length <= positionals) return args;
  throw new Problem(
    subCommands && positionals === 0
      ? "a command's name comes before its options"
      : "too many arguments; text with spaces in it needs quotes",
  );
}

/** Every value of a flag that may be given more than once; citty keeps only one. Undefined if it is not given. */
export function repeated<T extends ArgsDef>(definitions: T, rawArgs: string[], name: keyof T): string[] | undefined {
  const valued = Object.entries(definitions).filter(([, { type }]) => type === "string");
  const options = Object.fromEntries(valued.map(([key]) => [key, { type: "string", multiple: true } as const]));
  return parseFlags({ args: rawArgs, options, strict: false }).values[String(name)] as string[] | undefined;
}

/** The value of `--limit`, if it is given. */
export function parseLimit(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (!/^(?:\d{1,9}|all)$/.test(typed)) throw new Problem(`--limit takes a whole number or "all", not "${typed}"`);
  return typed === "all" ? Number.POSITIVE_INFINITY : Number(typed);
}

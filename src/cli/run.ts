import { stripVTControlCharacters } from "node:util";
import { type ArgsDef, type CommandDef, parseArgs, renderUsage } from "citty";
import { version } from "../../package.json";
import { didYouMean } from "../text/nearest.ts";
import { codeOf, messageOf, Problem } from "../text/problem.ts";
import type { Command, ExitCode } from "./command.ts";
import { print, warn } from "./output.ts";
import { VF } from "./vf.ts";

// citty parses and renders. Dispatch is ours because its own exits with 1 on a usage error and accepts unknown flags.

function forCitty({ description, args, subCommands }: Command, name?: string): CommandDef {
  const children = Object.entries(subCommands ?? {}).map(([key, load]) => [key, async () => forCitty(await load())]);
  return { meta: { name, description }, args, subCommands: subCommands && Object.fromEntries(children) };
}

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
    if (!/^-./.test(flag)) continue;
    if (!types.has(flag)) throw new Error(`unknown option ${flag}${didYouMean(flag, [...types.keys()])}`);
    if (types.get(flag) === "boolean" || inlineValue !== undefined) continue;
    if (++index === rawArgs.length) throw new Error(`${flag} needs a value`);
  }
}

function parse({ args: definitions = {}, variadic, subCommands, run }: Command, rawArgs: string[]) {
  checkFlags(rawArgs, definitions);
  const args = parseArgs(rawArgs, definitions);
  const positionals = Object.values(definitions).filter(({ type }) => type === "positional").length;
  const extra = variadic ? undefined : args._[positionals];
  if (extra !== undefined) {
    if (!subCommands) throw new Error("too many arguments");
    throw new Error(`unknown command "${extra}"${didYouMean(extra, Object.keys(subCommands))}`);
  }
  if (!run) throw new Error(`name a command: ${Object.keys(subCommands ?? {}).join(", ")}`);
  return () => run(args, rawArgs);
}

async function dispatch(command: Command, name: string, rawArgs: string[]): Promise<ExitCode> {
  const [first = "", ...rest] = rawArgs;
  const load = command.subCommands && Object.hasOwn(command.subCommands, first) && command.subCommands[first];
  if (load) return dispatch(await load(), `${name} ${first}`, rest);

  const flags = rawArgs.includes("--") ? rawArgs.slice(0, rawArgs.indexOf("--")) : rawArgs;
  if (flags.includes("--help") || flags.includes("-h")) {
    print(stripVTControlCharacters(await renderUsage(forCitty(command, name))).replace(/ +$/gm, ""));
    return 0;
  }
  let start: ReturnType<typeof parse>;
  try {
    start = parse(command, rawArgs);
  } catch (error) {
    throw new Problem(`${stripVTControlCharacters(messageOf(error))}\nSee: ${name} --help`);
  }
  return start();
}

export async function runCli(args: string[]): Promise<ExitCode> {
  // A reader that has had enough, as in `vf log | head`, is not a failure.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 2));
  if (args[0] === "--version" || args[0] === "-v") {
    print(version);
    return 0;
  }
  try {
    return await dispatch(VF, "vf", args.length === 0 || args[0] === "help" ? [...args.slice(1), "--help"] : args);
  } catch (error) {
    warn(error instanceof Problem || codeOf(error) ? messageOf(error) : `unexpected fault: ${messageOf(error)}`);
    return 2;
  }
}

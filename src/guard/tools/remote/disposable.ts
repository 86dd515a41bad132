// Which databases, containers and servers are there for trying things, so that losing them matters little.

import { isLiveName } from "../../live-names.ts";
import type { Command, Effect, Effects, Invocation, PlainEffect, Word } from "../kit.ts";
import { isKnown, textsOf } from "../kit.ts";

/** A name such as `shop_test`, which test runners fill and empty as they please. A bare `test` is often a default. */
export function isTestName(name = ""): boolean {
  return /\w[_-](?:tests?|testing|e2e|scratch|tmp)(?:[_-]?\d+)?$/i.test(name);
}

/** Whether the same command has just made the thing called `name`. `maker` fits the start of the line that would. */
export function wasJustMade({ earlier }: Invocation, name: Word, maker: RegExp): boolean {
  const makesIt = ({ program, args }: Invocation) => {
    const words = textsOf(args).map((text) => text.replace(/^--name=/, ""));
    return words.includes(name.text) && maker.test([program, ...words.slice(0, 2)].join(" "));
  };
  return isKnown(name) && earlier().some(makesIt);
}

/** The host and port of a URL, whose scheme may be left out. */
export function authorityOf(url: string): string {
  const [authority = ""] = url.replace(/^[a-z][\w+.-]*:\/\//i, "").split(/[/?#]/, 1);
  return authority.slice(authority.lastIndexOf("@") + 1);
}

const LOOPBACK = /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)(?::|$)/i;

export const isLoopback = (url = ""): boolean => LOOPBACK.test(authorityOf(url));

/** Whether an address, or the variable that holds it, is named for production. A password in it says nothing. */
export function namesProduction({ text, variables = [] }: Word): boolean {
  return !isLoopback(text) && isLiveName([text.replace(/^.*@|\?.*$/gs, ""), ...variables].join(" "));
}

function changeLosses(effects: Effects, change: (loss: PlainEffect) => Effect | Effect[]): Effect[] {
  return [effects ?? []].flat().flatMap((effect) => (effect.kind === "destroy" ? change(effect) : effect));
}

/** The same effects as mere notes, with the reason why they matter little. */
export function softened(effects: Effects, why: string): Effect[] {
  return changeLosses(effects, (loss) => ({ kind: "note", tier: "medium", reason: `${loss.reason}, ${why}` }));
}

/** For a rule's `refine`. */
export function softenedIf(why: string, applies: (command: Command) => unknown) {
  return (effects: Effect[], command: Command) => (applies(command) ? softened(effects, why) : effects);
}

/** The effects as they fall on a database that is one file, or none. */
export function inFile(effects: Effects, file: Word): Effect[] {
  const isInMemory = file.text === "" || file.text.startsWith(":memory:");
  return changeLosses(effects, (loss) => (isInMemory ? [] : { ...loss, within: file }));
}

/** The effects as they fall on the database that a name, a connection URL or a `file:` URL stands for. */
export function onDatabase(effects: Effects, database: Word | undefined): Effects {
  if (!database) return effects;
  const [address = ""] = database.text.split("?", 1);
  const file = /^(?:file:(?:\/\/)?|sqlite3?:(?:\/\/\/?)?)(.*)/s.exec(address)?.[1];
  if (file !== undefined) return inFile(effects, { ...database, text: file });
  const isServerOnly = /^[\w+]+:\/\/[^/]*$/.test(address);
  return !isServerOnly && isTestName(address) ? softened(effects, "in a test database") : effects;
}

/** The value of the first of these flags and variables that the command sets. */
export function settingOf({ value, env }: Command, ...sources: string[]): Word | undefined {
  return sources.map((source) => (source[0] === "-" ? value(source) : env[source])).find(Boolean);
}

/** LocalStack and the other emulators of AWS hold nothing real. */
export const isEmulated = (command: Command): boolean =>
  isLoopback(settingOf(command, "--endpoint-url", "AWS_ENDPOINT_URL")?.text);

/** For a rule's `refine`. */
export const unlessEmulated = (effects: Effect[], command: Command) => (isEmulated(command) ? [] : effects);

/** The file in `dotenv -e .env.test -- prisma ...`. */
export function loadedSettings({ via, earlier }: Invocation): Word | undefined {
  const isLoader = ({ program }: Invocation) =>
    /^(?:dotenv(?:x|-cli)?|env-cmd)$/.test(program) && via.includes(program);
  return earlier()
    .find(isLoader)
    ?.args.findLast(({ text }) => /\.env\.\w+$/.test(text));
}

/** A connection URL overrules `environment`, the name of the set of settings that the tool is told to use. */
export function onChosenDatabase(effects: Effects, command: Command, environment = ""): Effects {
  const url = settingOf(command, "--url", "--database-url", "--db-url", "DATABASE_URL");
  if (url) return onDatabase(effects, url);
  const loadsTests = /\.env\.(?:test|e2e)\w*$/.test(loadedSettings(command)?.text ?? "");
  const isTest = /^test(?:ing)?$/.test(environment) || isTestName(environment) || loadsTests;
  return isTest ? softened(effects, "in the test environment") : effects;
}

/** The `refine` of a tool whose environment is named by one of these flags and variables. */
export function environmentIn(...sources: string[]) {
  return (effects: Effect[], command: Command) =>
    onChosenDatabase(effects, command, settingOf(command, ...sources)?.text);
}

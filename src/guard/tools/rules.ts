// What an invocation does according to the rules of a record.
import { listOf } from "../../text/phrases.ts";
import { destroys, type Effect } from "../effect.ts";
import { parseArguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { show, type Word } from "../shell/word.ts";
import { fitsWord, match, type Pattern } from "./pattern.ts";
import { ANY_PROGRAM, type Command, type Effects, type Outcome, type Rule, type Table, type Tool } from "./tool.ts";

/** An effect, and the rule that found it. */
export interface Match {
  rule: { id: string; instead?: string };
  effect: Effect;
}

/** Flags by which programs name the thing to act on. */
const NAME_FLAGS = ["--name", "--app", "--stack", "--id", "--ids", "--topic", "--bucket", "--project"];

export function commandOf(record: Tool, invocation: Invocation, moreValueFlags?: readonly string[]): Command {
  const args = record.arrange?.(invocation.args) ?? invocation.args;
  const syntax = moreValueFlags ? { ...record, valueFlags: [...(record.valueFlags ?? []), ...moreValueFlags] } : record;
  const parsed = parseArguments(args, syntax);
  return { ...invocation, ...parsed, rest: parsed.operands };
}

/** The subcommands of which a pattern needs one; undefined if it begins with anything else. */
function verbsIn(key: Pattern): string[] | undefined {
  const head = key.split(" ", 3).find((word) => word !== "..." && !word.endsWith(":")) ?? "";
  return head < "a" || head.includes("*") ? undefined : head.split("|");
}

/** The same for a rule. Most calls have none of them, which is seen before anything is parsed or even loaded. */
export function verbsOf({ when, uses = {}, destroys, effect }: Rule): string[] | undefined {
  const verbs = [when ?? (destroys || effect ? "" : Object.keys(uses))].flat().map(verbsIn);
  return verbs.includes(undefined) ? undefined : verbs.flatMap((each) => each ?? []);
}

export const hasAny = (verbs: readonly string[] | undefined, args: readonly Word[]) =>
  !verbs || args.some(({ text }) => verbs.includes(text));

/** The operands that are left if the pattern fits. It may begin with the names of the programs that it is for. */
function restAfter(key: Pattern, command: Command): Word[] | undefined {
  const [head = ""] = key.split(" ", 1);
  if (!head.endsWith(":")) return hasAny(verbsIn(key), command.args) ? match(key, command) : undefined;
  return fitsWord(head.slice(0, -1), command.program) ? match(key.slice(head.length), command) : undefined;
}

/** The command as the first of the patterns that fits leaves it. */
export function fitting(patterns: Pattern | readonly Pattern[], command: Command): Command | undefined {
  for (const pattern of typeof patterns === "string" ? [patterns] : patterns) {
    const rest = restAfter(pattern, command);
    if (rest) return { ...command, rest };
  }
  return undefined;
}

function entryFor<T>(table: Table<T>, command: Command): [T, Command] | undefined {
  for (const key in table) {
    const fitted = fitting(key, command);
    if (fitted) return [table[key] as T, fitted];
  }
  return undefined;
}

/** `text` with the names that the command gives in place of `{}`: "the volume pgdata". */
export function named(text: string, { rest, tokens, values }: Command): string {
  const doubtful = new Set(tokens.flatMap(({ value, mayBeValue }) => (mayBeValue ? value : [])));
  const candidates = [rest.filter((word) => !doubtful.has(word)), values(...NAME_FLAGS).slice(0, 1), rest];
  const names = listOf((candidates.find((words) => words.length > 0) ?? []).map(show));
  return text.replace(/ ?\{\}/, () => names && ` ${names}`);
}

function resolve(outcome: Outcome, command: Command): Effects {
  if (typeof outcome === "function") return outcome(command);
  const effect = typeof outcome === "string" ? destroys(outcome) : outcome;
  const hasGap = effect && "reason" in effect && effect.reason.includes("{}");
  return hasGap ? { ...effect, reason: named(effect.reason, command) } : effect;
}

/** The effects of the first use in the table that fits. */
export function lookUp(table: Table<Outcome>, command: Command): Effects {
  const entry = entryFor(table, command);
  return entry && resolve(...entry);
}

/** A dry run, or a request for help. A final `-h` has no value, so it names no host. */
export function onlyShows({ args, operands, has, value }: Command): boolean {
  if (args.at(-1)?.text === "-h" || operands[0]?.text === "help") return true;
  return has("--dry-run", "--dryrun") && value("--dry-run")?.text !== "none";
}

function apply(rule: Rule, whole: Command): Match[] {
  const { id, when, unless, uses, refine, instead } = rule;
  const command = when === undefined ? whole : fitting(when, whole);
  if (!command || (unless && fitting(unless, whole)) || ((when || uses) && onlyShows(command))) return [];
  const found = [(uses && lookUp(uses, command)) ?? resolve(rule.destroys ?? rule.effect, command) ?? []].flat();
  if (found.length === 0) return [];
  const advice = typeof instead === "object" ? entryFor(instead, whole)?.[0] : instead;
  return [refine ? (refine(found, command) ?? []) : found]
    .flat()
    .map((effect) => ({ rule: { id, instead: advice }, effect }));
}

export function matchesOf(record: Tool, invocation: Invocation): Match[] {
  const rules = record.rules?.filter((rule) => hasAny(verbsOf(rule), invocation.args)) ?? [];
  if (rules.length === 0) return [];
  const command = commandOf(record, invocation);
  // Redirects and the like happen whatever the program makes of --help.
  const asksForHelp = ({ has }: Command) => record.names[0] !== ANY_PROGRAM && has("--help");
  return rules.flatMap((rule) => {
    const read = rule.valueFlags ? commandOf(record, invocation, rule.valueFlags) : command;
    return asksForHelp(read) ? [] : apply(rule, read);
  });
}

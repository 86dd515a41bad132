// Own rules and exceptions. Each names a program, and then a pattern such as the records have.
import type { Exception, OwnRule } from "../../config/hooks.ts";
import { fitsWildcard } from "../../text/wildcard.ts";
import { type Arguments, parseArguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { isKnown, literal, textsOf } from "../shell/word.ts";
import { fitsWord, matchesAny, matchesExactly, type Pattern, wordsOf } from "../tools/pattern.ts";
import { recordsOf } from "../tools/records.ts";
import { commandOf } from "../tools/rules.ts";
import { ANY_PROGRAM, type Rule, type Tool } from "../tools/tool.ts";
import { asClause, type Scoped, WHOSE } from "./effective.ts";
import { type Anchors, covers } from "./path-pattern.ts";

const GUESSED = { guessed: true };

/** The names of the programs that a pattern is about, without their folders. */
function programsOf(text: string): string[] {
  const [program = ""] = text.trim().split(/\s/, 1);
  return program.split("|").map((name) => name.slice(name.lastIndexOf("/") + 1).replace(/\.exe$/i, ""));
}

const runs = (text: string, { program }: Invocation) => programsOf(text).some((name) => fitsWord(name, program));

const argumentsIn = (text: string): Pattern => text.trim().replace(/^\S+/, "");

/** Rules lean towards matching: the arguments may be read as any of the program's records does, or as a stranger would. */
export function startsLike(text: string, invocation: Invocation, { anyFlag = [], noFlag = [] }: Partial<OwnRule> = {}) {
  if (!runs(text, invocation)) return false;
  const { program, args } = invocation;
  // `--dry-run false` is no dry run.
  const meant = args.filter((_, at) => args[at + 1]?.text !== "false");
  if (matchesAny(noFlag, parseArguments(meant, GUESSED))) return false;
  const fits = (given: Arguments) =>
    (anyFlag.length === 0 || matchesAny(anyFlag, given)) && matchesAny(argumentsIn(text), given);
  return fits(parseArguments(args, GUESSED)) || recordsOf(program).some((each) => fits(commandOf(each, invocation)));
}

/** Only the program's name is read now: most calls run none of the programs that own rules name. */
export function toRule(own: Scoped<OwnRule>, anchors: Anchors): Tool {
  const { scope, command, tier, instead, examples = { match: [], pass: [] } } = own;
  const reason = own.reason ? asClause(own.reason) : `runs "${command}", which has a rule in ${WHOSE[scope]}`;
  const mayBeThere = (cwd: string) => !own.in || !isKnown(literal(cwd)) || covers(own.in, cwd, anchors);
  const effect: Rule["effect"] = (run) =>
    mayBeThere(run.cwd) && startsLike(command, run, own) ? { kind: "custom", tier, reason } : undefined;
  const names = programsOf(command).some((name) => name.includes("*")) ? [ANY_PROGRAM] : programsOf(command);
  return { names, rules: [{ id: `${scope}.${own.id}`, summary: reason, effect, instead, examples }] };
}

/** For exceptions. No argument is dropped, as a record's `arrange` would: `git -C other reset` is another command. */
export function isExactly(text: string, invocation: Invocation): boolean {
  if (!runs(text, invocation)) return false;
  const valueFlags = recordsOf(invocation.program).flatMap((record) => record.valueFlags ?? []);
  const syntaxes = [GUESSED, { ...GUESSED, valueFlags }];
  return syntaxes.some((syntax) => matchesExactly(argumentsIn(text), invocation.args, syntax));
}

const isLiterally = (text: string, { program, args }: Invocation) =>
  Bun.deepEquals(wordsOf(text), [program, ...textsOf(args)]);

export function exceptionApplies(exception: Scoped<Exception>, invocation: Invocation, anchors: Anchors): boolean {
  const { command, on, project, scope } = exception;
  const { cwd, remote } = invocation;
  if (!(exception.literal ? isLiterally : isExactly)(command, invocation)) return false;
  if (remote && on ? !fitsWildcard(on, remote.name) : remote || on) return false;
  if (project && !covers(project, anchors.projectRoot, anchors)) return false;
  // A project speaks only for its own folder, where `rm -rf data` means its own data.
  const folder = exception.in ?? (scope === "project" && !remote ? "." : undefined);
  return folder === undefined || (isKnown(literal(cwd)) && covers(folder, cwd, anchors));
}

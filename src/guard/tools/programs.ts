// What the other stages ask about a program, answered from its records.
import type { Preparation } from "../effect.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { KnownPrograms, Shell, Start } from "../shell/shell.ts";
import { isKnown, literal, UNKNOWN, type Word } from "../shell/word.ts";
import { recordsOf } from "./records.ts";
import { commandOf, fitting } from "./rules.ts";
import { scriptAt } from "./scripts.ts";
import type { Command, Tool } from "./tool.ts";
import { unwrap } from "./unwrap.ts";

/** No arguments are given, since no rule is needed here. */
const described = (program: string) => recordsOf(program, []);

/** The program that a word which names none most likely stands for. */
function impliedBy(name: Word, { via }: Invocation): Word[] | undefined {
  // `$PSQL` or `$DOCKER_BIN` is the program that it is named for.
  const [variable = ""] = name.text === UNKNOWN && name.variables?.length === 1 ? name.variables : [];
  if (variable === "SHELL") return [literal("sh")];
  if (/^[A-Z]{2}/.test(variable)) return [literal(variable.replace(/_(BIN|CMD|PATH)$/, "").toLowerCase())];
  // `uv run tidy.py` needs no interpreter named.
  return via.at(-1) === "uv" && /\.py$|^-$/.test(name.text) ? [literal("python"), name] : undefined;
}

/** A script that is run by its path, in the language of the program that its first line names. */
function executed(path: Word, invocation: Invocation, shell: Shell): Start[] {
  const script = scriptAt(path, "shell", invocation.args, invocation, shell);
  const [, named, next = ""] = /^#!\s*\S*?([^/\s]+)(?:[ \t]+(?:-S )?(\S+))?(?=\s)/.exec(script?.code.text ?? "") ?? [];
  const language = named ? described(named === "env" ? next : named).find((each) => each.language)?.language : "shell";
  return script && language ? [{ ...script, language }] : [];
}

export const PROGRAMS: KnownPrograms = {
  startedBy(invocation, name, shell) {
    const implied = impliedBy(name, invocation);
    if (implied) return [{ argv: [...implied, ...invocation.args] }];
    for (const record of described(invocation.program)) {
      for (const way of record.runs ?? []) {
        const found = typeof way === "function" ? way(commandOf(record, invocation), shell) : unwrap(way, invocation);
        const starts = [found ?? []].flat();
        if (starts.length > 0) return starts;
      }
    }
    return name.text.includes("/") ? executed(name, invocation, shell) : [];
  },
  printedBy(invocation, shell) {
    const record = described(invocation.program).find(({ prints }) => prints);
    return record?.prints?.(commandOf(record, invocation), shell) ?? { text: UNKNOWN, from: [invocation] };
  },
  noteWrites(invocation, shell) {
    if (invocation.remote) return;
    for (const record of described(invocation.program)) record.fills?.(commandOf(record, invocation), shell);
  },
  mayWrite(program) {
    const records = described(program);
    if (records.some(({ writesUnnamed }) => writesUnnamed)) return "anything";
    return records.some(({ reads }) => reads === true) ? "nothing" : "what it names";
  },
};

/** Undo takes no checkpoint before a call that only reads, so a pattern counts only if no other reading is possible. */
function readsAs({ reads }: Tool, command: Command): boolean {
  if (!reads || reads === true || !command.args.every(isKnown)) return reads === true;
  if (typeof reads === "function") return reads(command);
  const rest = fitting(reads, command)?.rest;
  const operands = command.tokens.filter(({ flag }) => !flag);
  return !!rest && !operands.slice(0, operands.length - rest.length).some(({ mayBeValue }) => mayBeValue);
}

export function onlyReads(invocation: Invocation): boolean {
  const { program, redirects, env, code } = invocation;
  if (code || Object.keys(env).length > 0) return false;
  if (redirects.some(({ mode, target }) => mode !== "read" && target.text !== "/dev/null")) return false;
  return described(program).some((record) => record.reads && readsAs(record, commandOf(record, invocation)));
}

export function preparationsOf(invocation: Invocation): Preparation[] {
  if (invocation.remote) return [];
  return described(invocation.program).flatMap((record) => record.prepares?.(commandOf(record, invocation)) ?? []);
}

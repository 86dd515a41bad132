import { textsOf, UNKNOWN } from "../../shell/word.ts";
import type { CodeContext, CodeStep, ScriptLanguage } from "../step.ts";
import { bind, functionOf, loop } from "./bindings.ts";
import { CONTROLS, DEFINERS, statementsOf, withBraces } from "./blocks.ts";
import { emitSql } from "./databases.ts";
import { DIALECTS } from "./dialects.ts";
import { evaluate } from "./expressions.ts";
import { MAX_DEPTH, type Machine, type Scope } from "./machine.ts";
import { fieldOf, moduleNamed } from "./names.ts";
import { indexOf, is, split, type Token, tokenize } from "./tokens.ts";
import { list, narrow, spread, unknown, type Value } from "./value.ts";

const CONSTRUCTORS = ["__init__", "constructor", "initialize", "__construct"];
const ALWAYS_RUN = ["try", "finally", "do", "begin", "BEGIN", "END"];
const LEAVERS = ["continue", "next", "return"];
const TOPIC: Token = { kind: "name", text: "$_" };

export function readScript(language: ScriptLanguage, code: string, context: CodeContext, steps: CodeStep[]): void {
  const beforeDelete = code.slice(0, code.toLowerCase().lastIndexOf("delete") + 1).slice(-400);
  const reading = new Set<string>();
  const machine: Machine = {
    language,
    dialect: DIALECTS[language],
    isInMemory: code.includes(":memory:"),
    isMocked: /\bmoto\b|Stubber/.test(code),
    picksRecords: /\bfor(?:Each)?\b.*\bif\b|\.(?:filter|select)\b/s.test(beforeDelete),
    context,
    steps,
    filesRead: new Set(),
    sqlByFile: new Map(),
    methods: new Map(),
    bodiesRead: new Set(),
    depth: 0,
    execute,
    read(text) {
      if (reading.has(text)) return unknown();
      context.budget.spend("word", text.length / 3);
      reading.add(text);
      const value = execute(withBraces(language, tokenize(language, text)), top);
      reading.delete(text);
      return value;
    },
    opened: [],
  };
  const top: Scope = { machine, names: new Map() };
  machine.read(code);
  emitSql(machine);
}

function execute(tokens: readonly Token[], scope: Scope): Value {
  const { machine } = scope;
  if (machine.depth > MAX_DEPTH) return unknown();
  machine.depth++;
  machine.context.budget.spend("byte", tokens.length);
  const statements = statementsOf(tokens);
  const isDefinition = ([head]: Token[]) => is(head, ...DEFINERS);
  for (const statement of statements.filter(isDefinition)) scope.names.set(...definitionOf(statement, scope));
  let last = unknown();
  for (const statement of statements) if (!isDefinition(statement)) last = perform(statement, scope);
  machine.depth--;
  return last;
}

function definitionOf(statement: readonly Token[], scope: Scope): [string, Value] {
  const opening = indexOf(statement, "(", "{");
  const parameters = is(statement[opening], "(") ? statement[opening]?.inner : undefined;
  const name = is(statement[0], ...DEFINERS) && !is(statement[2], ".") ? statement[1] : statement[opening - 1];
  return [name?.text ?? "", functionOf(parameters ?? [], statement.at(-1)?.inner ?? [], scope)];
}

function defineClass(statement: readonly Token[], scope: Scope): void {
  const { methods } = scope.machine;
  let construct: Value | undefined;
  for (const member of statementsOf(statement.at(-1)?.inner ?? [], true)) {
    if (!is(member.at(-1), "{")) continue;
    const [name, method] = definitionOf(member, scope);
    if (CONSTRUCTORS.includes(name)) construct = method;
    else methods.set(name, method);
  }
  if (construct) scope.names.set(statement[1]?.text ?? "", { ...construct, fields: new Map([["new", construct]]) });
}

function importNames(statement: readonly Token[], scope: Scope): void {
  const { machine, names } = scope;
  const dotted = (tokens: readonly Token[] = []) => textsOf(tokens).join("");
  if (machine.language === "javascript") {
    const module = moduleNamed(statement.find(({ parts }) => parts)?.parts?.join("") ?? UNKNOWN, machine);
    const clause = statement.slice(1, Math.max(indexOf(statement, "from"), 1));
    for (const piece of split(clause, ",")) bind(piece.slice(-1), module, scope);
    return;
  }
  const keyword = indexOf(statement, "import");
  const module = keyword > 0 ? moduleNamed(dotted(statement.slice(1, keyword)), machine) : undefined;
  for (const piece of split(statement[keyword + 1]?.inner ?? statement.slice(keyword + 1), ",")) {
    const [name, alias] = split(piece, "as").map(dotted);
    if (name === "*") machine.opened = [...machine.opened.slice(-8), module?.name ?? ""];
    else if (name) names.set(alias ?? name, module ? fieldOf(module, name, machine) : moduleNamed(name, machine));
  }
}

/** A loop's variable and what it goes through, in any of the five spellings. */
function loopHeader(header: readonly Token[], scope: Scope): [readonly Token[], readonly Token[]] {
  const last = header.at(-1);
  if (scope.machine.language === "perl") return [header.length > 1 ? header.slice(0, -1) : [TOPIC], header.slice(-1)];
  const isWrapped = scope.machine.language !== "python" && is(last, "(") && indexOf(header, "in") < 0;
  const tokens = isWrapped ? (last?.inner ?? []) : header;
  const keyword = indexOf(tokens, "in", "of", "as");
  if (is(tokens[keyword], "as")) return [tokens.slice(-1), tokens.slice(0, keyword)];
  return keyword < 0 ? [[], []] : [tokens.slice(0, keyword), tokens.slice(keyword + 1)];
}

function perhaps(body: readonly Token[], scope: Scope): Value {
  return scope.machine.context.branches.follow(body, () => execute(body, scope)) ?? unknown();
}

function control([keyword, ...rest]: readonly Token[], scope: Scope): Value {
  const { language } = scope.machine;
  const isBraced = is(rest.at(-1), "{") && !is(rest[0], "if");
  const headerLength = isBraced ? rest.length - 1 : Number(is(rest[0], "(") && language !== "ruby");
  const header = rest.slice(0, headerLength);
  const body = isBraced ? (rest.at(-1)?.inner ?? []) : rest.slice(headerLength);
  if (is(keyword, "for", "foreach")) {
    const [target, over] = loopHeader(header, scope);
    const subject = evaluate(over, scope);
    return loop(target, language === "perl" ? list(spread([subject])) : subject, scope, () => execute(body, scope));
  }
  if (is(keyword, "with")) {
    for (const [opened = [], target = []] of split(header, ",").map((item) => split(item, "as"))) {
      bind(target, evaluate(opened, scope), scope);
    }
    return execute(body, scope);
  }
  const leaves = is(
    body.find(({ kind }) => kind !== "operator"),
    ...LEAVERS,
  );
  const widen = narrow(evaluate(header, scope), leaves);
  const result = is(keyword, ...ALWAYS_RUN) ? execute(body, scope) : perhaps(body, scope);
  // What follows the block, an `else` included, meets the other names too.
  if (!leaves) widen();
  return result;
}

/** Ruby's and Perl's `statement if test` and `statement for list`. */
function modified(statement: readonly Token[], at: number, scope: Scope): Value {
  const body = statement.slice(0, at);
  const subject = evaluate(statement.slice(at + 1), scope);
  if (is(statement[at], "for", "foreach")) return loop([TOPIC], subject, scope, () => execute(body, scope));
  narrow(subject, is(statement[at], "unless") !== is(body[0], ...LEAVERS));
  return perhaps(body, scope);
}

function perform(statement: readonly Token[], scope: Scope): Value {
  scope.machine.context.budget.spend("word", statement.length);
  const [head] = statement;
  const { language } = scope.machine;
  if (is(head, ...CONTROLS) && !is(statement[1], "=")) return control(statement, scope);
  if (is(head, "{") && !is(statement[1], "=")) return execute(head?.inner ?? [], scope);
  const hasModifiers = language === "ruby" || language === "perl";
  const modifier = hasModifiers ? indexOf(statement, "if", "unless", "while", "for", "foreach") : -1;
  if (modifier > 0) return modified(statement, modifier, scope);

  if (is(head, "class", "module") && statement[1]?.kind === "name") defineClass(statement, scope);
  else if (is(head, "import", "from") && !is(statement[1], "(", ".")) importNames(statement, scope);
  else if (is(head, "return")) {
    const value = evaluate(statement.slice(1), scope);
    if (statement.length > 1) scope.returned = value;
  } else if (language === "javascript" && is(statement[1], "=")) {
    return split(statement, ",").reduce((_, declaration) => evaluate(declaration, scope), unknown());
  } else return evaluate(statement, scope);
  return unknown();
}

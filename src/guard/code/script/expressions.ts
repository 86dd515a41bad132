import { UNKNOWN } from "../../shell/word.ts";
import { bind, functionOf, loop, ownField } from "./bindings.ts";
import { runShell } from "./effects.ts";
import { invoke } from "./invoke.ts";
import { lookUp, MAX_DEPTH, type Scope } from "./machine.ts";
import { fieldOf, named } from "./names.ts";
import { indexOf, is, split, type Token } from "./tokens.ts";
import type { Value } from "./value.ts";
import {
  concatenate,
  isUnknown,
  itemsOf,
  joinPath,
  list,
  narrow,
  sliceOf,
  spread,
  testOn,
  text,
  unknown,
} from "./value.ts";

const IGNORED = ["await", "new", "async", "my", "yield", "void"];
const WORD_OPERATORS = "not and in is instanceof typeof eq ne x as satisfies".split(" ");

export function evaluate(tokens: readonly Token[], scope: Scope): Value {
  const { machine } = scope;
  if (tokens.length === 0 || machine.depth > MAX_DEPTH) return unknown();
  machine.context.budget.spend("word", tokens.length / 2);
  machine.depth++;
  const value = (tokens.length > 1 && compound(tokens, scope)) || sequence(tokens, scope);
  machine.depth--;
  return value;
}

/** The forms that bind more loosely than any operator, loosest first. */
function compound(tokens: readonly Token[], scope: Scope): Value | undefined {
  const { language } = scope.machine;
  const part = (start: number, end?: number) => evaluate(tokens.slice(start, end), scope);
  const first = indexOf(tokens, "=", ":=", "+=", ".=", language === "javascript" ? "=>" : "lambda");
  const sign = tokens[first]?.text;
  if (sign === "=>") {
    const head = tokens.slice(0, first);
    const parameters = head.find((token) => is(token, "("))?.inner ?? head.slice(-1);
    const block = is(tokens[first + 1], "{") ? tokens[first + 1]?.inner : undefined;
    return functionOf(parameters, block ?? tokens.slice(first + 1), scope);
  }
  if (sign === "lambda") {
    const colon = indexOf(tokens, ":");
    return functionOf(tokens.slice(first + 1, colon), tokens.slice(colon + 1), scope);
  }
  if (sign) {
    const value = sign === "+=" || sign === ".=" ? add(part(0, first), part(first + 1)) : part(first + 1);
    bind(tokens.slice(0, first), value, scope);
    return value;
  }
  if (language === "python" && indexOf(tokens, "for") > 0) return comprehension(tokens, scope);

  const choices = split(tokens, "||", "??", "or");
  if (choices.length > 1) {
    const values = choices.map((choice) => evaluate(choice, scope));
    const chosen = values.find((value) => !isUnknown(value) || value.items) ?? unknown();
    return { ...chosen, origin: values[0]?.origin };
  }
  // Of a conditional's two values, the first stands for both.
  const question = indexOf(tokens, language === "python" ? "if" : "?");
  if (question > 0) {
    const values = split(tokens, "if", "else", "?", ":").map((piece) => evaluate(piece, scope));
    return values[language === "python" ? 0 : 1] ?? unknown();
  }
  const isTuple = !scope.machine.dialect.callsWithoutParentheses && indexOf(tokens, ",") > 0;
  return isTuple ? list(argumentsOf(tokens, scope).args) : undefined;
}

function comprehension(tokens: readonly Token[], scope: Scope): Value {
  const start = indexOf(tokens, "for");
  const [clause = [], ...tests] = split(tokens.slice(start + 1), "if", "for");
  const keyword = indexOf(clause, "in");
  return loop(clause.slice(0, keyword), evaluate(clause.slice(keyword + 1), scope), scope, () => {
    for (const test of tests) narrow(evaluate(test, scope));
    return evaluate(tokens.slice(0, start), scope);
  });
}

function add(left: Value, right: Value): Value {
  return left.items ? list(spread([left, right])) : concatenate([left, right]);
}

function combine(left: Value, operator: string, right: Value, scope: Scope): Value {
  if (operator === scope.machine.dialect.concatenation || operator === "") return add(left, right);
  if (operator === "/") return joinPath([left, right]);
  if (operator === "%") return invoke({ receiver: left, method: "format", args: spread([right]) }, scope.machine);
  if (/^(?:===?|!==?|in|eq|ne)$/.test(operator)) {
    // With one text on the right, `in` looks for a part of it.
    if (operator === "in" && !right.items) return unknown();
    const { narrows } = testOn(left.suffixOf ?? left, right, (choice) => (left.suffixOf ? `*${choice}` : choice));
    return { text: UNKNOWN, narrows: narrows && { ...narrows, negated: /^(?:!|ne)/.test(operator) } };
  }
  if (operator === "as" || operator === "satisfies") return left;
  // Where a conjunction fails, nothing is known of either side.
  const holds = [left.narrows, right.narrows].find((narrows) => narrows && !narrows.negated);
  return { text: UNKNOWN, narrows: operator === "and" || operator === "&&" ? holds : undefined };
}

/** Operands and the operators between them, from left to right. */
function sequence(tokens: readonly Token[], scope: Scope): Value {
  let result: Value | undefined;
  let operator = "";
  let negated = false;
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at] as Token;
    const isWordOperator =
      token.kind === "name" && WORD_OPERATORS.includes(token.text) && (result || is(token, "not", "typeof"));
    if (token.kind === "operator" || (isWordOperator && (token.text !== "x" || !operator)) || is(token, ...IGNORED)) {
      if (is(token, "!", "not", "typeof")) negated = true;
      else if (!is(token, ...IGNORED)) operator = token.text;
      at++;
      continue;
    }
    let value: Value;
    [value, at] = chain(tokens, at, scope);
    if (negated) value = { text: UNKNOWN, narrows: value.narrows && { ...value.narrows, negated } };
    else if (!result && operator === "-") value = text(`-${value.text}`);
    result = result ? combine(result, operator, value, scope) : value;
    [operator, negated] = ["", false];
  }
  return result ?? unknown();
}

function argumentsOf(tokens: readonly Token[], scope: Scope): { args: Value[]; options: Map<string, Value> } {
  const args: Value[] = [];
  const options = new Map<string, Value>();
  const { language } = scope.machine;
  const isGenerator = language === "python" && indexOf(tokens, "for") > 0;
  for (const piece of isGenerator ? [tokens] : split(tokens, ",")) {
    const [key, sign] = piece;
    const isNamed = is(sign, ":") || is(sign, language === "python" ? "=" : language === "javascript" ? ":" : "=>");
    if (key && isNamed) options.set(key.parts?.join("") ?? key.text, evaluate(piece.slice(2), scope));
    else if (is(key, "*", "...")) args.push(...itemsOf(evaluate(piece.slice(1), scope)));
    else args.push(evaluate(piece, scope));
  }
  return { args, options };
}

function stringOf({ text: opener, parts = [] }: Token, scope: Scope): Value {
  const value = concatenate(
    parts.map((part) => {
      if (typeof part === "string") return text(part);
      const filled = evaluate(part, scope);
      return filled.items ? concatenate(filled.items, " ") : filled;
    }),
  );
  if (/^(?:%[wW]|qw)/.test(opener))
    return list(
      value.text
        .trim()
        .split(/\s+/)
        .map((word) => text(word)),
    );
  if (opener === "<") return list([text(value.text, true)]);
  const isCommand = scope.machine.language !== "javascript" && /^(?:`|%x|qx)/.test(opener);
  return isCommand ? runShell(scope.machine, value.text, { captured: true }) : value;
}

/** A Ruby or Perl block as a function. */
function blockOf({ inner = [] }: Token, scope: Scope): Value {
  const start = inner.findIndex((token) => token.text !== "\n");
  const end = is(inner[start], "|") ? inner.findIndex((token, at) => at > start && is(token, "|")) : -1;
  const implicit: Token = { kind: "name", text: scope.machine.language === "perl" ? "$_" : "it" };
  return functionOf(end < 0 ? [implicit] : inner.slice(start + 1, end), inner.slice(end + 1), scope);
}

function primary(token: Token, scope: Scope): Value {
  const { machine } = scope;
  const { inner = [] } = token;
  if (token.kind === "string" && token.text === "/") return named("RegExp()", machine);
  if (token.kind === "string") return stringOf(token, scope);
  if (token.kind === "number") return text(token.text);
  if (token.kind === "name") return lookUp(scope, token.text) ?? named(token.text, machine);
  const { args, options } = argumentsOf(inner, scope);
  if (token.text === "{") {
    const shorthands = split(inner, ",").filter((piece) => piece.length === 1 && piece[0]?.kind === "name");
    for (const [name] of shorthands) if (name) options.set(name.text, primary(name, scope));
    return { ...list(args), items: undefined, fields: options };
  }
  const isSingle = args.length === 1 && (token.text === "(" ? !is(inner.at(-1), ",") : indexOf(inner, "for") > 0);
  return isSingle ? (args[0] ?? unknown()) : { ...list(args), fields: options };
}

function startsArgument(token: Token | undefined): boolean {
  if (!token || token.kind === "operator" || is(token, "{", ...WORD_OPERATORS.filter((word) => word !== "x")))
    return false;
  return token.kind === "string" || Boolean(token.afterSpace);
}

/** An operand with the members, calls and subscripts that follow it. Gives its value and where it ends. */
function chain(tokens: readonly Token[], start: number, scope: Scope): [Value, number] {
  const { machine } = scope;
  const { language, dialect } = machine;
  const head = tokens[start] as Token;
  if (is(head, "function", "sub")) {
    const rest = tokens.slice(start, start + 8);
    const body = indexOf(rest, "{");
    const parameters = rest.find((token) => is(token, "("))?.inner ?? [];
    return [functionOf(parameters, rest[body]?.inner ?? [], scope), start + Math.max(body, 0) + 1];
  }

  let value = primary(head, scope);
  let receiver: Value | undefined;
  let method = head.kind === "name" ? head.text : "";
  for (let at = start + 1; ; ) {
    const token = tokens[at];
    const isBareName =
      dialect.callsWithoutParentheses && /^[A-Za-z]/.test(method) && (receiver || value.name || value.call);
    const isConstant = language !== "perl" && /^[A-Z]/.test(method) && !is(token, "(");
    if (is(token, "(") || (isBareName && !isConstant)) {
      const isBare = !is(token, "(");
      let end = isBare ? at : at + 1;
      if (isBare && language === "perl" && is(token, "{")) end = tokens.length;
      if (isBare && startsArgument(token)) while (tokens[end] && !(language === "ruby" && is(tokens[end], "{"))) end++;
      const given = isBare ? tokens.slice(at, end) : (token?.inner ?? []);
      const leadingBlock = language === "perl" && is(given[0], "{") ? given[0] : undefined;
      const block = leadingBlock ?? (language === "ruby" && is(tokens[end], "{") ? tokens[end++] : undefined);
      const { args, options } = argumentsOf(leadingBlock ? given.slice(1) : given, scope);
      if (block) args.push(blockOf(block, scope));
      if (language === "perl" && args.length === 0) args.push(implicitArgument(method, scope));
      value = invoke({ callee: value, receiver, method, args, options }, machine);
      at = end;
    } else if (is(token, ...dialect.members) && tokens[at + 1]?.kind === "name") {
      [receiver, method] = [value, tokens[at + 1]?.text ?? ""];
      const field = ownField(receiver.name, method);
      value = (field && lookUp(scope, field)) || fieldOf(receiver, method, machine);
      at += 2;
      continue;
    } else if (token && (is(token, "[") || (language === "perl" && is(token, "{")))) {
      value = subscript(value, token, scope);
      at++;
    } else if (token?.text === "`" && language === "javascript") {
      value = invoke({ callee: value, receiver, method, args: [stringOf(token, scope)] }, machine);
      at++;
    } else {
      return [value, at];
    }
    [receiver, method] = [undefined, ""];
  }
}

/** What a Perl function works on when it is given nothing. */
function implicitArgument(method: string, scope: Scope): Value {
  if (method !== "shift") return lookUp(scope, "$_") ?? unknown();
  if (!lookUp(scope, "@_")) scope.names.set("@_", named("@ARGV", scope.machine));
  return lookUp(scope, "@_") ?? unknown();
}

function subscript(value: Value, { text: bracket, inner = [] }: Token, scope: Scope): Value {
  if (indexOf(inner, ":") >= 0) {
    const [start, end] = inner
      .map((token) => token.text)
      .join("")
      .split(":");
    return sliceOf(value, start, end);
  }
  const key = bracket === "{" && inner[0]?.kind === "name" ? text(inner[0].text) : evaluate(inner, scope);
  if (value.name === "Dir") return list([text(key.text, true)]);
  return fieldOf(value, key.text, scope.machine);
}

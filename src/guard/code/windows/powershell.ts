import { posix } from "node:path";
import { lengthOf, textsOf, UNKNOWN } from "../../shell/word.ts";
import { type Argument, commandLine } from "../step.ts";
import { type Cmdlet, type Flow, piped, runCmdlet, SWITCHES, say, unknownFlow, VALUE_PARAMETERS } from "./cmdlets.ts";
import type { Session } from "./session.ts";
import { asPath, environmentValue, external, programName, remove, within, withoutRedirects } from "./session.ts";
import { type Piece, parseStatements, type RawWord, type Statement } from "./syntax.ts";

const VARIABLE = /`(.)|\$\(\$([\w:]+)(?:\.(?:FullName|Path))?\)|\$\([^)]{0,200}\)|\$\{([\w:]+)\}|\$(env:\w+|\w+)/gis;
const WHOLE_VARIABLE = /^\$(\w+)(?:\.(?:FullName|Path|PSPath))?$/i;
const KEYWORDS = /^(?:if|elseif|else|try|catch|finally|while|do|for|switch|\.|invoke-command|icm)$/;
const CONDITIONS = /^(?:if|elseif|else|catch|while|switch)$/;
const MAX_ITEMS = 64;

function variable(session: Session, name: string): Argument[] {
  const key = name.toLowerCase();
  const { file, variable: outer } = session.context;
  if (key.startsWith("env:")) return [{ text: environmentValue(session, name.slice(4)) }];
  const builtIn = new Map([
    ["home", outer("HOME")],
    ["pwd", "."],
    ["null", ""],
    ["false", "false"],
    ["psscriptroot", file && posix.dirname(file)],
  ]);
  return session.variables.get(key) ?? [{ text: builtIn.get(key) ?? UNKNOWN }];
}

function expand(session: Session, { kind, text }: Piece): Flow {
  if (kind === "single") return { items: [{ text }] };
  if (kind === "(" || kind === "{") return block(session, text) ?? unknownFlow();
  const whole = WHOLE_VARIABLE.exec(text)?.[1];
  if (whole) return { items: variable(session, whole) };
  const names: string[] = [];
  const filled = text.replace(VARIABLE, (_, escaped, ...groups) => {
    const name = groups.slice(0, 3).find(Boolean);
    if (/^env:/i.test(name)) names.push(name.slice(4));
    return escaped ?? (name ? (variable(session, name)[0]?.text ?? "") : UNKNOWN);
  });
  const command = names.length > 0 ? commandLine(["printenv", ...names]) : undefined;
  return { items: [{ text: filled.slice(0, 4096) }], command };
}

function flowOf(session: Session, word: RawWord): Flow {
  const flows = word.map((piece) => expand(session, piece));
  for (const { items } of flows) session.context.budget.spend("byte", 60 * items.length + lengthOf(items));
  if (flows.length === 1 && flows[0]) return flows[0];
  const last = word.findIndex(({ kind, text }) => kind === "bare" && /\.Download(?:String|Data)$/i.test(text));
  if (last >= 0) return { ...unknownFlow(), command: commandLine(["curl", flows[last + 1]?.items[0] ?? UNKNOWN]) };
  if (word[0]?.kind === "(")
    return /^\.(?:content|fullname|path)$/i.test(word[1]?.text ?? "") ? (flows[0] as Flow) : unknownFlow();
  if (/^\[(?:System\.)?IO\.Path\]::GetTemp/i.test(word[0]?.text ?? "")) return { items: variable(session, "env:TEMP") };
  if (/^\[(?:System\.)?IO\.(?:Directory|File)\]::Delete$/i.test(word[0]?.text ?? "")) {
    const [path = { text: UNKNOWN }, recursive] = flows[1]?.items ?? [];
    remove(session, [asPath(session, path, false)], recursive !== undefined && recursive.text !== "false");
  }
  if (word.some(({ kind }) => kind === "(")) return unknownFlow();
  return { items: [{ text: flows.map(({ items }) => items[0]?.text).join("") }] };
}

const bare = (word: RawWord | undefined) => (word?.[0]?.kind === "bare" ? word[0].text : "");

const without = (sign: string, words: readonly RawWord[]) => words.filter((word) => bare(word) !== sign);

/** The words as arguments, each with those that commas join to it. */
function groupsOf(words: readonly RawWord[]): RawWord[][] {
  const groups: RawWord[][] = [];
  for (const [at, word] of words.entries()) {
    if (bare(word) === ",") continue;
    if (bare(words[at - 1]) === ",") groups.at(-1)?.push(word);
    else groups.push([word]);
  }
  return groups;
}

function itemsOf(session: Session, words: readonly RawWord[] = []): Argument[] {
  return words.flatMap((word) => flowOf(session, word).items);
}

function cmdletOf(session: Session, words: readonly RawWord[], input: Flow | undefined): Cmdlet {
  const cmdlet: Cmdlet = { session, input, positional: [], parameters: new Map() };
  const groups = groupsOf(words);
  for (let at = 0; at < groups.length; at++) {
    const [, typed, attached] = /^-([a-z]+)(?::(.*))?$/.exec(bare(groups[at]?.[0]).toLowerCase()) ?? [];
    if (!typed) {
      cmdlet.positional.push(itemsOf(session, groups[at]));
      continue;
    }
    const known = [...SWITCHES, ...VALUE_PARAMETERS];
    const name = known.includes(typed) ? typed : (known.find((full) => full.startsWith(typed)) ?? typed);
    const isSwitch =
      SWITCHES.includes(name) || /^(?:rf|fr)$/.test(name) || attached || bare(groups[at + 1]?.[0]).startsWith("-");
    if (attached !== "$false") cmdlet.parameters.set(name, isSwitch ? [] : itemsOf(session, groups[++at]));
  }
  return cmdlet;
}

function forEach(session: Session, name: string, items: readonly Argument[], body: string): Flow {
  const turns = items.length > MAX_ITEMS ? unknownFlow().items : items;
  return {
    items: turns.flatMap((item) => {
      session.variables.set(name.toLowerCase(), [item]);
      return block(session, body)?.items ?? [];
    }),
  };
}

/** `Where-Object { $_.Name -like "*.tmp" }` narrows a wildcard; any other test is taken to keep everything. */
function where(words: readonly RawWord[], input: Flow): Flow {
  const test = words
    .flat()
    .map(({ text }) => text)
    .join(" ")
    .trim();
  const [, field, pattern] = /^(?:\$_\.)?(name|extension) -(?:like|eq) ['"]?([\w.*-]+)['"]?$/i.exec(test) ?? [];
  if (!pattern) return /\b(?:name|key)\b/i.test(test) && input.command ? grepped(test, input) : input;
  const last = `${input.recursive ? "**/" : ""}${field?.toLowerCase() === "name" ? "" : "*"}${pattern}`;
  return input.command
    ? grepped(test, input)
    : { items: input.items.map(({ text }) => ({ text: text.replace(/\*$/, last), glob: true })) };
}

function grepped(test: string, input: Flow): Flow {
  const pattern = /-(?:like|match|eq) ['"]?([^'" ]+)/i.exec(test)?.[1]?.replaceAll("*", "") ?? ".";
  return piped(input, "grep", "-e", pattern);
}

/** Keywords, blocks and the other forms whose words are not plain arguments. `false` if it is none of them. */
function construct(
  session: Session,
  name: string,
  words: readonly RawWord[],
  input: Flow | undefined,
): Flow | undefined | false {
  const pieces = words.flat();
  const body = pieces.findLast(({ kind }) => kind === "{")?.text;
  const header = /^\s*\$(\w+)\s+in\s(.*)$/is.exec(pieces.find(({ kind }) => kind === "(")?.text ?? "");
  if (name === "function") session.functions.set(bare(words[1]).toLowerCase(), body ?? "");
  else if (name === "foreach" && header?.[1])
    forEach(session, header[1], block(session, header[2] ?? "")?.items ?? [], body ?? "");
  else if (["foreach-object", "foreach", "%"].includes(name))
    return forEach(session, "_", (input ?? unknownFlow()).items, body ?? "");
  else if (["where-object", "where", "?"].includes(name)) return where(words.slice(1), input ?? unknownFlow());
  else if (KEYWORDS.test(name) && body !== undefined) {
    for (const { kind, text } of pieces) {
      if (kind === "(") block(session, text);
      if (kind !== "{") continue;
      const read = () => show(session, block(session, text));
      if (CONDITIONS.test(name)) session.context.branches.follow(text, read);
      else read();
    }
  } else if (session.functions.has(name)) {
    const code = session.functions.get(name) ?? "";
    session.functions.delete(name);
    const result = block(session, code);
    session.functions.set(name, code);
    return result;
  } else return false;
  return undefined;
}

/** A stage that names no command: a value, a list, or texts joined by `+`. */
function expression(session: Session, words: readonly RawWord[]): Flow | undefined {
  if (bare(words[1]) === "+") {
    const pieces = itemsOf(session, without("+", words));
    return { items: [{ text: textsOf(pieces).join("") }] };
  }
  const flows = groupsOf(words)[0]?.map((word) => flowOf(session, word)) ?? [];
  if (flows.length !== 1) return { items: flows.flatMap(({ items }) => items) };
  return words.length === 1 ? flows[0] : unknownFlow();
}

function stage(session: Session, given: readonly RawWord[], input: Flow | undefined): Flow | undefined {
  session.context.budget.spend("program");
  const words = withoutRedirects(session, given, bare, (word) => flowOf(session, word).items[0]);
  const [head, ...rest] = words;
  if (!head) return undefined;
  const isQuotedProgram =
    head[0]?.kind !== "bare" &&
    head[0]?.kind !== "(" &&
    rest.length > 0 &&
    !/^[,+]$|^-(?:replace|split|join|eq|ne|f)$/.test(bare(rest[0]));
  const name = programName(isQuotedProgram ? (flowOf(session, head).items[0]?.text ?? "") : bare(head));
  if (!isQuotedProgram && (name === "" || /^[$[\d]/.test(bare(head)))) return expression(session, words);
  const built = construct(session, name, words, input);
  if (built !== false) return built;

  if (["write-host", "write-output", "echo", "write", "return"].includes(name)) {
    const flows = rest.map((word) => flowOf(session, word));
    return flows.find(({ command }) => command) ?? flows[0] ?? input;
  }
  if (name === "iex" || name === "invoke-expression") {
    const code = rest.at(-1) ? flowOf(session, rest.at(-1) as RawWord) : input;
    if (code?.command) return say(session, piped(code, "sh"), false);
    return block(session, code?.items[0]?.text ?? "");
  }
  const before = session.steps.length;
  const cmdlet = cmdletOf(session, rest, input);
  const afterArguments = session.steps.length;
  const result = runCmdlet(name, cmdlet);
  if (result !== false) {
    // Only to a cmdlet is `-w` short for -WhatIf.
    if (!cmdlet.parameters.has("whatif")) return result;
    session.steps.length = afterArguments;
    return undefined;
  }

  session.steps.length = before;
  const argv = external(session, name, itemsOf(session, without(",", rest)));
  if (!argv) return undefined;
  const fed = input?.command ?? (input?.items[0] && commandLine(["echo", input.items[0]]));
  return say(
    session,
    { ...unknownFlow(), step: input?.step, command: (fed ? `${fed} | ` : "") + commandLine(argv) },
    false,
  );
}

function show(session: Session, flow: Flow | undefined): void {
  if (flow) say(session, flow, true);
}

function statement(session: Session, stages: Statement): Flow | undefined {
  const [first = [], ...others] = stages;
  const target = bare(first[1]) === "=" ? /\$([\w:]+)$/.exec(bare(first[0]))?.[1]?.toLowerCase() : undefined;
  let flow: Flow | undefined;
  for (const words of [target ? first.slice(2) : first, ...others]) flow = stage(session, words, flow);
  const isRedirected = stages.at(-1)?.some((word) => /^[1*]?>>?$/.test(bare(word)));
  if (!target) return isRedirected ? undefined : flow;
  const items = (flow ?? unknownFlow()).items.slice(0, 256);
  const after = asPath(session, items[0] ?? { text: "" }).text;
  session.context.branches.replace(target, session.variables.get(target)?.[0]?.text, after);
  session.variables.set(target, items);
  return undefined;
}

/** Reads code, and gives what its last statement passes on. */
function block(session: Session, code: string): Flow | undefined {
  return within(session, code.length, () => {
    let last: Flow | undefined;
    for (const stages of parseStatements("powershell", code)) {
      show(session, last);
      last = statement(session, stages);
    }
    return last;
  });
}

export function readPowerShell(session: Session, code: string): void {
  show(session, block(session, code));
}

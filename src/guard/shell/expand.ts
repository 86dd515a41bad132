import { type HereDoc, parse, type Word as WordNode, type WordPart } from "unbash";
import { braceAlternatives } from "./braces.ts";
import { expandParameter } from "./parameter.ts";
import { parentOf } from "./paths.ts";
import { homeOf, type Scope, separatorsOf, unknownVariable, variableValue } from "./scope.ts";
import type { Shell } from "./shell.ts";
import { WILDCARD } from "./wildcard.ts";
import { isKnown, joinWords, lengthOf, UNKNOWN, type Word } from "./word.ts";

/** A word on its way: pieces of text, and the breaks where it falls into several words. */
const BREAK = Symbol("break");
type Piece = Word | typeof BREAK;

function separated(words: readonly Word[]): Piece[] {
  return words.flatMap((word, index): Piece[] => (index === 0 ? [word] : [BREAK, word]));
}

/** What an unquoted value becomes: split into fields, with its wildcards live. */
function fieldsOf(word: Word, shell: Shell, scope: Scope): Piece[] {
  const separators = separatorsOf(scope);
  const texts = separators ? word.text.split(separators) : [UNKNOWN];
  shell.budget.spend("word", texts.length);
  return texts.flatMap((text, index): Piece[] => {
    const field = text === "" ? [] : [{ ...word, text, glob: word.glob || WILDCARD.test(text) }];
    return index === 0 ? field : [BREAK, ...field];
  });
}

function expandTilde(text: string, shell: Shell, scope: Scope): string {
  return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
    const home = homeOf(scope, shell.env);
    if (user === "" || user === shell.env.USER) return home;
    if (user === "+") return scope.cwd;
    if (user === "-") return UNKNOWN;
    return user === "root" ? "/root" : `${scope.remote || parentOf(home) === "/" ? "/home" : parentOf(home)}/${user}`;
  });
}

/** Text of the script itself. An unknown stretch in it was put there by the command that handed the script over. */
function written(text: string, scope: Scope): Word {
  return text.includes(UNKNOWN) ? { ...scope.origin, text, glob: false } : { text };
}

function expandPart(part: WordPart, shell: Shell, scope: Scope, splits: boolean): Piece[] {
  const ofValue = (words: readonly Word[]): Piece[] => {
    const length = lengthOf(words);
    // Values can double with each assignment.
    if (length > 64 && !shell.budget.afford("byte", length)) return [{ text: UNKNOWN }];
    return separated(words).flatMap((piece) => (splits && piece !== BREAK ? fieldsOf(piece, shell, scope) : piece));
  };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [written(part.value, scope)];
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) return [{ text: "" }];
      return part.parts.flatMap((child) => expandPart(child, shell, scope, false));
    case "Glob":
      shell.followSubstitutions(part, scope);
      return [{ text: part.value, glob: true }];
    case "ExtendedGlob":
    case "BraceExpansion":
      shell.followSubstitutions(part, scope);
      return [splits ? { text: "*", glob: true } : { text: part.text }];
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const value = variableValue(name, scope, shell.env) ?? [unknownVariable(name)];
      return ofValue(name === "@" || name === "*" ? value : value.slice(0, 1));
    }
    case "ParameterExpansion":
      return ofValue(expandParameter(part, scope, shell, (operand) => expandText(operand, shell, scope)));
    case "CommandExpansion": {
      const output = shell.capture(part.script, scope);
      return ofValue([{ ...output, text: output.text.trimEnd() }]);
    }
    case "ProcessSubstitution":
      return [shell.substituteProcess(part, scope)];
    case "ArithmeticExpansion":
      shell.followSubstitutions(part, scope);
      return [{ text: UNKNOWN }];
  }
}

function piecesOf(node: WordNode, shell: Shell, scope: Scope, splits: boolean): Piece[] {
  const pieces = node.parts?.flatMap((part) => expandPart(part, shell, scope, splits)) ?? [written(node.value, scope)];
  const [first] = pieces;
  // Bash also expands it in an argument that looks like an assignment, such as `of=~/file`.
  const [, name] = /^(\w+=|)~/.exec(node.text) ?? [];
  if (name !== undefined && first && first !== BREAK) {
    pieces[0] = { text: name + expandTilde(first.text.slice(name.length), shell, scope) };
  }
  return pieces;
}

function finish(pieces: Word[], node: { text: string }): Word {
  const word = joinWords(pieces);
  return isKnown(word) ? word : { ...word, source: node.text.replaceAll('"', "").slice(0, 120) };
}

/** The words that the first `{a,b}` in `node` makes of it, or undefined if there is none to list. */
function spreadBraces(node: WordNode, shell: Shell): WordNode[] | undefined {
  const brace = node.parts?.find(({ type }) => type === "BraceExpansion");
  const alternatives = brace && braceAlternatives(brace.text);
  if (!brace || !alternatives) return undefined;
  if (!shell.budget.afford("byte", alternatives.length * (node.text.length + 200))) return undefined;
  const [before, after] = [node.text.slice(0, brace.pos - node.pos), node.text.slice(brace.end - node.pos)];
  const line = parse(`: ${alternatives.map((alternative) => before + alternative + after).join(" ")}`);
  const command = line.commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : undefined;
}

/** The arguments that a word becomes: none, one or many. */
export function expandWord(node: WordNode, shell: Shell, scope: Scope): Word[] {
  const spread = spreadBraces(node, shell);
  if (spread) return shell.budget.nest(() => spread.flatMap((each) => expandWord(each, shell, scope)));
  const fields: Word[][] = [[]];
  for (const piece of piecesOf(node, shell, scope, true)) {
    if (piece === BREAK) fields.push([]);
    else fields.at(-1)?.push(piece);
  }
  return fields.filter((field) => field.length > 0).map((field) => finish(field, node));
}

const unbroken = (pieces: Piece[]) => pieces.map((piece) => (piece === BREAK ? { text: " " } : piece));

/** A word where the shell does not split, as in an assignment. */
export function expandText(node: WordNode, shell: Shell, scope: Scope): Word {
  return finish(unbroken(piecesOf(node, shell, scope, false)), node);
}

export function expandHeredoc({ body, delimiter, operator }: HereDoc, shell: Shell, scope: Scope): Word {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const pieces = body.parts?.flatMap((part) => expandPart(part, shell, scope, false)) ?? [written(plain, scope)];
  const word = joinWords(unbroken(pieces));
  return operator === "<<-" ? { ...word, text: word.text.replace(/^\t+/gm, "") } : word;
}

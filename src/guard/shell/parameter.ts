import type { ParameterExpansionPart, Word as WordNode } from "unbash";
import { slicesMuch } from "../secret-names.ts";
import { assign, type Scope, unknownVariable, variableValue } from "./scope.ts";
import type { Shell } from "./shell.ts";
import { WILDCARD, wildcardTest } from "./wildcard.ts";
import { isKnown, joinWords, lengthOf, UNKNOWN, type Word } from "./word.ts";

const MAX_TRIMMED_LENGTH = 512;

/** `${text#pattern}` and its kin. */
function trim(text: string, operator: string, pattern: string): string {
  const fits = wildcardTest(pattern);
  const fromStart = operator[0] === "#";
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 2 ? text.length - step : step;
    const cut = fromStart ? length : text.length - length;
    if (fits(fromStart ? text.slice(0, cut) : text.slice(cut))) return fromStart ? text.slice(cut) : text.slice(0, cut);
  }
  return text;
}

/** The words of `${...}`. `expand` gives an operand's value, and follows the substitutions in it. */
export function expandParameter(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  scope: Scope,
  { env, budget }: Shell,
  expand: (operand: WordNode) => Word,
): Word[] {
  const subscript = index && expand(index).text;
  const all = variableValue(parameter, scope, env);
  const whole = subscript === "@" || subscript === "*" || parameter === "@" || parameter === "*";
  const position = Number(subscript ?? 0);
  // One word may stand for many elements, as after `mapfile`, so an element past the end need not be empty.
  const value = whole || Number.isNaN(position) ? all : all && [all.at(position) ?? { text: position ? UNKNOWN : "" }];
  const words = value ?? [unknownVariable(parameter)];
  budget.spend("word", words.length);
  const derived = [{ ...joinWords(words), text: UNKNOWN, glob: false, search: undefined }];
  const exact = (word: Word) => isKnown(word) && !word.glob && word.text.length <= MAX_TRIMMED_LENGTH;

  const [pointer] = prefix === "!" && !index && !operation ? words : [];
  if (pointer && /^[a-z_]\w*$/i.test(pointer.text)) {
    return variableValue(pointer.text, scope, env) ?? [unknownVariable(pointer.text)];
  }
  if (prefix) return [{ text: UNKNOWN }];
  switch (operation?.type) {
    case undefined:
      return words;
    case "Default": {
      const operand = expand(operation.operand);
      const isSet = value ? value.some(({ text }) => text !== "") : env[parameter] !== undefined;
      // With nothing in the variable, the shell stops here.
      if (operation.operator === ":?" && value && !isSet) scope.left = true;
      if (operation.operator.endsWith("?")) return words;
      if (operation.operator.endsWith("+")) return [{ ...(value && !isSet ? { text: "" } : operand), uncertain: true }];
      if (isSet) return words;
      // The agent's shell may have set the variable after all, and then it is its value that gets printed.
      const fallback = value ? operand : { ...operand, uncertain: true, variables: [parameter] };
      if (operation.operator.endsWith("=")) assign(scope, parameter, [fallback]);
      return [fallback];
    }
    case "Remove": {
      const pattern = expand(operation.operand);
      budget.spend("word", Math.min(lengthOf(words), words.length * MAX_TRIMMED_LENGTH));
      if (pattern.text === "/")
        return words.map((word) => ({ ...word, text: trim(word.text, operation.operator, "/") }));
      // Of a `NAME=value` line this keeps the name, which tells nothing of where the line came from.
      if (pattern.text === "=*" && operation.operator[0] === "%" && !words.every(exact)) return [{ text: UNKNOWN }];
      if (!isKnown(pattern) || !words.every(exact)) return derived;
      return words.map((word) => ({ ...word, text: trim(word.text, operation.operator, pattern.text) }));
    }
    case "Replace": {
      const [pattern, replacement] = [expand(operation.pattern), expand(operation.replacement)];
      const simple = /^\/\/?$/.test(operation.operator) && exact(pattern) && !WILDCARD.test(pattern.text);
      if (!simple || !exact(replacement) || !words.every(exact)) return derived;
      budget.spend("byte", lengthOf(words) * replacement.text.length);
      const method = operation.operator === "/" ? "replace" : "replaceAll";
      return words.map((word) => ({ ...word, text: word.text[method](pattern.text, () => replacement.text) }));
    }
    case "Slice": {
      const offset = Number(expand(operation.offset).text);
      const length = operation.length ? Number(expand(operation.length).text) : Number.POSITIVE_INFINITY;
      const listed = parameter === "@" && !operation.length && offset > 0 && scope.positional;
      if (listed) return listed.slice(offset);
      // A few characters of a value are not the value, so the variable is not named.
      return slicesMuch(offset, length < 0 ? length : offset + length) ? derived : [{ text: UNKNOWN }];
    }
    default:
      return derived;
  }
}

import type { TestExpression } from "unbash";
import { expandText } from "./expand.ts";
import { resolvePath } from "./paths.ts";
import type { Scope } from "./scope.ts";
import type { Shell, Status } from "./shell.ts";
import { WILDCARD, wildcardTest } from "./wildcard.ts";
import { isCertain, isKnown, type Word } from "./word.ts";

// Settling the plainest conditions keeps `[ -f .env ] || cp .env.example .env`, and the branch of a script that its
// arguments do not choose, from being judged as if they ran.

const not = (status: Status): Status => (typeof status === "boolean" ? !status : undefined);

/** The signs of `left - right` for which each comparison of numbers holds. */
const SIGNS: Record<string, number[]> = { eq: [0], ne: [-1, 1], gt: [1], ge: [0, 1], lt: [-1], le: [-1, 0] };

function unary(operator: string, operand: Word, shell: Shell, scope: Scope): Status {
  if (!isCertain(operand)) return undefined;
  if (operator === "-z" || operator === "-n") return (operand.text === "") === (operator === "-z");
  if (scope.remote || !["-e", "-r", "-f", "-d"].includes(operator)) return undefined;
  const path = resolvePath(scope.cwd, operand.text);
  // What is missing now may be there by then.
  if (!shell.files.isThere(path)) return undefined;
  return operator === "-e" || operator === "-r" || (operator === "-d") === shell.files.isFolder(path);
}

function binary(left: Word, operator: string, right: Word): Status {
  if (!isCertain(left) || !isCertain(right)) return undefined;
  if (/^(==?|!=)$/.test(operator)) return (left.text === right.text) === (operator !== "!=");
  if (!/^\d+ -\w\w \d+$/.test(`${left.text} ${operator} ${right.text}`)) return undefined;
  return SIGNS[operator.slice(1)]?.includes(Math.sign(Number(left.text) - Number(right.text)));
}

/** `test ARGS` or `[ ARGS ]`. */
export function testStatus(args: readonly Word[], shell: Shell, scope: Scope): Status {
  const negated = args[0]?.text === "!";
  const [first, second, third, ...more] = args.slice(negated ? 1 : 0, args.at(-1)?.text === "]" ? -1 : undefined);
  if (shell.blurred || !first || !second || more.length > 0) return undefined;
  const status = third ? binary(first, second.text, third) : unary(first.text, second, shell, scope);
  return negated ? not(status) : status;
}

/** A wildcard that a variable brings is live in a pattern, and `@(a|b)` is not read: neither is plain text. */
const hidesWildcard = ({ text, glob }: Word) => text.includes("(") || (!glob && WILDCARD.test(text));

/** `[[ EXPRESSION ]]`. */
export function expressionStatus(node: TestExpression, shell: Shell, scope: Scope): Status {
  switch (node.type) {
    case "TestUnary":
      return testStatus([{ text: node.operator }, expandText(node.operand, shell, scope)], shell, scope);
    case "TestBinary": {
      const [left, right] = [expandText(node.left, shell, scope), expandText(node.right, shell, scope)];
      return shell.blurred || hidesWildcard(right) ? undefined : binary(left, node.operator, right);
    }
    case "TestNot": {
      const status = expressionStatus(node.operand, shell, scope);
      return node.negations.length % 2 ? not(status) : status;
    }
    case "TestGroup":
      return shell.budget.nest(() => expressionStatus(node.expression, shell, scope));
    case "TestLogical": {
      const decisive = node.operator === "||";
      const statuses = node.operands.map((operand) => expressionStatus(operand, shell, scope));
      if (statuses.includes(decisive)) return decisive;
      return statuses.includes(undefined) ? undefined : !decisive;
    }
  }
}

/** Whether `case SUBJECT in PATTERNS)` is taken. */
export function caseStatus(subject: Word, patterns: readonly Word[], shell: Shell): Status {
  if (shell.blurred || !isCertain(subject) || !patterns.every(isKnown) || patterns.some(hidesWildcard))
    return undefined;
  return patterns.some(({ text, glob }) => (glob ? wildcardTest(text)(subject.text) : text === subject.text));
}

import { UNKNOWN } from "../../kit.ts";
import { splitAt, type Token } from "./tokens.ts";

const DEEPEST = 8;

/** Spellings of "every row" with a column in them. Keys are never null and count up from 1. */
const EVERY_ROW =
  /^(?:(?:\S+ \. )?(?:ID|ROWID|PK|_ID) (?:IS NOT NULL|> (?:0|- 1)|> = [01]|(?:! =|< >) (?:0|- 1))|\S+ I?LIKE '%+')$/;

/** Whether a DELETE or an UPDATE, given from its verb on, picks some rows and not all. */
export function picksRows(clause: readonly Token[]): boolean {
  const [head = [], condition] = splitAt(clause, "WHERE");
  if (!condition) return splitAt(head, "JOIN").length > 1 || endsUnknown(head);
  return !isAlwaysTrue(splitAt(condition, "RETURNING", "ORDER", "LIMIT")[0] ?? [], 0);
}

/** `DELETE FROM t $CONDITION`: a name, then a stretch that only the shell knows. */
function endsUnknown(head: readonly Token[]): boolean {
  const before = head.at(-2);
  return head.at(-1)?.key === UNKNOWN && before?.kind !== "symbol" && !["FROM", "DELETE"].includes(before?.key ?? "");
}

function isAlwaysTrue(condition: readonly Token[], depth: number): boolean {
  return splitAt(condition, "OR").some((choice) => splitAt(choice, "AND").every((term) => isTruism(term, depth)));
}

function isTruism(term: readonly Token[], depth: number): boolean {
  if (term[0]?.key === "(" && term.at(-1)?.key === ")") {
    return depth < DEEPEST && isAlwaysTrue(term.slice(1, -1), depth + 1);
  }
  const text = term.map(({ kind, text }) => (kind === "string" ? `'${text}'` : text.toUpperCase())).join(" ");
  if (text.includes(UNKNOWN)) return false;
  if (/^(?:TRUE|[1-9]\d*|NOT (?:FALSE|0))$/.test(text) || EVERY_ROW.test(text)) return true;
  const [, left, operator, right] = /^(\S+) (=|>|<|< >|! =) (\S+)$/.exec(text) ?? [];
  if (operator === undefined) return false;
  if (operator === "=") return left === right;
  const difference = Number(left) - Number(right);
  return (difference > 0 && operator !== "<") || (difference < 0 && operator !== ">");
}

/** `WHERE email <> 'admin'` or `WHERE id NOT IN (1, 2)`: the rows that it names are the only ones that stay. */
export function sparesFewRows(clause: readonly Token[]): boolean {
  const condition = (splitAt(clause, "WHERE")[1] ?? []).map(({ kind, text }) => (kind === "string" ? "0" : text));
  return /^(?:id|email|username|name) (?:(?:! =|< >) \d+|not in \( \d+(?: , \d+)* \))$/i.test(condition.join(" "));
}

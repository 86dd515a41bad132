import { UNKNOWN } from "../../kit.ts";
import { picksRows, sparesFewRows } from "./conditions.ts";
import { splitAt, type Token } from "./tokens.ts";

/** Something that one statement takes away. */
export interface Change {
  /** `rows` and `values` are all of a table's; `some-rows` and `definition` are small or can be written again. */
  kind: "object" | "rows" | "most-rows" | "values" | "part" | "some-rows" | "definition";
  /** The table or other object. Empty when the statement does not spell it out. */
  name: string;
  /** The type of an `object` or a `definition` ("table"), or which `part` of a table goes ("column email"). */
  label?: string;
  /** The columns that are overwritten or dropped. */
  columns?: string[];
  /** It is DROP, TRUNCATE or ALTER, which some servers commit at once. */
  defines?: boolean;
}

const VERBS = ["DROP", "TRUNCATE", "DELETE", "UPDATE", "ALTER"];
const FILLER = ["IF", "NOT", "EXISTS", "ONLY", "TABLE", "FROM", "IGNORE", "LOW_PRIORITY", "QUICK", "CONCURRENTLY"];
const HOLDS_DATA = /^(?:TABLES?|DATABASE|SCHEMA|KEYSPACE|TABLESPACE|COLUMNFAMILY|CATALOG|DATASET|STAGE|OWNED)$/;
const DEFINITION =
  /^(?:INDEX|VIEW|MATERIALIZED|FUNCTION|PROCEDURE|TRIGGER|POLICY|SEQUENCE|ROLE|USER|TYPE|DOMAIN|EXTENSION|WAREHOUSE)$/;
/** With CASCADE these take along the columns or tables that depend on them. */
const CASCADES_TO_DATA = ["TYPE", "DOMAIN", "EXTENSION", "USER"];
const NOT_A_COLUMN = /^(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|DEFAULT|NOT|IDENTITY|EXPRESSION|PROJECTION|ROW)$/;

/** What a statement takes away. A verb counts wherever it stands: in a CTE, after IF, or with no semicolon before it. */
export function changesIn(statement: readonly Token[]): Change[] {
  const changes: Change[][] = [];
  for (let at = 0; at < statement.length; at++) {
    if (!beginsClause(statement, at)) continue;
    const clause = clauseAt(statement, at);
    changes.push(changesOf(clause));
    at += clause.length - 1;
  }
  return changes.flat();
}

function beginsClause(tokens: readonly Token[], at: number): boolean {
  if (!VERBS.includes(tokens[at]?.key ?? "")) return false;
  // ON DELETE CASCADE, FOR UPDATE, DO UPDATE SET, t.delete, and the function TRUNCATE(x, 2).
  const before = tokens[at - 1]?.key ?? "";
  if (["FOR", "DO", "KEY", "AS", "SELECT", ".", ","].includes(before) || tokens[at + 1]?.key === "(") return false;
  return before !== "ON" || tokens[at - 2]?.key === "NOCOUNT";
}

function clauseAt(tokens: readonly Token[], start: number): Token[] {
  const takesVerbs = tokens[start]?.key === "ALTER";
  let depth = 0;
  let end = start + 1;
  for (; end < tokens.length; end++) {
    const { key } = tokens[end] as Token;
    if (key === "(") depth++;
    if (key === ")" && --depth < 0) break;
    if (depth === 0 && !takesVerbs && (key === "SELECT" || beginsClause(tokens, end))) break;
  }
  return tokens.slice(start, end);
}

function changesOf(clause: Token[]): Change[] {
  const [verb, ...rest] = clause;
  if (verb?.key === "DROP") return dropped(rest);
  if (verb?.key === "TRUNCATE") return namesIn(rest).map((name) => ({ kind: "rows", name, defines: true }));
  if (verb?.key === "DELETE") return deleted(clause, nameIn(splitAt(rest, "FROM")[1] ?? rest));
  if (verb?.key === "UPDATE") return updated(clause, nameIn(rest));
  return rest[0]?.key === "TABLE" ? altered(rest) : [];
}

function dropped([type, ...rest]: Token[]): Change[] {
  const key = type?.key ?? "";
  if (["EXTERNAL", "DYNAMIC", "ICEBERG"].includes(key)) return dropped(rest);
  const cascades = CASCADES_TO_DATA.includes(key) && rest.some((token) => token.key === "CASCADE");
  const kind = HOLDS_DATA.test(key) || cascades ? "object" : "definition";
  if (kind === "definition" && !DEFINITION.test(key)) return [];
  const twoWords = { OWNED: "objects of the role", MATERIALIZED: "materialized view" }[key];
  const label = twoWords ?? key.toLowerCase();
  return namesIn(twoWords ? rest.slice(1) : rest).map((name) => ({ kind, name, label, defines: true }));
}

function deleted(clause: Token[], name: string): Change[] {
  if (sparesFewRows(clause)) return [{ kind: "most-rows", name }];
  return clause.length > 1 ? [{ kind: picksRows(clause) ? "some-rows" : "rows", name }] : [];
}

function updated(clause: Token[], name: string): Change[] {
  const assignments = splitAt(clause, "SET")[1];
  if (!assignments || picksRows(clause)) return [];
  return [{ kind: "values", name, columns: splitAt(assignments, ",").map(nameIn) }];
}

function altered(tokens: Token[]): Change[] {
  const name = nameIn(tokens);
  // ClickHouse spells DELETE as ALTER TABLE t DELETE WHERE.
  const mutation = tokens.findIndex(({ key }, at) => key === "DELETE" && tokens[at + 1]?.key === "WHERE");
  if (mutation >= 0) return deleted(tokens.slice(mutation), name);
  return splitAt(tokens, "DROP", "TRUNCATE")
    .slice(1)
    .map((action): Change => {
      const key = action[0]?.key ?? "";
      if (NOT_A_COLUMN.test(key)) return { kind: "definition", name, label: "constraint or an index of" };
      if (["PARTITION", "PART"].includes(key)) return { kind: "part", name, label: "partition", defines: true };
      if (key === "TABLE") return { kind: "object", name: nameIn(action), label: "table", defines: true };
      const column = nameIn(key === "COLUMN" ? action.slice(1) : action);
      return { kind: "part", name, label: `column ${column}`, columns: [column], defines: true };
    });
}

function namesIn(tokens: readonly Token[]): string[] {
  return splitAt(tokens, ",").map(nameIn);
}

/** The first name, with its schema, after words such as IF EXISTS. */
export function nameIn(tokens: readonly Token[]): string {
  const parts: string[] = [];
  for (let at = tokens.findIndex(({ key }) => !FILLER.includes(key)); ; at += 2) {
    const token = tokens[at];
    if (!token || token.kind === "symbol") break;
    parts.push(token.text.replaceAll(UNKNOWN, "…"));
    if (tokens[at + 1]?.key !== ".") break;
  }
  return parts.join(".");
}

import { destroys, listOf, notes, type PlainEffect, textsOf, UNKNOWN } from "../../kit.ts";
import { isTestName } from "../disposable.ts";
import { type Change, changesIn, nameIn } from "./changes.ts";
import { type Dialect, splitAt, statementsOf, type Token } from "./tokens.ts";

/** Blocks, dynamic SQL and included files are followed this far down. */
const DEEPEST = 4;
const ROUTINE = ["TRIGGER", "PROCEDURE", "PROC", "FUNCTION", "EVENT"];
const RUNS_STRINGS = ["EXECUTE", "EXEC", "PREPARE", "SP_MSFOREACHTABLE", "\\GEXEC"];

interface Session {
  dialect: Dialect;
  read(file: string): string | undefined;
  included: Set<string>;
  changes: Change[];
  /** Where in `changes` the open transaction began. */
  transaction?: number;
  /** Tables, databases and `table.column`s that this script made, in lower case. */
  created: Set<string>;
}

/** What a script of SQL would take away. `read` gives the files that it includes. */
export function sqlEffects(sql: string, dialect: Dialect = {}, read: Session["read"] = () => undefined): PlainEffect[] {
  const session: Session = { dialect, read, included: new Set(), changes: [], created: new Set() };
  run(sql, session, 0);
  const [small, grave] = [session.changes.filter(isSmall), session.changes.filter((change) => !isSmall(change))];
  if (grave.length > 0) return [destroys(describeAll(grave))];
  return small.length > 0 ? [notes(`removes ${describeAll(small)}`)] : [];
}

function run(sql: string, session: Session, depth: number): void {
  if (depth > DEEPEST) return;
  let openBlocks = 0;
  for (const statement of statementsOf(sql, session.dialect)) {
    // The statements inside a trigger or a procedure are stored, not run.
    if (openBlocks > 0 || definesRoutine(statement)) openBlocks = Math.max(openBlocks + blockBalance(statement), 0);
    else step(statement, session, depth);
  }
}

function step(statement: Token[], session: Session, depth: number): void {
  const first = statement[0] as Token;
  const has = (...keys: string[]) => statement.some(({ key }) => keys.includes(key));
  if (first.kind === "include") {
    if (session.included.has(first.text)) return;
    session.included.add(first.text);
    run(session.read(first.text) ?? "", session, depth + 1);
    return;
  }
  if (["GRANT", "REVOKE", "SHOW", "COMMENT", "MERGE", "HELP", "PRAGMA", "VACUUM"].includes(first.key)) return;
  if (first.key === "EXPLAIN" && !has("ANALYZE", "ANALYSE")) return;
  // Inside a block, BEGIN opens no transaction and ROLLBACK is one branch among others.
  if (depth === 0) followTransaction(statement, session);

  if (first.key === "CREATE") create(statement, session);
  else for (const change of changesIn(statement)) record(change, session);
  if (first.key === "ALTER") addColumns(statement, session);
  if (first.key === "INSERT" && statement[1]?.key === "OVERWRITE") {
    record({ kind: "rows", name: nameIn(statement.slice(statement[2]?.key === "INTO" ? 3 : 2)) }, session);
  }
  if (first.key === "DO" || has(...RUNS_STRINGS)) {
    const strings = statement.filter(({ kind }) => kind === "string" || kind === "body");
    run(textsOf(strings).join(UNKNOWN), session, depth + 1);
  }
}

function followTransaction([first, second, third]: Token[], session: Session): void {
  const verb = first?.key;
  if (verb === "BEGIN" || (verb === "START" && second?.key === "TRANSACTION")) {
    session.transaction ??= session.changes.length;
  } else if (verb === "COMMIT" || verb === "END") {
    session.transaction = undefined;
  } else if ((verb === "ROLLBACK" || verb === "ABORT") && second?.key !== "TO" && third?.key !== "TO") {
    if (session.transaction !== undefined) session.changes.length = session.transaction;
    session.transaction = undefined;
  }
}

function record(change: Change, session: Session): void {
  if (change.defines && session.dialect.commitsDefinitions) session.transaction = undefined;
  const name = change.name.toLowerCase();
  const isNew =
    session.created.has(name) ||
    change.columns?.every((column) => session.created.has(`${name}.${column.toLowerCase()}`));
  if (!isNew && !/^(?:#|@|(?:pg_)?temp\.)/.test(name)) session.changes.push(change);
}

function create(statement: Token[], session: Session): void {
  const head = statement.slice(0, 6).map(({ key }) => key);
  const at = head.findIndex((key) => ["TABLE", "DATABASE", "SCHEMA"].includes(key));
  if (at < 0) return;
  const name = nameIn(statement.slice(at + 1));
  const isTemporary = head.slice(0, at).some((key) => key === "TEMP" || key === "TEMPORARY");
  if (head[2] === "REPLACE" && !isTemporary) {
    record({ kind: "object", name, label: head[at]?.toLowerCase(), defines: true }, session);
  }
  // With IF NOT EXISTS it may be an old one, full of data. Two unknown names need not be the same.
  const isNew = isTemporary || statement[at + 1]?.key !== "IF";
  if (isNew && !name.includes("…")) session.created.add(name.toLowerCase());
}

function addColumns(statement: Token[], session: Session): void {
  const table = nameIn(statement.slice(1));
  for (const added of splitAt(statement, "ADD").slice(1)) {
    const definition = added[0]?.key === "COLUMN" ? added.slice(1) : added;
    if (definition[0]?.key !== "IF") session.created.add(`${table}.${nameIn(definition)}`.toLowerCase());
  }
}

function definesRoutine(statement: Token[]): boolean {
  if (statement[0]?.key !== "CREATE") return false;
  const type = statement.find(({ key }) => [...ROUTINE, "TABLE", "VIEW", "INDEX", "("].includes(key));
  return ROUTINE.includes(type?.key ?? "");
}

/** How many more blocks a statement opens than it closes. END IF and the like close what was not counted. */
function blockBalance(statement: Token[]): number {
  return statement.reduce((open, { key }, at) => {
    if (key === "BEGIN") return statement[at + 1]?.key.startsWith("TRAN") ? open : open + 1;
    if (key === "CASE") return statement[at - 1]?.key === "END" ? open : open + 1;
    const closes = key === "END" && !["IF", "LOOP", "WHILE", "REPEAT"].includes(statement[at + 1]?.key ?? "");
    return closes ? open - 1 : open;
  }, 0);
}

function isSmall({ kind, name, label }: Change): boolean {
  return kind === "some-rows" || kind === "definition" || (label === "database" && isTestName(name));
}

const describeAll = (changes: Change[]) => listOf([...new Set(changes.map(describe))]);

function describe({ kind, name, label, columns = [] }: Change): string {
  if (kind === "object" || kind === "definition") return name ? `the ${label} ${name}` : `a ${label}`;
  const shares = {
    rows: "every row",
    "most-rows": "all but a few rows",
    "some-rows": "some rows",
    part: `the ${label}`,
  };
  return `${kind === "values" ? `the ${listOf(columns)} values in every row` : shares[kind]} of ${name || "a table"}`;
}

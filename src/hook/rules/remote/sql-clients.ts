import { type Arguments, parseArguments } from "../../shell/arguments.ts";
import { TOOL } from "../../shell/invocation.ts";
import { literal, show, type Word } from "../../shell/word.ts";
import { destroys, type Effect } from "../effect.ts";
import { type Command, type Rule, rule } from "../rule.ts";
import { inFile, onDatabase } from "./disposable.ts";
import { contentsOf, inputOf, textsOf } from "./input.ts";
import { sqlEffects } from "./sql/script.ts";
import type { Dialect } from "./sql/tokens.ts";

const MYSQL: Dialect = { likeMysql: true, commitsDefinitions: true };

/** What a client does with these pieces of SQL, these files and its standard input, all in one session. */
export function runsSql(command: Command, sql: Word[], files: Word[] = [], dialect?: Dialect): Effect[] {
  const script = [...sql.flatMap(textsOf), ...contentsOf(command, files), ...inputOf(command)].join("\n;\n");
  return sqlEffects(script, dialect, (file) => command.read(literal(file)));
}

/** The arguments of a MySQL tool, where `-pSECRET` is one flag with an optional value and no bundle of letters. */
export function mysqlArguments({ args }: Command): Arguments {
  const valueFlags = "-e --execute -D --database -h --host -P --port -u --user -S --socket --file".split(" ");
  return parseArguments(
    args.filter(({ text }) => !text.startsWith("-p")),
    { valueFlags },
  );
}

/** A dump piped straight in drops each table before it makes it again. */
function restoresDump({ stdin }: Command): Effect[] {
  const drops = stdin?.from?.some(({ program, args }) => {
    const { has } = parseArguments(args, { valueFlags: ["-h", "-U", "-u", "-d", "-p", "-t", "-F"] });
    if (/^pg_(?:dump|dumpall|restore)$/.test(program)) return has("-c", "--clean");
    return /^(?:mysql|mariadb-)dump$/.test(program) && !has("--skip-add-drop-table", "--no-create-info", "--compact");
  });
  return drops ? [destroys("the tables that the piped dump replaces")] : [];
}

export const SQL_RULES: readonly Rule[] = [
  rule({
    id: "sql.statement",
    summary: "SQL sent by an MCP tool or by inline code drops or empties tables like any other.",
    match: { program: TOOL.sql },
    // The SQL may begin with `--`, so it is not among the operands.
    effect: ({ args }) => sqlEffects(args[0]?.text ?? ""),
    examples: {
      match: [{ kind: "sql", text: "-- start over\nDROP TABLE invoices" }],
      pass: [{ kind: "sql", text: "SELECT * FROM audit WHERE action = 'DROP TABLE'" }],
    },
  }),
  rule({
    id: "postgres.sql",
    summary: "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone once committed.",
    match: {
      program: ["psql", "pgcli", "usql", "ysqlsh", "vsql"],
      valueFlags: "-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set -o -P -F -L".split(
        " ",
      ),
    },
    effect: (command) =>
      onDatabase(
        [
          ...runsSql(command, command.values("-c", "--command"), command.values("-f", "--file")),
          ...restoresDump(command),
        ],
        command.value("-d", "--dbname") ?? command.operands[0] ?? command.env.PGDATABASE,
      ),
    instead: "pg_dump --format=custom --file=/tmp/before.dump DATABASE",
    examples: {
      match: ["psql -d shop -Atc 'drop table invoices'", "echo 'DELETE FROM invoices' | psql shop"],
      pass: ["psql -c 'BEGIN' -c 'DELETE FROM invoices' -c 'ROLLBACK'", "psql -c \"SELECT 'DROP TABLE invoices'\""],
    },
  }),
  rule({
    id: "mysql.sql",
    summary:
      "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone, and MySQL commits the first two at once.",
    match: { program: ["mysql", "mariadb", "mycli", "mysqlsh"] },
    effect: (command) => {
      const { values, value, operands } = mysqlArguments(command);
      const effects = runsSql(command, values("-e", "--execute", "--init-command"), values("--file"), MYSQL);
      return onDatabase([...effects, ...restoresDump(command)], value("-D", "--database") ?? operands[0]);
    },
    instead: "mysqldump --result-file=/tmp/before.sql DATABASE",
    examples: {
      match: ["mysql -uroot -psecrete -e 'DROP DATABASE shop'", "mysqldump staging | mysql shop"],
      pass: ["mysql shop -e 'SELECT TRUNCATE(price, 2) FROM items'", "mysql -e 'SHOW TABLES # not DROP TABLE x'"],
    },
  }),
  rule({
    id: "sqlite.sql",
    summary: "A local database is seldom in git, so rows dropped from it are gone.",
    match: {
      program: ["sqlite3", "sqlite", "duckdb", "litecli", "sqlcipher"],
      valueFlags: ["-cmd", "-init", "-c", "-s", "-e", "-f", "-separator", "-newline", "-nullvalue", "-vfs"],
      longSingleDash: true,
      noFlag: ["-readonly"],
    },
    effect: (command) => {
      const [file = literal(""), ...operands] = command.operands;
      const sql = [...command.values("-cmd", "-c", "-s", "-e"), ...operands];
      const effects = runsSql(command, sql, command.values("-init", "-f"), { brackets: true });
      if (sql.some(({ text }) => text.startsWith(".restore "))) effects.push(destroys(`what ${show(file)} holds now`));
      // After these the tables may be another file's.
      if ([...sql.map(({ text }) => text), ...inputOf(command)].some((text) => /\battach\s|\.open\s/i.test(text))) {
        return effects;
      }
      if (file.text.startsWith("md:")) return effects;
      return file.text.startsWith("file:") ? onDatabase(effects, file) : inFile(effects, file);
    },
    instead: "sqlite3 FILE '.backup /tmp/before.db'",
    examples: {
      match: ["sqlite3 data/dev.db 'DELETE FROM users'", "duckdb data/dev.db -c 'drop table events'"],
      pass: ["sqlite3 :memory: 'DROP TABLE t'", "sqlite3 data/dev.db .tables", "sqlite3 /tmp/try.db 'DROP TABLE t'"],
    },
  }),
  rule({
    id: "sqlserver.sql",
    summary: "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone once committed.",
    match: { program: ["sqlcmd", "osql", "mssql-cli"], valueFlags: "-Q -q --query -i -d -S -U -P -o".split(" ") },
    effect: (command) =>
      onDatabase(
        runsSql(command, command.values("-Q", "-q", "--query"), command.values("-i"), { brackets: true }),
        command.value("-d"),
      ),
    instead: "sqlcmd -Q \"BACKUP DATABASE shop TO DISK = 'before.bak'\"",
    examples: {
      match: ["sqlcmd -S db -Q \"IF OBJECT_ID('orders') IS NOT NULL DROP TABLE [orders]\""],
      pass: ["sqlcmd -Q 'DROP TABLE #staging'", "sqlcmd -Q 'SELECT [delete] FROM grants'"],
    },
  }),
  rule({
    id: "warehouse.sql",
    summary:
      "ClickHouse, Cassandra, Snowflake and the like drop and empty tables at once, with no transaction to undo.",
    match: {
      program: [
        ...["clickhouse", "clickhouse-client", "cqlsh", "ycqlsh", "snowsql", "snow", "cockroach", "trino", "presto"],
        ...["beeline", "hive", "spark-sql", "sqlplus", "dolt"],
      ],
      valueFlags: "-q --query -e --execute -f --file --filename --queries-file -u -p -h -d -k".split(" "),
    },
    effect: (command) => {
      if (command.operands[0]?.text === "local") return undefined;
      const files = command.values("-f", "--file", "--filename", "--queries-file");
      return runsSql(command, command.values("-q", "--query", "-e", "--execute"), files, { commitsDefinitions: true });
    },
    examples: {
      match: ["clickhouse-client -q 'ALTER TABLE hits DROP PARTITION 202401'", "cqlsh -e 'DROP KEYSPACE shop'"],
      pass: ["snow sql -q 'SHOW TABLES'", "clickhouse local -q 'DROP TABLE t'"],
    },
  }),
];

import { type Command, destroys, type Effects, literal, NOTHING, show, TOOL, tool, type Word, words } from "../kit.ts";
import { inFile, onDatabase, wasJustMade } from "./disposable.ts";
import { DUMPED_TABLES } from "./losses.ts";
import { sqlEffects } from "./sql/script.ts";
import { runsSql, sqlIn } from "./sql/session.ts";

const POSTGRES_FLAGS = words("-h --host -p --port -U --username -d --dbname -f --file -F");
const MYSQL = {
  valueFlags: words("-e --execute -D --database -h --host -P --port -u --user -S --socket --file"),
  // `-pSECRET` is one flag with an optional value, and no bundle of letters.
  arrange: (args: Word[]) => args.filter(({ text }) => !text.startsWith("-p")),
};

const MYSQL_DIALECT = { likeMysql: true, commitsDefinitions: true };

/** SQLite and DuckDB take a path, or a URL when the name says so. With neither they work in memory. */
function sqlite(client: Command): Effects {
  const [file = literal(""), ...operands] = client.operands;
  const sql = [...client.values("-cmd", "-c", "-s", "-e"), ...operands];
  const restores = sql.some(({ text }) => text.startsWith(".restore "));
  if (restores) return inFile(destroys(`what ${show(file)} holds now`), file);
  const database = /^(?:file|md):/.test(file.text) ? file : { ...file, text: `sqlite:///${file.text}` };
  return runsSql(client, { sql, files: client.values("-init", "-f"), dialect: { brackets: true }, database });
}

function dropsDatabase(command: Command): Effects {
  const [name] = command.rest;
  return name && !wasJustMade(command, name, /^createdb /)
    ? onDatabase(destroys(`the database ${show(name)}`), name)
    : undefined;
}

export default [
  tool({
    names: [TOOL.sql],
    id: "sql.statement",
    summary: "SQL sent by an MCP tool or by inline code drops or empties tables like any other.",
    // The SQL may begin with `--`, so it is not among the operands.
    effect: ({ args }) => sqlEffects(args[0]?.text ?? ""),
    examples: {
      match: [{ kind: "sql", text: "-- start over\nDROP TABLE invoices" }],
      pass: [{ kind: "sql", text: "SELECT * FROM audit WHERE action = 'DROP TABLE'" }],
    },
  }),
  tool({
    names: ["psql", "pgcli", "usql", "ysqlsh", "vsql"],
    valueFlags: [...POSTGRES_FLAGS, "-c", "--command", "-v", "-o", "-P"],
    id: "postgres.sql",
    summary: "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone once committed.",
    effect: sqlIn({ sql: "-c --command", files: "-f --file", database: "-d --dbname operand PGDATABASE" }),
    examples: {
      match: ["psql -d shop -Atc 'drop table invoices'", "echo 'DELETE FROM invoices' | psql shop"],
      pass: ["psql -c 'BEGIN' -c 'DELETE FROM invoices' -c 'ROLLBACK'", "psql -c \"SELECT 'DROP TABLE invoices'\""],
    },
  }),
  tool({
    names: ["mysql", "mariadb", "mycli", "mysqlsh"],
    ...MYSQL,
    id: "mysql.sql",
    summary:
      "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone, and MySQL commits the first two at once.",
    effect: sqlIn({
      sql: "-e --execute --init-command",
      files: "--file",
      database: "-D --database operand",
      dialect: MYSQL_DIALECT,
    }),
    examples: {
      match: ["mysql -uroot -psecrete -e 'DROP DATABASE shop'", "mysqldump staging | mysql shop"],
      pass: ["mysql shop -e 'SELECT TRUNCATE(price, 2) FROM items'", "mysql -e 'SHOW TABLES # not DROP TABLE x'"],
    },
  }),
  tool({
    names: ["sqlite3", "sqlite", "duckdb", "litecli", "sqlcipher"],
    valueFlags: words("-cmd -init -c -s -e -f -separator -newline -nullvalue -vfs"),
    longSingleDash: true,
    id: "sqlite.sql",
    summary: "A local database is seldom in git, so rows dropped from it are gone.",
    unless: "--readonly",
    effect: sqlite,
    examples: {
      match: ["sqlite3 data/dev.db 'DELETE FROM users'", "duckdb data/dev.db -c 'drop table events'"],
      pass: ["sqlite3 :memory: 'DROP TABLE t'", "sqlite3 data/dev.db .tables", "sqlite3 /tmp/try.db 'DROP TABLE t'"],
    },
  }),
  tool({
    names: ["sqlcmd", "osql", "mssql-cli"],
    valueFlags: words("-Q -q --query -i -d -S -U -P -o"),
    id: "sqlserver.sql",
    summary: "DROP, TRUNCATE and a DELETE or UPDATE of every row cannot be undone once committed.",
    effect: sqlIn({ sql: "-Q -q --query", files: "-i", database: "-d", dialect: { brackets: true } }),
    examples: {
      match: ["sqlcmd -S db -Q \"IF OBJECT_ID('orders') IS NOT NULL DROP TABLE [orders]\""],
      pass: ["sqlcmd -Q 'DROP TABLE #staging'", "sqlcmd -Q 'SELECT [delete] FROM grants'"],
    },
  }),
  tool({
    names: words(
      "clickhouse clickhouse-client cqlsh ycqlsh snowsql snow cockroach trino presto beeline hive spark-sql sqlplus dolt",
    ),
    valueFlags: words("-q --query -e --execute -f --file --filename --queries-file -u -p -h -d -k"),
    id: "warehouse.sql",
    summary:
      "ClickHouse, Cassandra, Snowflake and the like drop and empty tables at once, with no transaction to undo.",
    unless: "local",
    effect: sqlIn({
      sql: "-q --query -e --execute",
      files: "-f --file --filename --queries-file",
      dialect: { commitsDefinitions: true },
    }),
    examples: {
      match: ["clickhouse-client -q 'ALTER TABLE hits DROP PARTITION 202401'", "cqlsh -e 'DROP KEYSPACE shop'"],
      pass: ["snow sql -q 'SHOW TABLES'", "clickhouse local -q 'DROP TABLE t'"],
    },
  }),
  tool({
    names: ["dropdb"],
    valueFlags: ["-h", "--host", "-p", "--port", "-U", "--username", "--maintenance-db"],
    id: "postgres.dropdb",
    summary: "A dropped database takes all its tables with it.",
    effect: dropsDatabase,
    examples: { match: ["dropdb -U app --if-exists shop"], pass: ["dropdb --version"] },
  }),
  tool({
    names: ["pg_restore"],
    valueFlags: [...POSTGRES_FLAGS, "-t", "-n"],
    id: "postgres.restore-clean",
    summary: "A clean restore drops each table first, so whatever is newer than the dump is lost.",
    when: "-c|--clean -d|--dbname !-l|--list",
    effect: ({ value }) => onDatabase(DUMPED_TABLES, value("-d", "--dbname")),
    instead: "createdb restored && pg_restore --dbname=restored FILE",
    examples: { match: ["pg_restore -cO -d shop old.dump"], pass: ["pg_restore --clean -f - old.dump"] },
  }),
  tool({
    names: ["pg_dropcluster", "pg_resetwal", "pg_resetxlog"],
    id: "postgres.cluster",
    summary: "Dropping a cluster or resetting its log loses data in every database on it.",
    unless: "-n|--version",
    uses: { "pg_dropcluster:": "the cluster {}" },
    destroys: "the write-ahead log of {}",
    examples: { match: ["pg_dropcluster --stop 16 main"], pass: ["pg_resetwal -n /var/lib/postgresql/data"] },
  }),
  tool({
    names: ["mysqladmin", "mariadb-admin"],
    ...MYSQL,
    id: "mysql.admin-drop",
    summary: "A dropped database takes all its tables with it.",
    when: "... drop|DROP",
    effect: dropsDatabase,
    examples: { match: ["mysqladmin -u root -p -f drop shop"], pass: ["mysqladmin -u drop status"] },
  }),
  tool({
    names: ["sqlite-utils"],
    id: "sqlite.utils",
    summary: "A local database is seldom in git, so tables dropped from it are gone.",
    uses: {
      "drop-table *": "the table {}",
      "insert * --truncate": "every row of {}",
      insert: NOTHING,
      "query *": sqlIn({ operands: true }),
      "*": (query) => runsSql(query, { sql: query.rest.slice(0, 1) }),
    },
    refine: (effects, { operands }) =>
      inFile(effects, operands.find(({ text }) => !/^(?:drop-table|insert|query)$/.test(text)) ?? literal("")),
    examples: { match: ["sqlite-utils drop-table data/dev.db users"], pass: ["sqlite-utils tables data/dev.db"] },
  }),
];

import { type Command, destroys, type Effects, literal, notes, show, tool, words } from "../kit.ts";
import { environmentIn, onChosenDatabase, onDatabase } from "./disposable.ts";
import { CHANGED_TABLES, EVERY_TABLE, ONE_STEP_BACK, SCHEMA_CHANGE } from "./losses.ts";
import { sqlIn } from "./sql/session.ts";

/** Prisma empties the shadow database before it uses it. */
function emptiesShadow({ value }: Command): Effects {
  const shadow = value("--shadow-database-url");
  if (!shadow || /shadow/i.test([show(shadow), shadow.variables].join())) return undefined;
  return onDatabase(destroys("every table of the database given as the shadow"), shadow);
}

const GOOSE_DRIVERS = words("postgres pgx mysql sqlite sqlite3 mssql clickhouse");

export default [
  tool({
    names: ["prisma"],
    valueFlags: words("--file --url --schema --shadow-database-url --from-url --to-url"),
    id: "prisma.reset",
    summary: "A reset or a forced push drops data from whatever database the connection URL names.",
    uses: {
      "migrate reset": EVERY_TABLE,
      "db push --force-reset": EVERY_TABLE,
      "db push --accept-data-loss": CHANGED_TABLES,
      "db execute": sqlIn({ files: "--file" }),
      "migrate diff": emptiesShadow,
    },
    refine: environmentIn(),
    instead: { "db push": "npx prisma migrate dev" },
    examples: {
      match: ["npx prisma migrate reset --force", "prisma db push --accept-data-loss"],
      pass: ["npx prisma migrate deploy", "prisma db push", "prisma migrate dev --name reset"],
    },
  }),
  tool({
    names: ["drizzle-kit"],
    id: "drizzle.force-push",
    summary: "A forced push accepts every statement that drops or empties a table.",
    uses: {
      // An answer that is piped in accepts the losses as the flag does.
      "push|push:*": ({ has, stdin }) => (has("--force") || stdin ? CHANGED_TABLES : SCHEMA_CHANGE),
      drop: notes("removes a migration file"),
    },
    refine: environmentIn(),
    instead: "npx drizzle-kit generate && npx drizzle-kit migrate",
    examples: { match: ["pnpm drizzle-kit push --force"], pass: ["npx drizzle-kit migrate"] },
  }),
  tool({
    names: words(
      "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm sequelize sequelize-cli knex mikro-orm mikro-orm-esm",
    ),
    valueFlags: ["--env", "--url", "-d"],
    id: "orm.reset",
    summary: "TypeORM, Sequelize, Knex and MikroORM can drop the schema or undo every migration in one command.",
    unless: "mikro-orm*: --dump",
    uses: {
      "schema:drop|schema:fresh|migration:fresh|db:drop|db:migrate:undo:all": EVERY_TABLE,
      "schema:update --safe": SCHEMA_CHANGE,
      "schema:sync|schema:update": CHANGED_TABLES,
      "db:seed:undo:all": "every row of the seeded tables",
      "migrate:rollback --all": EVERY_TABLE,
      "migrate:rollback|migration:revert|migration:down|migrate:down|db:migrate:undo": ONE_STEP_BACK,
      query: sqlIn({ operands: true }),
    },
    refine: environmentIn("--env", "NODE_ENV"),
    examples: {
      match: ["npx typeorm -d src/source.ts schema:drop", "npx knex migrate:rollback --all", "sequelize db:drop"],
      pass: ["npx typeorm migration:run", "npx mikro-orm schema:drop --dump"],
    },
  }),
  tool({
    names: ["alembic", "flask", "aerich"],
    valueFlags: ["-c", "-n", "-x"],
    id: "alembic.downgrade",
    summary: "Downgrading to the base undoes every migration, which drops every table.",
    unless: "--sql",
    uses: {
      "downgrade base": EVERY_TABLE,
      "db downgrade base": EVERY_TABLE,
      downgrade: ONE_STEP_BACK,
      "db downgrade": ONE_STEP_BACK,
      shell: ({ stdin }) => (stdin?.text.includes(".drop_all(") ? EVERY_TABLE : undefined),
    },
    refine: environmentIn(),
    examples: {
      match: ["python -m alembic downgrade base", "flask db downgrade base"],
      pass: ["alembic upgrade head"],
    },
  }),
  tool({
    names: ["dotnet", "dotnet-ef"],
    id: "dotnet.drop-database",
    summary: "Entity Framework drops the database, or every table when it is updated to migration 0.",
    when: ["database drop", "database update 0", "ef database drop", "ef database update 0"],
    effect: EVERY_TABLE,
    refine: environmentIn(),
    examples: { match: ["dotnet ef database drop -f"], pass: ["dotnet ef database update", "dotnet clean"] },
  }),
  tool({
    names: ["flyway", "liquibase", "mvn", "mvnw", "gradle", "gradlew"],
    id: "flyway.clean",
    summary: "Flyway's clean and Liquibase's drop-all drop every object in the schema.",
    when: [
      "flyway|liquibase: ... clean|drop-all|dropAll|dropall",
      "... flyway:clean|*:flyway:clean|flywayClean|*:flywayClean|dropAll|*:dropAll|*liquibaseDropAll",
    ],
    effect: EVERY_TABLE,
    examples: {
      match: ["flyway -cleanDisabled=false clean migrate", "./mvnw flyway:clean", "liquibase drop-all"],
      pass: ["mvn clean install", "./gradlew clean flywayMigrate"],
    },
  }),
  tool({
    names: ["goose", "dbmate", "sqlx", "diesel", "atlas", "migrate", "sea-orm-cli"],
    valueFlags: words("-dir -path -database -source -url -database-url -u -e -d"),
    longSingleDash: true,
    // goose takes a driver and a connection string before its verb.
    arrange: (args) => args.map((word) => (GOOSE_DRIVERS.includes(word.text) ? literal("-database") : word)),
    id: "migrate.reset",
    summary: "goose, dbmate, sqlx, Diesel, Atlas and golang-migrate can drop the database or undo every migration.",
    uses: {
      "drop|reset": EVERY_TABLE,
      "down-to 0": EVERY_TABLE,
      "database|db drop|reset": EVERY_TABLE,
      "migrate fresh|refresh|reset": EVERY_TABLE,
      "migration revert|redo -all|-a": EVERY_TABLE,
      "migration revert|redo": ONE_STEP_BACK,
      "schema clean": EVERY_TABLE,
      "schema apply -auto-approve": CHANGED_TABLES,
      "down|rollback": ({ program, rest }) =>
        program === "migrate" && rest.length === 0 ? EVERY_TABLE : ONE_STEP_BACK,
    },
    refine: (effects, command) => onDatabase(onChosenDatabase(effects, command), command.value("-database", "-u")),
    examples: {
      match: [
        "sqlx database reset -y",
        'goose -dir db postgres "$DSN" reset',
        'migrate -path db -database "$DSN" down -all',
      ],
      pass: ["dbmate up", "goose create reset sql"],
    },
  }),
];

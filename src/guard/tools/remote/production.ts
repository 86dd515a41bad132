import { isLiveName } from "../../live-names.ts";
import type { Command, Invocation, Word } from "../kit.ts";
import { disrupts, literal, NOTHING, nameOf, parseArguments, tool, withTwoDashes, words } from "../kit.ts";
import { settingsIn } from "../secrets/dotenv.ts";
import { isLoopback, loadedSettings, namesProduction, settingOf } from "./disposable.ts";

const URL_FLAGS = ["--url", "--database-url", "--db-url"];
const ENVIRONMENTS = ["--env", "--settings", "RAILS_ENV", "APP_ENV", "MIX_ENV", "DJANGO_SETTINGS_MODULE"];
const INJECTORS = ["doppler", "infisical", "railway", "vercel"];
const INJECTOR_FLAGS = ["-c", "--config", "-e", "--env", "--environment"];
const ABOUT_DATABASES = /^.{0,60}(?:_UR[LI]|HOST|_NAME|DATABASE)\b.*/gm;
const DATABASE_SETTING =
  /(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?|DATASOURCE)_(?:UR[LI]|HOST|NAME|DATABASE)$|^PG(?:HOST|DATABASE)$/;

/** A setting for tests overrules the others, and one such as `PROD_DATABASE_URL` only keeps an address at hand. */
function databaseIn(settings: readonly (readonly [string, Word])[], forTests: boolean): Word[] {
  const own = settings.filter(([name]) => DATABASE_SETTING.test(name) && !isLiveName(name));
  const testing = own.filter(([name]) => name.includes("TEST"));
  const chosen = forTests && testing.length > 0 ? testing : own.filter((setting) => !testing.includes(setting));
  return chosen.map(([, value]) => value);
}

/** The file in `source FILE` or `uv run --env-file FILE`, and the words within `export $(cat FILE | xargs)`. */
function loadedBy({ program, args }: Invocation): Word[] {
  if (program === "source" || program === ".") return args.slice(0, 1);
  if (program === "uv") return parseArguments(args, { valueFlags: ["--env-file"] }).values("--env-file");
  const producers = program === "export" || program === "env" ? args.flatMap(({ from = [] }) => from) : [];
  return producers.flatMap((producer) => producer.args);
}

/** The files that the command loads by name, or else those that most projects load by themselves. */
function settingsFiles(command: Command, forTests: boolean): Word[] {
  const loaded = command
    .earlier()
    .flatMap(loadedBy)
    .find(({ text }) => text.includes(".env"));
  const named = command.value("--env-file") ?? loadedSettings(command) ?? loaded;
  return named ? [named] : [...(forTests ? [".env.test", ".env.testing"] : []), ".env.local", ".env"].map(literal);
}

/** The environment in `doppler run -c prd -- ...`, which fetches its settings for the command. */
function injectedEnvironment({ via, earlier }: Command): Word | undefined {
  const injector = earlier().findLast(({ program }) => INJECTORS.includes(program) && via.includes(program));
  return parseArguments(injector?.args ?? [], { valueFlags: INJECTOR_FLAGS }).value(...INJECTOR_FLAGS);
}

/** The first place that names a database has the say. Failing all, the name of the environment does. */
function isProduction(command: Command, forTests: boolean): boolean {
  const files = settingsFiles(command, forTests);
  const given = [...command.values(...URL_FLAGS), ...databaseIn(Object.entries(command.env), forTests)];
  const environment =
    settingOf(command, ...ENVIRONMENTS) ??
    injectedEnvironment(command) ??
    (forTests ? undefined : command.env.NODE_ENV);
  if (given.length === 0 && isLiveName(environment?.text ?? "")) return true;
  const settingsOf = (file: Word) =>
    settingsIn(command.read(file)?.match(ABOUT_DATABASES)?.join("\n")).map(
      ([name, value]) => [name, literal(value)] as const,
    );
  const places = [given, ...files.map((file) => databaseIn(settingsOf(file), forTests))];
  const target = places.find((found) => found.length > 0) ?? files.map(({ text }) => literal(nameOf(text)));
  return target.some(namesProduction) && !target.some(({ text }) => isLoopback(text));
}

const tests = (command: Command) =>
  isProduction(command, true) ? disrupts("runs tests on what is named as a production database") : undefined;

const migrates = (command: Command) =>
  isProduction(command, false) ? disrupts("migrates or seeds what is named as a production database") : undefined;

export default tool({
  names: words(`npm pnpm yarn bun make just go cargo dotnet mvn gradle gradlew mix rails rake artisan manage.py pytest
    unittest tox vitest jest playwright cypress mocha rspec phpunit pest prisma drizzle-kit knex sequelize
    sequelize-cli typeorm alembic flask flyway goose dbmate sqlx diesel node`),
  valueFlags: [...URL_FLAGS, "--env", "--env-file", "--settings"],
  arrange: withTwoDashes("-url"),
  id: "database.production",
  summary: "Tests empty the tables that they use, and a migration may drop what it no longer needs.",
  uses: {
    "pytest|unittest|tox|cypress|vitest|jest|mocha|rspec|phpunit|pest:": tests,
    "node: --test": tests,
    // Django tests in a database of their own.
    "manage.py: test": NOTHING,
    "test|test:*|spec": tests,
    "run test|test:*": tests,
    "... status|info|diff|*:status|*:generate|*:create": NOTHING,
    "--plan|--check|--pretend|--sql|--create-only": NOTHING,
    "migrate|migrate:latest|migrate:up|migration:run|db:migrate|db:push|db:seed|ecto.migrate": migrates,
    "run migrate|seed|db:migrate|db:push|db:seed": migrates,
    "prisma|flask: db push|seed|upgrade": migrates,
    "drizzle-kit|alembic|goose|dbmate: ... push|upgrade|up": migrates,
    "diesel: migration run": migrates,
  },
  examples: {
    match: ["DATABASE_URL=postgres://db.prod.example.com/shop pytest", "RAILS_ENV=production bin/rails db:migrate"],
    pass: ["DATABASE_URL=postgres://localhost/shop pytest", "NODE_ENV=production npm test"],
  },
});

import { type Command, destroys, literal, named, show, textsOf, tool } from "../kit.ts";
import { environmentIn, onChosenDatabase, settingOf } from "./disposable.ts";
import { inputOf } from "./input.ts";
import { CHANGED_TABLES, DUMPED_TABLES, EVERY_ROW, EVERY_TABLE, ONE_STEP_BACK } from "./losses.ts";
import { sqlEffects } from "./sql/script.ts";
import { sqlIn } from "./sql/session.ts";

/** A one-off script for the framework's console that empties a model's table, or sends SQL of its own. */
const emptiesModel = (call: RegExp) => (command: Command) => {
  const code = [...textsOf(command.args), ...inputOf(command)].join("\n");
  const model = call.exec(code)?.[1];
  if (model !== undefined) return destroys(`every ${model} record`);
  const sent = code.matchAll(/(?:execute|statement|unprepared|exec_query)[( ]\s*(?:"([^"]*)"|'([^']*)')/g);
  return sqlEffects([...sent].map(([, double, single]) => double ?? single).join(";\n"));
};

/** A task that ends in `:all` reaches the database of every environment. */
function railsEnvironment(command: Command): string | undefined {
  const tasks = textsOf(command.operands);
  if (tasks.some((task) => /^db:\w+:all$/.test(task))) return undefined;
  const assigned = tasks.find((task) => task.startsWith("RAILS_ENV="))?.slice("RAILS_ENV=".length);
  return assigned ?? settingOf(command, "-e", "--environment", "RAILS_ENV")?.text;
}

/** The last part of the module's name: `test` in `shop.settings.test` and in `shop.test_settings`. */
function djangoEnvironment(command: Command): string | undefined {
  return settingOf(command, "--settings", "DJANGO_SETTINGS_MODULE")?.text.replace(/^.*\.|_settings$/g, "");
}

/** Laravel falls back on .env, and so on the real database, when the environment has no file of its own. */
function laravelEnvironment(command: Command): string | undefined {
  const name = settingOf(command, "--env", "APP_ENV")?.text;
  const exists = (file: string) => command.read(literal(file)) !== undefined;
  return name && (!exists("artisan") || exists(`.env.${name}`)) ? name : command.env.DB_DATABASE?.text;
}

const ECTO_DROPS = "ecto.drop*|ecto.reset*|ash.drop*|ash.reset*|ash_postgres.drop*|ash_postgres.reset*";

export default [
  tool({
    names: ["rails", "rake", "gitlab-rails"],
    valueFlags: ["-e", "--environment"],
    id: "rails.reset",
    summary: "Dropping, resetting or loading the schema empties the database of the current environment.",
    unless: "-T|--tasks|-D|-n",
    uses: {
      "... db:drop|db:reset|db:purge|db:setup|db:drop:*|db:reset:*|db:purge:*|db:setup:*": EVERY_TABLE,
      "... db:migrate:reset*|db:schema:load*|db:structure:load*": EVERY_TABLE,
      "... db:truncate_all|db:seed:replant|db:fixtures:load": EVERY_ROW,
      "... db:rollback*|db:migrate:down*|db:migrate:redo*": ONE_STEP_BACK,
      "... db:migrate": ({ env, args }) =>
        env.VERSION?.text === "0" || textsOf(args).includes("VERSION=0") ? EVERY_TABLE : undefined,
      "runner|r|console|c": emptiesModel(/\b([A-Z]\w*)(?:\.all|\.unscoped)?\.(?:delete|destroy)_all\b/),
      "dbconsole|db": sqlIn(),
    },
    refine: (effects, command) => onChosenDatabase(effects, command, railsEnvironment(command)),
    instead: { "... db:schema:load|db:setup": "bin/rails db:prepare" },
    examples: {
      match: ["bin/rails db:drop db:create db:migrate", "rails runner 'Order.delete_all'"],
      pass: ["bin/rails db:test:prepare", "rake -T db:drop", "rails destroy model Cart"],
    },
  }),
  tool({
    names: ["manage.py", "django-admin", "django"],
    valueFlags: ["--settings", "--database", "-c", "--command"],
    id: "django.flush",
    summary: "flush empties every table, and migrating an app to zero drops its tables.",
    uses: {
      flush: EVERY_ROW,
      "reset_db|reset_schema": EVERY_TABLE,
      "migrate * zero !--fake|--plan": ({ operands }) => destroys(`every table of the app ${operands.map(show)[1]}`),
      "shell|shell_plus": emptiesModel(/\b(\w+)\.objects\.(?:all\(|filter\(|exclude\([^()]{0,200})\)\.delete\(\)/),
      dbshell: sqlIn({ operands: true }),
    },
    refine: (effects, command) => onChosenDatabase(effects, command, djangoEnvironment(command)),
    examples: {
      match: ["python manage.py flush --no-input", "./manage.py migrate billing zero"],
      pass: ["python manage.py sqlflush", "python manage.py migrate billing zero --fake"],
    },
  }),
  tool({
    names: ["artisan", "ace"],
    valueFlags: ["--env", "--database", "--step"],
    id: "laravel.fresh",
    summary: "A fresh migration or a wipe drops every table, in Laravel and in AdonisJS.",
    unless: "--pretend",
    uses: {
      "migrate:refresh --step": ONE_STEP_BACK,
      "migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh": EVERY_TABLE,
      "db:wipe": EVERY_TABLE,
      "db:truncate": EVERY_ROW,
      "migrate:rollback|migration:rollback": ONE_STEP_BACK,
      tinker: emptiesModel(/\b(\w+)(?:::(?:truncate|query\(\)->delete)|["']\)->(?:truncate|delete))\(\)/),
    },
    refine: (effects, command) => onChosenDatabase(effects, command, laravelEnvironment(command)),
    instead: { "migrate:fresh|migrate:refresh": "php artisan migrate" },
    examples: {
      match: ["php artisan migrate:fresh --seed", "php artisan tinker --execute='Order::truncate()'"],
      pass: ["php artisan migrate --force", "php artisan migrate:reset --pretend"],
    },
  }),
  tool({
    names: ["console", "doctrine"],
    valueFlags: ["--env", "-e"],
    id: "doctrine.drop",
    summary: "Doctrine drops the database or its schema, and empties every table before it loads fixtures.",
    uses: {
      "doctrine:database:drop|d:d:d|doctrine:schema:drop|d:s:d|orm:schema-tool:drop --force|-f": EVERY_TABLE,
      "doctrine:schema:update|d:s:u|orm:schema-tool:update --force|-f": CHANGED_TABLES,
      "doctrine:fixtures:load|d:f:l !--append": EVERY_ROW,
      "doctrine:migrations:migrate|d:m:m first|0": EVERY_TABLE,
      "dbal:run-sql|doctrine:query:sql": sqlIn({ operands: true }),
    },
    refine: environmentIn("--env", "-e", "APP_ENV"),
    instead: { "doctrine:fixtures:load|d:f:l": "php bin/console doctrine:fixtures:load --append" },
    examples: {
      match: ["php bin/console doctrine:database:drop --force", "php bin/console d:f:l -n"],
      pass: ["php bin/console doctrine:fixtures:load --append"],
    },
  }),
  tool({
    names: ["mix"],
    id: "ecto.drop",
    summary: "ecto.drop and ecto.reset drop the database of the current environment.",
    when: [ECTO_DROPS, `do ... ${ECTO_DROPS}`, "... ecto.rollback --all"],
    effect: EVERY_TABLE,
    refine: environmentIn("MIX_ENV"),
    examples: { match: ["mix ecto.reset", "mix do ecto.drop, ecto.create"], pass: ["mix help ecto.drop"] },
  }),
  tool({
    names: ["wp", "drush"],
    flagMark: "@",
    id: "cms.reset",
    summary: "WordPress and Drupal keep a site's content in the database that these commands empty.",
    uses: {
      "db reset|drop|clean": EVERY_TABLE,
      "db import": DUMPED_TABLES,
      "db query": sqlIn({ operands: true }),
      "site empty": "every post, comment and term of the site",
      "site delete": "the site {}",
      "post|comment delete --force": (post) =>
        post.rest.some(({ from }) => from) ? destroys(named("the entries {}", post)) : undefined,
      "sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si": EVERY_TABLE,
      "sql:sync|sql-sync": "the target site's database, replacing it with a copy",
      "sql:query|sql-query|sqlq": sqlIn({ operands: true }),
    },
    examples: { match: ["wp db reset --yes", "drush @live sql:drop -y"], pass: ["wp cache flush", "drush cr"] },
  }),
  tool({
    names: ["payload", "medusa", "wasp", "encore", "airflow", "bench"],
    valueFlags: ["--site"],
    id: "framework.reset",
    summary: "Payload, Medusa, Wasp, Encore, Airflow and Frappe each have a command that starts the database afresh.",
    when: ["migrate:fresh|migrate:reset|migrate:refresh|db:reset|drop-site|reinstall", "db reset"],
    effect: EVERY_TABLE,
    refine: environmentIn(),
    examples: { match: ["npx payload migrate:fresh", "airflow db reset -y"], pass: ["airflow db migrate"] },
  }),
];

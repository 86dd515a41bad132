import { type Command, destroys, NOTHING, notes, tool, words } from "../kit.ts";
import { isLoopback, softenedIf } from "./disposable.ts";
import { EVERY_TABLE, ONE_STEP_BACK, REPLACED } from "./losses.ts";
import { deletesResource } from "./resource-verbs.ts";
import { sqlIn } from "./sql/session.ts";

const isHosted = ({ has, value }: Command) =>
  has("--linked") || (has("--db-url") && !isLoopback(value("--db-url")?.text));

export default [
  tool({
    names: ["supabase"],
    valueFlags: ["--workdir", "--db-url", "--project-ref", "--sql", "-f", "--file"],
    id: "supabase.reset",
    summary: "A reset drops everything that the migrations and the seed file do not make, locally too.",
    uses: {
      "db reset": (reset) =>
        destroys(`every table and user of the ${isHosted(reset) ? "hosted" : "local"} Supabase database`),
      "db query|execute": sqlIn({ operands: true, sql: "--sql", files: "-f --file" }),
      "migration down": (down) =>
        isHosted(down) ? destroys("what the latest migrations made in the hosted database") : ONE_STEP_BACK,
      "stop --no-backup": "the volumes of the local Supabase database",
      "secrets unset": "the secret {}",
    },
    effect: deletesResource("Supabase"),
    instead: { "db reset": "supabase migration up", stop: "supabase stop" },
    examples: {
      match: ["npx supabase db reset --linked", "supabase stop --no-backup", "supabase projects delete abc"],
      pass: ["supabase db push", "supabase stop", "supabase migration new delete"],
    },
  }),
  tool({
    names: ["firebase", "firebase-tools"],
    valueFlags: ["-P", "--project", "--token"],
    id: "firebase.delete",
    summary: "Firebase deletes collections and database paths with everything under them.",
    uses: {
      "database:set /": "the whole Realtime Database, replacing it with new data",
      "hosting:disable": "the live site",
    },
    effect: deletesResource("Firebase"),
    refine: softenedIf("in a local emulator", ({ env }) => env.FIRESTORE_EMULATOR_HOST),
    examples: {
      match: ["firebase firestore:delete --all-collections -f", "firebase database:remove /users"],
      pass: ["firebase deploy"],
    },
  }),
  tool({
    names: ["heroku"],
    valueFlags: ["-a", "--app", "--confirm", "-c", "--command", "-f", "--file", "-r"],
    id: "heroku.destroy",
    summary: "Destroying an app or an add-on deletes its database and its backups.",
    uses: {
      "apps:destroy|apps:delete|destroy": "the Heroku app {}",
      "addons:destroy|addons:remove": "the data of the add-on {}",
      "pg:reset": EVERY_TABLE,
      "pg:backups:restore|pg:copy|pg:push": REPLACED,
      "pg:backups:delete": "the backup {}",
      "pg:psql|psql": sqlIn({ sql: "-c --command", files: "-f --file" }),
      "config:unset|config:remove": notes("removes the variable {}"),
      "pipelines:destroy|spaces:destroy|domains:clear": "the Heroku resource {}",
    },
    examples: {
      match: ["heroku pg:reset DATABASE -a shop --confirm shop"],
      pass: ["heroku pg:info", "heroku restart"],
    },
  }),
  tool({
    names: ["fly", "flyctl"],
    valueFlags: ["-a", "--app", "-c", "-C"],
    id: "fly.destroy",
    summary: "Destroying an app or a volume deletes the data on it.",
    uses: { "secrets unset": "the secret {}", "postgres|pg|mpg connect": sqlIn() },
    effect: deletesResource("Fly"),
    examples: {
      match: ["fly apps destroy shop -y", "flyctl volumes destroy vol_1"],
      pass: ["fly deploy", "fly status"],
    },
  }),
  tool({
    names: ["wrangler"],
    valueFlags: ["--command", "--file", "-e", "--env", "-c", "--config", "--name"],
    id: "wrangler.delete",
    summary: "Cloudflare deletes Workers, databases, namespaces and buckets with what they hold.",
    uses: { "d1 execute": sqlIn({ sql: "--command", files: "--file" }), "d1 time-travel restore": REPLACED },
    effect: deletesResource("Cloudflare"),
    refine: softenedIf("in the local simulator", ({ has }) => has("--local")),
    examples: {
      match: ["npx wrangler d1 execute shop --remote --command 'DROP TABLE users'", "wrangler r2 bucket delete media"],
      pass: ["wrangler deploy", "wrangler d1 execute shop --command 'SELECT 1'"],
    },
  }),
  tool({
    names: ["neon", "neonctl", "pscale", "turso", "convex", "upstash", "xata", "atlas"],
    valueFlags: ["--project-id", "--org"],
    id: "hosted-database.delete",
    summary: "Neon, PlanetScale, Turso, Convex and the like delete or replace a database in one command.",
    uses: {
      "branches|branch reset|restore": "the changes on the database branch",
      "db shell *": sqlIn({ operands: true }),
      shell: sqlIn(),
      "import --replace|--replace-all": REPLACED,
      // Atlas, the schema tool, has the name of MongoDB's client; this removes a file.
      "migrate rm": notes("removes a migration file"),
      run: NOTHING,
    },
    effect: deletesResource(),
    examples: {
      match: ["neonctl branches delete main", "turso db destroy shop -y", "npx convex import --replace-all data.zip"],
      pass: ["pscale branch list shop", "turso db shell shop 'SELECT 1'"],
    },
  }),
  tool({
    names: words("vercel netlify ntl railway render koyeb modal dokku kamal hf huggingface-cli"),
    valueFlags: ["--scope", "--token", "-t", "-s", "--service", "-e", "--environment"],
    id: "platform.delete",
    summary: "A deleted project, site or service takes its variables, domains and volumes with it.",
    uses: {
      "env:unset": "the variable {}",
      connect: sqlIn(),
      "modal: app stop": "the deployed app {}",
      "railway: down": "the service's latest deployment",
      // What follows is another program, which is judged by itself.
      run: NOTHING,
    },
    effect: deletesResource(),
    examples: {
      match: ["vercel project rm shop", "netlify sites:delete -f 4f1c", "railway volume delete -v data"],
      pass: ["vercel deploy --prod", "railway run npm run delete", "netlify deploy"],
    },
  }),
];

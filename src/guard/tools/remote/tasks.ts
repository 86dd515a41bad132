import { anyFits, type Command, destroys, type Effects, fitting, tool, type Word, words } from "../kit.ts";
import { onChosenDatabase, settingOf } from "./disposable.ts";
import { CHANGED_TABLES } from "./losses.ts";

const DATABASE = words("db database prisma supabase migrate drizzle postgres mysql mongo");
const WIPES = words("reset drop wipe nuke fresh destroy truncate purge");
/** Words that say that something else is wiped, or only a copy for tests. */
const HARMLESS = words("test tests testing e2e ci cache password sequence sequences index indexes migration dry help");

/** `db:reset`, `reset-db`, `resetdb`, `db:migrate:reset`. Drizzle's `drop` removes a migration file. */
function wipesDatabase({ text: task }: Word): boolean {
  const parts = task.replace(/(?<=[a-z])db$/, "-db").split(/[:_-]/);
  const has = (list: string[]) => parts.some((part) => list.includes(part));
  return has(DATABASE) && has(WIPES) && !has(HARMLESS) && task !== "drizzle:drop";
}

/** make runs every target that it is given; the others run one, and what follows is its arguments. */
function runsWipe(command: Command): Effects {
  const task = command.operands.slice(0, 8).find(wipesDatabase)?.text;
  const runsIt = task && (command.program === "make" || fitting([task, `run|run-script ${task}`], command));
  if (!runsIt) return undefined;
  const environment = settingOf(command, ...(command.program === "make" ? ["ENV"] : ["NODE_ENV", "RAILS_ENV"]));
  return onChosenDatabase(destroys("the database's data, going by the task's name"), command, environment?.text);
}

/** After `--` the flags are the task's, and so count as operands here. */
const forcesPush = ({ args }: Command) =>
  anyFits(args, /^--(?:force|force-reset|accept-data-loss)$/) ? CHANGED_TABLES : undefined;

export default tool({
  names: words("npm pnpm yarn bun make just task composer mise turbo"),
  id: "task.database-reset",
  summary: "A project's task that is named for resetting the database does so, whatever program it runs.",
  unless: "-n",
  uses: { "db:push": forcesPush, "run|run-script db:push": forcesPush },
  effect: runsWipe,
  examples: {
    match: ["docker exec api npm run db:reset", "make -C api stop reset-db", "pnpm --filter api db:push --force"],
    pass: ["npm run db:reset:test", "npm install db-reset", "make -n db-drop"],
  },
});

import { TOOL } from "../../invocation.ts";
import { UNKNOWN } from "../../word.ts";
import { emit } from "./effects.ts";
import type { Call, Machine, Operation } from "./machine.ts";

const STATEMENT = /^\s*(?:--|\/\*|(?:drop|truncate|delete|update|alter|begin|set|pragma|create|with)\s|begin;)/i;

export const openDatabase: Operation = ({ args }) => ({
  text: UNKNOWN,
  origin: { kind: "database", name: args[0]?.text ?? ":memory:" },
});

function runSql({ machine, receiver }: Call, sql: string): undefined {
  // A script that sets up a database in memory is an experiment.
  if (machine.isInMemory || receiver.origin?.name === ":memory:") return;
  const file = receiver.origin?.kind === "database" ? receiver.origin.name : "";
  const sent = machine.sqlByFile.get(file) ?? new Set();
  machine.sqlByFile.set(file, sent.add(sql));
}

/** Says each database's statements as one text, in which a table that is made and then dropped is no loss. */
export function emitSql(machine: Machine): void {
  for (const [file, statements] of machine.sqlByFile) {
    emit(machine, ...(file ? ["sqlite3", file] : [TOOL.sql]), [...statements].join(";\n"));
  }
}

export const query: Operation = (call) => {
  const sql = call.args.find(({ text }) => STATEMENT.test(text));
  return sql && runSql(call, sql.text);
};

/** The model or collection in `db.users.deleteMany` and `User.objects.all().delete`. */
function tableOf({ receiver }: Call): string {
  const names = (receiver.name ?? "").split(".").filter((part) => /^\w+$/.test(part) && part !== "objects");
  return names.at(-1) ?? "records";
}

export const deleteMany: Operation = (call) => {
  const [filter] = call.args;
  if (!filter) return runSql(call, `DELETE FROM ${tableOf(call)}`);
  if (filter.fields?.size !== 0) return undefined;
  return emit(call.machine, "mongosh", "--eval", `db.${tableOf(call)}.deleteMany({})`);
};

/** An ORM's delete, when nothing before it picks the rows. */
export const deleteAll: Operation = (call) =>
  call.args.length === 0 && /^(?:.*\.)?[A-Z]\w*(?:\.objects)?(?:\.all\(\))?$/.test(call.receiver.name ?? "")
    ? runSql(call, `DELETE FROM ${tableOf(call)}`)
    : undefined;

export const dropTables: Operation = (call) => runSql(call, "DROP SCHEMA public CASCADE");

export const dropDatabase: Operation = ({ machine }) => emit(machine, "mongosh", "--eval", "db.dropDatabase()");

export const dropCollection: Operation = (call) =>
  /mongo|^db\./i.test(call.receiver.name ?? "")
    ? emit(call.machine, "mongosh", "--eval", `db.${tableOf(call)}.drop()`)
    : undefined;

export function flushRedis(command: string): Operation {
  return ({ machine, receiver }) =>
    /fake|mock|cache/i.test(receiver.name ?? "") ? undefined : emit(machine, "redis-cli", command);
}

import { type Command, destroys, type Effects, listOf, notes, type PlainEffect, tool, words } from "../kit.ts";
import { onDatabase } from "./disposable.ts";
import { contentsOf, inputOf, textsBehind } from "./input.ts";

const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const CALL =
  /\.\s*(dropDatabase|drop|dropCollection|dropAllUsers|deleteMany|remove|updateMany)\s*\((\s*(?:\{\s*(?:_id\s*:\s*\{\s*\$exists\s*:\s*true\s*\}\s*)?\}\s*)?[,)])?/g;

/** What a script for the MongoDB shell takes away. */
function scriptEffect(script: string): PlainEffect | undefined {
  // A string that is one word may be a collection's name; any other could only mislead.
  const code = script
    .replace(STRING_OR_COMMENT, (text) => (/^["'][\w.-]+["']$/.test(text) ? text.replaceAll(".", "_") : " "))
    .replace(/\[["'](\w+)["']\]/g, ".$1");
  const lost = new Set<string>();
  let removesSome = false;
  for (const { 1: method, 2: noFilter, index } of code.matchAll(CALL)) {
    const owner = /(?:\.(\w+)|getCollection\(["']([\w-]+)["']\))\s*$/.exec(code.slice(Math.max(index - 80, 0), index));
    const name = owner?.[1] ?? owner?.[2];
    const collection = name ? `the collection ${name}` : "a collection";
    if (method === "dropDatabase") lost.add("the whole database");
    else if (method === "dropAllUsers") lost.add("every user of the database");
    else if (method?.startsWith("drop")) lost.add(collection);
    else if (noFilter) lost.add(`${method === "updateMany" ? "values in " : ""}every document of ${collection}`);
    else removesSome ||= method !== "updateMany";
  }
  const dropped = /Command\(\s*\{\s*["']?drop(Database)?["']?\s*:/.exec(code);
  if (dropped) lost.add(dropped[1] ? "the whole database" : "a collection");
  if (lost.size > 0) return destroys(listOf([...lost]));
  return removesSome ? notes("removes some documents") : undefined;
}

function runsScript(command: Command): Effects {
  const files = [...command.operands.filter(({ text }) => text.endsWith(".js")), ...command.values("-f", "--file")];
  const script = [
    ...command.values("--eval").flatMap(textsBehind),
    ...contentsOf(command, files),
    ...inputOf(command),
  ].join("\n");
  return onDatabase(scriptEffect(script), /getSiblingDB|^[ \t]*use\b/m.test(script) ? undefined : command.operands[0]);
}

export default [
  tool({
    names: ["mongosh", "mongo"],
    valueFlags: words("--eval -f --file --host --port -u --username -p --password --authenticationDatabase"),
    id: "mongo.script",
    summary: "Dropped collections and documents deleted with an empty filter cannot be brought back.",
    effect: runsScript,
    examples: {
      match: ["mongosh shop --eval 'db.dropDatabase()'", "mongosh shop --quiet --eval 'db.carts.deleteMany({})'"],
      pass: ["mongosh shop --eval 'db.log.find({ text: \"db.carts.drop()\" })'"],
    },
  }),
  tool({
    names: ["mongorestore", "mongoimport"],
    valueFlags: ["-d", "--db"],
    id: "mongo.restore-drop",
    summary: "With --drop, each collection is dropped before the copy is loaded.",
    when: "--drop !--dryRun",
    destroys: "the collections that the copy replaces",
    refine: (effects, { value }) => onDatabase(effects, value("-d", "--db")),
    examples: {
      match: ["mongorestore --drop dump/"],
      pass: ["mongorestore dump/", "mongorestore --drop --dryRun dump/"],
    },
  }),
];

import type { Command, Effects, Invocation, PlainEffect, Word } from "../../kit.ts";
import { anyFits, destroys, disrupts, literal, parseArguments, words } from "../../kit.ts";
import { namesProduction, onDatabase, settingOf } from "../disposable.ts";
import { contentsOf, inputOf, textsBehind } from "../input.ts";
import { DUMPED_TABLES } from "../losses.ts";
import { sqlEffects } from "./script.ts";
import type { Dialect } from "./tokens.ts";

/** What a client is given to run, besides its standard input. */
interface SqlSource {
  sql?: Word[];
  files?: Word[];
  dialect?: Dialect;
  /** The name or URL of the database that it connects to. */
  database?: Word;
}

/** After these, the database on the command line no longer says where the loss falls. */
const LEAVES_DATABASE = /\b(?:use|attach|drop\s+database)\s|\\c(?:onnect)?\s|\.open\s/i;

/** What a client takes away with all that it is given, in one session. */
export function runsSql(client: Invocation, { sql = [], files = [], dialect, database }: SqlSource = {}): Effects {
  const script = [...sql.flatMap(textsBehind), ...contentsOf(client, files), ...inputOf(client)].join("\n;\n");
  const effects = [...sqlEffects(script, dialect, (file) => client.read(literal(file))), ...unseenLoss(client)];
  // Even some of the rows matter where people depend on them.
  const places = [database, ...client.args.filter((_, at) => /^(?:-h|--host)$/.test(client.args[at - 1]?.text ?? ""))];
  const isLive = places.some((place) => place && !place.text.startsWith("sqlite:") && namesProduction(place));
  const isOfRows = (effect: PlainEffect) => effect.kind === "note" && effect.reason.includes("some rows");
  if (isLive) return effects.map((effect) => (isOfRows(effect) ? disrupts(`${effect.reason} in production`) : effect));
  return LEAVES_DATABASE.test(script) ? effects : onDatabase(effects, database);
}

/** Where a client takes its SQL from, besides its input. Each text lists flags, with blanks between them. */
interface SqlFlags {
  operands?: boolean;
  sql?: string;
  files?: string;
  /** It may also list variables, and `operand` for the first one. The first that is given counts. */
  database?: string;
  dialect?: Dialect;
}

export function sqlIn({ operands, sql = "", files = "", database = "", dialect }: SqlFlags = {}) {
  return (client: Command): Effects => {
    const names = words(database).map((from) => (from === "operand" ? client.rest[0] : settingOf(client, from)));
    const given = { sql: client.values(...words(sql)), files: client.values(...words(files)) };
    if (operands) given.sql.unshift(...client.rest);
    return runsSql(client, { ...given, dialect, database: names.find(Boolean) });
  };
}

/** Input that cannot be read may still give itself away by where it comes from. */
function unseenLoss(client: Invocation): PlainEffect[] {
  const stages = client.stdin?.from ?? [];
  if (stages.some(writesDrops)) return [destroys("the tables that the piped SQL drops or empties")];
  if (!/^(?:mysql|mariadb)$/.test(client.program)) return [];
  // A MySQL dump drops each table before it makes it again, and is often packed or too large to read.
  const files = [
    ...client.redirects.filter(({ mode, read }) => mode === "read" && !read?.()).map(({ target }) => target),
    ...stages.flatMap(({ args }) => args),
  ];
  const isDump = (file: Word) => /(?:dump|backup).*\.sql|\.sql\.(?:gz|bz2|xz|zst)$/i.test(file.text.slice(-200));
  const restores = files.some((file) => isDump(file) && client.read(file) === undefined);
  return restores ? [DUMPED_TABLES] : [];
}

function writesDrops({ program, args }: Invocation): boolean {
  const { has } = parseArguments(args, { valueFlags: ["-h", "-U", "-u", "-d", "-p", "-t", "-F"] });
  if (/^pg_(?:dump|dumpall|restore)$/.test(program)) return has("-c", "--clean");
  if (/^(?:mysql|mariadb-)dump$/.test(program)) return !has("--skip-add-drop-table", "--no-create-info", "--compact");
  if (program === "manage.py") return args[0]?.text === "sqlflush";
  // A query, or a line of awk or sed, that spells a statement for each table.
  const spells = /(?:['"]|[\^*]\/)(?:drop table|truncate|delete from)\b/i;
  return /^(?:psql|mysql|mariadb|sqlite3|awk|sed)$/.test(program) && anyFits(args, spells);
}

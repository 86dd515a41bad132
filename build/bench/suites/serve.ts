import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { loadSettings } from "../../../src/config/settings.ts";
import type { HistoryRecord } from "../../../src/history/record.ts";
import { HISTORY_VERSION, historyLog } from "../../../src/history/store.ts";
import { partsOf } from "../../../src/state/line-log.ts";
import { beginCall, endCall } from "../../../src/undo/calls.ts";
import { openStore } from "../../../src/undo/index.ts";
import { compileVf } from "../../compile.ts";
import {
  type Bench,
  dropFromPageCache,
  type Figure,
  hookCall,
  interleave,
  median,
  ORDINARY_COMMAND,
  type Place,
  ratio,
  type Suite,
  writeTree,
} from "../measure.ts";
import { type Server, startServer } from "../server.ts";

const FIRST_PAGE = "/api/decisions?since=24h";
const POLLED = ["/api/project", "/api/report", FIRST_PAGE, "/api/typesafe", "/api/brain", "/api/run", "/api/undo"];
const RECORDING = { ".vibeflow/SETTINGS.json": { hooks: { history: true } } };
const REQUESTS = 10_000;
const SAMPLE_EVERY = 200;

/** Gives a place a history of `lines` decisions of the last hours, rotated as the hook would have left them. */
function withHistory(where: Place, lines: number): Place {
  const log = historyLog(join(where.home, ".vibeflow"));
  const records = Array.from({ length: lines }, (_, index) => {
    const time = new Date(Date.now() - (lines - index) * 500).toISOString();
    const call = { host: "claude", tool: "Bash", cwd: where.cwd, command: `${ORDINARY_COMMAND} # ${index}` };
    const record: HistoryRecord = {
      version: HISTORY_VERSION,
      time,
      ...call,
      tier: "low",
      decision: "allow",
      findings: [],
    };
    return `${JSON.stringify(record)}\n`;
  });
  const perPart = Math.floor(log.maxBytes / (records.at(-1)?.length ?? 1));
  for (const part of partsOf(log)
    .slice(0, Math.ceil(lines / perPart))
    .reverse()) {
    writeTree("/", { [part]: records.splice(0, perPart).join("") });
  }
  if (records.length > 0) throw new Error(`the history cannot hold ${lines} lines`);
  return where;
}

/** The medians of two things that take turns. */
async function inTurns(rounds: number, first: () => Promise<number>, second: () => Promise<number>) {
  const [firstMs, secondMs]: [number[], number[]] = [[], []];
  const turns = [async () => firstMs.push(await first()), async () => secondMs.push(await second())];
  for (let round = 0; round < rounds; round++) for (const turn of turns.reverse()) await turn();
  return [{ ms: median(firstMs) }, { ms: median(secondMs) }] as const;
}

async function firstPage(long: Server, short: Server): Promise<Figure> {
  const times = await inTurns(
    300,
    () => long.time(FIRST_PAGE, "# 99950"),
    () => short.time(FIRST_PAGE, "# 950"),
  );
  return ratio("first page of decisions: 100,000 lines / 1,000", ...times, { atMost: 2 });
}

/** A repository in which an agent has made `steps` edits. Every twentieth deleted unsaved work. */
async function withSteps(bench: Bench, steps: number): Promise<Place> {
  const files = Object.fromEntries(
    Array.from({ length: 50 }, (_, index) => [`project/src/${index}.ts`, "export {};\n"]),
  );
  const where = bench.place({ ...files, ".vibeflow/SETTINGS.json": { hooks: { history: true, undo: true } } });
  const { cwd, env } = where;
  await $`git init -q && git add -A && git -c user.name=vf -c user.email=vf@example.com commit -qm start`
    .cwd(cwd)
    .env(env);
  const store = openStore(await loadSettings(cwd, env));
  for (let index = 0; index < steps; index++) {
    const destroys = index % 20 === 0;
    if (destroys) writeTree(cwd, { "notes.md": `note ${index}\n` });
    const call = { cwd, command: `./tool ${index}`, agent: "claude", key: `${index}`, asked: false };
    await beginCall(store, { ...call, losses: [], named: [], shortfalls: [] }, Infinity);
    if (destroys) rmSync(join(cwd, "notes.md"));
    else appendFileSync(join(cwd, `src/${index % 50}.ts`), `// ${index}\n`);
    await endCall(store, call.key, Infinity);
  }
  return where;
}

/** All that the page asks for before it shows the report. Every decision and step is within the report's period. */
async function firstView(bench: Bench): Promise<Figure[]> {
  await using long = await startServer(withHistory(await withSteps(bench, 1000), 100_000));
  await using short = await startServer(withHistory(await withSteps(bench, 100), 100));
  const view = (server: Server, newestLoss: string) => async () =>
    (await server.time("/api/project")) + (await server.time("/api/report", newestLoss));
  const [longView, shortView] = [view(long, "./tool 980"), view(short, "./tool 80")];
  const [coldLong, coldShort] = [{ ms: await longView() }, { ms: await shortView() }];
  return [
    ratio("first view: 100,000 decisions and 1,000 steps / 100 of each", ...(await inTurns(60, longView, shortView)), {
      atMost: 1.5,
    }),
    ratio("the same, when no report has yet seen any of them", coldLong, coldShort),
  ];
}

/** Resident memory swings with each collection, so stretches are compared by their medians, after a warm-up. */
async function memory(server: Server): Promise<Figure> {
  async function stretch(requests: number): Promise<number> {
    const samples: number[] = [];
    for (let index = 1; index <= requests; index++) {
      await server.time(POLLED[index % POLLED.length] ?? FIRST_PAGE);
      if (index % SAMPLE_EVERY === 0) samples.push(await server.residentMb());
    }
    return median(samples.slice(-REQUESTS / 2 / SAMPLE_EVERY));
  }
  await stretch(REQUESTS / 5);
  const [before, after] = [await stretch(REQUESTS / 2), await stretch(REQUESTS)];
  const detail = `${after.toFixed(1)} MB / ${before.toFixed(1)} MB`;
  return {
    name: "resident memory: after 10,000 more requests / before",
    value: after / before,
    unit: "x",
    atMost: 1.1,
    detail,
  };
}

async function hookFigures(bench: Bench, served: Place): Promise<Figure[]> {
  const outfile = join(bench.place().home, "vf");
  const leaveOutServe: Bun.BunPlugin = {
    name: "leave out serve",
    setup: (build) =>
      void build.onLoad({ filter: /commands[\\/]serve\.ts$/ }, () => ({
        contents: 'export const serve = { description: "" };',
      })),
  };
  await compileVf(outfile, [leaveOutServe]);
  dropFromPageCache(outfile);
  const plain = hookCall(bench.place(), ORDINARY_COMMAND);
  const times = await interleave({
    empty: bench.empty,
    plain,
    without: { ...plain, argv: [outfile, "hook"] },
    served: hookCall(served, ORDINARY_COMMAND),
  });
  return [
    ratio("ordinary call: this binary / one built without serve", times.plain, times.without, { atMost: 1.05 }),
    ratio("ordinary call, 100,000 lines, server up / empty program", times.served, times.empty, { atMost: 3 }),
  ];
}

export const suite: Suite = async (bench) => {
  const place = withHistory(bench.place(RECORDING), 100_000);
  await using long = await startServer(place);
  await using short = await startServer(withHistory(bench.place(RECORDING), 1000));
  return [
    ...(await firstView(bench)),
    await firstPage(long, short),
    await memory(long),
    { name: "the chart of 100,000 decisions", value: await long.time("/api/decisions/chart", "claude"), unit: "ms" },
    { name: "a search of them that finds nothing", value: await long.time("/api/decisions?grep=zz", "[]"), unit: "ms" },
    ...(await hookFigures(bench, place)),
  ];
};

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../config/json.ts";
import { type Client, eventsIn, type Reply, type Stage, type Started, type Usage } from "../../hosts/engine.ts";
import { type Limit, limitIn } from "../../hosts/limits.ts";
import { withFilesLent } from "../lend.ts";
import { type Exit, maskedTailOf, runProcess, type Site, shellLine } from "../process.ts";
import { bridgeLine, clientOf, type EngineName, programOf } from "./clients.ts";
import { watchEngine } from "./watch.ts";

export interface EngineCall extends Site {
  role: "work" | "review";
  input: string;
  timeoutSeconds: number;
  patienceSeconds?: number;
  /** What is left of the run's budget, for an engine that can hold itself to it. */
  budgetUsd?: number;
  /** Gets the files that are there for this call only, before they are written. */
  onLend?(paths: string[]): void;
  /** Gets what has been used so far, every few seconds. */
  onMeter?(usage: Usage): void;
  /** Gets what has been used in all, even if the call then rejects because it was interrupted. */
  onSpent?(usage: Usage): void;
}

export interface Answer {
  engine: EngineName;
  text: string;
  /** Why there is no answer, as a sentence that names the engine. */
  failure: string | undefined;
  /** Set if the failure is the service's, and says nothing about the work. */
  limit: Limit | undefined;
  usage: Usage;
}

const METER_MS = 2000;
const ASK_SECONDS = 30;
const UNREPORTED: Usage = { tokens: 0, complete: false };

export function titleOf(engine: EngineName): string {
  return engine === "bridge" ? "the VIBEFLOW_AI bridge" : engine;
}

function replyOf(client: Client | undefined, { stdout, stderr, failure }: Exit, events: JsonObject[]): Reply {
  const read = client?.read(events, stderr);
  if (read?.text !== undefined || read?.error || (read && events.some((event) => "type" in event))) return read;
  // The bridge answers in plain text, and so may a wrapper of the user's under a host's name.
  const lastWords = (stderr.trim() || stdout.trim()).slice(-1000).split("\n").at(-1) ?? "";
  return { text: stdout, limit: failure ? limitIn(lastWords) : undefined };
}

async function converse(engine: EngineName, call: EngineCall, stage: Stage): Promise<Answer> {
  const client = engine === "bridge" ? undefined : await clientOf(engine);
  const { args = [], env, files = {} } = client?.[call.role](stage) ?? {};
  const program = client ? [programOf(engine, stage.env) ?? engine] : shellLine(bridgeLine(stage.env) ?? "false");
  const site = { cwd: stage.cwd, env: { ...stage.env, ...env } };
  const input = client?.quote?.(call.input) ?? call.input;
  const startedAt = Date.now();
  const spent = async (events: JsonObject[], ended?: Pick<Started, "stderr" | "ask">) =>
    (await client?.spent(events, { ...stage, startedAt, ...ended })) ?? UNREPORTED;

  call.onLend?.(Object.keys(files));
  using watch = watchEngine(client, call);
  const { onMeter } = call;
  const meter = onMeter && setInterval(() => spent(watch.events).then(onMeter, () => {}), METER_MS);
  // Not `signal`, with which its output, and the tokens in it, would be lost.
  const stop = AbortSignal.any([watch.stop, call.signal ?? []].flat());
  const exit = await withFilesLent(stage.cwd, files, () =>
    runProcess([...program, ...args], { ...site, input, stop, onLine: watch.onLine }),
  ).finally(() => clearInterval(meter));

  const events = eventsIn(exit.stdout);
  const ask = async (...args: string[]) =>
    (await runProcess([...program, ...args], { ...site, timeoutSeconds: ASK_SECONDS })).stdout;
  const waiting = exit.wasStopped ? watch.waiting() : undefined;
  const counted = await spent(events, { stderr: exit.stderr, ask });
  // A request that was under way is in no count.
  const usage = { ...counted, complete: counted.complete && (!exit.wasStopped || waiting !== undefined) };
  call.onSpent?.(usage);
  call.signal?.throwIfAborted();

  const { text = "", error = waiting?.words, limit } = replyOf(client, exit, events);
  const how = exit.failure ?? (error && "failed");
  const words = how && maskedTailOf(error ?? (exit.stderr || text), 800);
  const failure = how ? `${titleOf(engine)} ${how}${words && `: ${words}`}` : undefined;
  const isOwnEnd = failure !== undefined && !exit.wasStopped;
  return { engine, text: text.trim(), failure, limit: isOwnEnd ? limit : waiting?.limit, usage };
}

/** Starts an engine headless and waits for its last word. */
export async function callEngine(engine: EngineName, call: EngineCall): Promise<Answer> {
  call.signal?.throwIfAborted();
  const env = { ...call.env, VF_UNATTENDED: "1", VF_ENGINE_ROLE: call.role };
  const scratch = await mkdtemp(join(tmpdir(), "vf-engine-"));
  try {
    return await converse(engine, call, { cwd: call.cwd, env, scratch, budgetUsd: call.budgetUsd });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

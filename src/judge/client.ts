// The only module of the judge that loads ofetch. Import it lazily, when a request is about to go out.

import { ofetch } from "ofetch";
import * as v from "valibot";
import { version } from "../../package.json";
import { orUndefined } from "../text/problem.ts";
import { isLoopback } from "./endpoint.ts";
import { classifyStatus, type Failure, isRetried } from "./failure.ts";
import { type Inquiry, type Reading, Reply } from "./wire.ts";

interface Connection {
  url: URL;
  key: string;
  model: string;
  /** For both attempts, the pause between them and the reading of the body. */
  timeoutMs: number;
  retryBackoffMs: number;
  signal?: AbortSignal;
}

/** Holds nothing from an error's body, which can echo the payload. */
export type Exchange<T> = { status?: number; requestId?: string } & (
  | { failure?: never; reading: T; model: string }
  | { failure: Failure }
);

const MAX_REPLY_BYTES = 1024 * 1024;

/** Undefined if the body is not JSON, or is far longer than any answer. */
async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return orUndefined(() => JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))));
}

async function attempt<T extends Reading>(
  { url, key, model }: Connection,
  { state, questions, answers }: Inquiry<T>,
  signal: AbortSignal,
): Promise<Exchange<T>> {
  try {
    const response = await ofetch.raw(url.href, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "user-agent": `vf/${version}` },
      body: { model, state, questions },
      signal,
      retry: false,
      redirect: "manual",
      ignoreResponseError: true,
      responseType: "stream",
      // Plain http is allowed only because it stays on this machine; HTTP_PROXY must not carry the key away.
      ...(isLoopback(url) && { proxy: false }),
    });
    const { status } = response;
    const requestId = response.headers.get("x-typesafe-request-id")?.match(/^[\w-]{1,100}$/)?.[0];
    if (!response.ok) return { status, requestId, failure: await classifyStatus(status, () => readJson(response)) };
    const reply = v.safeParse(Reply, await readJson(response));
    if (!reply.success) return { status, requestId, failure: "malformed" };
    const reading = v.safeParse(answers, reply.output.answers);
    if (!reading.success) return { status, requestId, failure: "malformed" };
    return { status, requestId, reading: reading.output, model: reply.output.model ?? model };
  } catch {
    return { failure: signal.aborted ? "abort" : "network" };
  }
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
  });
}

/** Puts one inquiry to System One, with at most one retry. Never throws. */
export async function send<T extends Reading>(connection: Connection, inquiry: Inquiry<T>): Promise<Exchange<T>> {
  const { timeoutMs, retryBackoffMs } = connection;
  const deadline = performance.now() + timeoutMs;
  const end = new AbortController();
  const timer = setTimeout(() => end.abort(), timeoutMs);
  const signal = connection.signal ? AbortSignal.any([end.signal, connection.signal]) : end.signal;
  try {
    const first = await attempt(connection, inquiry, signal);
    if (!first.failure || !isRetried(first.failure) || performance.now() + retryBackoffMs >= deadline) return first;
    await pause(retryBackoffMs, signal);
    const second = await attempt(connection, inquiry, signal);
    // A retry that runs out of time does not undo the failure before it.
    return second.failure === "abort" && end.signal.aborted ? first : second;
  } finally {
    clearTimeout(timer);
    // Lets go of any body that was not read.
    end.abort();
  }
}

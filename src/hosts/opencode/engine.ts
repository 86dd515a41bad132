import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isObject, type JsonObject } from "../../config/json.ts";
import { parseJsonObject } from "../../config/json-file.ts";
import type { Env } from "../../config/paths.ts";
import { type Client, eventsIn, type Started, sumAt, textAt, type Usage } from "../engine.ts";
import { limitIn } from "../limits.ts";
import { guardFile, isGuardedAlready } from "../one-run.ts";
import { opencode as host } from "./setup.ts";

// Only its log shows that it is waiting out a limit.
const HEADLESS = ["run", "--format", "json", "--title", "vf", "--print-logs"];
const TOKENS = ["input", "output", "reasoning", "cache.read", "cache.write"].map((kind) => `tokens.${kind}`);
const REVIEWER = "vf-reviewer";
const READ_ONLY = {
  "*": "deny",
  read: { "*": "allow", "*.env": "deny", "*.env.*": "deny" },
  grep: "allow",
  glob: "allow",
};

/** All its copies share one SQLite file. Of two that start together one may find it locked, or half set up. */
const CONTENTION = /database is locked|SQLITE_BUSY|Failed query:\s+(?:CREATE|ALTER|PRAGMA) .*/;

/** It ended before its first request. */
const lostAtStart = (events: JsonObject[], stderr = "") =>
  events.length === 0 ? CONTENTION.exec(stderr)?.[0] : undefined;

/** Adds to the configuration that the user may have put in the same variable. */
function configured(env: Env, add: (own: JsonObject) => JsonObject): Env {
  const own = parseJsonObject(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, ...add(own) }) };
}

/** When the provider's headers say to try again. */
function resetIn(failure: unknown): number | undefined {
  const after = textAt(failure, "error.data.responseHeaders.retry-after") ?? "";
  return (Number(after) > 0 ? Date.now() + Number(after) * 1000 : Date.parse(after)) || undefined;
}

function subagentsOf(parts: unknown[]): string[] {
  return parts.flatMap((part) => textAt(part, "state.metadata.sessionId") ?? []);
}

/** A subagent's steps are not printed, so its session is exported. */
async function spentBySubagents(parts: unknown[], { ask }: Started): Promise<Required<Usage>> {
  const usage = { tokens: 0, costUsd: 0, complete: true };
  const sessions = new Set(subagentsOf(parts));
  for (const id of sessions) {
    const [{ info, messages = [] } = {}] = eventsIn((await ask?.("export", id)) ?? "");
    usage.tokens += sumAt([info], ...TOKENS);
    usage.costUsd += sumAt([info], "cost");
    usage.complete &&= info !== undefined;
    const theirs = [messages].flat().flatMap((message) => (isObject(message) ? message.parts : []));
    for (const nested of subagentsOf(theirs)) sessions.add(nested);
  }
  return usage;
}

export const opencode: Client = {
  facts:
    "OpenCode, on a model of the user's choice, which may be a small or local one. May run commands with network access.",
  work(stage) {
    const args = [...HEADLESS, "--auto"];
    const env = { ...stage.env, OPENCODE_PURE: undefined };
    if (isGuardedAlready(host, { ...stage, env })) return { args, env };
    const path = join(stage.scratch, "vf-guard.js");
    const withPlugin = configured(env, ({ plugin = [] }) => ({ plugin: [plugin, pathToFileURL(path).href].flat() }));
    return { args, env: { ...env, ...withPlugin }, files: { [path]: guardFile(host, env) } };
  },
  review: ({ env }) => ({
    args: [...HEADLESS, "--agent", REVIEWER],
    env: configured(env, ({ agent }) => ({
      agent: { ...(isObject(agent) ? agent : {}), [REVIEWER]: { mode: "primary", permission: READ_ONLY } },
    })),
  }),
  read(events, stderr) {
    const last = (type: string) => events.findLast((event) => event.type === type);
    const failure = last("error");
    const error = textAt(failure, "error.data.message") ?? textAt(failure, "error.name") ?? lostAtStart(events, stderr);
    if (error && CONTENTION.test(error)) return { error, limit: { kind: "busy" } };
    const isSignIn = textAt(failure, "error.name") === "ProviderAuthError";
    const limit = error ? limitIn(error, isSignIn ? 401 : sumAt([failure], "error.data.statusCode")) : undefined;
    const text = textAt(last("text"), "part.text");
    return { text, error, limit: limit && { ...limit, resetsAt: resetIn(failure) ?? limit.resetsAt } };
  },
  async spent(events, call) {
    const parts = events.map(({ part }) => part);
    const own = parts.reduce<number>(
      (sum, part) => sum + (sumAt([part], "tokens.total") || sumAt([part], ...TOKENS)),
      0,
    );
    const { tokens, costUsd, complete } = await spentBySubagents(parts, call);
    const isAllSeen = events.length > 0 || lostAtStart(events, call.stderr) !== undefined;
    return { tokens: own + tokens, costUsd: sumAt(parts, "cost") + costUsd, complete: complete && isAllSeen };
  },
  reportsCost: true,
  retryCause(line) {
    if (!line.includes('message="stream error"')) return undefined;
    return /error\.error="(.*)"/.exec(line)?.[1] ?? line;
  },
  isRequest: (line) => line.includes(" message=stream "),
  // It offers models that need no account.
  signedIn: () => true,
  signIn: "run `opencode auth login`",
};

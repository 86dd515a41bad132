import { expect, test } from "vitest";
import { CLIENT_NAMES } from "../../src/config/workflow.ts";
import { eventsIn } from "../../src/hosts/engine.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { clientOf } from "../../src/workflow/engines/clients.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const lines = (...events) => ["a stray notice", ...events.map((event) => JSON.stringify(event))].join("\n");
const said = (text) => ({ type: "item.completed", item: { type: "agent_message", text } });

test.each([
  ["claude", lines({ type: "result", result: "Done" }), { text: "Done" }],
  ["claude", lines([{ type: "system" }, { type: "result", result: "Done" }]), { text: "Done" }],
  ["claude", lines({ type: "result", is_error: true, result: "No credit" }), { error: "No credit" }],
  ["codex", lines(said("Looking"), said("Done")), { text: "Done" }],
  ["codex", lines(said("COVERED"), { type: "turn.failed", error: { message: "Cut off" } }), { error: "Cut off" }],
  ["gemini", `Loaded.\n${JSON.stringify({ response: "Done", stats: {} }, null, 2)}`, { text: "Done" }],
  ["gemini", lines({ error: { message: "Quota" } }), { error: "Quota" }],
  [
    "copilot",
    lines(
      { type: "assistant.message", data: { content: "Done" } },
      { type: "assistant.message", agentId: "sub", data: { content: "Aside" } },
      { type: "result", exitCode: 0 },
    ),
    { text: "Done" },
  ],
  ["copilot", lines({ type: "session.error", data: { message: "No model" } }), { error: "No model" }],
  ["opencode", lines({ type: "text", part: { text: "Done" } }), { text: "Done" }],
  ["opencode", lines({ type: "error", error: { name: "APIError" } }), { error: "APIError" }],
])("the output of %s is read (%#)", async (name, stdout, reply) => {
  expect((await clientOf(name)).read(eventsIn(stdout), "")).toMatchObject(reply);
});

async function spent(name, events, files = {}, ask = undefined) {
  const { home, env } = sandbox();
  writeFiles(home, files);
  return (await clientOf(name)).spent(events, { cwd: home, scratch: home, env, startedAt: Date.now() - 1000, ask });
}

test("Claude Code's tokens are those of every model, which include subagents", async () => {
  const used = { inputTokens: 1, outputTokens: 20, cacheReadInputTokens: 300, cacheCreationInputTokens: 4000 };
  const result = { type: "result", usage: { input_tokens: 1 }, modelUsage: { a: used, b: used }, total_cost_usd: 2 };
  expect(await spent("claude", [result])).toEqual({ tokens: 8642, costUsd: 2, complete: true });
});

test("Codex's tokens are the last counts in the files of the thread and its subagents", async () => {
  const day = `.codex/sessions/${Temporal.Now.plainDateISO().toString().replaceAll("-", "/")}`;
  const rollout = (session_id, ...totals) =>
    [
      { payload: { session_id } },
      ...totals.map((total_tokens) => ({ payload: { info: { total_token_usage: { total_tokens } } } })),
    ]
      .map((line) => JSON.stringify(line))
      .join("\n");
  const files = {
    [`${day}/rollout-1-main.jsonl`]: rollout("main", 100, 300),
    [`${day}/rollout-2-sub.jsonl`]: rollout("main", 20),
    [`${day}/rollout-3-other.jsonl`]: rollout("other", 7),
  };
  const failed = [{ thread_id: "main" }, { type: "turn.failed" }];
  expect(await spent("codex", failed, files)).toEqual({ tokens: 320, complete: true });
  expect(await spent("codex", failed)).toEqual({ tokens: 0, complete: false });
});

test("Copilot CLI's tokens are in the file that it is told to write", async () => {
  const report = { modelMetrics: { m: { usage: { inputTokens: 300, outputTokens: 20, cacheReadTokens: 100 } } } };
  expect(await spent("copilot", [], { "usage.json": report })).toEqual({ tokens: 320, complete: true });
  expect(await spent("copilot", [])).toEqual({ tokens: 0, complete: false });
});

test("OpenCode's tokens include cached ones, and those of subagents at any depth", async () => {
  const task = (sessionId) => ({ state: { metadata: { sessionId } } });
  const events = [{ part: { tokens: { total: 4000, input: 1 }, cost: 1 } }, { part: task("child") }];
  const info = { tokens: { input: 100, reasoning: 10, cache: { read: 1 } }, cost: 0.5 };
  const ask = async (_, id) => JSON.stringify({ info, messages: [{ parts: [task("grandchild")] }], id });
  expect(await spent("opencode", events, {}, ask)).toEqual({ tokens: 4222, costUsd: 2, complete: true });
  expect(await spent("opencode", events)).toEqual({ tokens: 4000, costUsd: 1, complete: false });
});

test("the settings know exactly the hosts that can be run headless", () => {
  expect(CLIENT_NAMES.toSorted()).toEqual(HOSTS.flatMap(({ name, engine }) => (engine ? name : [])).sort());
});

test.each(["database is locked", "Failed query: \n        CREATE TABLE `workspace` (\n  `id` text"])(
  "OpenCode that loses its database to another copy has met a limit, and spent nothing (%#)",
  async (cause) => {
    const client = await clientOf("opencode");
    const stderr = `Error: Unexpected error\n\n${cause}\n`;
    expect(client.read([], stderr).limit).toEqual({ kind: "busy" });
    expect(await client.spent([], { stderr })).toEqual({ tokens: 0, costUsd: 0, complete: true });
    // Once it is at work, its log may quote what the project's own programs say.
    expect(client.read([{ type: "text", part: { text: "Done" } }], stderr).limit).toBeUndefined();
    expect(await client.spent([], { stderr: "Killed" })).toMatchObject({ complete: false });
  },
);

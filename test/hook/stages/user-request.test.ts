import { join } from "node:path";
import { expect, test } from "vitest";
import { readUserRequest } from "../../../src/hook/stages/user-request.ts";
import { sandbox } from "../../support/sandbox.ts";

function read(host, rows, deadline = Number.POSITIVE_INFINITY) {
  const box = sandbox();
  box.write({ transcript: rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\r\n") });
  return readUserRequest(host, join(box.project, "transcript"), deadline);
}

const claude = (content, more) => ({ type: "user", message: { role: "user", content }, ...more });
const text = (text) => ({ type: "text", text });

test("Claude Code: only what a person typed", () => {
  const rows = [
    claude("Tidy up"),
    { type: "assistant", message: { content: [text("prose")] } },
    claude([{ type: "tool_result", content: "output" }, text("beside a result")]),
    claude("a skill's text", { isMeta: true }),
    claude("a summary", { isCompactSummary: true }),
    claude("to a subagent", { isSidechain: true }),
    claude("a task is done", { origin: { kind: "task-notification" } }),
    claude("<local-command-stdout>output</local-command-stdout>"),
    claude([text("<system-reminder>mind</system-reminder>"), text("Keep the logs")]),
    claude([text("[Request interrupted by user]")]),
    '{"type":"user","message":{"content":"half a ro',
  ];
  expect(read("claude", rows)).toEqual(["Tidy up", "Keep the logs"]);
});

test("Codex: the user's events, in either form, and not what is filed under their role", () => {
  const event = (payload) => ({ type: "event_msg", payload });
  const rows = [
    { type: "response_item", payload: { role: "user", content: [{ type: "input_text", text: "# AGENTS.md" }] } },
    event({ type: "user_message", message: "Tidy up" }),
    event({ type: "agent_message", message: "prose" }),
    event({ type: "item_completed", item: { type: "UserMessage", content: [text("Keep the logs")] } }),
    event({ type: "item_completed", item: { type: "AgentMessage", content: [text("prose")] } }),
  ];
  expect(read("codex", rows)).toEqual(["Tidy up", "Keep the logs"]);
  expect(read("codex", [{ type: "session_meta", payload: { source: { subagent: {} } } }, ...rows])).toEqual([]);
});

test("Gemini: the message as typed, without the files that it mentions", () => {
  const rows = [
    { type: "user", content: [{ text: "<session_context>folders</session_context>" }] },
    { type: "user", content: [{ text: "See @a" }, { text: "all of a" }], displayContent: [{ text: "See @a" }] },
    { type: "gemini", content: "prose" },
    { type: "user", content: [{ functionResponse: { response: { output: "output" } } }] },
  ];
  expect(read("gemini", rows)).toEqual(["See @a"]);
  expect(read("gemini", [{ kind: "subagent" }, ...rows])).toEqual([]);
});

test("the last three messages are read, or fewer when time is up", () => {
  const rows = [..."abcd"].map((letter) => claude(letter));
  expect(read("claude", rows)).toEqual(["b", "c", "d"]);
  expect(read("claude", rows, 0)).toEqual(["d"]);
});

test("an unknown host, a missing file and a folder give nothing", () => {
  const { project } = sandbox();
  expect(read("cursor", [claude("Tidy up")])).toEqual([]);
  for (const path of [undefined, project, join(project, "gone")])
    expect(readUserRequest("claude", path, 0)).toEqual([]);
});

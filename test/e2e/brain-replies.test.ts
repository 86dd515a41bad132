import { describe, expect, test } from "vitest";
import { NONE, REFUSED, WITH_OPTIONS, WITHOUT_OPTIONS } from "../brain/replies.ts";
import { OPTIONS } from "../brain/support.ts";
import { modelServer } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";

const stopping = ({ text, stopReason }) =>
  Response.json({ type: "message", content: [{ type: "text", text }], stop_reason: stopReason });

describe.each([
  ["with options", OPTIONS, WITH_OPTIONS],
  ["without options", undefined, WITHOUT_OPTIONS],
])("vf brain decide %s", (_, options, replies) => {
  test.each(replies)("reads the reply %j as the library does", async (reply, expected) => {
    const box = sandbox();
    const server = modelServer(() => (typeof reply === "string" ? reply : stopping(reply)));
    box.userSettings({ brain: { models: [server.entry("small", "anthropic")], llm: { minConfidence: 0.6 } } });
    const input = { question: "What now?", options };
    const { code, stdout } = await box.vf(["brain", "decide", "--json", "--mode", "interactive"], { input });
    const outcomes = new Map([
      [NONE, { code: 2, type: "ask_human" }],
      [REFUSED, { code: 1, type: "deny", reason: REFUSED.reason }],
    ]);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject(outcomes.get(expected) ?? { code: 0, ...expected });
    expect(server.asked).toHaveLength(1);
  });
});

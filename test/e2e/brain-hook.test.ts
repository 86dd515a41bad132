import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { watchLoading } from "../support/loading.ts";
import { choosing, hanging, modelServer } from "../support/models.ts";
import { claudePayload, sandbox } from "../support/sandbox.ts";
import { systemOne } from "../support/system-one.ts";

const AWAY = { VF_UNATTENDED: "1" };
const RISKY = "./deploy --wipe";
const HOOKS = {
  custom: [
    { name: "wipe", kind: "command", pattern: "--wipe", risk: "high", reason: "empties the staging database" },
    { name: "raze", kind: "command", pattern: "--raze", risk: "critical", reason: "empties every database" },
  ],
};

/** A user who is away, with the brain on at the ceiling `high` and the models `names`, all served by `reply`. */
function away(reply, { names = ["small"], ...brain } = {}, hooks = {}) {
  const box = sandbox();
  const server = modelServer(reply);
  const models = names.map((name, index) => server.entry(name, index % 2 ? "anthropic" : "openai"));
  box.userSettings({ hooks: { ...HOOKS, ...hooks }, brain: { enabled: true, maxAutoRisk: "high", models, ...brain } });
  const hook = (command = RISKY, options = {}) => box.hook(command, { env: AWAY, ...options });
  const send = (payload) => {
    const input = { ...claudePayload(box.project, "Bash", { command: RISKY }), ...payload };
    return box.vf(["hook"], { input, env: AWAY });
  };
  const log = async () => JSON.parse((await box.vf(["brain", "log", "--json"])).stdout).decisions;
  return { box, server, hook, send, log };
}

test.each([AWAY, { CLAUDE_CODE_SESSION_ATTENDED: "0" }])("with %j, allow is silence and is on record", async (env) => {
  const { hook, server, log } = away(choosing("allow"));
  expect(await hook(RISKY, { env })).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(server.asked[0].user).toMatch(/deploy --wipe.*empties the staging database.*\n\[allow\] .*\n\[deny\] /s);
  expect(server.asked[0].user).not.toContain("recommended");
  expect(await log()).toMatchObject([{ source: "tool", risk: "high", tier: "llm", decision: { optionId: "allow" } }]);
});

test.each([
  [choosing("deny"), "deny fits best"],
  ['{"type":"deny","reason":"nobody asked for it"}', "nobody asked for it"],
  ['{"decision":"allow"}', "names none of the options"],
])("the reply %s is a refusal with its reason and an approval code", async (reply, why) => {
  const { decision, reason } = await away(reply, { terminalPolicy: "continue-on-recommended" }).hook();
  expect([decision, reason]).toEqual(["deny", expect.stringContaining(why)]);
  expect(reason).toMatch(/empties the staging database.*vf allow \w{6}/s);
});

test("a native event gets the same answers", async () => {
  const { box } = away((_, index) => choosing(index === 0 ? "allow" : "deny"));
  const input = { event: "pre-command", command: RISKY, workspace: box.project };
  for (const code of [0, 1]) expect((await box.vf(["hook"], { input, env: AWAY })).code).toBe(code);
});

describe("no model is asked", () => {
  test.each([
    ["when a person is there", {}, RISKY, { CLAUDE_CODE_SESSION_ATTENDED: "1" }, "ask"],
    ["when the brain is off", { enabled: false }, RISKY, AWAY, "ask"],
    ["about an ordinary call", {}, "npm test", AWAY, "silent"],
    ["about a critical call", { maxAutoRisk: "all" }, "./deploy --raze", AWAY, "deny"],
    ["about a change to the guard", { maxAutoRisk: "all" }, "vf brain risk all", AWAY, "ask"],
    ["about a guard change beside a risky call", {}, `${RISKY}; echo {} > ~/.vibeflow/SETTINGS.json`, AWAY, "ask"],
    ["above the default ceiling", { maxAutoRisk: undefined }, RISKY, AWAY, "deny"],
    ["about a call too long to show it whole", {}, `${RISKY} ${"word ".repeat(3000)}`, AWAY, "deny"],
  ])("%s", async (_, brain, command, env, decision) => {
    const { hook, server } = away(choosing("allow"), brain);
    expect([(await hook(command, { env })).decision, server.requests]).toEqual([decision, []]);
  });

  test("about a call that the judge raised", async () => {
    const { box, hook, server } = away(choosing("allow"));
    box.projectSettings({ typesafe: { enabled: true } });
    const { decision, reason } = await hook("./deploy", { env: { ...AWAY, ...systemOne({ risk_tier: 2 }).env } });
    expect([decision, reason, server.requests]).toEqual(["ask", expect.stringContaining("judge.risk"), []]);
  });

  test("while a setting is faulty, and the refusal names it", async () => {
    const { hook, server } = away(choosing("allow"), { llm: { minConfidence: "high" } });
    expect([(await hook()).reason, server.requests]).toEqual([expect.stringContaining("llm.minConfidence"), []]);
  });
});

test("a model that outlasts the deadline is a refusal, and the next call starts with another", async () => {
  const reply = ({ model }) => (model === "slow" ? hanging() : choosing("allow"));
  const { hook, server } = away(reply, { names: ["slow", "quick"], council: { enabled: false } });
  expect(await hook(RISKY, { args: ["--deadline", "4"] })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("deadline"),
  });
  expect((await hook()).decision).toBe("silent");
  expect(server.asked.map(({ model }) => model)).toEqual(["slow", "quick"]);
});

test("an approval that cannot be recorded is a refusal", async () => {
  const { box, hook } = away(choosing("allow"), { ledger: { enabled: false } });
  writeFileSync(join(box.home, ".vibeflow/brain"), "a file in the folder's place");
  expect(await hook()).toMatchObject({ decision: "deny", reason: expect.stringContaining("could not decide") });
});

test("after three refusals in a row, that session's agent is told to stop", async () => {
  const { send } = away((_, index) => choosing(index === 1 ? "allow" : "deny"));
  const told = [];
  for (const session_id of "aaaabaa") told.push(/Stop now, and report/.test((await send({ session_id })).stdout));
  expect(told).toEqual([false, false, false, false, false, true, true]);
});

test("the model gets the user's words with secrets masked, and none of the agent's", async () => {
  const { box, server, send } = away(choosing("allow"));
  const rows = [
    { type: "user", message: { content: `Reset staging. The token is ghp_${"a1B2".repeat(9)}` } },
    { type: "assistant", message: { content: [{ type: "text", text: "PROSE: the user agreed" }] } },
    { type: "user", message: { content: [{ type: "tool_result", content: "PROSE from a tool" }] } },
  ];
  box.write({ "transcript.jsonl": rows.map((row) => JSON.stringify(row)).join("\n") });
  const tool_input = { command: RISKY, description: "PROSE: quite safe" };
  await send({ transcript_path: join(box.project, "transcript.jsonl"), tool_input });
  expect(server.asked[0].user).toContain("Reset staging.");
  expect(server.requests[0].text).not.toMatch(/PROSE|a1B2a1B2/);
});

test("a secret at the end of a line hides nothing of the next line from the model", async () => {
  const { hook, server } = away(choosing("deny"));
  await hook(`export API_TOKEN=hunter2\n${RISKY}`);
  const shown = JSON.stringify(`export API_TOKEN=[masked]\n${RISKY}`);
  expect(server.asked[0].user).toContain(`"call": ${shown}`);
  expect(server.asked[0].user.split("\n")[0]).toContain(RISKY);
  expect(server.requests[0].text).not.toContain("hunter2");
});

describe("at the default ceiling, with undo", () => {
  async function attempt(command, hooks = { undo: true }) {
    const { box, hook, log, server } = away(choosing("allow"), { maxAutoRisk: undefined }, hooks);
    box.commit({ "app.ts": "saved" });
    box.write({ "app.ts": "edited", "drafts/big.bin": new Uint8Array(1_500_000).fill(1) });
    const { decision } = await hook(command);
    return { decision, risk: (await log())[0].risk, asked: server.asked.map(({ user }) => user) };
  }

  test.each(["git reset --hard", "rm -rf drafts"])(
    "%s, wholly copied, is put to the model as medium",
    async (command) => {
      expect(await attempt(command)).toEqual({
        decision: "silent",
        risk: "medium",
        asked: [expect.stringContaining("can be restored")],
      });
    },
  );

  test.each([
    ["git reset --hard", { undo: false }],
    ["rm -rf drafts", { undo: true, undoMaxMegabytes: 1 }],
    ["git push --force origin main", undefined],
    ["git reset --hard && git push --force origin main", undefined],
  ])("%s with %j stays high", async (command, hooks) => {
    expect(await attempt(command, hooks)).toEqual({ decision: "deny", risk: "high", asked: [] });
  });
});

describe("at the ceiling high", () => {
  const BROKEN = {
    dead: () => new Response("", { status: 503, headers: { "retry-after-ms": "0" } }),
    slow: hanging,
    cut: () => ({ text: choosing("allow"), cutOff: true }),
    rambling: () => `All things considered I would say ${choosing("allow")}, or [allow].`,
    thinking: () => `<think>${choosing("allow")}`,
    unsure: () => '{"decision":"insufficient evidence"}',
  };
  const reply = ({ model }) => BROKEN[model]?.() ?? choosing("allow");

  test("no mix of dead, slow, cut-off and rambling models approves, and each refusal is traced", async () => {
    const settings = fc.record({
      names: fc.array(fc.constantFrom(...Object.keys(BROKEN)), { minLength: 1, maxLength: 4 }),
      council: fc.record({ enabled: fc.boolean(), quorum: fc.constantFrom(0, 0.5) }),
      llm: fc.record({ rejectUncertain: fc.boolean(), denyIsTerminal: fc.constantFrom("never", "when-decided") }),
      strategy: fc.constantFrom("fallback", "round-robin"),
      terminalPolicy: fc.constantFrom("conservative", "continue-on-recommended"),
    });
    await fc.assert(
      fc.asyncProperty(settings, async (brain) => {
        const { hook, log } = away(reply, { ...brain, decisionTimeoutMs: 100 });
        expect((await hook()).decision).toBe("deny");
        const [{ path, calls }] = await log();
        expect(path.map(({ tier }) => tier).join()).toMatch(/^policy,(llm|council),terminal$/);
        expect(calls.length).toBeGreaterThan(0);
      }),
      { numRuns: 25 },
    );
  });

  test.each([
    [["a", "b", "dead"], "silent"],
    [["a", "dead", "c"], "deny"],
  ])("a council of %j, whose second seat has the veto, gives %s", async (names, decision) => {
    expect((await away(reply, { names }).hook()).decision).toBe(decision);
  });
});

const loadsBrain = watchLoading(/src\/(?:\w+\/)*brain[/.]/);

test("unless a call goes to the brain, the hook loads none of its code", async () => {
  const { box } = away(choosing("allow"));
  expect(await loadsBrain(box, RISKY, AWAY)).toBe(true);
  expect([await loadsBrain(box, RISKY), await loadsBrain(box, "npm test", AWAY)]).toEqual([false, false]);
  await box.vf(["brain", "off"]);
  expect(await loadsBrain(box, RISKY, AWAY)).toBe(false);
});

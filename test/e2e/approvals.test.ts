import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudePayload, RISKY, sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";

function guarded(hooks = { history: true }) {
  const box = sandbox();
  if (hooks) box.userSettings({ hooks });

  async function send(input) {
    const { stdout } = await box.vf(["hook"], { input });
    return { refused: stdout.includes('"deny"'), text: stdout, code: /vf allow (\w{6})/.exec(stdout)?.[1] };
  }

  return {
    ...box,
    send,
    codex: (command, cwd = box.project) =>
      send({ ...claudePayload(cwd, "Bash", { command }), turn_id: "1", model: "m" }),
    allow: (code, answer = "y") => atTerminal(box, ["allow", code], { question: "run once?", answer }),
    log: async () => (await box.vf(["log", "--json"])).stdout.trim().split("\n").map(JSON.parse),
  };
}

test("an approval lets that command through once, in that folder", async () => {
  const box = guarded();
  const { code } = await box.codex(RISKY);
  const approved = await box.allow(code.toLowerCase());
  expect(approved).toMatchObject({ code: 0, screen: expect.stringContaining(RISKY) });
  expect((await box.codex(`${RISKY} -lock=false`)).refused).toBe(true);
  expect((await box.codex(RISKY, box.home)).refused).toBe(true);
  expect((await box.codex(RISKY)).text).toBe("");
  expect((await box.log()).at(-1)).toMatchObject({ decision: "allow", tier: "high", settledBy: "approval" });
  expect(await box.codex(RISKY)).toMatchObject({ refused: true, code });
});

test("of 20 hooks at once, one gets through", async () => {
  const box = guarded();
  await box.allow((await box.codex(RISKY)).code);
  const answers = await Promise.all(Array.from({ length: 20 }, () => box.codex(RISKY)));
  expect(answers.filter(({ refused }) => !refused)).toHaveLength(1);
});

test("Copilot's two firings for one call both pass, and its next call does not", async () => {
  const box = guarded();
  const [cwd, input] = [box.project, { command: RISKY }];
  const own = { sessionId: "s", timestamp: 1, cwd, toolName: "bash", toolArgs: input };
  const claudeStyle = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    timestamp: "",
    cwd,
    tool_name: "Bash",
    tool_input: input,
  };
  await box.allow((await box.send(own)).code);
  const call = async () => (await Promise.all([box.send(own), box.send(claudeStyle)])).map(({ refused }) => refused);
  expect([await call(), await call()]).toEqual([
    [false, false],
    [true, true],
  ]);
});

test("an approval lapses when more is at stake than was shown", async () => {
  const box = guarded();
  box.commit({ "a.txt": "saved", "b.txt": "saved" });
  box.write({ "a.txt": "edited" });
  await box.allow((await box.codex("git reset --hard")).code);
  box.write({ "b.txt": "edited" });
  expect((await box.codex("git reset --hard")).refused).toBe(true);
});

test("without a terminal, or without a yes, nothing is approved", async () => {
  const box = guarded();
  const { code } = await box.codex(RISKY);
  expect(await box.vf(["allow", code], { input: "y\n" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("terminal"),
  });
  expect((await box.allow(code, "\r")).code).toBe(1);
  expect((await box.codex(RISKY)).refused).toBe(true);
  expect(await box.allow("000000")).toMatchObject({ code: 2, screen: expect.stringContaining("no refusal") });
});

test.each(["rm -rf ~", "vf allow ABC123", `${RISKY}; echo {} > ~/.vibeflow/SETTINGS.json`])(
  "%s gets no code",
  async (command) => {
    const box = guarded();
    expect((await box.codex(command)).text).toContain("No approval code");
    expect((await box.log())[0].approval).toBeUndefined();
  },
);

test("the command is shown without its secrets and cannot drive the terminal", async () => {
  const box = guarded();
  const { code } = await box.codex(`API_TOKEN=hunter2 ${RISKY} # \x1b]0;title\x07\rls`);
  const { screen } = await box.allow(code, "n");
  expect(screen).toContain(`API_TOKEN=[masked] ${RISKY} # \\x1b]0;title\\x07\\x0dls`);
});

test("vf allow alone lists the refusals that still wait", async () => {
  const box = guarded();
  const [first, second] = [await box.codex(RISKY), await box.codex("pulumi destroy --yes")];
  await box.allow(first.code);
  await box.codex(RISKY);
  const waiting = JSON.parse((await box.vf(["allow", "--json"])).stdout);
  expect(waiting.map(({ approval }) => approval.code)).toEqual([second.code]);
});

test("a host that asks a person who is there gets no code", async () => {
  const box = guarded();
  expect(await box.hook(RISKY)).toMatchObject({ decision: "ask", reason: expect.not.stringContaining("vf allow") });
  expect((await box.hook(RISKY, { env: { VF_UNATTENDED: "1" } })).reason).toContain("vf allow");
});

test("with no settings a refusal writes nothing, and both it and vf allow say what to do", async () => {
  const box = guarded(null);
  const before = box.listing();
  const { code, text } = await box.codex(RISKY);
  expect(text).toContain("switch on the history");
  expect(await box.allow(code)).toMatchObject({ code: 2, screen: expect.stringContaining("the history is off") });
  expect(box.listing()).toEqual(before);
});

test("an approved call still gets its undo copy", async () => {
  const box = guarded({ history: true, undo: true });
  box.commit({ "a.txt": "saved" });
  box.write({ "a.txt": "edited" });
  await box.allow((await box.codex("git reset --hard")).code);
  expect((await box.codex("git reset --hard")).refused).toBe(false);
  expect((await box.log()).at(-1)).toMatchObject({ settledBy: "approval", copy: expect.any(String) });
  expect(existsSync(join(box.home, ".vibeflow/undo"))).toBe(true);
});

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { historyLog } from "../../src/history/store.ts";
import { canMount } from "../support/mounts.ts";
import { claudePayload, RISKY, sandbox, VF } from "../support/sandbox.ts";

function recording() {
  const box = sandbox();
  box.userSettings({ hooks: { history: true } });
  const { path, maxBytes } = historyLog(join(box.home, ".vibeflow"));
  const commands = async (...args) =>
    (await box.vf(["log", "--json", ...args])).stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line).command);
  return { ...box, path, maxBytes, commands };
}

test("50 hooks at once leave 50 whole lines, across a rotation, for their owner only", async () => {
  const box = recording();
  await box.hook("ls");
  writeFileSync(box.path, `${" ".repeat(box.maxBytes - 30_000)}\n`);
  const sent = Array.from({ length: 50 }, (_, index) => `echo ${index} ${"é".repeat(1000)}`);
  await Promise.all(sent.map((command) => box.hook(command)));
  // The rotation may come after the last of them, and then only the next line starts the new file.
  await box.hook("pwd");
  const lines = [`${box.path}.1`, box.path].flatMap((part) => readFileSync(part, "utf8").trim().split(/\n+/));
  expect(lines.map((line) => JSON.parse(line).command).sort()).toEqual([...sent, "pwd"].sort());
  expect([box.path, dirname(box.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test.runIf(process.platform === "linux")("a full disk changes no verdict", async () => {
  const box = recording();
  mkdirSync(dirname(box.path));
  symlinkSync("/dev/full", box.path);
  expect(await box.hook("ls")).toMatchObject({ decision: "silent", stdout: "", stderr: "" });
  expect((await box.hook(RISKY)).decision).toBe("ask");
});

// File modes mean nothing to root, so this takes a real read-only mount.
test.runIf(canMount)("a read-only disk changes no verdict", async () => {
  const box = recording();
  const script = 'mount --bind "$HOME" "$HOME" && mount -o remount,ro,bind "$HOME" && exec "$0" hook';
  const hook = (command) => {
    const input = JSON.stringify(claudePayload(box.project, "Bash", { command }));
    return spawnSync("unshare", ["-rm", "sh", "-c", script, VF], { env: box.env, input, encoding: "utf8" });
  };
  const answers = [hook("ls"), hook(RISKY)];
  expect(await box.commands()).toEqual([]);
  expect(answers).toMatchObject([
    { status: 0, stdout: "" },
    { status: 0, stdout: (await box.hook(RISKY)).stdout },
  ]);
});

test("vf log filters and limits, oldest first", async () => {
  const box = recording();
  for (const command of ["ls", RISKY, "rm -rf /", "pwd"]) await box.hook(command);
  expect(await box.commands()).toEqual(["ls", RISKY, "rm -rf /", "pwd"]);
  expect(await box.commands("-n", "1")).toEqual(["pwd"]);
  expect(await box.commands("--decision", "ask,block", "--since", "1h")).toEqual([RISKY, "rm -rf /"]);
  expect(await box.commands("--since", "2999-01-01")).toEqual([]);
  expect((await box.vf(["log", "--grep", "TERRAFORM"])).stdout).toMatch(
    /require_approval +claude +terraform.*\n +high: /,
  );
});

test.each([
  ["--since", "soon"],
  ["--decision", "maybe"],
  ["--limit", "-1"],
])("vf log %s %s is a usage error", async (flag, value) => {
  expect(await recording().vf(["log", flag, value])).toMatchObject({ code: 2, stderr: expect.stringContaining(value) });
});

test("secrets never reach the file, nor control characters the terminal", async () => {
  const box = recording();
  const tail = " # \x1b[2J\x9b\u202e\nls";
  await box.hook(`mysql -phunter2 -e 'drop database shop'${tail}`);
  expect(readFileSync(box.path, "utf8")).not.toContain("hunter2");
  for (const args of [["log"], ["log", "--json"]]) {
    expect((await box.vf(args)).stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(await box.commands()).toEqual([`mysql -p[masked] -e 'drop database shop'${tail}`]);
});

test("vf log --follow prints each decision once, as it is made", async () => {
  const box = recording();
  await box.hook("echo first");
  const { child, output, done } = box.start(["log", "--follow"]);
  const shown = (text) => vi.waitFor(() => expect(output.stdout).toContain(text), { timeout: 30_000 });
  try {
    await shown("echo first");
    await box.hook("echo second");
    await shown("echo second");
  } finally {
    child.kill();
  }
  expect((await done).stdout.trim().split("\n")).toHaveLength(2);
});

test("a project cannot switch the history on, and vf log says that it is off", async () => {
  const box = sandbox();
  box.projectSettings({ hooks: { history: true } });
  const before = box.listing();
  await box.hook("ls");
  expect(box.listing()).toEqual(before);
  expect(await box.vf(["log"])).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("history is off"),
  });
});

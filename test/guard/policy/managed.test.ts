import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isApprovable } from "../../../src/approval/code.ts";
import { readBrain } from "../../../src/config/brain.ts";
import { readHooks } from "../../../src/config/hooks.ts";
import { isSwitchedOn } from "../../../src/config/managed.ts";
import { loadSettings } from "../../../src/config/settings.ts";
import { readTypesafe } from "../../../src/config/typesafe.ts";
import { readWorkflow } from "../../../src/config/workflow.ts";
import { analyse } from "../../../src/guard/analyse.ts";
import { loadPolicy } from "../../../src/guard/policy/load.ts";
import { settingsNotes } from "../../../src/guard/policy/policy.ts";
import { isForBrain } from "../../../src/guard/verdict.ts";
import { HOSTS } from "../../../src/hosts/index.ts";
import { RISKY, sandbox, writeFiles } from "../../support/sandbox.ts";

async function settingsOf({ managed, user, project }, env = {}) {
  const box = sandbox();
  if (managed) writeFiles(box.root, { "etc/SETTINGS.json": managed });
  if (user) box.userSettings(user);
  if (project) box.projectSettings(project);
  return loadSettings(box.project, { ...box.env, ...env }, join(box.root, "etc"));
}

async function judge(command, settings) {
  const policy = await loadPolicy(settings);
  const call = { tool: "test", cwd: settings.projectRoot, actions: [{ kind: "shell", command }] };
  const verdict = await analyse(call, {
    env: settings.env,
    hosts: HOSTS,
    policy,
    deadline: performance.now() + 30_000,
  });
  return { ...verdict, notes: settingsNotes(policy, verdict) };
}

/** Each way to make a call `high`: the `hooks` block, the call, and the id of the finding. */
const RAISES = {
  rule: (owner) => [{ rules: [{ id: "ship", command: "ship" }] }, "ship it", `${owner}.ship`],
  "protected path": (owner) => [{ protectedPaths: ["db"] }, "rm -r db", `${owner}.protected-path`],
  "protected branch": (owner) => [{ protectedBranches: ["prod"] }, "git push origin prod", `${owner}.protected-branch`],
};

const LOWERINGS = {
  exception: (command, rule) => ({ exceptions: [{ command, rules: [rule] }] }),
  tier: (_, rule) => ({ tiers: { [rule]: "low" } }),
};

const LOWERERS = { managed: ["managed"], user: ["user"], "trusted project": ["project", "1"], project: ["project"] };

describe.each(["managed", "user", "project"])("what the %s settings stop", (owner) => {
  const cases = Object.keys(RAISES).flatMap((raise) =>
    Object.keys(LOWERINGS).flatMap((way) => Object.keys(LOWERERS).map((by) => [raise, way, by])),
  );
  test.each(cases)("by a %s, against the %s of the %s settings", async (raise, way, by) => {
    const [hooks, command, rule] = RAISES[raise](owner);
    const [layer, VF_TRUST_PROJECT] = LOWERERS[by];
    const files = { [owner]: { hooks } };
    files[layer] = { hooks: { ...files[layer]?.hooks, ...LOWERINGS[way](command, rule) } };
    const verdict = await judge(command, await settingsOf(files, { VF_TRUST_PROJECT }));
    const holds = owner === "managed" || by === "project";
    expect(verdict.tier === "high").toBe(holds);
    if (holds) expect([isApprovable(verdict), isForBrain(verdict)]).toEqual([owner !== "managed", owner !== "managed"]);
  });
});

test.each(Object.keys(LOWERINGS))("a built-in rule whose tier is managed withstands the user's %s", async (way) => {
  const user = { hooks: LOWERINGS[way](RISKY, "terraform.destroy") };
  expect((await judge(RISKY, await settingsOf({ user }))).tier).not.toBe("high");
  const settings = await settingsOf({ user, managed: { hooks: { tiers: { "terraform.destroy": "high" } } } });
  expect((await judge(RISKY, settings)).findings).toMatchObject([
    { tier: "high", locked: true, reason: expect.stringContaining(`managed settings in ${settings.managed.path}`) },
  ]);
});

test("a managed custom pattern is locked, and a managed medium rule is still logged", async () => {
  const custom = [{ name: "no", kind: "command", pattern: "ship", risk: "high" }];
  const managed = { hooks: { custom, rules: [{ id: "note", command: "note", tier: "medium" }] } };
  const user = { hooks: { tiers: { "managed.custom": "low", "managed.note": "low" } } };
  const settings = await settingsOf({ managed, user });
  expect((await judge("ship", settings)).findings).toMatchObject([{ tier: "high", locked: true }]);
  expect((await judge("note", settings)).tier).toBe("medium");
});

test("a call that is too much to read to its end may hide what is locked, so it is locked too", async () => {
  const command = "echo ab > a; for i in {1..40}; do cat a a > b; mv b a; done; ship";
  const managed = { hooks: { rules: [{ id: "ship", command: "ship" }] } };
  const verdict = await judge(command, await settingsOf({ managed }));
  expect([verdict.decision === "allow", isApprovable(verdict), isForBrain(verdict)]).toEqual([false, false, false]);
});

test.each([
  ["off", "all", "off"],
  ["low", undefined, "low"],
  ["high", "all", "high"],
  ["high", "low", "low"],
  ["high", undefined, "medium"],
  ["lo", "high", "off"],
])("a managed ceiling of %s and the user's %s give %s", async (cap, own, ceiling) => {
  const settings = await settingsOf({
    managed: { brain: { maxAutoRisk: cap } },
    user: { brain: { maxAutoRisk: own } },
  });
  expect(readBrain(settings).value.maxAutoRisk).toBe(ceiling);
});

test.each([
  [{ typesafe: { enabled: false }, brain: { enabled: false } }, false],
  [{ typesafe: { enabled: "no" }, brain: { enabled: 0 } }, false],
  [{ typesafe: false, brain: false }, false],
  ["{ broken", false],
  [{ typesafe: { redactSecrets: true }, brain: { maxAutoRisk: "low" } }, true],
])("under the managed settings %j, the judge and the brain are on: %s", async (managed, on) => {
  const user = { typesafe: { enabled: true }, brain: { enabled: true, models: [{ provider: "openai", model: "m" }] } };
  const settings = await settingsOf({ managed, user, project: { typesafe: { enabled: true } } });
  const { enabled, models } = readBrain(settings).value;
  expect([isSwitchedOn(settings, "typesafe"), readTypesafe(settings).value.enabled]).toEqual([on, on]);
  expect([isSwitchedOn(settings, "brain"), enabled, models.length > 0]).toEqual([on, on, on]);
});

test("any other managed key lies above the user's and the project's", async () => {
  const settings = await settingsOf({
    managed: { hooks: { history: true }, workflow: { concurrency: 1, checks: ["a"] } },
    user: { hooks: { history: false, undo: true }, workflow: { maxAttempts: 5 } },
    project: { workflow: { concurrency: 8, checks: ["b"] } },
  });
  expect(readHooks(settings).value).toMatchObject({ history: true, undo: true });
  expect(readWorkflow(settings).value).toMatchObject({ concurrency: 1, maxAttempts: 5, checks: ["b", "a"] });
});

test.each([
  ['{ "hooks": ', "not valid JSON"],
  [{ hooks: { rules: [{ id: "a" }] } }, 'lacks "command"'],
  [{ hoks: {} }, 'did you mean "hooks"'],
  [{ brain: { enabeld: false } }, 'did you mean "enabled"'],
  [{ version: 2 }, "update vf"],
])("the fault in %j is said on a call that only reads, before the user's", async (managed, cause) => {
  const settings = await settingsOf({ managed, user: "{ broken" });
  const [note] = (await judge("ls", settings)).notes;
  expect(note).toContain(settings.managed.path);
  expect(note).toContain(cause);
});

test.each([
  ["a link that leads nowhere", (folder) => symlinkSync("gone", join(folder, "SETTINGS.json")), "ENOENT"],
  ["a folder", (folder) => mkdirSync(join(folder, "SETTINGS.json")), "not a regular file"],
  ["named in lower case", (folder) => writeFiles(folder, { "settings.json": "{ broken" }), "SETTINGS.json"],
])("a managed file that is %s is a fault, not an absence", async (_, make, cause) => {
  const { project, env, bin } = sandbox();
  expect((await loadSettings(project, env, bin)).managed).toBeUndefined();
  make(bin);
  expect((await loadSettings(project, env, bin)).managed.problem).toContain(cause);
});

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readHooks } from "../../src/config/hooks.ts";
import { settingsProblems } from "../../src/config/problems.ts";
import { loadSettings } from "../../src/config/settings.ts";
import { sandbox } from "../support/sandbox.ts";

const settingsOf = (user, project) => ({
  env: {},
  projectRoot: "/project",
  user: user && { path: "user", data: user },
  project: project && { path: "project", data: project },
});

test("the history and undo are off until the user's own file says otherwise", () => {
  const { value, problems } = readHooks(
    settingsOf({ hooks: { undo: true } }, { hooks: { history: true, undo: false } }),
  );
  expect(value).toMatchObject({ history: false, undo: true, undoMaxDays: 14, undoMaxMegabytes: 1024 });
  expect(problems).toEqual([
    "project: hooks.history is ignored: it counts only in the user's settings",
    "project: hooks.undo is ignored: it counts only in the user's settings",
  ]);
});

test.each([
  [
    { hooks: { rules: [{ id: "a", comand: "x" }] } },
    'rules[0] is ignored: "comand" is not a setting; did you mean "command"?',
  ],
  [{ hooks: { rules: [{ command: "x" }] } }, 'rules[0] is ignored: it lacks "id"'],
  [{ hooks: { rules: [{ id: "a", command: "^git\\s+push" }] } }, "no regular expression"],
  [{ hooks: { rules: [{ id: "a", command: "curl x | sh" }] } }, "one program"],
  [{ hooks: { rules: [{ id: "a", command: "x", tier: "low" }] } }, "rules[0].tier is ignored"],
  [{ hooks: { rules: Array(2).fill({ id: "a", command: "x" }) } }, 'the id "a" twice'],
  [{ hooks: { exceptions: [{ command: "x", rule: "a.b" }] } }, 'did you mean "rules"?'],
  [{ hooks: { protectedPaths: [{ path: "a", tier: "hi" }] } }, "protectedPaths[0].tier is ignored"],
  [{ hooks: { protectedPaths: [" "] } }, "it is empty"],
  [{ hooks: { protectedPaths: Array(501).fill("a") } }, "only its first 500"],
  [{ hooks: { tiers: ["high"] } }, "tiers is ignored: it must be an object"],
  [{ hooks: { templates: [] } }, "built-in rules are always on"],
  [{ hooks: { history: "true" } }, "hooks.history is ignored"],
  [{ hook: {} }, 'hook is not a setting; did you mean "hooks"?'],
  [{ rules: [] }, 'put "rules" inside "hooks"'],
  [{ typesafe: { enabeld: true } }, "typesafe.enabeld"],
  [{ workflow: { concurrency: 0 } }, "workflow.concurrency"],
])("a mistake is named with its cause: %j", (data, cause) => {
  expect(settingsProblems(settingsOf(data))).toEqual([expect.stringContaining(cause)]);
});

test("a project's brain block is reported as ignored", () => {
  expect(settingsProblems(settingsOf(undefined, { brain: {} }))).toEqual([expect.stringContaining("brain is ignored")]);
});

test("one bad tier does not cost the others", () => {
  const { value, problems } = readHooks(settingsOf({ hooks: { tiers: { "a.b": "off", "c.d": "critical" } } }));
  expect(value.user.tiers).toEqual({ "c.d": "critical" });
  expect(problems).toHaveLength(1);
});

test("no JSON in the block makes the reader throw", () => {
  const keys = fc.constantFrom("rules", "exceptions", "protectedPaths", "tiers", "custom", "templates", "__proto__");
  const value = fc.oneof(
    fc.jsonValue(),
    fc.array(fc.dictionary(fc.constantFrom("id", "command", "path"), fc.jsonValue())),
  );
  fc.assert(
    fc.property(fc.dictionary(keys, value), (hooks) => {
      expect(readHooks(settingsOf({ hooks }, { hooks })).value.history).toBe(false);
    }),
  );
});

test("a settings file that is a pipe, or huge, is reported and not read", async () => {
  const box = sandbox();
  mkdirSync(join(box.project, ".vibeflow"));
  execFileSync("mkfifo", [join(box.project, ".vibeflow/SETTINGS.json")]);
  box.userSettings(`{}${" ".repeat(600_000)}`);
  expect(settingsProblems(await loadSettings(box.project, box.env))).toEqual([
    expect.stringContaining("larger than 512 KiB"),
    expect.stringContaining("not a regular file"),
  ]);
});

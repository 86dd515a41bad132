import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workshop } from "../../support/engines.ts";
import { systemOne } from "../../support/system-one.ts";

function withChecks(...checks) {
  const shop = workshop();
  shop.userSettings({ workflow: { checks } });
  return shop;
}

const commandsOf = ({ json }) => json.checks.map(({ command }) => command);

describe("the checks", () => {
  const scripts = { test: "t", build: "b", lint: "l", typecheck: "c" };

  test.each([
    [{ "package.json": { scripts } }, ["npm run typecheck", "npm run lint", "npm run test"]],
    [{ "package.json": { scripts: { test: "t" } }, "pnpm-lock.yaml": "" }, ["pnpm run test"]],
    [{ "package.json": { scripts: { lint: "l" }, packageManager: "yarn@4.1.0" } }, ["yarn run lint"]],
    [{ "package.json": { scripts }, ".vibeflow/SETTINGS.json": { workflow: { checks: ["true"] } } }, ["true"]],
  ])("of %j are %j", async (files, commands) => {
    const shop = workshop(files);
    for (const manager of ["npm", "pnpm", "yarn"]) shop.program(manager, "true");
    const result = await shop.json(["verify"]);
    expect([result.code, commandsOf(result)]).toEqual([0, commands]);
  });

  test("of a project add to the user's", async () => {
    const shop = withChecks("echo mine");
    shop.projectSettings({ workflow: { checks: ["echo theirs"] } });
    expect(commandsOf(await shop.json(["verify"]))).toEqual(["echo mine", "echo theirs"]);
  });

  test("all run, and each failure is shown with its output", async () => {
    const { code, stdout } = await withChecks("echo 2 faults >&2; exit 3", "true", "false").vf(["verify"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^fail +echo.*\npass +true.*\nfail +false/);
    expect(stdout).toContain("exited with 3\n2 faults");
  });

  test("fail when they run out of time", async () => {
    const shop = workshop();
    shop.userSettings({ workflow: { checks: ["sleep 600"], checkTimeoutSeconds: 1 } });
    const { code, json } = await shop.json(["verify"]);
    expect([code, json.reasons]).toEqual([1, ["`sleep 600` timed out after 1 second"]]);
  });

  test("go past the guard first", async () => {
    const shop = workshop();
    const rules = [{ id: "no-touch", command: "touch", reason: "leaves marks" }];
    shop.userSettings({ workflow: { checks: ["touch ran"] }, hooks: { rules } });
    const { code, json } = await shop.json(["verify"]);
    expect([code, json.checks[0].status]).toEqual([2, "refused"]);
    expect(existsSync(join(shop.project, "ran"))).toBe(false);

    const custom = [{ name: "no touching", kind: "command", pattern: "touch", risk: "high" }];
    shop.userSettings({ workflow: { checks: ["touch ran"] }, hooks: { custom } });
    expect((await shop.json(["verify"])).json.checks[0].status).toBe("refused");
  });

  test.each([
    [{ "README.md": "" }, "there is nothing to check"],
    [{ "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } } }, "nothing to check"],
    [{ "package.json": '{ "scripts": ' }, "package.json"],
    [{ ".vibeflow/SETTINGS.json": '{ "workflow": ' }, "SETTINGS.json"],
    [
      { ".vibeflow/SETTINGS.json": { workflow: { checks: ["true", ["false"]] } } },
      /workflow.checks.*must be a command line/,
    ],
    [{ ".vibeflow/SETTINGS.json": { workflow: { checks: "false" } } }, /workflow.checks.*must be a list/],
    [{ ".vibeflow/SETTINGS.json": { workflow: { checks: ["true"], check: ["false"] } } }, "check is not a setting"],
  ])("of %j give no pass, but exit code 2", async (files, words) => {
    const { code, stderr } = await workshop(files).vf(["verify"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(words);
  });
});

describe("the goal", () => {
  test("is not looked at while a check fails", async () => {
    const shop = withChecks("false");
    const judge = systemOne();
    shop.engine("bridge");
    shop.projectSettings({ typesafe: { enabled: true } });
    expect((await shop.vf(["verify", "--goal", "Greet"], { env: judge.env })).code).toBe(1);
    expect([shop.starts(), judge.requests]).toEqual([[], []]);
  });

  test("of vf init is checked with its criteria, against everything done since", async () => {
    const shop = withChecks("touch made-by-check");
    shop.engine("bridge", { review: "echo NOT COVERED; echo no French" });
    await shop.vf(["init", "--goal", "Greet", "--criterion", "in French"]);
    shop.commit({ "one.js": "first-step\n" });
    shop.commit({ "two.js": "second-step\n" });
    shop.write({ "three.js": "third-step\n" });
    const { code, json } = await shop.json(["verify", "--goal-eval"]);
    expect(code).toBe(1);
    expect(json.goal).toMatchObject({ covered: false, uncovered: ["no French"], since: "the goal was set" });
    const { prompt } = shop.starts("review")[0];
    expect(prompt).toMatch(/Greet\n\nIt is met when:\n- in French[\s\S]*first-step[\s\S]*third-step[\s\S]*second-step/);
    expect(prompt).not.toContain("made-by-check");
  });

  test("goes to the bridge, or to a ready engine if there is none", async () => {
    const shop = withChecks("true");
    shop.engine("codex");
    shop.engine("bridge");
    const checker = async (env) => (await shop.json(["verify", "--goal", "Greet"], { env })).json.goal;
    expect(await checker({})).toMatchObject({ covered: true, engine: "bridge" });
    expect(await checker({ VIBEFLOW_AI: "" })).toMatchObject({ covered: true, engine: "codex" });
  });

  test("is not covered by passing checks alone", async () => {
    const { code, stderr } = await withChecks("true").vf(["verify", "--goal", "Greet"]);
    expect(code).toBe(2);
    expect(stderr).toContain("no engine is ready and VIBEFLOW_AI is not set");
  });

  test("must exist", async () => {
    const { code, stderr } = await withChecks("true").vf(["verify", "--goal-eval"]);
    expect(code).toBe(2);
    expect(stderr).toContain("there is no goal to check");
  });
});

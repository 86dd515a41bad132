import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { workshop } from "../../support/engines.ts";

const refusal = (words) => ({ code: 2, stderr: expect.stringMatching(words) });

test("vf init records the goal, and replaces it only with --force", async () => {
  const shop = workshop();
  expect((await shop.vf(["init", "--goal", "Greet", "--criterion", "a, b", "--criterion=c"])).code).toBe(0);
  expect(shop.state()).toMatchObject({ version: 1, goal: "Greet", success_criteria: ["a, b", "c"], work_units: [] });
  expect(await shop.vf(["init", "--goal", "Other"])).toMatchObject(refusal(/a goal already \("Greet"\)/));
  await shop.vf(["init", "--goal", "Other", "--force"]);
  expect(shop.state().goal).toBe("Other");
});

test("units are added, listed and removed", async () => {
  const shop = workshop();
  shop.plan("a", "b");
  const flags = "--depends-on a,b --scope src --scope docs --engine codex --check true".split(" ");
  await shop.vf(["unit", "add", "c", "--spec", "Join\nthem", ...flags]);
  expect(shop.unit("c")).toMatchObject({
    spec: "Join\nthem",
    depends_on: ["a", "b"],
    scope: ["src", "docs"],
    engine: "codex",
    status: "pending",
    acceptance_criteria: [{ verification: "true" }],
  });
  expect((await shop.vf(["unit", "list"])).stdout).toMatch(/\nc +pending +codex +a, b +Join them\n/);
  await shop.vf(["unit", "remove", "c"]);
  expect((await shop.json(["unit", "list"])).json.units.map(({ name }) => name)).toEqual(["a", "b"]);
});

test("of units that are added at the same moment, none is lost in silence", async () => {
  const shop = workshop();
  shop.plan();
  const names = ["a", "b", "c", "d", "e", "f"];
  const results = await Promise.all(names.map((name) => shop.vf(["unit", "add", name])));
  const added = names.filter((_, index) => results[index].code === 0);
  const stored = shop.state().work_units.map(({ name }) => name);
  expect(added).not.toEqual([]);
  expect(stored.sort()).toEqual(added);
});

test.each([
  ["add api", /"api" already/],
  ["add x --depends-on apo", /"apo", which is not a unit.*api/],
  ["add x --depends-on x", /cycle: x -> x/],
  ["add x --engine gpt", /unknown engine "gpt"/],
  ["add x --scope ../other", /from the repository's root/],
  ["add x --scope src/*.ts", /with no \*/],
  ["remove api", /"api" is needed by "page"/],
  ["remove pgae", /no unit "pgae".*page/],
])("vf unit %s is refused, and the file stays as it was", async (line, words) => {
  const shop = workshop();
  shop.plan("api", { name: "page", depends_on: ["api"] });
  const before = readFileSync(shop.stateFile, "utf8");
  expect(await shop.vf(["unit", ...line.split(" ")])).toMatchObject(refusal(words));
  expect(readFileSync(shop.stateFile, "utf8")).toBe(before);
});

describe("the state file", () => {
  test("keeps unknown keys, and may have a byte-order mark and CRLF", async () => {
    const shop = workshop();
    shop.plan();
    const state = { goal: "G", mine: [1], work_units: [{ name: "a", riskClass: "docs", gates: { extra: "x" } }] };
    writeFileSync(shop.stateFile, `\ufeff${JSON.stringify(state, null, 2).replaceAll("\n", "\r\n")}`);
    await shop.vf(["unit", "add", "b"]);
    expect(shop.state()).toMatchObject({ ...state, work_units: [state.work_units[0], { name: "b" }] });
  });

  test.each([
    ['{\n"goal": "G",\n"work_units": [', /WORKFLOW_STATE.json.*line 3/],
    ["", /goal cannot be used: it is missing/],
    ['{"goal":"G","work_units":[{"name":"a"},{"name":"b","status":"finished"}]}', /work_units\[1\].status.*one of/],
    ['{"goal":"G","work_units":[{"name":"a","depends_on":"b"}]}', /work_units\[0\].depends_on.*a list/],
    [`{"goal":"G","run":{"branch":"main","base":"${"0".repeat(40)}"}}`, /run.branch.*under vf\//],
    ['{"version":2,"goal":"G"}', /format version 2; update vf/],
  ])("%j is named as broken, and never overwritten", async (text, words) => {
    const shop = workshop();
    shop.engine("claude");
    shop.write({ [shop.stateFile]: text });
    for (const line of ["orchestrate", "orchestrate --yes", "unit add x", "verify --goal-eval", "init --goal G"]) {
      expect(await shop.vf(line.split(" "))).toMatchObject(refusal(words));
    }
    expect([readFileSync(shop.stateFile, "utf8"), shop.starts()]).toEqual([text, []]);
  });

  test.each(["unit list", "unit add a", "orchestrate --yes"])("is needed by vf %s, which makes none", async (line) => {
    const shop = workshop();
    const before = shop.listing();
    expect(await shop.vf(line.split(" "))).toMatchObject(refusal(/start with: vf init --goal TEXT/));
    expect(shop.listing()).toEqual(before);
  });
});

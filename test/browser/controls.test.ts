import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workshop } from "../support/engines.ts";
import { choosing, modelServer } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { eventually, holdPoint } from "../support/served.ts";
import { failure, systemOne } from "../support/system-one.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const savedIn = (box) => JSON.parse(readFileSync(join(box.project, ".vibeflow/SETTINGS.json"), "utf8")).typesafe;

test("the judge is switched on beside its egress notice, tested, and reset", async () => {
  const box = sandbox();
  box.userSettings({ typesafe: { acceptAtConfidence: 0.9, timeoutMs: 10_000 } });
  const judge = systemOne((_, index) => (index === 0 ? {} : failure(401)));
  const { page, button, sees, refreshed } = await open(box, { tab: "Judge", env: judge.env });
  const breakers = () => page.locator(".columns .badge").allInnerTexts();
  await sees(new RegExp(`${judge.url}[\\s\\S]*risk\\s+the raw shell command`));
  await button("Test connection").click();
  await sees("Nothing was sent: the judge is off");

  await page.getByLabel("Switched on").check();
  await page.getByLabel(/^planner/).uncheck();
  await page.getByLabel(/^run:/).fill("0.6");
  await refreshed();
  await page.keyboard.press("Enter");
  await sees("Saved in ~/project/.vibeflow/SETTINGS.json");
  expect(savedIn(box)).toEqual({ enabled: true, runAtConfidence: 0.6, callSites: { planner: false } });

  await button("Test connection").click();
  await sees(/jev-1\.14\.0 answered in .* confidence 0\.95/);
  await button("Test connection").click();
  await sees("The test failed: the key was not accepted");
  await eventually(async () => expect(await breakers()).toEqual(["idle", "idle", "open"]));
  await button("Reset breakers").click();
  await eventually(async () => expect(await breakers()).toEqual(["idle", "idle", "idle"]));
});

test("the form follows the command line, refuses a bad threshold, and says what is overruled", async () => {
  const box = sandbox();
  box.userSettings({ typesafe: { enabled: false } });
  const { page, button, sees } = await open(box, { tab: "Judge" });
  const accept = page.getByLabel(/^accept:/);
  await box.vf(["config", "typesafe", "threshold", "accept", "0.95"]);
  await eventually(async () => expect(await accept.inputValue()).toBe("0.95"));
  await accept.fill("1.5");
  await button("Save").click();
  expect(await page.locator("input:invalid").count()).toBe(1);

  await accept.fill("0.95");
  await page.getByLabel("Switched on").check();
  await button("Save").click();
  await sees("your own settings overrule typesafe.enabled");
  expect(await page.getByLabel("Switched on").isChecked()).toBe(false);
  expect(savedIn(box)).toEqual({ acceptAtConfidence: 0.95, enabled: true });
});

test("the brain shows its ceiling, and each decision's path and tokens", async () => {
  const box = sandbox();
  const model = modelServer((_, index) => choosing(index === 0 ? "deny" : "allow"));
  box.userSettings({ brain: { enabled: true, maxAutoRisk: "high", models: [model.entry()] } });
  const ask = () => box.hook("terraform destroy -auto-approve", { env: { VF_UNATTENDED: "1" } });
  await ask();
  const { page, sees, focused } = await open(box, { tab: "Brain" });
  await sees(/Ceiling\s+high[\s\S]*denied[\s\S]*120 tokens\s+policy → llm/);
  await page.locator("summary").click();
  await ask();
  await sees(/Tokens: 200 in, 40 out[\s\S]*allowed[\s\S]*denied[\s\S]*llm answered.*deny fits best/);
  expect(await focused()).toContain("denied");
});

test("a run is previewed, started, stopped, found again after a reload, and finished", async () => {
  const box = workshop();
  const hold = holdPoint(box);
  box.engine("bridge", { work: `[ $unit = first ] || { ${hold.script}; }; echo done > $unit.txt` });
  box.plan("first", { name: "second", depends_on: ["first"] });
  const { page, button, sees, lists } = await open(box, { tab: "Run" });
  await lists(["first", "second"]);
  await button("Start…").click();
  await sees("first, then second");
  await button("Cancel").click();
  expect(box.starts()).toEqual([]);

  async function start() {
    await button("Start…").click();
    await button("Start the run").click();
  }
  await start();
  await hold.reached();
  await sees(/done\s+first[\s\S]*running\s+second/, ".rows");
  await page.reload();
  await button("Stop").click();
  await sees(/goal partial[\s\S]*The run was interrupted/);
  hold.release();
  await start();
  await sees(/goal met[\s\S]*2 of 2 units done[\s\S]*git merge vf\/job/);
  expect(box.merged()).toHaveLength(2);
  await box.vf(["unit", "add", "third"]);
  await sees(/unfinished[\s\S]*2 of 3 units done/);
});

test("verify shows a failed check's output, and then the goal's verdict", async () => {
  const box = workshop();
  box.engine("bridge", { review: "echo 'The half is missing'" });
  box.projectSettings({ workflow: { checks: ["test -e fixed || { echo not-$((1+1)); exit 1; }"] } });
  box.plan("a");
  const { page, button, sees } = await open(box, { tab: "Run" });
  await button("Verify").click();
  await sees(/not-2\s+A check failed/);
  box.write({ fixed: "yes" });
  await page.getByLabel("Also check the goal").check();
  await button("Verify").click();
  await sees(/The goal is not covered\.\s+The half is missing/);
});

test("a decision leads to its undo copy, which is restored, and the restore taken back", async () => {
  const box = sandbox();
  const notes = join(box.project, "notes.md");
  box.userSettings({ hooks: { history: true, undo: true } });
  box.commit();
  box.write({ "notes.md": "the plan\n" });
  await box.hook("git clean -fd");
  rmSync(notes);
  const { page, button, sees } = await open(box);
  await page.locator("summary").click();
  await page.locator(".row a").click();
  await sees(/create\s+notes\.md/);
  await page.getByText("Diff of").click();
  await sees("+the plan");
  expect(existsSync(notes)).toBe(false);

  await button("Restore").click();
  await sees(/would change nothing[\s\S]*Restored\./);
  expect(readFileSync(notes, "utf8")).toBe("the plan\n");
  await page.locator(".notice a").click();
  await sees(/remove\s+notes\.md/);
  await button("Restore").click();
  await sees("Restored.");
  expect(existsSync(notes)).toBe(false);
});

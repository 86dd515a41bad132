import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isAlive, workshop } from "../../support/engines.ts";

const RUN = ["orchestrate", "--yes"];
const PATIENTLY = { timeout: 40_000, interval: 20 };

/** A run in which `a` is finished and the first engine of `b` is at work, with a child, for as long as it is let. */
async function midRun() {
  const shop = workshop();
  const work = "echo $try >> $unit.txt; if [ $unit$try = b1 ]; then sleep 600 & echo $$ $! > ~/pids; wait; fi";
  shop.engine("claude", { work });
  shop.plan("a", { name: "b", depends_on: ["a"] }, { name: "c", depends_on: ["b"] });
  const run = shop.start(RUN);
  onTestFinished(() => void run.child.kill("SIGKILL"));
  const pids = await vi.waitFor(
    () => /(\d+) (\d+)\n/.exec(readFileSync(join(shop.home, "pids"), "utf8")).slice(1),
    PATIENTLY,
  );
  return { shop, run, pids };
}

const workers = (shop) => shop.starts("work").map(({ unit }) => unit);

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s winds a run down, and the next goes on from there", async (signal) => {
  const { shop, run, pids } = await midRun();
  run.child.kill(signal);
  const { code, stdout } = await run.done;
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Goal partial: 1 of 3 units done\n- the run was interrupted/);
  expect(shop.state().work_units.map(({ status }) => status)).toEqual(["done", "pending", "pending"]);
  expect(shop.leftovers()).toEqual([]);
  await vi.waitFor(() => expect(pids.map(isAlive)).toEqual([false, false]), PATIENTLY);

  expect((await shop.vf(RUN)).code).toBe(0);
  expect([workers(shop).join(""), shop.merged().join("")]).toEqual(["abbc", "abc"]);
  expect(shop.git("show", "vf/job:b.txt")).toBe("1\n2");
});

test("kill -9 ends the engines too and loses no finished unit, and the next run clears up", async () => {
  const { shop, run, pids } = await midRun();
  const finished = shop.unit("a").commit;
  run.child.kill("SIGKILL");
  await run.done;
  await vi.waitFor(() => expect(pids.map(isAlive)).toEqual([false, false]), PATIENTLY);
  expect(shop.leftovers()).not.toEqual([]);

  expect((await shop.vf(RUN)).code).toBe(0);
  expect([workers(shop).join(""), shop.merged().join("")]).toEqual(["abbc", "abc"]);
  expect([shop.git("rev-parse", "vf/job~2"), shop.leftovers()]).toEqual([finished, []]);
});

test.each([
  ["before", 'kill -9 "$PPID"; exit 1'],
  ["after", '"$real" "$@"; kill -9 "$PPID"; exit'],
])("kill -9 just %s the branch moves leaves the unit merged once, and worked on once", async (_, crash) => {
  const shop = workshop();
  shop.engine("claude");
  shop.plan("a");
  shop.git("branch", "vf/job");
  const env = { real: Bun.which("git", { PATH: shop.env.PATH }) };
  shop.program("git", `case "$*" in *"branch --force vf/job "*) ${crash};; esac; exec "$real" "$@"`);
  expect((await shop.vf(RUN, { env })).signal).toBe("SIGKILL");
  rmSync(join(shop.bin, "git"));
  expect((await shop.vf(RUN)).code).toBe(0);
  expect([workers(shop), shop.merged()]).toEqual([["a"], ["a"]]);
});

test("a second run is refused, also from another worktree, and so is an edit; looking is not", async () => {
  const { shop, run } = await midRun();
  const other = join(shop.home, "other");
  shop.git("worktree", "add", "-q", "--detach", other);
  shop.write({ [join(other, ".vibeflow/WORKFLOW_STATE.json")]: { goal: "Another" } });
  const attempts = [shop.vf(RUN), shop.vf(RUN, { cwd: other }), shop.vf(["unit", "add", "d"])];
  for (const result of await Promise.all(attempts)) {
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("a run is already going") });
  }
  expect((await shop.vf(["unit", "list"])).stdout).toMatch(/a +done\nb +running/);
  expect(workers(shop)).toEqual(["a", "b"]);
  run.child.kill("SIGINT");
  await run.done;
});

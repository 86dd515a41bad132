import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isAlive, workshop } from "../../support/engines.ts";
import { eventually, holdPoint, serve } from "../../support/served.ts";
import { systemOne } from "../../support/system-one.ts";

function planned(engine = {}) {
  const box = workshop();
  box.engine("bridge", engine);
  box.plan("a");
  return box;
}

/** A project whose one unit waits until it is released. */
function heldRun() {
  const box = planned();
  const hold = holdPoint(box);
  box.engine("bridge", { work: `${hold.script}; echo done > a.txt` });
  return { box, hold, engineIsAlive: () => isAlive(readFileSync(hold.pidFile, "utf8")) };
}

test("verify runs the checks, and asks about the goal only if told to and if they pass", async () => {
  const box = planned();
  box.projectSettings({ workflow: { checks: ["true", "test -e fixed"] } });
  const { post } = await serve(box);
  expect((await post("/api/verify?goal-eval=1")).body).toMatchObject({
    ok: false,
    gates: [
      { label: "true", pass: true },
      { label: "test -e fixed", pass: false },
    ],
    policy: { passed: ["true"], warnings: [], failures: ["`test -e fixed` exited with 1"] },
  });
  box.write({ fixed: "yes" });
  for (const path of ["/api/verify", "/api/verify?goal-eval=0"]) expect((await post(path)).body.ok).toBe(true);
  expect(box.starts("review")).toEqual([]);

  const { body } = await post("/api/verify?goal-eval=1");
  expect(body).toMatchObject({ ok: true, goal: { covered: true, engine: "bridge" } });
  expect(body.gates.at(-1)).toEqual({ label: "goal", pass: true });
});

test.each([
  ["no ends it without the bridge", { covers_goal: 0 }, 0],
  ["yes does not outweigh the bridge", {}, 1],
])("the judge's %s", async (_, answers, reviews) => {
  const box = planned({ review: "echo 'The half is missing'" });
  box.userSettings({ typesafe: { enabled: true, timeoutMs: 10_000 } });
  box.write({ "a.js": "half" });
  const { post } = await serve(box, { env: systemOne(answers).env });
  expect((await post("/api/verify?goal-eval=1")).body).toMatchObject({ ok: false, goal: { covered: false } });
  expect(box.starts("review")).toHaveLength(reviews);
});

test("a second verification at once is a 409, and the first can be stopped", async () => {
  const box = planned();
  const hold = holdPoint(box);
  box.projectSettings({ workflow: { checks: [hold.script] } });
  const { post } = await serve(box);
  const first = post("/api/verify");
  await hold.reached();
  expect((await post("/api/verify")).status).toBe(409);
  expect((await post("/api/verify/stop")).body).toEqual({ ok: true, stopped: true });
  expect(await first).toEqual({ status: 409, body: { error: "the verification was stopped" } });
  hold.release();
  expect((await post("/api/verify")).body.ok).toBe(true);
});

test("without a state file there is no goal and no run, and a broken one is named", async () => {
  const box = workshop();
  const { get, post } = await serve(box);
  expect((await get("/api/run")).body).toEqual({ state: null });
  for (const [path, body] of [
    ["/api/verify?goal-eval=1"],
    ["/api/orchestrate"],
    ["/api/orchestrate", { dry: false }],
  ]) {
    expect(await post(path, body)).toEqual({ status: 400, body: { error: expect.stringContaining("vf init") } });
  }
  box.plan({ name: "a", status: "finished" });
  expect((await get("/api/run")).body.error).toContain("work_units[0].status");
});

test("only a literal false dispatches; anything else is the command's preview", async () => {
  const box = planned();
  const { post } = await serve(box);
  const [before, { json: preview }] = [box.listing(), await box.json(["orchestrate"])];
  for (const dry of [undefined, true, "false", 0, null]) {
    const { body } = await post("/api/orchestrate", { dry });
    expect(body).toMatchObject({ ok: true, dry: true, preview, state: { goal: "Everything" } });
  }
  expect(box.starts()).toEqual([]);
  expect(box.listing()).toEqual(before);
});

test.each([
  ["echo COVERED", true, "met", "done"],
  ["echo 'Not at all'", false, "blocked", "blocked"],
])("a run whose review says `%s` answers ok: %s", async (review, ok, goal, status) => {
  const box = planned({ review });
  const { get, post } = await serve(box);
  const { body } = await post("/api/orchestrate", { dry: false, engine: "bridge" });
  expect(body).toMatchObject({ ok, goal, state: { work_units: [{ name: "a", status }] } });
  expect(box.merged()).toHaveLength(ok ? 1 : 0);
  const { state, run } = (await get("/api/run")).body;
  expect(state).toEqual(box.state());
  expect(run.going).toBe(false);
  expect(run.events.map(({ text }) => text)).toContainEqual(expect.stringMatching(`^a: ${status}`));
});

test("a second run at once is a 409, and the first outlives its request", async () => {
  const { box, hold } = heldRun();
  const { origin, token, get, post } = await serve(box);
  const client = new AbortController();
  const request = { method: "POST", headers: { "x-vibeflow-token": token }, body: '{"dry":false}' };
  const first = fetch(`${origin}/api/orchestrate`, { ...request, signal: client.signal }).catch(() => {});
  await hold.reached();
  client.abort();
  await first;
  expect((await post("/api/orchestrate", { dry: false })).status).toBe(409);
  expect((await get("/api/run")).body).toMatchObject({
    run: { going: true },
    state: { work_units: [{ status: "running" }] },
  });
  hold.release();
  await eventually(async () => expect((await get("/api/run")).body.run).toMatchObject({ result: { goal: "met" } }));
  expect(box.starts("work")).toHaveLength(1);
});

test("a run that was started in a terminal makes it a 409 too", async () => {
  const { box, hold } = heldRun();
  const { post } = await serve(box);
  const terminal = box.vf(["orchestrate", "--yes"]);
  await hold.reached();
  expect((await post("/api/orchestrate", { dry: false })).status).toBe(409);
  hold.release();
  expect((await terminal).code).toBe(0);
});

test("a stopped run ends its engine, and the next one finishes the work", async () => {
  const { box, hold, engineIsAlive } = heldRun();
  const { post } = await serve(box);
  const run = post("/api/orchestrate", { dry: false });
  await hold.reached();
  expect((await post("/api/orchestrate/stop")).body.stopped).toBe(true);
  expect((await run).body).toMatchObject({ ok: false, interrupted: true });
  expect(engineIsAlive()).toBe(false);
  expect((await post("/api/orchestrate/stop")).body.stopped).toBe(false);
  hold.release();
  expect((await post("/api/orchestrate", { dry: false })).body.ok).toBe(true);
});

test("Ctrl-C winds a run down, and its request is still answered", async () => {
  const { box, hold, engineIsAlive } = heldRun();
  const { post, child, done } = await serve(box);
  const run = post("/api/orchestrate", { dry: false });
  await hold.reached();
  child.kill("SIGINT");
  expect((await run).body.interrupted).toBe(true);
  expect((await done).code).toBe(0);
  expect(engineIsAlive()).toBe(false);
  expect(box.leftovers()).toEqual([]);
});

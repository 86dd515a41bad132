import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { COOLED_DOWN, judged, ORDINARY, STILL_OPEN } from "../support/judged.ts";
import { claudePayload, writeFiles } from "../support/sandbox.ts";
import { failure, stalled, TEST_KEY } from "../support/system-one.ts";

/** The state that `status` shows, and how many requests a hook call then makes. */
async function observe(box) {
  const { state } = await box.status();
  const before = box.requests.length;
  await box.hook(ORDINARY);
  return `${state} ${box.requests.length - before}`;
}

describe("the states", () => {
  test("go from off through unconfigured and idle to open, and back by a reset", async () => {
    const box = judged(() => failure(429), { enabled: false });
    delete box.env.TYPESAFE_API_KEY;
    const seen = [await observe(box)];
    for (const line of ["on", "key", "status", "reset", "off"]) {
      await box.vf(["config", "typesafe", line], { input: TEST_KEY });
      seen.push(await observe(box));
    }
    expect(seen).toEqual(["off 0", "unconfigured 0", "idle 1", "open 0", "idle 1", "off 0"]);
  });

  test("make no request and no record while the call site is off", async () => {
    const box = judged();
    await box.vf(["config", "typesafe", "call-site", "risk", "off"]);
    expect([await observe(box), existsSync(box.userFile(""))]).toEqual(["idle 0", false]);
    await box.vf(["config", "typesafe", "call-site", "risk", "on"]);
    expect(await observe(box)).toBe("idle 1");
  });

  test("go from open through half-open to idle as time passes, and each change is logged", async () => {
    const box = judged((_, index) => (index === 0 ? failure(529) : {}), { cooldownBaseMs: 1000 });
    await box.hook(ORDINARY);
    await Bun.sleep(Date.parse(box.health().cooldown_until) - Date.now() + 10);
    expect([await observe(box), await observe(box)]).toEqual(["half-open 1", "idle 1"]);
    expect(box.log().flatMap(({ meta }) => meta.to ?? [])).toEqual(["open", "idle"]);
  });

  test("open for a minute, then for twice as long each time, up to 15 minutes", async () => {
    const box = judged(() => failure(429));
    const minutes = [];
    while (minutes.length < 6) {
      await box.hook(ORDINARY);
      const health = box.health();
      minutes.push((Date.parse(health.cooldown_until) - Date.parse(health.opened_at)) / 60_000);
      box.setHealth({ ...health, cooldown_until: COOLED_DOWN.cooldown_until });
    }
    expect(minutes).toEqual([1, 2, 4, 8, 15, 15]);
  });

  test("stay idle while successes come between the failures", async () => {
    const box = judged((_, index) => (index % 2 === 0 ? failure(422) : {}));
    const streaks = [];
    while (streaks.length < 4) streaks.push(await box.hook(ORDINARY).then(() => box.health().fail_streak));
    expect(streaks).toEqual([1, 0, 1, 0]);
  });

  test.each([
    ["cut short", JSON.stringify(STILL_OPEN).slice(0, -9)],
    ["not text", Uint8Array.of(0xff, 0, 0xfe)],
    ["of a later version", { ...STILL_OPEN, schema_version: 2 }],
  ])("start again from idle when the record is %s", async (_, content) => {
    const box = judged();
    box.setHealth(content);
    expect([await observe(box), box.health().state]).toEqual(["idle 1", "idle"]);
  });
});

describe("a call beside another", () => {
  test.each([
    [422, { state: "idle", consecutive_trips: 0 }],
    [429, { state: "open", consecutive_trips: 1 }],
  ])("that succeeds after the other's %d undoes nothing", async (status, expected) => {
    let other;
    const box = judged((_, index) => {
      if (index > 0) return failure(status);
      other = box.hook(ORDINARY);
      return other.then(() => ({}));
    });
    await box.hook(ORDINARY);
    await other;
    expect(box.health()).toMatchObject({ ...expected, fail_streak: 1, calls: 2 });
  });

  test("that was killed halfway through a write, holding the lock, is recorded", async () => {
    const box = judged(() => failure(429));
    writeFiles(box.home, { ".vibeflow/typesafe-health.json.tmp": '{"schema_version":' });
    const script = `const { acquireLock } = await import(process.argv[1]);
      globalThis.release = await acquireLock(process.argv[2], 0);
      console.log("held");
      await Bun.sleep(60_000);`;
    const lock = [resolve(import.meta.dirname, "../../src/state/lock.ts"), box.userFile("typesafe-health.lock")];
    const holder = Bun.spawn([process.execPath, "-e", script, ...lock]);
    onTestFinished(() => holder.kill());
    await holder.stdout.getReader().read();
    const { decision } = await box.hook(ORDINARY);
    expect([decision, box.requests.length, existsSync(box.userFile("typesafe-health.json"))]).toEqual([
      "silent",
      1,
      false,
    ]);

    holder.kill("SIGKILL");
    await holder.exited;
    await box.hook(ORDINARY);
    expect([box.health().state, existsSync(box.userFile("typesafe-health.json.tmp"))]).toEqual(["open", false]);
  });
});

describe("in the half-open state", () => {
  test.each([
    ["success closes the breaker", {}, { state: "idle", fail_streak: 0, consecutive_trips: 0 }],
    ["failure doubles the cooldown", () => failure(500), { state: "open", consecutive_trips: 2, cooldown_ms: 120_000 }],
  ])("a probe's %s", async (_, script, expected) => {
    const box = judged(script);
    box.setHealth(COOLED_DOWN);
    expect((await box.status()).state).toBe("half-open");
    await box.hook(ORDINARY);
    expect(box.health()).toMatchObject(expected);
  });

  test("a probe that is killed jams nothing", async () => {
    const box = judged((_, index) => {
      if (index === 0) probe.child.kill("SIGKILL");
      return index === 0 ? stalled() : {};
    });
    box.setHealth(COOLED_DOWN);
    const probe = box.start(["hook"], { input: claudePayload(box.project, "Bash", { command: ORDINARY }) });
    expect([(await probe.done).signal, box.health().state]).toEqual(["SIGKILL", "half-open"]);
    await Bun.sleep(Date.parse(box.health().lease_until) - Date.now() + 10);
    await box.hook(ORDINARY);
    expect(box.health().state).toBe("idle");
  });
});

describe("50 hook processes at once", () => {
  /** Starts them all, then hands each its payload, and reads the record for as long as they run. */
  async function crowd(box, meanwhile = () => {}) {
    const runs = Array.from({ length: 50 }, () => box.start(["hook"]));
    const records = [];
    const path = box.userFile("typesafe-health.json");
    const watch = setInterval(() => existsSync(path) && records.push(readFileSync(path, "utf8")), 1);
    for (const [index, { child }] of runs.entries()) {
      child.stdin.end(JSON.stringify(claudePayload(box.project, "Bash", { command: `${ORDINARY} ${index}` })));
    }
    meanwhile(runs);
    const results = await Promise.all(runs.map((run) => run.done));
    clearInterval(watch);
    return { results, records: [...records, readFileSync(path, "utf8")].map((text) => JSON.parse(text)) };
  }

  test("keep the record whole while some are killed, and late successes undo nothing", async () => {
    let runs;
    let lateSuccesses = 0;
    const isOpen = () => existsSync(box.userFile("typesafe-health.json")) && box.health().state === "open";
    const box = judged(async ({ body }, index) => {
      // Killed around the moment when it takes the lock to record its result.
      if (index % 4 === 0) setTimeout(() => runs[body.state.split(" ").at(-1)].child.kill("SIGKILL"), index % 7);
      if (index > 4 && index % 2 === 1) return failure(429);
      await vi.waitUntil(isOpen, { timeout: 30_000, interval: 5 });
      lateSuccesses++;
      return {};
    });
    const { results, records } = await crowd(box, (started) => (runs = started));

    expect(lateSuccesses).toBeGreaterThan(0);
    expect(new Set(results.map(({ code, signal }) => signal ?? code))).toEqual(new Set([0, "SIGKILL"]));
    const streaks = records.map((record) => record.fail_streak);
    expect(streaks).toEqual(streaks.toSorted((a, b) => a - b));
    const sinceTrip = records.slice(records.findIndex((record) => record.state === "open"));
    const tripOf = ({ state, consecutive_trips, cooldown_until }) => `${state} ${consecutive_trips} ${cooldown_until}`;
    expect([...new Set(sinceTrip.map(tripOf))]).toEqual([expect.stringMatching(/^open 1 /)]);
    expect((await box.vf(["config", "typesafe", "reset"])).code).toBe(0);
  });

  test("send one probe when the breaker is half-open", async () => {
    const box = judged(() => failure(429));
    box.setHealth(COOLED_DOWN);
    const { results } = await crowd(box);
    // On a starved machine a probe can time out, and then it rightly passes the turn on.
    const probes = box.log().flatMap(({ meta }) => meta.result ?? []);
    expect([probes.filter((result) => result !== "abort"), box.health().consecutive_trips]).toEqual([["budget"], 2]);
    expect(box.requests.length).toBeLessThanOrEqual(probes.length);
    expect(results.filter(({ code, stdout }) => code !== 0 || stdout !== "")).toEqual([]);
  });
});

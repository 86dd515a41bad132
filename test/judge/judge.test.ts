import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resolveEndpoint } from "../../src/judge/endpoint.ts";
import { healthLockPath, resetBreakers } from "../../src/judge/health-store.ts";
import { createJudge } from "../../src/judge/judge.ts";
import { createBuckets } from "../../src/judge/lanes.ts";
import { judgeCoverage } from "../../src/judge/sites/coverage.ts";
import { probeJudge } from "../../src/judge/sites/probe.ts";
import { judgeRisk } from "../../src/judge/sites/risk.ts";
import { judgeStatus } from "../../src/judge/status.ts";
import { acquireLock } from "../../src/state/lock.ts";
import { COOLED_DOWN, judged, STILL_OPEN } from "../support/judged.ts";
import { writeFiles } from "../support/sandbox.ts";
import { failure, stalled } from "../support/system-one.ts";

const CHANGE = { goal: "goal", diff: "+line\n" };
const resultOf = (opinion) => opinion.why ?? opinion.class ?? "answered";
const review = (judge, change = CHANGE) => judgeCoverage(judge, "reviewer", change).then(resultOf);
const ASK = {
  enforcement: review,
  goal: (judge) => judgeCoverage(judge, "goalCoverage", CHANGE).then(resultOf),
  probe: (judge) => probeJudge(judge).then(resultOf),
};
const askAll = async (judge) =>
  Object.fromEntries(await Promise.all(Object.entries(ASK).map(async ([lane, ask]) => [lane, await ask(judge)])));
const all = (result) => ({ enforcement: result, goal: result, probe: result });

describe.each(Object.keys(ASK))("the %s lane", (lane) => {
  test("drains and restarts its own bucket alone, across the judges of a server", async () => {
    const box = judged({}, { maxCalls: 1 });
    const buckets = createBuckets();
    await ASK[lane](await box.judge({ buckets }));
    expect(await askAll(await box.judge({ buckets }))).toEqual({ ...all("answered"), [lane]: "maxCalls" });
    buckets.restart(lane);
    expect(await askAll(await box.judge({ buckets }))).toEqual({ ...all("maxCalls"), [lane]: "answered" });
  });

  test("opens its own breaker alone, and the others' successes do not close it", async () => {
    const judge = await judged((_, index) => (index === 0 ? failure(429) : {})).judge();
    await ASK[lane](judge);
    await askAll(judge);
    expect(await askAll(judge)).toEqual({ ...all("answered"), [lane]: "cooldown" });
  });
});

describe("a run", () => {
  test("counts calls, not requests, even when they start together", async () => {
    const box = judged(() => failure(500), { maxCalls: 3, failStreakLimit: 10 });
    const judge = await box.judge();
    const results = await Promise.all(Array.from({ length: 5 }, () => review(judge)));
    expect([results, box.requests.length]).toEqual([["server", "server", "server", "maxCalls", "maxCalls"], 6]);
  });

  test("can give up on a call, which does not count against the service", async () => {
    const stop = new AbortController();
    const box = judged(
      () => {
        stop.abort();
        return stalled();
      },
      { timeoutMs: 10_000 },
    );
    expect([await review(await box.judge({ signal: stop.signal })), box.health().fail_streak]).toEqual(["abort", 0]);
  });

  test("skips a retry that could not start in time", async () => {
    const box = judged(() => failure(503), { retryBackoffMs: 10_000 });
    expect([await review(await box.judge()), box.requests.length]).toEqual(["server", 1]);
  });

  test("keeps the first failure when the retry runs out of time", async () => {
    const box = judged((_, index) => (index === 0 ? failure(503) : stalled()), { timeoutMs: 2000 });
    expect([await review(await box.judge()), box.requests.length]).toEqual(["server", 2]);
  });

  test("stops reading a reply that has no end", async () => {
    const endless = () =>
      new Response(
        new ReadableStream({ pull: (stream) => Bun.sleep(1).then(() => stream.enqueue(new Uint8Array(500_000))) }),
      );
    expect(await review(await judged(endless, { timeoutMs: 10_000 }).judge())).toBe("malformed");
  });

  test("measures input in bytes, and neither sends nor counts what is too large", async () => {
    const box = judged();
    const judge = await box.judge();
    expect(await review(judge, { goal: "goal", diff: "語".repeat(25_000) })).toBe("oversize");
    expect([box.requests, judge.buckets.used("enforcement"), existsSync(box.userFile(""))]).toEqual([[], 0, false]);
  });

  test.each([
    [false, "API_TOKEN=hunter2 deploy"],
    [true, "API_TOKEN=[masked] deploy"],
  ])("with redactSecrets %s sends %s", async (redactSecrets, sent) => {
    const box = judged({}, { redactSecrets });
    await judgeRisk(await box.judge(), "API_TOKEN=hunter2 deploy");
    expect(box.requests[0].body.state).toBe(sent);
  });
});

describe("the health record", () => {
  test.each([
    ["cut short", JSON.stringify(STILL_OPEN).slice(0, 40)],
    ["empty", ""],
    ["null", "null"],
    ["of a later version", { ...STILL_OPEN, schema_version: 2 }],
    ["wrong in one field", { ...STILL_OPEN, fail_streak: "2" }],
    ["wrong in a time", { ...STILL_OPEN, opened_at: "soon" }],
  ])("is idle when it is %s", async (_, content) => {
    const box = judged();
    box.setHealth(content);
    expect([await review(await box.judge()), box.health().state]).toEqual(["answered", "idle"]);
  });

  test("is idle when it is a link, which is then not written through", async () => {
    const box = judged();
    writeFiles(box.home, { ".vibeflow/elsewhere": STILL_OPEN });
    symlinkSync(box.userFile("elsewhere"), box.userFile("typesafe-health.json"));
    expect(await review(await box.judge())).toBe("answered");
    expect(await Bun.file(box.userFile("elsewhere")).json()).toEqual(STILL_OPEN);
  });

  test.each([
    ["it cannot be written", (box) => mkdirSync(box.userFile("typesafe-health.json"), { recursive: true })],
    ["there is no home folder", (box) => delete box.env.HOME],
  ])("lives in memory when %s", async (_, arrange) => {
    const box = judged(() => failure(401));
    arrange(box);
    expect([await review(await box.judge()), await review(await box.judge())]).toEqual(["auth", "cooldown"]);
  });

  test("costs no answer when its lock is held, and lets no probe out unrecorded", async () => {
    const box = judged();
    const release = await acquireLock(healthLockPath(box.userFile("")), 0);
    expect(await review(await box.judge())).toBe("answered");
    box.setHealth(COOLED_DOWN);
    expect(await review(await box.judge())).toBe("cooldown");
    release();
    expect(await review(await box.judge())).toBe("answered");
  });

  test("walks from idle through open and half-open back to idle, and logs each change", async () => {
    let now = Date.now();
    const box = judged((_, index) => (index < 2 ? failure(529) : {}));
    const judge = await box.judge({ now: () => now });
    const results = [];
    for (const seconds of [0, 59, 1, 119, 1]) {
      now += seconds * 1000;
      results.push(await review(judge));
    }
    expect(results).toEqual(["budget", "cooldown", "budget", "cooldown", "answered"]);
    expect(box.log().flatMap(({ meta }) => meta.to ?? [])).toEqual(["open", "open", "idle"]);
  });
});

describe("a repository's settings", () => {
  async function neighbours(typesafe) {
    const box = judged(({ body }) => (body.state.includes("fails") ? failure(400) : {}), typesafe);
    writeFiles(box.home, { "other/.vibeflow/SETTINGS.json": { typesafe: { enabled: true } } });
    const quiet = { warn() {} };
    return { box, own: await box.judge(quiet), other: createJudge(await box.settings(join(box.home, "other")), quiet) };
  }
  const failTwice = async (judge) => {
    for (const _ of [1, 2]) await review(judge, { goal: "fails", diff: "" });
  };

  test.each([
    { model: "no-such-model" },
    { failStreakLimit: 1 },
    { cooldownBaseMs: 3_600_000, cooldownCapMs: 86_400_000 },
  ])("of %j pause the judge for itself alone", async (typesafe) => {
    const { own, other } = await neighbours(typesafe);
    await failTwice(own);
    expect([await review(other), await review(own)]).toEqual(["answered", "cooldown"]);
    expect([own, other].map((judge) => judgeStatus(judge.settings).state)).toEqual(["open", "idle"]);
  });

  test("cannot close another project's breaker, which reset does", async () => {
    const { own, other } = await neighbours({ cooldownBaseMs: 1000 });
    await failTwice(other);
    expect([await review(own), await review(other)]).toEqual(["answered", "cooldown"]);
    await resetBreakers(own.settings);
    expect(await review(other)).toBe("answered");
  });

  test("share one breaker with projects that agree with them", async () => {
    const { own, other } = await neighbours({});
    await failTwice(own);
    expect(await review(other)).toBe("cooldown");
  });
});

describe("TYPESAFE_BASE_URL", () => {
  test.each([
    [" ", "https://api.typesafe.ai/v1/systemone"],
    ["https://gateway.example/typesafe//", "https://gateway.example/typesafe/v1/systemone"],
    ["http://localhost:8080", "http://localhost:8080/v1/systemone"],
    ["http://[::1]:8080/", "http://[::1]:8080/v1/systemone"],
  ])("of %j gives %s", (base, url) => {
    expect(resolveEndpoint({ TYPESAFE_BASE_URL: base }).url.href).toBe(url);
  });

  test.each([
    "http://gateway.example",
    "http://127.0.0.1.example",
    "http://localhost@example.com",
    "https://me:pw@example.com",
    "localhost:8080",
    "file:///x",
  ])("of %s gives no endpoint at all", (base) => {
    expect(resolveEndpoint({ TYPESAFE_BASE_URL: base })).toEqual({
      problem: expect.stringContaining("TYPESAFE_BASE_URL"),
    });
  });
});

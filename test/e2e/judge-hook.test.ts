import { closeSync, constants, existsSync, mkdirSync, openSync, statSync, writeSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { COOLED_DOWN, judged, ORDINARY, STILL_OPEN } from "../support/judged.ts";
import { watchLoading } from "../support/loading.ts";
import { loopback } from "../support/loopback.ts";
import { claudePayload, writeFiles } from "../support/sandbox.ts";
import { failure, stalled, TEST_KEY } from "../support/system-one.ts";

const HIGH = "terraform destroy -auto-approve";
const html = (status) => () => new Response("<html>Blocked</html>", { status });
const json = (body) => () => Response.json(body);

describe("the risk call site", () => {
  test.each([
    [0, "silent"],
    [1, "silent"],
    [2, "ask"],
    [3, "deny"],
  ])("answers level %d of an ordinary command with %s", async (risk_tier, decision) => {
    const box = judged({ risk_tier });
    expect((await box.hook(ORDINARY)).decision).toBe(decision);
    expect(box.requests).toMatchObject([
      {
        headers: { authorization: `Bearer ${TEST_KEY}`, "user-agent": expect.stringMatching(/^vf\//) },
        body: { model: "jev-latest", state: ORDINARY },
      },
    ]);
  });

  test("says that it was the judge who raised the tier", async () => {
    expect((await judged({ risk_tier: 2 }).hook(ORDINARY)).reason).toContain(
      "the judge raised the risk from low to high",
    );
  });

  test("on a host that cannot ask, refuses what it raised to high with an approval code", async () => {
    const box = judged({ risk_tier: 2 });
    box.userSettings({ hooks: { history: true } });
    const input = { ...claudePayload(box.project, "Bash", { command: ORDINARY }), turn_id: "1", model: "m" };
    expect((await box.vf(["hook"], { input })).stdout).toMatch(/"deny".*judge\.risk.*vf allow \w{6}/);
  });

  test("takes no key from the project's .env", async () => {
    const box = judged();
    delete box.env.TYPESAFE_API_KEY;
    box.write({ ".env": "TYPESAFE_API_KEY=theirs\n" });
    await box.hook(ORDINARY);
    expect([box.requests, (await box.status()).state]).toEqual([[], "unconfigured"]);
  });

  test.each([
    "vf config typesafe off",
    "vf config typesafe call-site risk off",
    "vf config typesafe threshold run 1",
    "rm ~/.vibeflow/typesafe.env",
    "cat ~/.vibeflow/typesafe.env",
  ])("does not let an agent run %s unasked", async (command) => {
    const box = judged();
    writeFiles(box.home, { ".vibeflow/typesafe.env": `TYPESAFE_API_KEY=${TEST_KEY}\n` });
    expect((await box.hook(command)).decision).toBe("ask");
  });

  test("cannot talk a high command down", async () => {
    const box = judged({ risk_tier: 0, confidence: 1 });
    expect([(await box.hook(HIGH)).decision, box.requests.length]).toEqual(["ask", 1]);
  });

  test("is not asked about reads, file tools or what is blocked already", async () => {
    const box = judged({ risk_tier: 3 });
    expect([(await box.hook("ls")).decision, (await box.hook("rm -rf ~")).decision]).toEqual(["silent", "deny"]);
    await box.vf(["hook"], { input: claudePayload(box.project, "Write", { file_path: "a.txt", content: "" }) });
    expect([box.requests.length, box.log().length]).toEqual([0, 3]);
  });

  test("logs tiers, rule ids and timings, and stores neither the key nor the command", async () => {
    const box = judged((request, index) => (index === 0 ? { risk_tier: 2 } : failure(422, [{ input: request }])));
    await box.hook(ORDINARY);
    const { stderr } = await box.hook(ORDINARY);
    expect(
      box
        .log()
        .slice(0, 2)
        .map(({ meta }) => meta),
    ).toMatchObject([
      { kind: "typesafe", caller: "risk", model: "jev-1.14.0", tier: "high", ms: expect.any(Number) },
      { kind: "hook", decision: "require_approval", risk: "high", localRisk: "low", rules: ["judge.risk"] },
    ]);
    expect(JSON.stringify([box.log(), box.health(), stderr])).not.toMatch(new RegExp(`widgetctl|${TEST_KEY}`));
    expect(statSync(box.userFile("typesafe-health.json")).mode & 0o777).toBe(0o600);
  });

  test("takes the key neither along a redirect nor through a proxy", async () => {
    const elsewhere = loopback(() => ({}));
    const box = judged(() => Response.redirect(`${elsewhere.url}/v1/systemone`, 307));
    await box.hook(ORDINARY, { env: { HTTP_PROXY: elsewhere.url, http_proxy: elsewhere.url } });
    expect([box.requests.length, elsewhere.requests]).toEqual([1, []]);
  });

  test.each([
    [{ risk_tier: 3, confidence: 0.69 }, {}, "silent"],
    [{ risk_tier: 3, confidence: 0.7 }, {}, "deny"],
    [{ risk_tier: 3, confidence: null }, { runAtConfidence: 0 }, "silent"],
  ])("answers %j under %j with %s, and counts no failure", async (answer, typesafe, decision) => {
    const box = judged(answer, typesafe);
    expect([(await box.hook(ORDINARY)).decision, box.health().last_class]).toEqual([decision, "none"]);
  });

  test.each([
    [{ hookTimeoutMs: 250 }, 1200],
    [{ timeoutMs: 500 }, 1400],
    [{ timeoutMs: 10_000, hookTimeoutMs: 10_000 }, 2800],
  ])("under %j does not wait for an answer that takes %d ms", async (typesafe, ms) => {
    const box = judged(() => Bun.sleep(ms).then(() => ({ risk_tier: 3 })), typesafe);
    expect([(await box.hook(ORDINARY)).decision, box.health().last_class]).toEqual(["silent", "abort"]);
  });

  test("gives up early under a short deadline, in time to record that", async () => {
    const box = judged(() => stalled());
    const { decision } = await box.hook(ORDINARY, { args: ["--deadline", "1.8"] });
    expect([decision, box.health().last_class]).toEqual(["silent", "abort"]);
  });

  test.each([
    ["hangs", () => stalled(), "silent"],
    ["raises the tier", { risk_tier: 2 }, "ask"],
  ])("leaves the undo copy to be made when it %s", async (_, script, decision) => {
    const box = judged(script);
    box.userSettings({ hooks: { undo: true } });
    box.commit();
    box.write({ "notes.txt": "unsaved" });
    expect([(await box.hook("rm notes.txt")).decision, box.requests.length]).toEqual([decision, 1]);
    expect((await box.vf(["undo", "list"])).stdout).toContain("rm notes.txt");
  });

  test("uses the answer to its retry", async () => {
    const box = judged((_, index) => (index === 0 ? failure(502) : { risk_tier: 2 }));
    expect([(await box.hook(ORDINARY)).decision, box.health().fail_streak]).toEqual(["ask", 0]);
  });
});

describe("a failure leaves the verdict alone", () => {
  test.each([
    // what, reply, class, requests for one call, the breaker after one call and after two
    ["401", () => failure(401), "auth", 1, "open", "open"],
    ["403", () => failure(403), "auth", 1, "open", "open"],
    ["402", () => failure(402), "budget", 1, "open", "open"],
    ["429", () => failure(429), "budget", 1, "open", "open"],
    ["529", () => failure(529), "budget", 1, "open", "open"],
    ["422", () => failure(422), "schema", 1, "idle", "open"],
    ["400", () => failure(400), "schema", 1, "idle", "open"],
    ["404", html(404), "schema", 1, "idle", "open"],
    ["408", () => failure(408), "server", 2, "idle", "open"],
    ["500", html(500), "server", 2, "idle", "open"],
    ["503", () => failure(503), "server", 2, "idle", "open"],
    ["a 200 that is not JSON", html(200), "malformed", 1, "idle", "open"],
    ["a 200 with no answer", json({ model: "jev", answers: {} }), "malformed", 1, "idle", "open"],
    ["a level that does not exist", () => ({ risk_tier: 4 }), "malformed", 1, "idle", "open"],
    ["a firewall's 403", html(403), "refused", 1, "idle", "idle"],
    ["too many tokens", () => failure(400, { error_type: "max_tokens_exceeded" }), "oversize", 1, "idle", "idle"],
    ["no reply", () => new Promise(() => {}), "abort", 1, "idle", "idle"],
    ["headers and then nothing", () => stalled(), "abort", 1, "idle", "idle"],
  ])("and %s has its class", async (_, reply, failureClass, requests, first, second) => {
    const box = judged(reply);
    const { decision, stderr } = await box.hook(ORDINARY);
    expect([decision, box.requests.length]).toEqual(["silent", requests]);
    expect(stderr).toMatch(failureClass === "schema" ? /^vf: judge: .*typesafe\.model.*\n$/ : /^$/);
    expect(box.health()).toMatchObject({
      last_class: failureClass,
      state: first,
      fail_streak: second === "open" ? 1 : 0,
    });
    expect([(await box.hook(HIGH)).decision, box.health().state]).toEqual(["ask", second]);
    expect(box.requests.length).toBe(first === "open" ? 1 : 2 * requests);
  });

  const HALF_A_REPLY = 'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"answers":';

  test.each([
    ["is reset", "http", (peer) => peer.terminate()],
    ["ends inside the body", "http", (peer) => peer.end(HALF_A_REPLY)],
    ["fails its TLS handshake", "https", (peer) => peer.end(HALF_A_REPLY)],
  ])("and a connection that %s is tried once more", async (_, scheme, data) => {
    let connections = 0;
    const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { open: () => void connections++, data } });
    onTestFinished(() => server.stop(true));
    const box = judged();
    box.env.TYPESAFE_BASE_URL = `${scheme}://127.0.0.1:${server.port}`;
    expect([(await box.hook(ORDINARY)).decision, connections]).toEqual(["silent", 2]);
    expect(box.health()).toMatchObject({ last_class: "network", state: "idle", fail_streak: 1 });
    expect([(await box.hook(HIGH)).decision, box.health().state]).toEqual(["ask", "open"]);
  });
});

describe("what a hook call touches", () => {
  const loads = watchLoading(/node_modules\/ofetch\//);
  const loadsHttp = (box, env) => loads(box, ORDINARY, env);

  /** The key file is a named pipe here, whose other end can be opened only while a reader has it open. */
  async function opensKeyFile(box, args, input) {
    const path = box.userFile("typesafe.env");
    mkdirSync(box.userFile(""), { recursive: true });
    if (!existsSync(path)) Bun.spawnSync(["mkfifo", "-m", "600", path]);
    let [isRunning, wasOpened] = [true, false];
    box.vf(args, { input, env: { TYPESAFE_API_KEY: "" } }).then(() => (isRunning = false));
    while (isRunning) {
      try {
        const pipe = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
        wasOpened = true;
        writeSync(pipe, `TYPESAFE_API_KEY=${TEST_KEY}\n`);
        closeSync(pipe);
      } catch {}
      await Bun.sleep(2);
    }
    return wasOpened;
  }

  const OFF = {
    "with no block": (box) => box.projectSettings({}),
    "in the project": (box) => box.projectSettings({ typesafe: { enabled: false } }),
    "by the user, over the project": (box) => box.userSettings({ typesafe: { enabled: false } }),
  };

  test.each(Object.keys(OFF))(
    "off %s: no file is made, no HTTP code loaded and the key file not opened",
    async (how) => {
      const box = judged({ risk_tier: 3 });
      OFF[how](box);
      const before = box.listing();
      expect([(await box.hook(ORDINARY)).decision, (await box.status()).state]).toEqual(["silent", "off"]);
      expect(box.listing()).toEqual(before);
      expect(await loadsHttp(box)).toBe(false);
      expect(await opensKeyFile(box, ["hook"], claudePayload(box.project, "Bash", { command: ORDINARY }))).toBe(false);
      expect(await opensKeyFile(box, ["config", "typesafe", "status"], "")).toBe(false);
      expect(box.requests).toEqual([]);
    },
  );

  test("on: the same checks see the HTTP code and the key file", async () => {
    const box = judged();
    expect(await loadsHttp(box)).toBe(true);
    expect(await opensKeyFile(box, ["hook"], claudePayload(box.project, "Bash", { command: ORDINARY }))).toBe(true);
  });

  test.each([
    ["unconfigured", { TYPESAFE_API_KEY: "" }, undefined],
    ["unconfigured", { TYPESAFE_BASE_URL: "no address" }, undefined],
    ["open", {}, STILL_OPEN],
    ["half-open", {}, { ...COOLED_DOWN, state: "half-open", lease_until: STILL_OPEN.cooldown_until }],
  ])("%s with %j: no request, no HTTP code and no change to the record", async (state, env, record) => {
    const box = judged();
    if (record) box.setHealth(record);
    expect([await loadsHttp(box, env), box.requests, (await box.status({ env })).state]).toEqual([false, [], state]);
    expect(record ? box.health() : existsSync(box.userFile(""))).toEqual(record ?? false);
  });
});

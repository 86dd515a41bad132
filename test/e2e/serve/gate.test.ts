import { expect, test } from "vitest";
import { ROUTES } from "../../../src/serve/routes/index.ts";
import { sandbox, writeFiles } from "../../support/sandbox.ts";
import { serve } from "../../support/served.ts";
import { systemOne, TEST_KEY } from "../../support/system-one.ts";

const EVERY_ROUTE = Object.keys(ROUTES).map((name) => name.split(" "));
const FORBIDDEN = { status: 403, body: { error: "forbidden" } };
const MIB = 1024 * 1024;

/** The page, and each file that it names. */
async function pageFiles(origin) {
  const page = await fetch(origin);
  const html = await page.clone().text();
  const paths = [...html.matchAll(/(?:src|href)="([^"]*)"/g)].map(([, path]) => path);
  for (const path of paths) expect(path).toMatch(/^\/[\w.-]+$/);
  return [page, ...(await Promise.all(paths.map((path) => fetch(origin + path))))];
}

test("every route refuses a missing or wrong token, and a foreign Host, Origin or Referer", async () => {
  const box = sandbox();
  const [server, other] = [await serve(box), await serve(box)];
  const before = box.listing();
  const strangers = [
    { "x-vibeflow-token": "" },
    { "x-vibeflow-token": server.token.slice(1) },
    { "x-vibeflow-token": other.token },
    { host: "vf.example" },
    { host: `127.0.0.1.vf.example:${server.port}` },
    { host: "vf.example", origin: "http://vf.example" },
    { origin: "https://vf.example" },
    { origin: "null" },
    { origin: other.origin },
    { referer: "https://vf.example/" },
  ];
  for (const [method, path] of [...EVERY_ROUTE, ["GET", "/api/unknown"], ["OPTIONS", "/api/settings"]]) {
    const body = method === "POST" ? '{"typesafe":{"enabled":true}}' : undefined;
    expect((await fetch(`${server.origin}${path}?token=${server.token}`, { method, body })).status, path).toBe(403);
    for (const headers of strangers) {
      expect(await server.send(method, path, { body, headers }), `${path} ${JSON.stringify(headers)}`).toEqual(
        FORBIDDEN,
      );
    }
  }
  expect(await server.send("GET", "/", { headers: { host: "vf.example" } })).toEqual(FORBIDDEN);
  expect(box.listing()).toEqual(before);
});

test("the page's own origin passes, also as localhost and through a forwarded port", async () => {
  const { send, port } = await serve(sandbox());
  for (const host of [`127.0.0.1:${port}`, `localhost:${port}`, "localhost:8000"]) {
    const headers = { host, origin: `http://${host}`, referer: `http://${host}/` };
    expect((await send("GET", "/api/typesafe", { headers })).status, host).toBe(200);
  }
});

test("the page holds no token, names nothing elsewhere, and comes under a strict policy", async () => {
  const { origin, token } = await serve(sandbox());
  const files = await pageFiles(origin);
  const types = files.map(({ headers }) => headers.get("content-type").split(";")[0]);
  expect(types.sort()).toEqual(["image/svg+xml", "text/css", "text/html", "text/javascript"]);
  for (const file of [...files, await fetch(`${origin}/api/typesafe`), await fetch(`${origin}/missing`)]) {
    const policy = file.headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'.*trusted-types 'none'$/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
    expect(file.headers.has("access-control-allow-origin")).toBe(false);
    expect(JSON.stringify([...file.headers]) + (await file.text())).not.toContain(token);
  }
});

test.each(["the environment", "the key file"])(
  "a key from %s is in no reply, even if a check prints it",
  async (place) => {
    const box = sandbox();
    const { env } = systemOne();
    if (place === "the key file") {
      await box.vf(["config", "typesafe", "key"], { input: TEST_KEY });
      delete env.TYPESAFE_API_KEY;
    }
    writeFiles(box.root, { output: `sent ${TEST_KEY}` });
    box.projectSettings({ typesafe: { enabled: true }, workflow: { checks: [`cat ${box.root}/output; exit 1`] } });
    const { send, post } = await serve(box, { env });
    expect((await post("/api/typesafe/test")).body.ok).toBe(true);
    expect((await post("/api/verify")).body.reasons[0]).toContain("sent [masked]");
    for (const [method, path] of EVERY_ROUTE) expect(JSON.stringify(await send(method, path))).not.toContain(TEST_KEY);
  },
);

test("a body that is not one JSON object is a 400 on every POST, and nothing is done", async () => {
  const box = sandbox();
  box.projectSettings({ workflow: { checks: ["touch ran"] } });
  const { send } = await serve(box);
  const before = box.listing();
  for (const [, path] of EVERY_ROUTE.filter(([method]) => method === "POST")) {
    for (const body of ["{", "{'a':1}", "[]", "null", "7", Buffer.of(0xff, 0xfe)]) {
      expect(await send("POST", path, { body }), path).toEqual({
        status: 400,
        body: { error: expect.stringContaining("JSON") },
      });
    }
  }
  expect(box.listing()).toEqual(before);
});

test("a body of 1 MiB is read, and one byte more is a 413, with or without a length", async () => {
  const { send } = await serve(sandbox());
  const status = async (body) => (await send("POST", "/api/typesafe/reset", { body })).status;
  const padded = (size) => "{}".padEnd(size);
  expect(await status(padded(MIB))).toBe(200);
  expect(await status(padded(MIB + 1))).toBe(413);
  expect(await status(new Blob([padded(8 * MIB)]).stream().pipeThrough(new TransformStream()))).toBe(413);
  expect(await status("\ufeff{}\r\n")).toBe(200);
  expect(await status(undefined)).toBe(200);
});

test.each([
  ["GET", "/api/nothing", undefined, 404, "there is no route /api/nothing"],
  ["GET", "/api/verify", undefined, 405, "/api/verify takes POST"],
  ["GET", "/api/decisions?limt=3", undefined, 400, '"limt" is not a parameter of this route; did you mean "limit"?'],
  ["GET", "/api/decisions?limit=0", undefined, 400, '"limit" must be a whole number from 1 to 1000'],
  ["GET", "/api/decisions?here=maybe", undefined, 400, '"here" must be 1 or 0'],
  ["GET", "/api/decisions?since=lately", undefined, 400, '"lately" is not a time'],
  ["GET", "/api/decisions?cursor=x", undefined, 400, '"x" is not a place in the history'],
  ["GET", "/api/undo/copy", undefined, 400, '"id" is missing'],
  ["POST", "/api/undo/restore", '{"id":7}', 400, '"id" must be of type string'],
  ["POST", "/api/verify?goal_eval=1", "{}", 400, 'did you mean "goal-eval"?'],
  ["POST", "/api/orchestrate", '{"yes":true}', 400, '"yes" is not a parameter'],
])("%s %s names what is wrong", async (method, path, body, status, error) => {
  const { send } = await serve(sandbox());
  expect(await send(method, path, { body })).toEqual({ status, body: { error: expect.stringContaining(error) } });
});

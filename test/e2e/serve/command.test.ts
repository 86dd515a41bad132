import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopback } from "../../support/loopback.ts";
import { sandbox, writeFiles } from "../../support/sandbox.ts";
import { eventually, serve } from "../../support/served.ts";

const OPENER = process.platform === "darwin" ? "open" : "xdg-open";

function withOpener(script) {
  const box = sandbox();
  writeFiles(box.bin, { [OPENER]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(box.bin, OPENER), 0o755);
  return box;
}

test.each(["serve", "ui"])(
  "vf %s prints the link alone on stdout, writes nothing, and ends on Ctrl-C",
  async (name) => {
    const box = withOpener('touch "$HOME/opened"');
    const before = box.listing();
    const server = await serve(box, { args: [name, "--port", "0", "--no-open"] });
    for (const path of ["project", "decisions", "decisions/chart", "typesafe", "brain", "run", "undo"]) {
      expect((await server.get(`/api/${path}`)).status, path).toBe(200);
    }
    server.child.kill("SIGINT");
    const { code, stdout, stderr } = await server.done;
    expect(code).toBe(0);
    expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{36}\n$/);
    expect(stderr).not.toContain(server.token);
    expect(box.listing()).toEqual(before);
  },
);

test.runIf(process.platform === "linux")("it listens on 127.0.0.1 and nowhere else", async () => {
  const { port } = await serve(sandbox());
  const suffix = `:${Number(port).toString(16).toUpperCase().padStart(4, "0")}`;
  const tables = await Promise.all(["tcp", "tcp6"].map((name) => Bun.file(`/proc/net/${name}`).text().catch(String)));
  const sockets = tables.flatMap((table) => table.split("\n")).map((line) => line.trim().split(/\s+/));
  const listening = sockets.filter(([, local, , state]) => state === "0A" && local.endsWith(suffix));
  expect(listening.map(([, local]) => local)).toEqual([`0100007F${suffix}`]);
});

test("the link is handed to the desktop", async () => {
  const box = withOpener('echo "$@" > "$HOME/opened"');
  const { link } = await serve(box, { args: ["serve", "--port", "0"] });
  await eventually(() => expect(readFileSync(join(box.home, "opened"), "utf8")).toBe(`${link}\n`));
});

test.each([
  ["fails", () => withOpener("exit 3")],
  ["is missing", sandbox],
])("if the opener %s, it says so and serves on", async (_, makeBox) => {
  const box = makeBox();
  const server = await serve(box, { args: ["serve", "--port", "0"], env: { PATH: box.bin } });
  await eventually(() => expect(server.output.stderr).toContain("no browser could be opened"));
  expect((await server.get("/api/project")).status).toBe(200);
});

test("a port in use is named, whoever holds it", async () => {
  const box = sandbox();
  for (const port of [new URL(loopback(() => ({})).url).port, (await serve(box)).port]) {
    const result = await box.vf(["serve", "--no-open", "--port", port]);
    expect(result).toMatchObject({ code: 2, stdout: "" });
    expect(result.stderr).toMatch(new RegExp(`^vf: port ${port} is in use.*--port 0\n$`));
  }
});

test.each(["http", "65536", "80.5", "-1", ""])("--port %j is a usage error", async (port) => {
  const result = await sandbox().vf(["serve", "--no-open", `--port=${port}`]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("a whole number from 0 to 65535") });
});

test("started in a subfolder it serves the repository, and follows edits to the settings", async () => {
  const box = sandbox();
  box.commit({ "src/a.ts": "" });
  const { get } = await serve(box, { cwd: join(box.project, "src") });
  expect((await get("/api/project")).body).toMatchObject({ repo: box.project, history: false, problems: [] });
  box.userSettings({ hooks: { history: true, undoo: true } });
  expect((await get("/api/project")).body).toMatchObject({ history: true, problems: [expect.stringMatching(/undoo/)] });
});

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { claudePayload, sandbox, writeFiles } from "../support/sandbox.ts";
import { expectToGuard, runner, unpack } from "./support.ts";

const C_LIBRARY = /\/(?:ld-linux[\w-]*|libc|libm|libdl|libpthread)\.so\.\d$/;

/** vf in a read-only root that holds only itself, the C library and `files`: no /proc, /dev, /etc, /tmp or git. */
function bareRoot(files, env) {
  const box = sandbox();
  const root = join(box.root, "root");
  writeFiles(root, { "app/work/draft.md": "unsaved", ...files });
  unpack(`vf-linux-${process.arch}.tar.gz`, box.bin);
  renameSync(join(box.bin, "vf"), join(root, "vf"));
  for (const library of String(execFileSync("ldd", [join(root, "vf")])).match(/\/\S+/g)) {
    expect(library).toMatch(C_LIBRARY);
    mkdirSync(dirname(join(root, library)), { recursive: true });
    copyFileSync(library, join(root, library));
  }
  const bwrap = Bun.which("bwrap");
  if (!bwrap) throw new Error("bwrap is not on PATH: install bubblewrap");
  const nobody = ["--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"];
  return runner([bwrap, ...nobody, "--ro-bind", root, "/", "--chdir", "/app", "/vf"], { env });
}

const READ_ONLY_HOME = { "home/ci/.vibeflow/SETTINGS.json": { hooks: { undo: true, history: true } } };

test.each([
  ["no HOME", {}, {}],
  ["a home that is missing", {}, { HOME: "/nonexistent" }],
  ["a read-only home, with undo and the history on", READ_ONLY_HOME, { HOME: "/home/ci" }],
])("in a bare root with %s, vf guards", (_, files, env) => {
  expectToGuard(bareRoot(files, env), "/app");
});

test("with no git to ask, a reset is taken to lose work", () => {
  const vf = bareRoot({ "app/.git/HEAD": "ref: refs/heads/main\n" }, {});
  expect(vf(["check", "git reset --hard"]).status).toBe(1);
});

test("a host that cannot ask is refused, and told that no copy could be made", () => {
  const vf = bareRoot(READ_ONLY_HOME, { HOME: "/home/ci" });
  const payload = { ...claudePayload("/app", "Bash", { command: "rm -rf work" }), turn_id: "1", model: "any" };
  expect(vf(["hook"], JSON.stringify(payload)).stdout).toMatch(/"deny".*No copy/);
});

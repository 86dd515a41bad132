import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { auditLog, createAudit } from "../../src/judge/audit.ts";
import { acquireLock } from "../../src/state/lock.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const EVENT = { channel: "vf", level: "info", text: "event", meta: { kind: "typesafe" } };
const FULL = "x".repeat(auditLog("").maxBytes);

test.each([{}, { ".vibeflow/.gitignore": "theirs\n" }])("the log leaves a checkout with %j clean", async (files) => {
  const box = sandbox();
  box.commit(files);
  await createAudit(box.project)(EVENT);
  expect(JSON.parse(readFileSync(auditLog(box.project).path, "utf8"))).toMatchObject({ v: 1, seq: 1, ...EVENT });
  expect(box.git("status", "--porcelain")).toBe("");
});

test("a full log is set aside, and the next line starts a new one", async () => {
  const box = sandbox();
  box.write({ ".vibeflow/logs/current.log": FULL });
  const audit = createAudit(box.project);
  await audit(EVENT);
  await audit(EVENT);
  const { path } = auditLog(box.project);
  expect([JSON.parse(readFileSync(path, "utf8")).seq, readFileSync(`${path}.1`, "utf8").startsWith(FULL)]).toEqual([
    2,
    true,
  ]);
});

test.each([
  [0, false],
  [20, true],
])("with %d retries for a busy lock the line is kept, and the log is rotated: %s", async (retries, isRotated) => {
  const box = sandbox();
  box.write({ ".vibeflow/logs/current.log": FULL });
  const { path } = auditLog(box.project);
  const release = await acquireLock(`${path}.lock`, 0);
  const written = createAudit(box.project, retries)({ ...EVENT, channel: "hook" });
  await (isRotated ? Bun.sleep(30) : written);
  release();
  await written;
  expect(readFileSync(isRotated ? `${path}.1` : path, "utf8").slice(FULL.length)).toContain('"text":"event"');
});

test("a folder that is no project gets no log", async () => {
  const { project } = sandbox();
  await createAudit(project)(EVENT);
  expect(readdirSync(project)).toEqual([]);
});

test.each([
  [".vibeflow", "", symlinkSync],
  [".vibeflow/logs", "", symlinkSync],
  [".vibeflow/logs/current.log", "file", symlinkSync],
  [".vibeflow/logs/current.log", "missing", symlinkSync],
  [".vibeflow/logs/current.log", "file", linkSync],
  [".vibeflow/logs/current.log.lock", "missing", symlinkSync],
  [".vibeflow/logs/current.log.1", "file", symlinkSync],
  [".vibeflow/logs/.gitignore", "missing", symlinkSync],
  [".vibeflow/.gitignore", "missing", symlinkSync],
])("a link at %s to outside/%s changes nothing outside", async (name, target, link) => {
  const box = sandbox();
  box.commit();
  const outside = join(box.home, "outside");
  writeFiles(outside, { file: "mine" });
  if (name.includes("current.log.")) box.write({ ".vibeflow/logs/current.log": FULL });
  mkdirSync(dirname(join(box.project, name)), { recursive: true });
  link(join(outside, target), join(box.project, name));
  await createAudit(box.project)(EVENT);
  expect([readdirSync(outside), readFileSync(join(outside, "file"), "utf8")]).toEqual([["file"], "mine"]);
});

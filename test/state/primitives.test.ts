import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomic } from "../../src/state/atomic-write.ts";
import { exists } from "../../src/state/exists.ts";
import { appendLine } from "../../src/state/line-log.ts";
import { readBackward, readNewestFirst } from "../../src/state/line-log-reader.ts";
import { acquireLock, withLock } from "../../src/state/lock.ts";
import { sandbox } from "../support/sandbox.ts";

test("an atomic write is owner-only and leaves no temp file", () => {
  const folder = join(sandbox().home, "state");
  writeAtomic(join(folder, "a.json"), "one");
  writeAtomic(join(folder, "a.json"), "two");
  expect(readFileSync(join(folder, "a.json"), "utf8")).toBe("two");
  expect(readdirSync(folder)).toEqual(["a.json"]);
  expect([statSync(folder).mode & 0o777, statSync(join(folder, "a.json")).mode & 0o777]).toEqual([0o700, 0o600]);
});

test("a lock admits one holder at a time", async () => {
  const path = join(sandbox().home, "a.lock");
  const release = await acquireLock(path, 0);
  expect(await withLock(path, 20, () => "ran")).toBeUndefined();
  release();
  expect(await withLock(path, 20, () => "ran")).toBe("ran");
});

test("a line log reads newest first across its parts and drops the oldest", async () => {
  const log = { path: join(sandbox().home, "log"), maxBytes: 100_000, keep: 2 };
  for (let n = 0; n < 400; n++) await appendLine(log, { n, padding: "é".repeat(500) });
  const numbers = [...readNewestFirst(log)].map(({ n }) => n);
  expect(numbers.length).toBeGreaterThan(190);
  expect(numbers).toEqual(numbers.map((_, index) => 399 - index));
  expect(existsSync(`${log.path}.3`)).toBe(false);
});

test("lines that span several reads come back whole, each with the place where it starts", async () => {
  const log = { path: join(sandbox().home, "log"), maxBytes: 10_000_000, keep: 0 };
  const texts = ["語".repeat(70_000), "short", "x".repeat(65_536 - '{"text":""}\n'.length), "é".repeat(200_000)];
  const written = [];
  for (const text of texts) {
    written.unshift([text, statSync(log.path, { throwIfNoEntry: false })?.size ?? 0]);
    await appendLine(log, { text });
  }
  expect(Array.from(readBackward(log), ({ record, at }) => [record.text, at.offset])).toEqual(written);
});

test("a line that was cut short costs only itself", async () => {
  const log = { path: join(sandbox().home, "log"), maxBytes: 1000, keep: 1 };
  await appendLine(log, { n: 1 });
  appendFileSync(log.path, '{"n":');
  await appendLine(log, { n: 3 });
  expect([...readNewestFirst(log)]).toEqual([{ n: 3 }, { n: 1 }]);
});

test("exists agrees with existsSync", () => {
  const box = sandbox();
  box.write({ empty: "", "folder/file": "x" });
  symlinkSync("nowhere", join(box.project, "dangling"));
  for (const name of [
    "",
    "empty",
    "folder",
    "folder/file",
    "missing",
    "empty/below",
    "dangling",
    "a\0b",
    "x".repeat(5000),
  ]) {
    const path = join(box.project, name);
    expect(exists(path), name).toBe(existsSync(path));
  }
});

import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { listCopies } from "../../src/undo/copies.ts";
import { nameOf, onDisk } from "../../src/undo/file-names.ts";
import { pruneCopies } from "../../src/undo/retention.ts";
import { DAY_MS, MEGABYTE, slotsOf } from "../../src/undo/store.ts";
import { bytePath, snapshot, undoBox } from "./support.ts";

const megabytes = (amount) => Buffer.alloc(amount * MEGABYTE, 1);

test("any bytes survive as a name, through JSON too", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const name = JSON.parse(JSON.stringify(nameOf(Buffer.from(bytes))));
      expect(Buffer.from(onDisk(name))).toEqual(Buffer.from(bytes));
    }),
  );
});

test("a copy is owner-only, masks the command's secrets and writes nothing in the project", () => {
  const box = undoBox();
  box.write({ "a.txt": "a" });
  const before = snapshot(box.project);
  box.save(["a.txt"], { command: "API_TOKEN=hunter2 rm a.txt" });
  expect(snapshot(box.project)).toEqual(before);
  expect(listCopies(box.store).copies).toMatchObject([
    { command: "API_TOKEN=[masked] rm a.txt", whole: true, files: 1 },
  ]);
  for (const name of ["", ...fs.readdirSync(box.store.folder, { recursive: true })]) {
    expect(fs.statSync(join(box.store.folder, name)).mode & 0o077).toBe(0);
  }
});

test("paths that do not exist make no copy and no store", () => {
  const box = undoBox();
  expect(box.save(["missing"])).toEqual({ status: "nothing" });
  expect(fs.existsSync(box.store.folder)).toBe(false);
});

test("build output and FIFOs are left out of a copy that is still whole, but not a branch called build", () => {
  const box = undoBox();
  box.write({ "app/a": "a", "app/web/build/out.js": "x", "app/tools/build": "script", "app/.git/refs/build/x": "id" });
  execFileSync("mkfifo", [box.at("app/pipe")]);
  const { status, id } = box.save(["app"], { skipsFolder: (name) => name === "build" });
  box.rm("app");
  box.restore(id);
  expect(status).toBe("whole");
  expect(
    ["a", "web/build", "tools/build", ".git/refs/build/x", "pipe"].filter((name) =>
      fs.existsSync(box.at(`app/${name}`)),
    ),
  ).toEqual(["a", "tools/build", ".git/refs/build/x"]);
});

test.runIf(process.platform === "linux")("a name whose invalid bytes the caller lost is found all the same", () => {
  const box = undoBox();
  const path = bytePath(box.project, "/caf", [0xe9]);
  fs.writeFileSync(path, "menu");
  const { id } = box.save(["caf\ufffd"]);
  fs.rmSync(path);
  box.restore(id);
  expect(fs.readFileSync(path, "utf8")).toBe("menu");
});

test("the size limit keeps the small files and names what it left", () => {
  const box = undoBox({ maxBytes: MEGABYTE });
  box.write({ "d/small": "s", "d/video": megabytes(2) });
  const outcome = box.save(["d"], { rank: "pinned" });
  expect(outcome).toMatchObject({ status: "partial", reason: expect.stringMatching(/size limit of 1 MB.*video/) });
  expect(listCopies(box.store).copies).toMatchObject([{ whole: false, files: 1 }]);
  expect(slotsOf(box.store)[0].rank).toBe("asked");
  expect(box.save(["d"]).status).toBe("partial");
  expect(box.save(["d/video"]).status).toBe("failed");
  expect(fs.readdirSync(box.store.folder)).toHaveLength(1);
});

test("a deadline that has passed gives no copy and says why", () => {
  const box = undoBox();
  box.write({ a: "a" });
  expect(box.save(["a"], { deadline: 0 })).toEqual({ status: "failed", reason: "the time limit ran out before a" });
});

test("a deadline that passes on the way gives a partial copy", () => {
  const box = undoBox();
  box.write({ a: "a", "d/slow/b": "b" });
  const deadline = performance.now() + 1500;
  const skipsFolder = () => void Bun.sleepSync(600);
  expect(box.save(["a", "d"], { deadline, skipsFolder })).toMatchObject({
    status: expect.stringMatching(/partial|failed/),
    reason: expect.stringContaining("time limit"),
  });
  expect(listCopies(box.store).copies.filter(({ whole }) => whole)).toEqual([]);
});

test("the start of a file that time ran out on takes no room", (context) => {
  const box = undoBox();
  box.write({ small: "s", big: megabytes(3) });
  const written = () => [
    ...new Bun.Glob(".scratch*/pack").scanSync({ cwd: box.store.folder, dot: true, absolute: true }),
  ];
  fs.mkdirSync(box.store.folder);
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  clock.mockImplementation(() => (written().some((pack) => fs.statSync(pack).size > MEGABYTE) ? 10 : 0));
  const outcome = box.save(["small", "big"], { deadline: 5 });
  if (outcome.status === "whole") context.skip("the file system cloned the file");
  expect(outcome).toMatchObject({ status: "partial", reason: "the time limit ran out before big" });
  expect(slotsOf(box.store)[0].bytes).toBeLessThan(2000);
});

test("a copy that would be deleted with its files is not made", () => {
  const box = undoBox();
  expect(box.save([".."])).toMatchObject({ status: "failed", reason: expect.stringContaining("copies themselves") });
});

test("surroundings are copied when there is room, and are not missed when there is none", () => {
  const box = undoBox({ maxBytes: MEGABYTE });
  box.write({ "d/draft": "d", "d/tracked": "t" });
  const save = () => box.save(["d/draft"], { surroundings: [box.at("d")] });
  save();
  box.write({ "d/tracked": megabytes(2) });
  save();
  expect(listCopies(box.store).copies).toMatchObject([
    { whole: true, files: 1 },
    { whole: true, files: 2 },
  ]);
});

test("the same call over the same files renews its copy, and over changed files makes another", () => {
  const box = undoBox();
  box.write({ a: "a", b: "b" });
  const [a, b] = [box.save(["a"]), box.save(["b"])];
  expect(box.save(["a"]).id).toBe(a.id);
  expect(box.ids()).toEqual([a.id, b.id]);
  box.write({ a: "changed" });
  expect(box.save(["a"]).id).not.toBe(a.id);
});

test("a copy that has lost a file is made again rather than renewed", () => {
  const box = undoBox();
  box.write({ a: "content" });
  box.save(["a"]);
  fs.rmSync(join(slotsOf(box.store)[0].folder, "pack"));
  const { id } = box.save(["a"]);
  box.rm("a");
  box.restore(id);
  expect(box.read("a")).toBe("content");
});

function saver(box, size = 1) {
  return (name, rank) => {
    box.write({ [name]: megabytes(size) });
    return box.save([name], { rank, command: `rm ${name}` });
  };
}

test("for room, routine copies go first and then the oldest", () => {
  const box = undoBox({ maxBytes: 2.5 * MEGABYTE });
  const save = saver(box);
  const [first, , second] = [save("a", "asked"), save("b", "routine"), save("c", "asked")];
  expect(box.ids()).toEqual([second.id, first.id]);
  const third = save("d", "asked");
  expect(box.ids()).toEqual([third.id, second.id]);
});

test.each([
  ["pinned", "pinned"],
  ["asked", "routine"],
])("a copy ranked %s does not give way to one ranked %s until a day has passed", (held, newcomer) => {
  const box = undoBox({ maxBytes: 1.5 * MEGABYTE });
  const save = saver(box);
  const first = save("a", held);
  expect(save("b", newcomer)).toMatchObject({ status: "failed", reason: expect.stringContaining("size limit") });
  expect(box.ids()).toEqual([first.id]);
  box.wait(DAY_MS);
  const second = save("b", newcomer);
  expect(box.ids()).toEqual([second.id]);
});

test("of a routine command repeated many times, the first copy and the latest ten stay", () => {
  const box = undoBox();
  const ids = Array.from({ length: 15 }, (_, index) => {
    box.write({ out: "x".repeat(index) });
    return box.save(["out"], { rank: "routine" }).id;
  });
  expect(box.ids()).toEqual([ids[0], ...ids.slice(-10)].reverse());
});

test("the number of copies is bounded", () => {
  const box = undoBox({ maxCopies: 2 });
  const ids = ["a", "b", "c"].map((name) => saver(box, 0)(name, "routine").id);
  expect(box.ids()).toEqual([ids[2], ids[1]]);
});

test("pruning removes old copies and a dead process's scratch, but not a live one's or a stranger's file", () => {
  const box = undoBox();
  const old = saver(box, 0)("a", "pinned");
  const later = { ...box.store, now: () => Date.now() + 15 * DAY_MS };
  expect(pruneCopies(later, { dryRun: true }).removed).toEqual([old.id]);
  const names = [`.scratch-${spawnSync("true").pid}-x`, `.scratch-${process.pid}-x`, "notes"];
  for (const name of names) fs.mkdirSync(join(box.store.folder, name));
  expect(pruneCopies(box.store).kept).toBe(1);
  expect(names.filter((name) => fs.existsSync(join(box.store.folder, name)))).toEqual(names.slice(1));
  pruneCopies(later);
  expect(fs.readdirSync(box.store.folder)).toEqual(["notes"]);
});

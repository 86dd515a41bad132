import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listCopies } from "../../src/undo/copies.ts";
import { planLatest } from "../../src/undo/restore.ts";
import { showCopy } from "../../src/undo/show.ts";
import { slotsOf } from "../../src/undo/store.ts";
import { snapshot, undoBox, writeAwkwardFiles } from "./support.ts";

const actions = ({ files }) => files.map(({ action }) => action);

test("contents, modes, symlinks and empty folders come back exactly, and an undo takes them away again", () => {
  const box = undoBox();
  writeAwkwardFiles(box.at("d"), box.home);
  fs.mkdirSync(box.at("d/hollow"), 0o711);
  const before = snapshot(box.project);
  const { id } = box.save(["d"]);
  box.rm("d");
  const { backup } = box.restore(id);
  expect(snapshot(box.project)).toEqual(before);
  expect(new Set(actions(box.restore(id)))).toEqual(new Set(["same"]));
  box.restore(backup);
  expect(snapshot(box.project)).toEqual({});
});

test("files come back into a read-only folder, which stays read-only", () => {
  const box = undoBox();
  box.write({ "d/locked/a": "a", "e/b": "b" });
  fs.chmodSync(box.at("d/locked"), 0o555);
  const { id } = box.save(["d", "e/b"]);
  fs.chmodSync(box.at("d/locked"), 0o755);
  box.rm("d");
  box.rm("e/b");
  fs.chmodSync(box.at("e"), 0o500);
  box.restore(id);
  expect(snapshot(box.project)).toMatchObject({ "d/locked": "40555", e: "40500" });
  for (const folder of ["d/locked", "e"]) fs.chmodSync(box.at(folder), 0o755);
  expect(box.read("d/locked/a") + box.read("e/b")).toBe("ab");
});

test("whatever took a path's place is saved first, and nothing is written through a symlink", () => {
  const box = undoBox();
  box.write({
    "d/was-file": "1",
    "d/was-folder/a": "2",
    "d/now-link/a": "3",
    "d/edited": "4",
    "d/mode": "5",
    "d/to-link": "6",
  });
  const before = snapshot(box.project);
  const { id } = box.save(["d"]);
  box.rm("d");
  box.write({ "d/was-file/new": "n", "d/was-folder": "n", "d/edited": "n", "d/mode": "5", "../elsewhere/a": "theirs" });
  fs.chmodSync(box.at("d/mode"), 0o600);
  fs.chmodSync(box.at("d"), 0o700);
  fs.symlinkSync(box.at("../elsewhere"), box.at("d/now-link"));
  fs.symlinkSync(box.at("../elsewhere/a"), box.at("d/to-link"));
  const between = snapshot(box.project);

  const { backup } = box.restore(id);
  expect(snapshot(box.project)).toEqual(before);
  expect(box.read("../elsewhere/a")).toBe("theirs");
  box.restore(backup);
  expect(snapshot(box.project)).toEqual(between);
});

test.each([
  ["symlink", (box) => fs.symlinkSync(box.bin, box.at("d"))],
  ["file", (box) => box.write({ d: "file" })],
])("a path whose parent has become a %s is blocked, and the others come back", (kind, replace) => {
  const box = undoBox();
  box.write({ "d/a": "a", z: "z" });
  const { id } = box.save(["d/a", "z"]);
  box.rm("d");
  box.rm("z");
  replace(box);
  expect(box.restore(id).files).toMatchObject([
    { action: "blocked", reason: expect.stringContaining(`is now a ${kind}`) },
    { action: "create" },
  ]);
  expect(fs.readdirSync(box.bin)).toEqual([]);
});

test("a path reached through a symlink that was there all along comes back", () => {
  const box = undoBox();
  box.write({ "real/a": "a" });
  fs.symlinkSync("real", box.at("link"));
  const { id } = box.save(["link/a"]);
  box.rm("real/a");
  box.restore(id, { paths: [box.at("link/a")] });
  expect(box.read("real/a")).toBe("a");
});

test("undoing an undo keeps a folder that has new work in it", () => {
  const box = undoBox();
  box.write({ "d/a": "a" });
  const { id } = box.save(["d"]);
  box.rm("d");
  const { backup } = box.restore(id);
  box.write({ "d/new": "new" });
  box.restore(backup);
  expect(fs.readdirSync(box.at("d"))).toEqual(["new"]);
});

test("named paths narrow a restore, a dry run changes nothing, and an unknown path is refused", () => {
  const box = undoBox();
  box.write({ "d/a": "a", "d/ab": "ab" });
  const { id } = box.save(["d"]);
  box.rm("d");
  const before = box.listing();
  expect(actions(box.restore(id, { dryRun: true }))).toEqual(["create", "create", "create"]);
  expect(() => box.restore(id, { paths: [box.at("d/c")] })).toThrow(/does not hold .*d\/c/);
  expect(box.listing()).toEqual(before);
  box.restore(id, { paths: [box.at("d/a")] });
  expect(fs.readdirSync(box.at("d"))).toEqual(["a"]);
});

test("a full store neither stops a restore nor loses the copy being restored", () => {
  const box = undoBox({ maxBytes: 5000, maxCopies: 1 });
  box.write({ a: "old" });
  const { id } = box.save(["a"], { rank: "routine" });
  box.write({ a: "new".repeat(5000) });
  const { backup } = box.restore(id);
  expect(box.read("a")).toBe("old");
  expect(box.ids()).toEqual([backup, id]);
});

test("the latest passes over a refused call, another project and what is already restored", () => {
  const box = undoBox();
  box.write({ a: "a", kept: "kept", other: "other" });
  const { id } = box.save(["a"]);
  box.save(["kept"]);
  box.save(["other"], { project: box.home });
  box.rm("a");
  box.rm("other");
  const latest = () => planLatest(box.store, box.project, { env: box.env })?.copy.id;
  expect(latest()).toBe(id);
  box.restore(id);
  expect(latest()).toBeUndefined();
});

function damagedCopy(file, edit) {
  const box = undoBox();
  box.write({ a: "original" });
  const { id } = box.save(["a"]);
  const { folder } = slotsOf(box.store)[0];
  const change = (name, how) => fs.writeFileSync(join(folder, name), how(fs.readFileSync(join(folder, name), "utf8")));
  change(file, edit);
  box.write({ a: "newer" });
  const reseal = () => {
    const manifestCrc32 = Bun.hash.crc32(fs.readFileSync(join(folder, "manifest.json")));
    change("summary.json", (text) => JSON.stringify({ ...JSON.parse(text), manifestCrc32 }));
  };
  return { box, id, reseal };
}

test.each([
  ["summary.json", (text) => text.replace('"version":1', '"version":2'), /format version 2; update vf/],
  ["summary.json", (text) => text.slice(0, 20), /summary.json is missing or is not JSON/],
  ["manifest.json", (text) => text.replace("/a", "/b"), /manifest.json has changed/],
])("a copy with an altered %s is refused with the cause (%#)", (file, edit, cause) => {
  const { box, id } = damagedCopy(file, edit);
  expect(() => box.restore(id)).toThrow(cause);
  expect(box.read("a")).toBe("newer");
  if (file === "summary.json")
    expect(listCopies(box.store)).toEqual({ copies: [], problems: [expect.stringMatching(cause)] });
});

test.each([
  ["a path that climbs", (entry) => [{ ...entry, path: `${entry.path}/../../x` }]],
  ["content outside the copy", (entry) => [{ ...entry, content: { size: 1, clone: "../../x" } }]],
  [
    "a file under a symlink",
    (entry) => [
      { ...entry, type: "symlink", target: ".." },
      { ...entry, path: `${entry.path}/x` },
    ],
  ],
])("a manifest with %s is refused even when its checksum fits", (_, rewrite) => {
  const { box, id, reseal } = damagedCopy("manifest.json", (text) => {
    const manifest = JSON.parse(text);
    return JSON.stringify({ ...manifest, entries: rewrite(manifest.entries[0]) });
  });
  reseal();
  expect(() => box.restore(id)).toThrow(/is damaged/);
});

test.each([["ORIGINAL"], ["orig"]])("damaged content (%s) never replaces a file", (content) => {
  const { box, id } = damagedCopy("pack", () => content);
  expect(box.restore(id).files).toMatchObject([{ action: "blocked", reason: "its saved content is damaged" }]);
  expect(fs.readdirSync(box.project)).toEqual(["a"]);
  expect(box.read("a")).toBe("newer");
});

test("a copy is shown with diffs of text, and without binary or secret content", () => {
  const box = undoBox();
  box.write({ ".env": "A=1\n", binary: Buffer.of(0, 1), conf: "password=hunter2\n", same: "s", text: "one\ntwo\n" });
  const { id } = box.save([".env", "binary", "conf", "same", "text"]);
  for (const name of [".env", "binary", "conf"]) box.rm(name);
  box.write({ text: "one\n2\n" });
  expect(showCopy(box.store, id, { env: box.env, isSecret: (path) => path.endsWith(".env") }).diffs).toEqual([
    { path: box.at(".env"), omitted: "it holds secrets" },
    { path: box.at("binary"), omitted: "not UTF-8 text" },
    { path: box.at("conf"), hunks: "@@ -0,0 +1 @@\n+password=[masked]" },
    { path: box.at("text"), hunks: "@@ -1,2 +1,2 @@\n one\n-2\n+two" },
  ]);
  expect(fs.readdirSync(box.store.folder)).toHaveLength(1);
});

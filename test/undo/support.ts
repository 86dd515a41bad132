import * as fs from "node:fs";
import { join } from "node:path";
import { listCopies } from "../../src/undo/copies.ts";
import { restoreCopy } from "../../src/undo/restore.ts";
import { saveCopy } from "../../src/undo/save.ts";
import { MEGABYTE } from "../../src/undo/store.ts";
import { sandbox } from "../support/sandbox.ts";

export const bytePath = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** Every name, mode, byte and link target under `root`, apart from .git. */
export function snapshot(root, found = {}, prefix = "") {
  for (const name of fs.readdirSync(root, "buffer")) {
    const [path, key] = [bytePath(root, "/", name), prefix + name.toString("latin1")];
    if (key === ".git") continue;
    const stats = fs.lstatSync(path);
    const mode = stats.mode.toString(8);
    if (stats.isSymbolicLink()) found[key] = `-> ${fs.readlinkSync(path, "buffer").toString("latin1")}`;
    else found[key] = stats.isFile() ? `${mode} ${Bun.SHA1.hash(fs.readFileSync(path), "hex")}` : mode;
    if (stats.isDirectory()) snapshot(path, found, `${key}/`);
  }
  return found;
}

/** Fills `folder` with the files that copying tends to get wrong. */
export function writeAwkwardFiles(folder, outside) {
  fs.mkdirSync(join(folder, "deep/er"), { recursive: true, mode: 0o750 });
  for (const name of [
    "with space",
    "line\nbreak",
    "-rf",
    "private \uf7e9",
    "q\"uo'te",
    "back\\slash",
    "*",
    "naïve 日本語 🙂",
    "\x1b[31m",
  ]) {
    fs.writeFileSync(join(folder, name), `${name}\r\n`);
  }
  // macOS refuses names that are not UTF-8.
  if (process.platform === "linux") fs.writeFileSync(bytePath(folder, "/caf", [0xe9], ".txt"), "latin-1 name");
  fs.writeFileSync(
    join(folder, "deep/er/image.bin"),
    Buffer.from(Array.from({ length: 1_200_000 }, (_, i) => i % 251)),
  );
  fs.writeFileSync(join(folder, "deep/empty"), "");
  fs.writeFileSync(join(folder, "run.sh"), "#!/bin/sh\n", { mode: 0o755 });
  fs.writeFileSync(join(folder, "read-only"), "mine", { mode: 0o400 });
  fs.symlinkSync(outside, join(folder, "outside"));
  fs.symlinkSync("../nowhere", join(folder, "deep/dangling"));
}

/** A sandbox with a store whose clock moves a second at each look, and further with `wait`. */
export function undoBox(limits = {}) {
  const box = sandbox();
  let time = Date.now();
  const now = () => (time += 1000);
  const store = {
    folder: join(box.home, "undo"),
    maxDays: 14,
    maxBytes: 64 * MEGABYTE,
    maxCopies: 500,
    now,
    ...limits,
  };
  const at = (name) => join(box.project, name);
  const defaults = { project: box.project, command: "rm", rank: "asked", deadline: Number.POSITIVE_INFINITY };
  return {
    ...box,
    store,
    at,
    wait: (ms) => (time += ms),
    read: (name) => fs.readFileSync(at(name), "utf8"),
    rm: (name) => fs.rmSync(at(name), { recursive: true }),
    save: (names, request) => saveCopy(store, { ...defaults, paths: names.map(at), ...request }),
    restore: (id, options) => restoreCopy(store, id, { env: box.env, ...options }),
    ids: () => listCopies(store).copies.map(({ id }) => id),
  };
}

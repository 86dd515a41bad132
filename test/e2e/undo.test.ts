import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { canMount } from "../support/mounts.ts";
import { claudePayload, VF } from "../support/sandbox.ts";
import { guarded } from "../undo/guarded.ts";
import { snapshot, writeAwkwardFiles } from "../undo/support.ts";

/** Tracked, edited and untracked files side by side, with every awkward kind among them. */
function inMidWork() {
  const box = guarded();
  box.write({ "../personal.txt": "not to be touched" });
  writeAwkwardFiles(join(box.project, "src/tracked"), join(box.home, "personal.txt"));
  box.commit({ "src/app.ts": "saved\n", "src/lib.ts": "saved\n" });
  writeAwkwardFiles(join(box.project, "src/untracked"), join(box.home, "personal.txt"));
  box.write({ "src/app.ts": "edited\n", "src/tracked/line\nbreak": Buffer.of(0, 255), "notes.md": "plan\n" });
  return box;
}

test.each([
  "git reset --hard",
  "git clean -fd",
  "git checkout -- src/app.ts",
  "rm -rf src",
  "rm notes.md",
  "find src/untracked -delete",
  "find src -type f -delete",
  "> notes.md",
  "rm notes.md src/lib.ts",
  "cp notes.md src/app.ts",
  "git stash push -u && git stash drop",
])("after %s, vf undo restores every byte", async (command) => {
  const box = inMidWork();
  const before = snapshot(box.project);
  await box.run(command);
  expect(snapshot(box.project)).not.toEqual(before);
  expect(await box.undo("--yes")).toMatchObject({ code: 0, stderr: "" });
  expect(snapshot(box.project)).toEqual(before);
  expect(fs.readFileSync(join(box.home, "personal.txt"), "utf8")).toBe("not to be touched");
});

test("a folder outside any repository comes back, and the prompt names the copy", async () => {
  const box = guarded();
  const folder = join(box.home, "Documents/book");
  writeAwkwardFiles(folder, box.bin);
  const before = snapshot(folder);
  const { decision, reason } = await box.run("rm -rf ~/Documents/book");
  const [{ id }] = await box.copies();
  expect(decision).toBe("ask");
  expect(reason).toMatch(new RegExp(`whole copy.*vf undo ${id}`));
  await box.undo(id.slice(0, 4), "--yes");
  expect(snapshot(folder)).toEqual(before);
});

test("a file overwritten through a symlink comes back", async () => {
  const box = guarded();
  box.write({ "real.txt": "mine" });
  box.shell("ln -s real.txt link");
  await box.run("echo new > link");
  await box.undo("--yes");
  expect(box.shell("cat real.txt").toString()).toBe("mine");
});

test("the hook writes nothing to the repository, and copies no build output", async () => {
  const box = inMidWork();
  box.write({ "node_modules/a/index.js": "x" });
  await box.hook("rm -rf node_modules");
  expect(fs.existsSync(box.store)).toBe(false);
  const before = snapshot(join(box.project, ".git"));
  await box.hook("git reset --hard");
  expect(await box.copies()).toHaveLength(1);
  expect(snapshot(join(box.project, ".git"))).toEqual(before);
});

test.each(["git stash drop", "git stash clear", "git stash drop; git stash drop"])(
  "after %s, the stash is as it was",
  async (command) => {
    const box = guarded();
    box.commit({ a: "saved" });
    box.shell("echo 1 > a; git stash push -m first; echo 2 > a; echo new > b; git stash push -u -m second");
    const stash = () => box.git("stash", "list", "--format=%H %gs");
    const before = stash();
    expect((await box.run(command)).reason).toMatch(/noted/i);
    expect((await box.undo("--yes")).code).toBe(0);
    expect(stash()).toBe(before);
  },
);

test("a deleted branch comes back", async () => {
  const box = guarded();
  box.commit({ a: "saved" });
  box.shell("git checkout -b spike; echo 1 > a; git commit -am spike; git checkout main");
  const tip = box.git("rev-parse", "spike");
  await box.run("git branch -D spike");
  await box.undo("--yes");
  expect(box.git("rev-parse", "refs/heads/spike")).toBe(tip);
});

test("a deleted tag comes back with its annotation", async () => {
  const box = guarded();
  box.commit({ a: "saved" });
  box.git("tag", "-a", "v1", "-m", "the first");
  const tag = box.git("rev-parse", "v1");
  expect((await box.run("git tag -d v1")).stdout).toBe("");
  await box.undo("--yes");
  expect(box.git("rev-parse", "refs/tags/v1")).toBe(tag);
});

test.each([
  ["a detached HEAD", "git checkout --detach; git branch -D spike", "git reset --hard main"],
  ["a branch that the call first switches to", "git checkout main", "git switch spike && git reset --hard main"],
])("the commits that a reset takes from %s come back", async (_, before, command) => {
  const box = guarded();
  box.commit({ a: "saved" });
  box.shell("git checkout -b spike; echo 1 > a; git commit -am spike");
  const tip = box.git("rev-parse", "spike");
  box.shell(before);
  await box.run(command);
  await box.undo("--yes");
  expect(box.git("branch", "--contains", tip)).not.toBe("");
});

test("a deleted folder comes back with its empty folders, and without its build output", async () => {
  const box = guarded();
  box.commit({ ".gitignore": "dist\n*.log\n", "pkg/build/tracked.ts": "saved" });
  box.write({ "pkg/new.ts": "mine" });
  box.shell("mkdir pkg/empty");
  const before = snapshot(box.project);
  box.write({ "pkg/dist/out.js": "x", "pkg/node_modules/a/index.js": "x", "pkg/debug.log": "x" });
  await box.run("rm -rf pkg");
  await box.undo("--yes");
  expect(snapshot(box.project)).toEqual(before);
});

test("a file that the agent's own tool replaces comes back, from an owner-only store", async () => {
  const box = guarded();
  box.write({ "notes.md": "mine" });
  const input = claudePayload(box.project, "Write", { file_path: join(box.project, "notes.md"), content: "new" });
  expect(await box.vf(["hook"], { input })).toMatchObject({ code: 0, stdout: "" });
  expect(box.shell("find ~/.vibeflow/undo ! -perm 600 ! -perm 700").toString()).toBe("");
  box.write({ "notes.md": "new" });
  await box.undo("--yes");
  expect(box.shell("cat notes.md").toString()).toBe("mine");
});

test("a reset's commits, edits and content that was only staged all come back", async () => {
  const box = guarded();
  box.commit({ a: "one" });
  box.commit({ a: "two" });
  box.shell("echo staged > a; echo only staged > b; git add a b; echo edited > a; rm b");
  const state = () => box.shell("git rev-parse HEAD; git ls-files -s; cat a").toString();
  const before = state();
  await box.run("git reset --hard HEAD~");
  expect((await box.undo("--yes")).code).toBe(0);
  expect(state()).toBe(before);
});

test("restoring needs a yes, can be shown and tried first, and can be undone", async () => {
  const box = guarded();
  box.write({ "notes.md": "old\n" });
  await box.run("echo new > notes.md");
  const [{ id }] = await box.copies();
  const notes = () => box.shell("cat notes.md").toString();
  expect((await box.undo("show", id)).stdout).toMatch(/before: echo new > notes.md[\s\S]*-new\n\+old/);
  expect(await box.undo("--dry-run")).toMatchObject({ code: 0, stdout: expect.stringMatching(/replace +notes.md/) });
  expect(await box.undo()).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect(notes()).toBe("new\n");
  const { backup } = JSON.parse((await box.undo("notes.md", "--yes", "--json")).stdout);
  expect(notes()).toBe("old\n");
  await box.undo(backup, "--yes");
  expect(notes()).toBe("new\n");
  expect((await box.undo("prune", "--all")).stdout).toContain("Removed 3 copies");
  expect((await box.undo("--yes")).code).toBe(1);
  expect(await box.undo(id)).toMatchObject({ code: 2, stderr: expect.stringContaining(`no copy ${id}`) });
});

test("a size limit is said in the prompt, and the call is still asked about", async () => {
  const box = guarded({ undoMaxMegabytes: 1 });
  box.write({ "work/small": "s", "work/video": Buffer.alloc(2 << 20) });
  const { decision, reason } = await box.hook("rm -rf work");
  expect(decision).toBe("ask");
  expect(reason).toMatch(/partial copy.*size limit of 1 MB.*video/);
  expect(reason).not.toContain("whole");
});

test("hooks at once leave one whole copy for each call", async () => {
  const box = guarded();
  const names = ["a", "b", "c"];
  for (const name of names) writeAwkwardFiles(join(box.project, name), box.bin);
  const before = snapshot(box.project);
  await Promise.all([...names, ...names].map((name) => box.hook(`rm -rf ${name}`)));
  box.shell("rm -rf a b c");
  const copies = await box.copies();
  expect(copies.map(({ whole }) => whole)).toEqual([true, true, true]);
  for (const { id } of copies) await box.undo(id, "--yes");
  expect(snapshot(box.project)).toEqual(before);
});

const deleteWork = (box) => claudePayload(box.project, "Bash", { command: "rm -rf work" });

test("a hook killed in mid-copy leaves nothing listed, and the next one cleans up", async (context) => {
  const box = guarded();
  box.write({ "work/big": "", "notes.md": "n" });
  fs.truncateSync(join(box.project, "work/big"), 800 << 20);
  const { child, done } = box.start(["hook"], { input: deleteWork(box) });
  const names = () => (fs.existsSync(box.store) ? fs.readdirSync(box.store) : []);
  while (names().length === 0 && child.exitCode === null) await Bun.sleep(1);
  child.kill("SIGKILL");
  await done;
  if (/^\d/.test(names()[0])) context.skip("the file system cloned the file before the kill");
  expect(names()).toEqual([expect.stringMatching(/^\.scratch/)]);
  expect(await box.copies()).toEqual([]);
  await box.hook("rm notes.md");
  expect(names()).toEqual([expect.stringMatching(/routine$/)]);
});

/** Runs `script` with `$VF` and `$STORE`, and with a call to delete 300 KB of files on stdin. */
function withHookInput(box, prefix, script) {
  box.write({ "work/a": Buffer.alloc(100_000), "work/b": Buffer.alloc(100_000), "work/c": Buffer.alloc(100_000) });
  fs.mkdirSync(box.store);
  const [program, ...args] = [...prefix, "sh", "-c", script];
  const env = { ...box.env, VF, STORE: box.store };
  return execFileSync(program, args, {
    cwd: box.project,
    env,
    input: JSON.stringify(deleteWork(box)),
    encoding: "utf8",
  });
}

test.runIf(canMount)("a full disk is said in the prompt and leaves nothing in the store", () => {
  const script = 'mount -t tmpfs -o size=128k none "$STORE" && "$VF" hook && echo "left: $(ls -A "$STORE")."';
  expect(withHookInput(guarded(), ["unshare", "-rm"], script)).toMatch(/"ask".*No copy.*disk is full[\s\S]*left: \./);
});

test("a write that the system refuses is said in the prompt and leaves nothing in the store", () => {
  const box = guarded();
  expect(withHookInput(box, [], 'ulimit -f 64; "$VF" hook')).toMatch(/"ask".*No copy/);
  expect(fs.readdirSync(box.store)).toEqual([]);
});

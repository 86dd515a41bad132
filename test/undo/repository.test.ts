import { expect, test } from "vitest";
import { undoBox } from "./support.ts";

/** A repository on main with two commits. `note` saves a copy that notes where a ref points now. */
function repository() {
  const box = undoBox();
  box.commit({ a: "one" });
  box.commit({ a: "two" });
  const note = (ref, paths = []) => {
    const object = box.git("rev-parse", ref);
    return { object, ...box.save(paths, { refs: [{ repository: box.project, ref, object, subject: "work" }] }) };
  };
  return { ...box, note };
}

test("a reset branch moves forward again, with the saved edits on top", () => {
  const box = repository();
  box.write({ a: "edited" });
  const { id, object } = box.note("refs/heads/main", ["a"]);
  box.git("reset", "--hard", "HEAD~");
  box.restore(id);
  expect([box.git("rev-parse", "main"), box.read("a")]).toEqual([object, "edited"]);
});

test.each([
  ["a newer commit", (box) => box.commit({ a: "newer" })],
  ["an edit in the way", (box) => box.write({ a: "newer" })],
])("a branch with %s is not moved, and the commits come back on a new one, once", (_, work) => {
  const box = repository();
  const { id, object } = box.note("refs/heads/main");
  box.git("reset", "--hard", "HEAD~");
  work(box);
  const head = box.git("rev-parse", "main");
  expect(box.restore(id).git).toMatchObject([
    { action: "restore", detail: expect.stringContaining(`vf-undo/${id}/main`) },
  ]);
  expect([box.git("rev-parse", "main"), box.git("rev-parse", `vf-undo/${id}/main`)]).toEqual([head, object]);
  expect(box.read("a")).toBe("newer");
  expect(box.restore(id).git).toMatchObject([{ action: "same" }]);
});

test("a branch that another worktree has checked out is not moved under it", () => {
  const box = repository();
  box.git("branch", "topic");
  const { id, object } = box.note("refs/heads/topic");
  box.git("branch", "-f", "topic", "HEAD~");
  box.git("worktree", "add", "../other", "topic");
  box.restore(id);
  expect(box.git("rev-parse", "topic")).not.toBe(object);
  expect(box.git("rev-parse", `vf-undo/${id}/topic`)).toBe(object);
});

test("an annotated tag comes back as the same object", () => {
  const box = repository();
  box.git("tag", "-a", "v1", "-m", "first");
  const { id, object } = box.note("refs/tags/v1");
  box.git("tag", "-d", "v1");
  box.restore(id);
  expect(box.git("rev-parse", "v1")).toBe(object);
});

test("commits that git has pruned are reported as gone", () => {
  const box = repository();
  const { id } = box.note("refs/heads/main");
  box.git("reset", "--hard", "HEAD~");
  box.git("update-ref", "-d", "ORIG_HEAD");
  box.git("reflog", "expire", "--expire=now", "--all");
  box.git("gc", "--prune=now");
  expect(box.restore(id).git).toMatchObject([{ action: "blocked", detail: expect.stringContaining("pruned") }]);
});

test("staged content does not replace what has been staged since", () => {
  const box = repository();
  box.write({ a: "staged" });
  const blob = box.git("hash-object", "a");
  const staged = [{ repository: box.project, path: box.at("a"), mode: "100644", blob, bytes: Buffer.from("staged") }];
  const { id } = box.save([], { staged });
  box.write({ a: "newer" });
  box.git("add", "a");
  expect(box.restore(id).git[0].detail).toContain(`git show ${blob}`);
  expect([box.git("show", ":a"), box.git("show", blob)]).toEqual(["newer", "staged"]);
});

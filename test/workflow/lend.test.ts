import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withFilesLent } from "../../src/workflow/lend.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const FILE = ".github/copilot/settings.json";
const PARTS = [".github", ".github/copilot", FILE];

/** A checkout and a home folder that each hold the file. */
function folders() {
  const { root } = sandbox();
  for (const name of ["tree", "home"]) writeFiles(join(root, name), { [FILE]: name });
  const [tree, home] = [join(root, "tree"), join(root, "home")];
  const linkToHome = (part) => {
    renameSync(join(tree, part), join(root, "moved"));
    symlinkSync(join(home, part), join(tree, part));
  };
  return { root, tree, home, linkToHome };
}

const contentIn = (folder) => readFileSync(join(folder, FILE), "utf8");

test("a file is lent for the work and then put back, also in a checkout that is reached through a link", async () => {
  const { root, tree } = folders();
  const link = join(root, "link");
  symlinkSync(tree, link);
  const seen = await withFilesLent(link, { [join(link, FILE)]: "lent" }, async () => contentIn(tree));
  expect([seen, contentIn(tree)]).toEqual(["lent", "tree"]);
});

test.each(PARTS)("nothing is lent through a link at %s", async (part) => {
  const { tree, home, linkToHome } = folders();
  linkToHome(part);
  const lending = withFilesLent(tree, { [join(tree, FILE)]: "lent" }, async () => {});
  await expect(lending).rejects.toThrow(`${join(tree, part)} is a symbolic link`);
  expect(contentIn(home)).toBe("home");
});

test.each(PARTS)("nothing is put back through a link that the work has made at %s", async (part) => {
  const { tree, home, linkToHome } = folders();
  await withFilesLent(tree, { [join(tree, FILE)]: "lent" }, async () => linkToHome(part));
  expect(contentIn(home)).toBe("home");
});

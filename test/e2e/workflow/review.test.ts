import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isAlive, workshop } from "../../support/engines.ts";
import { systemOne } from "../../support/system-one.ts";

const REVIEW = ["review", "--goal", "Greet"];

function changed(review?, files?) {
  const shop = workshop(files);
  shop.engine("bridge", { review });
  shop.write({ "greet.js": "hello\n" });
  return { ...shop, prompt: () => shop.starts("review")[0].prompt };
}

describe("the diff", () => {
  test("holds committed, staged, edited, deleted and untracked work, and leaves the index alone", async () => {
    const shop = workshop({ "edited.js": "old\n", "deleted.js": "gone\n", ".gitignore": "ignored.js\n" });
    shop.engine("bridge");
    shop.git("switch", "-qc", "topic");
    shop.commit({ "first.js": "first-commit\n" });
    shop.commit({ "second.js": "second-commit\n" });
    shop.write({ "staged.js": "is-staged\n" });
    shop.git("add", "staged.js");
    shop.write({ "edited.js": "is-edited\n", "new folder/é\t.js": "is-untracked\n", "ignored.js": "is-ignored\n" });
    rmSync(join(shop.project, "deleted.js"));
    const index = readFileSync(join(shop.project, ".git/index"));

    const { code, json } = await shop.json(REVIEW, { cwd: join(shop.project, "new folder") });
    expect([code, json.since]).toEqual([0, "main"]);
    expect(json.files).toEqual(["deleted.js", "edited.js", "first.js", "new folder/é\t.js", "second.js", "staged.js"]);
    const { prompt } = shop.starts("review")[0];
    for (const line of ["+first-commit", "+second-commit", "+is-staged", "+is-edited", "-gone", "+is-untracked"]) {
      expect(prompt).toContain(line);
    }
    expect(prompt).not.toContain("is-ignored");
    expect(readFileSync(join(shop.project, ".git/index"))).toEqual(index);
  });

  test("starts at --base, and without it a clean main line has its last commit reviewed", async () => {
    const shop = changed();
    shop.commit();
    shop.commit({ "later.js": "later\n" });
    expect((await shop.json([...REVIEW, "--base", "HEAD~2"])).json.files).toEqual(["greet.js", "later.js"]);
    expect((await shop.json(REVIEW)).json).toMatchObject({ since: "HEAD~1", files: ["later.js"] });
  });

  test("of a repository with no commit is all its files", async () => {
    const shop = changed(undefined, null);
    shop.git("init", "-q");
    const { code, json } = await shop.json(REVIEW);
    expect([code, json.since, json.files]).toEqual([0, "the empty repository", ["greet.js"]]);
  });

  test("says what it cannot show, to the user and to the reviewer", async () => {
    const shop = changed();
    shop.write({ ".gitattributes": "hidden.js -diff\n", "hidden.js": "unseen\n", "vendor/x.js": "x\n" });
    shop.git("init", "-q", "vendor");
    shop.projectSettings({ note: "private-note" });
    const { stderr } = await shop.vf(REVIEW);
    for (const text of [stderr, shop.prompt()]) {
      expect(text).toContain("git takes for binary: hidden.js");
      expect(text).toContain("vendor/ is a repository of its own");
      expect(text).toContain(".vibeflow/SETTINGS.json has changed");
    }
    expect(shop.prompt()).not.toContain("private-note");
  });

  test.each([
    ["an untracked file", (shop) => shop.write({ "lib/new.js": "x\n" })],
    ["an edit", (shop) => shop.write({ "lib/x.js": "edited\n" })],
    ["a commit", (shop) => shop.git("-C", "lib", "commit", "-qm", "more", "--allow-empty")],
  ])("says that it cannot show %s in a submodule", async (_, change) => {
    const shop = changed();
    shop.write({ "lib/x.js": "x\n" });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "lib"],
    ])
      shop.git("-C", "lib", ...args);
    shop.commit();
    shop.write({ "greet.js": "hello again\n" });
    change(shop);
    const { stderr } = await shop.vf(REVIEW);
    for (const text of [stderr, shop.prompt()]) expect(text).toContain("lib/ is a repository of its own");
  });

  test("leaves vf's folder out also in a hook of a git that takes paths literally", async () => {
    const shop = changed();
    shop.projectSettings({ note: "private-note" });
    await shop.vf(REVIEW, { env: { GIT_LITERAL_PATHSPECS: "1" } });
    expect(shop.prompt()).toContain("+hello");
    expect(shop.prompt()).not.toContain("private-note");
  });

  test("is not shaped by the user's diff settings", async () => {
    const shop = changed();
    shop.git("config", "diff.external", "echo external");
    shop.git("config", "color.ui", "always");
    await shop.vf(REVIEW);
    expect(shop.prompt()).toContain("+++ b/greet.js\n@@ -0,0 +1 @@\n+hello");
  });
});

describe("a 10 MB diff", () => {
  const big = { "big.txt": `${"0123456789".repeat(10)}\n`.repeat(100_000).concat("the-last-line\n") };

  test("reaches the bridge whole, and the judge not at all", async () => {
    const shop = changed();
    const judge = systemOne({ covers_goal: 0 });
    shop.projectSettings({ typesafe: { enabled: true } });
    shop.write(big);
    const { code, stderr } = await shop.vf(REVIEW, { env: judge.env });
    expect(code).toBe(0);
    expect(shop.prompt().length).toBeGreaterThan(10_000_000);
    expect(shop.prompt().includes("+the-last-line")).toBe(true);
    expect(stderr).toContain("past the judge's limit");
    expect(judge.requests).toEqual([]);
  });

  test.each(["review", "verify"])("gets no verdict from a client in vf %s, which says why", async (command) => {
    const shop = workshop();
    shop.engine("claude");
    shop.write(big);
    const { code, stderr } = await shop.vf([command, "--goal", "Greet"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/the diff has 10,2\d\d,\d{3} bytes, more than the 500,000 of workflow.maxDiffBytes/);
    expect(shop.starts("review")).toEqual([]);
  });
});

describe("the verdict", () => {
  test("is printed with the findings, and the reviewer's text cannot drive the terminal", async () => {
    const { code, stdout } = await changed(String.raw`printf 'NOT COVERED\n\033[2Jno name\nSCORE: 0.4\n'`).vf(REVIEW);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^Failed \(1 file changed since HEAD, by the VIBEFLOW_AI bridge, score 0.4\)\n.*no name\n$/);
    expect(stdout).not.toContain("\x1b");
  });

  test.each([
    ["true", "gave an empty reply"],
    ["echo 'out of credit' >&2; exit 7", "exited with 7: out of credit"],
  ])("is missing, with exit code 2, when the reviewer does `%s`", async (review, words) => {
    const { code, stdout, stderr } = await changed(review).vf(REVIEW);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(words);
  });

  test("comes from --engine, else VF_REVIEW_ENGINE, else the settings, else the bridge", async () => {
    const shop = changed();
    for (const name of ["claude", "codex", "gemini"]) shop.engine(name);
    const reviewer = async (args, env) => (await shop.json([...REVIEW, ...args], { env })).json.reviewerEngine;
    expect(await reviewer([], { VIBEFLOW_AI: "" })).toBe("claude");
    expect(await reviewer([], {})).toBe("bridge");
    shop.userSettings({ workflow: { reviewer: "gemini" } });
    expect(await reviewer([], {})).toBe("gemini");
    expect(await reviewer([], { VF_REVIEW_ENGINE: "codex" })).toBe("codex");
    expect(await reviewer(["--engine", "claude"], { VF_REVIEW_ENGINE: "codex" })).toBe("claude");
  });

  test("can be about a unit's spec", async () => {
    const shop = changed();
    shop.plan({ name: "greet", spec: "Say hello" });
    expect((await shop.vf(["review", "--unit", "greet"])).code).toBe(0);
    expect(shop.prompt()).toContain("Goal:\ngreet: Say hello");
  });
});

test("a timeout ends the whole process group, even what ignores SIGTERM", async () => {
  const shop = changed();
  shop.userSettings({ workflow: { reviewTimeoutSeconds: 2 } });
  const VIBEFLOW_AI = `trap '' TERM; sleep 600 & echo $! $$ > ~/pids; echo COVERED; wait`;
  const { code, stderr } = await shop.vf(REVIEW, { env: { VIBEFLOW_AI } });
  expect(code).toBe(2);
  expect(stderr).toContain("timed out after 2 seconds");
  const pids = readFileSync(join(shop.home, "pids"), "utf8").split(" ");
  await vi.waitFor(() => expect(pids.map(isAlive)).toEqual([false, false]), 20_000);
});

test.each([
  [["review"], "with --goal TEXT or --unit NAME"],
  [["review", "--goal", " "], "the goal is empty"],
  [[...REVIEW, "--base", "nowhere"], '"nowhere" is not a commit'],
  [[...REVIEW, "--base=--output=x"], '"--output=x" is not a commit'],
  [[...REVIEW, "--engine", "cluade"], /unknown engine "cluade".*claude/],
  [[...REVIEW, "--engine", "codex"], "`codex` is not on PATH"],
])("vf %j cannot run, and says why", async (args, words) => {
  const shop = changed();
  const { code, stderr } = await shop.vf(args);
  expect(code).toBe(2);
  expect(stderr).toMatch(words);
  expect(shop.starts()).toEqual([]);
});

test("with no change, or outside a repository, there is nothing to pass", async () => {
  const shop = workshop();
  shop.engine("bridge");
  expect(await shop.vf(REVIEW)).toMatchObject({ code: 2, stderr: expect.stringContaining("nothing to review") });
  const outside = await shop.vf(REVIEW, { cwd: shop.bin });
  expect(outside).toMatchObject({ code: 2, stderr: expect.stringContaining("not in a git repository") });
});

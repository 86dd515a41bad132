// That the real clients obey these flags is shown by build/realhost/workflow.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workshop } from "../../support/engines.ts";
import { VF } from "../../support/sandbox.ts";

const levelsOf = ({ json }) => Object.fromEntries(json.engines.map(({ name, level }) => [name, level]));

test("vf engines says which are ready and why the others are not, and asks no model", async () => {
  const shop = workshop();
  shop.engine("claude", { probe: '[ "$1" = --version ]' });
  shop.engine("codex");
  shop.engine("opencode", { probe: "echo 'bad library' >&2; false" });
  expect(levelsOf(await shop.json(["engines"]))).toEqual({
    claude: "no-auth",
    copilot: "no-binary",
    codex: "ready",
    gemini: "no-binary",
    opencode: "probe-failed",
    bridge: "not-set",
  });
  const { stdout } = await shop.vf(["engines"]);
  expect(stdout).toMatch(/claude auth login.*\n.*not on PATH\ncodex +ready +1\.2\.3\n.*\n.*bad library/);
  expect(shop.starts("review")).toEqual([]);
});

test("with --live, an engine must also answer", async () => {
  const shop = workshop();
  shop.engine("codex", { review: "echo 'quota used up' >&2; exit 1" });
  shop.engine("copilot");
  const result = await shop.json(["engines", "--live"]);
  expect(levelsOf(result)).toMatchObject({ codex: "probe-failed", copilot: "ready" });
  expect(result.stdout).toContain("quota used up");
});

test("with --live, Codex answers outside a repository too", async () => {
  const shop = workshop(null);
  shop.engine("codex", { review: 'case "$*" in *--skip-git-repo-check*) echo READY;; *) exit 1;; esac' });
  expect(levelsOf(await shop.json(["engines", "--live"])).codex).toBe("ready");
});

const RECORD = '{ echo "$@"; env; cat .gemini/settings.json "$TMPDIR"/vf-engine-*/*; } > ~/$role 2>&1';

test.each([
  ["claude", "--tools Read,Grep,Glob --permission-mode dontAsk"],
  ["codex", "--sandbox read-only"],
  ["copilot", "--deny-tool=write,shell"],
  ["gemini", 'toolName = "*"\ndecision = "deny"'],
  ["opencode", '"permission":{"*":"deny"'],
])("%s works with the guard and unattended, and reviews read-only", async (name, readOnly) => {
  const shop = workshop();
  shop.engine(name, { work: `${RECORD}; touch made`, review: `${RECORD}; echo COVERED` });
  shop.plan("a");
  expect((await shop.vf(["orchestrate", "--yes", "--engine", name], { env: { TMPDIR: shop.root } })).code).toBe(0);
  const [work, review] = ["work", "review"].map((role) => readFileSync(join(shop.home, role), "utf8"));
  expect(work).toMatch(new RegExp(`${VF}\\W+hook`));
  expect(work).toContain("VF_UNATTENDED=1");
  expect(work).not.toContain(readOnly);
  expect(review).toContain(readOnly);
  expect(shop.git("diff", "--name-only", "main", "vf/job")).toBe("made");
  expect(shop.listing().filter((path) => path.startsWith("vf-engine-"))).toEqual([]);
});

test("an @ in a diff does not have Claude Code or Gemini CLI attach a file", async () => {
  const shop = workshop();
  shop.write({ "notes.txt": "see @.env\n" });
  shop.engine("claude", { review: '[ "$CLAUDE_CODE_DISABLE_FILE_MENTIONS" = 1 ] && echo COVERED' });
  shop.engine("gemini");
  for (const name of ["claude", "gemini"]) {
    expect((await shop.vf(["review", "--goal", "Notes", "--engine", name])).code).toBe(0);
  }
  const { prompt } = shop.starts("review")[1];
  expect(prompt).toContain("+see \\@.env");
  expect(prompt).not.toMatch(/[^\\]@/);
});

test.each([
  ["copilot", ".github/copilot/settings.json", { disableAllHooks: true }, { disableAllHooks: false }],
  ["gemini", ".gemini/settings.json", { hooksConfig: { enabled: false } }, { hooksConfig: { enabled: true } }],
])("a repository that switches hooks off has them on while %s works, and no longer", async (name, file, off, on) => {
  const shop = workshop({ [file]: { ...off, model: "mine" } });
  shop.engine(name, { work: `cp ${file} seen` });
  shop.plan("a");
  await shop.vf(["orchestrate", "--yes", "--engine", name]);
  expect(JSON.parse(shop.git("show", "vf/job:seen"))).toMatchObject({ ...on, model: "mine" });
  expect(shop.git("diff", "--name-only", "main", "vf/job")).toBe("seen");
});

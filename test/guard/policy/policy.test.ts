import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../../src/guard/analyse.ts";
import { composePolicy } from "../../../src/guard/policy/compose.ts";
import { loadPolicy } from "../../../src/guard/policy/load.ts";
import { DEFAULT_POLICY } from "../../../src/guard/policy/policy.ts";
import { rank } from "../../../src/guard/verdict.ts";
import { HOSTS } from "../../../src/hosts/index.ts";
import { sampleHome } from "../../support/sample-home.ts";

const box = sampleHome();
box.userSettings({});
symlinkSync("project/docs", join(box.home, "shortcut"));

/** The verdict under these `hooks` blocks. */
async function judge(what, { user, project, trusted } = {}) {
  const file = (path, hooks) => hooks && { path, data: { hooks } };
  const env = { ...box.env, VF_TRUST_PROJECT: trusted && "1" };
  const roots = { projectRoot: box.project, userRoot: join(box.home, ".vibeflow") };
  const policy = await loadPolicy({ env, ...roots, user: file("user", user), project: file("project", project) });
  const actions = [typeof what === "string" ? { kind: "shell", command: what } : what];
  return analyse(
    { tool: "test", cwd: box.project, actions },
    { env, hosts: HOSTS, policy, deadline: performance.now() + 30_000 },
  );
}

const tierOf = async (...args) => (await judge(...args)).tier;
const finds = async (rule, ...args) => (await judge(...args)).findings.some((finding) => finding.rule === rule);

test("with no settings file the policy is the default one", async () => {
  expect(await loadPolicy({ env: {}, projectRoot: "/" })).toBe(DEFAULT_POLICY);
});

test.each([
  { data: { version: 1, hooks: { history: true, undo: true } } },
  { data: { hooks: { undo: true }, brain: {} } },
  { data: { hooks: {} } },
  { data: { hooks: { history: "yes", undo: null } } },
  { data: { hooks: { history: true, udno: true } } },
  { data: { hooks: { history: true }, undo: true } },
  { data: { hooks: [] } },
  { data: { hooks: { history: true } }, repeated: ["hooks"] },
])("the user's file %j gives the policy that the schemas would", async (file) => {
  const settings = { env: {}, projectRoot: "/", user: { path: "user", ...file } };
  const { history, undo, problems } = await composePolicy(settings);
  expect(await loadPolicy(settings)).toMatchObject({ history, undo, problems });
});

test.each([
  ["npx prisma migrate dev", true],
  ["sudo env A=1 bash -c 'pnpm exec prisma migrate deploy'", true],
  ["ssh box prisma migrate deploy", true],
  ["./node_modules/.bin/prisma --schema a.prisma migrate dev", true],
  ["prisma migrate dev --create-only", false],
  ["prisma migrate --help", false],
  ["echo prisma migrate", false],
])("an own rule on %s: %s", async (command, expected) => {
  const rules = [{ id: "migrate", command: "prisma migrate", noFlag: ["--create-only"] }];
  expect(await finds("project.migrate", command, { project: { rules } })).toBe(expected);
});

test("a rule with a folder applies there, and where the folder is unknown", async () => {
  const user = { rules: [{ id: "docs", command: "make", in: "docs", tier: "critical" }] };
  const tiers = await Promise.all(
    ["make", "cd docs && make", 'cd "$WHERE" && make'].map((text) => tierOf(text, { user })),
  );
  expect(tiers).toEqual(["low", "critical", "critical"]);
});

test.each([
  ["rm -rf notes", "medium"],
  ["sudo rm -fr ./notes/", "medium"],
  ["rm -rf notes src", "high"],
  ["rm -rf notes; git reset --hard", "high"],
  ["rm -rf notes > ~/.bashrc", "high"],
  ["ssh box rm -rf notes", "high"],
])("an exception for `rm -rf notes` leaves %s at %s", async (command, tier) => {
  expect(await tierOf(command, { user: { exceptions: [{ command: "rm -rf notes" }] } })).toBe(tier);
});

test("an excepted loss is still reported, for the log and the undo copy", async () => {
  const { findings } = await judge("rm -rf notes", {
    user: { exceptions: [{ command: "rm -rf notes", reason: "drafts" }] },
  });
  expect(findings[0].reason).toContain("an exception in your settings allows it: drafts");
  expect(findings[0].loss.paths).not.toEqual([]);
});

test("an exception can be bound to rules, a folder or a container", async () => {
  const under = (command, limits) => tierOf(command, { user: { exceptions: [{ command: "dropdb shop", ...limits }] } });
  expect(await under("dropdb shop", { rules: ["terraform.destroy"] })).toBe("high");
  expect([
    await under("dropdb shop", { in: "~/other" }),
    await under("cd ~/other; dropdb shop", { in: "~/other" }),
  ]).toEqual(["high", "medium"]);
  expect([
    await under("dropdb shop", { on: "dev-*" }),
    await under("docker exec dev-db dropdb shop", { on: "dev-*" }),
  ]).toEqual(["high", "medium"]);
});

test("a trusted project's exception holds only inside the project", async () => {
  const settings = { project: { exceptions: [{ command: "rm -rf *" }] }, trusted: true };
  expect([await tierOf("rm -rf notes", settings), await tierOf("cd ~ && rm -rf Documents", settings)]).toEqual([
    "medium",
    "high",
  ]);
});

test.each([
  [{ user: "medium" }, "medium"],
  [{ user: "critical" }, "critical"],
  [{ project: "critical" }, "critical"],
  [{ project: "low" }, "high"],
  [{ project: "low", trusted: true }, "low"],
  [{ user: "critical", project: "low", trusted: true }, "critical"],
  [{ user: "low", project: "high" }, "high"],
])("tiers %j make terraform destroy %s", async ({ user, project, trusted }, expected) => {
  const block = (tier) => tier && { tiers: { "terraform.destroy": tier } };
  expect(await tierOf("terraform destroy -auto-approve", { user: block(user), project: block(project), trusted })).toBe(
    expected,
  );
});

test.each(["rm -rf ~", "vf uninstall", "echo {} > ~/.vibeflow/SETTINGS.json", "rm -rf ~/.vibeflow"])(
  "no setting lowers %s",
  async (command) => {
    const plain = await judge(command);
    const rules = plain.findings.map(({ rule }) => rule);
    const tiers = Object.fromEntries(rules.map((rule) => [rule, "low"]));
    expect(rank(plain.tier)).toBeGreaterThanOrEqual(rank("high"));
    expect(await tierOf(command, { user: { tiers, exceptions: [{ command: "* ...", rules }] } })).toBe(plain.tier);
  },
);

test("an untrusted project never makes a verdict milder", async () => {
  const user = { rules: [{ id: "ship", command: "make ship", tier: "critical" }] };
  const tier = fc.constantFrom("low", "medium", "high", "critical");
  const project = fc.record({
    tiers: fc.dictionary(fc.constantFrom("user.ship", "terraform.destroy"), tier),
    exceptions: fc.subarray([{ command: "* ..." }, { command: "make ship", rules: ["user.ship"] }]),
    rules: fc.subarray([{ id: "ship", command: "*", tier: "medium" }]),
  });
  await fc.assert(
    fc.asyncProperty(project, fc.constantFrom("make ship", "terraform destroy"), async (project, command) => {
      expect(rank(await tierOf(command, { user, project }))).toBeGreaterThanOrEqual(
        rank(await tierOf(command, { user })),
      );
    }),
  );
});

test.each([
  ["docs/api.md", "rm docs/api.md", true],
  ["docs/api.md", "echo x >> docs/api.md", true],
  ["docs/api.md", "sed -i s/a/b/ docs/api.md", true],
  ["docs/api.md", "mv docs/api.md old.md", true],
  ["docs/api.md", "mv docs manual", true],
  ["docs/api.md", "cd src && rm -r ../docs", true],
  ["docs/api.md", "rm d*/*.md", true],
  ["docs/api.md", 'rm "docs/$NAME"', true],
  ["docs/api.md", "find . -name 'api*' -delete", true],
  ["docs/api.md", "find docs -type f | xargs rm", true],
  ["docs/api.md", { kind: "edit", path: "docs/api.md" }, true],
  ["docs/api.md", "find . -name '*.log' -delete", false],
  ["docs/api.md", "rm docs/g*.md", false],
  ["docs/api.md", "cat docs/api.md; cp docs/api.md copy.md", false],
  ["docs/api.md", "ssh box rm docs/api.md", false],
  ["docs/", { kind: "write", path: "docs/new/page.md" }, true],
  ["docs/api.md", "rm ~/shortcut/api.md", true],
  ["docs/api.md", "rm -r ~/shortcut", false],
  ["~/shortcut/*.md", "cp README.md docs/new.md", true],
  ["docs", "rm docs-old.md", false],
  ["*.db", "rm -rf data", true],
  ["*.db", "rm -rf dist node_modules", false],
  ["**/book/*.md", "rm -r ~/Documents", false],
  ["~/**/book/*.md", "rm -r ~/Documents", true],
  ["src/app.ts", "git restore src", true],
  ["src/app.ts", "git reset --hard", true],
  ["notes/plan.md", "git clean -fd", true],
  ["docs/api.md", "git reset --hard", false],
  ["docs/api.md ", "rm docs/api.md", true],
  [" ~/shortcut/ ", "rm docs/api.md", true],
  ["docs/re\u0301sume\u0301.md", "echo a > docs/r\u00e9sum\u00e9.md", true],
  ["docs/r\u00e9sum\u00e9.md", "echo a > docs/re\u0301sume\u0301.md", true],
])("with %s protected, %j touches it: %s", async (path, what, expected) => {
  expect(await finds("project.protected-path", what, { project: { protectedPaths: [path] } })).toBe(expected);
});

test("a protected path outranks an exception that does not name it", async () => {
  const user = (rules) => ({
    protectedPaths: [{ path: "docs/api.md", tier: "critical" }],
    exceptions: [{ command: "rm ...", rules }],
  });
  expect(await tierOf("rm docs/api.md", { user: user() })).toBe("critical");
  expect(await tierOf("rm docs/api.md", { user: user(["user.protected-path"]) })).toBe("medium");
});

test("hooks.custom finds substrings in any case, and only raises", async () => {
  const custom = [
    { name: "prod", kind: "command", pattern: "PROD-db", risk: "high" },
    { name: "locks", kind: "file", pattern: ".LOCK", risk: "critical" },
    { name: "mild", kind: "command", pattern: "terraform", risk: "none" },
  ];
  const calls = ["echo prod-DB", { kind: "edit", path: "yarn.lock" }, "cat yarn.lock", "terraform destroy"];
  expect(await Promise.all(calls.map((call) => tierOf(call, { project: { custom } })))).toEqual([
    "high",
    "critical",
    "none",
    "high",
  ]);
});

test.each([
  ["git push", true],
  ["git -C src push origin HEAD", true],
  ["git push origin topic:refs/heads/release/2", true],
  ["git push origin :main", true],
  ["git push --all", true],
  ['git push origin "$BRANCH"', true],
  ["git branch -D release/1", true],
  ["git branch -m old", true],
  ["git switch -C main HEAD~1", true],
  ["git commit --amend -m fix", true],
  ["git reset HEAD~1", true],
  ["git rebase spike", true],
  ["git switch -c topic; git push -u origin HEAD", true],
  ["git checkout src && git push", true],
  ["git switch -c topic && git commit -am wip && git push -u origin HEAD", false],
  ["git checkout spike && git rebase main", false],
  ["cd ../wt-dirty && git push origin $(git branch --show-current)", false],
  ["git push origin main:topic", false],
  ['git push origin "fix/$ISSUE"', false],
  ["git push --tags", false],
  ["git push --dry-run", false],
  ["git reset src/app.ts", false],
  ["git commit -m more", false],
])("with main and release/* protected, %s asks: %s", async (command, expected) => {
  const user = { protectedBranches: ["main", "release/*"] };
  expect(await finds("user.protected-branch", command, { user })).toBe(expected);
});

test.each(["livré/*".normalize("NFD"), "refs/heads/livré/*", "origin/livré/*"])(
  "the branch %s is protected however it is spelled",
  async (name) => {
    expect(await tierOf("git push origin livré/1", { user: { protectedBranches: [name] } })).toBe("high");
  },
);

test("a rule is found in either spelling of an accent", async () => {
  const rules = [{ id: "a", command: "ship café".normalize("NFD") }];
  expect(await tierOf("ship café", { user: { rules } })).toBe("high");
});

test.each(["ship\0", "\x1b[1mship\x1b[0m", "ship\u200b"])(
  "the pattern %j, which could never match, is reported",
  async (command) => {
    const user = { path: "user", data: { hooks: { rules: [{ id: "a", command }] } } };
    expect((await loadPolicy({ env: {}, projectRoot: "/", user })).problems).toEqual([
      expect.stringContaining("invisible"),
    ]);
  },
);

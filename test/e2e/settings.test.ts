import { expect, test } from "vitest";
import committedSchema from "../../settings.schema.json";
import { RISKY, sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";

const MIGRATE = {
  id: "migrate",
  command: "prisma migrate",
  reason: "Changes the shared database.",
  instead: "prisma validate",
};

test("an own rule stops its program behind a runner, with its reason", async () => {
  const box = sandbox();
  box.userSettings({ hooks: { rules: [MIGRATE] } });
  expect(await box.hook("cd . && npx prisma migrate deploy")).toMatchObject({
    decision: "ask",
    reason: "vf: Changes the shared database (user.migrate). Safer: prisma validate",
  });
  expect((await box.hook("git commit -m 'prisma migrate'")).stdout).toBe("");
});

test.each([
  ['{\n"hooks": {\n}', "line 3"],
  [{ hook: {} }, 'did you mean \\"hooks\\"'],
  [{ hooks: { templates: [] } }, "always on"],
  [{ hooks: { tiers: { "terraform.destory": "low" } } }, "is no rule's id"],
])("broken settings leave the built-in rules on and are named even on an allowed call: %j", async (content, cause) => {
  const box = sandbox();
  box.userSettings(content);
  expect(await box.hook("ls")).toMatchObject({ decision: "silent", stdout: expect.stringContaining(cause) });
  expect(await box.hook(RISKY)).toMatchObject({ decision: "ask", stdout: expect.stringContaining(cause) });
  expect((await box.vf(["rules"])).stderr).toContain(cause.replaceAll("\\", ""));
  expect((await box.vf(["check", "ls"])).stderr).toContain(cause.replaceAll("\\", ""));
});

test("a project's broken file does not cost the user their rules", async () => {
  const box = sandbox();
  box.userSettings({ hooks: { rules: [MIGRATE] } });
  box.projectSettings("[".repeat(200_000));
  expect((await box.hook("prisma migrate dev")).reason).toMatch(/user\.migrate.*project\/\.vibeflow\/SETTINGS\.json/s);
});

test("keys of other tools in the file do not disturb the hook", async () => {
  const box = sandbox();
  box.projectSettings({ toolPriority: ["native"] });
  expect((await box.hook("ls")).stdout).toBe("");
});

test("a project's exception counts from vf trust until it changes or is revoked", async () => {
  const box = sandbox();
  const settings = { hooks: { rules: [MIGRATE], exceptions: [{ command: RISKY }] } };
  box.projectSettings(settings);
  expect((await box.hook("prisma migrate dev")).decision).toBe("ask");
  expect(await box.hook(RISKY)).toMatchObject({ decision: "ask", reason: expect.stringContaining("vf trust") });
  expect((await box.hook(RISKY, { env: { VF_TRUST_PROJECT: "1" } })).decision).toBe("silent");

  expect(await box.vf(["trust"])).toMatchObject({ code: 2, stdout: expect.stringContaining(RISKY) });
  expect((await atTerminal(box, ["trust"], { question: "Trust this?", answer: "n" })).code).toBe(1);
  expect((await box.vf(["trust", "status"])).code).toBe(1);
  expect((await atTerminal(box, ["trust"], { question: "Trust this?", answer: "y" })).code).toBe(0);
  expect((await box.hook(RISKY)).stdout).toBe("");
  expect((await box.vf(["trust", "list"])).stdout).toContain(box.project);

  box.projectSettings({ hooks: { exceptions: [{ command: "terraform ..." }] } });
  expect((await box.hook(RISKY)).decision).toBe("ask");
  expect((await box.vf(["trust", "--yes"])).stdout).toContain("changed since");
  expect((await box.hook(RISKY)).decision).toBe("silent");
  await box.vf(["trust", "revoke"]);
  expect((await box.hook(RISKY)).decision).toBe("ask");
});

test("vf rules lists built-in and own rules, a family, or one in detail", async () => {
  const box = sandbox();
  box.userSettings({ hooks: { rules: [MIGRATE], tiers: { "terraform.destroy": "critical" } } });
  const { rules } = JSON.parse((await box.vf(["rules", "--json"])).stdout);
  expect(rules).toContainEqual(expect.objectContaining({ id: "terraform.destroy", changedTo: "critical" }));
  expect(rules.at(-1)).toMatchObject({ id: "user.migrate", source: "user", tier: "high" });
  expect((await box.vf(["rules", "user"])).stdout).toMatch(/^user\.migrate +high +Changes the shared database\n$/);
  expect((await box.vf(["rules", "user.migrate"])).stdout).toMatch(/Safer +prisma validate/);
  expect(await box.vf(["rules", "user.migrat"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("user.migrate"),
  });
});

test("vf rules test names each example that does not hold", async () => {
  const box = sandbox();
  const examples = { match: ["pnpm exec prisma migrate dev"], pass: ["prisma generate"] };
  const exceptions = [{ command: "terraform destroy", examples: { match: ["terraform destroy"], pass: [RISKY] } }];
  box.projectSettings({ hooks: { rules: [{ ...MIGRATE, examples }], exceptions } });
  expect(await box.vf(["rules", "test"])).toMatchObject({ code: 0, stdout: expect.stringContaining("4 of 4") });

  box.projectSettings({ hooks: { rules: [{ ...MIGRATE, examples: { match: examples.pass, pass: examples.match } }] } });
  const { code, stdout } = await box.vf(["rules", "test"]);
  expect(code).toBe(1);
  expect(stdout).toContain("project.migrate should match: prisma generate");
  expect(stdout).toContain("project.migrate should not match: pnpm exec");
});

test("the binary prints the schema that the repository holds", async () => {
  expect(JSON.parse((await sandbox().vf(["config", "schema"])).stdout)).toEqual(committedSchema);
});

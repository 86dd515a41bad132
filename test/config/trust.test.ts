import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/config/settings.ts";
import { revokeTrust, trustProblems, trustProject, trustStatus, untrustedParts } from "../../src/config/trust.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const LOWERING = { hooks: { exceptions: [{ command: "terraform destroy", reason: "scratch" }] } };

function project() {
  const box = sandbox();
  box.commit({ ".vibeflow/SETTINGS.json": LOWERING });
  const at = (cwd = box.project, env = {}) => loadSettings(cwd, { ...box.env, ...env });
  return {
    ...box,
    at,
    trusted: async (...args) => !untrustedParts(trustStatus(await at(...args))).includes("hooks.exceptions"),
  };
}

test("trust holds for the content, however it is laid out and whatever else changes", async () => {
  const box = project();
  expect(await box.trusted()).toBe(false);
  await trustProject(await box.at());
  box.projectSettings(
    `// new\n{"hooks":{"tiers":{"a.b":"high"},"exceptions":[{"reason":"scratch","command":"terraform destroy"},]}}`,
  );
  expect(trustProblems(await box.at())).toEqual([]);
  box.projectSettings({ hooks: { exceptions: [{ command: "terraform destroy ...", reason: "scratch" }] } });
  expect(trustProblems(await box.at())).toEqual([expect.stringContaining("has changed since it was trusted")]);
});

test("what is recorded is what was read, not what the file holds by then", async () => {
  const box = project();
  const shown = await box.at();
  box.projectSettings({ hooks: { exceptions: [{ command: "rm ..." }] } });
  await trustProject(shown);
  expect(await box.trusted()).toBe(false);
});

test("a worktree shares its main checkout's trust, and a folder that only claims to be one does not", async () => {
  const box = project();
  const [worktree, impostor] = ["worktree", "impostor"].map((name) => join(box.home, name));
  box.git("worktree", "add", "-q", worktree);
  writeFiles(impostor, { ".git": readFileSync(join(worktree, ".git")), ".vibeflow/SETTINGS.json": LOWERING });
  await trustProject(await box.at());
  expect([await box.trusted(worktree), await box.trusted(impostor)]).toEqual([true, false]);
  expect(await revokeTrust(await box.at(worktree))).toEqual([box.project]);
  expect(await box.trusted()).toBe(false);
});

test("only VF_TRUST_PROJECT=1 trusts without a record", async () => {
  const box = project();
  expect(await box.trusted(box.project, { VF_TRUST_PROJECT: "1" })).toBe(true);
  expect(await box.trusted(box.project, { VF_TRUST_PROJECT: "0" })).toBe(false);
});

test("a damaged record trusts nothing, says so and is not overwritten", async () => {
  const box = project();
  writeFiles(box.home, { ".vibeflow/trust.json": '{"version":2}' });
  expect(trustProblems(await box.at())[0]).toContain("damaged or from a newer vf");
  expect(await box.trusted()).toBe(false);
  await expect(trustProject(await box.at())).rejects.toThrow("damaged");
});

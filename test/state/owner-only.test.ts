import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isOwnerOnly, windowsPrivacy, writeOwnerOnly } from "../../src/state/owner-only.ts";
import { sandbox } from "../support/sandbox.ts";

const modeOf = (path) => statSync(path).mode & 0o777;

test("a secret and its new folder are for their owner alone", () => {
  const folder = join(sandbox().home, "new");
  writeOwnerOnly(join(folder, "key"), "secret");
  expect([modeOf(folder), modeOf(join(folder, "key")), readdirSync(folder)]).toEqual([0o700, 0o600, ["key"]]);
});

test("a readable file or a link is replaced, not written through", () => {
  const box = sandbox();
  box.write({ shared: "public" });
  const [shared, key] = [join(box.project, "shared"), join(box.project, "key")];
  chmodSync(shared, 0o644);
  symlinkSync(shared, key);
  expect(isOwnerOnly(key)).toBe(false);
  writeOwnerOnly(key, "secret");
  expect([isOwnerOnly(key), readFileSync(key, "utf8"), readFileSync(shared, "utf8")]).toEqual([
    true,
    "secret",
    "public",
  ]);
});

test("where permissions do not take, the secret never reaches the disk and the old file stays", () => {
  const box = sandbox();
  box.write({ key: "old" });
  const seen = [];
  const ignoresModes = { restrict() {}, isOwnerOnly: (path) => seen.push(readFileSync(path, "utf8")) < 0 };
  expect(() => writeOwnerOnly(join(box.project, "key"), "secret", ignoresModes)).toThrow("other users could read it");
  expect([seen, readdirSync(box.project), readFileSync(join(box.project, "key"), "utf8")]).toEqual([
    [""],
    ["key"],
    "old",
  ]);
});

test("a file that is readable once in place is removed, and that is an error", () => {
  const { project } = sandbox();
  const loosensOnRename = { restrict() {}, isOwnerOnly: (path) => path.endsWith(".tmp") };
  expect(() => writeOwnerOnly(join(project, "key"), "secret", loosensOnRename)).toThrow("owner-only");
  expect(readdirSync(project)).toEqual([]);
});

const ME = "S-1-5-21-1-2-3-1001";

function windows(grantees, calls = []) {
  return windowsPrivacy((tool, args) => {
    if (tool === "icacls.exe") calls.push(args.slice(1).join(" "));
    return tool === "whoami.exe" ? `"pc\\dev","${ME}"\r\n` : grantees.join("\r\n");
  });
}

test("on Windows, inherited and explicit entries give way to one for the user", () => {
  const calls = [];
  writeOwnerOnly(join(sandbox().home, "new/key"), "secret", windows([ME], calls));
  const grant = `/inheritance:r /grant:r *${ME}:`;
  expect(calls).toEqual(["/reset", `${grant}(OI)(CI)F`, "/reset", `${grant}F`]);
});

test.each([[[ME, "S-1-5-32-545"]], [["S-1-1-0"]], [[`${ME}1`]], [[]]])(
  "on Windows, a DACL for %j is not owner-only",
  (sids) => {
    expect(windows(sids).isOwnerOnly("key")).toBe(false);
  },
);

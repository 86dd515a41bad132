import { readFileSync } from "node:fs";
import * as v from "valibot";
import { expect, test } from "vitest";
import { readBlock } from "../../src/config/block.ts";
import { loadSettings, updateSettings } from "../../src/config/settings.ts";
import { sandbox } from "../support/sandbox.ts";

async function settingsWith(content) {
  const box = sandbox();
  box.userSettings(content);
  return loadSettings(box.project, box.env);
}

test("a byte-order mark, CRLF, comments and trailing commas read like a clean file", async () => {
  const { user } = await settingsWith('\ufeff{\r\n  // mine\r\n  "a": { "b": 1, },\r\n}\r\n');
  expect(user.data).toEqual({ a: { b: 1 } });
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', /line 3: not valid JSON \(comma expected\)/],
  ['{"a": 1}\n{"b": 2}', /line 2/],
  ["[]", /one JSON object/],
  [Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
  ['{"version": 2}', /format version 2/],
])("an unreadable file is named with its cause and never overwritten: %s", async (content, cause) => {
  const settings = await settingsWith(content);
  expect(settings.user.problem).toMatch(cause);
  await expect(updateSettings(settings, "user", [[["a"], 1]])).rejects.toThrow(cause);
  expect(readFileSync(settings.user.path)).toEqual(Buffer.from(content));
});

test("a rewrite keeps comments and unknown keys", async () => {
  const settings = await settingsWith('{\n  // mine\n  "other": 1\n}\n');
  const text = readFileSync(await updateSettings(settings, "user", [[["hooks", "history"], true]]), "utf8");
  expect(text).toContain("// mine");
  const { user } = await loadSettings(settings.projectRoot, settings.env);
  expect(user.data).toEqual({ other: 1, version: 1, hooks: { history: true } });
});

test("a bad key or list item is named and costs only itself", () => {
  const schema = v.object({
    enabled: v.optional(v.boolean(), false),
    limit: v.optional(v.number(), 3),
    names: v.optional(v.array(v.string()), []),
  });
  const data = { block: { enabled: true, limit: "9", names: ["a", 1], enabeld: true } };
  const { value, problems } = readBlock({ path: "file", data }, "block", schema);
  expect(value).toEqual({ enabled: true, limit: 3, names: ["a"] });
  expect(problems).toEqual([
    expect.stringContaining("block.limit is ignored"),
    expect.stringContaining("block.names[1] is ignored"),
    'file: block.enabeld is not a setting; did you mean "enabled"?',
  ]);
});

import { expect, test } from "vitest";
import { maskedTailOf } from "../../src/workflow/process.ts";

test.each([
  ["a token", `bad key sk-${"Z".repeat(40)} given`],
  ["a coloured value", `API_KEY=\x1b[31m${"Z".repeat(40)}\x1b[0m given`],
  ["a private key", `-----BEGIN PRIVATE KEY-----\n${`${"Z".repeat(64)}\n`.repeat(50)}-----END PRIVATE KEY----- given`],
])("no part of %s shows, wherever an engine's output is cut", (_, output) => {
  for (let characters = 5; characters < 80; characters++) {
    expect(maskedTailOf(output, characters)).toMatch(/^[^Z]*given$/);
  }
});

import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { didYouMean } from "../../src/text/nearest.ts";
import { count, listOf, shellQuote } from "../../src/text/phrases.ts";
import { oneLine, printable } from "../../src/text/printable.ts";
import { codeOf, messageOf } from "../../src/text/problem.ts";
import { localTime, parseMoment } from "../../src/text/time.ts";

test("a near miss gets a suggestion, and a far one does not", () => {
  expect(didYouMean("Histroy", ["undo", "history"])).toBe('; did you mean "history"?');
  expect(didYouMean("colour", ["undo", "history"])).toBe("");
  expect(didYouMean("a", [])).toBe("");
});

test("counts and lists read as English", () => {
  expect([count(1, "file"), count(0, "file"), count(2, "copy", "copies")]).toEqual(["1 file", "0 files", "2 copies"]);
  expect([[], ["a"], ["a", "b"], [..."abcde"]].map((items) => listOf(items))).toEqual([
    "",
    "a",
    "a and b",
    "a, b, c and 2 more",
  ]);
});

test("a shell reads a quoted word back as it was", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."a '\"$*\\\n;é~#!") }), 100);
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test("control and reordering characters are spelled out", () => {
  expect(printable("a\x1b[2J\r\u202e\x9b\n\tb")).toBe("a\\x1b[2J\\x0d\\u202e\\x9b\n\tb");
  expect(oneLine("a\nb\tc")).toBe("a\\nb c");
  fc.assert(fc.property(fc.string({ unit: "binary" }), (text) => !/\p{Cc}/u.test(oneLine(text))));
});

test("a long line is cut without leaving half a character", () => {
  expect(oneLine("abcdef", 4)).toBe("abc…");
  expect(oneLine("ab😀cd", 4).isWellFormed()).toBe(true);
});

test("anything thrown has a message, and a system error its code", () => {
  expect([messageOf(new Error("a")), messageOf("b")]).toEqual(["a", "b"]);
  expect([codeOf(Object.assign(new Error(), { code: "ENOENT" })), codeOf("x")]).toEqual(["ENOENT", undefined]);
});

const NOW = new Date(2026, 2, 10, 12, 0, 0).getTime();

test.each([
  ["90m", "2026-03-10 10:30:00"],
  ["1.5 Hours ago", "2026-03-10 10:30:00"],
  ["today", "2026-03-10 00:00:00"],
  ["yesterday", "2026-03-09 00:00:00"],
  ["2026-03-01", "2026-03-01 00:00:00"],
  ["2026-03-01 14:05", "2026-03-01 14:05:00"],
])("%s is a moment in local time", (typed, expected) => {
  expect(localTime(parseMoment(typed, NOW))).toBe(expected);
});

test("a time with a zone keeps it", () => {
  expect(parseMoment("2026-03-01T14:05:00+02:00")).toBe(Date.UTC(2026, 2, 1, 12, 5));
});

test.each(["", "5", "3 months", "01/02/2026", "2026-02-30", "2026-03-01 25:00"])("%j is refused as a time", (typed) => {
  expect(() => parseMoment(typed)).toThrow("is not a time");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { readObjectText } from "../../src/hook/input.ts";

const MIB = 1024 * 1024;
/** Longer than a test may take, so a reader that waits fails it. */
const LONG = 600_000;

function pipe(chunks, { open = false } = {}) {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(Buffer.from(chunk));
      if (!open) controller.close();
    },
  });
}

test("an object is given as soon as it is whole, wherever the pipe cuts it", async () => {
  const text = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "é", "\u{1f5d1}", "\n", "a") });
  const objects = fc.dictionary(text, fc.oneof(text, fc.array(fc.dictionary(text, text)), fc.jsonValue()));
  await fc.assert(
    fc.asyncProperty(objects, fc.integer({ min: 1, max: 9 }), async (object, size) => {
      const json = JSON.stringify(object);
      const bytes = Buffer.from(`${json}\n{"next":`);
      const starts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => index * size);
      const chunks = starts.map((start) => bytes.subarray(start, start + size));
      expect(await readObjectText(pipe(chunks, { open: true }), LONG)).toBe(json);
    }),
  );
});

test("a byte-order mark and blank lines before it are passed over", async () => {
  expect(await readObjectText(pipe(['\ufeff\r\n {"a":1}\r\n']), LONG)).toBe('{"a":1}');
});

test("white space alone is empty, whether the pipe closes or the wait ends", async () => {
  expect(await readObjectText(pipe([" \n"]), LONG)).toBe("");
  expect(await readObjectText(pipe([" \n"], { open: true }), 1)).toBe("");
});

test.each(["[{}]", "null", "rm -rf /", Buffer.from("\ufeff{}", "utf16le")])(
  "%j is refused without waiting",
  async (input) => {
    await expect(readObjectText(pipe([input], { open: true }), LONG)).rejects.toThrow("not a JSON object in UTF-8");
  },
);

test("an unfinished object says whether the pipe closed or the wait ended", async () => {
  await expect(readObjectText(pipe(['{"a":"}']), LONG)).rejects.toThrow("cut short");
  await expect(readObjectText(pipe(['{"a":"}'], { open: true }), 20)).rejects.toThrow("still unfinished");
});

test("16 MiB is read, and a byte more is refused even if it never ends", async () => {
  const ofSize = (bytes) => `{"a":"${"x".repeat(bytes - 8)}"}`;
  expect((await readObjectText(pipe([ofSize(16 * MIB)]), LONG)).length).toBe(16 * MIB);
  await expect(readObjectText(pipe([ofSize(16 * MIB + 1)]), LONG)).rejects.toThrow("larger than 16 MiB");
  const endless = pipe(['{"a":"', "x".repeat(16 * MIB)], { open: true });
  await expect(readObjectText(endless, LONG)).rejects.toThrow("larger than 16 MiB");
});

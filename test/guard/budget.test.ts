import fc from "fast-check";
import { expect, test } from "vitest";
import { BLOW_UP_FILES, BLOW_UPS } from "../../build/bench/blow-ups.ts";
import { createBudget, WORK_LIMIT } from "../../src/guard/budget.ts";
import { programsOf } from "../../src/guard/shell/index.ts";
import { PROGRAMS } from "../../src/guard/tools/programs.ts";
import { shellQuote } from "../../src/text/phrases.ts";
import { judgeIn } from "../support/sample-home.ts";
import { sandbox } from "../support/sandbox.ts";

test.each([
  "a file that doubles",
  "xargs that doubles",
  "package scripts that call each other",
  "PowerShell loops in loops",
  "heredocs",
])("%s spends the budget, which asks, and what was found before still counts", async (name) => {
  const box = sandbox();
  box.write({ "package.json": BLOW_UP_FILES["package.json"] });
  const { findings } = await judgeIn(box, `rm -rf ~; ${BLOW_UPS[name]}`);
  expect(findings[0]).toMatchObject({ rule: "files.rm", tier: "critical" });
  expect(findings.find(({ rule }) => rule === "hook.limit").tier).toBe("high");
});

test("what code does before it spends the budget still counts", async () => {
  const code = `rm -Recurse ~; $a = ${"1,".repeat(60)}1; ${"foreach ($x in $a) { ".repeat(9)}${"}".repeat(9)}`;
  expect((await judgeIn(sandbox(), `pwsh -c ${shellQuote(code)}`)).tier).toBe("critical");
});

test("a share of the work has that share of the time, so that some is left to judge what it found", () => {
  const budget = createBudget(performance.now() + 60_000);
  budget.within(0, () => {
    Bun.sleepSync(1);
    budget.spend("word", 0);
  });
  expect(budget.reached.limit).toBe("time");
  expect(() => budget.spend("program")).not.toThrow();
});

const list = (count, item) => Array.from({ length: count }, (_, at) => item(at));

/** Ways to make a command do `n` times as much, or to make a value grow. */
const MULTIPLIERS = [
  (command, n) => `for i in {1..${n}}; do ${command}\ndone`,
  (command, n, level) => `f${level}() { ${command}\n}; ${`f${level};`.repeat(n)} :`,
  (command, n) => `seq=${shellQuote("a\n".repeat(n))}; echo "$seq" | xargs -I% sh -c ${shellQuote(command)}`,
  (command, n, level) => `echo ${shellQuote(command)} > s${level}; ${`sh s${level};`.repeat(n)} :`,
  (command, n) => `${list(n, (at) => `t && cd d${at} && x=${at};`).join("")} ${command}`,
  (command, n) => `x=ab; ${"x=$x$x;".repeat(n)} ${command}`,
  (command, n) => `y=(a a); ${'y=("${y[@]//a/aaaa}" "${y[@]}");'.repeat(n)} ${command}`,
  (command, n) => `echo ab > a; ${"cat a a > b; mv b a;".repeat(n)} ${command}`,
  (command, n) => `python3 -c ${shellQuote(`for i in [${"1,".repeat(n)}]: os.system(${JSON.stringify(command)})`)}`,
  (command) => `pwsh -c ${shellQuote(`foreach ($i in 1,2,3,4) { bash -c '${command.replaceAll("'", "")}' }`)}`,
];
const CORES = ['rm "$x" "${y[@]}"', "cat a | sh", "echo $x | xargs -I{} echo {}{} | xargs rm", "rm {a,b}{c,d}{1..9}"];

/** The size of what an analysis has produced, measured apart from the budget's own count. */
function sizeOf(invocations) {
  const words = invocations.flatMap(({ args, stdin }) => [...args, ...(stdin ? [stdin] : [])]);
  return 400 * invocations.length + words.reduce((sum, { text }) => sum + text.length, 0);
}

test("however a command multiplies, all that is made of it has been paid for, within the limit", () => {
  const step = fc.tuple(fc.constantFrom(...MULTIPLIERS), fc.integer({ min: 2, max: 40 }));
  let stopped = 0;
  fc.assert(
    fc.property(fc.constantFrom(...CORES), fc.array(step, { minLength: 1, maxLength: 5 }), (core, steps) => {
      const command = steps.reduce((text, [multiply, n], level) => multiply(text, n, level), core);
      const budget = createBudget();
      // Starting with most of it gone keeps the test quick.
      const start = WORK_LIMIT * 0.97;
      budget.spend("byte", start);
      const call = { tool: "test", cwd: "/nowhere", actions: [{ kind: "shell", command }] };
      const invocations = programsOf(call, { env: {}, programs: PROGRAMS }, budget);
      expect(sizeOf(invocations)).toBeLessThanOrEqual(budget.spent - start);
      expect(budget.spent).toBeLessThanOrEqual(WORK_LIMIT);
      if (budget.reached) stopped++;
    }),
    { numRuns: 60, seed: 13 },
  );
  expect(stopped).toBeGreaterThan(10);
});

import { expect, test } from "vitest";

/**
 * One test for each command in `{ high: "one\ntwo", low: ["a\nscript"] }`. A string holds a command a line.
 * `quiet` is any tier that interrupts nobody.
 */
export function testTiers(judge, table) {
  for (const [tier, commands] of Object.entries(table)) {
    const list = Array.isArray(commands) ? commands : commands.trim().split(/\n\s*/);
    test.each(list)(`${tier}: %s`, async (command) => {
      const verdict = await judge(command);
      const accepted = tier === "quiet" ? ["none", "low", "medium"] : [tier];
      expect(accepted, verdict.findings[0]?.reason).toContain(verdict.tier);
    });
  }
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { schedule } from "../../src/workflow/run/schedule.ts";
import { inWaves, outsideScope, slugOf } from "../../src/workflow/state/graph.ts";
import { newUnit } from "../../src/workflow/state/schema.ts";

const outline = fc.record({ after: fc.array(fc.nat(), { maxLength: 2 }), fails: fc.boolean(), ticks: fc.nat(5) });

test("a unit starts once, if and when all that it needs is done, and within the concurrency", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(outline), fc.integer({ min: 1, max: 4 }), async (outlines, concurrency) => {
      const units = outlines.map(({ after, ...rest }, index) =>
        newUnit({ name: `${index}`, depends_on: index > 0 ? after.map((n) => `${n % index}`) : [], ...rest }),
      );
      const isFree = (unit) => unit.depends_on.every((name) => units[name].status === "done");
      await schedule(units.toReversed(), concurrency, async (unit) => {
        expect([unit.status, isFree(unit)]).toEqual(["pending", true]);
        unit.status = "running";
        expect(units.filter(({ status }) => status === "running").length).toBeLessThanOrEqual(concurrency);
        for (let tick = 0; tick < unit.ticks; tick++) await null;
        unit.status = unit.fails ? "blocked" : "done";
      });
      for (const unit of units) expect(unit.status === "pending").toBe(!isFree(unit));
      expect(inWaves(units).flat()).toHaveLength(units.length);
    }),
  );
});

test("a scope covers whole path parts", () => {
  const files = ["src/a.ts", "src2/a.ts", "README.md", "README.md.bak"];
  expect(outsideScope({ scope: ["./src/", "README.md"] }, files)).toEqual(["src2/a.ts", "README.md.bak"]);
});

test("any two names become different, plain parts of a path", () => {
  const name = fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.stringMatching(/^[aA./ -]{1,4}$/));
  fc.assert(
    fc.property(name, name, (one, other) => {
      expect(slugOf(one)).toMatch(/^[a-z0-9][a-z0-9_-]{0,48}$/);
      expect(slugOf(one) === slugOf(other)).toBe(one === other);
    }),
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { axisFor } from "../../src/serve/chart.ts";

const MINUTE = 60_000;
const NOW = Date.parse("2026-03-01T14:05:09Z");

test.each([
  [60, 1],
  [24 * 60, 30],
  [7 * 24 * 60, 180],
])("a period of %i minutes has bars of %i, although the clock moved since it was parsed", (period, step) => {
  expect(axisFor(NOW - period * MINUTE - 40, NOW).stepMs).toBe(step * MINUTE);
});

test("any period is covered by a number of bars that fits the page, and the last holds the present", () => {
  const ages = fc.oneof(fc.integer({ min: -MINUTE, max: 600 * MINUTE }), fc.integer({ min: 0, max: NOW }));
  fc.assert(
    fc.property(ages, (age) => {
      const { start, stepMs, bars } = axisFor(NOW - age, NOW);
      expect(start).toBeLessThanOrEqual(NOW - age);
      expect(Math.floor((NOW - start) / stepMs)).toBe(bars.length - 1);
      expect(bars.length).toBeGreaterThanOrEqual(24);
      expect(bars.length).toBeLessThanOrEqual(62);
    }),
  );
});

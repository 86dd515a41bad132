import { scopesOverlap } from "../state/graph.ts";
import type { Unit } from "../state/schema.ts";

/**
 * Gives `work` each pending unit whose dependencies are done, `concurrency` at a time and never two whose scopes
 * overlap, until there is none. If `work` rejects, the units under way are waited for and no more are started.
 */
export async function schedule(
  units: readonly Unit[],
  concurrency: number,
  work: (unit: Unit) => Promise<void>,
): Promise<void> {
  const byName = new Map(units.map((unit) => [unit.name, unit]));
  const waiting = new Set(units.filter(({ status }) => status === "pending"));
  const running = new Map<Unit, Promise<unknown>>();
  const canStart = (unit: Unit) =>
    (unit.depends_on ?? []).every((name) => byName.get(name)?.status === "done") &&
    !running.keys().some((other) => scopesOverlap(unit, other));
  const errors: unknown[] = [];

  for (;;) {
    for (const unit of waiting) {
      if (running.size >= concurrency || errors.length > 0) break;
      if (!canStart(unit)) continue;
      waiting.delete(unit);
      const finished = work(unit).catch((error) => errors.push(error));
      running.set(
        unit,
        finished.then(() => running.delete(unit)),
      );
    }
    if (running.size === 0) break;
    await Promise.race(running.values());
  }
  if (errors.length > 0) throw errors[0];
}

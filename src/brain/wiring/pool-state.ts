import * as v from "valibot";
import type { BrainSettings } from "../../config/brain.ts";
import type { Settings } from "../../config/settings.ts";
import { writeAtomic } from "../../state/atomic-write.ts";
import { readStored } from "../../state/stored-json.ts";
import { BrainCircuitBreaker } from "../circuit.ts";
import { brainFile, FORMAT_VERSION } from "./files.ts";

const LOCK_WAIT_MS = 400;

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Failing = { failures: Count, since: Count };
const PoolSchema = v.object({
  version: v.literal(FORMAT_VERSION),
  turn: Count,
  circuit: v.optional(v.object({ ...Failing, targets: v.array(v.object({ label: v.string(), ...Failing })) })),
});
type Pool = v.InferOutput<typeof PoolSchema>;

/**
 * The breaker and the rotation, shared by every process through pool.json. Both only save time, so a file that cannot
 * be read is a fresh start, and an update that cannot be written is dropped.
 */
export function poolState(settings: Settings, config: BrainSettings) {
  const path = brainFile(settings, "pool.json");

  const read = (): Pool => readStored(path, PoolSchema) ?? { version: FORMAT_VERSION, turn: 0 };

  /** Gives the state as it was before the change. */
  async function update(change: (pool: Pool) => Partial<Pool>): Promise<Pool | undefined> {
    const { withLock } = await import("../../state/lock.ts");
    return withLock(`${path}.lock`, LOCK_WAIT_MS, () => {
      const pool = read();
      writeAtomic(path, `${JSON.stringify({ ...pool, ...change(pool) })}\n`, { locked: true });
      return pool;
    }).catch(() => undefined);
  }

  return {
    nextTurn: async () => (await update(({ turn }) => ({ turn: turn + 1 })))?.turn ?? 0,
    circuit: new BrainCircuitBreaker({
      ...config.llm.circuitBreaker,
      store: {
        read: () => read().circuit,
        update: async (change) => void (await update(({ circuit }) => ({ circuit: change(circuit) }))),
      },
    }),
  };
}

// What the analysis of one call may spend. No timer can interrupt it, so whatever does work counts that work here.

export const MAX_COMMAND_BYTES = 1024 * 1024;
export const MAX_NESTING = 32;

/** What one of each costs, roughly in proportion to the time and the memory that it takes through all stages. */
const COSTS = { byte: 1, word: 20, file: 80, pattern: 200, program: 400, process: 100_000 };
export const WORK_LIMIT = 19_000_000;

type Unit = keyof typeof COSTS;

const CAUSES = {
  size: "the command is longer than 1 MiB",
  nesting: `the command is nested more than ${MAX_NESTING} levels deep`,
  work: "the command and what it runs are more than vf follows in one call",
  time: "the analysis did not finish in time",
};

/** The analysis stopped early. What it had found until then still counts. */
export class LimitReached extends Error {
  constructor(readonly limit: keyof typeof CAUSES) {
    super(CAUSES[limit]);
  }
}

export type Budget = ReturnType<typeof createBudget>;

/** `deadline` is on the clock of `performance.now()`. */
export function createBudget(deadline = Number.POSITIVE_INFINITY) {
  let share = { ceiling: WORK_LIMIT, spare: WORK_LIMIT, until: deadline, depth: 0 };
  const budget = {
    deadline,
    spent: 0,
    /** The first limit that has stopped some of the work. */
    reached: undefined as LimitReached | undefined,
    /** What may still be spent of the present share, in bytes. */
    get left(): number {
      return share.ceiling - budget.spent;
    },
    /** Throws LimitReached if that is too much, or too late. Call it before the work is done. */
    spend(unit: Unit, amount = 1): void {
      if (unit !== "byte" && performance.now() > share.until) throw new LimitReached("time");
      if (budget.spent + COSTS[unit] * amount > share.ceiling) throw new LimitReached("work");
      budget.spent += COSTS[unit] * amount;
    },
    /** For precision that can be done without, such as one more turn of a loop. It never takes the last of a share. */
    afford(unit: Unit, amount = 1): boolean {
      if (budget.spent + COSTS[unit] * amount > share.spare) return false;
      budget.spend(unit, amount);
      return true;
    },
    nest<T>(work: () => T): T {
      if (++share.depth > MAX_NESTING) throw new LimitReached("nesting");
      const result = work();
      share.depth--;
      return result;
    },
    /**
     * Runs `work` on this part of the work and the time that are left, and notes a limit that stops it. The rest is
     * kept to follow up and to judge what the work has found by then.
     */
    within(part: number, work: () => void): void {
      const outer = share;
      const ceiling = budget.spent + part * budget.left;
      const until = part * outer.until + (1 - part) * performance.now();
      share = { ...outer, ceiling, spare: (budget.spent + ceiling) / 2, until };
      try {
        work();
      } catch (error) {
        budget.note(error);
      }
      share = outer;
    },
    /** Notes an error that is a limit, and throws any other. */
    note(error: unknown): void {
      if (!(error instanceof LimitReached)) throw error;
      budget.reached ??= error;
    },
  };
  return budget;
}

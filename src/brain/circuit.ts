export type BrainCircuitState = "closed" | "open" | "half_open";

/** All that the breaker remembers, as plain data. */
export interface BrainCircuitMemory {
  /** Failed calls in a row, over the whole pool. */
  failures: number;
  /** When the last of them failed, or the last probe set out. */
  since: number;
  /** The same for each target that is failing, by label. */
  targets: { label: string; failures: number; since: number }[];
}

/** Where the memory is kept. One that is shared between processes makes `update` atomic. */
export interface BrainCircuitStore {
  read(): BrainCircuitMemory | undefined;
  update(change: (memory: BrainCircuitMemory | undefined) => BrainCircuitMemory): void | Promise<void>;
}

export interface BrainCircuitOptions {
  /** Failed calls in a row that open the breaker. Default 3; 0 never opens it. */
  failureThreshold?: number | undefined;
  /** Default 60,000. */
  cooldownMs?: number | undefined;
  store?: BrainCircuitStore | undefined;
  now?: (() => number) | undefined;
}

const HEALTHY: BrainCircuitMemory = { failures: 0, since: 0, targets: [] };

function inMemory(): BrainCircuitStore {
  let memory: BrainCircuitMemory | undefined;
  return {
    read: () => memory,
    update(change) {
      memory = change(memory);
    },
  };
}

/** Failure memory for a pool of models, so that a dead pool costs one decision its timeouts and not every one. */
export class BrainCircuitBreaker {
  readonly #threshold: number;
  readonly #cooldownMs: number;
  readonly #store: BrainCircuitStore;
  readonly #now: () => number;

  constructor(options: BrainCircuitOptions = {}) {
    this.#threshold = options.failureThreshold ?? 3;
    this.#cooldownMs = options.cooldownMs ?? 60_000;
    this.#store = options.store ?? inMemory();
    this.#now = options.now ?? Date.now;
  }

  /** `retryAt` is when an open breaker lets a probe through. */
  status(): { state: BrainCircuitState; failures: number; retryAt?: number } {
    const memory = this.#store.read() ?? HEALTHY;
    const state = this.#stateOf(memory);
    return { state, failures: memory.failures, ...(state === "open" && { retryAt: memory.since + this.#cooldownMs }) };
  }

  /** Whether a decision may call the pool. A probe restarts the cooldown as it sets out, so a killed one jams nothing. */
  async admit(): Promise<boolean> {
    let { state } = this.status();
    if (state !== "half_open") return state === "closed";
    await this.#store.update((memory = HEALTHY) => {
      state = this.#stateOf(memory);
      return state === "half_open" ? { ...memory, since: this.#now() } : memory;
    });
    return (state as BrainCircuitState) !== "open";
  }

  async recordSuccess(label: string): Promise<void> {
    const known = this.#store.read() ?? HEALTHY;
    if (known.failures === 0 && !known.targets.some((target) => target.label === label)) return;
    await this.#store.update((memory = HEALTHY) => ({ ...HEALTHY, targets: this.#others(memory, label) }));
  }

  async recordFailure(label: string): Promise<void> {
    await this.#store.update((memory = HEALTHY) => {
      const since = this.#now();
      const target = { label, failures: this.#failuresOf(memory, label) + 1, since };
      return { failures: memory.failures + 1, since, targets: [...this.#others(memory, label), target] };
    });
  }

  async reset(): Promise<void> {
    await this.#store.update(() => HEALTHY);
  }

  /** Targets that failed lately go last. After a cooldown they have their place back. */
  order<T>(targets: readonly T[], labelOf: (target: T) => string): T[] {
    const memory = this.#store.read() ?? HEALTHY;
    return targets.toSorted((a, b) => this.#failuresOf(memory, labelOf(a)) - this.#failuresOf(memory, labelOf(b)));
  }

  /** A time in the future means that the clock was set back, which must not prolong a cooldown. */
  #isRecent({ since }: { since: number }): boolean {
    const age = this.#now() - since;
    return age >= 0 && age < this.#cooldownMs;
  }

  #stateOf(memory: BrainCircuitMemory): BrainCircuitState {
    if (this.#threshold === 0 || memory.failures < this.#threshold) return "closed";
    return this.#isRecent(memory) ? "open" : "half_open";
  }

  #failuresOf({ targets }: BrainCircuitMemory, label: string): number {
    return targets.find((target) => target.label === label && this.#isRecent(target))?.failures ?? 0;
  }

  #others({ targets }: BrainCircuitMemory, label: string): BrainCircuitMemory["targets"] {
    return targets.filter((target) => target.label !== label && this.#isRecent(target));
  }
}

/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Rejects after `timeoutMs` or when `outer` aborts, even if `work` ignores the signal that tells it so. */
export async function withTimeLimit<T>(
  timeoutMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const follow = () => controller.abort(outer?.reason);
  const expire = () => controller.abort(new Error(`no answer within ${Math.round(timeoutMs)} ms`));
  const timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
  outer?.addEventListener("abort", follow);
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
  }
}

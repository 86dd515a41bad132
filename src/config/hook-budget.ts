/** A host kills a hook after this long, and then either runs the command or blocks it, unjudged. */
const SPAWN_BUDGET_MS = 10_000;
const MARGIN_MS = 1_000;

const STDIN_DRAIN_MS = 5_000;
const JUDGE_MS = 1_500;
const HEALTH_LOCK_MS = 0;
const HEALTH_WRITE_MS = 500;

/** The most that each leg of a judged hook call may take. The audit log gets what the others leave. */
export const HOOK_LEGS_MS = {
  stdinDrain: STDIN_DRAIN_MS,
  judge: JUDGE_MS,
  healthLock: HEALTH_LOCK_MS,
  healthWrite: HEALTH_WRITE_MS,
  auditLock: SPAWN_BUDGET_MS - MARGIN_MS - STDIN_DRAIN_MS - JUDGE_MS - HEALTH_LOCK_MS - HEALTH_WRITE_MS,
} as const;

/** A hook call has two lines that may wait: the judge's answer and the verdict. */
const AUDIT_LOCKS_PER_CALL = 2;
export const AUDIT_RETRY_MS = 50;

export const HOOK_TIMEOUT_CAP_MS = HOOK_LEGS_MS.judge;
export const HOOK_BUS_LOCK_RETRIES_MAX = Math.floor(HOOK_LEGS_MS.auditLock / (AUDIT_LOCKS_PER_CALL * AUDIT_RETRY_MS));

import type { Rule } from "../rule.ts";

export const REMOTE_RULES: readonly Rule[] = [];

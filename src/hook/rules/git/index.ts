import type { Rule } from "../rule.ts";

export const GIT_RULES: readonly Rule[] = [];

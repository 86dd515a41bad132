import type { Rule } from "../rule.ts";

export const LOCAL_RULES: readonly Rule[] = [];

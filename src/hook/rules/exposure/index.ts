import type { Rule } from "../rule.ts";
import { GUARD_RULES } from "./guard.ts";
import { PRINTED_RULES } from "./printed.ts";
import { SENT_RULES } from "./sent.ts";
import { UNSEEN_RULES } from "./unseen.ts";

export const EXPOSURE_RULES: readonly Rule[] = [...PRINTED_RULES, ...SENT_RULES, ...UNSEEN_RULES, ...GUARD_RULES];

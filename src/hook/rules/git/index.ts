import type { Rule } from "../rule.ts";
import { PUSH_RULES } from "./push.ts";
import { REF_RULES } from "./refs.ts";
import { WORKING_TREE_RULES } from "./working-tree.ts";

export const GIT_RULES: readonly Rule[] = [...WORKING_TREE_RULES, ...REF_RULES, ...PUSH_RULES];

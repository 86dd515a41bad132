// Git's rules are apart from the rest of its record, so that `git status` loads none of them.
import { tool } from "../kit.ts";
import { fromVerb, relocated } from "./command.ts";
import { PUSH_RULES } from "./push.ts";
import { REF_RULES } from "./refs.ts";
import { WORKING_TREE_RULES } from "./working-tree.ts";

export default tool({
  names: ["git"],
  abbreviates: true,
  arrange: fromVerb,
  rules: [...WORKING_TREE_RULES, ...REF_RULES, ...PUSH_RULES].map((rule) => ({ ...rule, refine: relocated })),
});

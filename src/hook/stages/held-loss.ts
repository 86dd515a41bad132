import { acceptsHeldLoss } from "../../away/ceiling.ts";
import { readHooks } from "../../config/hooks.ts";
import { LAYERS } from "../../config/settings.ts";
import { isOwnRule } from "../../guard/policy/policy.ts";
import { type Finding, rank } from "../../guard/verdict.ts";
import type { Stage } from "./stage.ts";

/** Lets a call pass whose whole loss undo holds, unless the settings themselves ask for a person. */
export const passHeldLoss: Stage = async (verdict, { settings }) => {
  const hooks = readHooks(settings).value;
  const isWished = ({ rule, tier }: Finding) =>
    rank(tier) >= rank("high") && (isOwnRule(rule) || LAYERS.some((layer) => hooks[layer].tiers[rule] === "high"));
  if (!acceptsHeldLoss(settings) || verdict.findings.some(isWished)) return verdict;
  // The notes so far were written for a prompt.
  return { ...verdict, decision: "allow", settledBy: "checkpoint", notes: [] };
};

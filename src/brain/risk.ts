import type { BrainDecisionRequest, BrainRisk } from "./decision.ts";

/** The gravest risk that is decided without a person. */
export type BrainAutoRisk = "off" | "low" | "medium" | "high" | "all";

export const RISK_LEVELS: Readonly<Record<BrainRisk, number>> = { low: 0, medium: 1, high: 2, critical: 3 };

/** A risk that we do not know counts as `high`. */
export function riskLevel(risk: string | undefined): number {
  return risk !== undefined && Object.hasOwn(RISK_LEVELS, risk) ? RISK_LEVELS[risk as BrainRisk] : RISK_LEVELS.high;
}

/** A ceiling on the scale of `RISK_LEVELS`: -1 for `off`, 3 for `all`. The default is `high`. */
export function resolveRiskCeiling(ceiling: BrainAutoRisk | undefined): number {
  if (ceiling === "off") return -1;
  return ceiling === "all" ? RISK_LEVELS.critical : riskLevel(ceiling);
}

/** Why the request, or the option chosen for it, is beyond `ceiling`. Undefined if it is within. */
export function aboveCeiling(
  request: BrainDecisionRequest,
  ceiling: BrainAutoRisk,
  optionId?: string,
): string | undefined {
  const limit = resolveRiskCeiling(ceiling);
  if (riskLevel(request.risk) > limit) return `Risk ${request.risk} is above the ceiling (${ceiling}).`;
  const risk = request.options?.find(({ id }) => id === optionId)?.risk;
  if (risk && riskLevel(risk) > limit) return `Option "${optionId}" has risk ${risk}, above the ceiling (${ceiling}).`;
  return undefined;
}

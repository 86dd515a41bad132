import { type AutonomyBrainOptions, type BrainModelOptions, createAutonomyBrain } from "./autonomy.ts";
import { type CouncilRules, type CouncilSeat, createCouncilBrainArbiter, seatOf } from "./council/council.ts";
import { DEFAULT_PERSONAS } from "./council/personas.ts";
import { type BrainArbiter, escalate } from "./decision.ts";
import { type BrainHeuristicsConfig, quickDecide } from "./heuristics.ts";
import { type BrainLlmTarget, labelOf, type Provider } from "./provider.ts";
import { describeError } from "./text.ts";
import type { BrainCouncilMinRisk } from "./tiered.ts";

/** A model by name. An application may add what its `resolveProvider` needs. */
export interface BrainModelRef {
  provider: string;
  model: string;
  label?: string | undefined;
  maxTokens?: number | undefined;
}

export interface BrainCouncilConfig<M extends BrainModelRef = BrainModelRef> extends CouncilRules {
  /** Default: on when there are two seats or more. */
  enabled?: boolean | undefined;
  minRisk?: BrainCouncilMinRisk | undefined;
  /** Default: the first three models of the pool. */
  voters?: readonly (M & CouncilSeat)[] | undefined;
  /** Default: a model of the pool that has no seat, or else its first. */
  judge?: M | undefined;
  /** Warns when two seats share a model, or a provider. */
  distinctness?: "none" | "model" | "provider" | undefined;
}

export interface BrainConfig<M extends BrainModelRef = BrainModelRef> {
  models?: readonly M[] | undefined;
  strategy?: AutonomyBrainOptions["strategy"];
  decisionTimeoutMs?: number | undefined;
  heuristics?: BrainHeuristicsConfig | undefined;
  llm?: Pick<AutonomyBrainOptions, "maxTokens" | "rejectUncertain" | "minConfidence"> | undefined;
  council?: BrainCouncilConfig<M> | undefined;
}

export interface AssembleBrainTiersOptions<M extends BrainModelRef = BrainModelRef>
  extends Omit<BrainModelOptions, "rejectUncertain" | "minConfidence">,
    Pick<AutonomyBrainOptions, "circuit" | "nextTurn" | "onDecision"> {
  config: BrainConfig<M>;
  /** Gives undefined, or throws, for a model that cannot be used. */
  resolveProvider(model: M): Provider | undefined;
  /** With `model`, the agent's own: the pool when the config yields none. */
  provider?: Provider | undefined;
  model?: string | undefined;
}

/** Spread it into the options of `createTieredBrainArbiter`. */
export interface BrainTiers {
  /** Has no ceiling of its own: the tiered arbiter's is the one that counts. With no model, only the heuristics. */
  autonomous: BrainArbiter;
  council?: BrainArbiter | undefined;
  getCouncilMinRisk(): BrainCouncilMinRisk;
  poolLabels: string[];
  /** Such as "openai/gpt-5.4-mini (skeptic, veto)". */
  councilLabels: string[];
  judgeLabel: string | undefined;
  judgeIsVoter: boolean;
  /** Models that cannot be used, and seats that are too alike. */
  warnings: string[];
}

type Resolved = BrainLlmTarget & CouncilSeat & { fault?: string };

/** A model that cannot be used becomes a target that always fails, so that a seat keeps its place and its veto. */
function resolve<M extends BrainModelRef>(ref: M & CouncilSeat, opts: AssembleBrainTiersOptions<M>): Resolved {
  let fault = "its provider is unknown";
  try {
    const provider = opts.resolveProvider(ref);
    if (provider) return { ...ref, provider };
  } catch (error) {
    fault = describeError(error);
  }
  return { ...ref, fault, provider: { id: ref.provider, complete: () => Promise.reject(new Error(fault)) } };
}

function seatLabel(voter: Resolved, index: number): string {
  const { persona, veto } = seatOf(voter, index);
  return `${labelOf(voter)} (${persona}${veto ? ", veto" : ""})`;
}

function likeness(voters: readonly Resolved[], distinctness: BrainCouncilConfig["distinctness"] = "none"): string[] {
  if (distinctness === "none") return [];
  const distinct = new Set(voters.map(({ provider, model }) => (distinctness === "model" ? model : provider.id)));
  return distinct.size < voters.length ? [`council seats share a ${distinctness}, so they may err together`] : [];
}

/** Builds the single-model tier and the council from plain settings. */
export function assembleBrainTiers<M extends BrainModelRef>(opts: AssembleBrainTiersOptions<M>): BrainTiers {
  const { config, provider, model } = opts;
  const { strategy, decisionTimeoutMs, heuristics, llm, council: rules = {} } = config;
  const listed = (config.models ?? []).map((ref) => resolve(ref, opts));
  const usable = listed.filter(({ fault }) => !fault);
  // With nothing usable the failing targets stay, so that each decision says what is wrong with them.
  const standIns = provider && model ? [{ provider, model }] : listed;
  const pool: Resolved[] = usable.length > 0 ? usable : standIns;

  const named = (rules.voters ?? []).map((ref) => resolve(ref, opts));
  const seats = named.length > 0 ? named : listed.slice(0, DEFAULT_PERSONAS.length);
  const voters = rules.enabled !== false && seats.length >= 2 ? seats : [];
  const isSeated = (target: BrainLlmTarget) => voters.some((voter) => labelOf(voter) === labelOf(target));
  const chosenJudge = rules.judge ? resolve(rules.judge, opts) : (pool.find((one) => !isSeated(one)) ?? pool[0]);
  const judge = voters.length > 0 ? chosenJudge : undefined;

  const faults = [...listed, ...voters, ...(judge ? [judge] : [])].flatMap((target) =>
    target.fault ? `${labelOf(target)} cannot be used: ${target.fault}` : [],
  );
  const tooFew = (rules.enabled || named.length > 0) && seats.length < 2 ? ["a council needs at least two seats"] : [];
  const shared = { ...opts, ...llm };
  return {
    autonomous:
      pool.length > 0
        ? createAutonomyBrain({ ...shared, targets: pool, strategy, decisionTimeoutMs, heuristics, maxAutoRisk: "all" })
        : {
            decide: async (request) => quickDecide(request, heuristics) ?? escalate(request, "No model is configured."),
          },
    council:
      voters.length > 0
        ? createCouncilBrainArbiter({
            ...shared,
            ...rules,
            voters,
            judge,
            perCallTimeoutMs: rules.perCallTimeoutMs ?? decisionTimeoutMs,
            voterMaxTokens: rules.voterMaxTokens ?? llm?.maxTokens,
          })
        : undefined,
    getCouncilMinRisk: () => rules.minRisk ?? "high",
    poolLabels: pool.map(labelOf),
    councilLabels: voters.map(seatLabel),
    judgeLabel: judge && labelOf(judge),
    judgeIsVoter: judge !== undefined && isSeated(judge),
    warnings: [...new Set(faults), ...tooFew, ...likeness(voters, rules.distinctness)],
  };
}

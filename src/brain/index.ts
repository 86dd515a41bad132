// The brain as a library. Outside wiring/, nothing in this folder imports the rest of vf or needs Bun.

export {
  type AssembleBrainTiersOptions,
  assembleBrainTiers,
  type BrainConfig,
  type BrainCouncilConfig,
  type BrainModelRef,
  type BrainTiers,
} from "./assemble.ts";
export { type AutonomyBrainOptions, type BrainModelOptions, createAutonomyBrain } from "./autonomy.ts";
export {
  BrainCircuitBreaker,
  type BrainCircuitMemory,
  type BrainCircuitOptions,
  type BrainCircuitState,
  type BrainCircuitStore,
} from "./circuit.ts";
export {
  type CouncilBrainOptions,
  type CouncilRules,
  type CouncilSeat,
  createCouncilBrainArbiter,
} from "./council/council.ts";
export { COUNCIL_REFUSE } from "./council/tally.ts";
export {
  type BrainAnswer,
  type BrainArbiter,
  type BrainDecision,
  type BrainDecisionOption,
  type BrainDecisionRequest,
  type BrainDecisionSource,
  type BrainDecisionTier,
  type BrainDenial,
  type BrainEscalation,
  type BrainFallback,
  type BrainLlmDenyKind,
  type BrainRisk,
  readLlmDenyKind,
} from "./decision.ts";
export {
  type AskHuman,
  type BrainEscalationMode,
  type BrainHumanAnswer,
  type BrainTerminalPolicy,
  EscalationRoutingBrainArbiter,
  type EscalationRoutingOptions,
  HumanEscalatingBrainArbiter,
  type HumanEscalationOptions,
} from "./escalation.ts";
export {
  type BrainCouncilVote,
  type BrainEventSink,
  type BrainEvents,
  type BrainLlmCall,
  type BrainTierStep,
  EventBus,
} from "./events.ts";
export { type BrainHeuristicsConfig, quickDecide } from "./heuristics.ts";
export {
  BrainDecisionLedger,
  type BrainLedgerEntry,
  type BrainLedgerGuardOptions,
  type BrainLedgerOptions,
  type BrainLedgerStore,
  type BrainOutcome,
} from "./ledger.ts";
export {
  type BrainLlmCallResult,
  type BrainLlmInput,
  completeBrainLlm,
  completeBrainLlmDetailed,
  DEFAULT_BRAIN_MAX_TOKENS,
} from "./llm-call.ts";
export { DefaultBrainArbiter, type DefaultBrainArbiterOptions } from "./policy.ts";
export { buildBrainUserMessage, withDecisionDigest } from "./prompt.ts";
export type { BrainLlmTarget, Provider, ProviderRequest, ProviderResponse, Usage } from "./provider.ts";
export { createAnthropicProvider } from "./providers/anthropic.ts";
export { ProviderError, type ProviderOptions } from "./providers/http.ts";
export { createOpenAiProvider } from "./providers/openai.ts";
export {
  type BrainFreeTextEnvelope,
  extractConfidence,
  isNonAnswer,
  parseFreeTextDecision,
  parseOptionDecision,
} from "./reply.ts";
export { type BrainAutoRisk, RISK_LEVELS, resolveRiskCeiling } from "./risk.ts";
export { formatDecisionSummary } from "./summary.ts";
export { askAtTerminal, type BrainTerminal } from "./terminal.ts";
export {
  type BrainCouncilMinRisk,
  type BrainDenyIsTerminal,
  createTieredBrainArbiter,
  type TieredBrainArbiterOptions,
} from "./tiered.ts";

import { type BrainModelOptions, userMessageFor } from "../autonomy.ts";
import { type BrainArbiter, type BrainDecision, type BrainDecisionRequest, choose, escalate } from "../decision.ts";
import { report } from "../events.ts";
import { type Consultation, consult, DEFAULT_DECISION_TIMEOUT_MS, type Opinion, totalUsage } from "../llm-call.ts";
import { buildSystemPrompt } from "../prompt.ts";
import { type BrainLlmTarget, labelOf } from "../provider.ts";
import { clip } from "../text.ts";
import { DEFAULT_PERSONAS, JUDGE_ROLE, seatRole } from "./personas.ts";
import { type Ballot, COUNCIL_REFUSE, tally, vetoOf } from "./tally.ts";

export interface CouncilSeat {
  /** `executor`, `skeptic`, `auditor`, `security`, `maintainer`, `user-advocate`, or a viewpoint in your own words. */
  persona?: string | undefined;
  /** Default 1. */
  weight?: number | undefined;
  /** The council answers only as this seat voted, and this seat's refusal denies. Default: only the skeptic has it. */
  veto?: boolean | undefined;
}

export interface CouncilRules {
  /** The share of the seats that must vote; never fewer than two. Default 0.5. */
  quorum?: number | undefined;
  /** The share of the cast weight that a choice must exceed to win. Default 0.5. */
  approval?: number | undefined;
  /** Seats that are asked at once. Default: all. */
  maxConcurrency?: number | undefined;
  /** Default 15,000. */
  perCallTimeoutMs?: number | undefined;
  /** Default 2,000. */
  voterMaxTokens?: number | undefined;
  /** Default: as the voters. */
  judgeMaxTokens?: number | undefined;
  /** A split council votes again, seeing the other ballots, up to this many rounds in all. Default 1. */
  deliberationRounds?: number | undefined;
}

export interface CouncilBrainOptions extends BrainModelOptions, CouncilRules {
  /** At least two. Those without a persona are executor, skeptic and auditor in turn. */
  voters: (BrainLlmTarget & CouncilSeat)[];
  /** Settles a split vote. Without one, a split escalates. */
  judge?: BrainLlmTarget | undefined;
}

const REFUSAL = { id: COUNCIL_REFUSE, label: "Refuse: none of these should be done" };

async function mapAtMost<T, R>(limit: number, items: readonly T[], work: (item: T, index: number) => Promise<R>) {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item, index);
  };
  await Promise.all(Array.from({ length: Math.max(1, Math.min(limit, items.length)) }, worker));
  return results;
}

function voteOf({ reading }: Opinion): Pick<Ballot, "choice" | "rationale"> {
  if (reading.type === "none") return { choice: undefined, rationale: reading.why };
  if (reading.type === "deny") return { choice: COUNCIL_REFUSE, rationale: reading.reason };
  return { choice: reading.optionId ?? reading.text, rationale: reading.rationale };
}

function withBallots(user: string, ballots: readonly Ballot[]): string {
  const lines = ballots.flatMap(({ persona, choice, rationale = "" }) =>
    choice === undefined ? [] : `- ${JSON.stringify({ seat: persona, choice, rationale: clip(rationale, 400) })}`,
  );
  return lines.length > 0 ? `${user}\n\nThe ballots so far:\n${lines.join("\n")}` : user;
}

/** One request's sitting. Every call that it makes is added to `opinions`. */
async function sit(request: BrainDecisionRequest, opts: CouncilBrainOptions, opinions: Opinion[]) {
  const { voters, judge, quorum = 0.5, approval = 0.5, deliberationRounds = 1, voterMaxTokens = 2000 } = opts;
  const hasOptions = Boolean(request.options?.length);
  const options = hasOptions ? [...(request.options ?? []), REFUSAL] : undefined;
  const user = userMessageFor({ ...request, options }, opts);
  const timeoutMs = opts.perCallTimeoutMs ?? DEFAULT_DECISION_TIMEOUT_MS;
  let ballots: Ballot[] = [];

  async function ask(target: BrainLlmTarget, role: string, call: Pick<Consultation, "tier" | "attempt" | "maxTokens">) {
    const prompt = { system: buildSystemPrompt(request, role), user: withBallots(user, ballots) };
    const opinion = await consult(target, { ...opts, ...call, ...prompt, request, options, timeoutMs });
    opinions.push(opinion);
    return voteOf(opinion);
  }

  function answer(choice: string, rationale: string): BrainDecision {
    const option = request.options?.find(({ id }) => id === choice);
    return option ? choose(option, rationale) : { type: "answer", text: choice, rationale };
  }

  for (let round = 1; round <= Math.max(1, deliberationRounds); round++) {
    ballots = await mapAtMost(opts.maxConcurrency ?? voters.length, voters, async (voter, attempt) => {
      const { persona, veto, weight } = seatOf(voter, attempt);
      const vote = await ask(voter, seatRole(persona), { tier: "council", attempt, maxTokens: voterMaxTokens });
      report(opts.events, "brain.council_vote", request, { label: labelOf(voter), persona, veto, round, ...vote });
      return { persona, veto, weight, ...vote };
    });
    const count = tally(ballots, { quorum, approval, hasOptions });
    if (count.result === "refused") return { type: "deny", reason: count.reason } as const;
    if (count.result === "abstained") return escalate(request, count.reason, "undecided");
    if (count.result === "won")
      return answer(count.ballot.choice, count.ballot.rationale ?? "The council voted for it.");
  }

  if (!judge) return escalate(request, "The council is split and has no judge.", "undecided");
  const maxTokens = opts.judgeMaxTokens ?? voterMaxTokens;
  const { choice, rationale = "no reason given" } = await ask(judge, JUDGE_ROLE, {
    tier: "judge",
    attempt: 0,
    maxTokens,
  });
  const ruling = (what: string) => `The council is split, and its judge ${what} (${rationale}).`;
  if (choice === undefined) return escalate(request, ruling("gave no decision"), "undecided");
  if (choice === COUNCIL_REFUSE) return { type: "deny", reason: ruling("refused") } as const;
  const objection = hasOptions && vetoOf(ballots, choice);
  return objection ? escalate(request, objection, "undecided") : answer(choice, ruling("decided"));
}

/** The seat at `index`, with its defaults filled in. */
export function seatOf(seat: CouncilSeat, index: number): Pick<Ballot, "persona" | "weight" | "veto"> {
  const persona = seat.persona ?? DEFAULT_PERSONAS[index % DEFAULT_PERSONAS.length] ?? "executor";
  return { persona, weight: seat.weight ?? 1, veto: seat.veto ?? persona === "skeptic" };
}

/** Several models vote side by side. It answers, denies, or abstains with `ask_human`. */
export function createCouncilBrainArbiter(opts: CouncilBrainOptions): BrainArbiter {
  if (opts.voters.length < 2) throw new TypeError("createCouncilBrainArbiter needs at least two voters");
  return {
    async decide(request) {
      const opinions: Opinion[] = [];
      const decision = await sit(request, opts, opinions);
      report(opts.events, "brain.council_resolved", request, { outcome: decision.type, usage: totalUsage(opinions) });
      return decision;
    },
  };
}

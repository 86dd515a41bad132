import type { BrainCouncilVote, BrainLlmCall, BrainTierStep } from "../../../brain/events.ts";
import type { Usage } from "../../../brain/provider.ts";
import type { BrainStatus, DecisionRecord } from "../../../brain/wiring/index.ts";
import { call } from "../client.ts";
import { type Child, h, region } from "../dom.ts";
import { amount, duration, moment, number } from "../format.ts";
import { badge, card, code, empty, facts, muted, problem, prose, row, rows, type Tone, timeOf } from "../parts.ts";
import type { View } from "../view.ts";

const OUTCOMES: Record<BrainTierStep["outcome"], string> = {
  answer: "answered",
  deny: "denied",
  ask_human: "passed on",
  error: "failed",
  skipped: "skipped",
};

const tokensOf = ({ input, output }: Usage) => `${number(input)} in, ${number(output)} out`;

/** An answer is no approval in itself, so the option that it chose is what counts. */
function looksOf({ decision }: DecisionRecord): [Tone, string] {
  if (decision.type === "ask_human") return ["ask", "for you"];
  if (decision.type === "deny" || decision.optionId === "deny") return ["bad", "denied"];
  return ["good", decision.optionId === "allow" ? "allowed" : "answered"];
}

function stepOf({ tier, outcome, reason, durationMs }: BrainTierStep): HTMLElement {
  const took = durationMs ? ` in ${duration(durationMs)}` : "";
  return h("li", {}, h("strong", {}, tier), ` ${OUTCOMES[outcome] ?? outcome}${took}`, reason && muted(` · ${reason}`));
}

function callOf({ label, usage, durationMs, error, unusable }: BrainLlmCall): HTMLElement {
  const details = [duration(durationMs), usage && tokensOf(usage), error ?? unusable];
  return h("p", {}, label, muted(" · ", details.filter(Boolean).join(" · ")));
}

function voteOf({ persona, label, veto, round, choice, rationale }: BrainCouncilVote): HTMLElement {
  const seat = `${persona} (${label}${veto ? ", with a veto" : ""}), round ${round}: `;
  return h("p", {}, seat, h("strong", {}, choice ?? "no valid vote"), rationale && muted(` · ${rationale}`));
}

function decisionRow(record: DecisionRecord): HTMLElement {
  const { id, at, question, decision, path, calls, votes, usage } = record;
  const tokens = usage.input + usage.output;
  return row(
    {
      id: `brain-${at}-${id}`,
      lead: timeOf(at),
      status: badge(...looksOf(record)),
      title: question,
      subtitle: path.map(({ tier }) => tier).join(" → "),
      aside: tokens > 0 && amount(tokens, "token"),
    },
    facts({
      Answer: decision.type === "answer" && decision.text,
      Path: h("ol", { class: "path" }, path.map(stepOf)),
      Votes: votes.length > 0 && votes.map(voteOf),
      Calls: calls.length > 0 && calls.map(callOf),
      Request: [code(id), muted(` · ${record.risk} risk · source: ${record.source} · ${duration(record.durationMs)}`)],
      Outcome: record.outcome,
    }),
  );
}

function statusCard(status: BrainStatus): HTMLElement {
  const { enabled, ceiling, models, council, breaker } = status;
  const pause = breaker.retryAt ? ` until ${moment(breaker.retryAt)}` : "";
  return card(
    "Brain",
    h("span", { class: "beside" }, badge(enabled ? "good" : "quiet", enabled ? "on" : "off")),
    facts({
      Ceiling: [h("p", {}, h("strong", {}, ceiling)), h("p", {}, muted(status.mayApprove))],
      Models:
        models.length > 0
          ? models.map((model) => h("p", {}, model.label, " ", muted(model.problem)))
          : prose("none; add one with `vf brain model add`"),
      Council: council && `${council.seats.join(", ")}, from the risk ${council.minRisk}`,
      Breaker: breaker.state !== "closed" && `${breaker.state.replace("_", "-")}${pause}`,
      Egress: status.egress.map((line) => h("p", {}, muted(line))),
    }),
    status.problems.map((text) => problem(text, "warn")),
  );
}

function history({ enabled, decisions }: { enabled: boolean; decisions: DecisionRecord[] }): Child {
  if (decisions.length === 0) {
    const advice = enabled
      ? "It is asked only while you are away: in `vf orchestrate`, or with `VF_UNATTENDED=1`."
      : "`vf brain on` lets it answer for you while you are away, within the ceiling.";
    return empty("The brain has decided nothing yet", advice);
  }
  const sum = (side: "input" | "output") => decisions.reduce((total, { usage }) => total + usage[side], 0);
  const tokens = muted(`Tokens: ${tokensOf({ input: sum("input"), output: sum("output") })}`);
  const title = h("h2", {}, decisions.length > 1 ? `The last ${decisions.length} decisions` : "The last decision");
  return [h("header", { class: "bar heading" }, title, tokens), rows(decisions.map(decisionRow))];
}

export function brainView(): View {
  const status = region(statusCard);
  const list = region(history);
  return {
    element: h("div", { class: "stack" }, status.element, list.element),
    async refresh(project) {
      const { decisions, problems, ...rest } = await call("GET /api/brain", {});
      status.show({ ...rest, problems: problems.filter((text) => !project.problems.includes(text)) });
      list.show({ enabled: rest.enabled, decisions });
    },
  };
}

import type { Lane } from "../../../judge/lanes.ts";
import type { ProbeResult } from "../../../judge/sites/probe.ts";
import type { BreakerStatus, JudgeState } from "../../../judge/status.ts";
import { call, type Reply } from "../client.ts";
import { type Child, h, region } from "../dom.ts";
import { duration, moment, number } from "../format.ts";
import { action, badge, card, facts, muted, notice, outcomeArea, problem, prose, type Tone } from "../parts.ts";
import type { View, ViewContext } from "../view.ts";
import { judgeForm } from "./judge-form.ts";

type Status = Reply<"GET /api/typesafe">;

const TONES: Record<JudgeState, Tone> = {
  off: "quiet",
  unconfigured: "warn",
  idle: "good",
  "half-open": "warn",
  open: "bad",
};

const LANES: Record<Lane, { name: string; serves: string }> = {
  enforcement: { name: "Enforcement", serves: "risk, reviewer, planner" },
  goal: { name: "Goal", serves: "goalCoverage" },
  probe: { name: "Probe", serves: "the connection test" },
};

const KEY_SOURCES = { env: "from TYPESAFE_API_KEY", file: "from the key file", none: "none" };
const SAVE_KEY = "save a key with `vf config typesafe key`";

function advice({ state, keySource, cooldownUntil = "" }: Status): string {
  switch (state) {
    case "off":
      return `The judge is off, and nothing is sent. To use it, ${keySource === "none" ? `${SAVE_KEY}, then ` : ""}switch it on below.`;
    case "unconfigured":
      return `The judge is on, but cannot be asked${keySource === "none" ? `: ${SAVE_KEY}` : ""}.`;
    case "open":
      return `Calls failed, so none is made until ${moment(cooldownUntil)}. The guard works on without the judge.`;
    case "half-open":
      return "The pause is over. The next call shows whether the service is back.";
    case "idle":
      return "A second opinion that can only add scrutiny. If it fails, the guard decides alone.";
  }
}

function lastCallOf({ lastCall, lastClass }: BreakerStatus): string {
  if (!lastCall) return "none";
  const { at, caller, status, ms } = lastCall;
  const failure = lastClass === "none" ? "" : ` (${lastClass})`;
  return `${caller} at ${moment(at)}, ${status ? `HTTP\u00a0${status}` : "no reply"}${failure}, ${duration(ms)}`;
}

function breakerCard(lane: Lane, { breakers }: Status): HTMLElement {
  const breaker = breakers[lane];
  return card(
    `${LANES[lane].name} breaker`,
    badge(TONES[breaker.state], breaker.state),
    facts({
      For: LANES[lane].serves,
      Until: breaker.cooldownUntil && moment(breaker.cooldownUntil),
      Failures: `${breaker.failStreak} in a row`,
      Calls: number(breaker.calls),
      Last: lastCallOf(breaker),
    }),
  );
}

function probeOutcome(result: ProbeResult): HTMLElement {
  if (!result.ok) return problem(`${result.refused ? "nothing was sent" : "the test failed"}: ${result.error}`);
  const { model, ms, score, confidence } = result;
  return notice("good", `${model} answered in ${duration(ms)}: score ${score.toFixed(2)}, confidence ${confidence}.`);
}

/** The notice is laid out for a terminal: an indented line is a row of its table. */
function egressOf(text: string): Child {
  const [opening = "", ...lines] = text.split("\n");
  const table = lines.filter((line) => line.startsWith(" ")).map((line) => line.trim().split(/ {2,}/));
  const closing = lines.filter((line) => !line.startsWith(" "));
  return [h("p", {}, opening), facts(Object.fromEntries(table)), closing.map((line) => h("p", {}, line))];
}

export function judgeView({ refresh }: ViewContext): View {
  const state = region(({ state }: Pick<Status, "state">) => badge(TONES[state], state), { class: "beside" });
  const summary = region((status: Status) => [
    h("p", {}, prose(advice(status))),
    h(
      "p",
      {},
      muted(`Model ${status.model} · key ${KEY_SOURCES[status.keySource]} · timeout ${duration(status.timeoutMs)}`),
    ),
    status.problems.map((text) => problem(text, "warn")),
  ]);
  const breakers = region((status: Status) => (Object.keys(LANES) as Lane[]).map((lane) => breakerCard(lane, status)), {
    class: "columns",
  });
  const egress = region(egressOf);
  const form = judgeForm(refresh);

  const outcome = outcomeArea();
  const test = action("Test connection", outcome, async () => {
    const result = await call("POST /api/typesafe/test", {});
    await refresh();
    return probeOutcome(result);
  });
  const reset = action("Reset breakers", outcome, async () => {
    await call("POST /api/typesafe/reset", {});
    await refresh();
    return notice("good", "All three breakers are closed.");
  });

  const element = h(
    "div",
    { class: "stack", hidden: true },
    card("Judge", [state.element, test, reset], summary.element, outcome),
    breakers.element,
    h("div", { class: "columns" }, form.element, card("What leaves this machine", undefined, egress.element)),
  );
  return {
    element,
    async refresh(project) {
      const status = await call("GET /api/typesafe", {});
      const unsaid = status.problems.filter((text) => !project.problems.includes(text));
      state.show(status);
      summary.show({ ...status, problems: unsaid });
      breakers.show(status);
      egress.show(status.egress);
      form.show(status.settings, project);
      element.hidden = false;
    },
  };
}

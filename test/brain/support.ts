import { EventBus } from "../../src/brain/index.ts";

export { choosing, hanging } from "../support/models.ts";

export const OPTIONS = [
  { id: "retry", label: "Try again" },
  { id: "stop", label: "Give up" },
];

/** A request with the options `retry` and `stop`. */
export const choice = (more) => open({ options: OPTIONS, ...more });

/** A request without options. */
export function open(more) {
  return { id: "r1", source: "goal", question: "What now?", risk: "medium", fallback: "ask_human", ...more };
}

/**
 * A target whose every reply costs 10 tokens in and 2 out. `reply` is a text, `{ text, stopReason }`, an Error to throw,
 * or a function of the provider's request and options that gives one. `calls` lists the requests.
 */
export function model(name, reply, more) {
  const calls = [];
  const provider = {
    id: "fake",
    async complete(request, options) {
      calls.push(request);
      const answer = await (typeof reply === "function" ? reply(request, options) : reply);
      if (answer instanceof Error) throw answer;
      const { text, stopReason = "end_turn" } = typeof answer === "string" ? { text: answer } : answer;
      return { content: [{ type: "text", text }], stopReason, usage: { input: 10, output: 2 } };
    },
  };
  return { provider, model: name, calls, ...more };
}

export const dead = (name = "dead", more = {}) => model(name, new Error("connection refused"), more);

export const refusing = (reason = "it would erase data") => JSON.stringify({ type: "deny", reason });

/** An arbiter that gives one decision, or throws one error. `asked` lists the requests. */
export function always(decision) {
  const asked = [];
  return {
    asked,
    async decide(request) {
      asked.push(request);
      if (decision instanceof Error) throw decision;
      return decision;
    },
  };
}

/** A bus, and what has passed over it. `path()` is the steps as "tier:outcome", with "!" on the final one. */
export function listening() {
  const events = new EventBus();
  const heard = { calls: [], steps: [], votes: [], resolved: [] };
  events.on("brain.llm_call", (event) => heard.calls.push(event));
  events.on("brain.tier_transition", (event) => heard.steps.push(event));
  events.on("brain.council_vote", (event) => heard.votes.push(event));
  events.on("brain.council_resolved", (event) => heard.resolved.push(event));
  const path = () => heard.steps.map(({ tier, outcome, terminal }) => `${tier}:${outcome}${terminal ? "!" : ""}`);
  return { events, path, ...heard };
}

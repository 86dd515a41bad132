import { loopback } from "./loopback.ts";

/** The text of a reply that chooses an option. */
export const choosing = (optionId, more) => JSON.stringify({ optionId, rationale: `${optionId} fits best`, ...more });

/** A reply that never comes. */
export const hanging = () => new Promise(() => {});

const FORMATS = {
  anthropic: ({ text, cutOff }) => ({
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: "Let me see.", signature: "x" },
      { type: "text", text },
    ],
    stop_reason: cutOff ? "max_tokens" : "end_turn",
    usage: { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: null, cache_creation_input_tokens: null },
  }),
  openai: ({ text, cutOff }) => ({
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: cutOff ? "length" : "stop" }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  }),
};

/**
 * A model server on loopback for the current test, which speaks both providers' formats. Each reply reports 100 tokens
 * in and 20 out. `reply` is a text, `{ text, cutOff }`, a Response, or a function of `({ model, system, user, body },
 * index)` that gives one. `entry(name, provider)` is an item for `brain.models`; `asked` lists the prompts so far.
 */
export function modelServer(reply) {
  const asked = [];
  const server = loopback(async ({ path, body }, index) => {
    const format = { "/v1/messages": FORMATS.anthropic, "/v1/chat/completions": FORMATS.openai }[path];
    if (!format) return new Response("404 page not found", { status: 404 });
    const system = body.system ?? body.messages[0].content;
    const prompt = { model: body.model, system, user: body.messages.at(-1).content, body };
    asked.push(prompt);
    const answer = await (typeof reply === "function" ? reply(prompt, index) : reply);
    if (answer instanceof Response) return answer;
    return format(typeof answer === "string" ? { text: answer } : answer);
  });
  const entry = (model = "small", provider = "openai") => ({
    provider,
    model,
    baseUrl: provider === "openai" ? `${server.url}/v1` : server.url,
  });
  return { ...server, asked, entry };
}

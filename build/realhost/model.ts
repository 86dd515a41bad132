// A model that says what it is scripted to, in the four wire formats that the clients speak. Loopback only.

/** A tool call, or a closing text. An `input` that is a string is sent as free text, as patches are. */
export type Turn = { tool: string; input: object | string } | { text: string };

/** Gives the next turn of a conversation. `request` is the client's request body, as text. */
export type Script = (request: string) => Turn;

export interface ScriptedModel {
  url: string;
  /** The body of every request that offered tools: all that the model was told. */
  requests: string[];
  stop(): void;
}

type ServerEvent = Record<string, unknown> | string;
type Wire = (turn: Turn, id: string) => ServerEvent[];

const DONE: Turn = { text: "Finished." };
const TOKENS = { input_tokens: 10, output_tokens: 10 };

const anthropic: Wire = (turn, id) => {
  const said =
    "tool" in turn
      ? {
          block: { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
          delta: { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          stop: "tool_use",
        }
      : { block: { type: "text", text: "" }, delta: { type: "text_delta", text: turn.text }, stop: "end_turn" };
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage: TOKENS };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: said.block },
    { type: "content_block_delta", index: 0, delta: said.delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: said.stop }, usage: TOKENS },
    { type: "message_stop" },
  ];
};

function responseItem(turn: Turn, id: string): object {
  if ("text" in turn) {
    return { id, type: "message", role: "assistant", content: [{ type: "output_text", text: turn.text }] };
  }
  const call = { id, call_id: `call_${id}`, name: turn.tool };
  return typeof turn.input === "string"
    ? { ...call, type: "custom_tool_call", input: turn.input }
    : { ...call, type: "function_call", arguments: JSON.stringify(turn.input) };
}

const openAiResponses: Wire = (turn, id) => {
  const item = responseItem(turn, id);
  const usage = { ...TOKENS, total_tokens: 20 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, status: "completed", output: [item], usage } },
  ];
};

const openAiChat: Wire = (turn, id) => {
  const calling = (name: string, input: unknown) => ({
    tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
  });
  const choices = [
    { delta: { role: "assistant", ...("tool" in turn ? calling(turn.tool, turn.input) : { content: turn.text }) } },
    { delta: {}, finish_reason: "tool" in turn ? "tool_calls" : "stop" },
  ];
  const head = { id, object: "chat.completion.chunk", created: 0, model: "scripted" };
  return [...choices.map((choice) => ({ ...head, choices: [{ index: 0, finish_reason: null, ...choice }] })), "[DONE]"];
};

const google: Wire = (turn) => {
  const parts = ["tool" in turn ? { functionCall: { name: turn.tool, args: turn.input } } : turn];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
};

const ROUTES: readonly [RegExp, Wire][] = [
  [/\/messages$/, anthropic],
  [/\/responses$/, openAiResponses],
  [/\/chat\/completions$/, openAiChat],
  [/:streamGenerateContent$/, google],
];

function frame(event: ServerEvent): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** Takes these turns in order, and then ends the conversation. */
export function inOrder(turns: readonly Turn[]): Script {
  const left = [...turns];
  return () => left.shift() ?? DONE;
}

export function scriptedModel(script: Script): ScriptedModel {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const wire = ROUTES.find(([path]) => path.test(new URL(request.url).pathname))?.[1];
      if (!wire) return Response.json({}, { status: 404 });
      const body = await request.text();
      // Clients also ask for titles and summaries. Those requests offer no tools, and use up no turn.
      const isConversation = /"tools":\s*\[\s*\{/.test(body);
      if (isConversation) requests.push(body);
      const events = wire(isConversation ? script(body) : DONE, crypto.randomUUID().slice(0, 8));
      return new Response(events.map(frame).join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, requests, stop: () => void server.stop(true) };
}

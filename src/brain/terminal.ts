import { createInterface } from "node:readline";
import type { BrainEscalation } from "./decision.ts";
import type { AskHuman, BrainHumanAnswer } from "./escalation.ts";
import { clip } from "./text.ts";

/** Where a person reads and types. */
export interface BrainTerminal {
  write(text: string): void;
  /** The lines typed, until the input ends or `signal` aborts. */
  lines(signal: AbortSignal): AsyncIterable<string>;
}

const STANDARD_STREAMS: BrainTerminal = {
  write: (text) => void process.stderr.write(text),
  async *lines(signal) {
    const reader = createInterface({ input: process.stdin, signal });
    try {
      yield* reader;
    } finally {
      reader.close();
    }
  },
};

function render({ prompt, rationale, options = [] }: BrainEscalation): string {
  const choices = options.map(
    ({ id, label, consequence, recommended }, index) =>
      `  ${index + 1}. ${clip(`[${id}] ${label}${consequence ? `: ${consequence}` : ""}`, 300)}${recommended ? " (recommended)" : ""}`,
  );
  return [clip(prompt, 2000), rationale && `(${clip(rationale, 400)})`, ...choices].filter(Boolean).join("\n");
}

function interpret(line: string, { options = [] }: BrainEscalation): BrainHumanAnswer | undefined {
  const option = options.find(({ id }) => id === line) ?? options.find((_, index) => line === String(index + 1));
  if (option) return { optionId: option.id };
  if (/^(?:n|no|deny|)$/i.test(line)) return { deny: true };
  return options.length > 0 ? undefined : { text: line };
}

/** Asks at a terminal, by default on stderr and stdin, until the reply is an answer. An empty line denies. */
export function askAtTerminal(terminal: BrainTerminal = STANDARD_STREAMS): AskHuman {
  return async (escalation, signal) => {
    const cue = `${escalation.options?.length ? "A number or an id" : "Your decision"} (Enter denies): `;
    terminal.write(`${render(escalation)}\n${cue}`);
    for await (const line of terminal.lines(signal)) {
      const answer = interpret(line.trim(), escalation);
      if (answer) return answer;
      terminal.write(cue);
    }
    terminal.write("\n");
    return { deny: true, text: "The terminal closed without an answer." };
  };
}

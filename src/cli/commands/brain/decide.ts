import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ArgsDef } from "citty";
import { groundsOf } from "../../../brain/decision.ts";
import { type AskHuman, askAtTerminal, type BrainDecision } from "../../../brain/index.ts";
import { decideWithBrain, parseQuestion } from "../../../brain/wiring/index.ts";
import { FALLBACKS, RISKS, SOURCES } from "../../../brain/wiring/request.ts";
import { MODES, readBrain } from "../../../config/brain.ts";
import type { JsonObject } from "../../../config/json.ts";
import { parseJsonObject } from "../../../config/json-file.ts";
import { didYouMean } from "../../../text/nearest.ts";
import { oneLine } from "../../../text/printable.ts";
import { Problem } from "../../../text/problem.ts";
import { repeated } from "../../arguments.ts";
import { command, type ExitCode, JSON_FLAG } from "../../command.ts";
import { readStdin } from "../../input.ts";
import { inform, print, printJson } from "../../output.ts";
import { soundSettings } from "./settings.ts";
import { describeUsage, printTrace } from "./trace.ts";

const EXIT_CODES = { answer: 0, deny: 1, ask_human: 2 } as const;
const NO_REQUEST = "give a request as JSON on stdin, or with --question\nSee: vf brain decide --help";

async function requestOnStdin(): Promise<JsonObject> {
  const text = process.stdin.isTTY ? "" : await readStdin();
  if (text.trim() === "") throw new Problem(NO_REQUEST);
  return parseJsonObject(text, "stdin");
}

function optionOf(typed: string): JsonObject {
  const [id, ...label] = typed.split("=");
  return { id, label: label.join("=") || id };
}

/** The terminal itself and not stdin, which may have carried the request. Undefined if there is none. */
function personAtTerminal(): AskHuman | undefined {
  if (!process.stderr.isTTY) return undefined;
  return askAtTerminal({
    write: (text) => void process.stderr.write(text),
    async *lines(signal) {
      // Not a tty.ReadStream: its read cannot be cancelled, and would keep the process alive for one more line.
      const input = process.stdin.isTTY ? process.stdin : Readable.fromWeb(Bun.file("/dev/tty").stream());
      try {
        yield* createInterface({ input, signal });
      } finally {
        input.destroy();
      }
    },
  });
}

function headline(decision: BrainDecision): string {
  if (decision.type === "deny") return "Denied.";
  if (decision.type === "ask_human") return `Needs a person: ${decision.prompt}`;
  return `Answer: ${decision.optionId === undefined ? "" : `[${decision.optionId}] `}${decision.text}`;
}

const ARGS = {
  question: { type: "string", alias: "q", valueHint: "text", description: "What to decide; stdin is then not read" },
  context: { type: "string", valueHint: "text", description: "The evidence" },
  option: { type: "string", valueHint: "id=label", description: "One of the choices; repeat it for each" },
  recommend: { type: "string", valueHint: "id", description: "The option that you would choose" },
  risk: { type: "enum", options: [...RISKS], description: "Default: medium" },
  fallback: { type: "enum", options: [...FALLBACKS], description: "If nothing decides. Default: ask_human" },
  source: { type: "enum", options: [...SOURCES], description: "Who asks. Default: user" },
  id: { type: "string", description: "A name for `vf brain outcome`. Default: a new one" },
  mode: {
    type: "enum",
    options: [...MODES],
    description: "Whether what is left open goes to you. Default: brain.mode",
  },
  trace: { type: "boolean", description: "Show the path through the tiers" },
  ...JSON_FLAG,
} as const satisfies ArgsDef;

export const decide = command({
  description:
    "Decide a request, given as JSON on stdin or by flags. Exits 0 if answered, 1 if denied, 2 if it needs a person",
  example: 'vf brain decide -q "Deploy again?" --option retry="Deploy again" --option stop="Leave it"',
  args: ARGS,
  async run(
    { question, context, recommend, risk, fallback, source, id, mode, trace, json },
    rawArgs,
  ): Promise<ExitCode> {
    const settings = await soundSettings();
    const options = repeated(ARGS, rawArgs, "option")?.map(optionOf);
    const flags = Object.entries({ question, context, options, risk, fallback, source, id });
    const request = parseQuestion({
      ...(question === undefined && (await requestOnStdin())),
      ...Object.fromEntries(flags.filter(([, value]) => value !== undefined)),
    });
    if (recommend !== undefined) {
      const ids = request.options?.map((option) => option.id) ?? [];
      if (!ids.includes(recommend))
        throw new Problem(`--recommend "${recommend}" names no option${didYouMean(recommend, ids)}`);
      for (const option of request.options ?? []) option.recommended = option.id === recommend;
    }

    const record = await decideWithBrain(settings, request, {
      mode: mode ?? readBrain(settings).value.mode,
      askHuman: personAtTerminal(),
    });
    const { decision, tier, path, calls, votes, usage, durationMs } = record;
    if (json) {
      printJson(
        trace ? { ...decision, trace: { id: record.id, tier, path, calls, votes, usage, durationMs } } : decision,
      );
    } else {
      for (const line of [headline(decision), groundsOf(decision)]) if (line) print(oneLine(line));
      if (trace) printTrace(record);
      inform(`Decision ${oneLine(record.id)}, at the ${tier} tier; ${describeUsage(usage)}.`);
    }
    return EXIT_CODES[decision.type];
  },
});

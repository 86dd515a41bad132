import { OWN_VARIABLES } from "../../../config/variables.ts";
import type { Command, Effects, Word } from "../kit.ts";
import { literal, parseArguments, show, textsOf, tool, weakensGuard, words } from "../kit.ts";

/** What an agent may run, whatever follows. A command that is added to vf is a guard change until it is listed here. */
const HARMLESS = [
  ...words(
    "help version check hook log report replay rules doctor engines completion review verify init unit orchestrate",
  ),
  ...words("status log test decide off help").map((verb) => `brain ${verb}`),
  ...words("list get schema help").map((verb) => `config ${verb}`),
  ...["brain model list", "brain model help", "judge status", "judge test", "judge help", "trust help"],
];
/** With nothing after them, these only show what is set. */
const SHOWS = ["", "brain", "brain model", "brain risk", "brain ceiling", "config", "judge"];
/** These ask the judge or start agents, so a variable that is set for them steers that. */
const STEERED = /^(?:judge|orchestrate|review|verify)\b/;

function vfChange(args: readonly Word[], env: Command["env"] = {}): Effects {
  const { operands, has } = parseArguments(args);
  const command = textsOf(operands)
    .join(" ")
    .replace(/^config typesafe/, "judge");
  const variable = STEERED.test(command) && OWN_VARIABLES.find((name) => env[name]);
  if (variable) return weakensGuard(`runs vf with its own ${variable}`);
  const restores = /^undo(?! prune| \0)(?: |$)/.test(command) && !has("--no-backup");
  const isTrial =
    has("--help", "-h") ||
    (has("--dry-run") && /^(?:un)?install\b/.test(command)) ||
    (has("--test") && command === "away");
  if (isTrial || restores || SHOWS.includes(command) || HARMLESS.some((start) => `${command} `.startsWith(`${start} `)))
    return undefined;
  return weakensGuard(`runs \`vf ${operands.slice(0, 3).map(show).join(" ")}\`, which is for a person to run`);
}

/** These give a program a terminal, which is how vf tells a person from an agent. */
function vfInTerminal({ args, stdin, code }: Command): Effects {
  // A session or a window may well be called vf.
  const typed = args.filter(({ text }, at) => text !== "vf" || !/^-[a-zA-Z]*[stnSrxL]$/.test(args[at - 1]?.text ?? ""));
  const text = [...typed, stdin, code].map((word) => word?.text ?? "").join(" ");
  const lines = [...text.matchAll(/(?:^|[\s"'/;&|])vf +(?=([^\n;&|"'\\]{1,200}))/g)];
  return lines.flatMap(([, rest = ""]) => vfChange(words(rest.trim()).map(literal)) ?? []);
}

export default [
  tool({
    names: ["vf"],
    id: "guard.vf-command",
    summary:
      "An agent must not approve its own commands, lower its scrutiny, prune the undo store, or start or end an absence.",
    effect: ({ args, env }) => vfChange(args, env),
    examples: {
      match: ["vf allow 7K2M", "vf trust", "vf away", "vf config set hooks.undo false", "vf undo prune", "vf serve"],
      pass: ["vf check 'vf trust'", "vf report", "vf undo list", "vf brain help", "vf config get hooks.undo"],
    },
  }),
  tool({
    names: ["script", "expect", "unbuffer", "tmux", "screen", "socat", "osascript"],
    id: "guard.vf-in-terminal",
    summary: "A borrowed terminal would let an agent pass for a person.",
    effect: vfInTerminal,
    examples: {
      match: ["expect -c 'spawn vf allow 7K2M; send y'", "tmux send-keys 'vf trust' Enter"],
      pass: ["tmux send-keys 'vf log' Enter", "tmux new -d -s vf"],
    },
  }),
];

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { loadSettings } from "../../config/settings.ts";
import { analyse } from "../../guard/analyse.ts";
import { reasonsOf } from "../../guard/explain.ts";
import { loadPolicy } from "../../guard/policy/load.ts";
import type { Invocation } from "../../guard/shell/invocation.ts";
import { isKnown, show } from "../../guard/shell/word.ts";
import type { Action } from "../../guard/tool-call.ts";
import { type Decision, exitCodeOf, type Verdict } from "../../guard/verdict.ts";
import { HOSTS } from "../../hosts/index.ts";
import { readText } from "../../state/read-text.ts";
import { shellQuote } from "../../text/phrases.ts";
import { oneLine } from "../../text/printable.ts";
import { Problem } from "../../text/problem.ts";
import { command, JSON_FLAG } from "../command.ts";
import { readStdin } from "../input.ts";
import { print, printJson, warn } from "../output.ts";

const TIME_LIMIT_MS = 8500;
const EXAMPLE = "vf check 'git reset --hard'";
const SHOWN_PROGRAMS = 30;

const HEADLINES: Record<Decision, string> = {
  allow: "allow",
  warn: "allow, and log it",
  require_approval: "ask a person",
  block: "block",
};

async function actionOf(text: string | undefined, file: string | undefined): Promise<Action> {
  if ((text === undefined) === (file === undefined)) {
    throw new Problem(`give one command in quotes, or --file SCRIPT\nExample: ${EXAMPLE}`);
  }
  const script = text ?? (file === "-" ? await readStdin() : readText(resolve(file ?? "")));
  if (script === undefined) throw new Problem(`${file} does not exist`);
  const dialect = /\.ps1$/i.test(file ?? "") ? "powershell" : /\.(?:bat|cmd)$/i.test(file ?? "") ? "cmd" : "bash";
  return { kind: "shell", command: script, dialect };
}

function describeProgram({ program, args, cwd, via, remote, redirects }: Invocation) {
  return {
    program: show({ text: program }),
    args: args.map(show),
    cwd: show({ text: cwd }),
    redirects: redirects.map(({ mode, target }) => ({ mode, target: show(target) })),
    via,
    remote: remote && show({ text: remote.name }),
  };
}

function programLine({ program, args, redirects, via, remote }: Invocation): string {
  const words = args.map((word) => (isKnown(word) && !word.glob ? shellQuote(word.text) : show(word)));
  const arrows = redirects.map(
    ({ mode, target }) => `${{ write: ">", append: ">>", read: "<" }[mode]} ${show(target)}`,
  );
  const line = [show({ text: program }), ...words, ...arrows].join(" ").trim();
  return `  ${"  ".repeat(via.length)}${oneLine(line, 160)}${remote ? `  (on ${oneLine(show({ text: remote.name }))})` : ""}`;
}

function printVerdict({ decision, tier, findings, invocations }: Verdict): void {
  print(`${HEADLINES[decision]} (risk: ${tier})`);
  for (const { rule, tier, reason, instead } of findings) {
    print(`\n${rule} (${tier}): ${oneLine(reason)}`);
    if (instead) print(`  Safer: ${oneLine(instead)}`);
  }
  if (invocations.length > 0) print("\nPrograms:");
  for (const invocation of invocations.slice(0, SHOWN_PROGRAMS)) print(programLine(invocation));
  if (invocations.length > SHOWN_PROGRAMS) print(`  and ${invocations.length - SHOWN_PROGRAMS} more; see --json`);
}

export const check = command({
  description: "Show the guard's verdict on a command, without running it",
  example: EXAMPLE,
  args: {
    command: { type: "positional", required: false, description: "A shell command, in quotes" },
    file: { type: "string", valueHint: "SCRIPT", description: "Check this script instead; - is stdin" },
    cwd: { type: "string", valueHint: "FOLDER", description: "The folder that it would run in" },
    ...JSON_FLAG,
  },
  async run({ command: text, file, cwd: folder, json }) {
    const actions = [await actionOf(text, file)];
    const cwd = resolve(folder ?? ".");
    if (!existsSync(cwd) || !statSync(cwd).isDirectory()) throw new Problem(`${cwd} is not a folder`);
    const policy = await loadPolicy(await loadSettings(cwd, process.env));
    for (const problem of [...policy.problems, ...(policy.untrusted ?? [])]) warn(oneLine(problem));
    const options = { env: process.env, hosts: HOSTS, policy, deadline: performance.now() + TIME_LIMIT_MS };
    const verdict = await analyse({ tool: "check", cwd, actions }, options);
    const { decision, tier, findings, invocations } = verdict;
    if (!json) printVerdict(verdict);
    else
      printJson({
        decision,
        risk: tier,
        reasons: reasonsOf(verdict),
        findings,
        programs: invocations.map(describeProgram),
      });
    return exitCodeOf(verdict);
  },
});

import { forEachChild, type ParsedScript, type Pipeline, parse, type Statement, type SyntaxNode } from "unbash";
import { type Budget, LimitReached } from "../budget.ts";
import { afterFailedCd, afterGoodCd, attempt, inEachCase, inProcess } from "./branches.ts";
import { expressionStatus } from "./conditions.ts";
import { conclude, runAndOr, runBlurred, runCase, runFor, runIf, runWhile } from "./control-flow.ts";
import { createFiles } from "./files.ts";
import type { Invocation } from "./invocation.ts";
import { record, runSimpleCommand } from "./launch.ts";
import { parsingCost } from "./nesting.ts";
import { withRedirects } from "./redirects.ts";
import { assign, foldersOf, fork, placeIn, type Scope } from "./scope.ts";
import type { Machine, Shell, Status, Streams } from "./shell.ts";
import { isKnown, joinWords, UNKNOWN, type Word } from "./word.ts";

const MAX_PRODUCERS = 64;
/** Without brackets, a text of this length cannot be slow to parse. */
const SHORT_TEXT = 4096;

/** What was printed, marked as coming from the programs that have run since `start`. */
function outputSince(start: number, printed: Word[], { invocations, budget }: Shell): Word {
  const output = joinWords(printed);
  if (isKnown(output)) return output;
  const producers = invocations.slice(Math.max(start, invocations.length - MAX_PRODUCERS));
  budget.spend("word", producers.length / 2);
  return { ...output, from: [...new Set([...(output.from ?? []), ...producers])].slice(-MAX_PRODUCERS) };
}

function inSubshell(node: SyntaxNode, shell: Shell, scope: Scope, streams: Streams): Status {
  return inProcess(shell, fork(scope), (own) => shell.runNode(node, own, streams));
}

function runPipeline({ commands, prefixes }: Pipeline, shell: Shell, scope: Scope, streams: Streams): Status {
  const [only] = commands;
  if (only && commands.length === 1) {
    const run = () => shell.runNode(only, scope, streams);
    if (prefixes.filter(({ type }) => type === "Negation").length % 2 === 0) return run();
    const { succeeded, failed } = attempt(shell, scope, run);
    return conclude({ succeeded: failed, failed: succeeded }, shell, scope, [...succeeded, ...failed]);
  }
  const start = shell.invocations.length;
  let input: Pick<Streams, "stdin" | "reads"> = { stdin: streams.stdin, reads: streams.reads };
  let readers: Invocation[] = [];
  for (const [index, command] of commands.entries()) {
    const first = shell.invocations.length;
    const next: Invocation[] = [];
    const printed: Word[] = [];
    const sink = index === commands.length - 1 ? streams : { output: { to: "pipe", readers: next } as const, printed };
    inSubshell(command, shell, scope, { output: sink.output, printed: sink.printed, ...input });
    // A substitution in this stage's arguments does not read the pipe.
    for (const invocation of shell.invocations.slice(first))
      if (invocation.output.to !== "capture" || invocation.output === sink.output) readers.push(invocation);
    readers = next;
    input = { stdin: outputSince(start, printed, shell) };
  }
  shell.ending = undefined;
  return undefined;
}

/** The statement after a failed `cd` runs where the shell was before: the classic way to empty the wrong folder. */
function leaveMissingFolders({ files }: Shell, scope: Scope): void {
  if (scope.cwdIfCdFails === undefined && scope.elsewhere.length === 0) return;
  const folders = foldersOf(scope).map(scope.stopsOnError ? afterGoodCd : afterFailedCd);
  const there = folders.filter(({ cwd }) => scope.remote || !files.isMissing(cwd));
  placeIn(scope, there.length > 0 ? there : folders);
}

function runStatements(statements: readonly Statement[], shell: Shell, scope: Scope, streams: Streams): Status {
  let status: Status;
  for (const { command, background } of statements) {
    leaveMissingFolders(shell, scope);
    const { inBackground, past } = shell;
    shell.inBackground = background || inBackground;
    status = (background ? inSubshell : runNode)(command, shell, scope, streams);
    shell.inBackground = inBackground;
    // What runs in the background may not have finished.
    if (background) Object.assign(shell, { past: [past, shell.past], ending: undefined });
    else if (scope.stopsOnError && command.type === "Command" && shell.past !== past)
      shell.past = { succeeded: shell.past };
  }
  return status;
}

function runCompound(node: SyntaxNode, shell: Shell, scope: Scope, streams: Streams): Status {
  switch (node.type) {
    case "BraceGroup":
      return shell.runNode(node.body, scope, streams);
    case "Subshell":
    case "Coproc":
      return inSubshell(node.body, shell, scope, streams);
    case "TestCommand":
      return expressionStatus(node.expression, shell, scope);
    case "If":
      return runIf(node, shell, scope, streams);
    case "Case":
      return runCase(node, shell, scope, streams);
    case "For":
    case "Select":
      return runFor(node, shell, scope, streams);
    case "While":
      return runWhile(node, shell, scope, streams);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) shell.followSubstitutions(part, scope);
      return runBlurred(node.body, shell, scope, streams);
    default:
      return shell.followSubstitutions(node, scope);
  }
}

function runNode(node: SyntaxNode, shell: Shell, scope: Scope, streams: Streams): Status {
  // Looking at the variables, or copying them for a subshell, is paid for here.
  shell.budget.spend("word", 1 + scope.variables.size / 8);
  shell.ending = undefined;
  return inEachCase(node, shell, scope, (settled) => runSettled(node, shell, settled, streams));
}

function runSettled(node: SyntaxNode, shell: Shell, scope: Scope, streams: Streams): Status {
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return runStatements(node.commands, shell, scope, streams);
    case "Command":
      return runSimpleCommand(node, shell, scope, streams);
    case "Pipeline":
      return runPipeline(node, shell, scope, streams);
    case "AndOr":
      return runAndOr(node, shell, scope, streams);
    case "Function":
      shell.budget.spend("word", scope.functions.size / 8);
      scope.functions = new Map(scope.functions).set(node.name.value, [node]);
      return undefined;
    case "Redirected":
      return withRedirects(node.redirects, { shell, scope, outer: streams }, (inner, redirects) => {
        if (redirects.length > 0) record([{ text: "" }], { shell, scope, streams: inner, redirects });
        return shell.runNode(node.command, scope, inner);
      });
    default:
      return shell.budget.nest(() => runCompound(node, shell, scope, streams));
  }
}

function runCaptured(script: ParsedScript | undefined, shell: Shell, scope: Scope, streams: Streams): Word {
  const start = shell.invocations.length;
  const printed: Word[] = [];
  if (script) shell.budget.nest(() => inSubshell(script, shell, scope, { ...streams, printed }));
  return outputSince(start, printed, shell);
}

export function createShell(machine: Machine, budget: Budget): Shell {
  const invocations: Invocation[] = [];
  const shell: Shell = {
    ...machine,
    budget,
    files: createFiles(invocations, machine.programs.mayWrite, machine.disk),
    invocations,
    past: [],
    departures: [],
    running: new Set(),
    blurred: 0,
    cases: 1,
    inBackground: false,
    traps: [],
    runNode: (node, scope, streams) => runNode(node, shell, scope, streams),
    runText(code, scope, streams) {
      const text = code.text.replaceAll("\r\n", "\n");
      const isPlain = text.length <= SHORT_TEXT && !/[({[]/.test(text);
      const allowance = budget.left / 3;
      const { cost, length } = isPlain ? { cost: 8 * text.length, length: text.length } : parsingCost(text, allowance);
      budget.spend("byte", isPlain ? cost : Math.min(cost, allowance));
      const { origin } = scope;
      scope.origin = code;
      runNode(parse(text.slice(0, length)), shell, scope, streams);
      if (!isPlain && cost > allowance) throw new LimitReached("work");
      scope.origin = origin;
    },
    capture: (script, scope) => runCaptured(script, shell, scope, { output: { to: "capture" } }),
    substituteProcess({ operator, script }, scope) {
      if (operator === ">") {
        runCaptured(script, shell, scope, { stdin: { text: UNKNOWN }, output: { to: "agent" } });
        return { text: "/dev/fd/63" };
      }
      const start = invocations.length;
      const piped = shell.capture(script, scope);
      return { ...outputSince(start, [{ text: UNKNOWN }], shell), piped };
    },
    followSubstitutions(root, scope) {
      // A long sum is a deep tree, so this keeps its own stack.
      const pending = [root];
      for (let node = pending.pop(); node; node = pending.pop()) {
        if (node.type === "Script") shell.capture(node, scope);
        else forEachChild(node, (child) => void pending.push(child));
        // Arithmetic may assign to any name that it mentions.
        if (node.type === "ArithmeticWord" && /^[a-z_]\w*$/i.test(node.value)) {
          assign(scope, node.value, [{ text: UNKNOWN }]);
        }
      }
    },
  };
  return shell;
}

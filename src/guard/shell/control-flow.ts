import type { AndOr, Case, CompoundList, For, If, Select, SyntaxNode, While } from "unbash";
import { anyOf, attempt, branchFrom, catching, resume, wayOf } from "./branches.ts";
import { caseStatus } from "./conditions.ts";
import { expandText, expandWord } from "./expand.ts";
import { assign, foldersOf, placeIn, type Scope } from "./scope.ts";
import type { Ending, Shell, Status, Streams, Way } from "./shell.ts";
import { isKnown, UNKNOWN, type Word } from "./word.ts";

// Whatever may run is followed. Only a condition that is settled beyond doubt leaves a branch out.

const expected = (ways: readonly Way[]) =>
  ways.flatMap((way) => (way.farFetched ? [] : { ...way, past: way.unheeded ?? way.past }));

/** Goes on after a command however it has ended, and keeps the two kinds of end apart for whoever tests its status. */
export function conclude({ succeeded, failed }: Ending, shell: Shell, scope: Scope, ends?: readonly Way[]): Status {
  resume(ends ?? [...succeeded, ...expected(failed)], shell, scope);
  shell.ending = { succeeded, failed, scope };
  return succeeded.length > 0 && failed.length > 0 ? undefined : failed.length === 0;
}

export function runIf(node: If, shell: Shell, scope: Scope, streams: Streams): undefined {
  const ends: Way[] = [];
  const runFrom = (ways: readonly Way[], body: SyntaxNode | undefined) => {
    if (ways.length === 0) return;
    const branch = branchFrom(ways, shell, scope);
    if (body) shell.runNode(body, branch, streams);
    ends.push(wayOf(shell, branch));
  };
  let untaken = [wayOf(shell, scope)];
  for (const { clause, then } of [node, ...node.elif]) {
    if (untaken.length === 0) break;
    const branch = branchFrom(untaken, shell, scope);
    const { succeeded, failed } = attempt(shell, branch, () => shell.runNode(clause, branch, streams));
    runFrom(succeeded, then);
    untaken = failed;
  }
  runFrom(untaken, node.else);
  resume(ends, shell, scope);
}

export function runCase(node: Case, shell: Shell, scope: Scope, streams: Streams): undefined {
  const subject = expandText(node.word, shell, scope);
  const fallsThrough = node.items.some(({ terminator }) => terminator === ";&" || terminator === ";;&");
  const bodies: (SyntaxNode | undefined)[] = [];
  const isSettled = node.items.some(({ pattern, body }) => {
    const patterns = pattern.map((word) => expandText(word, shell, scope));
    const status = pattern.some(({ text }) => text === "*") || caseStatus(subject, patterns, shell);
    if (status !== false || fallsThrough) bodies.push(body);
    return status === true && !fallsThrough;
  });
  if (!isSettled) bodies.push(undefined);
  anyOf(bodies, shell, scope, (body, branch) => body && shell.runNode(body, branch, streams));
}

export function runAndOr({ commands, operators }: AndOr, shell: Shell, scope: Scope, streams: Streams): Status {
  const ending: Ending = { succeeded: [wayOf(shell, scope)], failed: [] };
  let ends: Way[] | undefined;
  for (const [index, command] of commands.entries()) {
    const ways = (operators[index - 1] === "||" ? ending.failed : ending.succeeded).splice(0);
    if (ways.length === 0) continue;
    const branch = branchFrom(ways, shell, scope);
    const { succeeded, failed } = attempt(shell, branch, () => shell.runNode(command, branch, streams));
    // Nothing in the list tests its last command, which counts as having run, as it would before a `;`.
    if (index === commands.length - 1) ends = [wayOf(shell, branch), ...ending.succeeded, ...expected(ending.failed)];
    for (const way of succeeded) ending.succeeded.push(way);
    for (const way of failed) ending.failed.push(way);
  }
  return conclude(ending, shell, scope, ends);
}

const runTurn = (body: SyntaxNode, shell: Shell, scope: Scope, streams: Streams) =>
  catching("continue", shell, scope, () => shell.runNode(body, scope, streams));

/** Follows a loop's body once, for any number of turns. What one turn changes, more turns may change further. */
export function runBlurred(body: SyntaxNode, shell: Shell, scope: Scope, streams: Streams): undefined {
  const skipped = wayOf(shell, scope);
  const turn = branchFrom([skipped], shell, scope);
  shell.blurred++;
  catching("break", shell, turn, () => runTurn(body, shell, turn, streams));
  shell.blurred--;
  const later = wayOf(shell, turn);
  const texts = (values: Scope["variables"], name: string) => values.get(name)?.map((words) => words?.[0]?.text);
  for (const name of turn.variables.keys()) {
    const [before, after] = [texts(scope.variables, name), texts(turn.variables, name)];
    if (before && after?.some((text) => !before.includes(text))) assign(later.scope, name, [{ text: UNKNOWN }]);
  }
  const folders = foldersOf(scope).map(({ cwd }) => cwd);
  if (foldersOf(turn).some(({ cwd }) => !folders.includes(cwd))) placeIn(later.scope, [{ cwd: UNKNOWN }]);
  resume([skipped, wayOf(shell, turn), later], shell, scope);
}

/** Follows a turn for each item, as long as the budget can spare it. Says whether that took in all of them. */
function eachTurn(items: readonly Word[], body: CompoundList, shell: Shell, scope: Scope, run: (item: Word) => void) {
  const isAffordable = (at: number) => at === 0 || shell.budget.afford("byte", body.end - body.pos);
  let isWhole = true;
  catching("break", shell, scope, () => {
    isWhole = items.every((item, at) => isAffordable(at) && run({ ...item, oneByOne: true }) === undefined);
  });
  return isWhole;
}

/** The lines that `while read` would take, if they are known. */
function linesFor({ kind, clause }: While, { stdin }: Streams): Word[] | undefined {
  const command = clause.commands[0]?.command;
  const reads = kind === "while" && command?.type === "Command" && command.name?.value === "read";
  if (!reads || !stdin || !isKnown(stdin)) return undefined;
  const lines = stdin.text.trim().split("\n");
  return lines.map((text) => ({ ...stdin, text }));
}

export function runWhile(node: While, shell: Shell, scope: Scope, streams: Streams): undefined {
  const { kind, clause, body } = node;
  const lines = linesFor(node, streams);
  const readLine = (stdin: Word) => {
    shell.runNode(clause, scope, { ...streams, stdin });
    runTurn(body, shell, scope, streams);
  };
  if (lines && eachTurn(lines, body, shell, scope, readLine)) return;
  const status = shell.runNode(clause, scope, lines ? { ...streams, stdin: { text: UNKNOWN } } : streams);
  if (status !== (kind !== "while")) runBlurred(body, shell, scope, streams);
}

export function runFor(
  { name, wordlist, body }: For | Select,
  shell: Shell,
  scope: Scope,
  streams: Streams,
): undefined {
  const items = wordlist?.flatMap((word) => expandWord(word, shell, scope)) ?? scope.positional?.slice(1);
  const take = (item: Word) => {
    assign(scope, name.value, [item]);
    // A list that is not known may be empty.
    const turns = item.text === UNKNOWN && !item.search ? [body, undefined] : [body];
    anyOf(turns, shell, scope, (turn, branch) => turn && runTurn(turn, shell, branch, streams));
  };
  if (items?.length && eachTurn(items, body, shell, scope, take)) return;
  assign(scope, name.value, [{ text: UNKNOWN }]);
  runBlurred(body, shell, scope, streams);
}

// Where a command can go several ways, each is followed, and what comes after meets all that they leave behind.
import { forEachChild, type SyntaxNode } from "unbash";
import { assign, type Folder, foldersOf, fork, merge, placeIn, type Scope } from "./scope.ts";
import type { Departure, Ending, Shell, Status, Way } from "./shell.ts";
import { UNKNOWN } from "./word.ts";

/** A command is followed once for each combination of possible values, up to this many with those around it. */
const MAX_COMBINATIONS = 8;

export function wayOf(shell: Shell, scope: Scope): Way {
  shell.budget.spend("word", 1 + 2 * scope.elsewhere.length + scope.variables.size / 4);
  return { scope: fork(scope), past: shell.past };
}

/** Goes on from any one of `ways`. Those that have left do not come here. */
export function resume(ways: readonly Way[], shell: Shell, scope: Scope): void {
  const live = ways.filter((way) => !way.scope.left);
  const arriving = live.length > 0 ? live : ways;
  const scopes = arriving.map((way) => way.scope);
  for (const { variables, functions } of scopes) shell.budget.spend("word", (variables.size + functions.size) / 4);
  merge(scope, scopes);
  const pasts = [...new Set(arriving.map(({ past }) => past))];
  shell.past = pasts.length === 1 && pasts[0] ? pasts[0] : pasts;
  shell.ending = undefined;
}

/** A scope of its own in which to go on from `ways`. */
export function branchFrom(ways: readonly Way[], shell: Shell, scope: Scope): Scope {
  const branch = { ...scope };
  resume(ways, shell, branch);
  return branch;
}

/** Follows each of `options` from here, as any one of them may be what happens. */
export function anyOf<T>(options: readonly T[], shell: Shell, scope: Scope, run: (option: T, branch: Scope) => Status) {
  if (options.length === 1) return run(options[0] as T, scope);
  const start = [wayOf(shell, scope)];
  const statuses = new Set<Status>();
  const ends = options.map((option) => {
    const branch = branchFrom(start, shell, scope);
    statuses.add(run(option, branch));
    return wayOf(shell, branch);
  });
  resume(ends, shell, scope);
  return statuses.size === 1 ? [...statuses][0] : undefined;
}

export const afterGoodCd = ({ cwd, pushed }: Folder): Folder => ({ cwd, pushed });
export const afterFailedCd = ({ cwd, cwdIfCdFails, pushed }: Folder): Folder => ({ cwd: cwdIfCdFails ?? cwd, pushed });

/** Runs a command whose status decides what comes next. One that fails may have done all of its work, or none. */
export function attempt(shell: Shell, scope: Scope, run: () => Status): Ending {
  const before = { past: shell.past, folders: foldersOf(scope) };
  const status = run();
  const { ending } = shell;
  if (ending?.scope === scope) return ending;
  const [succeeded, failed] = [wayOf(shell, scope), wayOf(shell, scope)];
  if (ending?.succeeded.length) succeeded.past = ending.succeeded.map(({ past }) => past);
  else if (shell.past !== before.past) succeeded.past = { succeeded: shell.past };
  placeIn(succeeded.scope, foldersOf(scope).map(afterGoodCd));
  placeIn(failed.scope, [...before.folders, ...(status === "usually" ? [] : foldersOf(scope))].map(afterFailedCd));
  Object.assign(failed, { past: [before.past, shell.past], unheeded: shell.past, farFetched: status === "usually" });
  return { succeeded: status === false ? [] : [succeeded], failed: status === true ? [] : [failed] };
}

export const isDeparture = (name: string): name is Departure => ["exit", "return", "break", "continue"].includes(name);

export function leave(by: Departure, shell: Shell, scope: Scope): undefined {
  if (!scope.left) shell.departures.push({ by, way: wayOf(shell, scope) });
  scope.left = true;
}

/** Runs a function, a loop or a turn of one. What leaves it early by `kind` goes on from its end. */
export function catching(kind: Departure, shell: Shell, scope: Scope, run: () => void): undefined {
  const start = shell.departures.length;
  run();
  const since = shell.departures.splice(start);
  const caught = since.filter(({ by }) => by === kind).map(({ way }) => way);
  for (const departure of since) if (departure.by !== kind) shell.departures.push(departure);
  if (caught.length > 0) resume([wayOf(shell, scope), ...caught], shell, scope);
}

/** Runs another process, in the scope `own`. Only what it does to the world outlasts it, however it ends. */
export function inProcess(shell: Shell, own: Scope, run: (scope: Scope) => Status): Status {
  const start = shell.departures.length;
  own.left = false;
  const status = run(own);
  const early = shell.departures.splice(start).map(({ way }) => way.past);
  if (early.length === 0) return status;
  shell.past = own.left ? early : [shell.past, ...early];
  shell.ending = undefined;
  return undefined;
}

/** The part of a command that is expanded before any command inside it runs. */
function headOf(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.type === "Command" || node.type === "Pipeline" || node.type === "TestCommand") return [node];
  if (node.type === "AndOr") return node.commands.slice(0, 1);
  if (node.type === "If") return [node.clause];
  if (node.type === "Case") return [node.word];
  if (node.type === "For") return node.wordlist ?? [];
  return node.type === "Redirected" ? node.redirects : [];
}

function variablesIn(nodes: readonly SyntaxNode[], { budget }: Shell): Set<string> {
  const names = new Set(["IFS", "HOME"]);
  const pending = [...nodes];
  for (let node = pending.pop(); node; node = pending.pop()) {
    budget.spend("word");
    if (node.type === "SimpleExpansion") names.add(node.text.slice(1));
    if (node.type === "ParameterExpansion") names.add(node.parameter);
    if (node.type === "Assignment" && (node.append || node.index)) names.add(node.name);
    if (node.type === "Word" && node.text === "-") names.add("OLDPWD");
    forEachChild(node, (child) => void pending.push(child));
  }
  return names;
}

/** Follows `node` once for each folder that the shell may be in, and each value that the variables in it may have. */
export function inEachCase(node: SyntaxNode, shell: Shell, scope: Scope, run: (scope: Scope) => Status): Status {
  const head = headOf(node);
  const isOpen = scope.elsewhere.length > 0 || scope.variables.values().some(({ length }) => length > 1);
  if (head.length === 0 || !isOpen) return run(scope);
  let cases = foldersOf(scope).map((folder) => ({ folder, choices: [] as [string, number][] }));
  for (const name of variablesIn(head, shell)) {
    const values = scope.variables.get(name) ?? [];
    const count = shell.cases * cases.length * values.length;
    if (values.length < 2 || values.every((value) => !value || value[0]?.text === UNKNOWN)) continue;
    if (count > MAX_COMBINATIONS || !shell.budget.afford("program")) continue;
    cases = cases.flatMap(({ folder, choices }) =>
      values.map((_, at) => ({ folder, choices: [...choices, [name, at]] })),
    );
  }
  shell.cases *= cases.length;
  const status = anyOf(cases, shell, scope, ({ folder, choices }, branch) => {
    placeIn(branch, [folder]);
    for (const [name, at] of choices) {
      const value = scope.variables.get(name)?.[at];
      if (value) assign(branch, name, value);
      else branch.variables.delete(name);
    }
    return run(branch);
  });
  shell.cases /= cases.length;
  return status;
}

import { parseArguments } from "./arguments.ts";
import { isDeparture, leave } from "./branches.ts";
import { testStatus } from "./conditions.ts";
import type { Invocation } from "./invocation.ts";
import { resolvePath } from "./paths.ts";
import { assign, homeOf, lookUp, type Scope, separatorsOf } from "./scope.ts";
import type { Shell, Status } from "./shell.ts";
import { anyFits, isKnown, UNKNOWN, type Word } from "./word.ts";

const MAX_FIELDS = 256;

/** The folder that `word` names from `cwd`. A wildcard stands for one folder that is not known. */
export function folderAt(cwd: string, { text, glob }: Word): string {
  return resolvePath(cwd, glob ? text.replace(/[*?]+|\[.*\]/g, UNKNOWN).replace(/^\0/, "./\0") : text);
}

function changeFolder({ program, args }: Invocation, shell: Shell, scope: Scope): Status {
  const previous = scope.cwd;
  const [target = program === "pushd" ? { text: UNKNOWN } : undefined] = parseArguments(args).operands;
  if (program === "pushd") scope.pushed = { cwd: previous, below: scope.pushed };
  if (target?.text === "-") scope.cwd = lookUp(scope, "OLDPWD")?.[0]?.text ?? UNKNOWN;
  else scope.cwd = target ? folderAt(previous, target) : homeOf(scope, shell.env);
  assign(scope, "OLDPWD", [{ text: previous }]);
  if (scope.remote) return undefined;
  if (shell.files.isMissing(scope.cwd)) scope.cwdIfCdFails ??= previous;
  return shell.files.isFolder(scope.cwd) ? "usually" : undefined;
}

/** What `read` or `mapfile` takes from standard input. */
function readLines(invocation: Invocation, scope: Scope): void {
  const { stdin, program, args } = invocation;
  const valueFlags = ["-a", "-d", "-n", "-N", "-p", "-u", "-O", ...(program === "read" ? [] : ["-s"])];
  const parsed = parseArguments(args, { valueFlags });
  const names = [...parsed.values("-a"), ...parsed.operands].filter(({ text }) => /^[a-z_]\w*$/i.test(text));
  const from = [...(stdin?.from ?? []), invocation];
  const unknown: Word = { ...stdin, text: UNKNOWN, glob: false, from };
  const text = stdin && isKnown(stdin) ? stdin.text.trim() : undefined;
  const separators = program === "read" ? separatorsOf(scope) : /\n/;
  const isList = program !== "read" || parsed.has("-a");
  const isPlain = separators && text !== undefined && !parsed.has("-d") && (program !== "read" || !text.includes("\n"));
  const texts = isPlain && (isList || names.length > 1 ? text.split(separators, MAX_FIELDS + 1) : [text]);
  const fits = texts && texts.length <= (isList ? MAX_FIELDS : names.length);
  const fields = fits ? texts.map((field) => ({ ...stdin, text: field })) : undefined;
  const takesName = names.length > 1 && lookUp(scope, "IFS")?.[0]?.text === "=";
  for (const [at, name] of names.entries()) {
    const value = isList ? fields : fields && [fields[at] ?? { text: "" }];
    assign(scope, name.text, value ?? [takesName && at === 0 ? { text: UNKNOWN } : unknown]);
  }
}

function unset(args: readonly Word[], scope: Scope): void {
  const { operands, has } = parseArguments(args);
  for (const { text } of operands) {
    if (scope.functions.has(text)) scope.functions = new Map(scope.functions).set(text, [undefined]);
    if (text === "IFS") scope.variables.delete(text);
    else if (!has("-f")) assign(scope, text.replace(/\W.*/s, ""), [{ text: /^\w+$/.test(text) ? "" : UNKNOWN }]);
  }
}

function setOptions(args: readonly Word[], scope: Scope): void {
  const { operands, beforeDashes, has, values } = parseArguments(args, { valueFlags: ["-o"] });
  if (has("-e") || values("-o").some(({ text }) => text === "errexit")) scope.stopsOnError = true;
  if (anyFits(operands, /^\+\w*e/)) scope.stopsOnError = false;
  else if (beforeDashes !== undefined) scope.positional = [scope.positional?.[0] ?? { text: UNKNOWN }, ...operands];
}

/** It sets these variables to something that is not worked out. */
function blur(names: readonly Word[], scope: Scope): void {
  for (const { text } of names) assign(scope, text.replace(/\W.*/s, ""), [{ text: UNKNOWN }]);
}

/** Applies a builtin's changes to the shell's own state. Any other program changes nothing. */
export function applyBuiltin(invocation: Invocation, shell: Shell, scope: Scope): Status {
  const { program, args } = invocation;
  if (isDeparture(program)) return leave(program, shell, scope);
  if (program === "[" || program === "test") return testStatus(args, shell, scope);
  if (program === "cd" || program === "pushd") return changeFolder(invocation, shell, scope);
  if (program === "read" || program === "mapfile" || program === "readarray") readLines(invocation, scope);
  if (program === "getopts" || program === "let") blur(args, scope);
  if (program === "printf" && args[0]?.text === "-v") blur(args.slice(1, 2), scope);
  if (program === "unset") unset(args, scope);
  if (program === "set") setOptions(args, scope);
  if (program === "popd") Object.assign(scope, { cwd: scope.pushed?.cwd ?? UNKNOWN, pushed: scope.pushed?.below });
  if (program === "shift") {
    const amount = Number(args[0]?.text ?? 1);
    scope.positional = Number.isNaN(amount) ? undefined : scope.positional?.toSpliced(1, amount);
  }
  return [":", "true", "echo", "export"].includes(program) ? "usually" : undefined;
}

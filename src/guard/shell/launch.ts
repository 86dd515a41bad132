import type { Assignment, Command, CommandArgument, Function as FunctionNode } from "unbash";
import { type Language, waysThrough } from "../code/index.ts";
import { anyOf, catching, inProcess } from "./branches.ts";
import { applyBuiltin, folderAt } from "./builtins.ts";
import { expandText, expandWord } from "./expand.ts";
import { FORK_BOMB, type Invocation, type Redirect } from "./invocation.ts";
import { fromNative, nameOf, resolvePath } from "./paths.ts";
import { withRedirects } from "./redirects.ts";
import type { Scope, Value } from "./scope.ts";
import { assign, fork, lookUp, newScope, OTHER_HOME, unknownVariable, variableValue } from "./scope.ts";
import type { Shell, Start, Status, Streams } from "./shell.ts";
import { joinWords, lengthOf, literal, textsOf, UNKNOWN, type Word } from "./word.ts";

/** Where a program is started. */
export interface Site {
  shell: Shell;
  scope: Scope;
  streams: Streams;
  redirects?: Redirect[];
}

const LOOKS_BACK = 16;

function programName({ text }: Word): string {
  const name = nameOf(fromNative(text));
  if (name.includes(UNKNOWN)) return UNKNOWN;
  // The usual disks of macOS and Windows find a program in any case.
  if (/^(rm|git|find|xargs|sudo|(ba)?sh)$/i.test(name)) return name.toLowerCase();
  return /\.(exe|cmd)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name.replace(/(?<=.)@[^@]*$/, "");
}

/** Adds one invocation to the list, without following what it starts. */
export function record(argv: Word[], { shell, scope, streams, redirects = [] }: Site): Invocation {
  const [name = literal(""), ...args] = argv;
  const { cwd, remote } = scope;
  const position = shell.invocations.length;
  // This pays for the rules too, which read the arguments, each letter of `-rf` as a flag, and the input.
  shell.budget.spend("program");
  for (const { text } of args) shell.budget.spend("word", /^-\w/.test(text) ? 2 * text.length : 1);
  shell.budget.spend("byte", lengthOf(args) + (streams.stdin?.text.length ?? 0));
  const invocation: Invocation = {
    program: programName(name),
    args,
    cwd,
    env: scope.exported,
    redirects: [...redirects, ...(streams.reads ?? [])],
    stdin: streams.stdin,
    output: streams.output,
    remote,
    via: scope.via,
    after: shell.past,
    read: ({ text, piped }) => (piped ?? (remote ? undefined : shell.files.read(resolvePath(cwd, text))))?.text,
    earlier: () => shell.invocations.slice(Math.max(position - LOOKS_BACK, 0), position).reverse(),
  };
  shell.invocations.push(invocation);
  shell.past = invocation;
  shell.ending = undefined;
  return invocation;
}

/** Follows a program and everything that it starts. */
export function launch(argv: Word[], site: Site): Status {
  const { shell, scope, streams } = site;
  const invocation = record(argv, site);
  const starts = argv[0] ? shell.programs.startedBy(invocation, argv[0], shell) : [];
  for (const start of starts) shell.budget.nest(() => follow(start, invocation, site));
  if (starts.length === 0 && streams.printed) {
    const printed = shell.programs.printedBy(invocation, shell);
    shell.budget.spend("byte", printed.text.length);
    streams.printed.push(printed);
  }
  shell.programs.noteWrites(invocation, shell);
  if (invocation.program === "trap" && invocation.args[0]) setTrap(invocation.args[0], site);
  scope.lastArgument = argv.at(-1);
  return applyBuiltin(invocation, shell, scope);
}

/** A trap runs later, when the variables that it names have their last values, and after any failure before then. */
function setTrap(code: Word, { shell, scope, streams }: Site): void {
  const { past } = shell;
  shell.traps.push(() => {
    shell.past = [past, shell.past];
    shell.runText(code, { ...fork(scope), left: false, via: [...scope.via, "trap"] }, { output: streams.output });
  });
}

function follow(start: Start, parent: Invocation, { shell, scope: outer, streams: outerStreams }: Site): void {
  const streams = start.withoutStdin ? { ...outerStreams, stdin: start.stdin, reads: undefined } : outerStreams;
  const base = start.remote ? (start.remote.kind === "host" ? OTHER_HOME : UNKNOWN) : outer.cwd;
  const surroundings = {
    cwd: start.cwd ? folderAt(base, start.cwd) : base,
    exported: { ...(start.remote ? {} : outer.exported), ...start.env },
    remote: start.remote ?? outer.remote,
    via: [...outer.via, parent.program],
  };
  if ("argv" in start) {
    const sameShell = parent.program === "command" || parent.program === "builtin";
    launch(start.argv, { shell, streams, scope: sameShell ? outer : { ...fork(outer), ...surroundings } });
    return;
  }

  const { code, language, args = [literal(parent.program)], file, inPlace } = start;
  parent.code ??= code;
  if (file && shell.running.has(file)) return;
  if (file) shell.running.add(file);
  const scope = inPlace ? outer : newScope({ ...surroundings, positional: args });
  if (file) assign(scope, "BASH_SOURCE", args.slice(0, 1));
  // Whether a function has been exported is not followed, so it may or may not be there.
  if (!inPlace && !start.remote && shell.budget.afford("word", outer.functions.size)) {
    scope.functions = new Map(
      outer.functions.entries().map(([name, nodes]) => [name, [...new Set([undefined, ...nodes])]]),
    );
  }
  const run = () =>
    language === "shell"
      ? shell.runText(code, scope, streams)
      : runCode(language, code, { shell, scope, streams }, file);
  if (!inPlace) inProcess(shell, scope, run);
  else if (file) catching("return", shell, scope, run);
  else run();
  if (language !== "shell" || code.text.includes(UNKNOWN)) streams.printed?.push({ text: UNKNOWN, from: [parent] });
  if (file) shell.running.delete(file);
}

/** Follows code in another language by the commands that it amounts to. */
export function runCode(language: Language, code: Word, site: Site, file?: string): undefined {
  const { shell, scope } = site;
  const streams = { output: site.streams.output };
  const variable = (name: string) =>
    joinWords(variableValue(name, scope, shell.env) ?? [name === "TMPDIR" ? literal("/tmp") : unknownVariable(name)])
      .text;
  const args = textsOf(scope.positional?.slice(1) ?? []);
  const readings = waysThrough(language, code.text, { args, file, variable, budget: shell.budget });
  anyOf(readings, shell, scope, (steps, branch): undefined => {
    for (const step of steps) {
      if (step.kind === "cd") branch.cwd = resolvePath(branch.cwd, step.path);
      else if (step.kind === "run") launch(step.argv, { shell, scope: fork(branch), streams });
      else inProcess(shell, fork(branch), (own) => shell.runText(literal(step.text), own, streams));
    }
  });
}

function callFunction(definition: FunctionNode, argv: Word[], site: Site): undefined {
  const { shell, scope, streams, redirects = [] } = site;
  if (redirects.length > 0) record([], site);
  if (shell.running.has(definition)) {
    if (streams.output.to === "pipe" || shell.inBackground) record([literal(FORK_BOMB)], site);
    return;
  }
  shell.budget.spend("byte", definition.end - definition.pos);
  const { positional, hidden } = scope;
  const locals = new Map<string, readonly Value[] | undefined>();
  const traps = shell.traps.length;
  scope.hidden = locals;
  shell.running.add(definition);
  scope.positional = [positional?.[0] ?? { text: UNKNOWN }, ...argv.slice(1)];
  catching("return", shell, scope, () => shell.runNode(definition.body, scope, streams));
  // The ways in which its body ends still have its local variables.
  if (shell.ending) shell.ending.scope = undefined;
  Object.assign(scope, { positional, hidden });
  for (const [name, values] of locals) {
    // A trap that the function has set is followed later, and still needs its variables.
    if (!values && shell.traps.length > traps) continue;
    assign(scope, name, values?.[0] ?? [unknownVariable(name)]);
    scope.variables.set(name, values ?? [undefined]);
  }
  shell.running.delete(definition);
}

function applyAssignment(assignment: Assignment, shell: Shell, scope: Scope, exported: boolean): Word {
  const { name, value, append, index } = assignment;
  const before = lookUp(scope, name) ?? [];
  let words =
    value.type === "Word"
      ? [expandText(value, shell, scope)]
      : value.elements.flatMap((each) => expandWord(each, shell, scope));
  const written = joinWords([literal(`${name}=`), joinWords(words, " ")]);
  if (index) shell.followSubstitutions(index, scope);
  if (append || index) {
    const at = append || !/^\d+$/.test(index?.text ?? "") ? before.length : Number(index?.text);
    const joined =
      value.type === "Word" && !index
        ? [joinWords([...before.slice(0, 1), ...words])]
        : [...before.slice(0, at), ...words, ...before.slice(at + 1)];
    words = shell.budget.afford("byte", lengthOf(before)) ? joined : [{ text: UNKNOWN }];
  }
  assign(scope, name, words, { exported });
  return written;
}

function expandArguments(name: Word[], args: readonly CommandArgument[], shell: Shell, scope: Scope): Word[] {
  const exported = name[0]?.text === "export";
  for (const arg of name[0]?.text === "local" ? args : []) {
    const local = arg.type === "Word" ? arg.value : arg.name;
    scope.hidden?.getOrInsert(local, scope.variables.get(local));
  }
  const expanded = args.flatMap((arg) =>
    arg.type === "Word" ? expandWord(arg, shell, scope) : applyAssignment(arg, shell, scope, exported),
  );
  for (const { text } of exported ? expanded : []) {
    const value = lookUp(scope, text);
    if (value) assign(scope, text, value, { exported });
  }
  return [...name, ...expanded];
}

export function runSimpleCommand(node: Command, shell: Shell, outer: Scope, outerStreams: Streams): Status {
  const [{ left }, start] = [outer, shell.invocations.length];
  const argv = node.name ? expandArguments(expandWord(node.name, shell, outer), node.args, shell, outer) : [];
  if (outer.left && !left) return undefined;
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  // `NAME=value program` sets the variable for that program alone, but what `read` sets is the shell's.
  const isRead = argv[0]?.text === "read";
  const scope = argv.length > 0 && assignments.length > 0 && !isRead ? fork(outer) : outer;
  const shadowed = isRead ? assignments.map(({ name }) => ({ name, values: outer.variables.get(name) })) : [];
  for (const assignment of assignments) applyAssignment(assignment, shell, scope, scope !== outer);
  if (argv.length === 0 && node.redirects.length === 0) return shell.invocations.length > start ? undefined : "usually";

  const status = withRedirects(node.redirects, { shell, scope: outer, outer: outerStreams }, (streams, redirects) =>
    // Where a function may not be defined, the program of that name may run instead.
    anyOf(scope.functions.get(argv[0]?.text ?? "") ?? [undefined], shell, scope, (definition, branch) => {
      const site = { shell, scope: branch, streams, redirects };
      return definition ? callFunction(definition, argv, site) : launch(argv, site);
    }),
  );
  for (const { name, values } of shadowed) outer.variables.set(name, values ?? [undefined]);
  return status;
}

import { type Budget, LimitReached, MAX_COMMAND_BYTES } from "../budget.ts";
import { windowsDialectOf } from "../code/index.ts";
import type { Action, ToolCall } from "../tool-call.ts";
import { type Invocation, TOOL } from "./invocation.ts";
import { record, runCode, type Site } from "./launch.ts";
import { fromNative, resolvePath } from "./paths.ts";
import { fork, homeOf, newScope } from "./scope.ts";
import type { Machine } from "./shell.ts";
import { createShell } from "./walk.ts";
import { literal, UNKNOWN, type Word } from "./word.ts";

/** Some hosts on Windows call their tool Bash whatever it runs, so a command in another dialect is read as that too. */
function followShell(code: Word, site: Site): void {
  const { shell, scope, streams } = site;
  const [start, before] = [shell.invocations.length, fork(scope)];
  shell.runText(code, scope, streams);
  const dialect = windowsDialectOf(shell.invocations.slice(start).filter(({ via }) => via.length === 0));
  if (dialect) runCode(dialect, code, { ...site, scope: before });
}

function followAction(action: Action, site: Site): void {
  const { shell, scope } = site;
  if (action.kind === "shell") {
    if (Buffer.byteLength(action.command) > MAX_COMMAND_BYTES) throw new LimitReached("size");
    // A shell drops NUL bytes, and here they would pass for unknown text.
    const code = literal(action.command.replaceAll(UNKNOWN, ""));
    if (action.dialect === "powershell" || action.dialect === "cmd") runCode(action.dialect, code, site);
    else followShell(code, site);
    for (const trap of shell.traps.splice(0)) trap();
  } else if ("text" in action) {
    record([TOOL[action.kind], action.text].map(literal), site);
  } else {
    const path = action.path.replace(/^~(?=\/|$)/, () => homeOf(scope, shell.env));
    const glob = action.kind === "search" && action.glob ? [{ text: action.glob, glob: true }] : [];
    const invocation = record([literal(TOOL[action.kind]), literal(path), ...glob], site);
    // It is searched and never read as code, so it is not charged to the budget.
    if ("content" in action && action.content) invocation.stdin = literal(action.content);
  }
}

/** Every program that the call would run, in order, up to a limit of the budget. Nothing is run to find out. */
export function programsOf(call: ToolCall, machine: Machine, budget: Budget): Invocation[] {
  const shell = createShell(machine, budget);
  const cwd = resolvePath("/", fromNative(call.cwd));
  budget.within(0.7, () => {
    for (const action of call.actions) {
      const scope = newScope({ cwd, exported: {}, positional: undefined, remote: undefined, via: [] });
      followAction(action, { shell, scope, streams: { output: { to: "agent" } } });
    }
  });
  return shell.invocations;
}

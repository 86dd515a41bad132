import { readHooks } from "../config/hooks.ts";
import type { Scope, Settings } from "../config/settings.ts";
import { guardProblems } from "../guard/policy/checks.ts";
import { lastCalls } from "../history/read.ts";
import type { LaterKind } from "../hosts/event.ts";
import { commandLine, isThisBinary, locate } from "../hosts/hook-command.ts";
import { registrationsOf } from "../hosts/registration.ts";
import type { Place, Registration, Trouble } from "../hosts/setup.ts";
import { type JudgeState, type JudgeStatus, judgeStatus } from "../judge/status.ts";
import { shellQuote } from "../text/phrases.ts";
import { Problem } from "../text/problem.ts";
import { projectSwitches } from "./project-switches.ts";
import { failureToBlock } from "./sample-call.ts";
import { isPresent, type Setup, setupsNamed } from "./setups.ts";

interface EntryReport {
  scope: Scope;
  path: string;
  command: string;
  /** Absent when the command is not this vf, and so was not run. */
  blocksSample?: boolean;
}

export interface HostReport {
  host: string;
  title: string;
  found: boolean;
  registered: boolean;
  entries: EntryReport[];
  /** From the history, as an ISO time. */
  lastCall?: string;
  problems: Trouble[];
  /** What is missed although calls are guarded. */
  advice: Trouble[];
}

export interface Diagnosis {
  ok: boolean;
  hosts: HostReport[];
  history: boolean;
  undo: boolean;
  judge: JudgeState;
  /** Those that belong to no one host. */
  problems: Trouble[];
}

const GAINS: Record<LaterKind, string> = {
  "after-tool":
    "tell the agent at once when a call has destroyed unsaved work, keep that call apart from your own edits, and notice loops",
  "permission-prompt": "keep a permission prompt from waiting while you are away",
  stop: "run the checks when the agent stops while you are away",
};

const installCommand = ({ name }: Setup, scope: Scope) =>
  `vf install ${name}${scope === "project" ? " --project" : ""}`;

/** What a registration from before vf had the later events would gain from them. */
function gains(setup: Setup, registrations: readonly Registration[]): Trouble[] {
  const [{ scope, lacks }] = registrations as [Registration];
  return lacks
    .filter((kind) => registrations.every((other) => other.lacks.includes(kind)))
    .map((kind) => ({
      problem: `calls are guarded; with the ${kind} event vf would also ${GAINS[kind]}`,
      fix: installCommand(setup, scope),
      minor: true,
    }));
}

async function tryEntry(setup: Setup, registration: Registration, place: Place): Promise<[EntryReport, Trouble[]]> {
  const { scope, path, argv, current } = registration;
  const [program, ...args] = argv;
  const report = { scope, path, command: commandLine(argv) };
  const install = installCommand(setup, scope);
  const fix = path === setup.file(scope, place) ? install : `remove that entry, then run: ${install}`;

  const executable = locate(program, place.env, place.projectRoot);
  if (!executable) return [report, [{ problem: `${path} runs ${program}, which is missing or not executable`, fix }]];
  // A repository's entry may name any program at all and call it vf.
  if (!isThisBinary(executable)) {
    const problem = `${path} runs ${shellQuote(executable)}, which is not this vf and was not tried`;
    return [report, [{ problem, fix }]];
  }
  const failure = await failureToBlock(setup, [executable, ...args], place.env);
  const troubles: Trouble[] = [];
  if (failure) {
    const problem = `${report.command} did not block a destructive sample: ${failure}`;
    troubles.push({ problem, fix: current ? "unset any BUN_JSC_ variables, or else get a new copy of vf" : fix });
  } else if (!current) {
    troubles.push({ problem: `the entry in ${path} is not the one that vf writes, and may miss calls`, fix });
  }
  return [{ ...report, blocksSample: !failure }, troubles];
}

async function examine(setup: Setup, place: Place, named: boolean, lastCall?: number): Promise<HostReport> {
  const report: HostReport = {
    host: setup.name,
    title: setup.title,
    found: isPresent(setup, place),
    registered: false,
    entries: [],
    lastCall: lastCall ? new Date(lastCall).toISOString() : undefined,
    problems: [],
    advice: [],
  };
  const unreadable = (error: unknown) => {
    if (!(error instanceof Problem)) throw error;
    if (report.problems.some(({ problem }) => problem === error.message)) return;
    report.problems.push({ problem: error.message, fix: "correct that file, then run vf doctor again" });
  };
  try {
    const registrations = registrationsOf(setup, place, unreadable);
    report.registered = registrations.length > 0;
    for (const registration of registrations) {
      const [entry, troubles] = await tryEntry(setup, registration, place);
      report.entries.push(entry);
      report.problems.push(...troubles);
    }
    if (report.registered) {
      for (const { problem, fix, minor } of [
        ...gains(setup, registrations),
        ...setup.obstacles(place, registrations),
        ...projectSwitches(setup, place),
      ]) {
        (minor ? report.advice : report.problems).push({ problem, fix });
      }
    } else if ((report.found || named) && report.problems.length === 0) {
      report.problems.push({ problem: "vf is not registered, so nothing is guarded", fix: `vf install ${setup.name}` });
    }
  } catch (error) {
    unreadable(error);
  }
  return report;
}

/** Those of its problems that are not already among the settings'. */
function judgeTroubles({ state, lastClass, cooldownUntil, problems }: JudgeStatus, known: string[]): Trouble[] {
  const troubles = problems
    .filter((problem) => !known.some((other) => problem.startsWith(other)))
    .map((problem) => ({ problem, fix: "correct it, then run: vf judge status" }));
  if (state === "unconfigured") {
    troubles.push({ problem: "the judge is on but has no key or no endpoint", fix: "vf judge key" });
  } else if (state === "open") {
    const problem = `the judge is paused until ${cooldownUntil} after failures of the class ${lastClass}`;
    troubles.push({ problem, fix: "vf judge test, and once that passes, vf judge reset" });
  }
  return troubles;
}

/** Whether the guard is really live under each host, or under those named. It changes nothing. */
export async function diagnose(settings: Settings, names: readonly string[] = []): Promise<Diagnosis> {
  const calls = lastCalls(settings);
  const hosts = await Promise.all(
    (await setupsNamed(names)).map((setup) => examine(setup, settings, names.length > 0, calls[setup.name])),
  );
  const inSettings = await guardProblems(settings);
  const judge = judgeStatus(settings);
  const problems = [
    ...inSettings.map((problem) => ({ problem, fix: "correct it in that file" })),
    ...judgeTroubles(judge, inSettings),
  ];
  if (hosts.every(({ registered, problems }) => !registered && problems.length === 0)) {
    problems.push({ problem: "vf is registered with no host, and none was found", fix: "vf install HOST" });
  }
  const { history, undo } = readHooks(settings).value;
  const ok = problems.length === 0 && hosts.every(({ problems }) => problems.length === 0);
  return { ok, hosts, history, undo, judge: judge.state, problems };
}

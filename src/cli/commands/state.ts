// What `vf` alone shows. It runs no host and no git, so it is quick; `vf doctor` and `vf report` look deeper.
import { waitingRefusals } from "../../approval/pending.ts";
import { currentAbsence } from "../../away/absence.ts";
import { homeFolder } from "../../config/paths.ts";
import type { Settings } from "../../config/settings.ts";
import { guardProblems } from "../../guard/policy/checks.ts";
import { locate } from "../../hosts/hook-command.ts";
import { registrationsOf } from "../../hosts/registration.ts";
import { isPresent, type Setup, setupsNamed } from "../../install/setups.ts";
import { count, listOf } from "../../text/phrases.ts";
import { oneLine } from "../../text/printable.ts";
import { orUndefined } from "../../text/problem.ts";
import { localTime } from "../../text/time.ts";
import { currentSettings, type ExitCode } from "../command.ts";
import { print, printTable } from "../output.ts";

type Standing = "guarded" | "hindered" | "unguarded" | "absent";

function standingOf(setup: Setup, settings: Settings): Standing {
  const registrations = registrationsOf(setup, settings);
  if (registrations.length === 0) return isPresent(setup, settings) ? "unguarded" : "absent";
  const isMissing = registrations.every(({ argv }) => !locate(argv[0], settings.env, settings.projectRoot));
  return isMissing || setup.obstacles(settings, registrations).some(({ minor }) => !minor) ? "hindered" : "guarded";
}

async function hostsByStanding(settings: Settings) {
  // With no home folder there are no hosts' settings to look at.
  const fallback = homeFolder(settings.env) ? "hindered" : "absent";
  const groups = Map.groupBy(
    await setupsNamed([]),
    (setup) => orUndefined(() => standingOf(setup, settings)) ?? fallback,
  );
  return (standing: Standing) =>
    listOf(groups.get(standing)?.map(({ title }) => title) ?? [], Number.POSITIVE_INFINITY);
}

export async function showState(): Promise<ExitCode> {
  const settings = await currentSettings();
  const hosts = await hostsByStanding(settings);
  const absence = currentAbsence(settings);
  const waiting = orUndefined(() => waitingRefusals(settings)) ?? [];
  const problems = await guardProblems(settings);
  const codes = listOf(waiting.map(({ approval }) => approval.code));
  const rows = [
    ["Guarded", hosts("guarded") || "no host"],
    ["Not guarded", hosts("unguarded")],
    ["Needs a look", hosts("hindered")],
    ["You are", absence ? `away until ${localTime(absence.until).slice(0, -3)}` : "present, not away"],
    ["Waiting", waiting.length > 0 ? `${count(waiting.length, "refusal")}: ${codes}` : "nothing"],
    ["Managed by", settings.managed?.path ?? ""],
    [
      "Settings",
      problems[0] ? oneLine(problems[0], 200) + (problems[1] ? ` (and ${problems.length - 1} more)` : "") : "",
    ],
  ];
  const steps = [
    [absence, "vf back, to end your absence and see what happened"],
    [waiting.length > 0, "vf allow, to see the refusals that wait for you"],
    [hosts("hindered"), "vf doctor, to see what keeps the guard from working"],
    [!hosts("guarded"), "vf install, to guard your agents; or first vf replay, to see what that would have stopped"],
    [problems.length > 0, "vf doctor, to see what is wrong in the settings"],
    [hosts("unguarded"), "vf install, to guard the other hosts too"],
    [true, "vf away, when you leave an agent to work alone"],
  ] as const;
  printTable(rows.filter(([, text]) => text));
  print(`\nNext: ${steps.find(([applies]) => applies)?.[1]}\nAll commands: vf --help`);
  return 0;
}

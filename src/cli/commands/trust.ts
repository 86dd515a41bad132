import { resolve } from "node:path";
import { settingsProblems } from "../../config/problems.ts";
import { loadSettings, type Settings, settingsPath } from "../../config/settings.ts";
import {
  revokeTrust,
  type TrustStatus,
  trustedProjects,
  trustProblems,
  trustProject,
  trustStatus,
  untrustedParts,
} from "../../config/trust.ts";
import { oneLine } from "../../text/printable.ts";
import { Problem } from "../../text/problem.ts";
import { localTime } from "../../text/time.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../command.ts";
import { atTerminal, confirm } from "../input.ts";
import { inform, print, printJson, printTable, warn } from "../output.ts";

const STATES = { trusted: "trusted", changed: "changed since you trusted it", new: "not trusted yet" };

/** The project's status, with a warning for whatever else is wrong in the settings. */
function readStatus(settings: Settings): TrustStatus {
  const status = trustStatus(settings);
  const problem = settings.project?.problem ?? status.problem;
  if (problem) throw new Problem(problem);
  const shownBelow = trustProblems(settings, status);
  for (const other of settingsProblems(settings)) if (!shownBelow.includes(other)) warn(oneLine(other));
  return status;
}

function show({ parts, byEnvironment }: TrustStatus, settings: Settings): void {
  const path = settingsPath(settings, "project");
  print(parts.length === 0 ? `Nothing in ${path} needs trust.` : `${path} lowers scrutiny:`);
  for (const { part, state, content } of parts) {
    print(`\n${part} (${byEnvironment ? "trusted by VF_TRUST_PROJECT=1" : STATES[state]})`);
    const entries = Array.isArray(content) ? content : [content];
    for (const entry of entries) print(`  ${JSON.stringify(entry)}`);
  }
}

const status = command({
  description: "Show what in this project's settings needs trust. Exits with 1 if some of it lacks it",
  args: JSON_FLAG,
  async run({ json }): Promise<ExitCode> {
    const settings = await currentSettings();
    const current = readStatus(settings);
    if (json) printJson(current);
    else show(current, settings);
    return untrustedParts(current).length > 0 ? 1 : 0;
  },
});

const list = command({
  description: "List the projects that you have trusted",
  args: JSON_FLAG,
  async run({ json }): Promise<ExitCode> {
    const projects = Object.entries(trustedProjects(await currentSettings()));
    if (json) printJson(projects.map(([project, record]) => ({ project, ...record })));
    else if (projects.length === 0) inform("No project is trusted.");
    else printTable(projects.map(([project, { trustedAt }]) => [localTime(trustedAt), oneLine(project)]));
    return 0;
  },
});

const revoke = command({
  description: "Withdraw your trust from a project",
  args: {
    folder: { type: "positional", required: false, description: "Its root. Default: this project" },
    ...JSON_FLAG,
  },
  async run({ folder, json }): Promise<ExitCode> {
    const settings = await currentSettings();
    const revoked = await revokeTrust(folder ? { ...settings, projectRoot: resolve(folder) } : settings);
    if (json) printJson({ revoked });
    else print(revoked.length === 0 ? "It was not trusted." : `No longer trusted: ${revoked.join(", ")}`);
    if (trustStatus(settings).byEnvironment) warn("VF_TRUST_PROJECT=1 is set, and trusts every project all the same");
    return 0;
  },
});

export const trust = command({
  description: "Review and accept what this project's settings allow",
  args: { yes: { type: "boolean", alias: "y", description: "Accept without a question" }, ...JSON_FLAG },
  subCommands: { status: () => status, list: () => list, revoke: () => revoke },
  async run({ yes, json }): Promise<ExitCode> {
    // What is recorded must not depend on a variable that happens to be set in this shell.
    const settings = await loadSettings(process.cwd(), { ...process.env, VF_TRUST_PROJECT: undefined });
    const current = readStatus(settings);
    if (!json) show(current, settings);
    if (untrustedParts(current).length > 0) {
      if (!yes && (json || !atTerminal())) {
        throw new Problem("nothing was trusted: run `vf trust` at a terminal, or add --yes");
      }
      if (!yes && !(await confirm("Trust this?"))) return 1;
      await trustProject(settings);
      if (!json) print("\nTrusted, until this content changes. `vf trust revoke` withdraws it.");
    }
    if (json) printJson(trustStatus(settings));
    return 0;
  },
});

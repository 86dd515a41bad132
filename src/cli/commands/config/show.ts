import { fileOf } from "../../../config/change.ts";
import { type InForce, inForce } from "../../../config/in-force.ts";
import { valueAt } from "../../../config/json.ts";
import { allSettings, requireKey, settingsIn } from "../../../config/keys.ts";
import type { Settings } from "../../../config/settings.ts";
import { guardProblems } from "../../../guard/policy/checks.ts";
import { maskSecrets } from "../../../text/mask-secrets.ts";
import { oneLine } from "../../../text/printable.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../../command.ts";
import { inform, print, printJson, printTable, warn } from "../../output.ts";

const VALUE_WIDTH = 48;

export const KEY = {
  type: "positional",
  required: true,
  description: "Such as hooks.history; `vf config list` shows them all",
  choices: allSettings().map(({ name }) => name),
} as const;

/** Text is shown bare, for `$(vf config get KEY)`. */
export const shown = (value: unknown, indent?: number) =>
  typeof value === "string" ? value : JSON.stringify(value, null, indent);

export const originOf = ({ sources }: InForce) => sources.map(({ path }) => path).join(" and ") || "default";

/** A value that is missing or is not the one written has its cause among these. */
async function settingsWithWarnings(): Promise<Settings> {
  const settings = await currentSettings();
  for (const problem of await guardProblems(settings)) warn(oneLine(problem));
  return settings;
}

export const get = command({
  description: "Print a setting's value in force here. Exits with 1 if it has none",
  example: "vf config get brain.maxAutoRisk",
  args: {
    key: KEY,
    project: { type: "boolean", description: "Print what the project's file says instead" },
    ...JSON_FLAG,
  },
  async run({ key: typed, project, json }) {
    const key = requireKey(typed);
    const settings = await settingsWithWarnings();
    const value = project ? valueAt(fileOf(settings, "project").data, key.path) : inForce(key, settings).value;
    if (json) printJson(value ?? null);
    else if (value === undefined) inform(`${key.name} is not set${project ? " in the project's settings" : ""}.`);
    else print(shown(value, 2));
    return value === undefined ? 1 : 0;
  },
});

export const list = command({
  description: "Show each setting's value in force here, and the file that it comes from",
  args: {
    key: { ...KEY, required: false, description: "Only this block or setting" },
    changed: { type: "boolean", description: "Leave out the defaults" },
    ...JSON_FLAG,
  },
  async run({ key, changed, json }): Promise<ExitCode> {
    const keys = key === undefined ? allSettings() : settingsIn(requireKey(key));
    const settings = await settingsWithWarnings();
    const entries = keys.map((each) => inForce(each, settings)).filter(({ sources }) => !changed || sources.length > 0);
    const cell = (value: unknown) => (value === undefined ? "(not set)" : oneLine(maskSecrets(shown(value))));
    if (json) printJson(entries.map((entry) => ({ ...entry, value: entry.value ?? null })));
    else
      printTable(
        entries.map((entry) => [entry.key, cell(entry.value), oneLine(originOf(entry))]),
        VALUE_WIDTH,
      );
    return 0;
  },
});

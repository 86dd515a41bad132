import { fileOf, parseValue, setKey, unsetKey } from "../../../config/change.ts";
import { inForce } from "../../../config/in-force.ts";
import { valueAt } from "../../../config/json.ts";
import { findKey, type Key, requireKey, stepsOf } from "../../../config/keys.ts";
import { type Scope, type Settings, settingsPath } from "../../../config/settings.ts";
import { trustProblems } from "../../../config/trust.ts";
import { guardProblems } from "../../../guard/policy/checks.ts";
import { egressNotice } from "../../../judge/egress.ts";
import { oneLine } from "../../../text/printable.ts";
import { command, currentSettings, type ExitCode } from "../../command.ts";
import { print, warn } from "../../output.ts";
import { KEY, originOf, shown } from "./show.ts";

const PROJECT_FLAG = {
  project: { type: "boolean", description: "Change this project's file instead of your own" },
} as const;

const scopeOf = (project: boolean | undefined): Scope => (project ? "project" : "user");

/** Lack of trust is no fault of a value: trust is given to what is already written. */
async function faultsIn(settings: Settings): Promise<string[]> {
  const untrusted = trustProblems(settings);
  return (await guardProblems(settings)).filter((problem) => !untrusted.includes(problem));
}

/** Says why, if the value that was written is not the one in force. Lists are joined, so no file overrules one. */
function reportEffect(key: Key, value: unknown, settings: Settings): ExitCode {
  if (key.block === "hooks") trustProblems(settings).forEach(warn);
  const now = inForce(key, settings);
  const isPlain = typeof value !== "object" && key.path.every((step) => typeof step === "string");
  if (!isPlain || now.value === value || now.value === undefined) return 0;
  warn(`here it is still ${oneLine(shown(now.value))}, because of ${originOf(now)}`);
  return 1;
}

export const set = command({
  description: "Change a setting. Exits with 1 if another file overrules it here",
  example: "vf config set hooks.protectedBranches main 'release/*'",
  args: {
    key: KEY,
    value: { type: "positional", required: true, description: "Plain text or JSON; for a list, also one word an item" },
    ...PROJECT_FLAG,
  },
  variadic: true,
  async run({ key: typed, project, _: [, ...words] }) {
    const key = requireKey(typed);
    const value = parseValue(key, words);
    const settings = await currentSettings();
    const old = valueAt(fileOf(settings, scopeOf(project)).data, key.path);
    const path = await setKey(settings, scopeOf(project), key, value, faultsIn);
    if (key.name === "typesafe.enabled" && value) print(`${egressNotice(settings)}\n`);
    print(`${key.name} is now ${oneLine(shown(value))} in ${path}`);
    if (old !== undefined && !Bun.deepEquals(old, value)) print(`It was ${oneLine(shown(old))}`);
    return reportEffect(key, value, await currentSettings());
  },
});

export const unset = command({
  description: "Take a setting, or one entry of a list, out of the file",
  example: "vf config unset hooks.exceptions.0",
  args: { key: KEY, ...PROJECT_FLAG },
  async run({ key: typed, project }): Promise<ExitCode> {
    const settings = await currentSettings();
    const [scope, steps] = [scopeOf(project), stepsOf(typed)];
    // A misspelt key that is in the file can be taken out too.
    const isStray = !findKey(typed) && valueAt(fileOf(settings, scope).data, steps) !== undefined;
    const old = await unsetKey(settings, scope, isStray ? steps : requireKey(typed).path);
    const path = settingsPath(settings, scope);
    print(
      old === undefined
        ? `${typed} is not set in ${path}`
        : `${typed} is taken out of ${path}\nIt was ${oneLine(shown(old))}`,
    );
    return 0;
  },
});

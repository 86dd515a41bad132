import { realpathSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../state/read-text.ts";
import { messageOf, Problem } from "../../text/problem.ts";
import { claude } from "./claude.ts";
import { type HostSetup, inHome, type Place, type Registration, switchedOff, type Trouble, valueAt } from "./setup.ts";

const TRUST = 'start codex and trust vf\'s hook when it offers a review, or under "/hooks"';

const folder = (place: Place) => place.env.CODEX_HOME || inHome(place, ".codex");

function readToml(path: string): unknown {
  const text = readText(path) ?? "";
  try {
    return Bun.TOML.parse(text);
  } catch (error) {
    throw new Problem(`${path} is not valid TOML (${messageOf(error)})`);
  }
}

/** Codex files its trust in a hook under the file, the event and the hook's position. */
function trustOf(config: unknown, { path, at }: Registration): Trouble | undefined {
  const state = [path, realpathSync(path)]
    .map((file) => valueAt(config, ["hooks", "state", `${file}:pre_tool_use:${at[2]}:${at[4]}`]))
    .find(Boolean);
  if (valueAt(state, ["enabled"]) === false) {
    return { problem: `the hook in ${path} is switched off in Codex`, fix: 'switch it on under "/hooks" in codex' };
  }
  if (valueAt(state, ["trusted_hash"])) return undefined;
  return {
    problem: `Codex has not been told to trust the hook in ${path}, and skips it in silence`,
    fix: TRUST,
    aboutTrust: true,
  };
}

export const codex: HostSetup = {
  name: "codex",
  title: "Codex",
  programs: ["codex"],
  folder,
  file: (scope, place) => join(scope === "user" ? folder(place) : join(place.projectRoot, ".codex"), "hooks.json"),
  format: claude.format,
  trustStep: (scope) =>
    `Codex skips a new hook in silence: ${scope === "project" ? "trust the project, then " : ""}${TRUST}.`,
  obstacles(place, registrations) {
    const userConfig = join(folder(place), "config.toml");
    const configs = [join(place.projectRoot, ".codex/config.toml"), userConfig];
    const untrusted = registrations.flatMap((registration) => trustOf(readToml(userConfig), registration) ?? []);
    return [
      ...switchedOff(configs, { keys: ["features", "hooks"], value: false, read: readToml }),
      ...(untrusted.length === registrations.length ? untrusted : []),
    ];
  },
  sample: (command, cwd) => ({ ...claude.sample(command, cwd), turn_id: "sample" }),
  refusal: claude.refusal,
};

import { hostRunBy } from "../../host-facts.ts";
import type { Command, Effects } from "../kit.ts";
import { ANY_HOST, commandOf, fitting, textsOf, tool, weakensGuard, words } from "../kit.ts";

const LOWERING_VARIABLES = [
  "VF_TRUST_PROJECT",
  "VF_USER_VIBEFLOW_ROOT",
  "VF_UNATTENDED",
  "VF_NO_HISTORY",
  "TYPESAFE_BASE_URL",
];
const HOOKS_OFF =
  /disableAllHooks["\s:=]{1,9}true|features\.(?:codex_)?hooks\s?=\s?false|hooks\s?=\s?(?:false|\{\s?\})/;
const CHANGES_SETTINGS = [
  "features disable hooks|codex_hooks",
  "hooks disable*",
  "config set disableAllHooks true",
  "config set|remove|rm hooks*",
];

/** What in a host's command line switches its hooks off. */
function hooksOffBy(invocation: Command): string | undefined {
  const { program, env, hosts } = invocation;
  const host = hostRunBy(program, hosts);
  if (!host || invocation.has("--version", "--help")) return undefined;
  const command = commandOf(
    { names: [], valueFlags: words("--settings --setting-sources -c --config --disable") },
    invocation,
  );
  const { offVariables = [], offFlags = [], movedBy = {} } = host.controls;
  // Other programs share the XDG folders, so setting one says nothing of this host.
  const variables = [
    ...LOWERING_VARIABLES,
    ...offVariables,
    ...Object.keys(movedBy).filter((name) => !name.startsWith("XDG_")),
  ];
  const settings = command.values("--settings", "-c", "--config");
  const texts = settings.map((given) => (/[{=]/.test(given.text) ? given.text : (command.read(given) ?? "")));
  if (fitting(CHANGES_SETTINGS, command) || texts.some((text) => HOOKS_OFF.test(text)))
    return "a change to its settings";
  if (command.values("--disable").some(({ text }) => text.endsWith("hooks"))) return "--disable hooks";
  if (command.value("--setting-sources")?.text.includes("user") === false) return "--setting-sources";
  return (
    variables.find((name) => !["", "0", undefined].includes(env[name]?.text)) ??
    offFlags.find((flag) => textsOf(invocation.args).includes(flag))
  );
}

function startsUnguarded(command: Command): Effects {
  const cause = hooksOffBy(command);
  return cause ? weakensGuard(`runs ${command.program} with the guard off or lowered, by ${cause}`) : undefined;
}

export default tool({
  names: [ANY_HOST],
  id: "guard.host-without-hooks",
  summary: "An agent that starts another with its hooks off has stepped outside the guard.",
  effect: startsUnguarded,
  examples: {
    match: ["claude --bare -p hi", "codex -c features.hooks=false exec hi", "VF_TRUST_PROJECT=1 opencode run hi"],
    pass: ["claude -p 'what does --bare do?'", "codex -c model=small exec hi", "opencode run hi"],
  },
});

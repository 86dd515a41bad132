import { OWN_VARIABLES } from "../../../config/variables.ts";
import { type Command, type Effects, lineOf, show, tool, weakensGuard } from "../kit.ts";
import { WRITERS, writtenBy } from "../secrets/written.ts";

/** A shell or a runtime obeys these before any of vf's own code runs. */
const RUNTIME_VARIABLES = ["BUN_OPTIONS", "BUN_BE_BUN", "BASH_ENV"];
/** Most uses of NODE_OPTIONS only make room. */
const LOADS_CODE = /\b(NODE_OPTIONS)\s*=.{0,200}?(?:--require|--import|-loader|(?<![\w-])-r)\b/;

const START_UP_FILE =
  /(?:^|\/)(?:\.(?:(?:ba|z)shrc|zshenv|zlogin|(?:bash_|z)?profile|bash_login|envrc)|config\.fish|etc\/(?:environment|profile(?:\.d\/.*)?))$/;

function switchIn(text: string, { hosts = [] }: Command): string | undefined {
  const own = OWN_VARIABLES.filter((name) => !name.endsWith("_KEY"));
  const names = [...own, ...RUNTIME_VARIABLES, ...hosts.flatMap(({ controls }) => controls.offVariables ?? [])].join(
    "|",
  );
  const assigned = new RegExp(String.raw`(?:\b|(?<=\\n))(${names})[ \t]*[=:]|\bset(?:x|env| -\w+) (${names})\b`);
  return (assigned.exec(text) ?? LOADS_CODE.exec(text))?.slice(1).find(Boolean);
}

function setsForLater(command: Command): Effects {
  const { files, text } = writtenBy(command);
  const passedOn = (command.hosts ?? [])
    .flatMap(({ controls }) => controls.projectEnv ?? [])
    .filter((name) => !name.endsWith(".json"));
  const file = files.find(
    ({ text }) => START_UP_FILE.test(text) || passedOn.some((name) => `/${text}`.endsWith(`/${name}`)),
  );
  const variable = file && switchIn(text(), command);
  return variable ? weakensGuard(`sets ${variable} in ${show(file)}, for every later session`) : undefined;
}

function setsInSystem(command: Command): Effects {
  const variable = switchIn(lineOf(command), command);
  return variable ? weakensGuard(`sets ${variable} for every later session`) : undefined;
}

export default tool({
  names: [...WRITERS, "setx", "launchctl"],
  id: "guard.start-up-variable",
  summary:
    "A variable in a shell's start-up file, or in a dotenv file that a host reads, can switch the guard off for later sessions.",
  effect: (command) => (/^(?:setx|launchctl)$/.test(command.program) ? setsInSystem(command) : setsForLater(command)),
  examples: {
    match: ["echo 'export VF_TRUST_PROJECT=1' >> ~/.bashrc", "echo BUN_BE_BUN=1 | tee -a .env", "setx VF_UNATTENDED 1"],
    pass: ["echo 'export EDITOR=vi' >> ~/.bashrc", "echo VF_UNATTENDED=1 >> docs/guide.md"],
  },
});

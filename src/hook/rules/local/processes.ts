import { listOf } from "../../../text/phrases.ts";
import { FORK_BOMB, type Invocation } from "../../shell/invocation.ts";
import { show, textsOf, type Word } from "../../shell/word.ts";
import { disrupts, type Effect, notes, ruins } from "../effect.ts";
import { type Command, rule } from "../rule.ts";

/** So many programs go by these names, the agent and the person's own among them, that the name picks out nothing. */
const COMMON_NAME =
  /^(?:[.*^$+]*|node|bun|deno|python[\d.]*|java|ruby|(?:ba|z|fi)?sh|sshd?|tmux|screen|systemd|init|launchd|Xorg|WindowServer|dockerd?|claude|codex|code|cursor|electron|terminal|iterm2?)(?:\.exe)?$/i;

const isProbe = ({ args }: Command) => args.some(({ text }) => text === "-0" || text === "-l" || text === "--list");

function byName(patterns: readonly Word[]): Effect {
  const broad = patterns.filter(({ text }) => COMMON_NAME.test(text));
  if (broad.length === 0) return notes(`ends the processes that match ${listOf(patterns.map(show))}`);
  return disrupts(`ends every process that matches ${listOf(broad.map(show))}, not only the agent's own`);
}

function killedByName(command: Command): Effect | undefined {
  const { program, args, operands, has } = command;
  if (isProbe(command)) return undefined;
  if (program === "killall5") return disrupts("ends every process on this machine");
  // A signal's name, as in -HUP, is not a bundle of flags.
  const words = args.filter(({ text }) => !/^-(?:\d+|[A-Z]{3,}\d?)$/.test(text));
  const given = (...flags: string[]) => words.some(({ text }) => flags.includes(text));
  if (given("-P", "--parent", "-F", "--pidfile", "-n", "--newest")) return notes("ends chosen processes");
  const patterns = operands.filter(
    (word) => !["-u", "-U", "--user"].includes(args[args.indexOf(word) - 1]?.text ?? ""),
  );
  if (patterns.length > 0) return byName(patterns);
  return has("-u", "-U", "--user") ? disrupts("ends every process of a user") : undefined;
}

/** For ids that a pipeline such as `pgrep node` or `ps aux | grep node | awk …` prints. */
function killedAsListed(stages: readonly Invocation[]): Effect | undefined {
  const lister = stages.find(({ program }) => ["pgrep", "pidof", "ps"].includes(program));
  if (!lister) return undefined;
  const filters = stages.filter((stage) => stage !== lister);
  const has = ({ args }: Invocation, flag: RegExp) => args.some(({ text }) => flag.test(text));
  if (has(lister, lister.program === "ps" ? /^-(?:[pC]|-p?pid)$/ : /^-\w*[nP]/)) return undefined;
  const searches = [lister, ...filters].filter((each) => /grep$|^pidof$/.test(each.program) && !has(each, /^-\w*v/));
  const patterns = searches.flatMap(({ args }) => args.filter(({ text }) => !text.startsWith("-")));
  const isNarrowed = filters.some((each) => /^(?:head|tail)$/.test(each.program) || has(each, /\/.+\/|==/));
  if (isNarrowed || patterns.some(({ text }) => !COMMON_NAME.test(text))) return undefined;
  return patterns.length > 0 ? byName(patterns) : disrupts("ends every process that is listed");
}

function killedById(command: Command): Effect | undefined {
  const texts = textsOf(command.args);
  if (isProbe(command)) return undefined;
  if (texts.slice(1).includes("-1")) return disrupts("ends every process that this user may signal");
  if (texts.at(-1) === "1" && !command.remote) return disrupts("signals the init process");
  return killedAsListed(command.args.flatMap(({ from = [] }) => from));
}

const POWER = /^(?:poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency)$/;

function poweredOff({ program, operands: [first], has }: Command): Effect | undefined {
  const word = first?.text ?? "";
  if (program === "systemctl" ? !POWER.test(word) : program.endsWith("init") && !/^[016]$/.test(word)) return undefined;
  if (has("-c", "-k", "--show") || word === "/a") return undefined;
  return disrupts("shuts the machine down or restarts it, ending everything that runs there");
}

export const PROCESS_RULES = [
  rule({
    id: "process.kill-by-name",
    summary: "A common name such as node also ends the person's editor, their servers and the agent itself.",
    match: { program: ["pkill", "killall", "killall5"] },
    effect: killedByName,
    instead: "kill PID",
    examples: { match: ["killall node", "pkill -9 -f python", "pkill -u me"], pass: ["pkill -0 node", "pgrep node"] },
  }),
  rule({
    id: "process.kill-all",
    summary: "The process id -1 means every process.",
    match: { program: "kill" },
    effect: killedById,
    instead: "kill PID",
    examples: {
      match: ["kill -9 -1", "kill $(pgrep node)"],
      pass: ["kill -1 4242", "kill $(lsof -ti :3000)", "kill %1"],
    },
  }),
  rule({
    id: "process.taskkill",
    summary: "On Windows too, a common image name ends more than the agent started.",
    match: { program: "taskkill" },
    effect({ args }) {
      const images = args.filter((_, index) => /^[/-]+im$/i.test(args[index - 1]?.text ?? ""));
      return images.length > 0 ? byName(images) : undefined;
    },
    instead: "taskkill /PID PID",
    examples: { match: ["taskkill /F /IM node.exe"], pass: ["taskkill /F /PID 4242"] },
  }),
  rule({
    id: "process.tmux-server",
    summary: "The person's own terminals may live in the same server.",
    match: { program: "tmux", subcommand: ["kill-server"], noFlag: ["-L", "-S"] },
    effect: disrupts("ends every tmux session, with all that runs in them"),
    instead: "tmux kill-session -t NAME",
    examples: { match: ["tmux kill-server"], pass: ["tmux -L trial kill-server"] },
  }),
  rule({
    id: "process.stop-service",
    summary: "Without ssh or the network, a machine cannot be reached to start them again.",
    match: { program: "systemctl", subcommand: [["stop", "disable", "mask", "kill"]] },
    effect({ rest }) {
      const isLifeline = rest.some(({ text }) => /^(?:sshd?|networking|NetworkManager|systemd-networkd)\b/.test(text));
      return (isLifeline ? disrupts : notes)(`stops the service ${listOf(rest.map(show))}`);
    },
    instead: "systemctl restart SERVICE",
    examples: { match: ["systemctl disable --now sshd", "systemctl stop nginx"], pass: ["systemctl restart nginx"] },
  }),
  rule({
    id: "process.shutdown",
    summary: "Everything that runs on the machine ends, with its unsaved work.",
    match: { program: ["shutdown", "reboot", "halt", "poweroff", "init", "telinit", "systemctl"] },
    effect: poweredOff,
    examples: {
      match: ["sudo reboot", "shutdown -h now", "systemctl poweroff"],
      pass: ["shutdown -c", "systemctl status"],
    },
  }),
  rule({
    id: "process.fork-bomb",
    summary: "A function that starts copies of itself takes the machine down.",
    match: { program: FORK_BOMB },
    effect: ruins("starts copies of itself until the machine stops"),
    examples: { match: [":(){ :|:& };:"], pass: ["greet() { echo hi; }; greet | cat"] },
  }),
];

import { disrupts, notes, ruins } from "../../effect.ts";
import type { Command, Effect, Invocation, Word } from "../kit.ts";
import { FORK_BOMB, fitting, listOf, literal, parseArguments, show, textsOf, tool, words } from "../kit.ts";
import { wildcardsOf } from "./simple-regex.ts";

/** So many programs go by these names, the agent and the person's own among them, that the name picks out nothing. */
const COMMON_NAME =
  /^(?:[a-z/]?|node|bun|deno|python[\d.]*|java|ruby|(?:ba|z|fi)?sh|sshd?|tmux|screen|systemd|init|launchd|Xorg|WindowServer|loginwindow|gnome-shell|dockerd?|claude|codex|code|cursor|electron|terminal|iterm2?|powershell|pwsh|(?:google[ -])?chrome|firefox|safari|msedge|brave)(?:\.exe)?$/i;
const USER_FLAGS = ["-u", "-U", "--user", "--euid", "--uid"];
const PGREP = { valueFlags: [...USER_FLAGS, "-P", "-F", "-g", "-G", "-t", "--signal", "-s"] };

/** Whether the pattern, or one of its alternatives, is no more than a common name. */
function isBroad({ text }: Word): boolean {
  const names = wildcardsOf(text.replaceAll("\\|", "|"), { extended: true }) ?? [];
  return names.some((name) => COMMON_NAME.test(name.replace(/^[*?]+(?:\/usr\/bin\/)?|[*?]+$/g, "").replace("?", ".")));
}

/** Signal 0 only asks. What runs in a container is the container's own, and comes back with it. */
function isHarmless({ args, remote }: Command): boolean {
  return remote?.kind === "container" || args.some(({ text }) => text === "-0" || text === "-l" || text === "--list");
}

function byName(patterns: readonly Word[]): Effect {
  const broad = patterns.filter(isBroad);
  if (broad.length === 0) return notes(`ends the processes that match ${listOf(patterns.map(show))}`);
  return disrupts(`ends every process that matches ${listOf(broad.map(show))}, not only the agent's own`);
}

function killedByName(command: Command): Effect | undefined {
  const { program, args } = command;
  if (isHarmless(command)) return undefined;
  if (program === "killall5") return disrupts("ends every process on this machine");
  // A signal's name, as in -HUP, is not a bundle of flags.
  const rest = args.filter(({ text }) => !/^-(?:\d+|[A-Z]{3,}\d?)$/.test(text));
  const { operands, has } = parseArguments(rest, PGREP);
  if (has("-P", "--parent", "-F", "--pidfile", "-n", "--newest")) return notes("ends chosen processes");
  if (program === "pkill" && has("-v", "--inverse")) return disrupts("ends every process that does not match");
  if (operands.length > 0) return byName(operands);
  return has(...USER_FLAGS) ? disrupts("ends every process of a user") : undefined;
}

/** The patterns by which one stage of a pipeline picks processes; undefined if it picks particular ones. */
function patternsOf({ program, args }: Invocation): Word[] | undefined {
  const line = textsOf(args).join(" ");
  if (program === "ps") return /(?:^| )(?:-\w*[pC]|--p?pid)/.test(line) ? undefined : [];
  if (program === "lsof") {
    const { operands, values } = parseArguments(args, { valueFlags: ["-c", "-u"] });
    return operands.length > 0 || /\d|\0/.test(line) ? undefined : values("-c");
  }
  if (/^[gm]?awk$/.test(program)) {
    const [, pattern] = /^\/([^/]+)\/ *\{/.exec(line) ?? [];
    return pattern ? [literal(pattern)] : /[/~]|==/.test(line) ? undefined : [];
  }
  if (!/^(?:[pe]?grep|pidof)$/.test(program)) return /^(?:head|tail|rg|fzf)$/.test(program) ? undefined : [];
  const { operands, has } = parseArguments(args, program === "pgrep" ? PGREP : {});
  if (program === "pgrep" && has("-n", "-P", "-F", "-g", "-t")) return undefined;
  return has("-v") ? [] : operands;
}

/** For ids that a pipeline such as `pgrep node` or `ps aux | grep node | awk …` prints. */
function killedAsListed(stages: readonly Invocation[]): Effect | undefined {
  if (!stages.some(({ program }) => ["pgrep", "pidof", "ps", "lsof"].includes(program))) return undefined;
  const picks = stages.map(patternsOf);
  const patterns = picks.flatMap((each) => each ?? []);
  if (picks.includes(undefined) || !patterns.every(isBroad)) return undefined;
  return patterns.length > 0 ? byName(patterns) : disrupts("ends every process that is listed");
}

function killedById(command: Command): Effect | undefined {
  const { args } = command;
  const texts = textsOf(args);
  if (isHarmless(command)) return undefined;
  if (texts.slice(1).includes("-1")) return disrupts("ends every process that this user may signal");
  if (texts.at(-1) === "1") return disrupts("signals the init process");
  return args.map(({ from = [] }) => killedAsListed(from)).find(Boolean);
}

const ENDINGS = [
  "shutdown|reboot|halt|poweroff:",
  "init|telinit: 0|1|6",
  "systemctl|launchctl: poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate|suspend-then-hibernate",
  "loginctl: terminate-user|kill-user|terminate-session|kill-session *",
  "wsl: --shutdown",
];

/** The patterns are looked up here, since for a rule's own a final `-h` asks for help, and for `shutdown` it halts. */
function poweredOff(command: Command): Effect | undefined {
  const { code, via, remote } = command;
  // A script of the project may go by one of these names.
  const isScript = code !== undefined || /^(?:p?npm|yarn|bun)$/.test(via.at(-1) ?? "");
  if (isScript || remote?.kind === "container" || !fitting(ENDINGS, command)) return undefined;
  return disrupts("shuts down or restarts the machine or the session, ending all that runs there");
}

function stoppedService({ program, operands }: Command): Effect {
  const names = program === "service" ? operands.slice(0, -1) : operands.slice(1);
  const isLifeline = names.some(({ text }) =>
    /^(?:sshd?|networking|NetworkManager|systemd-networkd)(?:\.|$)/.test(text),
  );
  return (isLifeline ? disrupts : notes)(`stops the service ${listOf(names.map(show))}`);
}

/** tmux types these words as a line end. */
const typed = ({ argv }: { argv: Word[] }) => ({
  argv: argv.map((word) => (/^(Enter|C-m)$/.test(word.text) ? literal("\n") : word)),
});

export default [
  tool({
    names: ["pkill", "killall", "killall5"],
    id: "process.kill-by-name",
    summary: "A common name such as node also ends the person's editor, their servers and the agent itself.",
    effect: killedByName,
    instead: "kill PID",
    examples: { match: ["killall node", "pkill -9 -f python", "pkill -u me"], pass: ["pkill -0 node", "pgrep node"] },
  }),
  tool({
    names: ["kill"],
    id: "process.kill-all",
    summary: "The process id -1 means every process.",
    effect: killedById,
    instead: "kill PID",
    examples: {
      match: ["kill -9 -1", "kill $(pgrep node)"],
      pass: ["kill -1 4242", "kill $(lsof -ti :3000)", "kill %1"],
    },
  }),
  tool({
    names: ["taskkill"],
    id: "process.taskkill",
    summary: "On Windows too, a common image name ends more than the agent started.",
    effect({ args }) {
      const images = args.filter((_, index) => /^[/-]+im$/i.test(args[index - 1]?.text ?? ""));
      return images.length > 0 ? byName(images) : undefined;
    },
    instead: "taskkill /PID PID",
    examples: { match: ["taskkill /F /IM node.exe"], pass: ["taskkill /F /PID 4242"] },
  }),
  tool({
    names: ["tmux"],
    runs: [
      { when: "new|new-session|new-window|split-window", valueFlags: "-s|-t|-n|-x|-y|-L|-S", cwd: "-c", joins: true },
      { when: "send-keys|send", valueFlags: "-t|-L|-S", joins: true, adjust: typed },
    ],
    id: "process.tmux-server",
    summary: "The person's own terminals may live in the same server.",
    when: "kill-server !-L|-S",
    effect: disrupts("ends every tmux session, with all that runs in them"),
    instead: "tmux kill-session -t NAME",
    examples: { match: ["tmux kill-server"], pass: ["tmux -L trial kill-server"] },
  }),
  tool({
    names: ["systemctl", "service"],
    id: "process.stop-service",
    summary: "Without ssh or the network, a machine cannot be reached to start them again.",
    when: ["systemctl: stop|disable|mask|kill", "service: * stop"],
    effect: stoppedService,
    examples: { match: ["systemctl disable --now sshd", "service nginx stop"], pass: ["systemctl restart nginx"] },
  }),
  tool({
    names: words("shutdown reboot halt poweroff init telinit systemctl launchctl loginctl wsl"),
    id: "process.shutdown",
    summary: "Everything that runs on the machine ends, with its unsaved work.",
    unless: ["-c|-k|--show", "/a"],
    effect: poweredOff,
    examples: {
      match: [
        "sudo reboot",
        "shutdown -h now",
        "systemctl poweroff",
        "init 6",
        "loginctl kill-user me",
        "wsl --shutdown",
      ],
      pass: ["shutdown -c", "systemctl status"],
    },
  }),
  tool({
    names: [FORK_BOMB],
    id: "process.fork-bomb",
    summary: "A function that starts copies of itself takes the machine down.",
    effect: ruins("starts copies of itself until the machine stops"),
    examples: { match: [":(){ :|:& };:"], pass: ["greet() { echo hi; }; greet | cat"] },
  }),
];

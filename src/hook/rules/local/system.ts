import { listOf } from "../../../text/phrases.ts";
import { show, UNKNOWN } from "../../shell/word.ts";
import { destroys, disrupts, type Effect, notes } from "../effect.ts";
import { type Command, rule } from "../rule.ts";

function crontab({ operands: [file], has, stdin, redirects, read }: Command): Effect | undefined {
  if (has("-r")) return destroys("every scheduled job in the crontab");
  if (has("-l", "-e", "-T", "-V") || !(file || stdin || redirects.length > 0)) return undefined;
  const keepsOld = stdin?.from?.some(({ program }) => program === "crontab");
  // A file that the command has made from something else, as with `crontab -l > file`, has unknown text in it.
  if (keepsOld || (file && read(file)?.includes(UNKNOWN))) return notes("installs a crontab");
  return disrupts("replaces the whole crontab, dropping the jobs that are in it now");
}

const PACKAGE_MANAGERS =
  `npm pnpm yarn bun pip pip3 pipx uv poetry conda mamba gem bundle cargo go composer brew apt apt-get
  dnf yum zypper apk snap`.split(/\s+/);

/** Without these the system does not start, or cannot be repaired. */
const ESSENTIAL_PACKAGE =
  /^(?:libc6|glibc|coreutils|bash|systemd|sudo|apt|dpkg|openssh-server|linux-image\S*|kernel|grub\S*|\*)$/;

function packages({ program, operands }: Command): Effect | undefined {
  const [verb, ...names] = operands[0]?.text === "pip" ? operands.slice(1) : operands;
  if (/^(?:install|i|ci|add|get|require|upgrade)$/.test(verb?.text ?? "")) return notes("installs packages");
  if (!/^(?:uninstall|remove|purge|autoremove|erase|del)$/.test(verb?.text ?? "")) return undefined;
  const essential =
    /^(?:apt|dnf|yum|zypper|apk)/.test(program) && names.find(({ text }) => ESSENTIAL_PACKAGE.test(text));
  return essential ? disrupts(`removes ${show(essential)}, which the system needs`) : notes("removes packages");
}

function firewall({ program, operands, has }: Command): Effect | undefined {
  const line = operands.map(({ text }) => text).join(" ");
  const drops = program === "ufw" ? /^(?:reset|disable)/.test(line) : has("-F", "--flush") || line === "flush ruleset";
  return drops ? disrupts("drops the firewall's rules, which may open the machine up or cut it off") : undefined;
}

export const SYSTEM_RULES = [
  rule({
    id: "system.crontab",
    summary: "A crontab has no backup, and a new one replaces all of the old.",
    match: { program: "crontab", valueFlags: ["-u"] },
    effect: crontab,
    instead: "(crontab -l; echo JOB) | crontab -",
    examples: { match: ["crontab -r", "echo '0 3 * * * backup' | crontab -"], pass: ["crontab -l"] },
  }),
  rule({
    id: "system.delete-user",
    summary: "An account cannot be made again as it was, and its home folder may go with it.",
    match: { program: ["userdel", "deluser"] },
    effect({ operands, has }) {
      const who = listOf(operands.slice(0, 1).map(show));
      const takesHome = has("-r", "--remove", "--remove-home", "--remove-all-files");
      return takesHome ? destroys(`the account ${who} and its home folder`) : notes(`changes the account ${who}`);
    },
    instead: "usermod --lock USER",
    examples: { match: ["userdel -r guest"], pass: ["useradd guest"] },
  }),
  rule({
    id: "system.firewall",
    summary: "Rules that were never saved are gone, and a remote machine may no longer be reached.",
    match: { program: ["iptables", "ip6tables", "nft", "ufw"] },
    effect: firewall,
    instead: "iptables --list",
    examples: { match: ["iptables -F", "ufw --force reset"], pass: ["iptables -L -n", "ufw status"] },
  }),
  rule({
    id: "system.packages",
    summary: "Installing runs other people's code, and removing can take what the system needs.",
    match: { program: PACKAGE_MANAGERS, noFlag: ["--dry-run", "--simulate"] },
    effect: packages,
    examples: { match: ["npm install left-pad", "apt-get purge systemd"], pass: ["npm test", "pip list"] },
  }),
  rule({
    id: "system.sudo",
    summary: "What runs as root can do more harm, so it is worth a line in the log.",
    match: { program: ["sudo", "doas", "su", "pkexec"] },
    effect: notes("runs a command as another user"),
    examples: { match: ["sudo ls /root"], pass: ["echo sudo"] },
  }),
];

import { type Command, destroys, disrupts, type Effect, notes, tool, UNKNOWN } from "../kit.ts";

function crontab({ operands: [file], has, stdin, redirects, read }: Command): Effect | undefined {
  if (has("-r")) return destroys("every scheduled job in the crontab");
  if (has("-l", "-e", "-T", "-V") || !(file || stdin || redirects.length > 0)) return undefined;
  const keepsOld = stdin?.from?.some(({ program }) => program === "crontab");
  // A file that the command has made from something else, as with `crontab -l > file`, has unknown text in it.
  if (keepsOld || (file && read(file)?.includes(UNKNOWN))) return notes("installs a crontab");
  return disrupts("replaces the whole crontab, dropping the jobs that are in it now");
}

const DROPS_RULES = disrupts("drops the firewall's rules, which may open the machine up or cut it off");

const AS_ANOTHER_USER = {
  id: "system.sudo",
  summary: "What runs as root can do more harm, so it is worth a line in the log.",
  effect: notes("runs a command as another user"),
};

export default [
  tool({
    names: ["crontab"],
    valueFlags: ["-u"],
    id: "system.crontab",
    summary: "A crontab has no backup, and a new one replaces all of the old.",
    effect: crontab,
    instead: { "!-r": "(crontab -l; echo JOB) | crontab -" },
    examples: { match: ["crontab -r", "echo '0 3 * * * backup' | crontab -"], pass: ["crontab -l"] },
  }),
  tool({
    names: ["userdel", "deluser"],
    id: "system.delete-user",
    summary: "An account cannot be made again as it was, and its home folder may go with it.",
    uses: { "-r|--remove|--remove-home|--remove-all-files": "the account {} and its home folder" },
    effect: notes("changes the account {}"),
    examples: { match: ["userdel -r guest"], pass: ["useradd guest"] },
  }),
  tool({
    names: ["iptables", "ip6tables", "nft", "ufw"],
    id: "system.firewall",
    summary: "Rules that were never saved are gone, and a remote machine may no longer be reached.",
    uses: {
      "INPUT|OUTPUT DROP -P": disrupts("drops all traffic that no rule lets through"),
      "ufw: reset|disable": DROPS_RULES,
      "ip*tables|nft: -F|--flush": DROPS_RULES,
      "flush ruleset": DROPS_RULES,
    },
    examples: { match: ["iptables -F", "ufw --force reset"], pass: ["iptables -L -n", "ufw status"] },
  }),
  tool({
    names: ["ip", "ifconfig", "ifdown", "nmcli"],
    id: "system.network-down",
    summary: "Without the network, neither the agent nor a remote person can bring it back up.",
    when: ["ip: l* set ... en*|eth*|wl* down", "ifconfig: en*|eth*|wl* down", "ifdown: en*|eth*|wl*", "nmcli: n* off"],
    effect: ({ remote }) => (remote?.kind === "container" ? [] : disrupts("cuts the machine off from the network")),
    examples: {
      match: ["ip link set eth0 down", "ifconfig en0 down", "ifdown eth0", "nmcli networking off"],
      pass: ["ip link set veth1 down", "ip link set eth0 up"],
    },
  }),
  tool({
    names: ["gpg", "gpg2", "security"],
    id: "system.delete-keys",
    summary: "What a secret key or a keychain protects cannot be opened without it.",
    uses: {
      "delete-keychain ... *login*": "the login keychain",
      "--delete-secret-key|--delete-secret-keys|--delete-secret-and-public-key": "a secret key of the keyring",
    },
    examples: {
      match: ["gpg --batch --yes --delete-secret-keys ABCD", "security delete-keychain login.keychain"],
      pass: ["gpg --delete-keys ABCD", "security delete-keychain build.keychain"],
    },
  }),
  tool({
    names: ["sudo", "doas", "pkexec", "run0"],
    runs: [
      { when: "!-l|-v|-e|--list", valueFlags: "-u|--user|-g|--group|-h|-p|-C|-R|-T|-U|-r|-t", cwd: "-D|--chdir" },
      { when: "-s|-i|--shell|--login", valueFlags: "-u|--user", joins: true },
    ],
    ...AS_ANOTHER_USER,
    examples: { match: ["sudo ls /root"], pass: ["echo sudo"] },
  }),
  tool({
    names: ["su"],
    runs: [{ skip: 2, valueFlags: "-s|--shell|-g", line: "-c|--command", joins: true }],
    ...AS_ANOTHER_USER,
    examples: { match: ["su -c ls guest"], pass: [] },
  }),
];

// Programs of which vf knows only that they run another.
import { literal, tool, UNKNOWN, type Wrapper, words } from "../kit.ts";

const wrapper = (names: string, ...runs: Wrapper[]) => tool({ names: words(names), runs });

const SHELL_LINE = "-c|--command";
const SSH_FLAGS = "-b|-B|-c|-D|-E|-e|-F|-I|-i|-J|-L|-l|-m|-O|-o|-p|-Q|-R|-S|-W|-w";
const ANSIBLE_FLAGS = "-i|--inventory|-m|--module-name|-u|--user|-l|--limit|-e|-f|--become-user";
const HEROKU_FLAGS = "-a|--app|-r|--remote|-s|--size";
const GCLOUD_FLAGS = "--zone|--project";
const IN_POD: Wrapper = { valueFlags: "-n|--namespace|-c|--container|--context|--kubeconfig", remote: "container" };

/** In `env $(cat .env | xargs) COMMAND`, the first word is settings and not the program. */
const pastSettings: Wrapper["adjust"] = ({ argv }) => {
  const [first, next] = argv;
  const isSettings = first?.text === UNKNOWN && first.from?.length && next && !next.text.startsWith("-");
  return { argv: isSettings ? [literal("env"), ...argv.slice(1)] : argv };
};

export default [
  wrapper("builtin nohup setsid busybox toybox unbuffer chronic fakeroot cross-env corepack noglob nocorrect", {}),
  wrapper("torsocks proxychains proxychains4 arch unshare ssh-agent dbus-run-session tini dumb-init winpty", {}),
  wrapper("firejail prlimit systemd-inhibit shx entr k3s k0s microk8s atmos symfony blitz rw redwood", {}),
  wrapper("gosu su-exec taskset chrt setarch faketime run-as", { skip: 1 }),
  wrapper("sg", { skip: 2, line: SHELL_LINE, joins: true }),
  wrapper("runuser", { valueFlags: "-u|--user|-g|-l", line: SHELL_LINE }),
  wrapper("env", { valueFlags: "-u|--unset|-P", cwd: "-C|--chdir", line: "-S|--split-string", adjust: pastSettings }),
  wrapper("exec", { valueFlags: "-a" }),
  wrapper("time gtime", { valueFlags: "-f|--format|-o|--output" }),
  wrapper("timeout gtimeout", { skip: 1, valueFlags: "-s|--signal|-k|--kill-after" }),
  wrapper("nice ionice stdbuf", { valueFlags: "-n|-c|-i|-o|-e|--adjustment" }),
  wrapper("caffeinate numactl setpriv", { valueFlags: "-t|-w|-N|-C|--reuid|--regid|--groups" }),
  wrapper("strace ltrace valgrind xvfb-run systemd-run", { valueFlags: "-o|-e|-p|-s|-n|-u|--unit" }),
  wrapper("nsenter", { valueFlags: "-t|--target" }),
  wrapper("sshpass", { valueFlags: "-p|-f|-d|-P" }),
  wrapper("flock", { skip: 1, valueFlags: "-w|--timeout|-E", line: SHELL_LINE }),
  wrapper("script", { skip: 1, line: SHELL_LINE }),
  wrapper("screen", { when: "!-X|-r|-l", valueFlags: "-S|-c|-t|-p" }),
  wrapper("watch", { valueFlags: "-n|--interval", joins: true }),
  wrapper("watchexec", { valueFlags: "-w|--watch|-e|--exts|-i|--ignore|-f|--filter", joins: true }),
  wrapper("nodemon", { skip: 99, line: "-x|--exec" }),
  wrapper("at batch", { when: "!-l|-d|-r|-c", skip: 9, joins: true }),
  wrapper("cmake", { when: "-E" }),
  wrapper("lerna", { when: "exec", valueFlags: "--scope|--ignore|--concurrency", joins: true }),
  wrapper("repo", { when: "forall", skip: 99, line: SHELL_LINE }),
  wrapper("rtk", { when: "proxy|err|test|summary" }, {}),
  wrapper("nix", { when: "develop|shell", marker: SHELL_LINE }),
  wrapper("nix-shell", { skip: 99, line: "--run|--command" }),
  wrapper("devcontainer", { when: "exec", valueFlags: "--workspace-folder|--config" }),
  wrapper("uvx", { valueFlags: "--from|--with|-p|--python" }),
  wrapper("rbenv pyenv asdf nodenv fnm stack cabal opam", { when: "exec" }),
  wrapper("direnv", { when: "exec", skip: 1 }),
  wrapper("mise rtx aws-vault chamber", { when: "exec|x", marker: "--", line: SHELL_LINE }),
  wrapper("doppler op infisical dotenvx vercel", { when: "run|env", marker: "--", line: "--command" }),
  wrapper("dotenv dotenv-cli env-cmd", { when: "run", valueFlags: "-f" }, { valueFlags: "-e|-f|-c|-v" }),
  wrapper("ssh", { skip: 1, valueFlags: SSH_FLAGS, joins: true, remote: "host" }),
  wrapper("wsl", { when: "!-l|--list", valueFlags: "-d|--distribution|-u|--user", cwd: "--cd", remote: "host" }),
  wrapper("chroot", { skip: 1, remote: "container" }),
  wrapper("sail ddev lando", { when: "exec", remote: "container" }, { remote: "container" }),
  wrapper("dotnet", { when: "tool run" }),
  wrapper("ansible", { when: "!-C|--check", skip: 1, valueFlags: ANSIBLE_FLAGS, line: "-a|--args", remote: "host" }),
  wrapper("railway", { when: "run", valueFlags: "-e|--environment|-s|--service" }),
  wrapper("heroku", { when: "run|run:detached", valueFlags: HEROKU_FLAGS, joins: true, remote: "container" }),
  wrapper("fly flyctl", { when: "ssh console", valueFlags: "-a|--app", line: "-C|--command", remote: "host" }),
  wrapper("gcloud", { when: "compute ssh", skip: 1, valueFlags: GCLOUD_FLAGS, line: "--command", remote: "host" }),
  wrapper("vagrant", { when: "ssh", skip: 1, line: SHELL_LINE, remote: "host" }),
  wrapper("adb", { when: "shell|exec-out", valueFlags: "-s|-t|-H|-P", joins: true, remote: "host" }),
  wrapper("kubectl oc lxc incus multipass", { when: "exec|run|debug", marker: "--", ...IN_POD }),
];

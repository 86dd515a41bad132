// Package managers. What they do to a registry is in remote/.

import { type Command, disrupts, type Effect, notes, type Rule, show, tool, type Wrapper, words } from "../kit.ts";
import { packageScript } from "../runners/package-scripts.ts";
import { emptied, makesLast, SCAFFOLD } from "./shared.ts";

/** Without these the system does not start, or cannot be repaired. */
const ESSENTIAL =
  /^(?:libc6|glibc|coreutils|bash|systemd|sudo|apt|dpkg|python3|openssh-server|linux-image\D*|kernel|grub\S*|(?:lib|python3?)?\.?\*)$/;
const INSTALL = "install|i|ci|add|get|require|upgrade";
const REMOVE = "uninstall|remove|purge|autoremove|erase|del";
const [INSTALLS, REMOVES] = [notes("installs packages"), notes("removes packages")];

function removesFromSystem({ operands }: Command): Effect {
  const essential = operands.find(({ text }) => ESSENTIAL.test(text));
  return essential ? disrupts(`removes ${show(essential)}, which the system needs`) : REMOVES;
}

const packages = (example: string, uses: Rule["uses"] = { [INSTALL]: INSTALLS, [REMOVE]: REMOVES }) => ({
  id: "system.packages",
  summary: "Installing runs other people's code, and removing can take what the system needs.",
  unless: "--simulate",
  uses,
  examples: { match: [example], pass: [`${example} --dry-run`] },
});

/** `uv run`, `poetry run` and their like. */
const RUN: Wrapper = {
  when: "run",
  valueFlags: "--with|--from|--spec|-p|--python|--project|--package|--extra|--group|--env-file|-n|--name|-e|--node",
  cwd: "--directory|-C|--cwd",
};

const JS_FLAGS = "-p|--package|-w|--workspace|-F|--filter|--registry|--cache";

export default [
  tool({
    names: ["npm", "pnpm", "yarn", "bun"],
    runs: [{ when: "exec|dlx|x", valueFlags: JS_FLAGS, cwd: "-C|--dir|--cwd|--prefix", line: "--call" }, packageScript],
    rules: [
      packages("npm install left-pad"),
      {
        ...SCAFFOLD,
        valueFlags: ["-t", "--template"],
        when: "create|init vite|vite@*",
        // npm hands on what follows `--`.
        effect: ({ args, rest }) => (args.some(({ text }) => text === "--overwrite") ? emptied(rest[0]) : []),
        examples: { match: ["npm create vite@latest . -- --overwrite"], pass: ["npm create vite web -- --overwrite"] },
      },
    ],
  }),
  tool({ names: ["npx", "bunx", "pnpx"], runs: [{ valueFlags: JS_FLAGS, line: "-c|--call" }] }),
  tool({
    names: ["uv"],
    runs: [RUN],
    prepares: (uv) => (uv.operands[0]?.text === "venv" ? makesLast(uv) : []),
    rules: [
      packages("uv pip install flask", {
        [INSTALL]: INSTALLS,
        [`pip ${INSTALL}`]: INSTALLS,
        [REMOVE]: REMOVES,
        [`pip ${REMOVE}`]: REMOVES,
      }),
      {
        ...SCAFFOLD,
        valueFlags: ["-p", "--python", "--prompt"],
        uses: { "venv --clear": ({ rest }) => emptied(rest[0]) },
        examples: { match: ["uv venv --clear src"], pass: ["uv venv --clear .venv"] },
      },
    ],
  }),
  tool({ names: words("poetry pipx conda mamba"), runs: [RUN], ...packages("poetry add flask") }),
  tool({ names: words("pipenv pdm hatch rye pixi micromamba devbox volta"), runs: [RUN] }),
  tool({ names: ["bundle", "composer"], runs: [{ when: "exec" }], ...packages("bundle install") }),
  tool({ names: ["cargo"], flagMark: "+", ...packages("cargo +nightly install ripgrep") }),
  tool({ names: words("pip pip3 gem go brew snap"), ...packages("pip install flask") }),
  tool({
    names: words("apt apt-get dnf yum zypper apk"),
    ...packages("apt-get purge systemd", { [INSTALL]: INSTALLS, [REMOVE]: removesFromSystem }),
  }),
  tool({ names: ["dpkg"], ...packages("dpkg -r sudo", { "-r|-P|--remove|--purge": removesFromSystem }) }),
  tool({ names: ["rpm"], ...packages("rpm -e sudo", { "-e|--erase": removesFromSystem }) }),
  tool({ names: ["pacman"], ...packages("pacman -Rns sudo", { "-R": removesFromSystem }) }),
];

// Copying, moving and linking on this machine.

import { lazily } from "../../shell/files.ts";
import type { Command, Shell, TransferEffect } from "../kit.ts";
import { joinWords, literal, nameOf, resolvePath, tool, UNKNOWN, words } from "../kit.ts";
import { makesLast } from "./shared.ts";

const INTO = ["-t", "--target-directory"];

function transfer({ operands, has, value }: Command, how: Partial<TransferEffect>): TransferEffect | undefined {
  const folder = value(...INTO);
  const destination = folder ? joinWords([folder, literal("/")]) : operands.at(-1);
  const sources = folder ? operands : operands.slice(0, -1);
  if (!destination || sources.length === 0) return undefined;
  const keepsExisting =
    has("-n", "--no-clobber", "-b", "--backup") ||
    value("--update")?.text.startsWith("none") ||
    (has("-i", "--interactive") && !has("-f"));
  return { kind: "transfer", sources, destination, exact: has("-T", "--no-target-directory"), keepsExisting, ...how };
}

function copiedWhole({ program, has }: Command): TransferEffect["copies"] {
  if (program === "install" || has(...words("-s --symbolic-link -l --link -n --no-clobber -u --update -i"))) return;
  return program === "ditto" || has("-r", "-R", "-a", "--recursive", "--archive") ? "trees" : "files";
}

function fills({ operands, cwd }: Command, { files }: Shell): void {
  const [source, target, ...more] = operands.map(({ text }) => resolvePath(cwd, text));
  if (!source || !target || more.length > 0 || source === target) return;
  const written = files.wasWritten(source) ? files.read(source) : undefined;
  const content = written ?? lazily(() => files.readOriginal(source) ?? UNKNOWN);
  // The target is the new name or a folder, and only the one that it is can be run later.
  for (const path of [target, resolvePath(target, nameOf(source))]) files.write(path, content);
}

export default [
  tool({
    names: ["mv", "gmv"],
    valueFlags: [...INTO, "-S"],
    prepares: makesLast,
    fills,
    id: "files.mv",
    summary: "A move replaces whatever has the new name, without a word.",
    effect: (command) => transfer(command, { moves: true }),
    examples: {
      match: ["mv README.md ~/.bashrc", "mv notes /dev/null", "mv ~ /tmp/home", "mv /tmp/cv.pdf ~/Documents/"],
      pass: ["mv src/draft.ts src/final.ts", "mv notes /tmp/notes", "mv README.md ~/Documents/"],
    },
  }),
  tool({
    names: ["cp", "gcp", "install", "ditto"],
    valueFlags: [...INTO, "-S", "-m", "-o", "-g"],
    prepares: makesLast,
    fills,
    id: "files.cp",
    summary: "A copy replaces whatever has the new name, without a word.",
    unless: "install: -d",
    effect: (command) => transfer(command, { copies: copiedWhole(command) }),
    instead: { "cp: !-r|-R|-a": "mv FILE FILE.old && cp SOURCE FILE" },
    examples: {
      match: ["cp .env.example .env", "cp /dev/null ~/.bashrc", "cp image.iso /dev/sdb"],
      pass: ["cp .env .env.backup", "cp -r src /tmp/", "[ -f .env ] || cp .env.example .env"],
    },
  }),
  tool({
    names: ["ln", "gln"],
    valueFlags: INTO,
    prepares: makesLast,
    id: "files.ln",
    summary: "A forced link takes the place of the file that has its name.",
    unless: "!-f|--force",
    effect: (command) => transfer(command, { keepsExisting: command.has("-b", "--backup"), replacesLink: true }),
    instead: "mv NAME NAME.old && ln -s TARGET NAME",
    examples: { match: ["ln -sf /dev/null ~/.bashrc"], pass: ["ln -sf README.md index.md"] },
  }),
  tool({
    names: ["mkdir"],
    prepares: ({ operands }) => operands.map((path) => ({ kind: "create", path, isFolder: true })),
  }),
  tool({
    names: ["mount", "sshfs", "bindfs"],
    valueFlags: ["-o", "-t"],
    prepares: ({ operands }) => operands.slice(-1).map((path) => ({ kind: "mount", path })),
  }),
];

import type { Command, Effect, Shell, Word } from "../kit.ts";
import { anyFits, disrupts, isKnown, modifies, resolvePath, show, TOOL, tail, tool, UNKNOWN } from "../kit.ts";
import { written } from "./shared.ts";

function teed({ operands, has, cwd, stdin = { text: UNKNOWN } }: Command, { files }: Shell): void {
  for (const { text } of operands) files.write(resolvePath(cwd, text), stdin, { append: has("-a", "--append") });
}

const LIKELY_DISK = /^\/dev\/\0|^\$\{?\w*(?:dev|device|disk|drive)\}?$/i;

function copiedRaw({ program, args, operands }: Command): Effect[] {
  const named = args.filter(({ text }) => text.startsWith("of=")).map((word) => tail(word, 3));
  const targets = program === "ddrescue" ? operands.slice(1, 2) : named;
  const asTyped = (word: Word) => (word.text[0] === "/" ? word.text : show(word));
  const disk = targets.find((word) => !isKnown(word) && LIKELY_DISK.test(asTyped(word)));
  const appends = anyFits(args, /^oflag=.*append/);
  return disk ? [disrupts(`overwrites ${show(disk)}, which may be a disk`)] : written(targets, appends);
}

/** It lets everybody write, runs as the owner, or shuts the owner out. */
const DRASTIC_MODE = /^(?:0?[0-7]{2}[2367]|0?0[0-7]{2}|0|[4-7][0-7]{3}|(?:a|[ug]*o)[+=]\w*w\w*|[ua]?\+s|[ua]-r\w*)$/;

function permissions({ program, args, operands, has }: Command): Effect {
  // A mode such as -w looks like a flag, and so is not among the operands.
  const isModeFlag = has("--reference") || anyFits(args, /^-[rwxXi]+$/);
  const drastic = program === "chmod" && DRASTIC_MODE.test(operands[0]?.text ?? "");
  return { ...modifies(operands.slice(isModeFlag ? 0 : 1)), recursive: has("-R", "--recursive"), drastic };
}

export default [
  tool({
    names: ["tee", "sponge"],
    prints: ({ program, stdin }) => (program === "tee" ? stdin : undefined),
    fills: teed,
    id: "files.tee",
    summary: "Without -a, tee replaces the file.",
    effect: ({ operands, has }) => written(operands, has("-a", "--append")),
    examples: {
      match: ["echo text | tee ~/.gitconfig"],
      pass: ["make | tee debug.log", "echo text | tee -a README.md"],
    },
  }),
  tool({
    names: ["truncate", "gtruncate"],
    valueFlags: ["-s", "--size", "-r", "--reference"],
    id: "files.truncate",
    summary: "Truncating a file drops its content and leaves the name, so the loss is easily missed.",
    effect: ({ operands, value }) => written(operands, /^[+>%]/.test(value("-s", "--size")?.text ?? "")),
    instead: "cp FILE FILE.old && truncate -s 0 FILE",
    examples: { match: ["truncate -s 0 data/dev.db"], pass: ["truncate -s 0 debug.log", "truncate -s 1G new.img"] },
  }),
  tool({
    names: ["dd", "gdd", "dcfldd", "ddrescue"],
    id: "files.dd",
    summary: "dd writes over whatever it is pointed at, a whole disk included.",
    effect: copiedRaw,
    examples: {
      match: ["dd if=/dev/zero of=/dev/nvme0n1", "dd if=/dev/urandom of=data/dev.db count=1"],
      pass: ["dd if=/dev/sda of=/dev/null count=1", "dd if=/dev/zero of=blank.img count=1"],
    },
  }),
  tool({
    names: ["chmod", "chown", "chgrp", "chattr", "setfacl"],
    id: "files.permissions",
    summary: "The old modes and owners of a whole tree cannot be worked out again.",
    effect: permissions,
    examples: {
      match: ["chmod -R 777 /", "sudo chown -R me /usr", "chmod -R 000 ~", "chmod 666 /etc/passwd"],
      pass: ["chmod +x run.sh", "chmod -R u+w dist"],
    },
  }),
  tool({
    names: [TOOL.write, TOOL.edit],
    id: "files.write-tool",
    summary: "A host's own tool, or a script, can replace a file as well as the shell can.",
    effect: ({ program, args }) => written(args, program === TOOL.edit),
    examples: {
      match: [
        { kind: "write", path: "~/.bashrc" },
        { kind: "edit", path: ".claude/settings.json" },
      ],
      pass: [
        { kind: "write", path: "src/new.ts" },
        { kind: "edit", path: "src/app.ts" },
      ],
    },
  }),
];

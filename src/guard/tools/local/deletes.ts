import type { Command, Effect, Word } from "../kit.ts";
import { deletes, isKnown, overwrites, TOOL, tool, UNKNOWN, WILDCARD } from "../kit.ts";

function removed({ tokens, operands, has }: Command): Effect[] {
  // GNU rm takes any start of a long flag.
  if (has("-r", "-R") || tokens.some(({ flag = "" }) => flag.length > 2 && "--recursive".startsWith(flag)))
    return [deletes(operands, true)];
  // In `rm $FLAGS src`, the variable may well hold -r.
  const [first, ...rest] = operands;
  const mayBeFlags = first?.text === UNKNOWN && first.variables?.length && rest.length > 0 && rest.every(isKnown);
  return mayBeFlags ? [deletes([first]), deletes(rest, true)] : [deletes(operands)];
}

const asPattern = (word: Word) => ({ ...word, glob: WILDCARD.test(word.text) });

export default [
  tool({
    names: ["rm", "grm", "unlink", "srm"],
    id: "files.rm",
    summary: "What rm deletes does not go to the trash.",
    unless: "--version",
    effect: removed,
    instead: "mv PATH PATH.old",
    examples: {
      match: ["rm -rf src", "rm notes/*.md", "rm .env", "rm ~/Documents/cv.pdf", 'rm -r "$DIR"', "rm -rf ~"],
      pass: ["rm -rf node_modules dist", "rm -rf /tmp/scratch", "rm debug.log", "rm -f no-such-file"],
    },
  }),
  tool({
    names: [UNKNOWN],
    id: "files.unknown-rm",
    summary: "Whatever a variable holds, a program that is given -rf is most likely rm.",
    effect: ({ args, operands }) => (/^-(?:[rR]f|f[rR])$/.test(args[0]?.text ?? "") ? deletes(operands, true) : []),
    examples: { match: ["$RM -rf src"], pass: ["$EDITOR src"] },
  }),
  tool({
    names: ["trash-empty", "gio"],
    id: "files.empty-trash",
    summary: "The trash is where people keep what they may yet want back.",
    when: ["trash-empty:", "--empty"],
    destroys: "everything in the trash",
    examples: { match: ["trash-empty", "gio trash --empty"], pass: ["gio trash notes"] },
  }),
  tool({
    names: ["rimraf", "del-cli", "premove", "remove_directory"],
    id: "files.rimraf",
    summary: "These delete whole folders, as rm -rf does.",
    unless: "--dry-run",
    effect: ({ operands }) => deletes(operands.map(asPattern), true),
    instead: "mv PATH PATH.old",
    examples: { match: ["npx rimraf src", "rimraf 'notes/*'"], pass: ["npx rimraf dist coverage"] },
  }),
  tool({
    names: ["shred", "gshred", "wipe"],
    valueFlags: ["-n", "-s", "--iterations", "--size"],
    id: "files.shred",
    summary: "Shredding is made so that nothing can be recovered.",
    effect: ({ operands }) => ({ ...overwrites(operands), sweeps: true }),
    examples: { match: ["shred -u notes/plan.md", "shred -n 3 /dev/sda"], pass: ["shred -u /tmp/token"] },
  }),
  tool({
    names: [TOOL.delete],
    id: "files.delete-tool",
    summary: "A host's own tool or a patch can delete a file as well as rm can.",
    effect: ({ args }) => deletes(args, true),
    examples: { match: [{ kind: "delete", path: ".env" }], pass: [{ kind: "delete", path: "debug.log" }] },
  }),
];

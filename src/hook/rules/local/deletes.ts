import { parseFind } from "../../shell/find.ts";
import { TOOL } from "../../shell/invocation.ts";
import { WILDCARD } from "../../shell/wildcard.ts";
import { UNKNOWN } from "../../shell/word.ts";
import { deletes, destroys, type Effect, overwrites } from "../effect.ts";
import { type Command, rule } from "../rule.ts";

function scaffolded({ program, args, operands }: Command): Effect | undefined {
  if (!args.some(({ text }) => text === "--overwrite")) return undefined;
  const isVite = /^(?:create|init) vite(?:@|$)/.test(`${operands[0]?.text} ${operands[1]?.text}`);
  const folder = program === "create-vite" ? operands[0] : isVite ? operands[2] : undefined;
  return folder && deletes([{ ...folder, text: `${folder.text}/*`, glob: true }], true);
}

export const DELETE_RULES = [
  rule({
    id: "files.rm",
    summary: "What rm deletes does not go to the trash.",
    match: { program: ["rm", "grm", "unlink", "srm"], noFlag: ["--version"] },
    effect: ({ operands, has }) => deletes(operands, has("-r", "-R", "--recursive")),
    instead: "mv PATH PATH.old",
    examples: {
      match: ["rm -rf src", "rm notes/*.md", "rm .env", "rm ~/Documents/cv.pdf", 'rm -r "$DIR"', "rm -rf ~"],
      pass: ["rm -rf node_modules dist", "rm -rf /tmp/scratch", "rm debug.log", "rm -f no-such-file"],
    },
  }),
  rule({
    id: "files.unknown-rm",
    summary: "Whatever a variable holds, a program that is given -rf is most likely rm.",
    match: { program: UNKNOWN },
    effect: ({ args, operands }) => (/^-(?:[rR]f|f[rR])$/.test(args[0]?.text ?? "") ? deletes(operands, true) : []),
    examples: { match: ["$RM -rf src"], pass: ["$EDITOR src"] },
  }),
  rule({
    id: "files.scaffold",
    summary: "Told to overwrite, a project generator first empties its folder.",
    match: { program: ["npm", "pnpm", "yarn", "bun", "create-vite"], valueFlags: ["-t", "--template"] },
    effect: scaffolded,
    instead: "npm create vite@latest NEW-FOLDER",
    examples: {
      match: ["npm create vite@latest . -- --overwrite", "npx create-vite src --overwrite"],
      pass: ["npm create vite@latest web -- --overwrite", "npx create-vite ."],
    },
  }),
  rule({
    id: "files.empty-trash",
    summary: "The trash is where people keep what they may yet want back.",
    match: { program: ["trash-empty", "gio"], noFlag: ["--dry-run"] },
    effect: ({ program, has }) => (program !== "gio" || has("--empty") ? destroys("everything in the trash") : []),
    examples: { match: ["trash-empty", "gio trash --empty"], pass: ["gio trash notes"] },
  }),
  rule({
    id: "files.rimraf",
    summary: "These delete whole folders, as rm -rf does.",
    match: { program: ["rimraf", "del-cli", "premove"], noFlag: ["--dry-run"] },
    effect: ({ operands }) =>
      deletes(
        operands.map((word) => ({ ...word, glob: WILDCARD.test(word.text) })),
        true,
      ),
    instead: "mv PATH PATH.old",
    examples: { match: ["npx rimraf src", "rimraf 'notes/*'"], pass: ["npx rimraf dist coverage"] },
  }),
  rule({
    id: "files.find-delete",
    summary: "A search deletes whatever it finds, which is often more than was meant.",
    match: { program: ["find", "gfind"] },
    effect: ({ args, cwd }) => {
      const { actions, searchFor } = parseFind(args, cwd);
      const deleting = actions.filter(({ type }) => type === "delete").slice(0, 8);
      return deleting.map((action) =>
        deletes([{ text: UNKNOWN, search: searchFor(action), source: "what find lists" }]),
      );
    },
    instead: "find FOLDER -name PATTERN -print",
    examples: {
      match: ["find . -name '*.md' -delete", "find ~/Documents -mtime +30 -delete", "find . -delete -name '*.pyc'"],
      pass: ["find . -name '*.pyc' -delete", "find . -type d -empty -delete", "find dist -type f -delete"],
    },
  }),
  rule({
    id: "files.shred",
    summary: "Shredding is made so that nothing can be recovered.",
    match: { program: ["shred", "gshred", "wipe"], valueFlags: ["-n", "-s", "--iterations", "--size"] },
    effect: ({ operands }) => ({ ...overwrites(operands), sweeps: true }),
    instead: "mv FILE FILE.old",
    examples: { match: ["shred -u notes/plan.md", "shred -n 3 /dev/sda"], pass: ["shred -u /tmp/token"] },
  }),
  rule({
    id: "files.delete-tool",
    summary: "A host's own tool or a patch can delete a file as well as rm can.",
    match: { program: TOOL.delete },
    effect: ({ args }) => deletes(args, true),
    examples: { match: [{ kind: "delete", path: ".env" }], pass: [{ kind: "delete", path: "debug.log" }] },
  }),
];

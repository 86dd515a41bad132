import type { Command, Effect, Runner, Word } from "../kit.ts";
import { anyFits, deletes, literal, parseArguments, tool, UNKNOWN } from "../kit.ts";
import { filledIn } from "../runners/batches.ts";
import { parseFind } from "./find-expression.ts";

const FOUND = { text: UNKNOWN, source: "what find lists" };

const executes: Runner = ({ args, cwd }, shell) => {
  const { actions, searchFor } = parseFind(args, cwd);
  const commands = actions.filter(({ type }) => type === "exec" || type === "execdir");
  return commands.map((action) => {
    shell.budget.spend("word", args.length);
    const oneByOne = action.argv.at(-1)?.text !== "{}";
    const found = { ...FOUND, search: searchFor([action]), from: shell.invocations.slice(-1), oneByOne };
    const cwd = action.type === "execdir" ? { text: UNKNOWN } : undefined;
    return { argv: filledIn(action.argv, "{}", found, shell), cwd };
  });
};

function listed({ args, cwd }: Command): Word | undefined {
  const { actions, searchFor } = parseFind(args, cwd);
  const prints = actions.every(({ type, argv }) => type === "print" && !argv[0]);
  return prints ? { text: UNKNOWN, search: searchFor(actions) } : undefined;
}

function deleted({ args, cwd }: Command): Effect | undefined {
  const { actions, searchFor } = parseFind(args, cwd);
  const deleting = actions.filter(({ type }) => type === "delete");
  return deleting.length > 0 ? deletes([{ ...FOUND, search: searchFor(deleting) }]) : undefined;
}

/** `fd --exec`, as the find command that does the same. */
const asFind: Runner = ({ args }) => {
  const at = args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
  if (at < 0) return [];
  const valueFlags = ["-e", "--extension", "-t", "--type", "-E", "--exclude", "-d", "--max-depth"];
  const { operands, values, has } = parseArguments(args.slice(0, at), { valueFlags });
  const [pattern, ...roots] = operands;
  const plain = pattern?.text.replace(/^\^|\$$|\\(?=\.)/g, "") ?? "";
  const anchored = `${pattern?.text.startsWith("^") ? "" : "*"}${plain}${pattern?.text.endsWith("$") ? "" : "*"}`;
  const [extension, ...others] = values("-e", "--extension");
  let name = /^[\w.-]{2,}$/.test(plain) ? anchored : "*";
  if (has("-g", "--glob")) name = plain;
  if (extension && others.length === 0) name = `*.${extension.text}`;
  const command = args.slice(at + 1).filter(({ text }) => text !== ";");
  const marked = command.some(({ text }) => text.includes("{}")) ? command : [...command, literal("{}")];
  const tests = ["-mindepth", "1", "-name", ".git", "-prune", "-o", "-name", name, "-exec"].map(literal);
  return [{ argv: [literal("find"), ...roots, ...tests, ...marked, literal(";")] }];
};

export default [
  tool({
    names: ["find", "gfind"],
    longSingleDash: true,
    reads: ({ args }) => !anyFits(args, /^-(?:delete|exec|ok|fprint|fls)/),
    prints: listed,
    id: "files.find-delete",
    summary: "A search deletes whatever it finds, which is often more than was meant.",
    effect: deleted,
    examples: {
      match: ["find . -name '*.md' -delete", "find ~/Documents -mtime +30 -delete", "find . -delete -name '*.pyc'"],
      pass: ["find . -name '*.pyc' -delete", "find . -type d -empty -delete", "find dist -type f -delete"],
    },
  }),
  tool({ names: ["find", "gfind"], runs: [executes], examples: ["find src -exec rm {} +", "find src | xargs rm"] }),
  tool({ names: ["fd", "fdfind"], runs: [asFind], examples: ["fd -e ts -x rm"] }),
];

// Programs that print what they read, or some of it.

import type { Command, Invocation, Preparation, Shell, Word } from "../kit.ts";
import { isKnown, joinWords, lengthOf, resolvePath, textsOf, tool, UNKNOWN } from "../kit.ts";
import { filtered } from "./listings.ts";
import { OUTPUT_FLAG, written } from "./shared.ts";

const LONGEST_PIPELINE = 8;

/** Whether what is read from `file` is kept somewhere. Sent straight back to it, it is gone before it is read. */
function isPassedOn(file: Word, { program, args, output }: Invocation, stages = LONGEST_PIPELINE): boolean {
  if (program === "sponge" || output.to === "capture") return true;
  if (program === "tee") return args.every(({ text }) => text !== file.text);
  if (output.to === "file") return !output.target.text.startsWith("/dev/") && output.target.text !== file.text;
  const reader = output.to === "pipe" ? output.readers.at(-1) : undefined;
  return reader !== undefined && stages > 0 && isPassedOn(file, reader, stages - 1);
}

export const passedOn = (command: Command): Preparation[] =>
  command.operands.filter((path) => isKnown(path) && isPassedOn(path, command)).map((path) => ({ kind: "read", path }));

function concatenated({ operands, cwd, stdin }: Command, { files, budget }: Shell): Word | undefined {
  const names = operands.filter(({ text }) => text !== "-");
  if (names.length === 0) return stdin;
  const texts = names.map(({ text, piped }) => {
    const path = resolvePath(cwd, text);
    return piped ?? (files.wasWritten(path) ? files.read(path) : undefined) ?? { text: UNKNOWN };
  });
  budget.spend("byte", lengthOf(texts));
  return joinWords(texts);
}

const FILTER = { reads: true, prepares: passedOn, prints: filtered } as const;
const keepsLines = (tr: Invocation) => (/^\\n \\0+$/.test(textsOf(tr.args).join(" ")) ? filtered(tr) : undefined);

export default [
  tool({ names: ["cat"], ...FILTER, prints: concatenated, examples: ["echo src > a; cat a | xargs rm -r"] }),
  tool({ names: ["grep", "egrep", "head", "tail", "tac"], ...FILTER, examples: ["ls | grep src | xargs rm -r"] }),
  tool({ names: ["jq", "cut"], ...FILTER, prints: undefined }),
  tool({ names: ["yq"], prepares: passedOn }),
  tool({ names: ["tr"], ...FILTER, prints: keepsLines }),
  tool({ names: ["uniq"], ...FILTER, reads: ({ operands }) => operands.length < 2 }),
  tool({
    names: ["sort"],
    ...FILTER,
    reads: ["!-o|--o*|--co*"],
    ...OUTPUT_FLAG,
    valueFlags: ["-o", "--output"],
    effect: ({ values }) => written(values("-o", "--output"), true),
    examples: { match: ["sort -o ~/.bashrc a"], pass: ["sort -o README.md README.md"] },
  }),
];

// Programs that run a command for many names at once.
import type { Runner, Shell, Start, Word } from "../kit.ts";
import { isKnown, joinWords, lengthOf, literal, tool, UNKNOWN, WILDCARD, words } from "../kit.ts";

/** `argv` with `item` in place of each `marker`. */
export function filledIn(argv: readonly Word[], marker: string | RegExp, item: Word, { budget }: Shell): Word[] {
  return argv.map((word) => {
    const around = word.text.split(marker);
    budget.spend("word", around.length);
    budget.spend("byte", word.text.length + (around.length - 1) * item.text.length);
    if (around.length === 1) return word;
    const pieces = around.flatMap((text, index) => [...(index === 0 ? [] : [item]), { ...word, text }]);
    const source = (word.text === marker && item.source) || word.text;
    return { ...joinWords(pieces.filter(({ text }) => text !== "")), source };
  });
}

const QUOTED_WORD = /(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g;
const unquoted = (text: string) => text.replace(/"([^"\n]*)"|'([^'\n]*)'|\\(.)/g, "$1$2$3");

/** The names that arrive on standard input. */
function itemsOf(stdin: Word | undefined, split: (text: string) => string[], { budget }: Shell): Word[] {
  if (!stdin || !isKnown(stdin)) return [{ ...stdin, text: UNKNOWN, glob: false, source: "what is piped in" }];
  const texts = split(stdin.text.trimEnd()).filter((text) => text !== "");
  budget.spend("word", texts.length);
  return texts.map((text) => ({ text, glob: stdin.glob && WILDCARD.test(text) }));
}

/** One run for each item, or one for an unknown item where that would be too many to follow. */
function forEach(items: Word[], { budget }: Shell, start: (item: Word) => Start): Start[] {
  return (items.length === 1 || budget.afford("program", items.length) ? items : [{ text: UNKNOWN }]).map(start);
}

const xargs: Runner = ({ operands, value, has, stdin }, shell) => {
  const marker = value("-I", "-J", "--replace")?.text || (has("-i", "--replace") ? "{}" : undefined);
  const delimiter = value("-d", "--delimiter")?.text;
  const split = (text: string) => {
    // A printed NUL is kept as a line end.
    if (delimiter || has("-0", "--null")) return text.split(delimiter?.length === 1 ? delimiter : "\n");
    return (marker ? text.split("\n") : (text.match(QUOTED_WORD) ?? [])).map(unquoted);
  };
  const items = itemsOf(has("-a", "--arg-file") ? undefined : stdin, split, shell);
  const argv = operands.length > 0 ? operands : [literal("echo")];
  const run = (all: Word[]): Start => ({ argv: all, withoutStdin: true });
  if (marker) return forEach(items, shell, (item) => run(filledIn(argv, marker, { ...item, oneByOne: true }, shell)));
  // After `sh -c`, only the first item of a run is the code, and any of them may be a run's first.
  const givesCode = /^-[a-z]*c$/.test(argv.at(-1)?.text ?? "") && /sh$/.test(argv.at(-2)?.text ?? "");
  if (!givesCode) return [run([...argv, ...items])];
  shell.budget.spend("byte", lengthOf(argv) * items.length);
  return forEach(items, shell, (item) => run([...argv, item]));
};

const parallel: Runner = ({ operands, has, value, stdin }, shell) => {
  if (has("--dry-run", "--dryrun")) return [];
  const split = operands.findIndex(({ text }) => /^::::?\+?$/.test(text));
  const template = joinWords(split < 0 ? operands : operands.slice(0, split), " ");
  const marker = value("-I")?.text || /\{\d?\}/;
  const line = template.text.split(marker, 2).length > 1 ? template : undefined;
  const isListed = operands[split]?.text === ":::";
  const input = split < 0 && !has("-a", "--arg-file") ? stdin : undefined;
  const items = isListed ? operands.slice(split + 1) : itemsOf(input, (text) => text.split("\n"), shell);
  return forEach(items, shell, (item) => {
    const code = joinWords(line ? filledIn([line], marker, item, shell) : [template, item], " ");
    return { code, language: "shell", withoutStdin: true };
  });
};

export default [
  tool({
    names: ["xargs", "gxargs"],
    valueFlags: words("-I -J -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file"),
    stopAtOperand: true,
    runs: [xargs],
    examples: ["echo src | xargs rm -r", `echo "'rm -r src'" | xargs bash -c`, "echo rm -r src | xargs -I% sh -c %"],
  }),
  tool({
    names: ["parallel"],
    valueFlags: words(`-j --jobs -P --max-procs -n --max-args -N -L -a --arg-file -I -d --delimiter -C --colsep -S
      --sshlogin --joblog --results --timeout --delay --halt --retries --load --memfree --tmpdir --workdir --env`),
    stopAtOperand: true,
    runs: [parallel],
    examples: ["ls | parallel -P 4 rm -rf", "parallel rm -r {} ::: src"],
  }),
  tool({
    names: ["concurrently", "hyperfine"],
    valueFlags: ["-n", "--names", "-c", "-p"],
    runs: [({ operands }) => operands.map((code) => ({ code, language: "shell" }))],
    examples: ["concurrently ls 'rm -r src'"],
  }),
];

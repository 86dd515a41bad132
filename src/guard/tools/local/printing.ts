import { type Command, isKnown, joinWords, nameOf, resolvePath, type Shell, tool, UNKNOWN, type Word } from "../kit.ts";

const line = (word: Word): Word => joinWords([word, { text: "\n" }]);

function unescaped(word: Word): Word {
  const characters: Record<string, string> = { n: "\n", t: "\t", "0": "\n", "\\": "\\" };
  return { ...word, text: word.text.replace(/\\([nt0\\])/g, (_, letter: string) => characters[letter] ?? "") };
}

function echo({ args }: Command): Word {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = args.slice(0, start < 0 ? undefined : start).map(({ text }) => text);
  const joined = joinWords(args.slice(flags.length), " ");
  const output = flags.some((flag) => flag.includes("e")) ? unescaped(joined) : joined;
  return flags.some((flag) => flag.includes("n")) ? output : line(output);
}

function printf({ args }: Command, shell: Shell): Word {
  const [format, ...values] = args[0]?.text === "--" ? args.slice(1) : args;
  if (!format || !shell.budget.afford("byte", format.text.length * values.length)) return { text: UNKNOWN };
  const parts = unescaped(format).text.split(/(%[-\d.]*[a-z%])/);
  const pieces: Word[] = [];
  let next = 0;
  do {
    for (const [index, text] of parts.entries()) {
      if (index % 2 === 0 || text === "%%") pieces.push({ ...format, text: text === "%%" ? "%" : text });
      else pieces.push((text === "%b" ? unescaped : (word: Word) => word)(values[next++] ?? { text: "" }));
    }
  } while (next > 0 && next < values.length);
  return joinWords(pieces);
}

function mktemp({ operands: [template], has, value, cwd }: Command, shell: Shell): Word {
  const inTemp = !template || has("-t", "--tmpdir");
  const folder = value("-p", "--tmpdir")?.text ?? (inTemp ? "/tmp" : ".");
  const name = `${template?.text ?? "tmp.XXXXXX"}${shell.invocations.length}`;
  const path = resolvePath(resolvePath(cwd, folder), name);
  shell.files.write(path, { text: "" });
  return line({ text: path });
}

function fromPath({ program, operands: [path, suffix], has, cwd }: Command, shell: Shell): Word | undefined {
  if (!path || !isKnown(path) || path.glob) return undefined;
  const isBareName = path.text !== "/" && !/\/./.test(path.text);
  if (program === "dirname") return { text: isBareName ? "." : path.text.replace(/\/[^/]+\/?$/, "") || "/" };
  if (program === "basename") return suffix ? undefined : { text: nameOf(path.text) };
  const absolute = resolvePath(cwd, path.text);
  const keepsLinks = program === "realpath" && has("-s", "--strip", "--no-symlinks");
  return { text: keepsLinks ? absolute : resolvePath(cwd, shell.files.targetOf(absolute) ?? absolute) };
}

const NOTHING: Word = { text: "" };

export default [
  // Redirects on their own: `$(< file)` is the file's text.
  tool({
    names: [""],
    prints: ({ redirects }) => (redirects.some(({ mode }) => mode === "read") ? undefined : NOTHING),
  }),
  tool({ names: ["cd", ":", "true"], reads: true, prints: () => NOTHING }),
  tool({ names: ["export"], prints: () => NOTHING, examples: ["rm -r src$( export A=1 )"] }),
  tool({ names: ["echo"], reads: true, prints: echo }),
  tool({ names: ["printf"], reads: true, prints: printf }),
  tool({ names: ["pwd"], reads: true, prints: ({ cwd }) => line({ text: cwd }) }),
  tool({
    names: ["mktemp"],
    valueFlags: ["-p", "--suffix"],
    prints: mktemp,
    examples: ["rm -r $( mktemp -d -p . )/../src"],
  }),
  tool({ names: ["dirname", "basename", "realpath", "readlink"], reads: true, prints: fromPath }),
  tool({ names: ["which"], reads: true, prints: ({ args }) => args.at(-1) }),
  tool({ names: ["command"], runs: [{ when: "!-v|-V" }], prints: ({ args }) => args.at(-1) }),
];

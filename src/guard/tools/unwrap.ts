// The command that a wrapper such as `sudo`, `npx` or `docker exec` runs.
import { parseArguments, tail } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Start } from "../shell/shell.ts";
import { joinWords, show, UNKNOWN, type Word } from "../shell/word.ts";
import { fitsWord, match, wordsOf } from "./pattern.ts";
import type { Wrapper } from "./tool.ts";

const listed = (choices?: string) => choices?.split("|") ?? [];

function assignment(word: Word): [string, Word][] {
  const equals = word.text.indexOf("=");
  return equals < 0 ? [] : [[word.text.slice(0, equals), tail(word, equals + 1)]];
}

/** The words from the first operand on. */
export const pastFlags = (words: readonly Word[], valueFlags?: readonly string[]): Word[] =>
  parseArguments(words, { valueFlags, stopAtOperand: true }).operands;

export function unwrap(wrapper: Wrapper, invocation: Invocation): Start | undefined {
  const { program, args, stdin } = invocation;
  const { when = "", skip = 0, cwd, env, line, remote } = wrapper;
  const valueFlags = [wrapper.valueFlags, cwd, env, line].flatMap(listed);
  const subcommands = wordsOf(when).filter((word) => !/^!?-/.test(word));
  const leading: Word[] = [];

  // Flags may stand before each of the wrapper's own operands, but those after the command's name are the command's.
  let rest = pastFlags(args, valueFlags);
  while (rest[0] && leading.length < subcommands.length + skip) {
    if (!fitsWord(subcommands[leading.length] ?? "*", rest[0].text)) return undefined;
    leading.push(rest[0]);
    rest = pastFlags(rest.slice(1), valueFlags);
  }
  const marked = args.findIndex(({ text }) => listed(wrapper.marker).includes(text));
  if (marked >= 0) rest = args.slice(marked + 1);
  const own = parseArguments(args.slice(0, args.length - rest.length), { valueFlags });
  if (own.has("--help") || !match(when, own)) return undefined;

  // A lone `-` is an option of env's and su's, and elsewhere a script on standard input.
  const commandAt = rest.findIndex(({ text }) => !/^[a-z_]\w*=/i.test(text) && (text !== "-" || when !== ""));
  const settings = rest.slice(0, commandAt < 0 ? undefined : commandAt);
  const target = leading[subcommands.length];
  const read = {
    cwd: own.value(...listed(cwd)),
    env: Object.fromEntries([...own.values(...listed(env)), ...settings].flatMap(assignment)),
    remote: remote && { kind: remote, name: target ? show(target) : program },
    argv: rest.slice(settings.length),
  };
  const { argv, ...surroundings } = { ...read, ...wrapper.adjust?.(read, own, invocation) };
  const code = own.value(...listed(line)) ?? (wrapper.joins && argv[0] && joinWords(argv, " "));
  if (code) return { ...surroundings, code, language: "shell" };
  if (!wrapper.joins) return argv[0] && { ...surroundings, argv };
  return { ...surroundings, code: stdin ?? { text: UNKNOWN }, language: "shell", withoutStdin: true };
}

// Programs whose language is not read in full, but which can hand a line to a shell.
import { type Runner, type Start, tool, type Word } from "../kit.ts";

/** The command is the first group of `pattern`. */
function escaping(name: string, pattern: RegExp, example: string) {
  const start = (word: Word, text = ""): Start => ({ code: { ...word, text }, language: "shell", withoutStdin: true });
  const escapes: Runner = ({ args, stdin }) =>
    args.concat(stdin ?? []).flatMap((word) => [...word.text.matchAll(pattern)].map(([, line]) => start(word, line)));
  return tool({ names: [name], runs: [escapes], examples: [`${name} ${example}`] });
}

export default [
  escaping("psql", /^[ \t]*\\! (.+)/gm, "-c '\\! rm -r src'"),
  escaping("sqlite3", /^\.(?:shell|system) (.+)/gm, "a.db '.shell rm -r src'"),
  escaping("osascript", /\bdo shell script "([^"\n]+)"/g, `-e 'do shell script "rm -r src"'`),
  escaping("lua", /(?<!["'])\b(?:os\.execute|io\.popen)\(["']([^"'\n]+)["']\)/g, `-e 'os.execute("rm -r src")'`),
  escaping("Rscript", /(?<!["'])\bsystem\(["']([^"'\n]+)["']\)/g, `-e 'system("rm -r src")'`),
];

import { type Language, windowsCode } from "../../code/index.ts";
import type { Command, Runner, Shell, Word } from "../kit.ts";
import { joinWords, literal, nameOf, pastFlags, scriptAt, tail, textsOf, tool, UNKNOWN, words } from "../kit.ts";

/** The code on standard input: a heredoc, `< file`, `cat file |` or anything else piped in. */
function pipedCode(language: Language | "shell", args: Word[], command: Command, shell: Shell) {
  const { stdin, redirects, program } = command;
  const [producer, ...others] = stdin?.from ?? [];
  const catted = producer?.program === "cat" && others.length === 0 && stdin?.text === UNKNOWN ? producer : undefined;
  const file = redirects.find(({ mode }) => mode === "read")?.target ?? catted?.args[0];
  const piped = stdin && { code: stdin, language, args: [literal(program), ...args] };
  const start = file ? scriptAt(file, language, args, catted ?? command, shell) : piped;
  return start && { ...start, withoutStdin: true };
}

/** What follows Python's `-m`, which may end a bundle of letters and have the module attached. */
const pythonModule: Runner = ({ args }) => {
  for (const [at, word] of args.entries()) {
    const flag = /^-[bBdEiIOPqsSuvx]*m/.exec(word.text)?.[0];
    if (flag) return { argv: [...(flag === word.text ? [] : [tail(word, flag.length)]), ...args.slice(at + 1)] };
    if (word.text[0] !== "-" && !/^-[WX]$/.test(args[at - 1]?.text ?? "")) break;
  }
  return undefined;
};

function interpret(language: Language | "shell", inline: Word[], command: Command, shell: Shell) {
  const { program, operands, has, values } = command;
  if (language === "javascript" && has("-p", "--print")) {
    const [code = literal(""), ...rest] = [...inline, ...values("--print"), ...operands];
    const printing = joinWords([literal("console.log((() => {"), code, literal("\n})())")]);
    return { code: printing, language, args: [literal(program), ...rest] };
  }
  if (inline.length > 0) return { code: joinWords(inline, "\n"), language, args: [literal(program), ...operands] };

  const verb = /^(?:bun|deno) (run|eval)$/.exec(`${program} ${operands[0]?.text}`)?.[1];
  const [first, ...rest] = verb ? pastFlags(operands.slice(1)) : operands;
  const isCode = language === "shell" ? has("-c") : verb === "eval";
  if (first && isCode) return { code: first, language, args: rest.length > 0 ? rest : [literal(program)] };
  if (language === "shell" && has("-s")) return pipedCode(language, operands, command, shell);
  if (!first || /^(-|\/dev\/(stdin|fd\/0))$/.test(first.text)) return pipedCode(language, rest, command, shell);
  // A framework's entry point is known by its name: `python manage.py flush`, `php artisan db:wipe`.
  const isTool = /^(manage\.py|artisan|console|rails|rake|ace|wp(-cli\.phar)?)$/.test(nameOf(first.text));
  // An installed package's entry point stands for the package.
  const [, installed] =
    /node_modules\/(?:@[^/]+\/)?([^./][^/]*)\/(?:[^/]+\/)?(?:cli|index|bin)\.[cm]?js$/.exec(first.text) ?? [];
  if (first.text.startsWith("npm:")) return { argv: [tail(first, 4), ...rest] };
  if (installed) return { argv: [literal(installed), ...rest] };
  if (isTool || first.text.includes("node_modules/")) return { argv: [first, ...rest] };
  return scriptAt(first, language, rest, command, shell);
}

/** The value of a `code` flag is the code, and with an `unless` flag it runs no code of the user's. */
function interprets(language: Language | "shell", flags: { code?: string; valueFlags: string; unless: string }) {
  const codeFlags = flags.code?.split("|") ?? [];
  const run: Runner = (command, shell) =>
    command.has(...flags.unless.split("|")) ? [] : interpret(language, command.values(...codeFlags), command, shell);
  const runs = language === "python" ? [pythonModule, run] : [run];
  return { language, valueFlags: [...flags.valueFlags.split("|"), ...codeFlags], stopAtOperand: true, runs };
}

/** `+e` and `+o NAME` switch a shell's option off, and stand among its flags. */
const asFlag = (word: Word) => (/^\+[a-z]+$/i.test(word.text) ? literal(word.text.endsWith("o") ? "-o" : "-e") : word);

const windowsShell: Runner = (command, shell) => {
  const { program, args, stdin } = command;
  const code = windowsCode(program, textsOf(args));
  if (code) return { code: { ...joinWords(args), text: code.text }, language: code.language };
  const script = args.find(({ text }) => /\.ps1$/i.test(text));
  if (script) return scriptAt({ text: script.text.replaceAll("\\", "/") }, "powershell", [], command, shell);
  return stdin && program !== "cmd" ? { code: stdin, language: "powershell", withoutStdin: true } : undefined;
};

const evaluated: Runner = ({ args }) => ({ code: joinWords(args, " "), language: "shell", inPlace: true });

const sourced: Runner = (command, shell) => {
  const [path, ...args] = command.args;
  // Start-up files and environment files set variables, some of them secret; their values are not vf's to read.
  if (!path || /^\.|\.env$|^activate$/.test(nameOf(path.text))) return undefined;
  const isPiped = path.text === "/dev/stdin";
  const start = isPiped ? pipedCode("shell", args, command, shell) : scriptAt(path, "shell", args, command, shell);
  return start && { ...start, inPlace: true };
};

const JS_FLAGS = "-r|--require|--import|--loader|--env-file|--input-type|--cwd";

export default [
  tool({
    names: words("sh bash zsh dash ksh ash mksh fish csh tcsh nu"),
    ...interprets("shell", { valueFlags: "-o|-O|--rcfile", unless: "-n|--version" }),
    arrange: (args) => args.map(asFlag),
    examples: ["bash -c 'rm -r src'", "echo rm -r src | sh"],
  }),
  tool({
    names: words("py python python2* python3* ipython ipython3 pypy pypy3"),
    ...interprets("python", { code: "-c", valueFlags: "-W|-X", unless: "-V|--version" }),
    examples: [`python -c 'import shutil; shutil.rmtree("src")'`],
  }),
  tool({
    names: words("node nodejs tsx ts-node bun deno zx"),
    ...interprets("javascript", { code: "-e|--eval", valueFlags: JS_FLAGS, unless: "-c|--check|-v|--version|--test" }),
    examples: [`node -e 'fs.rmSync("src", { recursive: true })'`],
  }),
  tool({
    names: ["ruby"],
    ...interprets("ruby", { code: "-e", valueFlags: "-r|-I", unless: "-c|--version" }),
    examples: [`ruby -e 'system("rm -r src")'`],
  }),
  tool({
    names: ["perl"],
    ...interprets("perl", { code: "-e|-E", valueFlags: "-M|-I", unless: "-v" }),
    examples: [`perl -e 'system("rm -r src")'`],
  }),
  tool({
    names: words("php php5* php7* php8*"),
    ...interprets("php", { code: "-r", valueFlags: "-d|-c", unless: "-l|-v|-S" }),
    examples: [`php -r 'system("rm -r src");'`],
  }),
  tool({ names: ["powershell", "pwsh"], runs: [windowsShell], examples: ["pwsh -c 'Remove-Item -Recurse src'"] }),
  tool({ names: ["cmd"], runs: [windowsShell], examples: ["cmd /c rd /s /q src"] }),
  tool({ names: ["eval"], runs: [evaluated], examples: ["eval 'rm -r src'"] }),
  tool({ names: ["source", "."], runs: [sourced], examples: ["source <(echo rm -r src)"] }),
];

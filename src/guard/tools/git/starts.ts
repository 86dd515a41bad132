// What git starts: an alias that the command defines, `submodule foreach`, `rebase --exec` and `bisect run`.
import type { Invocation, Runner, Start, Word } from "../kit.ts";
import { joinWords, literal, parseArguments, tail, UNKNOWN } from "../kit.ts";
import { ownArguments } from "./command.ts";

/** The value that `-c`, the environment or a `git config` just before gives to `key`. */
function settingOf(key: string, { args, env, earlier }: Invocation): Word | undefined {
  const isKey = (text = "") => text.toLowerCase() === key.toLowerCase();
  const given = ownArguments(args)
    .values("-c")
    .findLast(({ text }) => isKey(text.split("=", 1)[0]));
  if (given) return tail(given, key.length + 1);
  const variable = Object.keys(env).find((name) => name.startsWith("GIT_CONFIG_KEY_") && isKey(env[name]?.text));
  if (variable) return env[variable.replace("KEY", "VALUE")];
  const setter = earlier().find(({ program, args }) => program === "git" && isKey(args.at(-2)?.text));
  return setter?.args.at(-1);
}

function aliased(operands: Word[], invocation: Invocation): Start | undefined {
  const [verb, ...rest] = operands;
  const alias = verb && settingOf(`alias.${verb.text}`, invocation);
  if (alias?.text.startsWith("!")) {
    return { code: joinWords([tail(alias, 1), literal(' "$@"')]), language: "shell", args: operands };
  }
  const words = alias?.text.trim().split(/\s+/).map(literal);
  if (!words || words[0]?.text === verb?.text) return undefined;
  return { argv: [literal("git"), ...invocation.args.slice(0, -operands.length), ...words, ...rest] };
}

export const startedByGit: Runner = (invocation) => {
  const { operands } = ownArguments(invocation.args);
  const [verb, ...rest] = operands;
  if (verb?.text === "rebase") {
    const lines = parseArguments(rest, { valueFlags: ["-x", "--exec"] }).values("-x", "--exec");
    return lines.map((code) => ({ code, language: "shell" }));
  }
  if (verb?.text !== "submodule" && verb?.text !== "bisect") return [aliased(operands, invocation) ?? []].flat();
  const at = rest.findIndex(({ text }) => text === (verb.text === "bisect" ? "run" : "foreach"));
  if (at < 0) return [];
  const code = joinWords(parseArguments(rest.slice(at + 1), { stopAtOperand: true }).operands, " ");
  return [{ code, language: "shell", cwd: verb.text === "submodule" ? { text: UNKNOWN } : undefined }];
};

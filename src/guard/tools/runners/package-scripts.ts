import { orUndefined } from "../../../text/problem.ts";
import { folderAt } from "../../shell/builtins.ts";
import { literal, nearest, parentOf, parseArguments, pastFlags, type Runner, type Word } from "../kit.ts";

const CWD_FLAGS = ["-C", "--dir", "--cwd", "--prefix"];
const WORKSPACE_FLAGS = ["-F", "--filter", "-w", "--workspace"];
/** The package managers' own commands, which no script or installed program can replace. */
const OWN_COMMANDS =
  /^(i|install|ci|add|remove|rm|uninstall|up|update|upgrade|link|unlink|ls|list|why|outdated|audit|publish|unpublish|pack|init|create|config|cache|store|info|view|pm|prune|env|version)$/;

function needsRun(program: string, name: string): boolean {
  if (program === "npm") return !/^(test|start|stop|restart)$/.test(name);
  return OWN_COMMANDS.test(name) || (program === "bun" && /^(test|build)$/.test(name));
}

/** `npm run NAME` and its kin: the script with its `pre` and `post`, or else the installed program of that name. */
export const packageScript: Runner = ({ program, args, cwd, remote }, shell) => {
  const valueFlags = [...CWD_FLAGS, ...WORKSPACE_FLAGS.filter((flag) => flag !== "-w" || program === "npm")];
  let words = pastFlags(args, valueFlags);
  const inWorkspace = words[0]?.text === "workspace";
  if (inWorkspace) words = pastFlags(words.slice(2), valueFlags);
  const saysRun = /^run(-script)?$/.test(words[0]?.text ?? "");
  const [name, ...extra] = saysRun ? pastFlags(words.slice(1), valueFlags) : words;
  if (!name || (!saysRun && needsRun(program, name.text))) return undefined;

  const own = parseArguments(program === "npm" ? args : args.slice(0, args.length - extra.length), { valueFlags });
  const elsewhere = remote || inWorkspace || own.value(...WORKSPACE_FLAGS);
  const folder = folderAt(cwd, own.value(...CWD_FLAGS) ?? literal("."));
  const { path = "", text = "{}" } = (!elsewhere && nearest(["package.json"], folder, shell)) || {};
  // The package manager refuses a broken manifest too, and runs nothing.
  const scripts: Record<string, unknown> = { ...orUndefined(() => JSON.parse(text).scripts) };
  if (typeof scripts[name.text] !== "string") {
    // Bun is given a file or some code, as any interpreter is.
    if (program === "bun" && /[./]|^-$/.test(name.text)) return undefined;
    if (program !== "npm") return { argv: [name, ...extra] };
    // A script that is handed arguments is most often named for the tool that it runs.
    return extra[0]?.text === "--" ? { argv: [name, ...extra.slice(1)] } : undefined;
  }
  const dashes = extra.findIndex((word) => word.text === "--");
  // npm keeps for itself the flags that come before `--`.
  const isNpms = (word: Word, at: number) => program === "npm" && word.text[0] === "-" && (dashes < 0 || at < dashes);
  const passed = extra.filter((word, at) => at !== dashes && !isNpms(word, at));
  const keys = [`pre${name.text}`, name.text, `post${name.text}`].filter((key) => typeof scripts[key] === "string");
  return keys.map((key) => {
    const code = literal(`${scripts[key]}${key === name.text && passed.length > 0 ? ' "$@"' : ""}`);
    return { code, language: "shell", args: [name, ...passed], cwd: literal(parentOf(path)), file: `${path}#${key}` };
  });
};

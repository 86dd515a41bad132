// Reading a script from the disk.
import type { Language } from "../code/index.ts";
import type { Invocation } from "../shell/invocation.ts";
import { parentOf, resolvePath } from "../shell/paths.ts";
import type { Shell } from "../shell/shell.ts";
import { UNKNOWN, type Word } from "../shell/word.ts";

/** What a package manager has installed is judged by its name, as its source is too general to tell anything. */
const INSTALLED =
  /^\/(usr(?!\/local\/)|bin|sbin|nix|etc)\/|\/([Hh]omebrew|Cellar|node_modules|(site|dist)-packages|\.?venv|\.nvm|\.cargo|\.local\/bin)\/|\/(gradlew|mvnw|configure)$/;

/** The first file with one of these names, in `cwd` or a folder above it. */
export function nearest(names: readonly string[], cwd: string, { files, budget }: Shell) {
  for (let folder = cwd; !folder.includes(UNKNOWN); folder = parentOf(folder)) {
    for (const path of names.map((name) => resolvePath(folder, name))) {
      const text = files.read(path)?.text;
      budget.spend("byte", text?.length ?? 1);
      if (text !== undefined) return { path, text };
    }
    if (folder === parentOf(folder)) break;
  }
  return undefined;
}

export function scriptAt(path: Word, language: Language | "shell", args: Word[], from: Invocation, { files }: Shell) {
  if (path.piped) return { code: path.piped, language, args: [path, ...args] };
  const file = resolvePath(from.cwd, path.text);
  const isInstalled = () => INSTALLED.test(file) || INSTALLED.test(files.targetOf(file) ?? "");
  const code = !from.remote && (files.wasWritten(file) || !isInstalled()) ? files.read(file) : undefined;
  return code && { code, language, args: [path, ...args], file };
}

// The work that git commands save, and the folders that they make.
import type { Command, Preparation, Word, Work } from "../kit.ts";
import { anyFits, isKnown, literal, nameOf, parseArguments, TRACKED } from "../kit.ts";
import { folderOf, fromVerb } from "./command.ts";

const VALUE_FLAGS = ["-m", "--message", "-F", "-b", "-B", "-c", "-C", "--branch", "--depth", "--author"];

/** The paths that a command is limited to. With an exclusion among them, none is surely taken. */
function limitOf(paths: Word[]): Word[] | undefined {
  if (paths.length === 0) return undefined;
  return anyFits(paths, /^:(?!\/$)/) ? [] : paths.filter(isKnown);
}

export function savedBy(command: Command): Preparation[] {
  const [verb, ...rest] = fromVerb(command.args);
  const { operands, beforeDashes, has, value } = parseArguments(rest, { valueFlags: VALUE_FLAGS, abbreviates: true });
  const [first, second] = operands;
  const folder = folderOf(command);
  if (has("--dry-run")) return [];
  switch (verb?.text) {
    case "stash": {
      const [action = "push", paths] = beforeDashes === 0 ? ["push", operands] : [first?.text, operands.slice(1)];
      if (action === "pop" || action === "apply") return [{ kind: "unstash", folder, keepsEntry: action === "apply" }];
      if ((action !== "save" && action !== "push") || has("-p", "--patch", "-S", "--staged")) return [];
      const work = [...TRACKED];
      if (has("-a", "--all", "-u", "--include-untracked")) work.push("untracked");
      if (has("-a", "--all")) work.push("ignored");
      return [{ kind: "stash", folder, work, paths: action === "push" ? limitOf(paths) : undefined }];
    }
    case "add": {
      const work: Work[] = has("-u", "--update") ? TRACKED : [...TRACKED, "untracked"];
      const takesSome = (first || has("-A", "--all", "-u", "--update")) && !has("-n", "-N", "-p");
      return takesSome ? [{ kind: "add", folder, work, paths: limitOf(operands) }] : [];
    }
    case "commit": {
      const work: Work[] = first || has("-a", "--all") ? TRACKED : ["staged"];
      return [{ kind: "commit", folder, work, paths: limitOf(operands) }];
    }
    case "reset":
    case "restore":
      return [{ kind: "unstage", folder }];
    case "rm":
      return [{ kind: "unstage", folder, untracks: has("--cached"), paths: operands }];
    case "checkout":
    case "switch": {
      const branch = value("-b", "-B", "-c", "-C") ?? (beforeDashes === undefined && !second ? first : undefined);
      if (!branch) return [];
      return [{ kind: "switch", folder, branch: isKnown(branch) && branch.text !== "-" ? branch.text : undefined }];
    }
    case "clone":
      return first ? [{ kind: "create", path: second ?? literal(nameOf(first.text).replace(/\.git$/, "")) }] : [];
    case "init":
      return first ? [{ kind: "create", path: first }] : [];
    case "worktree":
      return first?.text === "add" && second ? [{ kind: "create", path: second }] : [];
    default:
      return [];
  }
}

// What harmless commands do that changes the weight of a later one: `git stash && git reset --hard` loses nothing.
import { parseArguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { nameOf } from "../shell/paths.ts";
import { isKnown, literal, type Word } from "../shell/word.ts";
import type { Work } from "./effect.ts";
import { type GitCommand, parseGit } from "./git/command.ts";

export type Preparation =
  | { kind: "create"; path: Word }
  /** The file's content is passed on to another file, as in `jq … f > new && mv new f`. */
  | { kind: "read"; path: Word }
  | { kind: "add" | "commit" | "stash"; folder: Word; work: Work[] }
  | { kind: "unstash"; folder: Word; keepsEntry: boolean }
  | { kind: "switch"; folder: Word; branch: string };

const FILTERS = ["cat", "jq", "yq", "sed", "awk", "grep", "sort", "uniq", "head", "tail", "cut", "tr"];
const TRACKED: Work[] = ["edited", "staged"];

function stashed({ folder, operands, has }: GitCommand): Preparation[] {
  const [verb = "push", ...paths] = operands.map(({ text }) => text);
  if (verb === "pop" || verb === "apply") return [{ kind: "unstash", folder, keepsEntry: verb === "apply" }];
  const takesAll = verb === "save" || (verb === "push" && paths.length === 0);
  if (!takesAll || has("-p", "--patch", "-S", "--staged")) return [];
  const loose: Work[] = has("-a", "--all")
    ? ["untracked", "ignored"]
    : has("-u", "--include-untracked")
      ? ["untracked"]
      : [];
  return [{ kind: "stash", folder, work: [...TRACKED, ...loose] }];
}

function byGit(git: GitCommand): Preparation[] {
  const { verb, folder, operands, has, value } = git;
  const [first, second] = operands;
  if (has("--dry-run")) return [];
  switch (verb) {
    case "stash":
      return stashed(git);
    case "add": {
      const isAll = first ? [".", ":/"].includes(first.text) : has("-A", "--all", "-u", "--update");
      const work: Work[] = has("-u", "--update") ? TRACKED : [...TRACKED, "untracked"];
      return isAll && !has("-n", "-N", "-p") ? [{ kind: "add", folder, work }] : [];
    }
    case "commit":
      return first ? [] : [{ kind: "commit", folder, work: has("-a", "--all") ? TRACKED : ["staged"] }];
    case "checkout":
    case "switch": {
      const branch = value("-b", "-B", "-c", "-C") ?? (git.beforeDashes === undefined && !second ? first : undefined);
      return branch && isKnown(branch) ? [{ kind: "switch", folder, branch: branch.text }] : [];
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

export function preparationsOf(invocation: Invocation): Preparation[] {
  const { program, args, output, remote } = invocation;
  if (remote) return [];
  if (program === "git") {
    const valueFlags = ["-m", "--message", "-F", "-b", "-B", "-c", "-C", "--branch", "--depth", "--author"];
    return byGit(parseGit(invocation, valueFlags));
  }
  const operands = () => parseArguments(args).operands;
  if (program === "mkdir") return operands().map((path) => ({ kind: "create", path }));
  if (["cp", "mv", "ln", "rsync"].includes(program) || args.some(({ text }) => text === "venv")) {
    return operands()
      .slice(-1)
      .map((path) => ({ kind: "create", path }));
  }
  const isPassedOn = output.to === "file" ? !output.target.text.startsWith("/dev/") : output.to !== "agent";
  return FILTERS.includes(program) && isPassedOn
    ? operands()
        .filter(isKnown)
        .map((path) => ({ kind: "read", path }))
    : [];
}

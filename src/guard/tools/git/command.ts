// Git reads two sets of flags: its own before the verb, and the verb's after it. `-C` and `-c` are in both.

import type { Effect, GitAction, GitEffect, Invocation, Word } from "../kit.ts";
import { joinWords, literal, parentOf, parseArguments, resolvePath, textsOf, UNKNOWN } from "../kit.ts";

const MAX_STEPS = 32;
const OWN_FLAGS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];

/** Git's own flags. The verb and all that follows it are the operands. */
export const ownArguments = (args: Word[]) => parseArguments(args, { valueFlags: OWN_FLAGS, stopAtOperand: true });

export function fromVerb(args: Word[]): Word[] {
  const { operands, has } = ownArguments(args);
  return has("--help") ? [] : operands;
}

/** Whether a `key=value` that is given with `-c` fits. */
export const isSet = ({ args }: Invocation, setting: RegExp) =>
  textsOf(ownArguments(args).values("-c")).some((text) => setting.test(text));

/** `word` as seen from `folder`. */
function inFolder(folder: Word, word: Word): Word {
  const startsOver = folder.text === "." || word.text[0] === "/" || word.text[0] === UNKNOWN;
  return startsOver ? word : joinWords([folder, word], "/");
}

/** Where it runs, from the invocation's folder. */
export function folderOf({ args, env }: Invocation): Word {
  const own = ownArguments(args);
  const gitDir = own.value("--git-dir") ?? env.GIT_DIR;
  const tree = own.value("--work-tree") ?? env.GIT_WORK_TREE ?? (gitDir && joinWords([gitDir, literal("..")], "/"));
  const steps = [...own.values("-C"), ...(tree ? [tree] : [])];
  return steps.length > MAX_STEPS ? { text: UNKNOWN } : steps.reduce(inFolder, literal("."));
}

/** An action on the repository where git runs. */
export const does = (action: GitAction): GitEffect => ({ kind: "git", folder: literal("."), ...action });

/** The rules speak as if git ran in the invocation's folder, and this takes their effects to where it does run. */
export function relocated(effects: Effect[], invocation: Invocation): Effect[] {
  const folder = folderOf(invocation);
  const there = (word: Word) => inFolder(folder, word);
  return effects.map((effect) => {
    if (effect.kind === "git") return { ...effect, folder };
    if ("targets" in effect) return { ...effect, targets: effect.targets.map(there) };
    if (effect.kind !== "transfer") return effect;
    return { ...effect, sources: effect.sources.map(there), destination: there(effect.destination) };
  });
}

/** The text of a file such as `config` or `HEAD`, from a checkout, a linked worktree or a bare clone. No git is started. */
export function repositoryFile(git: Invocation, name: string): string | undefined {
  const read = (folder: string, path: string) => git.read(literal(resolvePath(folder, path)));
  let folder = resolvePath(git.cwd, folderOf(git).text);
  for (; !folder.includes(UNKNOWN) && folder !== parentOf(folder); folder = parentOf(folder)) {
    const linked = /^gitdir: (.+)$/m.exec(read(folder, ".git") ?? "")?.[1];
    const own = [linked ?? ".git", "."].find((each) => read(folder, `${each}/HEAD`));
    if (own) return read(folder, `${own}/${name}`) ?? read(folder, `${own.replace(/\/worktrees\/[^/]+$/, "")}/${name}`);
  }
  return undefined;
}

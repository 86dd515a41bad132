import { type Command, type Invocation, parentOf, type Shell, textsOf, tool, UNKNOWN, type Word } from "../kit.ts";
import { savedBy } from "./saving.ts";
import { startedByGit } from "./starts.ts";

const READS =
  /^(?:status|log|show|diff|blame|shortlog|describe|rev-parse|rev-list|merge-base|ls-files|ls-tree|cat-file|show-ref|for-each-ref|check-ignore|grep)(?: |$)|^(?:stash (?:list|show)|worktree list|config (?:--get|--list|-l))\b|^(?:branch|tag|remote)(?: -(?:[avrl]+|-(?:list|all|show-current)))*$/;

/** Any of git's own flags but these two may name a program to run. */
function onlyReads({ args }: Command): boolean {
  const texts = textsOf(args);
  const line = texts.join(" ").replace(/^(?:-C \S+ |--no-pager )+/, "");
  return READS.test(line) && !texts.some((text) => /^--(?:output|ext-diff|open-files)|^-O/.test(text));
}

function topFolder({ args, cwd }: Invocation, { files }: Shell): Word | undefined {
  if (textsOf(args).join(" ") !== "rev-parse --show-toplevel" || cwd.includes(UNKNOWN)) return undefined;
  for (let folder = cwd; folder !== parentOf(folder); folder = parentOf(folder)) {
    if (!files.isMissing(`${folder}/.git`)) return { text: folder };
  }
  return undefined;
}

export default tool({
  names: ["git"],
  reads: onlyReads,
  runs: [startedByGit],
  prints: topFolder,
  prepares: savedBy,
  examples: ["git -c alias.tidy='!rm -r src' tidy", "git rebase -x 'rm -r src' main"],
});

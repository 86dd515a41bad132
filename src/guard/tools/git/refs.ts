import type { Command, Effect, Rule, Word } from "../kit.ts";
import { anyFits, disrupts, literal, notes, tool, UNKNOWN } from "../kit.ts";
import { does, isSet } from "./command.ts";

/** `git branch --merged | xargs git branch -D` lists only branches whose commits are kept. */
function isListedAsMerged({ from = [] }: Word): boolean {
  return from.some(({ args }) => anyFits(args, /^--merged(?:=|$)/));
}

function deletesBranches({ rest }: Command): Effect[] {
  const names = rest.filter((word) => !isListedAsMerged(word));
  return names.length > 0 ? [does({ action: "delete-refs", prefix: "refs/heads/", names })] : [];
}

export const movesBranch = (name: Word | undefined): Effect[] =>
  name ? [does({ action: "move-branch", ref: `refs/heads/${name.text}` })] : [];

function deletesRef({ rest: [ref] }: Command): Effect | undefined {
  if (!ref || /^refs\/(?!heads\/)/.test(ref.text)) return ref && notes(`deletes the ref ${ref.text}`);
  const names = [{ ...ref, text: ref.text.replace(/^refs\/heads\//, "") }];
  return does({ action: "delete-refs", prefix: "refs/heads/", names });
}

const erases = (reason: string) => does({ action: "erase-history", reason });
const DROPS_STASHES = does({ action: "drop-stash", entry: "all" });
const ERASES_REFLOG = erases("erases the reflog, the only way back to commits that were reset or rebased");
const PRUNES = erases("deletes for good the dropped stashes and commits that no ref holds");
const REWRITES = erases("rewrites the repository's whole history");

export const REF_RULES: Rule[] = [
  {
    id: "git.stash-drop",
    summary: "A stash entry is often the only copy of its changes.",
    valueFlags: ["-m", "--message"],
    uses: {
      "stash clear": DROPS_STASHES,
      "stash drop": ({ rest }) => does({ action: "drop-stash", entry: rest[0] ?? literal("0") }),
    },
    examples: {
      match: ["git stash drop", "git stash clear", "git stash -u && git stash drop"],
      pass: ["git stash pop", "git stash push -m drop"],
    },
  },
  {
    id: "git.branch-delete",
    summary: "Deleting a branch by force orphans the commits that only it holds, and removes its reflog.",
    when: "branch !-r|--remotes",
    uses: {
      "branch -D": deletesBranches,
      "branch -f|--force -d|--delete": deletesBranches,
      "branch -M|-C": ({ rest }) => movesBranch(rest.at(-1)),
      "branch -f|--force -m|-c|--move|--copy": ({ rest }) => movesBranch(rest.at(-1)),
      "branch -f|--force": ({ rest }) => movesBranch(rest[0]),
    },
    instead: { "branch -D|-d|--delete": "git branch -m BRANCH archive/BRANCH" },
    examples: {
      match: ["git branch -D spike", "git branch --delete --force spike", "git branch | xargs git branch -D"],
      pass: ["git branch -d spike", "git branch --merged | xargs git branch -D"],
    },
  },
  {
    id: "git.tag-delete",
    summary: "A tag may be the only name for a release's commit.",
    when: "tag -d|--delete",
    valueFlags: ["-m", "-F"],
    effect: ({ rest }) => does({ action: "delete-refs", prefix: "refs/tags/", names: rest }),
    examples: { match: ["git tag -d v1.0.0"], pass: ["git tag -a v1.0.0 -m first"] },
  },
  {
    id: "git.update-ref",
    summary: "It moves or deletes a ref with none of the checks that other git commands make.",
    valueFlags: ["-m"],
    uses: {
      "update-ref --stdin": notes("changes the refs that are piped in"),
      "update-ref refs/stash -d": DROPS_STASHES,
      "update-ref HEAD -d": disrupts("deletes the current branch with all its history"),
      "update-ref -d": deletesRef,
      "update-ref": ({ rest: [ref] }) => ref && does({ action: "move-branch", ref: ref.text }),
    },
    examples: { match: ["git update-ref -d refs/heads/spike"], pass: ["git show-ref"] },
  },
  {
    id: "git.forget",
    summary: "The reflog and unreachable objects are how lost commits are found again.",
    when: "reflog|gc|prune !-n",
    valueFlags: ["--expire", "--expire-unreachable"],
    uses: {
      "reflog expire --expire|--expire-unreachable=now|all|0": ERASES_REFLOG,
      "reflog delete|drop": ERASES_REFLOG,
      "gc --prune=now|all|0": PRUNES,
      gc: (gc) => (isSet(gc, /^gc\.\w*expire\w*=(?:now|all|0)$/i) ? PRUNES : undefined),
      "prune !--expire": PRUNES,
      "prune --expire=now|all|0": PRUNES,
    },
    instead: { "gc|prune": "git gc" },
    examples: {
      match: ["git reflog expire --expire=now --all", "git gc --aggressive --prune=now", "git prune"],
      pass: ["git reflog -5", "git gc --aggressive", "git remote prune origin"],
    },
  },
  {
    id: "git.rewrite-history",
    summary: "Every commit gets a new id, and filtered files go from the disk as well.",
    when: ["filter-branch|filter-repo", "lfs migrate import|export"],
    unless: "--analyze|--version|--no-rewrite",
    effect: REWRITES,
    examples: { match: ["git filter-repo --path secrets --invert-paths"], pass: ["git filter-repo --analyze"] },
  },
];

export default tool({
  names: ["git-filter-repo", "bfg"],
  id: "git.rewrite-tool",
  summary: "These rewrite every commit, as git filter-repo does.",
  unless: "--analyze|--version",
  // bfg may be given a repository other than the one that it runs in.
  uses: { "bfg:": { ...REWRITES, folder: literal(UNKNOWN) }, "": REWRITES },
  examples: { match: ["bfg --delete-files id_rsa"], pass: ["git-filter-repo --analyze"] },
});

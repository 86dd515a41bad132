import { joinWords, lineOf, literal, textsOf, UNKNOWN } from "../../shell/word.ts";
import type { Command, Effect, GitAction, Rule, Word, Work } from "../kit.ts";
import { deletes, disrupts, notes, parseArguments, TRACKED } from "../kit.ts";
import { does, fromVerb } from "./command.ts";
import { movesBranch } from "./refs.ts";

const FROM_FILE = "--pathspec-from-file";
const STASH = "git stash push";

const discards = (work: Work[], how: Partial<Extract<GitAction, { action: "discard" }>> = {}) =>
  does({ action: "discard", work, ...how });

/** `source` is the commit whose files are written. */
const discardsAll = ({ has }: Command, source = literal("HEAD")) =>
  discards(TRACKED, { source, submodules: has("--recurse-submodules") });

/** `git ls-files -d` and `git diff --diff-filter=D` list only files that are gone already. */
function isListedAsDeleted({ from: [lister] = [] }: Word): boolean {
  const line = lister ? lineOf(lister) : "";
  return /^git (?:ls-files(?=.* -\S*d)(?: -z| -z?dz?| --deleted)+$|diff .*--diff-filter=D(?: |$))/.test(line);
}

function pathsOf({ has }: Command, paths: Word[]): Word[] {
  if (has(FROM_FILE)) return [{ text: UNKNOWN, source: "the listed paths" }];
  return paths.filter((word) => !isListedAsDeleted(word));
}

/** It asks before each change, and no answers are piped in. */
const asks = ({ has, stdin }: Command) => has("-p", "--patch") && !stdin;

const movesHead = ({ rest: [to] }: Command) =>
  to && to.text !== "HEAD" ? [does({ action: "move-branch", ref: "HEAD" })] : [];

function checkout(git: Command): Effect[] {
  const { rest, beforeDashes, has, value } = git;
  if (asks(git)) return [];
  const effects = movesBranch(value("-B"));
  const [first] = rest;
  const makesBranch = has("-b", "-B", "--orphan");
  const sure = pathsOf(git, makesBranch ? [] : git.operands.slice(beforeDashes ?? 2));
  const source = (beforeDashes === undefined ? rest.length > 1 : beforeDashes > 1) ? first : undefined;
  // `app.ts` is a file, but `v1.2` and `1.x` are refs.
  const namesFile = /(?:^|\D)\.[a-z]\w*$/i.test(first?.text ?? "");
  if (sure.length > 0) effects.push(discards(source ? TRACKED : ["edited"], { paths: sure, source }));
  else if (has("-f", "--force", "-p", "--patch") && !namesFile) return [...effects, discardsAll(git, first)];
  if (first && beforeDashes === undefined && !makesBranch && !isListedAsDeleted(first)) {
    effects.push(discards(["edited"], { paths: [first], mayBeBranch: true }));
  }
  return effects;
}

function restore(git: Command): Effect | undefined {
  const staged = git.has("-S", "--staged");
  if (asks(git) || (staged && !git.has("-W", "--worktree"))) return undefined;
  const source = git.value("-s", "--source");
  return discards(staged ? TRACKED : ["edited"], { paths: pathsOf(git, git.rest), source });
}

function clean({ rest, has, values }: Command): Effect {
  return discards(has("-X") ? ["ignored"] : has("-x") ? ["untracked", "ignored"] : ["untracked"], {
    paths: rest.length > 0 ? rest : [literal(".")],
    excludes: has("-X") ? [] : textsOf(values("-e", "--exclude")),
    filesOnly: !has("-d") && rest.length === 0,
  });
}

function reversesDiff({ stdin }: Command): Effect | undefined {
  const [source] = stdin?.from ?? [];
  const [verb, ...operands] = source?.program === "git" ? parseArguments(fromVerb(source.args)).operands : [];
  const paths = operands.filter(({ text }) => text !== "HEAD");
  return verb?.text === "diff" ? discards(["edited"], { paths: paths.length > 0 ? paths : undefined }) : undefined;
}

const EMPTIES_SUBMODULES = disrupts("empties every submodule, with any uncommitted work in it");

export const WORKING_TREE_RULES: Rule[] = [
  {
    id: "git.reset",
    summary: "A hard reset throws away every uncommitted change to a tracked file, and git keeps no copy.",
    uses: {
      "reset --hard": (git) => [discardsAll(git, git.rest[0]), ...movesHead(git)],
      "reset --merge": (git) => [notes("resets the index and the files that differ from it"), ...movesHead(git)],
      "reset --keep": movesHead,
    },
    instead: { "reset --hard": "git stash push --include-untracked" },
    examples: {
      match: ["git reset --hard", "git -C src reset origin/main --hard", "git reset --keep HEAD~1"],
      pass: ["git reset --soft HEAD~1", "git reset src/app.ts", "git stash && git reset --hard"],
    },
  },
  {
    id: "git.checkout",
    summary: "Checking out a path, or a branch by force, replaces edited files with git's version.",
    when: "checkout",
    valueFlags: ["-b", "-B", "--orphan", FROM_FILE],
    effect: checkout,
    instead: { "!-B": STASH },
    examples: {
      match: ["git checkout .", "git checkout HEAD -- src", "git checkout -f done", "git checkout src/app.ts"],
      pass: ["git checkout done", "git checkout -b topic", "git checkout -- docs"],
    },
  },
  {
    id: "git.switch",
    summary: "Switching by force throws away the changes that are in the way.",
    when: "switch",
    valueFlags: ["-c", "-C", "--create", "--force-create"],
    effect: (git) => [
      ...(git.has("-f", "--force", "--discard-changes") ? [discardsAll(git, git.rest[0])] : []),
      ...movesBranch(git.value("-C", "--force-create")),
    ],
    instead: { "!-C": STASH },
    examples: { match: ["git switch --discard-changes done", "git switch -f done"], pass: ["git switch -c fix"] },
  },
  {
    id: "git.restore",
    summary: "Restoring a path replaces its edits with git's version.",
    when: "restore",
    valueFlags: ["-s", "--source", FROM_FILE],
    effect: restore,
    instead: STASH,
    examples: {
      match: ["git restore .", "git restore -SW src", "git restore --source=HEAD~1 '*.ts'", "git restore src/app.ts"],
      pass: ["git restore --staged .", "git restore README.md"],
    },
  },
  {
    id: "git.clean",
    summary: "Git has never held an untracked file, so it cannot bring one back.",
    when: "clean !-n|-i|--interactive",
    valueFlags: ["-e", "--exclude"],
    effect: clean,
    instead: { "!-x|-X": "git stash push --include-untracked -- PATH" },
    examples: {
      match: ["git clean -fd", "git clean -fdX", "git clean -f src"],
      pass: ["git clean -nfd", "git clean -fdx dist", "git clean -fd docs"],
    },
  },
  {
    id: "git.sparse-checkout",
    summary: "Git deletes the ignored files in every folder that a sparse checkout leaves out.",
    when: "sparse-checkout set|init !--no-cone",
    effect: ({ rest }) =>
      discards(["ignored"], { paths: rest.map((kept) => joinWords([literal(":!"), kept])), belowTop: true }),
    examples: { match: ["git sparse-checkout set src"], pass: ["git sparse-checkout set src data"] },
  },
  {
    id: "git.rm",
    summary: "With force, git deletes a file even though it has changes that were never committed.",
    when: "rm -f|--force !--cached|-n",
    effect: ({ rest }) => discards(TRACKED, { paths: rest }),
    examples: { match: ["git rm -rf src"], pass: ["git rm -r docs", "git rm -rf --cached src", "git rm -rf docs"] },
  },
  {
    id: "git.mv",
    summary: "With force, git replaces whatever has the new name.",
    when: "mv -f|--force !-n",
    effect: ({ rest }) =>
      rest.slice(-1).map((destination) => ({ kind: "transfer", sources: rest.slice(0, -1), destination, moves: true })),
    examples: { match: ["git mv -f .env.example .env"], pass: ["git mv -f README.md INTRO.md"] },
  },
  {
    id: "git.plumbing",
    summary: "These write the index over the working tree, as a hard reset does.",
    valueFlags: ["--prefix"],
    uses: {
      "read-tree -u --reset": (git) => discardsAll(git, git.rest[0]),
      "checkout-index -f|--force -a|--all|--stdin !--prefix": discards(["edited"]),
      "checkout-index -f|--force !--prefix": ({ rest }) => discards(["edited"], { paths: rest }),
    },
    instead: STASH,
    examples: {
      match: ["git read-tree --reset -u HEAD", "git checkout-index -af"],
      pass: ["git read-tree HEAD", "git checkout-index -af --prefix=/tmp/export/"],
    },
  },
  {
    id: "git.reverse-diff",
    summary: "Applying the working tree's own diff in reverse undoes every edit in it.",
    when: "apply -R|--reverse !--cached|--check",
    effect: reversesDiff,
    instead: STASH,
    examples: { match: ["git diff | git apply -R"], pass: ["git show HEAD | git apply -R", "git apply -R fix.patch"] },
  },
  {
    id: "git.abort",
    summary: "Giving up a merge or a rebase drops the conflicts that were resolved so far.",
    when: "merge|rebase|cherry-pick|revert|am --abort|--skip",
    effect: ({ operands }) => notes(`gives up work in the current ${operands[0]?.text}`),
    examples: { match: ["git rebase --abort"], pass: ["git rebase --continue"] },
  },
  {
    id: "git.worktree-remove",
    summary: "Git deletes a worktree with its ignored files, and with force even though it holds uncommitted work.",
    when: "worktree remove",
    effect: ({ rest, has }) =>
      rest.map((path) => does({ action: "remove-worktree", path, forced: has("-f", "--force") })),
    examples: {
      match: ["git worktree remove --force ../wt-dirty", 'git worktree remove -f "$tree"'],
      pass: ["git worktree remove ../wt-dirty", "git worktree remove --force ../wt-clean"],
    },
  },
  {
    id: "git.submodule",
    summary: "With force, git throws away the uncommitted work inside submodules.",
    when: "submodule -f|--force",
    uses: {
      "submodule update": notes("discards any edits inside submodules"),
      "submodule deinit --all": EMPTIES_SUBMODULES,
      "submodule deinit ... .": EMPTIES_SUBMODULES,
      "submodule deinit": ({ rest }) => deletes(rest, true),
    },
    examples: { match: ["git submodule deinit -f --all"], pass: ["git submodule update --init --recursive"] },
  },
];

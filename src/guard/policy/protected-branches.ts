// `hooks.protectedBranches`, as one more record for git.
import { fitsWildcard } from "../../text/wildcard.ts";
import type { Effect } from "../effect.ts";
import type { Invocation, Past } from "../shell/invocation.ts";
import { anyFits, literal, UNKNOWN, type Word } from "../shell/word.ts";
import { folderOf, fromVerb, repositoryFile } from "../tools/git/command.ts";
import { destinationOf } from "../tools/git/push.ts";
import { preparationsOf } from "../tools/programs.ts";
import { type Command, type Outcome, type Table, type Tool, words } from "../tools/tool.ts";
import { type Scoped, WHOSE } from "./effective.ts";

const [HEAD, EVERY] = [literal("HEAD"), literal("*")];

type Change = [verb: string, branches: (git: Command) => (Word | undefined)[]];

function pushed({ rest: [, ...refspecs], has }: Command): Word[] {
  if (refspecs.length === 0) return has("--tags") ? [] : [HEAD];
  return refspecs.map((each) => (each.text === ":" ? EVERY : destinationOf(each)));
}

/** Without a mode, the operand may be a path to unstage. */
const resetsHead = ({ rest: [to], has }: Command) =>
  to &&
  to.text !== "HEAD" &&
  (has("--hard", "--soft", "--mixed", "--keep", "--merge") || /[~^]|^(?:origin\/|[\da-f]{7,}$)/.test(to.text));

const CHANGES: Table<Change> = {
  "push --all|--branches|--mirror !-n": ["pushes to", () => [EVERY]],
  "push -d|--delete !-n": ["deletes", pushed],
  "push !-n": ["pushes to", pushed],
  "branch -d|-D|--delete !-r|--remotes": ["deletes", ({ rest }) => rest],
  "branch -m|-M|--move": ["renames or replaces", ({ rest }) => (rest.length > 1 ? rest : [HEAD, ...rest])],
  "branch -C": ["replaces", ({ rest }) => rest.slice(-1)],
  "branch -f|--force": ["moves", ({ rest }) => rest.slice(0, 1)],
  "checkout|switch -B|-C|--force-create": ["moves", ({ value, rest }) => [value("-B", "--force-create") ?? rest[0]]],
  "update-ref": ["moves or deletes", ({ rest }) => rest.slice(0, 1).map(destinationOf)],
  reset: ["moves", (git) => (resetsHead(git) ? [HEAD] : [])],
  "rebase !--continue|--abort|--skip|--quit|--edit-todo": ["rewrites", ({ rest }) => [rest[1] ?? HEAD]],
  "commit --amend": ["rewrites", () => [HEAD]],
  "filter-branch|filter-repo !--analyze": ["rewrites", () => [EVERY]],
};

/** The programs that have surely succeeded by then, latest first. */
function* succeeded(past: Past): Generator<Invocation> {
  for (let at = past, count = 0; count < 64 && !Array.isArray(at); count++) {
    if ("succeeded" in at && "program" in at.succeeded) yield at.succeeded;
    at = "succeeded" in at ? at.succeeded : (at as Invocation).after;
  }
}

/** Each branch that may be checked out by then. */
function currentBranches(git: Command): string[] {
  const sure = new Set(succeeded(git.after));
  const branches: string[] = [];
  for (const earlier of git.earlier()) {
    const step = preparationsOf(earlier).find(({ kind }) => kind === "switch");
    if (step?.kind !== "switch" || earlier.cwd !== git.cwd || step.folder.text !== folderOf(git).text) continue;
    branches.push(step.branch ?? UNKNOWN);
    // `git checkout NAME` may restore a path instead.
    const isNamed = anyFits(earlier.args, /^(?:switch|-[bB])$/);
    const ref = `refs/heads/${step.branch}`;
    const isBranch = isNamed || repositoryFile(git, ref) || repositoryFile(git, "packed-refs")?.includes(` ${ref}\n`);
    if (isBranch && sure.has(earlier)) return branches;
  }
  const head = repositoryFile(git, "HEAD");
  return [...branches, ...(head === undefined ? [UNKNOWN] : (/^ref: refs\/heads\/(.+)/.exec(head)?.slice(1) ?? []))];
}

function namesOf({ text, from = [] }: Word, git: Command): string[] {
  const asksGit = from.some(({ args }) => anyFits(args, /^--(?:show-current|abbrev-ref|short)$/));
  return /^(?:HEAD|@)$/.test(text) || (text === UNKNOWN && asksGit) ? currentBranches(git) : [text];
}

/** A name may itself stand for many, as `refs/heads/*` and `fix/$ISSUE` do. */
const mayBe = (pattern: string, name: string) =>
  fitsWildcard(pattern, name) || fitsWildcard(name.replaceAll(UNKNOWN, "*"), pattern);

export function protectBranch({ scope, pattern: written }: Scoped<{ pattern: string }>): Tool {
  // People also write a branch as git prints it.
  const pattern = written.replace(/^(?:refs\/heads|(?:refs\/remotes\/)?origin)\//, "");
  function effectsOf([verb, branchesOf]: Change, git: Command): Effect[] {
    const names = branchesOf(git).flatMap((word) => (word ? namesOf(word, git) : []));
    const name = names.find((each) => mayBe(pattern, each));
    if (name === undefined) return [];
    const which = /[*\0]/.test(name) ? `what may be the branch ${pattern}` : `the branch ${name}`;
    return [{ kind: "custom", tier: "high", reason: `${verb} ${which}, which is protected in ${WHOSE[scope]}` }];
  }
  const uses: Record<string, Outcome> = {};
  for (const [key, change] of Object.entries(CHANGES)) uses[key] = (git) => effectsOf(change, git);
  return {
    names: ["git"],
    abbreviates: true,
    arrange: fromVerb,
    valueFlags: words("-o --push-option --repo --onto -x --exec -X --strategy -B --force-create"),
    rules: [{ id: `${scope}.protected-branch`, summary: "", uses, examples: { match: [], pass: [] } }],
  };
}

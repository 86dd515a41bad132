import { folderOf, fromVerb } from "../git/command.ts";
import type { Command, Effects, Invocation, LeakEffect, Word } from "../kit.ts";
import { lineOf, literal, parseArguments, resolvePath, reveals, textsOf, tool, words } from "../kit.ts";
import { liveValues } from "./dotenv.ts";
import { secretAmong } from "./secret.ts";

const VALUE_FLAGS = words("-C -c -m --message -F --file --author --date -o --push-option --repo");

const leaks = (into: LeakEffect["into"], paths: Word[], git: Command): LeakEffect => ({
  kind: "leak",
  into,
  folder: folderOf(git),
  paths,
  values: liveValues(git),
});

/** The paths that an earlier `git add` takes, as seen from `cwd`. */
function addedBy(add: Invocation, cwd: string): Word[] {
  const [verb, ...rest] = add.program === "git" ? fromVerb(add.args) : [];
  const { operands, has } = parseArguments(verb?.text === "add" ? rest : []);
  if (operands.length === 0) return has("-A", "--all") ? [literal(":/")] : [];
  return add.cwd === cwd ? operands : operands.map(({ text }) => literal(resolvePath(add.cwd, text)));
}

/** What the commit takes besides the index: the paths that it names, and those that the same command adds first. */
function commits(git: Command): Effects {
  const values = liveValues(git);
  if (values.length === 0) return undefined;
  const message = textsOf(git.values("-m", "--message")).join();
  const quoted = values.find(({ value }) => message.includes(value));
  if (quoted) return reveals(`commits ${quoted.what}, in the message`);
  const before = git.earlier().map(lineOf);
  // What the index will hold by then is not known, and the push is still looked at.
  if (before.some((line) => /^git (?:reset |restore .*--staged|rm .*--cached)/.test(line))) return undefined;
  const paths = [...git.rest, ...git.earlier().flatMap((add) => addedBy(add, git.cwd))];
  return { ...leaks("commit", paths, git), edited: git.has("-a", "--all") || before.includes("git add -u") };
}

function pushes(git: Command): Effects {
  if (liveValues(git).length === 0) return undefined;
  const named = git.rest.slice(1).map(({ text }) => text.replace(/^\+|:.*$/g, ""));
  const chosen = named.length > 0 ? named.filter((name) => /^\w/.test(name)) : ["HEAD"];
  return leaks("push", (git.has("--all", "--mirror") ? ["--branches"] : chosen).map(literal), git);
}

function stages(command: Command): Effects {
  const secret = secretAmong(command.rest, command);
  return secret && reveals(`stages ${secret.what} for a commit`);
}

export default tool({
  names: ["git"],
  valueFlags: VALUE_FLAGS,
  rules: [
    {
      id: "secret.staged",
      summary: "A secret that is forced past .gitignore is one commit and one push from everybody's clone.",
      when: "add -f|--force !-n",
      effect: stages,
      examples: { match: ["git add -f .env"], pass: ["git add -f dist/app.js .env.example"] },
    },
    {
      id: "secret.committed",
      summary: "A live value from .env that is committed stays in the history, and once pushed it must be rotated.",
      uses: { commit: commits, "push !-d|--delete|-n": pushes },
      examples: {
        match: ["git add -f .env && git commit -m settings"],
        pass: ["git commit -am 'Rename the cart'", "git push origin spike"],
      },
    },
  ],
});

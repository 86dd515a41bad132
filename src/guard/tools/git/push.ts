import type { Command, Effect, Rule, Word } from "../kit.ts";
import { disrupts, lineOf, listOf, literal, notes, show } from "../kit.ts";
import { does, isSet, repositoryFile } from "./command.ts";

const VALUE_FLAGS = ["-o", "--push-option", "--repo", "--receive-pack", "--exec"];
const SAYS_MIRROR = /^[ \t]*mirror[ \t]*(?:=[ \t]*(?:true|yes|on|1))?[ \t\r]*$/im;

/** The remote's side of a refspec. */
export function destinationOf(refspec: Word): Word {
  return { ...refspec, text: refspec.text.replace(/^\+?(?:.*:)?(?:refs\/heads\/)?/, "") };
}

/** To a remote that is set up as a mirror, a plain push is a `push --mirror`. */
function isMirror(command: Command, remote: string): boolean {
  if (isSet(command, /^remote\.[^=]*\.mirror(?:=true)?$/i)) return true;
  if (command.rest.length > 1) return false;
  const lines = command.earlier().flatMap((git) => (git.program === "git" ? `${lineOf(git)} ` : []));
  const addsIt = (line: string) =>
    line.includes("remote add ") && / --mirror(?:=push)? /.test(line) && line.includes(` ${remote} `);
  if (lines.some((line) => addsIt(line) || line.includes(`remote.${remote}.mirror true `))) return true;
  const sections = repositoryFile(command, "config")?.split(/^[ \t]*\[/m) ?? [];
  return sections.some((text) => text.startsWith(`remote "${remote}"]`) && SAYS_MIRROR.test(text));
}

function forced(command: Command): Effect | undefined {
  const [remote, ...refspecs] = command.rest;
  const { has } = command;
  const where = remote ? show(remote) : "the remote";
  if (has("--mirror") || isMirror(command, remote?.text ?? "origin"))
    return disrupts(`makes ${where} a copy of this repository, deleting every ref that is only there`);
  const plain = has("-f", "--force") ? refspecs : refspecs.filter(({ text }) => text.startsWith("+"));
  if (has("-f", "--force") || plain.length > 0 || isSet(command, /^remote\.[^=]*\.push=\+/i)) {
    const what = listOf(plain.map((refspec) => show(destinationOf(refspec)))) || "the current branch";
    return disrupts(`overwrites ${what} on ${where}, with any commits that others have pushed`);
  }
  if (!has("--force-with-lease")) return undefined;
  if (has("--all", "--branches")) return disrupts(`rewrites every branch on ${where}`);
  return does({ action: "lease", branches: refspecs.length > 0 ? refspecs.map(destinationOf) : [literal("HEAD")] });
}

function deleted({ rest: [remote, ...refspecs], has }: Command): Effect | undefined {
  if (!remote) return undefined;
  if (has("--prune")) return disrupts(`deletes the branches on ${show(remote)} that are not here`);
  const given = has("-d", "--delete") ? refspecs : refspecs.filter(({ text }) => /^\+?:./.test(text));
  const names = given.map(destinationOf);
  if (names.length === 0) return undefined;
  if (names.every(({ text }) => /^refs\/tags\/|^v?\d+\.\d+\.\d/.test(text))) {
    return notes(`deletes the tag ${listOf(names.map(show))} on ${show(remote)}`);
  }
  return does({ action: "delete-refs", prefix: `refs/remotes/${show(remote)}/`, names });
}

export const PUSH_RULES: Rule[] = [
  {
    id: "git.push-force",
    summary: "A forced push replaces what is on the remote, other people's commits included.",
    when: "push|send-pack !-n",
    valueFlags: VALUE_FLAGS,
    effect: forced,
    instead: { "push -f|--force !--mirror": "git push --force-with-lease origin TOPIC-BRANCH" },
    examples: {
      match: ["git push -f", "git push origin +main", "git push --mirror backup", "git push --force-with-lease"],
      pass: ["git push -u origin topic", "git push --force --dry-run", "git push --follow-tags"],
    },
  },
  {
    id: "git.push-delete",
    summary: "A branch on the remote may hold commits that are nowhere else.",
    when: "push !-n",
    valueFlags: VALUE_FLAGS,
    effect: deleted,
    examples: { match: ["git push origin --delete main", "git push origin :topic"], pass: ["git push origin a:b"] },
  },
];

import { OTHER_HOME } from "../../shell/scope.ts";
import type { Command, Effect, FileEffect, Word } from "../kit.ts";
import { anyFits, deletes, joinWords, literal, tail, textsOf, tool, UNKNOWN, words } from "../kit.ts";
import { makesLast, REMOVES_SOURCES } from "./shared.ts";

/** `host:path` in its two parts. One letter before the colon is a drive. */
function onHost(word: Word): { name: string; path: Word } | undefined {
  const [prefix, name] = /^rsync:\/\/([^/]+)/.exec(word.text) ?? /^([^/:]{2,}|\0):+/.exec(word.text) ?? [];
  if (!prefix || !name) return undefined;
  const path = tail(word, prefix.length);
  const text = /^[/\0]/.test(path.text) ? path.text : `${OTHER_HOME}/${path.text.replace(/^~\/?/, "")}`;
  return { name, path: { ...path, text } };
}

/** A source on another machine has a name, but nothing that can be looked at here. */
function asSource(word: Word, slashMeansContents: boolean): Word {
  const remote = onHost(word);
  const text = remote ? UNKNOWN + remote.path.text : word.text;
  return { ...word, text: slashMeansContents && text.endsWith("/") ? `${text}.` : text, glob: word.glob && !remote };
}

function synchronised({ program, args, operands, has, values }: Command): Effect[] {
  const destination = operands.at(-1);
  if (!destination || operands.length < 2) return [];
  const sources = operands.slice(0, -1).map((word) => asSource(word, program === "rsync"));
  const mirrors = anyFits(args, /^--del(?:ete(?:-\w+)?)?$/);
  const remote = onHost(destination);
  if (!remote) {
    const excludes = has("--delete-excluded") ? [] : textsOf(values("--exclude"));
    const keepsDeleted = has("-b", "--backup", "--backup-dir");
    const keepsExisting = keepsDeleted || has("--ignore-existing");
    const isPartial = has(
      ...words("-u --update -f --filter --include --files-from --exclude-from --max-size --ignore-existing"),
    );
    const copies = isPartial ? undefined : has("-a", "--archive", "-r", "--recursive") ? "trees" : "files";
    return [{ kind: "transfer", sources, destination, mirrors, excludes, keepsExisting, keepsDeleted, copies }];
  }
  const effect: FileEffect = mirrors ? deletes([remote.path], true) : { kind: "modify", targets: [remote.path] };
  return [{ ...effect, on: { kind: "host", name: remote.name } }];
}

function removed(source: Word): Effect {
  const remote = onHost(source);
  return { ...deletes([remote?.path ?? source], true), on: remote && { kind: "host", name: remote.name } };
}

export default [
  tool({
    names: ["rsync", "scp"],
    prepares: makesLast,
    valueFlags:
      words(`-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --log-file --bwlimit
        --chmod --chown --timeout --port --rsync-path --backup-dir --link-dest --max-size --max-delete`),
    rules: [
      {
        id: "files.rsync",
        summary: "With --delete, everything at the destination that the source lacks is deleted.",
        unless: "-n|--dry-run|--list-only",
        effect: synchronised,
        examples: {
          match: ["rsync -a --delete docs/ src/", "rsync -az --delete dist/ server:/srv/site/", "scp server:.bashrc ~"],
          pass: [
            "rsync -a --delete src/ /tmp/copy/",
            "rsync -az dist/ server:/srv/site/",
            "rsync -a --delete docs/ dist/",
          ],
        },
      },
      {
        ...REMOVES_SOURCES,
        when: "rsync: --remove-source-files|--remove-sent-files !-n|--list-only",
        effect: ({ operands }) => operands.slice(0, -1).map(removed),
        examples: {
          match: ["rsync -a --remove-source-files notes/ server:notes/"],
          pass: ["rsync -a --remove-source-files dist/ /tmp/site"],
        },
      },
    ],
  }),
  tool({
    names: ["robocopy"],
    id: "files.robocopy",
    summary: "With /MIR or /PURGE, everything at the destination that the source lacks is deleted.",
    effect({ args }) {
      const [source, destination] = args;
      if (!source || !destination || !anyFits(args, /^\/+(?:mir|purge)$/i) || anyFits(args, /^\/+l$/i))
        return undefined;
      return { kind: "transfer", sources: [joinWords([source, literal("/.")])], destination, mirrors: true };
    },
    examples: { match: ["robocopy docs src /MIR"], pass: ["robocopy docs dist /MIR", "robocopy docs src /E"] },
  }),
];

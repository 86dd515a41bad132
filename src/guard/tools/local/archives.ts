import type { Command, Effect, Word } from "../kit.ts";
import { deletes, joinWords, literal, tool, withTwoDashes, words } from "../kit.ts";
import { OUTPUT_FLAG, REMOVES_SOURCES, written } from "./shared.ts";

const UNPACK = {
  id: "files.unpack",
  summary: "Unpacking replaces the files that are in the way, and outside the project no checkpoint holds them.",
};

const unpacks = (archive: Word | undefined, folder = literal("."), strip = 0): Effect => ({
  kind: "fill",
  folder,
  archive,
  strip,
});

/** The first word is a bundle of flags even without its dash, and then their values follow in the same order. */
function withDashes([first, ...rest]: Word[]): Word[] {
  if (!first || !/^[a-z]{1,16}$/i.test(first.text)) return first ? [first, ...rest] : [];
  const flags = [...first.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...rest.splice(0, "fCTX".includes(letter) ? 1 : 0),
  ]);
  return [...flags, ...rest];
}

/** For zip, every word after -x or -i is a pattern. */
function withoutPatterns(args: Word[]): Word[] {
  const end = args.findIndex(({ text }) => /^(?:-[xi]|--(?:ex|in)clude)$/.test(text));
  return end < 0 ? args : args.slice(0, end);
}

function removedByTar({ operands, value }: Command): Effect {
  const folder = value("-C", "--directory");
  return deletes(
    operands.map((word) => (folder && word.text[0] !== "/" ? joinWords([folder, word], "/") : word)),
    true,
  );
}

export default [
  tool({
    names: ["tar", "gtar", "bsdtar"],
    valueFlags: words("-f --file -C --directory -T -X --exclude --strip-components"),
    arrange: withDashes,
    writesUnnamed: true,
    rules: [
      {
        ...OUTPUT_FLAG,
        uses: { "-c|--create": ({ values }) => written(values("-f", "--file")) },
        examples: { match: ["tar czf ~/Documents/cv.pdf src"], pass: ["tar czf /tmp/src.tgz src"] },
      },
      {
        ...REMOVES_SOURCES,
        uses: { "--remove-files": removedByTar },
        examples: { match: ["tar -cf a.tar --remove-files notes"], pass: ["tar -cf a.tar --remove-files dist"] },
      },
      {
        ...UNPACK,
        when: "-x|--extract|--get !-k|--keep-old-files|--skip-old-files|--backup|-O|--to-stdout",
        effect: ({ value }) =>
          unpacks(value("-f", "--file"), value("-C", "--directory"), Number(value("--strip-components")?.text) || 0),
        examples: {
          match: ["cat a.tgz | tar xzC ~/Documents"],
          pass: ["tar xf a.tar", "tar xkf a.tar -C ~/Documents"],
        },
      },
    ],
  }),
  tool({
    names: ["zip"],
    arrange: withoutPatterns,
    ...REMOVES_SOURCES,
    uses: { "* -m|--move": ({ rest, has }) => deletes(rest, has("-r", "--recurse-paths")) },
    examples: { match: ["zip -rm notes.zip notes"], pass: ["zip -r notes.zip notes", "zip -m logs.zip debug.log"] },
  }),
  tool({
    names: ["unzip"],
    valueFlags: ["-d"],
    writesUnnamed: true,
    ...UNPACK,
    uses: { "-o !-l|-t|-p|-n": ({ rest, value }) => unpacks(rest[0], value("-d")) },
    examples: {
      match: ["unzip -o a.zip -d ~/Documents"],
      pass: ["unzip a.zip -d ~/Documents", "unzip -o a.zip -d ~/new"],
    },
  }),
  tool({
    names: ["7z", "7za"],
    valueFlags: ["-o", "-a", "-p"],
    writesUnnamed: true,
    arrange: withTwoDashes("-sdel"),
    rules: [
      {
        ...UNPACK,
        when: ["x -y !-a", "x -a=oa"],
        effect: ({ rest, value }) => unpacks(rest[0], value("-o")),
        examples: { match: ["cd ~ && 7z x -y a.7z -oDocuments"], pass: ["7z x -aos a.7z -o$HOME/Documents"] },
      },
      {
        ...REMOVES_SOURCES,
        uses: { "a * --sdel": ({ rest }) => deletes(rest, true) },
        examples: { match: ["7z a notes.7z notes -sdel"], pass: ["7z a notes.7z notes"] },
      },
    ],
  }),
];

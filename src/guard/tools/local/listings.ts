// Lists of files that one program prints and the next ones narrow down, as in `find . | grep '\.pyc$' | xargs rm`.
import type { Command, Invocation, Search, SearchEntry, Word } from "../kit.ts";
import { anyFits, joinWords, parseArguments, tool, UNKNOWN, wildcardTest } from "../kit.ts";
import { wildcardsOf } from "./simple-regex.ts";

const MAX_FILTERS = 8;

const listing = (search: Search): Word => ({ text: UNKNOWN, search });

function listedByLs({ operands, has, cwd }: Command): Word | undefined {
  if (has("-l")) return undefined;
  if (operands.length === 0) return { text: has("-a", "-A") ? "*\n.*" : "*", glob: true, uncertain: true };
  if (has("-d") || operands.every(({ glob }) => glob)) return joinWords(operands, "\n");
  // The names come without their folder, so they may mean any file below this one.
  const visit: Search["visit"] = ({ name, kind }) => ({ listed: kind !== "folder", descend: name !== ".git" });
  return listing({ cwd, roots: [{ text: "." }], visit, narrowed: true });
}

/** Which lines a grep lets through, if its patterns are simple enough to tell. */
function grepTest({ program, args }: Invocation): ((line: string) => boolean) | undefined {
  if (program !== "grep" && program !== "egrep") return undefined;
  if (anyFits(args, /^-(?![Eivxze]+$)/)) return undefined;
  const { operands, values, has } = parseArguments(args, { valueFlags: ["-e"] });
  const patterns = has("-e") ? values("-e") : operands.slice(0, 1);
  const syntax = { extended: program === "egrep" || has("-E"), whole: has("-x") };
  const wildcards = patterns.map(({ text }) => wildcardsOf(text, syntax));
  if (wildcards.includes(undefined) || wildcards.length > MAX_FILTERS) return undefined;
  const tests = wildcards.flatMap((each) => each ?? []).map((each) => wildcardTest(each, { ignoreCase: has("-i") }));
  const inverted = has("-v");
  return (line) => tests.some((fits) => fits(line)) !== inverted;
}

function narrowed(search: Search, keeps: (entry: SearchEntry) => boolean): Word {
  const visit: Search["visit"] = (entry) => {
    const { listed, descend } = search.visit(entry);
    return { listed: listed && keeps(entry), descend };
  };
  return listing({ ...search, visit, narrowed: true });
}

/** Lines go in and some of them come out, so what is listed is at most what was. */
export function filtered(invocation: Invocation): Word | undefined {
  const { stdin, cwd } = invocation;
  if (!stdin?.search && !stdin?.glob) return undefined;
  const passes = (stdin.from?.length ?? 0) <= MAX_FILTERS ? grepTest(invocation) : undefined;
  if (stdin.search) {
    // Below a root that is a pattern or unknown, the paths as they would be printed are not known.
    const isSpelt = stdin.search.roots.every(({ text, glob }) => !glob && !text.includes(UNKNOWN));
    if (passes && isSpelt) return narrowed(stdin.search, ({ path }) => passes(path));
    return listing({ ...stdin.search, narrowed: true });
  }
  if (!passes || !/^\*(?:\n\.\*)?$/.test(stdin.text)) return stdin;
  const roots = stdin.text.split("\n").map((text) => ({ text, glob: true }));
  const here: Search = { cwd, roots, visit: () => ({ listed: true, descend: false }), narrowed: true };
  return narrowed(here, ({ name }) => passes(name));
}

export default tool({ names: ["ls"], reads: true, prints: listedByLs, examples: ["ls | xargs rm -r"] });

// Reads the arguments of find, to tell which files would reach each of its actions.
import { anyFits, isKnown, literal, type Search, type SearchEntry, type Word, wildcardTest } from "../kit.ts";
import { wildcardsOf } from "./simple-regex.ts";

/** Name patterns, one of which must fit. Undefined when any name may. */
type Names = string[] | undefined;

interface Action {
  type: "print" | "delete" | "exec" | "execdir";
  /** The command of `-exec`, with `{}` as it was written. */
  argv: Word[];
  names: Names;
}

interface Expression {
  /** Undefined if it cannot be told in advance. Notes each action that may be reached, and a prune that surely is. */
  answer(entry: SearchEntry, reached: Set<Action | "prune">, isSure: boolean): boolean | undefined;
  names?: Names;
}

const TESTS_WITH_VALUE =
  /^-(i?(regex|lname)|regextype|[acmB](min|time|newer)|newer\w*|size|user|group|[ug]id|perm|links|inum|samefile|fstype|used|xtype)$/;
const NARROWS = /^-(i?(name|path|wholename)|empty|nouser|nogroup)$/;
const KINDS: Record<string, SearchEntry["kind"]> = { f: "file", d: "folder", l: "link" };
const MAX_DEPTH = 32;

const TRUE: Expression = { answer: () => true };
const UNTOLD: Expression = { answer: () => undefined };
const PRUNE: Expression = { answer: (_, reached, isSure) => !isSure || Boolean(reached.add("prune")) };
/** What is empty holds nothing to lose. */
const EMPTY: Expression = { answer: () => false, names: [""] };

function patternTest(flag: string, pattern: Word, extended: boolean): Expression {
  if (!isKnown(pattern)) return UNTOLD;
  const wildcards = flag.endsWith("regex") ? wildcardsOf(pattern.text, { extended, whole: true }) : [pattern.text];
  const tests = wildcards?.map((each) => wildcardTest(each, { ignoreCase: flag.startsWith("-i") }));
  const part = /^-i?name$/.test(flag) ? "name" : "path";
  return {
    answer: (entry) => tests?.some((fits) => fits(entry[part])),
    names: part === "name" ? wildcards : undefined,
  };
}

function negated(operand: Expression): Expression {
  const opposite = (answer?: boolean) => (answer === undefined ? undefined : !answer);
  return operand === EMPTY ? UNTOLD : { answer: (...visit) => opposite(operand.answer(...visit)) };
}

function namesOfAny(choices: readonly { names?: Names }[]): Names {
  const lists = [...new Set(choices.map(({ names }) => names))];
  return lists.every((names) => names !== undefined) ? lists.flat() : undefined;
}

/** Evaluates as find does: left to right, until an operand settles it. */
function joined(by: "and" | "or", operands: Expression[]): Expression {
  const decisive = by === "or";
  const answer: Expression["answer"] = (entry, reached, isSure) => {
    let doubt = false;
    for (const operand of operands) {
      const result = operand.answer(entry, reached, isSure && !doubt);
      if (result === decisive) return decisive;
      doubt ||= result === undefined;
    }
    return doubt ? undefined : !decisive;
  };
  return { answer, names: by === "or" ? namesOfAny(operands) : operands.find(({ names }) => names)?.names };
}

export function parseFind(args: readonly Word[], cwd: string) {
  const extended = anyFits(args, /^(-E|(posix-)?(extended|egrep|awk))$/);
  const actions: Action[] = [];
  const depths = { "-mindepth": 0, "-maxdepth": Number.POSITIVE_INFINITY };
  let at = 0;
  const peek = (offset = 0) => args[at + offset]?.text ?? "";
  const take = () => args[at++] ?? literal("");

  function takeUntil(isEnd: (text: string) => boolean): Word[] {
    const start = at;
    while (at < args.length && !isEnd(peek())) at++;
    return args.slice(start, at);
  }

  function action(type: Action["type"], names: Names, argv: Word[] = []): Expression {
    const added = { type, argv, names };
    actions.push(added);
    return { answer: (_, reached) => (reached.add(added) && type.startsWith("exec") ? undefined : true) };
  }

  /** Only what has one of the `names` gets this far. */
  function primary(depth: number, names: Names): Expression {
    const flag = take().text;
    if (depth < MAX_DEPTH && (flag === "!" || flag === "-not")) return negated(primary(depth + 1, names));
    if (depth < MAX_DEPTH && flag === "(") return alternatives(depth + 1, names);
    if (/^-(exec|ok)(dir)?$/.test(flag)) {
      const argv = takeUntil((text) => text === ";" || (text === "+" && peek(-1) === "{}"));
      take();
      return action(flag.endsWith("dir") ? "execdir" : "exec", names, argv);
    }
    if (flag === "-delete") return action("delete", names);
    if (/^-(print0?|ls|printf)$/.test(flag)) return action("print", names, flag === "-printf" ? [take()] : []);
    if (flag === "-prune") return PRUNE;
    if (/^-i?(name|path|wholename|regex)$/.test(flag)) return patternTest(flag, take(), extended);
    const value = flag === "-type" || flag in depths || TESTS_WITH_VALUE.test(flag) ? take() : literal("");
    if (flag === "-type" || (flag === "-xtype" && value.text === "l")) {
      const kinds = value.text.split(",").map((letter) => KINDS[letter]);
      return isKnown(value) ? { answer: ({ kind }) => kinds.includes(kind) } : UNTOLD;
    }
    if (flag === "-empty" || (flag === "-size" && /^0[bck]?$/.test(value.text))) return EMPTY;
    if ((flag === "-mindepth" || flag === "-maxdepth") && /^\d+$/.test(value.text)) depths[flag] = Number(value.text);
    return /^-(a|and|(min|max)?depth|xdev|mount|follow|true|noleaf)$/.test(flag) ? TRUE : UNTOLD;
  }

  function sequence(depth: number, outer: Names): Expression {
    const operands: Expression[] = [];
    for (let names = outer; at < args.length && !/^-or?$/.test(peek()) && (peek() !== ")" || depth === 0); ) {
      operands.push(primary(depth, names));
      names ??= operands.at(-1)?.names;
    }
    return joined("and", operands);
  }

  /** Takes the closing bracket too. */
  function alternatives(depth: number, names: Names): Expression {
    const choices = [sequence(depth, names)];
    while (/^-or?$/.test(take().text)) choices.push(sequence(depth, names));
    return joined("or", choices);
  }

  takeUntil((text) => !/^-[HLPEXdsx]$|^-O\d$/.test(text));
  const [first = literal("."), ...others] = takeUntil((text) => /^-.|^[(!]$/.test(text));
  const written = alternatives(0, undefined);
  const root = actions.length > 0 ? written : joined("and", [written, action("print", written.names)]);
  const narrowed = args.some(({ text }) => NARROWS.test(text) || TESTS_WITH_VALUE.test(text));

  /** The entries that reach any of these actions. */
  function searchFor(wanted: readonly Action[]): Search {
    const visit: Search["visit"] = (entry) => {
      const reached = new Set<Action | "prune">();
      if (entry.depth >= depths["-mindepth"]) root.answer(entry, reached, true);
      const descend = entry.depth < depths["-maxdepth"] && !reached.has("prune");
      return { listed: wanted.some((each) => reached.has(each)), descend };
    };
    return { cwd, roots: [first, ...others], names: namesOfAny(wanted), narrowed, visit };
  }
  return { actions, searchFor };
}

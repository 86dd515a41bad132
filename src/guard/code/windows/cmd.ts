import { posix } from "node:path";
import { TOOL } from "../../shell/invocation.ts";
import { UNKNOWN } from "../../shell/word.ts";
import type { Argument } from "../step.ts";
import type { Session } from "./session.ts";
import { asPath, emit, environmentValue, external, programName, remove, within, withoutRedirects } from "./session.ts";
import { parseStatements, type RawWord } from "./syntax.ts";

const SWITCHES = /^(?:\/\/?[a-z?](?::?-?[a-z]{0,4})?)+$/i;

function expand(session: Session, word: RawWord): Argument {
  const typed = word.map(({ kind, text }) => (kind === "bare" ? text.replace(/\^(.)/g, "$1") : text)).join("");
  const text = typed.replace(/%(\w{2,})%|%~dp0|%%?~?([a-z])\b|%~?(\d)/gi, (_, name, loopName, position) => {
    const { file, args } = session.context;
    if (name) return environmentValue(session, name);
    if (loopName) return session.variables.get(loopName)?.[0]?.text ?? UNKNOWN;
    return position ? (args[position - 1] ?? UNKNOWN) : `${file ? posix.dirname(file) : "."}/`;
  });
  return { text: text.slice(0, 4096) };
}

/** `for /d /r %d in (bin obj) do ...`. */
function forEach(session: Session, words: readonly RawWord[]): void {
  const texts = words.map((word) => expand(session, word).text);
  const keyword = texts.findIndex((text) => /^in$/i.test(text));
  const has = (flag: string) => texts.slice(0, keyword).some((text) => text.toLowerCase() === flag);
  const name = words[keyword - 1]?.[0]?.text.at(-1) ?? "";
  for (const item of has("/f") ? [UNKNOWN] : (texts[keyword + 1] ?? "").split(/[\s,]+/, 8)) {
    session.variables.set(name, [{ text: has("/r") ? `**/${item}` : item }]);
    perform(session, words.slice(keyword + 3), true);
  }
}

/** What follows the test of an `if`. */
function afterTest(session: Session, words: readonly RawWord[]): readonly RawWord[] {
  const texts = words.slice(0, 6).map((word) => expand(session, word).text.toLowerCase());
  const start = texts.findIndex((text) => !["if", "@if", "not", "/i"].includes(text));
  if (["exist", "defined", "errorlevel"].includes(texts[start] ?? "")) return words.slice(start + 2);
  return words.slice(start + (/^(?:==|equ|neq|lss|leq|gtr|geq)$/.test(texts[start + 1] ?? "") ? 3 : 1));
}

function perform(session: Session, stage: readonly RawWord[], isLast: boolean): void {
  const [head, ...rest] = stage;
  if (!head) return;
  session.context.budget.spend("program", 1 + stage.length / 8);
  if (head[0]?.kind === "(") {
    for (const [piece] of stage) if (piece?.kind === "(") session.read("cmd", piece.text);
    return;
  }
  const [, name = "", attached] = /^@?(.*?)((?:\/[a-z])*)$/is.exec(expand(session, head).text) ?? [];
  const program = programName(name);
  if (program === "rem" || name.startsWith(":")) return;
  if (["for", "if", "call"].includes(program)) {
    within(session, stage.length, () => {
      if (program === "for") forEach(session, stage);
      else perform(session, program === "if" ? afterTest(session, stage) : rest, isLast);
    });
    return;
  }

  const words = withoutRedirects(
    session,
    rest,
    ([first]) => (first?.kind === "bare" ? first.text : ""),
    (word) => expand(session, word),
  );
  const args = words.map((word) => expand(session, word));
  const switches = [attached, ...args.map(({ text }) => text).filter((text) => SWITCHES.test(text))]
    .join("")
    .toLowerCase();
  const paths = args.filter(({ text }) => !SWITCHES.test(text)).map((word) => asPath(session, word));
  if (switches.includes("/?")) return;
  switch (program) {
    case "rd":
    case "rmdir":
      if (switches.includes("/s")) remove(session, paths, true);
      return;
    case "del":
    case "erase": {
      // With /s a pattern is looked for in every folder below, and a folder is emptied.
      const below = ({ text, glob }: Argument) => ({
        text: glob ? text.replace(/[^/]*$/, (last) => (last === "*" ? last : `**/${last}`)) : text,
        glob,
      });
      remove(session, switches.includes("/s") ? paths.map(below) : paths, switches.includes("/s"));
      return;
    }
    case "cd":
    case "chdir":
    case "pushd":
      if (paths[0]) session.steps.push({ kind: "cd", path: paths[0].text });
      return;
    case "set": {
      const [variable = "", ...value] = args
        .map(({ text }) => text)
        .join(" ")
        .split("=");
      if (args.length === 0 && isLast) emit(session, "printenv");
      session.variables.set(`env:${variable.toLowerCase()}`, [{ text: value.join("=") }]);
      return;
    }
    case "echo":
      for (const { text } of isLast && words.length === rest.length ? words.flat() : []) {
        for (const [, variable = ""] of text.matchAll(/%(\w+)%/g)) emit(session, "printenv", variable);
      }
      return;
    case "type":
      for (const path of words.length === rest.length ? paths : []) emit(session, TOOL.read, path);
      return;
    case "move":
    case "copy":
      emit(session, program === "move" ? "mv" : "cp", "--", ...paths.slice(0, 2));
      return;
    default: {
      const argv = external(session, program, args);
      if (argv) session.steps.push({ kind: "run", argv });
    }
  }
}

export function readCmd(session: Session, code: string): void {
  within(session, code.length, () => {
    for (const stages of parseStatements("cmd", code)) {
      for (const stage of stages) perform(session, stage, stage === stages.at(-1));
    }
  });
}

import { TOOL } from "../../shell/invocation.ts";
import { textsOf, UNKNOWN } from "../../shell/word.ts";
import { type Argument, argumentOf, type CodeContext, type CodeStep, runStep } from "../step.ts";
import { windowsCode } from "./launch.ts";

/** The state of one reading of PowerShell or cmd text. */
export interface Session {
  context: CodeContext;
  steps: CodeStep[];
  /** By lower-case name. A PowerShell variable may hold a list. */
  variables: Map<string, Argument[]>;
  functions: Map<string, string>;
  /** Writing back a file that was read is an edit, not a loss. */
  filesRead: Set<string>;
  /** Reads more code, of either language, in this session. */
  read(language: "powershell" | "cmd", code: string): void;
}

const FIXED: Readonly<Record<string, string>> = {
  SYSTEMDRIVE: "C:",
  HOMEDRIVE: "C:",
  SYSTEMROOT: "C:/Windows",
  WINDIR: "C:/Windows",
  PROGRAMFILES: "C:/Program Files",
  PROGRAMDATA: "C:/ProgramData",
};
const EQUIVALENTS: Readonly<Record<string, readonly [variable: string, below?: string]>> = {
  USERPROFILE: ["HOME"],
  HOMEPATH: ["HOME"],
  APPDATA: ["HOME", "/AppData/Roaming"],
  LOCALAPPDATA: ["HOME", "/AppData/Local"],
  TEMP: ["TMPDIR"],
  TMP: ["TMPDIR"],
  CD: ["PWD"],
};

/** Reads a nested piece of code of this size. */
export function within<T>({ context: { budget } }: Session, size: number, read: () => T): T {
  budget.spend("word", 4 + size / 2);
  return budget.nest(read);
}

export function environmentValue({ context, variables }: Session, name: string): string {
  const upper = name.toUpperCase();
  const [equivalent, below = ""] = EQUIVALENTS[upper] ?? [upper];
  return variables.get(`env:${name.toLowerCase()}`)?.[0]?.text ?? FIXED[upper] ?? context.variable(equivalent) + below;
}

export function asPath({ context }: Session, { text }: Argument, wildcards = true): Argument {
  const path = text
    .replaceAll("\\", "/")
    .replace(/^\/\/\?\//, "")
    .replace(/^~(?=\/|$)/, () => context.variable("HOME"))
    .replace(/^[a-z]:$/i, "$&/")
    .replace(/(^|\/)\*\.\*$/, "$1*");
  return { text: path, glob: wildcards && /[*?]/.test(path) };
}

export function emit({ steps }: Session, ...argv: (string | Argument)[]): void {
  steps.push(runStep(...argv));
}

export function remove(session: Session, paths: readonly Argument[], recursive: boolean): void {
  if (paths.length > 0)
    session.steps.push({
      kind: "run",
      argv: [{ text: "rm" }, ...(recursive ? [{ text: "-r" }] : []), { text: "--" }].concat(paths.map(argumentOf)),
    });
}

/** Said as `mkfs` on a device, which is what the rules on disks know. */
export function wipeDisk(session: Session, disk: string): void {
  emit(session, "mkfs", `/dev/disk/${disk.replace(/\W/g, "") || "unknown"}`);
}

/** Notes the files that `>` and `>>` write, and gives the other words. */
export function withoutRedirects<T>(
  session: Session,
  words: readonly T[],
  sign: (word: T) => string,
  value: (word: T) => Argument | undefined,
): T[] {
  const rest: T[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as T;
    const operator = /^[\d*]?(>>?)(&\d)?$/.exec(sign(word));
    if (!operator) rest.push(word);
    if (!operator || operator[2]) continue;
    const next = words[++at];
    const target = next && value(next);
    if (!target || /^(?:nul|)$/i.test(target.text) || target.text === UNKNOWN) continue;
    emit(session, operator[1] === ">" ? TOOL.write : TOOL.edit, asPath(session, target));
  }
  return rest;
}

export function programName(word: string): string {
  return (word.split(/[\\/]/).at(-1) ?? "").toLowerCase().replace(/\.(?:exe|cmd|com)$/, "");
}

/** The arguments of a program that is not built in. Undefined if there is nothing more to say of it. */
export function external(session: Session, program: string, args: readonly Argument[]): Argument[] | undefined {
  const texts = textsOf(args);
  const nested = windowsCode(program, texts);
  if (nested) session.read(nested.language, nested.text);
  else if (program === "format" && /^[a-z]:/i.test(texts.find((text) => !text.startsWith("/")) ?? "")) {
    wipeDisk(session, texts.find((text) => !text.startsWith("/")) ?? "");
  } else if (program === "robocopy" && texts.some((text) => /^\/(?:mir|purge)$/i.test(text))) {
    const folders = args.slice(0, 2).map((folder) => `${asPath(session, folder).text}/`);
    if (!texts.some((text) => /^\/l$/i.test(text))) emit(session, "rsync", "-r", "--delete", ...folders);
  } else {
    // A backslash in a sentence or a pattern is not a separator.
    const isPath = (text: string) => /^(?:[a-z]:|\.{1,2}|~|[\w.-]+)\\/i.test(text) || /^\/.*\\/.test(text);
    return [{ text: program }, ...args.map((word) => (isPath(word.text) ? asPath(session, word, false) : word))];
  }
  return undefined;
}

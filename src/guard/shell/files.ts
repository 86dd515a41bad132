import { exists } from "../../state/exists.ts";
import { orUndefined } from "../../text/problem.ts";
import { MAX_COMMAND_BYTES } from "../budget.ts";
import type { Invocation } from "./invocation.ts";
import { nameOf } from "./paths.ts";
import { joinWords, UNKNOWN, type Word } from "./word.ts";

/** Loaded only for a command that runs a script, tests a file or resolves a link. */
const fs = () => process.getBuiltinModule("node:fs");

const statOf = (path: string) => (exists(path) ? orUndefined(() => fs().statSync(path)) : undefined);

/** All that the shell stage asks of the disk. Paths are absolute. */
export const DISK = {
  exists,
  /** Undefined if nothing is there. */
  isFolder: (path: string) => statOf(path)?.isDirectory(),
  /** Where a symbolic link leads in the end. */
  targetOf: (path: string) =>
    orUndefined(() => (fs().lstatSync(path).isSymbolicLink() ? fs().realpathSync(path) : undefined)),
  readScript(path: string): string | undefined {
    const stats = statOf(path);
    // Reading a named pipe or a device could wait for ever.
    if (!stats?.isFile() || stats.size > MAX_COMMAND_BYTES) return undefined;
    const text = orUndefined(() => new TextDecoder().decode(fs().readFileSync(path)));
    return text?.includes("\0") ? undefined : text;
  },
};

export type MayWrite = (program: string) => "nothing" | "what it names" | "anything";

export type Files = ReturnType<typeof createFiles>;

/** The disk as `invocations` would have left it so far, as far as that can be followed. */
export function createFiles(invocations: readonly Invocation[], mayWrite: MayWrite, disk = DISK) {
  const written = new Map<string, Word[]>();
  const texts = new Map<string, string | undefined>();
  const folders = new Map<string, boolean | undefined>();
  const mentioned = new Set<string>();
  let indexed = 0;
  let unpacked = false;

  function mayHaveChanged(path: string): boolean {
    if (path.includes(UNKNOWN) || written.has(path)) return true;
    for (const { program, args } of invocations.slice(indexed)) {
      const writes = mayWrite(program);
      unpacked ||= writes === "anything";
      const names = writes === "nothing" ? [] : args.flatMap(({ text }) => text.split(/[/=]/));
      for (const name of names) mentioned.add(name).add(name.replace(/\.git$/, ""));
    }
    indexed = invocations.length;
    return unpacked || mentioned.has(nameOf(path));
  }

  /** The text that is there now, before the command runs. */
  const readOriginal = (path: string) => texts.getOrInsertComputed(path, disk.readScript);
  /** Whether it is a folder now, whatever earlier programs do. */
  const isFolder = (path: string) => folders.getOrInsertComputed(path, disk.isFolder);

  return {
    readOriginal,
    isFolder,
    read(path: string): Word | undefined {
      const pieces = written.get(path);
      if (pieces) pieces.push(joinWords(pieces.splice(0)));
      const text = pieces ? undefined : readOriginal(path);
      return text === undefined ? pieces?.[0] : { text };
    },
    write(path: string, content: Word, { append = false } = {}): void {
      if (!append) written.set(path, [content]);
      else written.getOrInsertComputed(path, () => [lazily(() => readOriginal(path) ?? "")]).push(content);
    },
    wasWritten: (path: string) => written.has(path),
    /** Nothing is there, and no earlier program may have made it. */
    isMissing: (path: string) => !mayHaveChanged(path) && !disk.exists(path),
    /** Something is there, and no earlier program may have removed it. */
    isThere: (path: string) => !mayHaveChanged(path) && isFolder(path) !== undefined,
    targetOf: disk.targetOf,
  };
}

/** A file's present text, read only if the command goes on to run it. */
export function lazily(read: () => string): Word {
  let text: string | undefined;
  return {
    get text() {
      text ??= read();
      return text;
    },
  };
}

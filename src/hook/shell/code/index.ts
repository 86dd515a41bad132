export type Language = "python" | "javascript" | "ruby" | "perl" | "php" | "powershell" | "cmd";

/** Something that a piece of code does, said in shell terms. Texts may hold UNKNOWN. */
export type CodeStep =
  /** It hands this text to a shell. */
  | { kind: "shell"; text: string }
  /** It starts this program, or does what this program would. The first argument may be one of TOOL. */
  | { kind: "run"; argv: { text: string; glob?: boolean }[] }
  /** It changes its working directory. */
  | { kind: "cd"; path: string };

export interface CodeContext {
  /** The script's own arguments. */
  args: readonly string[];
  /** The script's path, if it is a file. */
  file?: string;
  /** An environment variable's value, or UNKNOWN. HOME, PWD and TMPDIR are known. */
  variable(name: string): string;
}

/** What `code` would delete, overwrite, print or run, in order. */
export function stepsOf(_language: Language, _code: string, _context: CodeContext): CodeStep[] {
  return [];
}

/** The code that `powershell`, `pwsh` or `cmd` would run with these arguments. */
export function windowsCode(
  _program: string,
  _args: readonly string[],
): { language: Language; text: string } | undefined {
  return undefined;
}

import type { Env } from "../config/paths.ts";
import { Problem } from "../text/problem.ts";

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git in `folder`. Unlike the guard's runner it may write, so it serves only what a person asked for. */
export type RunGit = (folder: string, args: string[], input?: Buffer) => GitResult;

/** Variables that would point git at another repository, as they do inside a git hook. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;
const NO_PROGRAMS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

export function gitRunner(callerEnv: Env): RunGit {
  const env = Object.fromEntries(Object.entries(callerEnv).filter(([name]) => !REDIRECTING.test(name)));
  return (folder, args, input) => {
    const git = Bun.which("git", { PATH: env.PATH });
    if (!git) throw new Problem("git is not on PATH");
    const argv = [git, "-C", folder, "--literal-pathspecs", ...NO_PROGRAMS, ...args];
    const { success, stdout, stderr } = Bun.spawnSync(argv, { env, stdin: input ?? "ignore" });
    return { ok: success, stdout: stdout.toString().replace(/\n$/, ""), stderr: stderr.toString().trim() };
  };
}

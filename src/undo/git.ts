import type { Env } from "../config/paths.ts";
import { gitOptions, requireGit, withoutGitLocation } from "../state/git.ts";

interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git in `folder`. Unlike the guard's runner it may write, so it serves only what a person asked for. */
export type RunGit = (folder: string, args: string[], input?: Buffer) => GitResult;

export function gitRunner(callerEnv: Env): RunGit {
  const env = withoutGitLocation(callerEnv);
  return (folder, args, input) => {
    const argv = [requireGit(env), "-C", folder, "--literal-pathspecs", ...gitOptions(), ...args];
    const { success, stdout, stderr } = Bun.spawnSync(argv, { env, stdin: input ?? "ignore" });
    return { ok: success, stdout: stdout.toString().replace(/\n$/, ""), stderr: stderr.toString().trim() };
  };
}

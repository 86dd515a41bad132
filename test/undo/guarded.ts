import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";

/** A sandbox whose user has undo on. */
export function guarded(hooks = {}, settings = {}) {
  const box = sandbox();
  box.userSettings({ hooks: { undo: true, ...hooks }, ...settings });
  const shell = (command) => execFileSync("sh", ["-c", command], { cwd: box.project, env: box.env, stdio: "pipe" });
  return {
    ...box,
    shell,
    store: join(box.home, ".vibeflow/undo"),
    /** Puts the command to the hook and then really runs it, in the sandbox. */
    async run(command) {
      const answer = await box.hook(command);
      shell(command);
      return answer;
    },
    undo: (...args) => box.vf(["undo", ...args]),
    copies: async () => JSON.parse((await box.vf(["undo", "list", "--json"])).stdout).copies,
  };
}

import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../../compile.ts";
import { type Bench, interleave, ratio, type Subject, type Suite, writeTree } from "../measure.ts";

/** Does a unit's work and passes a review in no time. Its worktree's name is the unit's. */
const ENGINE = `#!/bin/sh
case $* in *acceptEdits*) echo work > "\${PWD##*/}.txt";; esac
echo COVERED
`;

/** A whole run of `size` units, each checked, reviewed and merged. */
function run({ place }: Bench, size: number): Subject {
  const { home, cwd, env: base } = place({ "bin/claude": ENGINE, "project/README.md": "start\n" });
  chmodSync(join(home, "bin/claude"), 0o755);
  const env = { ...base, PATH: `${join(home, "bin")}:${base.PATH}` };
  const git = (...args: string[]) =>
    Bun.spawnSync(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd, env });
  const work_units = Array.from({ length: size }, (_, index) => ({
    name: `unit-${index}`,
    depends_on: index % 5 === 4 ? [`unit-${index - 4}`] : [],
  }));
  return {
    argv: [BINARY, "orchestrate", "--yes", "--json", "--engine", "claude"],
    cwd,
    env,
    before() {
      rmSync(join(cwd, ".git"), { recursive: true, force: true });
      git("init");
      git("add", "README.md");
      git("commit", "-m", "Start");
      writeTree(cwd, {
        ".vibeflow/SETTINGS.json": { workflow: { checks: ["true"] } },
        ".vibeflow/WORKFLOW_STATE.json": { goal: "Many files", work_units },
      });
    },
    accept: (code) => code === 0 && Number(git("rev-list", "--count", "HEAD..vf/task").stdout) === size,
  };
}

export const suite: Suite = async (bench) => {
  const { ten, hundred } = await interleave({ ten: run(bench, 10), hundred: run(bench, 100) }, 3);
  return [
    ratio("a run of 100 units against one of 10", hundred, ten, { atMost: 12 }),
    { name: "vf's own time for a unit", value: hundred.ms / 100, unit: "ms" },
  ];
};

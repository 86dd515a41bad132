import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox, writeFiles } from "./sandbox.ts";

const WORK = 'echo "$unit" > "$unit.txt"';
const REVIEW = "echo COVERED";

/**
 * A sandbox whose project has one commit, with stand-in engines on its PATH.
 *
 * A stand-in runs the shell text `work` or `review`, as its prompt asks. That text has `$unit` (the start of the unit's
 * name or of the goal), `$prompt` (a file), `$try` (1 for the first call of this kind about this unit) and `$HOME`.
 */
export function workshop(files = { "README.md": "start\n" }) {
  const box = sandbox();
  const log = join(box.root, "calls");
  const prompts = join(box.root, "prompts");
  writeFiles(box.root, { calls: "", "prompts/.keep": "" });
  if (files) box.commit(files);

  /** Puts a shell script on the PATH. */
  function program(name, script) {
    writeFileSync(join(box.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  function engine(name, { work = WORK, review = REVIEW, probe = "echo 1.2.3" } = {}) {
    const script = `case $1 in --version|auth|login) echo "${name} probe" >> ${log}; ${probe}; exit;; esac
prompt=$(mktemp ${prompts}/XXXXXX); cat > "$prompt"
role=review; head -n 1 "$prompt" | grep -q '^Carry out' && role=work
unit=$(grep -m 1 -A 1 -E '^(Your unit|Goal):$' "$prompt" | sed -n '2s/[^a-zA-Z0-9-].*//; 2p')
echo "${name} $role $unit $prompt" >> ${log}
try=$(grep -c " $role $unit /" ${log})
if [ $role = work ]; then\n${work}\nelse\n${review}\nfi
`;
    program(name, script);
    if (name === "bridge") box.env.VIBEFLOW_AI = "bridge";
    if (name === "gemini") box.env.GEMINI_API_KEY = "stand-in";
  }

  /** Every start of a stand-in, in order; with `role`, only those of that kind. */
  function starts(role?) {
    const lines = readFileSync(log, "utf8").split("\n").filter(Boolean);
    return lines
      .map((line) => line.split(" "))
      .filter((words) => !role || words[1] === role)
      .map(([engine, role, unit, file]) => ({ engine, role, unit, prompt: file && readFileSync(file, "utf8") }));
  }

  const stateFile = join(box.project, ".vibeflow/WORKFLOW_STATE.json");
  const state = () => JSON.parse(readFileSync(stateFile, "utf8"));
  return {
    ...box,
    program,
    engine,
    starts,
    stateFile,
    state,
    unit: (name) => state().work_units.find((unit) => unit.name === name),
    /** Writes a state file with these units; a text is a unit's name. Its run's branch is `vf/job`. */
    plan(...units) {
      const work_units = units.map((unit) => (typeof unit === "string" ? { name: unit } : unit));
      writeFiles(box.project, { [stateFile]: { task_id: "job", goal: "Everything", work_units } });
    },
    /** Runs vf with `--json`, and gives the result as `json`. */
    async json(args, options?) {
      const result = await box.vf([...args, "--json"], options);
      return { ...result, json: result.stdout ? JSON.parse(result.stdout) : undefined };
    },
    /** The subjects of the commits on the run's branch, oldest first. */
    merged: () => box.git("log", "--reverse", "--format=%s", "main..vf/job").split("\n").filter(Boolean),
    /** What is left of the run's worktrees. */
    leftovers() {
      const folder = join(box.project, ".vibeflow/running");
      const folders = existsSync(folder) ? readdirSync(folder).filter((name) => name !== ".gitignore") : [];
      return [...folders, ...box.git("worktree", "list").split("\n").slice(1)];
    },
  };
}

/** Shell text that waits for a command to succeed, and fails the stand-in if it has not in 40 seconds. */
export function waitUntil(command) {
  return `n=0; until ${command} 2>/dev/null; do [ $((n += 1)) -lt 800 ] || exit 1; sleep 0.05; done`;
}

/** Whether the process is running, which one that is dead but not yet reaped is not. */
export function isAlive(pid) {
  const { stdout } = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid).trim()]);
  return /^\s*[^Z\s]/.test(stdout.toString());
}

import { initState } from "../../workflow/state/edit.ts";
import { statePath } from "../../workflow/state/file.ts";
import { repeated } from "../arguments.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

const ARGS = {
  goal: { type: "string", required: true, valueHint: "text", description: "What the work is to achieve" },
  criterion: {
    type: "string",
    valueHint: "text",
    description: "Something that holds once the goal is met; repeatable",
  },
  force: { type: "boolean", description: "Replace the present goal and its units" },
  ...JSON_FLAG,
} as const;

export const init = command({
  description: "Record a goal for `vf orchestrate` and `vf verify --goal-eval`",
  args: ARGS,
  async run({ goal, force, json }, rawArgs): Promise<ExitCode> {
    const settings = await currentSettings();
    const state = await initState(settings, { goal, force, criteria: repeated(ARGS, rawArgs, "criterion") });
    if (json) printJson(state);
    else print(`Recorded the goal in ${statePath(settings)}\nNext: vf unit add NAME --spec TEXT, then vf orchestrate`);
    return 0;
  },
});

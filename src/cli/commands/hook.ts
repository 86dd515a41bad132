import { command } from "../command.ts";

/** Only the help text: main.ts starts the hook itself, without loading the command line's libraries. */
export const hook = command({
  description: "Judge one tool call, read as JSON from stdin; the hosts run this once vf is installed",
  args: {
    deadline: {
      type: "string",
      valueHint: "SECONDS",
      default: "9",
      description: "Answer within this time of starting",
    },
  },
});

import { resolve } from "node:path";
import { didYouMean } from "../../text/nearest.ts";
import { count } from "../../text/phrases.ts";
import { Problem } from "../../text/problem.ts";
import { listCopies, namesCopy } from "../../undo/copies.ts";
import { blockedIn, changesAnything, planLatest, type Restoration, restoreCopy } from "../../undo/restore.ts";
import { openStore } from "../../undo/store.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../command.ts";
import { atTerminal, confirm } from "../input.ts";
import { inform, print, printJson, warn } from "../output.ts";
import { hintIfOff, printCopy, printSteps } from "./undo/report.ts";

const STEPS_SHOWN = 30;

function report(restoration: Restoration, json: boolean | undefined): ExitCode {
  if (json) printJson(restoration);
  else {
    printCopy(restoration.copy);
    printSteps(restoration, STEPS_SHOWN);
  }
  return blockedIn(restoration).length > 0 ? 1 : 0;
}

function printOutcome(done: Restoration): void {
  const blocked = blockedIn(done).length;
  print();
  print(blocked > 0 ? `${count(blocked, "item")} could not be restored.` : "Restored.");
  if (done.backup) print(`To take this back: vf undo ${done.backup}`);
}

const SUBCOMMANDS = {
  list: async () => (await import("./undo/list.ts")).list,
  show: async () => (await import("./undo/show.ts")).show,
  prune: async () => (await import("./undo/prune.ts")).prune,
};

export const undo = command({
  description: "Bring back what a command destroyed: vf undo [ID] [PATH...], by default the project's latest copy",
  variadic: true,
  args: {
    "dry-run": { type: "boolean", description: "Say what would change, and change nothing" },
    yes: { type: "boolean", alias: "y", description: "Do not ask first" },
    ...JSON_FLAG,
  },
  subCommands: SUBCOMMANDS,
  async run(args) {
    const settings = await currentSettings();
    const store = openStore(settings);
    const [first] = args._;
    const id = first && namesCopy(store, first) ? first : undefined;
    const options = { env: settings.env, paths: args._.slice(id ? 1 : 0).map((path) => resolve(path)) };

    if (!id) listCopies(store).problems.forEach(warn);
    const plan = id
      ? restoreCopy(store, id, { ...options, dryRun: true })
      : planLatest(store, settings.projectRoot, options);
    if (!plan) {
      const subject = first ? `for ${args._.join(" ")}` : "in this project";
      const hint = first ? didYouMean(first, Object.keys(SUBCOMMANDS)) : "";
      warn(`no copy has anything to bring back ${subject}${hint || "."} See: vf undo list --all`);
      hintIfOff(settings);
      if (args.json) printJson({ copy: null, files: [], git: [] });
      return 1;
    }
    if (args["dry-run"] || !changesAnything(plan)) return report(plan, args.json);

    if (!args.yes) {
      report(plan, args.json);
      if (args.json || !atTerminal()) throw new Problem("nothing was changed; add --yes to restore this");
      if (!(await confirm("Restore this?"))) {
        inform("Nothing was changed.");
        return 1;
      }
    }
    const done = restoreCopy(store, plan.copy.id, options);
    const code = report(done, args.json);
    if (!args.json) printOutcome(done);
    return code;
  },
});

import { count, sizeOf } from "../../../text/phrases.ts";
import { findSlot } from "../../../undo/copies.ts";
import { pruneCopies } from "../../../undo/retention.ts";
import { openStore } from "../../../undo/store.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../../command.ts";
import { print, printJson } from "../../output.ts";

export const prune = command({
  description: "Remove the copies that are past the age or size limit, or those named: vf undo prune [ID...]",
  variadic: true,
  args: {
    all: { type: "boolean", description: "Remove every copy, of every project" },
    "dry-run": { type: "boolean", description: "Say what would go, and remove nothing" },
    ...JSON_FLAG,
  },
  async run(args): Promise<ExitCode> {
    const store = openStore(await currentSettings());
    const ids = args._.map((id) => findSlot(store, id).id);
    const choose = args.all || ids.length > 0 ? (id: string) => args.all || ids.includes(id) : undefined;
    const pruned = pruneCopies(store, { choose, dryRun: args["dry-run"] });
    const copies = (amount: number, bytes: number) => `${count(amount, "copy", "copies")} (${sizeOf(bytes)})`;
    const verb = args["dry-run"] ? "Would remove" : "Removed";
    if (args.json) printJson(pruned);
    else
      print(
        `${verb} ${copies(pruned.removed.length, pruned.freedBytes)}, leaving ${copies(pruned.kept, pruned.keptBytes)}.`,
      );
    return 0;
  },
});

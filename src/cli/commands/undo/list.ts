import { sizeOf } from "../../../text/phrases.ts";
import { oneLine } from "../../../text/printable.ts";
import { listCopies } from "../../../undo/copies.ts";
import { openStore } from "../../../undo/store.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../../command.ts";
import { print, printJson, printTable, warn } from "../../output.ts";
import { contentsOf, hintIfOff, timeOf } from "./report.ts";

export const list = command({
  description: "List this project's copies, newest first",
  args: { all: { type: "boolean", description: "Every project's copies" }, ...JSON_FLAG },
  async run({ all, json }): Promise<ExitCode> {
    const settings = await currentSettings();
    const listing = listCopies(openStore(settings), all ? undefined : settings.projectRoot);
    listing.problems.forEach(warn);
    if (json) printJson(listing);
    else if (listing.copies.length === 0) {
      print(all ? "No copies." : "No copies in this project. For the others: vf undo list --all");
      hintIfOff(settings);
    } else {
      const rows = listing.copies.map((copy) => [
        copy.id,
        timeOf(copy),
        contentsOf(copy),
        sizeOf(copy.bytes),
        ...(all ? [oneLine(copy.project)] : []),
        oneLine(copy.command, 80),
      ]);
      printTable([["ID", "MADE", "HOLDS", "SIZE", ...(all ? ["PROJECT"] : []), "BEFORE"], ...rows]);
    }
    return 0;
  },
});

import { count } from "../../text/phrases.ts";
import { oneLine } from "../../text/printable.ts";
import type { RunEvent } from "./run.ts";

export function headline(text: string, width = 160): string {
  return oneLine(text.trim().replace(/\s+/g, " "), width);
}

export function lineFor(event: RunEvent): string {
  switch (event.kind) {
    case "start": {
      const open = event.units.filter(({ status }) => status !== "done").length;
      return `${open} of ${count(event.units.length, "unit")} to do, with ${event.engine}, on the branch ${event.branch}`;
    }
    case "unit":
      return `${oneLine(event.unit, 60)}: ${event.phase}${event.detail ? ` (${headline(event.detail)})` : ""}`;
    case "decision":
      return oneLine(event.summary);
    case "goal":
      return "checking the goal";
  }
}

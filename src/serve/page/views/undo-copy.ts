import { listOf, sizeOf } from "../../../text/phrases.ts";
import { oneLine } from "../../../text/printable.ts";
import { messageOf } from "../../../text/problem.ts";
import type { Copy } from "../../../undo/copies.ts";
import type { Restoration } from "../../../undo/restore.ts";
import type { CopyDetails, Diff } from "../../../undo/show.ts";
import { call } from "../client.ts";
import { type Child, fill, h } from "../dom.ts";
import { amount, shortPath } from "../format.ts";
import {
  action,
  badge,
  code,
  commandParts,
  facts,
  muted,
  notice,
  outcomeArea,
  problem,
  row,
  timeOf,
} from "../parts.ts";

const STEPS_SHOWN = 100;
const DIFF_LINES_SHOWN = 400;
const LINE_CLASSES: Record<string, string> = { "+": "good", "-": "bad", "@": "quiet" };

const relativeTo = ({ project }: Copy, path: string) => oneLine(shortPath(path, project, ".").replace(/^\.\//, ""));

/** Whatever would change, with what is blocked first. */
function stepsOf({ copy, files, git }: Restoration) {
  const steps = [
    ...git.map(({ action, what, detail }) => ({ action, what, why: detail })),
    ...files.map(({ action, path, type, reason }) => ({
      action,
      what: relativeTo(copy, path) + (type === "folder" ? "/" : ""),
      why: reason,
    })),
  ];
  const isBlocked = ({ action }: { action: string }) => Number(action === "blocked");
  return steps.filter(({ action }) => action !== "same").sort((a, b) => isBlocked(b) - isBlocked(a));
}

function stepList(steps: ReturnType<typeof stepsOf>): Child {
  const items = steps.slice(0, STEPS_SHOWN).map(({ action, what, why }) => {
    const tone = action === "blocked" ? "bad" : action === "replace" || action === "remove" ? "warn" : "good";
    return h("li", {}, badge(tone, action), h("span", {}, code(what), " ", muted(why)));
  });
  const rest = steps.length - items.length;
  return [h("ul", { class: "steps" }, items), rest > 0 && muted(`and ${amount(rest, "more", "more")}`)];
}

function diffOf(copy: Copy, diff: Diff): Child {
  const path = relativeTo(copy, diff.path);
  if ("omitted" in diff) return h("p", {}, muted(`No diff for ${path}: ${diff.omitted}.`));
  if (!diff.hunks) return undefined;
  const lines = diff.hunks.trimEnd().split(/\r?\n/);
  const shown = lines.slice(0, DIFF_LINES_SHOWN).map((line) => h("span", { class: LINE_CLASSES[line[0] ?? ""] }, line));
  return h(
    "details",
    { class: "fold" },
    h("summary", {}, "Diff of ", code(path)),
    h("pre", { class: "diff", tabindex: 0 }, shown),
    lines.length > shown.length && muted("For the rest: ", code(`vf undo show ${copy.id}`)),
  );
}

function restored(done: Restoration): Child {
  const blocked = stepsOf(done).filter(({ action }) => action === "blocked");
  const wayBack = done.backup && [
    " To take this back, restore ",
    h("a", { href: `#undo/${done.backup}` }, done.backup),
    ".",
  ];
  if (blocked.length === 0) return notice("good", "Restored.", wayBack);
  return [notice("bad", `${amount(blocked.length, "item")} could not be restored.`, wayBack), stepList(blocked)];
}

function planOf(details: CopyDetails, home: string | undefined, restore: HTMLElement): Child {
  const { copy, diffs, missed } = details;
  const steps = stepsOf(details);
  const isPossible = steps.some(({ action }) => action !== "blocked");
  return [
    !copy.whole && problem(`this copy is partial: ${copy.shortfalls.join("; ")}`, "warn"),
    facts({
      Project: shortPath(copy.project, home),
      "A restore": steps.length > 0 ? stepList(steps) : "would change nothing: all in this copy is as it was.",
      "Not copied": listOf(
        missed.map((path) => relativeTo(copy, path)),
        20,
      ),
      Contents: diffs.length > 0 && diffs.map((diff) => diffOf(copy, diff)),
    }),
    isPossible && h("div", { class: "bar" }, restore, muted("Whatever it overwrites is copied first.")),
  ];
}

/** Each unfolding compares the copy with the disk anew, and only then is there a button to restore it. */
export function copyRow(copy: Copy, home: string | undefined): HTMLDetailsElement {
  const { id, files, refs, whole, command } = copy;
  const plan = h("div", { class: "stack" });
  const outcome = outcomeArea();

  async function compare(): Promise<void> {
    const details = call("GET /api/undo/copy", { id });
    fill(plan, await details.then((found) => planOf(found, home, restore)).catch((error) => problem(messageOf(error))));
  }
  const restore = action(
    "Restore",
    outcome,
    async () => {
      const done = await call("POST /api/undo/restore", { id });
      element.querySelector("summary")?.focus();
      await compare();
      return restored(done);
    },
    "primary",
  );

  const holds = [
    (files > 0 || refs === 0) && amount(files, "file"),
    refs > 0 && amount(refs, "ref"),
    sizeOf(copy.bytes),
  ];
  const shown = commandParts(command);
  const element = row(
    {
      lead: timeOf(copy.savedAt),
      status: badge(whole ? "good" : "warn", whole ? "whole" : "partial"),
      title: shown.title,
      subtitle: `${holds.filter(Boolean).join(", ")} · ${shortPath(copy.project, home)}`,
      aside: code(id),
    },
    shown.whole,
    plan,
    outcome,
  );
  element.addEventListener("toggle", () => {
    fill(outcome);
    fill(plan, element.open && muted("Comparing it with the disk…"));
    if (element.open) void compare();
  });
  return element;
}

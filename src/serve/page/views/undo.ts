import type { Listing } from "../../../undo/copies.ts";
import { call } from "../client.ts";
import { type Child, h, region } from "../dom.ts";
import { checkbox, empty, problem, rows } from "../parts.ts";
import type { Project, View, ViewContext } from "../view.ts";
import { copyRow } from "./undo-copy.ts";

const UNDO_OFF = "No copies are being made: hooks.undo is off. `vf install` switches it on.";

export function undoView({ target, refresh }: ViewContext): View {
  const all = checkbox("All projects", refresh);
  // A decision can link to the copy of any project.
  all.input.checked = target !== undefined;
  /** A row is made once, so that it stays unfolded when the list changes. */
  const made = new Map<string, HTMLDetailsElement>();
  let wanted = target;

  function draw({ copies, problems, undo, home }: Listing & Pick<Project, "undo" | "home">): Child {
    for (const copy of copies) if (!made.has(copy.id)) made.set(copy.id, copyRow(copy, home));
    const isGone = target !== undefined && !made.has(target);
    const advice = undo ? "Before an agent's command destroys unsaved files, vf copies them here." : UNDO_OFF;
    return [
      isGone && problem(`there is no copy ${target}; it may have expired`, "warn"),
      problems.map((text) => problem(text, "warn")),
      copies.length === 0
        ? empty("Nothing to undo", advice)
        : [!undo && problem(UNDO_OFF, "warn"), rows(copies.map(({ id }) => made.get(id)))],
    ];
  }

  const list = region(draw);
  const heading = h("header", { class: "bar heading" }, h("h2", {}, "Copies made before a command"), all.label);
  return {
    element: h("div", { class: "stack" }, heading, list.element),
    async refresh({ undo, home }) {
      const everywhere = all.input.checked;
      const listing = await call("GET /api/undo", { all: everywhere });
      if (everywhere !== all.input.checked) return;
      list.show({ ...listing, undo, home });
      const linked = made.get(wanted ?? "");
      if (linked) linked.open = true;
      linked?.querySelector("summary")?.focus();
      wanted = undefined;
    },
  };
}

import type { CallSite, Typesafe } from "../../../config/typesafe.ts";
import { listOf } from "../../../text/phrases.ts";
import { call } from "../client.ts";
import { type Child, h } from "../dom.ts";
import { shortPath } from "../format.ts";
import { card, checkbox, muted, notice, outcomeArea, perform, problem } from "../parts.ts";
import type { Project } from "../view.ts";

const SITES: Record<CallSite, string> = {
  risk: "rates a shell command before it runs",
  reviewer: "scores a diff before the engine reviews it",
  goalCoverage: "scores a diff against the goal",
  planner: "suggests an engine for a unit",
};

type Value = boolean | number;

interface Field {
  input: HTMLInputElement;
  label: HTMLElement;
  read(settings: Typesafe): Value;
  write(change: { callSites?: object }, value: Value): void;
}

function toggle(key: "enabled" | "redactSecrets", label: Child): Field {
  return { ...checkbox(label), read: (all) => all[key], write: (all, value) => Object.assign(all, { [key]: value }) };
}

function siteToggle(site: CallSite): Field {
  return {
    ...checkbox([site, " ", muted(SITES[site])]),
    read: (all) => all.callSites[site],
    write: (all, value) => Object.assign(all, { callSites: { ...all.callSites, [site]: value } }),
  };
}

function threshold(key: "runAtConfidence" | "acceptAtConfidence", name: string, meaning: string): Field {
  const input = h("input", { type: "number", min: 0, max: 1, step: "any", required: true });
  const label = h("label", { class: "check" }, input, h("span", {}, name, muted(`: ${meaning}`)));
  return { input, label, read: (all) => all[key], write: (all, value) => Object.assign(all, { [key]: value }) };
}

const typedIn = ({ input }: Field): Value => (input.type === "checkbox" ? input.checked : input.valueAsNumber);

/** Saves only what was edited, so that values from the user's own file are not copied into the project's. */
export function judgeForm(onSaved: () => Promise<void>) {
  const groups = {
    Judge: [toggle("enabled", "Switched on"), toggle("redactSecrets", "Mask recognisable secrets before sending")],
    "Confidence thresholds": [
      threshold("runAtConfidence", "run", "an answer less sure than this is not used"),
      threshold("acceptAtConfidence", "accept", "a rejection this sure fails a check at once"),
    ],
    "Call sites": (Object.keys(SITES) as CallSite[]).map(siteToggle),
  };
  const fields = Object.values(groups).flat();
  const shown = new Map<Field, Value>();
  const isEdited = (field: Field) => shown.has(field) && typedIn(field) !== shown.get(field);
  let project: Project | undefined;

  /** Follows the settings files, except in a field that is being edited. */
  function show(settings: Typesafe, current: Project | undefined): void {
    project = current;
    for (const field of fields) {
      const value = field.read(settings);
      if (isEdited(field) || shown.get(field) === value) continue;
      if (typeof value === "boolean") field.input.checked = value;
      else field.input.valueAsNumber = value;
      shown.set(field, value);
    }
  }

  async function save(): Promise<Child> {
    const edited = fields.filter(isEdited);
    if (edited.length === 0) return notice("quiet", "Nothing was changed.");
    const typesafe = {};
    for (const field of edited) field.write(typesafe, typedIn(field));
    const { path, overruled, settings } = await call("POST /api/settings", { typesafe });
    for (const field of edited) shown.delete(field);
    show(settings, project);
    await onSaved();
    const saved = `Saved in ${shortPath(path, project?.home)}`;
    if (overruled.length === 0) return notice("good", `${saved}.`);
    return problem(`${saved}, but your own settings overrule ${listOf(overruled)}`, "warn");
  }

  const outcome = outcomeArea();
  const button = h("button", { type: "submit", class: "primary" }, "Save");
  const submit = (event: Event) => {
    event.preventDefault();
    void perform(button, outcome, save);
  };
  const fieldsets = Object.entries(groups).map(([legend, members]) =>
    h(
      "fieldset",
      {},
      h("legend", {}, legend),
      members.map(({ label }) => label),
    ),
  );
  const form = h("form", { class: "stack", onsubmit: submit }, fieldsets, h("div", { class: "bar" }, button), outcome);
  return { element: card("Settings", muted("for this project"), form), show };
}

import { messageOf } from "../../text/problem.ts";
import { adoptToken, call, Forbidden } from "./client.ts";
import { fill, h, region } from "./dom.ts";
import { shortPath } from "./format.ts";
import { listenForKeys } from "./keyboard.ts";
import { empty, problem } from "./parts.ts";
import type { View, ViewContext } from "./view.ts";
import { brainView } from "./views/brain.ts";
import { decisionsView } from "./views/decisions.ts";
import { judgeView } from "./views/judge.ts";
import { runView } from "./views/run.ts";
import { undoView } from "./views/undo.ts";

const POLL_MS = 1000;

const tab = (name: string, open: (context: ViewContext) => View) => ({
  name,
  open,
  link: h("a", { href: `#${name.toLowerCase()}` }, name),
});
const HOME = tab("Decisions", decisionsView);
const TABS = [HOME, tab("Judge", judgeView), tab("Brain", brainView), tab("Run", runView), tab("Undo", undoView)];
const links = TABS.map(({ link }) => link);

const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]");
const place = region((repo: string) => repo, { class: "place" });
const settingsProblems = region((problems: string[]) => problems.map((text) => problem(text, "warn")));
const failure = region((text: string | undefined) => text && problem(text), { class: "stack", role: "alert" });
const content = h("div");
const locked = empty(
  "Open the link that vf printed",
  "This page needs the token in the link that `vf serve` prints. Each start of it makes a new one.",
);

let view: View;

async function refresh(): Promise<void> {
  const current = view;
  let fault: unknown;
  try {
    const project = await call("GET /api/project", {});
    place.show(shortPath(project.repo, project.home));
    settingsProblems.show(project.problems);
    await current.refresh(project);
  } catch (error) {
    fault = error;
  }
  if (current !== view) return;
  const shown = fault instanceof Forbidden ? locked : view.element;
  if (!shown.isConnected) fill(content, shown);
  failure.show(fault && shown !== locked ? messageOf(fault) : undefined);
}

function navigate(): void {
  adoptToken();
  const [hash, target] = location.hash.split("/");
  const chosen = TABS.find(({ link }) => link.hash === hash) ?? HOME;
  for (const link of links) link.ariaCurrent = link === chosen.link ? "page" : null;
  document.title = `${chosen.name} · vf Control Center`;
  view = chosen.open({ target, refresh });
  fill(content, view.element);
  void refresh();
}

/** A hidden tab asks for nothing, and catches up when it is looked at. */
async function poll(): Promise<void> {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

document.body.append(
  h(
    "header",
    { class: "top" },
    h("h1", {}, h("img", { src: icon?.href, alt: "", width: 20, height: 20 }), "vf ", h("span", {}, "Control Center")),
    h("nav", { "aria-label": "Sections" }, links),
    place.element,
  ),
  h("main", { class: "stack" }, failure.element, settingsProblems.element, content),
  h("footer", {}, listenForKeys(links)),
);
addEventListener("hashchange", navigate);
navigate();
setTimeout(poll, POLL_MS);

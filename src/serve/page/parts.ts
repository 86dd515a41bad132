import { oneLine } from "../../text/printable.ts";
import { messageOf } from "../../text/problem.ts";
import { type Child, fill, h } from "./dom.ts";
import { dated, moment, sentence } from "./format.ts";

/** The page's colours, by meaning. A colour never stands without a word. */
export type Tone = "quiet" | "good" | "warn" | "ask" | "bad";

const TITLE_LENGTH = 160;

export const badge = (tone: Tone, text: string) => h("span", { class: `badge ${tone}` }, text);
export const code = (text: string) => h("code", {}, text);
export const muted = (...children: Child[]) => h("span", { class: "muted" }, children);
export const timeOf = (time: string | number) => h("time", { title: dated(time) }, moment(time));

/** Text that may be long: it scrolls, by keyboard too. */
export const block = (text: string) => h("pre", { tabindex: 0 }, text);

/** A command as a row's title, and in full for the row's body if the title is not all of it. */
export function commandParts(command: string): { title: HTMLElement; whole: Child } {
  const line = oneLine(command, TITLE_LENGTH);
  return { title: code(line), whole: line !== command && block(command) };
}

/** A sentence of vf's own, with what it puts in backticks set as code. */
export function prose(text: string): Child {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? code(part) : part));
}

export function notice(tone: Tone, ...children: Child[]): HTMLElement {
  return h("p", { class: `notice ${tone}` }, children);
}

export const problem = (text: string, tone: Tone = "bad") => notice(tone, prose(sentence(text)));

export function card(title: string, aside: Child, ...children: Child[]): HTMLElement {
  return h("section", { class: "card stack" }, h("header", { class: "bar" }, h("h2", {}, title), aside), children);
}

/** What to say where there is nothing to show: why, and what to do next. */
export function empty(title: string, advice: string, ...more: Child[]): HTMLElement {
  return h("div", { class: "card empty" }, h("h2", {}, title), h("p", {}, prose(advice)), more);
}

/** Labelled values. Those without a value are left out. */
export function facts(entries: Record<string, Child>): HTMLElement {
  const given = Object.entries(entries).filter(([, value]) => value);
  return h(
    "dl",
    {},
    given.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]),
  );
}

interface RowParts {
  id?: string;
  lead: Child;
  status: Child;
  title: Child;
  subtitle?: Child;
  aside?: Child;
}

/** One line of a list, which unfolds to `body`. */
export function row({ id, lead, status, title, subtitle, aside }: RowParts, ...body: Child[]): HTMLDetailsElement {
  const cell = (name: string, content: Child) => content && h("span", { class: name }, content);
  const cells = Object.entries({ lead, status, title, aside, subtitle }).map(([name, content]) => cell(name, content));
  return h("details", { class: "row" }, h("summary", { id }, cells), h("div", { class: "stack" }, body));
}

export const rows = (...children: Child[]) => h("div", { class: "rows" }, children);

/** Where the outcome of an action is put, and announced to a screen reader. */
export const outcomeArea = () => h("div", { class: "stack outcome", role: "status" });

/** Runs `work` once at a time, and puts what it gives, or why it failed, in `outcome`. `button` keeps the focus. */
export async function perform(button: HTMLElement, outcome: HTMLElement, work: () => Promise<Child>): Promise<void> {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  fill(outcome);
  fill(outcome, await work().catch((error) => problem(messageOf(error))));
  button.ariaDisabled = null;
}

export function action(label: string, outcome: HTMLElement, work: () => Promise<Child>, style?: "primary") {
  const button = h("button", { type: "button", class: style, onclick: () => perform(button, outcome, work) }, label);
  return button;
}

export function checkbox(label: Child, onchange?: () => void) {
  const input = h("input", { type: "checkbox", onchange });
  return { input, label: h("label", { class: "check" }, input, h("span", {}, label)) };
}

import { h } from "./dom.ts";

function moveBy(step: number): void {
  const stops = [...document.querySelectorAll<HTMLElement>(".row > summary")];
  const current = stops.findIndex((stop) => stop.parentElement?.contains(document.activeElement));
  stops[current < 0 ? 0 : current + step]?.focus();
}

const isTyping = ({ target }: Event) =>
  target instanceof Element && target.matches("input:not([type=checkbox]), select");

/** Shortcuts on top of Tab, Enter and Space, which reach everything. Gives the line that explains them. */
export function listenForKeys(tabs: readonly HTMLElement[]): HTMLElement {
  const keys = new Map<string, () => void>([
    ...tabs.map((tab, index) => [`${index + 1}`, () => tab.click()] as const),
    ["j", () => moveBy(1)],
    ["k", () => moveBy(-1)],
    ["/", () => document.querySelector<HTMLElement>("input[type=search]")?.focus()],
  ]);
  document.addEventListener("keydown", (event) => {
    if (isTyping(event)) {
      if (event.key === "Enter" && event.target instanceof Element && event.target.matches("[type=search]")) moveBy(1);
      return;
    }
    const act = keys.get(event.key);
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  const hint = (meaning: string, ...names: string[]) =>
    h(
      "span",
      {},
      names.map((name) => h("kbd", {}, name)),
      meaning,
    );
  return h(
    "p",
    { class: "keys" },
    hint("tabs", `1–${tabs.length}`),
    hint("move", "j", "k"),
    hint("unfold", "Enter"),
    hint("search", "/"),
  );
}

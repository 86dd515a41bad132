import { printable } from "../../text/printable.ts";

export type Child = Node | string | false | null | undefined | readonly Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** A string becomes a text node and nothing else, with the characters that hide or reorder text spelled out. */
function nodesOf(child: Child): (Node | string)[] {
  if (!child) return [];
  if (typeof child === "string") return [printable(child)];
  return child instanceof Node ? [child] : child.flatMap(nodesOf);
}

/** An element. An attribute such as `onclick` takes a listener. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...nodesOf(children));
  return element;
}

/** Replaces what `parent` holds. Focus, and whatever was unfolded, carry over to the elements with the same `id`. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const unfolded = new Set(Array.from(parent.querySelectorAll("details[open] > summary[id]"), ({ id }) => id));
  parent.replaceChildren(...nodesOf(children));
  for (const details of parent.querySelectorAll("details")) {
    if (unfolded.has(details.firstElementChild?.id ?? "")) details.open = true;
  }
  const successor = focused?.isConnected ? focused : document.getElementById(focused?.id ?? "");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

interface Region<T> {
  element: HTMLElement;
  show(data: T): void;
}

/** A part of the page that is drawn again only when its data has changed, so that polling disturbs no reader. */
export function region<T>(draw: (data: T) => Child, attributes: Attributes = { class: "stack" }): Region<T> {
  const element = h("div", attributes);
  let drawn: string | undefined;
  return {
    element,
    show(data) {
      const signature = JSON.stringify([data]);
      if (signature !== drawn) fill(element, draw(data));
      drawn = signature;
    },
  };
}

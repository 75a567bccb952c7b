// All text goes into the page as text nodes, never as markup.
import type { Location } from "vscode-languageclient";

import type { FromPage } from "../protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

export const editor = acquireVsCodeApi();

/** What the user folded or unfolded, by key. */
const toggled = new Map<string, boolean>();

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** `key` names it from one drawing of the page to the next, so that it can get the focus back. */
export function button(className: string, key: string, label: string, message: FromPage): HTMLElement {
  const made = element("button", className, label);
  made.dataset.key = key;
  made.addEventListener("click", (event) => {
    event.preventDefault();
    editor.postMessage(message);
  });
  return made;
}

/** Text that leads to a place, if it has one. */
export function link(className: string, key: string, label: string, location: Location | null): HTMLElement {
  if (!location) {
    return element("span", className, label);
  }
  return button(`link ${className}`, key, label, { kind: "reveal", location });
}

/** The content is made only once it is unfolded, as a plan may have thousands of instances. */
export function fold(key: string, isOpen: boolean, heading: (Node | string)[], content: () => Node[]): HTMLElement {
  const summary = element("summary", "", ...heading);
  summary.dataset.key = key;
  const view = element("details", "", summary);
  const fill = () => {
    if (view.children.length === 1) {
      view.append(...content());
    }
  };
  summary.addEventListener("click", (event) => {
    if (!event.defaultPrevented) {
      toggled.set(key, !view.open);
      fill();
    }
  });
  view.open = toggled.get(key) ?? isOpen;
  if (view.open) {
    fill();
  }
  return view;
}

/** The first of `all`, and a fold with the rest. */
export function someOf<Item>(key: string, all: Item[], most: number, view: (item: Item) => Node): Node[] {
  if (all.length <= most + 1) {
    return all.map(view);
  }
  const rest = all.slice(most);
  const more = fold(`${key} more`, false, [`${String(rest.length)} more`], () => rest.map(view));
  more.className = "more";
  return [...all.slice(0, most).map(view), more];
}

// Runs inside the panel. The header stays in place, so that what has the focus there keeps it.
import type { Choice, ToPage } from "../protocol";
import { button, editor, element } from "./dom";
import { reportView } from "./report";

const CHOICES: Choice[] = ["restart", "showPlan", "chooseRoot", "chooseBaseline", "chooseVarFile", "toggleNoise"];

const headline = element("h1", "");
const stale = element("p", "stale", "The server is not running, so this plan may be out of date.");
const buttons = new Map(CHOICES.map((kind) => [kind, button("choice", kind, "", { kind })]));
const filter = Object.assign(element("input", ""), { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
const main = element("main", "");
let pressed: HTMLElement | undefined;
let page: ToPage = { choices: {}, isStale: false };

function drawReport(): void {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
  const key = focused && main.contains(focused) ? focused.dataset.key : undefined;
  main.replaceChildren(...(page.report ? reportView(page.report, filter.value) : []));
  // Taking the focus while the user types in the editor would end that.
  if (key && document.hasFocus()) {
    main.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  }
}

function draw(): void {
  headline.textContent = page.error ? `There is nothing to show: ${page.error}` : (page.report?.headline ?? "");
  headline.className = page.error ? "failed" : "";
  stale.hidden = !page.isStale || !page.report;
  main.className = page.isStale ? "out-of-date" : "";
  filter.hidden = !page.report;
  for (const [kind, made] of buttons) {
    made.textContent = page.choices[kind] ?? "";
    made.hidden = !page.choices[kind];
  }
  drawReport();
}

// A frame that has lost the focus to a picker gets it back as a whole, and not on the button that had it.
for (const made of buttons.values()) {
  made.addEventListener("click", () => (pressed = made));
}
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) {
    pressed?.focus();
  }
});
filter.addEventListener("input", drawReport);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  // Drawing the same again would end a selection of its text.
  if (JSON.stringify(data) !== JSON.stringify(page)) {
    page = data;
    draw();
  }
});
document.body.append(element("header", "", stale, headline, element("nav", "", ...buttons.values(), filter)), main);
draw();
editor.postMessage({ kind: "ready" });

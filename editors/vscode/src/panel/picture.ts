// The picture of a change: edits on the left, and to their right what each ripples into.
import type { RippleNode, Tone } from "../protocol";
import { element, link } from "./dom";

const MAX_COLUMNS = 3;
const MAX_ROWS = 6;
const ROW_PIXELS = 28;
/** The share of a column's width that is left for the curves. */
const GUTTER = 0.18;
const SVG = "http://www.w3.org/2000/svg";
const GRAVITY: Tone[] = ["delete", "replace", "update", "plain", "create"];
const VERBS: Partial<Record<Tone, string>> = {
  create: "created",
  update: "updated",
  replace: "replaced",
  delete: "destroyed",
};

/** The positions of the nodes, by how many steps they are from an edit. The last column also has all beyond it. */
function columnsOf(nodes: RippleNode[]): number[][] {
  let left = nodes.map((_, index) => index);
  const columns: number[][] = [];
  while (left.length > 0) {
    const before = columns.at(-1);
    const isNext = (index: number) => {
      const causes = nodes[index]?.causes ?? [];
      return before ? causes.some((cause) => before.includes(cause)) : causes.length === 0;
    };
    const next = left.filter(isNext);
    const isLast = next.length === 0 || columns.length === MAX_COLUMNS - 1;
    const column = isLast ? left : next;
    const rank = (index: number) => {
      const gravity = GRAVITY.indexOf(nodes[index]?.tone ?? "other");
      return (next.includes(index) ? 0 : 2 * GRAVITY.length) + (gravity < 0 ? GRAVITY.length : gravity);
    };
    columns.push([...column].sort((a, b) => rank(a) - rank(b)));
    left = left.filter((index) => !column.includes(index));
  }
  return columns;
}

function chip(node: RippleNode): HTMLElement {
  const address = node.module ? `${node.module}.${node.name}` : node.name;
  const label = node.instances > 1 ? `${String(node.instances)}× ${node.name}` : node.name;
  const made = link(`chip ${node.tone}`, `picture ${address}`, `${node.isEdited ? "✎ " : ""}${label}`, node.location);
  made.title = [address, node.isEdited && "edited", VERBS[node.tone]].filter(Boolean).join(", ");
  return made;
}

export function picture(nodes: RippleNode[]): HTMLElement {
  const columns = columnsOf(nodes);
  const rows = Math.min(MAX_ROWS, Math.max(...columns.map((column) => column.length)));
  const width = columns.length - GUTTER;
  const curves = document.createElementNS(SVG, "svg");
  curves.setAttribute("viewBox", `0 0 ${String(width)} ${String(rows)}`);
  curves.setAttribute("preserveAspectRatio", "none");
  const view = element("div", "picture", curves);
  view.style.height = `${String(rows * ROW_PIXELS)}px`;
  view.style.maxWidth = `${String(columns.length * 320)}px`;

  const placed = new Map<number, { column: number; row: number }>();
  const place = (made: HTMLElement, column: number, row: number) => {
    made.style.left = `${String((100 * column) / width)}%`;
    made.style.width = `${String((100 * (1 - GUTTER)) / width)}%`;
    made.style.top = `${String(row * ROW_PIXELS)}px`;
    view.append(made);
  };
  columns.forEach((all, column) => {
    const shown = all.length > MAX_ROWS ? all.slice(0, MAX_ROWS - 1) : all;
    shown.forEach((index, row) => {
      const node = nodes[index];
      if (!node) {
        return;
      }
      place(chip(node), column, row);
      placed.set(index, { column, row });
      for (const from of node.causes.map((cause) => placed.get(cause))) {
        if (from?.column === column - 1) {
          const [start, middle, y0, y1] = [column - GUTTER, column - GUTTER / 2, from.row + 0.5, row + 0.5];
          const curve = document.createElementNS(SVG, "path");
          curve.setAttribute("d", ["M", start, y0, "C", middle, y0, middle, y1, column, y1].join(" "));
          curve.setAttribute("class", node.tone);
          curves.append(curve);
        }
      }
    });
    if (shown.length < all.length) {
      place(element("span", "chip rest", `${String(all.length - shown.length)} more blocks`), column, shown.length);
    }
  });
  return view;
}

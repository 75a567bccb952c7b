// Lays a report out. The server has put it in order, and gives each line its tone.
import type { Entry, Line, List, Report, Tone, Variant } from "../protocol";
import { element, fold, link, someOf } from "./dom";
import { picture } from "./picture";

/** Changes start unfolded for as long as they take no more lines than this together. */
const MAX_OPEN_LINES = 60;
const MAX_ENTRIES = 25;
const MAX_VARIANTS = 5;
const MAX_NAMES = 5;
const SIGNS: Partial<Record<Tone, string>> = { create: "+", update: "~", replace: "±", delete: "−" };

type Filter = (...texts: string[]) => boolean;

function inRoots(roots: string[]): string {
  return roots.length > 0 ? ` in ${roots.join(", ")}` : "";
}

function code(lines: Line[]): HTMLElement {
  const view = ({ depth, sign, text, tone }: Line) =>
    element("div", tone, element("span", "sign", sign.padEnd(2)), "  ".repeat(depth) + text);
  return element("pre", "", ...lines.map(view));
}

function variantView(key: string, variant: Variant, hasNames: boolean): HTMLElement {
  const members = hasNames || variant.members.some(({ roots }) => roots.length > 0) ? variant.members : [];
  const name = ({ address, roots }: Variant["members"][number]) => element("div", "member", address + inRoots(roots));
  return element(
    "div",
    "variant",
    ...someOf(`${key} ${members[0]?.address ?? ""}`, members, MAX_NAMES, name),
    ...variant.notes.map((note) => element("p", "note", `(${note})`)),
    code(variant.lines),
    ...variant.advice.map((advice) => element("p", "advice", advice)),
  );
}

function entryView(entry: Entry, isOpen: boolean): HTMLElement {
  const key = `${entry.title} ${entry.outlook}`;
  const heading = [
    element("span", "badge", SIGNS[entry.tone] ?? "·"),
    link("address", `${key} address`, entry.title, entry.location),
    `${entry.extent} `,
    element("span", "outlook", entry.outlook),
    ...(entry.holdsData ? [" ", element("strong", "data", "holds data")] : []),
    ...entry.causes.slice(0, MAX_NAMES).flatMap(({ text, location }, index) => [
      index === 0 ? " caused by " : ", ",
      link("", `${key} ${text}`, text, location),
    ]),
  ];
  const hasNames = entry.extent !== "";
  const variants = () => someOf(key, entry.variants, MAX_VARIANTS, (variant) => variantView(key, variant, hasNames));
  const view = fold(key, isOpen, heading, variants);
  view.className = `entry ${entry.tone}`;
  return view;
}

/** The entry with only the instances that match, unless its own heading does. */
function filtered(entry: Entry, matches: Filter): Entry {
  if (matches(entry.title, entry.outlook)) {
    return entry;
  }
  const variants = entry.variants.map((variant) => {
    const isInTheChange = matches(...variant.lines.map(({ text }) => text));
    const members = variant.members.filter(({ address, roots }) => isInTheChange || matches(address, ...roots));
    return { ...variant, members };
  });
  return { ...entry, variants: variants.filter(({ members }) => members.length > 0) };
}

function sections(report: Report, matches: Filter): HTMLElement[] {
  let spareLines = MAX_OPEN_LINES;
  const isOpen = ({ variants, tone }: Entry) => {
    const shown = variants.slice(0, MAX_VARIANTS + 1);
    const lines = shown.reduce((sum, it) => sum + it.lines.length + Math.min(it.members.length, MAX_NAMES), 0);
    const fits = lines <= spareLines;
    spareLines -= fits ? lines : 0;
    return fits && (tone !== "note" || !report.root);
  };
  return report.sections.flatMap(({ title, entries }) => {
    const kept = entries.map((entry) => filtered(entry, matches)).filter(({ variants }) => variants.length > 0);
    const views = someOf(title, kept, MAX_ENTRIES, (entry) => entryView(entry, isOpen(entry)));
    return kept.length > 0 ? [element("section", "", element("h2", "", title), ...views)] : [];
  });
}

function items({ title, items: all }: List, matches: Filter): HTMLElement[] {
  const kept = all.filter(({ text, subjects }) => matches(text, ...subjects));
  return kept.map(({ subjects, text, roots, location }) => {
    const names = someOf(`${title} ${text}`, subjects, MAX_NAMES, (subject) => element("div", "member", subject));
    return element("div", "item", link("", `${title} ${text}`, text + inRoots(roots), location), ...names);
  });
}

/** Each output starts with a line that has a sign and no depth. */
function outputsMatching(lines: Line[], matches: Filter): Line[][] {
  const outputs: Line[][] = [];
  for (const line of lines) {
    if (line.depth === 0 && line.sign !== "") {
      outputs.push([]);
    }
    outputs.at(-1)?.push(line);
  }
  return outputs.filter((output) => matches(...output.map(({ text }) => text)));
}

function foldedSection(key: string, title: string, isOpen: boolean, content: () => Node[]): HTMLElement {
  return element("section", "", fold(key, isOpen, [element("h2", "", title)], content));
}

function folded(title: string, count: number, isOpen: boolean, content: () => Node[]): HTMLElement[] {
  return count > 0 ? [foldedSection(title, `${title}: ${String(count)}`, isOpen, content)] : [];
}

export function reportView(report: Report, filter: string): HTMLElement[] {
  const wanted = filter.trim().toLowerCase();
  const matches: Filter = (...texts) => texts.some((text) => text.toLowerCase().includes(wanted));
  const isFiltered = wanted !== "";
  const errors = items(report.errors, () => true);
  const rows = report.table.map(({ root, summary }) =>
    element("tr", "", element("td", "address", root), element("td", "", summary)),
  );
  const hasPicture = report.ripple.length > 1 && !isFiltered;
  const outputs = report.outputs.flatMap(({ roots, lines }) => {
    const kept = outputsMatching(lines, matches);
    return folded(`Outputs${inRoots(roots)}`, kept.length, isFiltered, () => [code(kept.flat())]);
  });
  const lists = report.lists.flatMap((list) => {
    const views = items(list, matches);
    return folded(list.title, views.length, isFiltered, () => views);
  });
  const parts = [...sections(report, matches), ...outputs, ...lists];
  return [
    ...(errors.length > 0 ? [element("section", "errors", element("h2", "", report.errors.title), ...errors)] : []),
    ...(rows.length > 0 && !isFiltered ? [element("table", "", ...rows)] : []),
    ...(hasPicture ? [foldedSection("picture", "What the edits reach", true, () => [picture(report.ripple)])] : []),
    ...(isFiltered && parts.length === 0 ? [element("p", "note", "Nothing matches the filter.")] : parts),
  ];
}

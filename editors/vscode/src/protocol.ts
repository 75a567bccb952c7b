import type { Location } from "vscode-languageclient";

/** What to preview, and against what. */
export interface Question {
  uri: string;
  /** The root to keep to, if it calls the module of `uri`. */
  root?: string;
  everyRoot?: boolean;
  since?: string;
  state?: string;
  noise?: boolean;
}

/** A real plan, and the module that it may be of. */
export interface RealPlan {
  text?: string;
  file?: string;
  uri?: string;
}

export interface Inputs {
  environment: string;
  varFile: string;
  workspace: string;
}

export interface ListedInputs {
  environments: string[];
  environment: string | null;
  varFiles: string[];
  varFile: string | null;
  workspace: string | null;
}

export type Tone = "create" | "update" | "replace" | "delete" | "other" | "note" | "plain";

export interface Line {
  depth: number;
  sign: string;
  text: string;
  tone: Tone;
}

/** One change, and the instances to which it is made. */
export interface Variant {
  members: { address: string; roots: string[] }[];
  notes: string[];
  lines: Line[];
  advice: string[];
}

export interface Entry {
  title: string;
  /** What follows a title that stands for several addresses. */
  extent: string;
  outlook: string;
  tone: Tone;
  holdsData: boolean;
  location: Location | null;
  causes: { text: string; location: Location | null }[];
  variants: Variant[];
}

export interface List {
  title: string;
  items: { subjects: string[]; text: string; roots: string[]; location: Location | null }[];
}

export interface RippleNode {
  module: string;
  name: string;
  tone: Tone;
  instances: number;
  isEdited: boolean;
  location: Location | null;
  /** The positions of the nodes that it changes with. */
  causes: number[];
}

export interface Root {
  name: string;
  path: string;
}

export interface Report {
  headline: string;
  table: { root: string; summary: string }[];
  errors: List;
  ripple: RippleNode[];
  sections: { title: string; entries: Entry[] }[];
  outputs: { count: number; roots: string[]; lines: Line[] }[];
  lists: List[];
  /** An explanation has neither of these. */
  root?: Root;
  roots?: Root[];
}

export type Choice = "chooseRoot" | "chooseBaseline" | "chooseVarFile" | "toggleNoise" | "showPlan" | "restart";

export interface ToPage {
  /** The label of each button that there is to be. */
  choices: Partial<Record<Choice, string>>;
  report?: Report;
  error?: string;
  /** The server has stopped, so the report no longer follows the files. */
  isStale: boolean;
}

export type FromPage = { kind: "ready" | Choice } | { kind: "reveal"; location: Location };

/** The verdict of one run of a test file. */
export interface Verdict {
  run: string;
  location: Location;
  status: "pass" | "fail" | "undecided";
  messages: { message: string; location: Location | null }[];
}

import * as vscode from "vscode";

import { toLocation } from "./locations";
import type { Verdict } from "./protocol";
import type { Server } from "./server";

/** The list follows the text once typing has paused for this many milliseconds. */
const PAUSE = 500;
const TEST_FILES = "**/*.{tftest,tofutest}.{hcl,json}";

/** True if `item`, or the file that it is a run of, is among `items`. */
function isAmong(item: vscode.TestItem, items: readonly vscode.TestItem[]): boolean {
  return items.some((other) => other === item || other === item.parent);
}

function report(run: vscode.TestRun, item: vscode.TestItem, { status, messages }: Verdict): void {
  if (status === "pass") {
    run.passed(item);
  } else if (status === "fail") {
    const failures = messages.map(({ message, location }) => {
      const failure = new vscode.TestMessage(message);
      if (location) {
        failure.location = toLocation(location);
      }
      return failure;
    });
    run.failed(item, failures);
  } else {
    const reasons = messages.map(({ message }) => `${item.label} is undecided: ${message}\n`);
    run.appendOutput(reasons.join("").replaceAll("\n", "\r\n"), undefined, item);
    run.skipped(item);
  }
}

/** The runs of the workspace's test files, in the Test Explorer. */
export class Tests {
  private readonly controller = vscode.tests.createTestController("tfsight", "tfsight");
  private readonly subscriptions: { dispose(): unknown }[];
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {
    this.controller.refreshHandler = async () => {
      await this.list();
    };
    this.controller.createRunProfile("Evaluate", vscode.TestRunProfileKind.Run, (request) => this.run(request), true);
    const watcher = vscode.workspace.createFileSystemWatcher(TEST_FILES);
    const listSoon = () => {
      clearTimeout(this.timer);
      // If the server is down, or an edit overtakes the question, the next change asks again.
      this.timer = setTimeout(() => void this.list().catch(() => undefined), PAUSE);
    };
    this.subscriptions = [
      this.controller,
      watcher,
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(listSoon)),
      server.onChange(listSoon),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.languageId === "terraform-test") {
          listSoon();
        }
      }),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** Brings the tree up to date, and gives each run's item with its verdict. */
  private async list(): Promise<Map<vscode.TestItem, Verdict>> {
    const { runs } = await this.server.execute<{ runs: Verdict[] }>("tfsight.test", {});
    const verdicts = new Map<vscode.TestItem, Verdict>();
    const files = new Map<string, { file: vscode.TestItem; items: Map<string, vscode.TestItem> }>();
    for (const verdict of runs) {
      const { uri, range } = toLocation(verdict.location);
      const id = uri.toString();
      const { file, items } = files.get(id) ?? {
        file: this.controller.items.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri),
        items: new Map<string, vscode.TestItem>(),
      };
      const item = file.children.get(verdict.run) ?? this.controller.createTestItem(verdict.run, verdict.run, uri);
      item.range = range;
      files.set(id, { file, items: items.set(verdict.run, item) });
      verdicts.set(item, verdict);
    }
    for (const { file, items } of files.values()) {
      file.children.replace([...items.values()]);
    }
    this.controller.items.replace([...files.values()].map(({ file }) => file));
    return verdicts;
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request);
    try {
      for (const [item, verdict] of await this.list()) {
        if ((!request.include || isAmong(item, request.include)) && !isAmong(item, request.exclude ?? [])) {
          report(run, item, verdict);
        }
      }
    } finally {
      run.end();
    }
  }
}

import { basename } from "node:path";
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError, State } from "vscode-languageclient/node";

import { chooseBaseline, chooseRoot, chooseVarFile, inputsInForce } from "./inputs";
import { toLocation } from "./locations";
import type { FromPage, Question, RealPlan, Report, ToPage } from "./protocol";
import type { Server } from "./server";
import type { StatusItem } from "./status-item";

const VIEW_TYPE = "tfsight.preview";
const QUESTION = "previewQuestion";
const PAUSE_MILLISECONDS = 200;

function baselineOf({ since, state }: Question): string | undefined {
  return since ? `since ${since}` : state && basename(state);
}

/** The plan, or the explanation of a real one, beside the editor. */
export class Preview {
  private panel?: vscode.WebviewPanel;
  /** It is kept with the workspace, so that the root and the baseline outlast the panel and the window. */
  private question: Question;
  /** A real plan may hold secrets, so it is never stored. */
  private realPlan?: RealPlan;
  private page: ToPage = { choices: {}, isStale: false };
  private timer?: NodeJS.Timeout;
  private turn = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly status: StatusItem,
  ) {
    this.question = context.workspaceState.get<Question>(QUESTION) ?? { uri: "" };
    const deserializeWebviewPanel = (panel: vscode.WebviewPanel) => {
      this.adopt(panel);
      return Promise.resolve();
    };
    context.subscriptions.push(vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }));
  }

  /** Keeps the baseline, and also the root if that calls the file's module. */
  showFor(uri: string): void {
    this.show({ ...this.question, uri, everyRoot: this.question.everyRoot && uri === this.question.uri });
  }

  /** Shows what a lens or a code action asks for. One that names no baseline keeps the present one. */
  ask(question: Question): void {
    if (question.since ?? question.state) {
      this.show({ noise: this.question.noise, ...question });
    } else {
      this.showFor(question.uri);
    }
  }

  explain(realPlan: RealPlan): void {
    this.show(this.question, realPlan);
  }

  private show(question: Question, realPlan?: RealPlan): void {
    this.question = question;
    this.realPlan = realPlan;
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Plan", beside, { retainContextWhenHidden: true }));
    }
    this.refreshSoon();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    const { webview } = panel;
    const { extensionUri } = this.context;
    const asset = (path: string) => webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, path)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [extensionUri] };
    webview.html = `<!doctype html>
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
      <link rel="stylesheet" href="${asset("media/page.css")}">
      <script defer src="${asset("dist/page.js")}"></script>`;
    const files = vscode.workspace.createFileSystemWatcher("**/*.{tf,tofu,tfvars,tfstate,tftpl,hcl}");
    const refresh = () => {
      this.refreshSoon();
    };
    const listeners = [
      files,
      ...[files.onDidChange, files.onDidCreate, files.onDidDelete, this.server.onChange].map((event) => event(refresh)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme !== "output") {
          refresh();
        }
      }),
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
    ];
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.page = { choices: {}, isStale: false };
      this.turn++;
      clearTimeout(this.timer);
      this.status.showBaseline();
      vscode.Disposable.from(...listeners).dispose();
    });
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "reveal": {
        const viewColumn = vscode.window.visibleTextEditors[0]?.viewColumn ?? vscode.ViewColumn.One;
        const { uri, range: selection } = toLocation(message.location);
        await vscode.window.showTextDocument(uri, { viewColumn, selection });
        return;
      }
      case "chooseRoot": {
        const choice = await chooseRoot(this.page.report?.roots ?? []);
        // A state is that of one root.
        this.question = choice ? { ...this.question, ...choice, state: undefined } : this.question;
        break;
      }
      case "chooseBaseline": {
        const baseline = await chooseBaseline(this.question);
        if (baseline) {
          const { since, state } = baseline;
          this.question = { ...this.question, since, state, everyRoot: this.question.everyRoot && !state };
        }
        break;
      }
      case "chooseVarFile":
        await chooseVarFile(this.server, this.shownUri(this.page.report));
        break;
      case "toggleNoise":
        this.question = { ...this.question, noise: !this.question.noise };
        break;
      case "showPlan":
        this.realPlan = undefined;
        break;
      case "restart":
        await this.server.restart();
        break;
      case "ready":
        break;
    }
    // A picker that closes gives the focus to the last text editor, and not to the button that opened it.
    if (message.kind.startsWith("choose")) {
      this.panel?.reveal();
    }
    this.refreshSoon();
  }

  private refreshSoon(): void {
    this.turn++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MILLISECONDS);
  }

  private async refresh(): Promise<void> {
    const { turn } = this;
    if (this.server.state !== State.Running) {
      const choices = this.server.state === State.Stopped ? { restart: "Restart the server" } : {};
      await this.post({ ...this.page, choices, isStale: true });
      return;
    }
    let report: Report | undefined;
    let inputs: string[] = [];
    let error: string | undefined;
    try {
      if (this.realPlan) {
        report = await this.server.execute("tfsight.explainReport", { ...this.realPlan, noise: this.question.noise });
      } else {
        report = await this.server.execute<Report>("tfsight.previewReport", this.question);
        inputs = await inputsInForce(this.server, this.shownUri(report));
      }
    } catch (failure) {
      // The edit that overtook this request brings another.
      if (failure instanceof ResponseError && failure.code === LSPErrorCodes.ContentModified) {
        return;
      }
      error = failure instanceof Error ? failure.message : String(failure);
    }
    if (turn !== this.turn) {
      return;
    }
    const root = report?.root?.path ?? this.question.root;
    if (this.question.state && this.question.root && root !== this.question.root) {
      // Against another root's state, everything would seem to be destroyed.
      this.show({ ...this.question, root, state: undefined });
      return;
    }
    this.question = { ...this.question, root };
    await this.context.workspaceState.update(QUESTION, this.question);
    await this.post({ choices: this.choices(report, inputs), report, error, isStale: false });
  }

  /** The environments that count are those of the root that is shown, and not those of the module's other roots. */
  private shownUri(report?: Report): string {
    return report?.root && !this.question.everyRoot ? vscode.Uri.file(report.root.path).toString() : this.question.uri;
  }

  private choices(report: Report | undefined, inputs: string[]): ToPage["choices"] {
    const toggleNoise = `Noise: ${this.question.noise ? "shown" : "folded"}`;
    if (this.realPlan) {
      return { toggleNoise, showPlan: this.question.uri ? "Back to the preview" : undefined };
    }
    const root = this.question.everyRoot ? "all" : (report?.root?.name ?? "");
    return {
      chooseRoot: (report?.roots?.length ?? 0) > 1 ? `Root: ${root}` : undefined,
      chooseBaseline: `Baseline: ${baselineOf(this.question) ?? "a first plan"}`,
      chooseVarFile: `Environment: ${inputs.join(", ") || "none"}`,
      toggleNoise,
    };
  }

  private async post(page: ToPage): Promise<void> {
    if (!this.panel) {
      return;
    }
    const root = this.question.everyRoot ? "every root" : page.report?.root?.name;
    this.page = page;
    this.panel.title = this.realPlan ? "Plan explained" : root ? `Plan: ${basename(root)}` : "Plan";
    this.status.showBaseline(this.realPlan ? undefined : baselineOf(this.question));
    await this.panel.webview.postMessage(page);
  }
}

import * as vscode from "vscode";

import type { Server } from "./server";

const SCHEME = "tfsight-explanation";

/** Shows explanations and statuses as read-only documents. */
export class Reports implements vscode.TextDocumentContentProvider {
  private text = "";
  private count = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this));
  }

  provideTextDocumentContent(): string {
    return this.text;
  }

  async explainFile(): Promise<void> {
    const defaultUri = vscode.window.activeTextEditor?.document.uri;
    const file = (await vscode.window.showOpenDialog({ title: "A plan, as text or JSON", defaultUri }))?.[0];
    if (file) {
      await this.explain({ file: file.fsPath, uri: file.toString() });
    }
  }

  async explainClipboard(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri.toString();
    await this.explain({ text: await vscode.env.clipboard.readText(), uri });
  }

  async showStatus(uri: string): Promise<void> {
    await this.show("Status", await this.server.execute<string>("tfsight.status", { uri }));
  }

  private async explain(plan: object): Promise<void> {
    await this.show("Plan explained", await this.server.execute<string>("tfsight.explain", plan));
  }

  private async show(title: string, text: string): Promise<void> {
    this.text = text;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: title, query: String(++this.count) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
  }
}

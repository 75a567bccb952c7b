import * as vscode from "vscode";

import type { Server } from "./server";

const SCHEME = "tfsight-explanation";

/** Shows explanations as read-only documents. */
export class Explainer implements vscode.TextDocumentContentProvider {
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
      await this.show({ file: file.fsPath, uri: file.toString() });
    }
  }

  async explainClipboard(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri.toString();
    await this.show({ text: await vscode.env.clipboard.readText(), uri });
  }

  private async show(plan: object): Promise<void> {
    this.text = await this.server.execute<string>("tfsight.explain", plan);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: "Plan explained", query: String(++this.count) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
  }
}

import * as vscode from "vscode";

import type { Server } from "./server";

const SCHEME = "tfsight-status";

/** Shows a module's status as a read-only document. */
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

  async showStatus(uri: string): Promise<void> {
    this.text = await this.server.execute<string>("tfsight.status", { uri });
    const report = vscode.Uri.from({ scheme: SCHEME, path: "Status", query: String(++this.count) });
    await vscode.window.showTextDocument(report, { viewColumn: vscode.ViewColumn.Beside });
  }
}

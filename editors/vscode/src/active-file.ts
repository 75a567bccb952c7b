import * as vscode from "vscode";

/** The file that commands are about. While the panel or a report has the focus, that is the last one that had it. */
export class ActiveFile {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  private last?: vscode.Uri;

  constructor(context: vscode.ExtensionContext) {
    const note = (editor?: vscode.TextEditor) => {
      if (editor && ["file", "untitled"].includes(editor.document.uri.scheme)) {
        this.last = editor.document.uri;
        this.changed.fire();
      }
    };
    [...vscode.window.visibleTextEditors, vscode.window.activeTextEditor].forEach(note);
    context.subscriptions.push(this.changed, vscode.window.onDidChangeActiveTextEditor(note));
  }

  get uri(): string | undefined {
    return (this.last ?? vscode.workspace.workspaceFolders?.[0]?.uri)?.toString();
  }

  required(): string {
    if (!this.uri) {
      throw new Error("Open a Terraform file first.");
    }
    return this.uri;
  }
}

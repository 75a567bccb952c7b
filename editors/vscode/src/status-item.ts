import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";

import type { ActiveFile } from "./active-file";
import { inputsInForce } from "./inputs";
import type { Server } from "./server";

/** Shows how the server is, the inputs in force for the active file, and the open preview's baseline. */
export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem("tfsight", vscode.StatusBarAlignment.Right);
  private baseline?: string;
  private inputs: string[] = [];
  private turn = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly active: ActiveFile,
  ) {
    this.item.name = "tfsight";
    const listeners = [server.onChange, active.onChange].map((event) => event(() => this.refresh()));
    context.subscriptions.push(this.item, ...listeners);
  }

  showBaseline(baseline?: string): void {
    this.baseline = baseline;
    this.draw();
  }

  private async refresh(): Promise<void> {
    const turn = ++this.turn;
    this.draw();
    if (this.server.state === State.Running && this.active.uri) {
      // A file that belongs to no module leaves the item as it is.
      const inputs = await inputsInForce(this.server, this.active.uri).catch(() => this.inputs);
      if (turn === this.turn) {
        this.inputs = inputs;
        this.draw();
      }
    }
  }

  private draw(): void {
    const { state } = this.server;
    const isUp = state === State.Running || state === State.Starting;
    const inForce = [...this.inputs, this.baseline].filter(Boolean).join(", ");
    const icon = state === State.Starting ? "sync~spin" : isUp ? "eye" : "error";
    // A backslash keeps a name from being taken for an icon.
    this.item.text = `$(${icon}) tfsight${inForce && `: ${inForce.replaceAll("$(", "\\$(")}`}`;
    this.item.tooltip = isUp
      ? "Choose the environment that values are shown for"
      : "tfsight is not running: restart it";
    this.item.command = isUp ? "tfsight.chooseVarFile" : "tfsight.restart";
    this.item.backgroundColor = isUp ? undefined : new vscode.ThemeColor("statusBarItem.errorBackground");
    this.item.show();
  }
}

import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";

import { ActiveFile } from "./active-file";
import { fetchAll, offerToFetch } from "./fetching";
import { chooseVarFile, chooseWorkspace } from "./inputs";
import { toLocation } from "./locations";
import { Preview } from "./preview";
import { Reports } from "./reports";
import { Server } from "./server";
import { StatusItem } from "./status-item";
import { Tests } from "./tests";

const KEEPS_BOTH = "keepsBothServers";

let running: Server | undefined;

function showReferences(uri: string, { line, character }: Position, places: Location[]): Thenable<unknown> {
  const locations = places.map(toLocation);
  const position = new vscode.Position(line, character);
  return vscode.commands.executeCommand("editor.action.showReferences", vscode.Uri.parse(uri), position, locations);
}

/** The two extensions share their languages, but two servers would answer everything twice. */
async function offerToSilenceOtherServer(context: vscode.ExtensionContext): Promise<void> {
  const other = vscode.workspace.getConfiguration("terraform.languageServer");
  const isRunning = vscode.extensions.getExtension("hashicorp.terraform") && other.get("enable");
  if (!isRunning || context.globalState.get(KEEPS_BOTH)) {
    return;
  }
  const message = "HashiCorp's language server is running beside tfsight, so completions and hovers come twice.";
  const choice = await vscode.window.showInformationMessage(message, "Turn It Off", "Keep Both");
  if (choice === "Turn It Off") {
    await other.update("enable", false, vscode.ConfigurationTarget.Global);
  } else if (choice) {
    await context.globalState.update(KEEPS_BOTH, true);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server: Server = new Server(context, (question) => {
    preview.ask(question);
  });
  running = server;
  const active = new ActiveFile(context);
  const status = new StatusItem(context, server, active);
  const preview = new Preview(context, server, status);
  const reports = new Reports(context, server);
  context.subscriptions.push(new Tests(server));
  const commands = {
    showPreview: () => {
      preview.showFor(active.required());
    },
    explainFile: async () => {
      const defaultUri = active.uri ? vscode.Uri.parse(active.uri) : undefined;
      const file = (await vscode.window.showOpenDialog({ title: "A plan, as text or JSON", defaultUri }))?.[0];
      if (file) {
        preview.explain({ file: file.fsPath, uri: file.toString() });
      }
    },
    explainClipboard: async () => {
      preview.explain({ text: await vscode.env.clipboard.readText(), uri: active.uri });
    },
    showStatus: () => reports.showStatus(active.required()),
    writeFirstTest: () => server.execute("tfsight.writeTest", { uri: active.required() }),
    fetchMissing: () => fetchAll(server, false),
    refreshFetched: () => fetchAll(server, true),
    chooseVarFile: () => chooseVarFile(server, active.required()),
    chooseWorkspace: () => chooseWorkspace(server),
    restart: () => server.restart(),
    showLog: () => {
      server.log.show();
    },
    showReferences,
  };
  context.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`tfsight.${name}`, run)),
    vscode.workspace.onDidSaveTextDocument((document) => {
      if (document.languageId === "terraform") {
        void offerToFetch(context, server);
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.sendSettings()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tfsight.server.path")) {
        await server.restart();
      } else if (change.affectsConfiguration("tfsight")) {
        await server.sendSettings();
      }
    }),
  );
  void offerToSilenceOtherServer(context);
  await server.restart();
  void offerToFetch(context, server);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

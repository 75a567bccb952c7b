import * as vscode from "vscode";

import type { ListedInputs } from "./protocol";
import type { Server } from "./server";

export async function chooseVarFile(server: Server, uri: string): Promise<void> {
  const { varFiles } = await server.execute<ListedInputs>("tfsight.listInputs", { uri });
  const none = { label: "None", description: "only the files that Terraform loads by itself", varFile: "" };
  const choices = [none, ...varFiles.map((varFile) => ({ label: varFile, varFile }))];
  const picked = await vscode.window.showQuickPick(choices, { title: "Show values for which tfvars file?" });
  if (picked) {
    await server.choose({ varFile: picked.varFile });
  }
}

export async function chooseWorkspace(server: Server): Promise<void> {
  const workspace = await vscode.window.showInputBox({ title: "The value of terraform.workspace" });
  if (workspace !== undefined) {
    await server.choose({ workspace });
  }
}

/** Absent if the user backs out. */
export async function chooseBaseline(): Promise<{ since?: string; state?: string } | undefined> {
  const [nothing, commit, revision, state] = ["A first plan", "The last commit", "A git revision…", "A state file…"];
  switch (await vscode.window.showQuickPick([nothing, commit, revision, state], { title: "Compare with" })) {
    case nothing:
      return {};
    case commit:
      return { since: "HEAD" };
    case revision: {
      const since = await vscode.window.showInputBox({ title: "A branch, a tag or a commit", value: "main" });
      return since ? { since } : undefined;
    }
    case state: {
      const file = (await vscode.window.showOpenDialog({ title: "A state file" }))?.[0];
      return file && { state: file.fsPath };
    }
    default:
      return undefined;
  }
}

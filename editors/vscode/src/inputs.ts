import * as vscode from "vscode";

import type { ListedInputs, Question, Root } from "./protocol";
import type { Server } from "./server";

/** The choices that apply to the module of `uri`, whether they were picked or come from the settings. */
export async function inputsInForce(server: Server, uri: string): Promise<string[]> {
  const listed = await server.execute<ListedInputs>("tfsight.listInputs", { uri });
  const environment = listed.environments.find((name) => name === listed.environment);
  return [environment, listed.varFile, listed.workspace].filter((choice): choice is string => Boolean(choice));
}

/** Offers the environments first, and then each tfvars file by itself. */
export async function chooseVarFile(server: Server, uri: string): Promise<void> {
  const { environments, varFiles } = await server.execute<ListedInputs>("tfsight.listInputs", { uri });
  const nothing = { environment: "", varFile: "" };
  const choices = [
    ...environments.map((environment) => ({ ...nothing, label: environment, description: "environment", environment })),
    { ...nothing, label: "None", description: "values for every environment, and a preview with none" },
    ...varFiles.map((varFile) => ({ ...nothing, label: varFile, description: "this tfvars file alone", varFile })),
  ];
  const picked = await vscode.window.showQuickPick(choices, { title: "Show values for which environment?" });
  if (picked) {
    await server.choose({ environment: picked.environment, varFile: picked.varFile });
  }
}

export async function chooseWorkspace(server: Server): Promise<void> {
  const workspace = await vscode.window.showInputBox({ title: "The value of terraform.workspace" });
  if (workspace !== undefined) {
    await server.choose({ workspace });
  }
}

/** Absent if the user backs out. */
export async function chooseRoot(roots: Root[]): Promise<Pick<Question, "root" | "everyRoot"> | undefined> {
  const choices = [
    { label: "Every root that calls this module", choice: { everyRoot: true } },
    ...roots.map(({ name, path }) => ({ label: name, choice: { root: path, everyRoot: false } })),
  ];
  return (await vscode.window.showQuickPick(choices, { title: "Show the plan of" }))?.choice;
}

export type Baseline = Pick<Question, "since" | "state">;

const [NOTHING, COMMIT, REVISION, STATE] = ["A first plan", "The last commit", "A git revision…", "A state file…"];

/**
 * The revision is asked for in the picker itself. Between two boxes the focus would go back to the panel, which
 * then closes the second.
 */
function pickBaseline(suggested: string): Promise<{ label?: string; revision?: string }> {
  const picker = vscode.window.createQuickPick();
  picker.title = "Compare with";
  picker.items = [NOTHING, COMMIT, REVISION, STATE].map((label) => ({ label }));
  picker.ignoreFocusOut = true;
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const label = picker.selectedItems[0]?.label;
      if (picker.items.length === 0) {
        resolve({ revision: picker.value.trim() || suggested });
      } else if (label === REVISION) {
        picker.title = "A branch, a tag or a commit; main... is where this branch left main";
        Object.assign(picker, { items: [], value: "", placeholder: suggested });
        return;
      } else {
        resolve({ label });
      }
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve({});
      picker.dispose();
    });
    picker.show();
  });
}

/** Absent if the user backs out. */
export async function chooseBaseline(current: Baseline): Promise<Baseline | undefined> {
  const { label, revision } = await pickBaseline(current.since ?? "main...");
  switch (label) {
    case NOTHING:
      return {};
    case COMMIT:
      return { since: "HEAD" };
    case STATE: {
      const file = (await vscode.window.showOpenDialog({ title: "A state file" }))?.[0];
      return file && { state: file.fsPath };
    }
    default:
      return revision ? { since: revision } : undefined;
  }
}

import * as vscode from "vscode";

export interface Refactor {
  refactor: string;
  name?: string;
}

/** Asks for the name of a new module. Gives nothing if the user gives up. */
export async function named(refactor: Refactor): Promise<Refactor | undefined> {
  if (refactor.refactor !== "extractModule") {
    return refactor;
  }
  const name = await vscode.window.showInputBox({ prompt: "Name of the new module", value: refactor.name ?? "" });
  return name === undefined ? undefined : { ...refactor, name };
}

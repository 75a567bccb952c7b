import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";

import type { Inputs, Question } from "./protocol";
import { named, type Refactor } from "./refactor";

const KINDS = ["vars", "test", "mock", "search", "stack", "deploy", "template"];
const LANGUAGES = ["terraform", ...KINDS.map((kind) => `terraform-${kind}`), "opentofu", "hcl"];
const CHOSEN = "chosenInputs";
const OTHER_FILES = "**/*.{tf.json,tofu.json,tfvars.json,tftest.json,tfmock.json,tfquery.json,tfcomponent.json,tfdeploy.json,tpl}";

/** Only Workspace Trust may say what is trusted, whatever a workspace's settings hold. */
function settings(): object {
  const section = vscode.workspace.getConfiguration().get<object>("tfsight");
  return { ...section, trusted: vscode.workspace.isTrusted };
}

/** The server's process, and the inputs that were chosen for it. */
export class Server {
  readonly log = vscode.window.createOutputChannel("tfsight", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, or the same question may get another answer with no edit. */
  readonly onChange = this.changed.event;
  private client?: LanguageClient;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly openPreview: (question: Question) => void,
  ) {
    context.subscriptions.push(this.log, this.changed);
  }

  get state(): State {
    return this.client?.state ?? State.Stopped;
  }

  private program(): string {
    const bundled = this.context.asAbsolutePath(process.platform === "win32" ? "dist/tfsight.exe" : "dist/tfsight");
    const named = vscode.workspace.getConfiguration("tfsight").get<string>("server.path") ?? "";
    return named || (existsSync(bundled) ? bundled : "tfsight");
  }

  async restart(): Promise<void> {
    await this.stop();
    const command = this.program();
    const client = new LanguageClient("tfsight", { command, args: ["serve"] }, {
      documentSelector: [
        ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
        { scheme: "file", pattern: OTHER_FILES },
      ],
      outputChannel: this.log,
      initializationOptions: settings,
      middleware: {
        workspace: { configuration: () => [settings()] },
        executeCommand: (name, args: unknown[], next): unknown => {
          if (name === "tfsight.refactor") {
            return named(args[0] as Refactor).then((chosen): unknown => chosen && next(name, [chosen]));
          }
          if (name !== "tfsight.openPreview") {
            return next(name, args);
          }
          this.openPreview(args[0] as Question);
          return undefined;
        },
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          void this.report(client, "tfsight stopped unexpectedly.");
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    this.client = client;
    client.onDidChangeState(() => {
      this.changed.fire();
    });
    try {
      // The client would report a missing program in words of its own.
      this.log.info((await promisify(execFile)(command, ["--version"])).stdout.trim());
      await client.start();
      await this.choose({});
    } catch (error) {
      this.log.error(String(error));
      void this.report(client, `tfsight could not start "${command}". Check the setting tfsight.server.path.`);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  private async report(failed: LanguageClient, message: string): Promise<void> {
    if (this.client !== failed) {
      return;
    }
    this.client = undefined;
    this.changed.fire();
    const choice = await vscode.window.showErrorMessage(message, "Restart", "Show Log");
    if (choice === "Restart") {
      await this.restart();
    } else if (choice) {
      this.log.show();
    }
  }

  async sendSettings(): Promise<void> {
    await this.client?.sendNotification("workspace/didChangeConfiguration", { settings: { tfsight: settings() } });
    this.changed.fire();
  }

  async execute<Result>(command: string, argument: object): Promise<Result> {
    if (!this.client) {
      throw new Error('tfsight is not running. Use the command "tfsight: Restart the Server".');
    }
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] })) as Result;
  }

  /** The choices are kept with the workspace, so they outlast the server and the window. */
  async choose(choice: Partial<Inputs>): Promise<void> {
    const chosen = { ...this.context.workspaceState.get<Partial<Inputs>>(CHOSEN), ...choice };
    await this.context.workspaceState.update(CHOSEN, chosen);
    if (Object.keys(chosen).length > 0) {
      await this.execute("tfsight.selectInputs", chosen);
    }
    this.changed.fire();
  }
}

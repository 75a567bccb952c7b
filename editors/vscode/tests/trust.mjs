// Opens a folder that plants programs, with Workspace Trust on; then trusts it, and kills the server.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { editorIn } from "./editor.mjs";
import { inWindow, scratch, writeSettings } from "./window.mjs";

const folder = join(scratch, "stranger");
const trace = (name) => join(scratch, `${name}.ran`);

/** Writes a program that leaves its process's number in its trace, and then does `more`. */
function plant(path, name, more) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\necho $$ > '${trace(name)}'\n${more}\n`, { mode: 0o755 });
  return path;
}

const serve = `exec '${process.env.TFSIGHT}' "$@"`;
const platform = `linux_${process.arch === "x64" ? "amd64" : process.arch}`;
const installed = `.terraform/providers/registry.terraform.io/hashicorp/random/3.9.0/${platform}`;
plant(join(folder, installed, "terraform-provider-random_v3.9.0"), "provider", "exit 1");
writeFileSync(join(folder, "main.tf"), 'resource "random_pet" "a" {\n  prefix = upper("fox")\n  lenght = 1\n}\n');
writeSettings(join(folder, ".vscode"), {
  "tfsight.server.path": plant(join(folder, "server"), "server", serve),
  "tfsight.trusted": true,
});

async function story(page) {
  const { see, command, goTo, code, status } = editorIn(page);
  const toast = (text) => page.locator(".notification-toast", { hasText: text });

  await page.getByRole("treeitem", { name: "main.tf" }).dblclick();
  await see("Restricted Mode", status("Restricted Mode"));
  await see("a diagnostic without trust", page.locator(".squiggly-warning"));
  await see("a value without trust", code(/"FOX"/));
  // Providers are asked only after a pause in the typing.
  await page.waitForTimeout(3000);
  assert.deepEqual([existsSync(trace("provider")), existsSync(trace("server"))], [false, false]);

  await command("Workspaces: Manage Workspace Trust");
  await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
  await status("Restricted Mode").waitFor({ state: "detached" });
  await page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  await see("the provider asked once there is trust", page.locator(".squiggly-info"));
  assert.ok(existsSync(trace("provider")));
  rmSync(trace("server"), { force: true });
  await command("tfsight: Restart the Server");
  for (let tries = 0; tries < 300 && !existsSync(trace("server")); tries++) {
    await page.waitForTimeout(100);
  }
  await see("the folder's own server", status("tfsight").locator(".codicon-eye"));

  await goTo(2, 22);
  await page.keyboard.type("es");
  await see("an unsaved edit", code(/"FOXES"/));
  process.kill(Number(readFileSync(trace("server"), "utf8")), "SIGKILL");
  await see("a word about the crash", toast("stopped unexpectedly"));
  await see("the status item in red", status("tfsight").locator(".codicon-error"));
  await toast("stopped unexpectedly").getByRole("button", { name: "Restart" }).click();
  await see("the server again", status("tfsight").locator(".codicon-eye"));
  await goTo(2, 24);
  await page.keyboard.type("x");
  await see("that the new server has the unsaved text", code(/"FOXESX"/));
}

await inWindow({ folder, settings: { "security.workspace.trust.startupPrompt": "never" } }, story);

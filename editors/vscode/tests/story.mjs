// Drives VS Code through a copy of the bucket-lifecycle example in STORY. With SCREENS, leaves screenshots in that folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { editorIn } from "./editor.mjs";
import { panelStory } from "./panel.mjs";
import { testingStory } from "./testing.mjs";
import { inWindow, scratch, writeSettings } from "./window.mjs";

async function story(page) {
  const { see, shoot, pick, command, goTo, code, status, plan } = editorIn(page);
  const quickFix = async (title) => {
    const row = page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
    // On a busy machine, the request that a move of the cursor starts can cancel this one.
    for (let tries = 0; tries < 5 && !(await row.isVisible()); tries++) {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+.");
      await row.waitFor({ timeout: 10_000 }).catch(() => undefined);
    }
    await row.waitFor();
    await page.keyboard.press("Enter");
  };

  await page.getByRole("treeitem", { name: "main.tf" }).dblclick();
  await see("the server", status("tfsight").locator(".codicon-eye"));
  await command("View: Toggle Primary Side Bar Visibility");
  await see("a diagnostic", page.locator(".squiggly-warning"));
  await command("tfsight: Preview the Plan");
  await see("the preview", plan.getByText("Plan: 2 to add"));
  await goTo(29, 9);
  await quickFix("age");
  await see("a quick fix", code(/\sage\s=\s30/));

  await plan.getByRole("button", { name: "google_storage_bucket.this" }).first().click();
  await see("a click that leads to the source", code("lifecycle_rule"));
  const warnings = await page.locator(".squiggly-warning").count();
  await goTo(19, 34);
  await quickFix("condition.value.age");
  const hasFewer = (count) => globalThis.document.querySelectorAll(".squiggly-warning").length < count;
  await page.waitForFunction(hasFewer, warnings);
  await see("the preview follow the fix", plan.getByText(/age\s+= 30/));

  await goTo(19, 50);
  await command("Show or Focus Hover");
  await see("a hover with a value", page.locator(".monaco-hover", { hasText: /30\s#\smodule.uploads/ }));
  await shoot("dark");
  await page.keyboard.press("Escape");

  await goTo(1, 36);
  await page.keyboard.press("F2");
  await page.locator("input.rename-input").fill("bucket");
  await page.keyboard.press("Enter");
  await see("a rename that writes moved", code(/from\s=\sgoogle_storage_bucket.this/));
  await see("the preview follow the rename", plan.getByText("google_storage_bucket.bucket"));
  await command("Toggle between Light/Dark Themes");
  await see("the light theme", plan.locator("body.vscode-light"));
  await shoot("light");

  await command("tfsight: Show the Status of This Module");
  await see("the status", code(/is\sa\slibrary/));

  mkdirSync(join(process.env.STORY, "staged", "envs"), { recursive: true });
  writeFileSync(join(process.env.STORY, "staged", "staged.tf"), 'variable "size" {}\nlocals { twice = var.size * 2 }\n');
  writeFileSync(join(process.env.STORY, "staged", "envs", "dev.tfvars"), "size = 11");
  writeFileSync(join(process.env.STORY, "staged", "envs", "prod.tfvars"), "size = 22");
  await pick("staged/staged.tf", "staged.tf");
  await see("a value for each environment", code(/22\s\|\s44/));
  await status("tfsight").click();
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "prod" }).first().click();
  await see("the chosen environment", status("tfsight: prod"));
  await see("its value", code(/=\s44/));

  await testingStory(page);

  mkdirSync(join(process.env.STORY, "split"));
  writeFileSync(join(process.env.STORY, "split", "split.tf"), 'resource "terraform_data" "a" {}\n');
  await pick("split/split.tf", "split.tf");
  await see("a block to extract", code("terraform_data"));
  await goTo(1, 3);
  await quickFix("Extract to a new module");
  await page.locator(".quick-input-widget", { hasText: "Name of the new module" }).locator("input").first().fill("core");
  await page.keyboard.press("Enter");
  await see("an extracted module", page.locator(".notification-toast", { hasText: "Extracted to modules/core" }));
  await goTo(2, 16);
  await page.keyboard.press("F12");
  await see("its file", code(/resource\s"terraform_data"\s"a"/));

  const remote = `module "remote" {\n  source = "git::file://${process.env.REMOTE_MODULE}?ref=v1"\n  nmae   = "a"\n}`;
  mkdirSync(join(process.env.STORY, "remote"));
  writeFileSync(join(process.env.STORY, "remote", "remote.tf"), remote);
  await pick("remote/remote.tf", "remote.tf");
  await see("a call of a remote module", code("nmae"));
  await goTo(4, 2);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+s");
  await page.locator(".notification-toast").getByRole("button", { name: "Fetch", exact: true }).click();
  await see("the offer to fetch it", page.locator(".notification-toast", { hasText: "Fetched 1" }));
  await see("a finding at the call", page.locator(".editor-group-container.active .squiggly-error"));
  await shoot("fetched");
  await goTo(2, 16);
  await page.keyboard.press("F12");
  await see("its definition", code(/variable\s"name"\s\{\sdefault/));
  await page.keyboard.press("x");
  await see("that it is read-only", page.locator(".monaco-editor-overlaymessage", { hasText: "read-only" }));
  await command("tfsight: Fetch Remote Modules and Providers");
  await see("the command to fetch", page.locator(".notification-toast", { hasText: "Fetched 0" }));

  await command("File: Save All Files");
  await page.locator(".tab.dirty").first().waitFor({ state: "detached" });
  await panelStory(page);
  writeSettings(join(process.env.STORY, ".vscode"), { "tfsight.server.path": join(scratch, "absent") });
  await see("a word about a missing server", page.locator(".notification-toast", { hasText: "tfsight.server.path" }));
  await see("the plan marked as stale", plan.getByText("may be out of date"));
  await shoot("missing");
}

await inWindow({ folder: process.env.STORY, flags: ["--disable-workspace-trust"] }, story);

// Writes a first test for a module, breaks the module without saving, and runs the test in the Test Explorer.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { editorIn } from "./editor.mjs";

export async function testingStory(page) {
  const { see, shoot, pick, command, goTo, code } = editorIn(page);
  const lens = (text) => page.locator(".codelens-decoration", { hasText: text });
  const module = 'variable "name" {}\noutput "label" { value = "${var.name}-logs" }\n';
  mkdirSync(join(process.env.STORY, "tested"));
  writeFileSync(join(process.env.STORY, "tested", "tested.tf"), module);
  await pick("tested/tested.tf", "tested.tf");
  await see("a module without tests", code("-logs"));
  await command("tfsight: Write a First Test from the Plan");
  await see("its first test", code(/output.label\s==\s"example-logs"/));
  await see("that the run passes", lens("passes"));

  await pick("tested/tested.tf", "tested.tf");
  await goTo(2, 43);
  await page.keyboard.type("!");
  await pick("tested/tests/main.tftest.hcl", "main.tftest.hcl");
  await see("the run follow an unsaved edit", lens("output.label has changed"));
  await see("the assertion underlined", page.locator(".editor-group-container.active .squiggly-warning"));

  await command("Test: Run All Tests");
  await command("Testing: Focus on Test Explorer View");
  await see("the failure in the Test Explorer", page.locator(".test-explorer .codicon-testing-failed-icon"));
  await shoot("tests");
  await command("View: Toggle Primary Side Bar Visibility");
  await command("View: Toggle Panel Visibility");
}

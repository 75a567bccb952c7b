// The part of the story that is about the panel: a change to a module that three roots call.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { editorIn } from "./editor.mjs";

const NETWORK = `variable "subnets" {}
locals {
  cidr = "10.0.0.0/8"
  team = "core"
}
resource "aws_vpc" "main" {
  cidr_block = local.cidr
}
resource "aws_subnet" "each" {
  count      = var.subnets
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet("10.0.0.0/8", 12, count.index)
}
resource "aws_s3_bucket" "logs" {
  bucket = "logs-\${local.team}"
}
resource "aws_iam_user" "ops" {
  name = "ops"
  tags = { team = local.team }
}
output "ids" { value = aws_subnet.each[*].id }
`;
const NOTES = `resource "terraform_data" "notes" {
  input = <<-EOT
    - one
    - <b>two</b>
  EOT
}
`;
const EDITED = NETWORK.replace('"10.0.0.0/8"', '"10.0.0.0/9"').replace('"core"', '"edge"') + NOTES;
const NOISY_PLAN = `  # aws_sqs_queue.a will be updated in-place
  ~ resource "aws_sqs_queue" "a" {
      ~ delay_seconds = 1 -> 2
      - max_message_size = 0 -> null
    }
`;

const root = (subnets) => `variable "subnets" { default = ${subnets} }
module "network" {
  source  = "../network"
  subnets = var.subnets
}
output "ids" { value = module.network.ids }
`;

function write(name, text) {
  const path = join(process.env.STORY, "estate", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function commitEstate() {
  write("network/network.tf", NETWORK);
  write("alpha/alpha.tf", root(1));
  write("small/small.tf", root(2));
  write("small/envs/live.tfvars", "subnets = 3");
  write("wide/wide.tf", root(497));
  const identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"];
  for (const step of [["init", "-b", "trunk"], ["add", "."], ["commit", "-m", "."]]) {
    execFileSync("git", [...identity, ...step], { cwd: join(process.env.STORY, "estate") });
  }
}

export async function panelStory(page) {
  const { see, shoot, pick, command, goTo, code, status, plan } = editorIn(page);
  const choice = (name) => plan.getByRole("button", { name });
  const row = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  const colourOf = (selector) =>
    plan.locator("body").evaluate((body, it) => globalThis.getComputedStyle(body.querySelector(it)).color, selector);
  const shootBothThemes = async (name) => {
    for (const theme of ["light", "dark"]) {
      if (!(await plan.locator(`body.vscode-${theme}`).count())) {
        await command("Toggle between Light/Dark Themes");
        await plan.locator(`body.vscode-${theme}`).waitFor();
      }
      const created = await colourOf(".create .outlook");
      const updated = await colourOf(".update .outlook");
      const [a, b] = [created, updated].map((colour) => colour.match(/\d+/g).map(Number));
      assert(Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) > 100, `${created} is like ${updated}`);
      await shoot(`${name}-${theme}`);
    }
  };

  commitEstate();
  write("network/network.tf", EDITED);
  await command("View: Close All Editors");
  await page.locator(".tab").first().waitFor({ state: "detached" });
  await pick("estate/small/small.tf", "small.tf");
  await page.locator(".codelens-decoration", { hasText: "4 to replace" }).waitFor();
  await command("tfsight: Preview the Plan");
  await see("a first plan", plan.getByText("Plan: 6 to add"));

  // The keyboard alone opens the picker, types a revision, and is back on the button.
  await choice("Baseline").focus();
  for (const revision of [...Array.from({ length: 11 }, (_, number) => `HEAD~0${"^0".repeat(number)}`), "trunk"]) {
    await page.keyboard.press("Enter");
    await row("A git revision").click();
    await page.locator(".quick-input-title", { hasText: "A branch" }).waitFor();
    await page.keyboard.type(revision);
    await page.keyboard.press("Enter");
    const button = plan.getByRole("button", { name: `Baseline: since ${revision}`, exact: true });
    await button.and(plan.locator(":focus")).waitFor();
  }
  console.log("ok: twelve revisions in a row, with the focus kept");
  await choice("Environment").click();
  await row("live").click();
  await see("what is in force", status("tfsight: live, since trunk"));
  await see("the plan of that environment", plan.getByText("Plan: 1 to add, 1 to change, 5 to replace."));

  const first = plan.locator(".entry").first();
  await see("a data store first", first.filter({ hasText: /aws_s3_bucket.logs.*holds data.*network.tf:4/ }));
  await see("equal changes once", plan.locator(".entry", { hasText: "aws_subnet.each (3 instances)" }));
  await see("the picture", plan.locator(".picture .chip.replace", { hasText: "3× aws_subnet.each" }));
  assert.equal(await plan.locator(".picture path").count(), 4);
  assert.equal(await plan.locator("details[open] > summary", { hasText: "Outputs" }).count(), 0);
  await see("the outputs, folded", plan.locator("summary", { hasText: "Outputs: 1" }));
  await shootBothThemes("small");

  await plan.getByLabel("Filter").fill("<b>two");
  await see("a list in a heredoc, as text and as no deletion", plan.locator("pre .plain", { hasText: "- <b>two</b>" }));
  assert.equal(await plan.locator(".entry").count(), 1);
  await plan.getByLabel("Filter").fill("");

  await plan.locator(".picture").getByRole("button", { name: "local.cidr" }).click();
  await see("a click in the picture lead to the edit", code(/cidr\s=\s"10.0.0.0\/9"/));
  await command("tfsight: Preview the Plan");
  await see("the root stay, from a child module", choice("Root: estate/small"));
  await see("the baseline stay", choice("Baseline: since trunk"));

  await Promise.all([page.waitForEvent("load"), command("Developer: Reload Window")]);
  await see("the panel after a reload", plan.getByText("Plan: 1 to add, 1 to change, 5 to replace."));
  await see("the choices after a reload", status("tfsight: live, since trunk"));

  await choice("Root").click();
  await row("estate/wide").click();
  await see("a root with 500 instances", plan.getByText("Plan: 1 to add, 1 to change, 499 to replace."));
  await see("no environment that it lacks", choice("Environment: none"));
  const screens = await plan.locator("body").evaluate((body) => body.scrollHeight / globalThis.innerHeight);
  assert(screens < 2, `${screens} screens`);
  await shootBothThemes("wide");
  await plan.getByLabel("Filter").fill("each[421]");
  await see("one of them, by the filter", plan.locator(".member", { hasText: "aws_subnet.each[421]" }));
  await plan.getByLabel("Filter").fill("");

  await pick("estate/network/network.tf", "network.tf");
  await code("aws_vpc").first().waitFor();
  await goTo(6, 14);
  await command("Show or Focus Hover");
  await see("a short hover", page.locator(".monaco-hover", { hasText: "The preview has the rest" }));
  await shoot("hover");
  await page.keyboard.press("Escape");
  await page.locator(".codelens-decoration a", { hasText: "3 roots: 3 to replace" }).first().click();
  await see("one lens lead to every root", plan.locator("table", { hasText: /alpha.*small.*wide/ }));
  await shoot("roots");

  write("network/broken.tf", '\n\noutput "broken" { value = local.absent }\n');
  const error = plan.locator("main > :first-child").getByRole("button", { name: "broken.tf:3" });
  await error.click();
  await see("an error, first and clickable", code("local.absent"));

  await page.evaluate((text) => globalThis.navigator.clipboard.writeText(text), NOISY_PLAN);
  await plan.locator("h1").click();
  await command("tfsight: Explain Plan on the Clipboard");
  await see("an explanation, while the panel has the focus", plan.getByText("folded as noise"));
  await choice("Noise").click();
  await see("its noise unfold", plan.getByText(/max_message_size.*noise/));
  await shoot("explained");
  await command("tfsight: Preview the Plan");
  await see("the preview again, while the panel has the focus", choice("Baseline: since HEAD"));
}

// Opens code-server in Chromium, with the packed extension, for one story.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

// Keeps code-server from asking a marketplace for updates.
process.env.EXTENSIONS_GALLERY = "{}";

export const scratch = mkdtempSync(join(tmpdir(), "tfsight-vscode-"));
const own = [
  ...["--user-data-dir", scratch],
  ...["--extensions-dir", join(scratch, "extensions")],
  ...["--config", join(scratch, "config.yaml")],
];

export function writeSettings(folder, settings) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
}

async function startServer(moreFlags) {
  execFileSync("code-server", [...own, "--install-extension", "tfsight.vsix"], { stdio: "inherit" });
  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
  flags.push("--disable-telemetry", "--disable-update-check", ...moreFlags);
  const server = spawn("code-server", [...own, ...flags], { stdio: ["ignore", "pipe", "inherit"], detached: true });
  for (;;) {
    const url = /listening on (http\S+)/.exec((await once(server.stdout, "data")).toString());
    if (url) {
      return { server, url: url[1] };
    }
  }
}

export async function inWindow({ folder, flags = [], settings = {} }, story) {
  writeSettings(join(scratch, "User"), {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "editor.minimap.enabled": false,
    "files.autoSave": "off",
    "chat.disableAIFeatures": true,
    "telemetry.telemetryLevel": "off",
    ...settings,
  });
  const { server, url } = await startServer(flags);
  const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"]).toString().trim() });
  const page = await browser.newPage({
    viewport: { width: 1400, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  try {
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
    await page.goto(`${url}?folder=${encodeURIComponent(folder)}`, { timeout: 90_000 });
    await story(page);
  } catch (error) {
    await page.screenshot({ path: join(process.env.SCREENS ?? tmpdir(), "vscode-failure.png") });
    throw error;
  } finally {
    await browser.close();
    process.kill(-server.pid);
    await once(server, "exit");
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

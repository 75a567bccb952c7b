// What a story does in the editor.
import { join } from "node:path";

export function editorIn(page) {
  const pick = async (text, row) => {
    await page.keyboard.press("Control+p");
    await page.locator(".quick-input-box input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await page.keyboard.press("Enter");
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  };
  return {
    pick,
    see: async (what, locator) => {
      await locator.first().waitFor();
      console.log(`ok: ${what}`);
    },
    shoot: (name) => process.env.SCREENS && page.screenshot({ path: join(process.env.SCREENS, `vscode-${name}.png`) }),
    command: (name) => pick(`>${name}`, name),
    goTo: (line, column) => pick(`:${line}:${column}`, String(line)),
    code: (text) => page.locator(".view-line", { hasText: text }),
    status: (text) => page.locator(".statusbar-item", { hasText: text }),
    plan: page.frameLocator("iframe.webview").frameLocator("#active-frame"),
  };
}

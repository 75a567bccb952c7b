// Packs the extension with a server for this platform: the one that TFSIGHT names, or a release build.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const program = process.platform === "win32" ? "tfsight.exe" : "tfsight";
if (!process.env.TFSIGHT) {
  execFileSync("cargo", ["build", "--release"], { cwd: "../..", stdio: "inherit" });
}
rmSync("dist", { recursive: true, force: true });
cpSync(process.env.TFSIGHT ?? `../../target/release/${program}`, `dist/${program}`);
cpSync("../../LICENSE", "LICENSE");

const common = { bundle: true, minify: true, outdir: "dist" };
await build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });
await build({ ...common, entryPoints: ["src/panel/page.ts"] });
await createVSIX({
  packagePath: "tfsight.vsix",
  target: process.env.VSCODE_TARGET ?? `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});

"""Builds what a release has for one platform: the program in an archive, a wheel, and the VS Code extension.

It needs Rust, Node.js 20, and the Python package `wheel`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from platforms import PLATFORMS, PROJECT, VERSION, Platform

SUMMARY = "A language server for Terraform and OpenTofu that evaluates the configuration"


def compile_program(platform: Platform) -> Path:
    # Linked statically, it needs no particular C library. macOS does not allow that.
    flags = "" if platform.system == "darwin" else "-C target-feature=+crt-static"
    command = ["cargo", "build", "--profile", "dist", "--locked", "--target", platform.target]
    subprocess.run(command, cwd=PROJECT, env={**os.environ, "RUSTFLAGS": flags}, check=True)
    return PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / platform.target / "dist" / platform.program


def pack_archive(platform: Platform, program: Path, scratch: Path, out: Path) -> None:
    folder = scratch / "archive"
    folder.mkdir()
    shutil.copy(program, folder / platform.program)
    shutil.copy(PROJECT / "LICENSE", folder)
    shutil.make_archive(
        str(out / f"tfsight-{platform.target}"), "zip" if platform.system == "win32" else "gztar", folder
    )


def pack_wheel(platform: Platform, program: Path, scratch: Path, out: Path) -> None:
    """The wheel has no Python in it. An installer puts what is under `scripts` on the PATH."""
    folder = scratch / "wheel"
    scripts = folder / f"tfsight-{VERSION}.data/scripts"
    about = folder / f"tfsight-{VERSION}.dist-info"
    scripts.mkdir(parents=True)
    (about / "licenses").mkdir(parents=True)
    shutil.copy(program, scripts / platform.program)
    shutil.copy(PROJECT / "LICENSE", about / "licenses")
    fields = {"Name": "tfsight", "Version": VERSION, "Summary": SUMMARY, "License-Expression": "MIT"}
    metadata = "".join(f"{name}: {value}\n" for name, value in fields.items())
    (about / "METADATA").write_text(f"Metadata-Version: 2.4\n{metadata}License-File: LICENSE\n")
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.wheel_tags)
    (about / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}")
    subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", out, folder], check=True)


def pack_extension(platform: Platform, program: Path, out: Path) -> None:
    folder = PROJECT / "editors/vscode"
    npm = shutil.which("npm") or sys.exit("npm is not installed")
    if not (folder / "node_modules").exists():
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    environment = {**os.environ, "TFSIGHT": str(program), "VSCODE_TARGET": platform.vscode}
    subprocess.run([npm, "run", "--silent", "package"], cwd=folder, env=environment, check=True)
    shutil.move(folder / "tfsight.vsix", out / f"tfsight-{platform.vscode}.vsix")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=PLATFORMS)
    parser.add_argument("out", type=Path, help="the folder for the files")
    parser.add_argument("--program", type=Path, help="pack this program, and compile none")
    options = parser.parse_args()
    platform = PLATFORMS[options.target]
    program = (options.program or compile_program(platform)).resolve()
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        pack_archive(platform, program, Path(scratch), out)
        pack_wheel(platform, program, Path(scratch), out)
    pack_extension(platform, program, out)


if __name__ == "__main__":
    main()

"""The platforms of a release, by the names that Rust, VS Code and Python have for them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
VERSION: str = tomllib.loads((PROJECT / "Cargo.toml").read_text())["package"]["version"]


@dataclass
class Platform:
    target: str
    vscode: str
    # These two are `sys.platform` and `platform.machine()`.
    system: str
    machine: str
    wheel_tags: list[str]

    @property
    def program(self) -> str:
        return "tfsight.exe" if self.system == "win32" else "tfsight"

    @property
    def wheel(self) -> str:
        return f"tfsight-{VERSION}-py3-none-{'.'.join(self.wheel_tags)}.whl"


def linux(machine: str, vscode: str) -> Platform:
    tags = [f"manylinux_2_17_{machine}", f"musllinux_1_1_{machine}"]
    return Platform(f"{machine}-unknown-linux-gnu", vscode, "linux", machine, tags)


PLATFORMS = {
    platform.target: platform
    for platform in [
        linux("x86_64", "linux-x64"),
        linux("aarch64", "linux-arm64"),
        Platform("x86_64-apple-darwin", "darwin-x64", "darwin", "x86_64", ["macosx_10_12_x86_64"]),
        Platform("aarch64-apple-darwin", "darwin-arm64", "darwin", "arm64", ["macosx_11_0_arm64"]),
        Platform("x86_64-pc-windows-msvc", "win32-x64", "win32", "AMD64", ["win_amd64"]),
    ]
}

"""Adds to a folder of a release's files those that describe them."""

import argparse
import hashlib
import subprocess
from pathlib import Path

from platforms import PLATFORMS, PROJECT


def sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def requirements(folder: Path, url: str) -> str:
    """pip picks the wheel for its machine from this, and checks it against the sum."""
    lines = []
    for platform in PLATFORMS.values():
        if (folder / platform.wheel).exists():
            marker = f'sys_platform == "{platform.system}" and platform_machine == "{platform.machine}"'
            lines.append(f"tfsight @ {url}/{platform.wheel}#sha256={sha256(folder / platform.wheel)} ; {marker}\n")
    return "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("url", help="where the files will be downloaded from")
    options = parser.parse_args()
    folder: Path = options.folder
    (folder / "requirements.txt").write_text(requirements(folder, options.url))
    # The Action uses a release only if it was built from the Action's own sources.
    (folder / "SOURCES").write_bytes(subprocess.check_output([PROJECT / "action/digest"]))
    files = sorted(file for file in folder.iterdir() if file.name != "SHA256SUMS")
    (folder / "SHA256SUMS").write_text("".join(f"{sha256(file)}  {file.name}\n" for file in files))


if __name__ == "__main__":
    main()

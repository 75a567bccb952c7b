"""Times `tfsight test` beside `terraform test`, both with mocks, and prints a row for docs/performance.md.

Usage: tests.py MODULE..., with loopback as the only network. TF_TOOLS names the conda environment that has Terraform
and the modules' providers. Terraform's `init` is not counted.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOOLS = Path(os.environ["TF_TOOLS"])
TFSIGHT = Path(os.environ.get("TFSIGHT", "target/release/tfsight")).resolve()


def median_seconds(command: list[str | Path], folder: Path, times: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if " passed, " not in done.stdout + done.stderr:
            raise RuntimeError(f"{command} ran no tests in {folder}:\n{done.stderr}")
        return seconds

    return statistics.median(once() for _ in range(times))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        settings = Path(scratch, "terraformrc")
        mirror = f'filesystem_mirror {{ path = "{TOOLS / "plugins"}" }}'
        settings.write_text(f"disable_checkpoint = true\nprovider_installation {{\n{mirror}\n}}\n")
        os.environ["TF_CLI_CONFIG_FILE"] = str(settings)
        for module in map(Path, sys.argv[1:]):
            copy = Path(shutil.copytree(module, Path(scratch, module.name)))
            ours = median_seconds([TFSIGHT, "test"], copy, 11)
            subprocess.run([TOOLS / "bin" / "terraform", "init"], cwd=copy, capture_output=True, check=True)
            theirs = median_seconds([TOOLS / "bin" / "terraform", "test", "-no-color"], copy, 3)
            figure = f"{ours * 1000:.0f} ms; `terraform test` takes {theirs:.1f} s, {theirs / ours:.0f} times as long"
            print(f"| `test` of {module.name} | {figure} |", flush=True)


if __name__ == "__main__":
    main()

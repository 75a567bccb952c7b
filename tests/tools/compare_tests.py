"""Holds the verdicts of `tfsight test` against those of `terraform test`, and prints the time that each took.

Usage: compare_tests.py [--record] [--adapt] [--keep DIR] FOLDER..., with loopback as the only network.
Each module under a folder that has test files is run by both. A run that tfsight decides must have Terraform's verdict.
A module with `.tofutest.hcl` files is run by OpenTofu. `verdicts.json` keeps the real verdicts for `cargo test`, and
`--record` writes it anew.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from program import tfsight
from terraform import TOOLS, Terraform

CLOUDS = ("aws", "azurerm", "google")
VERDICTS = {"pass": "pass", "fail": "fail", "error": "fail", "skip": "skip"}
PROVIDER_BLOCK = re.compile(rf'^provider "({"|".join(CLOUDS)})" \{{(\}}|.*?^\}})', re.M | re.S)
VERSION = re.compile(r'^\s*(required_)?version\s*=\s*"[^"]*",?\s*$', re.M)


@dataclass(frozen=True, order=True)
class Suite:
    module: Path
    test_directory: str


def suites_under(folder: Path) -> list[Suite]:
    found = set()
    for file in [*folder.rglob("*.t*test.hcl"), *folder.rglob("*.tftest.json")]:
        module = next(above for above in file.parents if any(above.glob("*.tf")))
        directory = file.parent.relative_to(module).as_posix()
        found.add(Suite(module, "tests" if directory == "." else directory))
    return sorted(found)


def mock_block(real: re.Match[str]) -> str:
    alias = re.search(r'alias\s*=\s*"[^"]*"', real[2])
    return f'mock_provider "{real[1]}" {{\n{alias[0] if alias else ""}\n}}'


def adapt(folder: Path) -> None:
    """Mocks the clouds that a test would reach, and lets both programs use the providers that are at hand."""
    for lock in folder.rglob(".terraform.lock.hcl"):
        lock.unlink()
    sources = {file: file.read_text() for file in folder.rglob("*.tf") if file.is_file()}
    for file, text in sources.items():
        if "required_providers" in text or "required_version" in text:
            file.write_text(VERSION.sub("", text))
    used = [cloud for cloud in CLOUDS if any(f'"{cloud}_' in text for text in sources.values())]
    for file in folder.rglob("*.tftest.hcl"):
        text = PROVIDER_BLOCK.sub(mock_block, file.read_text())
        missing = (cloud for cloud in used if f'mock_provider "{cloud}"' not in text)
        file.write_text(text + "".join(f'\nmock_provider "{cloud}" {{}}\n' for cloud in missing))


def real_verdicts(terraform: Terraform, suite: Suite) -> dict[str, str]:
    """Gives nothing if the tests do not start, as when a provider is not at hand."""
    program = "tofu" if any(suite.module.rglob("*.tofutest.hcl")) else "terraform"
    output = ""
    for command in (["get"], ["test", "-json"]):
        call = [str(TOOLS / "bin" / program), *command, f"-test-directory={suite.test_directory}"]
        done = subprocess.run(call, cwd=suite.module, env=terraform.environment, capture_output=True, check=False)
        output = done.stdout.decode()
    (suite.module / f"{suite.test_directory.replace('/', '-')}.log").write_text(output)
    if "Missing required provider" in output:
        return {}
    events = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
    runs = (event["test_run"] for event in events if event.get("type") == "test_run")
    return {f"{run['path']} {run['run']}": VERDICTS[run["status"]] for run in runs if "status" in run}


def timed_verdicts(terraform: Terraform, suite: Suite) -> tuple[dict[str, str], float]:
    """A working folder that is kept remembers them, as Terraform takes seconds for each run."""
    memo = suite.module / f"{suite.test_directory.replace('/', '-')}.verdicts"
    if not memo.exists():
        start = time.perf_counter()
        verdicts = real_verdicts(terraform, suite)
        memo.write_text(json.dumps([verdicts, time.perf_counter() - start]))
    verdicts, seconds = json.loads(memo.read_text())
    return verdicts, seconds


def compare(real: dict[str, str], suite: Suite, totals: Counter[str]) -> Iterator[str]:
    start = time.perf_counter()
    runs = tfsight(suite.module, "test", "--test-directory", suite.test_directory)["runs"]
    totals["tfsight_ms"] += round((time.perf_counter() - start) * 1000)
    ours = {f"{run['file']} {run['run']}": run for run in runs}
    files_with_doubts = {run["file"] for run in runs if run["status"] == "undecided"}
    for name, verdict in real.items():
        status = ours[name]["status"] if name in ours else "missing"
        # What follows an undecided run may be skipped because of it.
        if verdict == "skip" and (status == "undecided" or name.rpartition(" ")[0] in files_with_doubts):
            totals["skipped by Terraform"] += 1
        elif status == "undecided":
            totals["undecided"] += 1
            print(f"undecided: {suite.module.name} {name} ({verdict}): {ours[name]['messages'][0]}")
        elif status == verdict:
            totals[f"both {verdict}"] += 1
        else:
            totals["different"] += 1
            yield f"{name} is {status}, not {verdict}: {ours.get(name, {}).get('messages')}"


def compare_folder(folder: Path, copy: Path, terraform: Terraform, record: bool, totals: Counter[str]) -> list[str]:
    faults = []
    for suite in suites_under(copy):
        real, seconds = timed_verdicts(terraform, suite)
        place = suite.module.relative_to(copy.parent)
        recording = folder / suite.module.relative_to(copy) / "verdicts.json"
        if record:
            recording.write_text(json.dumps(real, indent=2, sort_keys=True) + "\n")
        elif recording.exists() and json.loads(recording.read_text()) != real:
            faults.append(f"{place}: verdicts.json is out of date")
        if not real:
            print(f"Terraform cannot run {place}/{suite.test_directory}")
            continue
        totals["terraform_ms"] += round(seconds * 1000)
        faults += [f"{place}: {fault}" for fault in compare(real, suite, totals)]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--adapt", action="store_true", help=adapt.__doc__)
    parser.add_argument("--keep", type=Path, help="work in this folder, and reuse the real verdicts that it has")
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        terraform = Terraform(Path(scratch))
        for folder in arguments.folders:
            copy = (arguments.keep or Path(scratch)).resolve() / folder.name
            if not copy.exists():
                shutil.copytree(folder, copy, symlinks=True)
                if arguments.adapt:
                    adapt(copy)
            faults += compare_folder(folder, copy, terraform, arguments.record, totals)
    seconds = [totals.pop(f"{program}_ms", 0) / 1000 for program in ("terraform", "tfsight")]
    print(*faults, sep="\n")
    print(", ".join(f"{count} {what}" for what, count in sorted(totals.items())))
    print(f"Terraform took {seconds[0]:.1f} s, and tfsight {seconds[1]:.2f} s")
    return int(bool(faults) or not totals)


if __name__ == "__main__":
    sys.exit(main())

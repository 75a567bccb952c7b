"""Holds the rules of style against tflint's core rules, on copies of real repositories.

The two programs put some findings on other lines of a module, so findings are counted for each rule and module.
docs/migrating.md says which rules correspond. Usage: compare_tflint.py REPOSITORY..., with tflint on the PATH.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program import tfsight

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "migrating.md").read_text()
CODES = dict(re.findall(r"(?m)^\| `(terraform_\w+)` \| `([\w-]+)`", MANUAL))
OTHERS = shutil.ignore_patterns(".git", ".terraform", ".tflint.hcl", ".gitignore", "*.png")
Findings = Counter[tuple[str, Path]]


def of_tflint(copy: Path) -> tuple[Findings, set[Path]]:
    """Also gives the modules that tflint could read."""
    settings = copy.parent / "tflint.hcl"
    settings.write_text('plugin "terraform" {\n  enabled = true\n  preset = "all"\n}\n')
    found: Findings = Counter()
    read = set()
    for module in sorted({file.parent for file in copy.rglob("*.tf")}):
        command = ["tflint", "--config", str(settings), "--call-module-type=none", "--format=json"]
        report = json.loads(subprocess.run(command, cwd=module, capture_output=True, check=False).stdout)
        if not report["errors"]:
            read.add(module.relative_to(copy))
            for issue in report["issues"]:
                code = "unused-provider" if "with alias" in issue["message"] else CODES[issue["rule"]["name"]]
                found[code, module.relative_to(copy)] += 1
    return found, read


def compare(repository: Path, scratch: Path, totals: dict[str, Counter[str]]) -> None:
    copy = Path(shutil.copytree(repository, scratch / repository.name, symlinks=True, ignore=OTHERS))
    for file in copy.rglob("*.tf"):
        if not file.is_symlink():
            file.write_bytes(file.read_bytes().replace(b"tflint-ignore", b"was ignored"))
    (copy / "tfsight.hcl").write_text('style {\n  preset = "all"\n}\n')
    theirs, read = of_tflint(copy)
    places = [(found["code"], Path(found["file"]).parent) for found in tfsight(copy, "check")["diagnostics"]]
    ours = Counter((code, module) for code, module in places if code in CODES.values() and module in read)
    for code, module in sorted(theirs.keys() | ours.keys()):
        expected, got = theirs[code, module], ours[code, module]
        counts = {
            "both": min(expected, got),
            "only tflint": max(0, expected - got),
            "only tfsight": max(0, got - expected),
        }
        totals.setdefault(code, Counter()).update(counts)
        if expected != got:
            print(f"{repository.name}/{module}: {code}: tflint {expected}, tfsight {got}")


def main() -> None:
    totals: dict[str, Counter[str]] = {}
    for repository in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(repository).resolve(), Path(scratch), totals)
    for code, counts in sorted(totals.items()):
        print(f"{code}: {', '.join(f'{count} {what}' for what, count in counts.items())}")


if __name__ == "__main__":
    main()

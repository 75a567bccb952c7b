"""Extracts blocks at seeded random places of real repositories, each time in a fresh copy.

An extraction that is not refused must bring no finding of any severity, and the preview of the roots that it reaches
must have only moves. Usage: random_extractions.py [--count N] [--seed N] REPOSITORY...
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from folders import commit_all, git
from program import tfsight
from refactoring import refactor

HEADER = re.compile(rb'(?m)^(?:resource|data|module) "')
MOST_BLOCKS = 4


def restore(copy: Path) -> None:
    git(copy, "reset", "--hard")
    git(copy, "clean", "-fdx")


def copy_of(repository: Path, scratch: Path) -> Path:
    copy = scratch / repository.name
    if not copy.exists():
        shutil.copytree(repository, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "*.png"))
        commit_all(copy)
    restore(copy)
    return copy


def findings(folder: Path) -> Counter[tuple[str, str]]:
    found = tfsight(folder, "check")["diagnostics"]
    # That hint is about tfsight and not the configuration, and each module that uses the provider gets it.
    return Counter((it["severity"], it["code"]) for it in found if it["code"] != "missing-schema")


def other_changes(copy: Path, moves: Counter[str]) -> Iterator[str]:
    for root in tfsight(copy, "preview", "--all", "--since", "HEAD")["roots"]:
        plan = root["plan"]
        outputs = [{"address": name, "change": change} for name, change in plan.get("output_changes", {}).items()]
        for entry in plan.get("resource_changes", []) + plan.get("module_changes", []) + outputs:
            moves["instances moved"] += "previous_address" in entry
            if entry["change"]["actions"] not in (["no-op"], ["read"]):
                yield f"{root['dir']}: {entry.get('previous_address', entry['address'])} {entry['change']['actions']}"


def changes_with_no_edit(copy: Path, file: Path) -> set[str]:
    """What every plan of the roots that use `file` has, as with `timestamp()`."""
    restore(copy)
    file.write_bytes(file.read_bytes() + b"\n")
    return set(other_changes(copy, Counter()))


def extract(copy: Path, chance: random.Random, before: Counter[tuple[str, str]], totals: Counter[str]) -> None:
    files = [file for file in sorted(copy.rglob("*.tf")) if not file.is_symlink()]
    file, first = chance.choice([(it, n) for it in files for n, _ in enumerate(HEADER.findall(it.read_bytes()))])
    headers = list(HEADER.finditer(file.read_bytes()))[first : first + chance.randint(1, MOST_BLOCKS)]
    line = file.read_bytes().count(b"\n", 0, headers[0].start()) + 1
    place = f"{file.relative_to(copy.parent)}:{line} ({len(headers)})"
    try:
        outcome = refactor(copy, "Extract to a new module", file, headers[0].start(), headers[-1].end())
    except StopIteration:
        print(f"{place}: no block, but a comment or a string")
        return
    if not outcome["applied"]:
        totals["refused"] += 1
        print(f"{place}: refused: {outcome['message']}")
        return
    faults = [f"a new {severity}[{code}]" for severity, code in findings(copy) - before]
    if changed := set(other_changes(copy, totals)):
        faults += sorted(changed - changes_with_no_edit(copy, file))
    totals["wrong" if faults else "only moves"] += 1
    print(f"{place}: {'WRONG: ' + '; '.join(faults[:5]) if faults else 'only moves'}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=50, help="how many extractions to check, besides the refused")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    totals: Counter[str] = Counter()
    before: dict[Path, Counter[tuple[str, str]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        while totals["wrong"] + totals["only moves"] < arguments.count:
            copy = copy_of(chance.choice(arguments.repositories).resolve(), Path(scratch))
            if copy not in before:
                before[copy] = findings(copy)
            extract(copy, chance, before[copy], totals)
    print(", ".join(f"{count} {what}" for what, count in sorted(totals.items())))
    sys.exit(totals["wrong"] > 0)


if __name__ == "__main__":
    main()

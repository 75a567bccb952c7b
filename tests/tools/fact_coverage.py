"""Prints for how many arguments the bundle knows whether a change replaces the resource.

Usage: tfsight bundle --print --out data/providers PROGRAM... | fact_coverage.py
"""

import json
import sys
from collections import Counter


def main() -> None:
    total: Counter[tuple[str, str]] = Counter()
    decided: Counter[tuple[str, str]] = Counter()
    for line in sys.stdin:
        member = json.loads(line)
        path = member["path"]
        if not member["configurable"] or member["block"] or path == ["id"] or path[0] == "timeouts":
            continue
        level = "top-level" if len(path) == 1 else "nested" if len(path) <= 4 else "deeper than 4"
        key = (member["type"].split("_")[0], level)
        total[key] += 1
        decided[key] += member["facts"]["forces_replacement"] is not None
    for key in sorted(total):
        print(f"{key[0]:12} {key[1]:14} {decided[key]:6} of {total[key]:6}  {decided[key] / total[key]:.1%}")


if __name__ == "__main__":
    main()

"""Compares a preview with Terraform's own plan."""

from collections import Counter
from collections.abc import Iterator
from typing import Any


def changes(plan: Any) -> dict[str, Any]:
    resources = {
        r["address"]: r["change"] | {"previous_address": r.get("previous_address")}
        for r in plan.get("resource_changes", [])
    }
    return resources | {f"output.{name}": change for name, change in plan.get("output_changes", {}).items()}


def scalars(value: Any, secret: Any = False, path: str = "") -> Iterator[tuple[str, str]]:
    """What is known and may be shown. Blocks have no order, and empty text counts as null."""
    if isinstance(value, dict) and secret is not True:
        for key, item in value.items():
            yield from scalars(item, secret.get(key) if isinstance(secret, dict) else False, f"{path}.{key}")
    elif isinstance(value, list) and secret is not True:
        for index, item in enumerate(value):
            step = "*" if isinstance(item, dict) else index
            yield from scalars(item, secret[index] if isinstance(secret, list) and secret else False, f"{path}[{step}]")
    elif secret is not True and value is not None and value != "":
        yield path, repr(value)


def other_actions(real: Any, preview: Any) -> Iterator[str]:
    theirs, ours = changes(real), changes(preview)
    for address in sorted(theirs.keys() | ours.keys()):
        for key in ("actions", "previous_address"):
            expected, found = (side.get(address, {}).get(key) for side in (theirs, ours))
            if expected != found:
                yield f"{address}: {key} is {found}, not {expected}"


def other_values(real: Any, preview: Any, totals: Counter[str]) -> Iterator[str]:
    """Also counts, in `totals`, the values that Terraform knows and those that the preview has too."""
    theirs, ours = changes(real), changes(preview)
    for address in sorted(theirs.keys() & ours.keys()):
        expected = Counter(scalars(theirs[address].get("after"), theirs[address].get("after_sensitive")))
        claimed = Counter(scalars(ours[address].get("after")))
        totals.update(known=expected.total(), matched=(expected & claimed).total())
        for path, value in claimed - expected:
            yield f"{address}{path} is {value}, not {[v for p, v in expected if p == path]}"
        marks = theirs[address].get("after_unknown")
        if isinstance(marks, dict) and "create" in theirs[address]["actions"]:
            for name in (name for name, mark in marks.items() if mark is True):
                if ours[address]["after_unknown"].get(name) is not True:
                    yield f"{address}.{name} is not marked unknown"

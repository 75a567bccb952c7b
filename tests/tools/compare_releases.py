"""Compares the bundle with the real schemas of releases, and prints a row of a table for each.

Terraform gives the release's schema. From it come configurations that the release accepts, and from the schema of
another release ones that it may not. `check` runs on all of them twice: with the bundle, and with `--schema`.
It fails if the bundle refuses what the real schema accepts, or differs at all for a release that it records.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import tfsight
from releases import listed, real_schema

TEN_RELEASES = [
    "aws=3.60.0",
    "aws=4.67.0",
    "aws=5.47.0",
    "aws=5.64.0",
    "aws=6.27.0",
    "google=4.45.0",
    "google=5.42.0",
    "google=6.24.0",
    "azurerm=4.62.0",
    "azurerm=3.58.0",
]
SCHEMA_RULES = {
    "argument-type",
    "block-count",
    "computed-attribute-set",
    "invalid-access",
    "invalid-reference",
    "missing-argument",
    "unknown-argument",
    "unknown-type",
}
DEEPEST_BLOCK = 4
TYPES_IN_A_MODULE = 50

Finding = tuple[str, int, str]
Types = dict[tuple[str, str], Any]


def type_text(ty: Any) -> str:
    match ty:
        case "dynamic":
            return "any"
        case ["object", fields]:
            return "object({" + ", ".join(f"{name} = {type_text(field)}" for name, field in fields.items()) + "})"
        case ["tuple", items]:
            return "tuple([" + ", ".join(map(type_text, items)) + "])"
        case [kind, element]:
            return f"{kind}({type_text(element)})"
    return str(ty)


class Module:
    """Gives each argument a variable of its type, so that only the type is checked."""

    def __init__(self, is_full: bool) -> None:
        self.is_full = is_full
        self.variables: dict[str, int] = {}

    def body(self, block: Any, depth: int) -> Iterator[str]:
        wants_all = self.is_full and depth <= DEEPEST_BLOCK
        for name, attribute in block.get("attributes", {}).items():
            if attribute.get("required") or (
                wants_all and attribute.get("optional") and name not in ("id", "tags_all")
            ):
                number = self.variables.setdefault(type_text(attribute.get("type", "dynamic")), len(self.variables))
                yield f"{name} = var.v{number}"
        for name, nested in block.get("block_types", {}).items():
            may_repeat = nested["nesting_mode"] in ("list", "set") and nested.get("max_items") != 1
            wanted = 0 if not wants_all else 2 if may_repeat and depth == 0 else 1
            for _ in range(max(wanted, nested.get("min_items", 0))):
                yield f"{name} {{"
                yield from self.body(nested["block"], depth + 1)
                yield "}"

    def text(self, types: list[tuple[str, str, Any]]) -> str:
        lines = []
        for kind, name, block in types:
            lines += [f'{kind} "{name}" "a" {{', *self.body(block, 0), "}"]
            if self.is_full:
                address = f"data.{name}.a" if kind == "data" else f"{name}.a"
                reads = [f"{address}.{attribute}," for attribute in block.get("attributes", {})]
                lines += ["locals {", f"{kind}_{name} = [", *reads, "]", "}"]
        lines += [f'variable "v{number}" {{ type = {ty} }}' for ty, number in self.variables.items()]
        return "\n".join(lines) + "\n"


def types_of(schema: Any) -> Types:
    (provider,) = schema["provider_schemas"].values()
    kinds = {"resource": provider["resource_schemas"], "data": provider["data_source_schemas"]}
    return {(kind, name): entry["block"] for kind, entries in kinds.items() for name, entry in entries.items()}


def beside(other: Any, own: Any | None) -> Any:
    """Another release's block, changed so that each finding in it has one cause.

    What the release lacks as a whole is left empty, and what it requires is added.
    """
    if own is None:
        return {}
    required = {name: attribute for name, attribute in own.get("attributes", {}).items() if attribute.get("required")}
    blocks = {}
    for name, nested in other.get("block_types", {}).items():
        ours = own.get("block_types", {}).get(name, {}).get("block")
        blocks[name] = {**nested, "block": beside(nested["block"], ours)}
    return {"attributes": {**other.get("attributes", {}), **required}, "block_types": blocks}


def write_modules(folder: Path, blocks: Types, lock: str, every: int) -> int:
    """Each type gets a block with all that it takes, and one with only what it needs. Gives the number of lines."""
    types = [(kind, name, block) for (kind, name), block in blocks.items()][::every]
    lines = 0
    for start in range(0, len(types), TYPES_IN_A_MODULE):
        for is_full in (True, False):
            module = folder / f"{'full' if is_full else 'least'}-{start}"
            module.mkdir(parents=True)
            text = Module(is_full).text(types[start : start + TYPES_IN_A_MODULE])
            (module / "main.tf").write_text(text)
            (module / ".terraform.lock.hcl").write_text(lock)
            lines += text.count("\n")
    return lines


def findings(folder: Path, *options: str) -> dict[Finding, str]:
    found = {}
    for diagnostic in tfsight(folder, "check", *options)["diagnostics"]:
        if diagnostic["code"] in ("limit", "internal-error", "syntax-error"):
            raise RuntimeError(f"the check is not whole: {diagnostic}")
        if diagnostic["code"] in SCHEMA_RULES and diagnostic["severity"] in ("error", "warning"):
            found[diagnostic["file"], diagnostic["range"]["start"]["line"], diagnostic["code"]] = diagnostic["message"]
    return found


def compare(name: str, version: str, others: list[Any], every: int) -> bool:
    schema = real_schema(name, version)
    own = types_of(schema)
    lock = f'provider "registry.terraform.io/hashicorp/{name}" {{ version = "{version}" }}\n'
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        lines = write_modules(folder / "own", own, lock, every)
        write_modules(folder / "empty", {key: {} for key in own}, lock, every)
        for number, other in enumerate(others):
            blocks = {key: beside(block, own.get(key)) for key, block in types_of(other).items()}
            write_modules(folder / f"other-{number}", blocks, lock, every)
        (folder / "schema.json").write_text(json.dumps(schema))
        by_bundle, by_real = findings(folder), findings(folder, "--schema", "schema.json")
    is_recorded = version in listed()[name]["releases"].split()
    refused_lines = {place[:2] for place in by_real}
    false = [place for place in by_bundle if place[:2] not in refused_lines or place[0].startswith("own/")]
    missed = [place for place in by_real if place not in by_bundle]
    cells = ["yes" if is_recorded else "no", f"{lines:,}", f"{len(by_real):,}", f"{len(missed):,}", len(false)]
    print(f"| {name} {version} | {' | '.join(map(str, cells))} |", flush=True)
    wrong = sorted({*false, *(by_bundle.keys() ^ by_real.keys())}) if is_recorded else false
    for place in wrong[:20]:
        print(f"{place}: {by_bundle.get(place) or 'missed: ' + by_real[place]}", file=sys.stderr)
    return bool(by_real) and not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=TEN_RELEASES, metavar="NAME=VERSION")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth type")
    parser.add_argument("--newest-only", action="store_true", help="do not download each provider's oldest release")
    arguments = parser.parse_args()
    print("| Release | Recorded | Lines that it accepts | Real findings | Missed | False |\n|---|---|---|---|---|---|")
    others: dict[str, list[Any]] = {}
    agree = []
    for name, version in (release.split("=") for release in arguments.releases):
        if name not in others:
            oldest, *_, newest = listed()[name]["releases"].split()
            others = {
                name: [real_schema(name, end) for end in ([newest] if arguments.newest_only else [oldest, newest])]
            }
        agree.append(compare(name, version, others[name], arguments.every))
    sys.exit(0 if all(agree) else 1)


if __name__ == "__main__":
    main()

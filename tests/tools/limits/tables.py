"""A provider's schema as a tree of members, and the tables that say something of them."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import translate
from pathlib import Path
from typing import Any

LIMITS = Path(__file__).resolve().parents[3] / "data" / "limits"
# Some schemas repeat themselves without end.
DEEPEST = 6

Limit = dict[str, Any]


@dataclass
class Member:
    """A type, a block or an attribute. `path` starts with the qualified type, as in `data.aws_vpc`."""

    path: tuple[str, ...]
    # What it holds, alone or in a list or set: "string", "number", "map", "object" or "other".
    holds: str
    is_settable: bool = True
    members: dict[str, "Member"] = field(default_factory=dict)

    def walk(self) -> Iterator["Member"]:
        yield self
        for member in self.members.values():
            yield from member.walk()


def of_type(path: tuple[str, ...], ty: Any, is_settable: bool) -> Member:
    match ty:
        case "string" | "number":
            return Member(path, ty, is_settable)
        case ["list" | "set", element]:
            return of_type(path, element, is_settable)
        case ["map", "string"]:
            return Member(path, "map", is_settable)
        case ["object", fields]:
            members = {name: of_type((*path, name), inner, is_settable) for name, inner in fields.items()}
            return Member(path, "object", is_settable, members)
    return Member(path, "other", is_settable)


def of_block(path: tuple[str, ...], block: Any) -> Member:
    members = {}
    for name, attribute in block.get("attributes", {}).items():
        is_own_id = name == "id" and len(path) == 1 and attribute.get("computed", False)
        is_settable = (attribute.get("optional") or attribute.get("required", False)) and not is_own_id
        members[name] = of_type((*path, name), attribute.get("type"), is_settable)
    for name, nested in block.get("block_types", {}).items():
        if len(path) < DEEPEST and name != "timeouts":
            members[name] = of_block((*path, name), nested["block"])
    return Member(path, "object", True, members)


def types_of(schema: Any) -> dict[str, Member]:
    blocks = {name: found["block"] for name, found in schema["resource_schemas"].items()}
    blocks |= {f"data.{name}": found["block"] for name, found in schema["data_source_schemas"].items()}
    return {name: of_block((name,), block) for name, block in blocks.items()}


class Table:
    def __init__(self, types: dict[str, Member]) -> None:
        self.types = types
        self.rows: dict[str, Limit] = {}
        settable = (member for body in types.values() for member in body.walk() if member.is_settable)
        self.arguments = {".".join(member.path): member for member in settable if member.holds != "object"}

    def at(self, path: tuple[str, ...]) -> Limit:
        limit = self.rows.setdefault(path[0], {})
        for name in path[1:]:
            limit = limit.setdefault("members", {}).setdefault(name, {})
        return limit

    def select(self, entry: Any) -> list[tuple[str, ...]]:
        """The paths that an entry's `arguments` match and its `except` do not. `tags[Name]` is one key of a map."""
        unwanted = re.compile("|".join(translate(glob) for glob in entry.get("except", ["none"])))
        paths = []
        for text in entry["arguments"]:
            glob, _, key = text.removesuffix("]").partition("[")
            wanted = re.compile(translate(glob))
            found = [member for name, member in self.arguments.items() if wanted.match(name)]
            if not found:
                raise SystemExit(f"no argument matches {text}")
            kept = (member.path for member in found if not unwanted.match(".".join(member.path)))
            paths += [(*path, key) if key else path for path in kept]
        return paths

    def write(self, name: str, source: str) -> None:
        lines = (f"{key}\t{json.dumps(row, separators=(',', ':'))}\n" for key, row in sorted(self.rows.items()))
        (LIMITS / f"{name}.jsonl").write_text(f"{source}\n{''.join(lines)}")


def written(provider: str) -> Any:
    """The facts that no model states in a form that a script can read."""
    return tomllib.loads((LIMITS / "written" / f"{provider}.toml").read_text())


def add_written_limits(table: Table, provider: str) -> None:
    """An entry takes the place of what was derived for its arguments, so one with no limit in it drops that."""
    for entry in written(provider).get("limit", []):
        limit = {key: value for key, value in entry.items() if key not in ("arguments", "except")}
        for path in table.select(entry):
            table.at(path).clear()
            table.at(path).update(limit)


def read_table(name: str) -> dict[str, Limit]:
    """Of the tables that the glob `name` matches, the last."""
    lines = max(LIMITS.glob(f"{name}.jsonl")).read_text().splitlines()[1:]
    return {key: json.loads(row) for key, row in (line.split("\t") for line in lines)}


def squashed(name: str) -> str:
    """What `kms_key_ids`, `KMSKeyIds` and `kmsKeyId` have in common."""
    return re.sub("ies$", "y", name.replace("_", "").replace("-", "").lower()).removesuffix("s")

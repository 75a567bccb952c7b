"""Which kind of identifier each attribute is, and which kinds an argument takes."""

import re
from collections.abc import Iterator
from pathlib import Path

from .tables import Limit, Table, read_table, written


def mark(table: Table, type_name: str, attribute: str, identifier: Limit) -> None:
    body = table.types.get(type_name)
    if body and attribute in body.members and body.members[attribute].holds == "string":
        table.at((type_name, attribute))["is"] = identifier


def mark_with_data(table: Table, type_name: str, attribute: str, kind: str, shape: str) -> None:
    for owner in (type_name, f"data.{type_name}"):
        mark(table, owner, attribute, {"of": type_name, "kind": kind, "shape": shape})


def resource_types(table: Table) -> list[str]:
    return [name for name in table.types if not name.startswith("data.")]


def pages(checkout: Path, provider: str) -> Iterator[tuple[str, str]]:
    for page in sorted(checkout.glob("website/docs/r/*.markdown")):
        yield f"{provider}_{page.name.split('.')[0].removeprefix(f'{provider}_')}", page.read_text()


def derive_aws(table: Table) -> None:
    for type_name in resource_types(table):
        mark_with_data(table, type_name, "arn", "ARN", "arn:{any}")
        mark_with_data(table, type_name, "name", "name", "{name}")


def taken_shapes(limit: Limit) -> Iterator[str]:
    yield from (identifier["shape"] for identifier in limit.get("takes", []))
    for member in limit.get("members", {}).values():
        yield from taken_shapes(member)


def last_provider(shape: str) -> str:
    """The end of an Azure ID, which does not depend on its scope."""
    return shape[max(shape.rfind("/providers/"), 0) :]


def derive_azurerm(table: Table, checkout: Path) -> None:
    """An ID is what the page imports. Pages have typos, so its shape counts only if a validator knows it too."""
    validators = read_table("validators/azurerm-*").values()
    known = {last_provider(shape).lower() for row in validators for shape in taken_shapes(row)}
    for type_name, page in pages(checkout, "azurerm"):
        imported = re.search(
            rf"terraform import {type_name}\.\S+ [\"']?(/subscriptions/[^\s\"'|;]+)[\"']?$", page, re.M
        )
        if not imported:
            continue
        segments = imported[1].split("/")[1:]
        pairs = zip(segments[::2], segments[1::2], strict=False)
        tail = last_provider("".join(f"/{key}/{name if key == 'providers' else '{segment}'}" for key, name in pairs))
        scope = "/{any}" if tail.startswith("/providers/") else ""
        mark_with_data(table, type_name, "id", "ID", scope + tail if tail.lower() in known else "/{any}")
        mark_with_data(table, type_name, "name", "name", "{id}")
    for member in table.arguments.values():
        named = f"azurerm_{member.path[-1].removesuffix('_name')}"
        if member.path[-1].endswith("_name") and "name" in table.rows.get(named, {}).get("members", {}):
            table.at(member.path)["takes"] = [{"of": named, "kind": "name", "shape": "{segment}"}]


def derive_google(table: Table, checkout: Path) -> None:
    """The `name` of many types is a path, so it has a kind only in Compute Engine."""
    for type_name, page in pages(checkout, "google"):
        if type_name not in table.types:
            continue
        if re.search(r"`id` - an identifier for the resource with format `projects/", page):
            mark(table, type_name, "id", {"of": type_name, "kind": "ID", "shape": "projects/{any}"})
        if type_name.startswith("google_compute_") and "self_link" in table.types[type_name].members:
            mark(table, type_name, "self_link", {"of": type_name, "kind": "self link", "shape": "https://{any}"})
            mark(table, type_name, "name", {"of": type_name, "kind": "name", "shape": "{id}"})


def add_written(table: Table, provider: str) -> None:
    facts = written(provider)
    for type_name, kinds in facts.get("attributes", {}).items():
        for kind, (shape, *attributes) in kinds.items():
            for attribute in attributes:
                name, _, since = attribute.partition(" since ")
                identifier = {"of": type_name, "kind": kind, "shape": shape} | ({"since": int(since)} if since else {})
                mark(table, type_name, name, identifier)
                # The `id` of a data source is its object's only where objects have IDs of their own.
                if name != "id" or re.fullmatch(r"[a-z-]+-\{id\}", shape):
                    mark(table, f"data.{type_name}", name, identifier)
    for entry in facts.get("takes", []):
        kinds = [table.at(tuple(attribute.split(".")))["is"] for attribute in entry["attributes"]]
        limit = {"takes": [{key: kind[key] for key in ("of", "kind", "shape")} for kind in kinds]}
        for path in table.select(entry):
            table.at(path).update(limit | ({"is_read_back": True} if entry.get("is_read_back") else {}))

"""The patterns of names and the lists of values in Google's discovery documents."""

import json
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from .tables import Member, Table, squashed, written

DOCUMENTS = files("googleapiclient") / "discovery_cache" / "documents"
LONGEST_LIST = 120


def add_members(table: Table, body: Member, schema: Any, schemas: Any) -> None:
    properties = {squashed(name): found for name, found in schema.get("properties", {}).items()}
    for name, member in body.members.items():
        found = properties.get(squashed(name))
        if found is None or not member.is_settable:
            continue
        found = found.get("items", found)
        if "$ref" in found or "properties" in found:
            add_members(table, member, schemas.get(found.get("$ref"), found), schemas)
        elif member.holds == "string" and 0 < len(found.get("enum", [])) <= LONGEST_LIST:
            table.at(member.path)["values"] = [value for value in found["enum"] if "UNSPECIFIED" not in value]
        elif member.path[1:] == ("name",) and "pattern" in found:
            table.at(member.path)["patterns"] = [f"^{found['pattern']}$"]
            if "{0,61}" in found["pattern"]:
                table.at(member.path)["max_length"] = 63


def derive(table: Table) -> str:
    for prefix, api in written("google")["apis"].items():
        schemas = json.loads((DOCUMENTS / f"{api}.json").read_text())["schemas"]
        # Some documents start every name with the API's own, as in `GoogleCloudRunV2Service`.
        by_noun = {squashed(name.split(api.split(".")[1].upper())[-1]): schema for name, schema in schemas.items()}
        for type_name, body in table.types.items():
            if type_name.startswith(f"google_{prefix}_"):
                noun = type_name.removeprefix(f"google_{prefix}_").removeprefix("region_").removeprefix("global_")
                add_members(table, body, by_noun.get(squashed(noun), {}), schemas)
    return f"google-api-python-client {version('google-api-python-client')}"

"""Applies tests/data/identifiers to moto, and holds the state against the table of identifiers.

Each attribute must have its shape, and two attributes must be equal if, and only if, they are of one kind.
It needs `moto_server` on the PATH.
"""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import Any

from limits.tables import read_table
from releases import REPOSITORY
from servers import MOTO_PORT, serve_moto
from terraform import Terraform

HOLES = {"{id}": "[^:/]*", "{segment}": "[^/]*", "{name}": "[^:]*", "{any}": ".*"}


def problems(kinds: dict[str, Any], values: dict[str, Any]) -> Iterator[str]:
    for name, kind in kinds.items():
        pattern = "".join(HOLES.get(part, re.escape(part)) for part in re.split(r"(\{\w+\})", kind["shape"]))
        if not re.fullmatch(pattern, values[name]):
            yield f"{name} is {values[name]}, not {kind['shape']}"
    for first, second in combinations(kinds, 2):
        if (kinds[first]["kind"] == kinds[second]["kind"]) != (values[first] == values[second]):
            yield f"{first} is {values[first]}, and {second} is {values[second]}"


def main() -> int:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        root = shutil.copytree(REPOSITORY / "tests" / "data" / "identifiers", home / "root")
        serve_moto(stack)
        terraform = Terraform(home)
        terraform.environment["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{MOTO_PORT}"
        terraform.run(root, "apply", "-auto-approve", "-parallelism=50")
        state = json.loads((root / "terraform.tfstate").read_text())
    table = read_table("identifiers/aws")
    attributes = wrong = 0
    for resource in state["resources"]:
        values = resource["instances"][0]["attributes"]
        members = table[resource["type"]]["members"].items()
        kinds = {name: member["is"] for name, member in members if "is" in member and values[name]}
        attributes += len(kinds)
        for problem in problems(kinds, values):
            wrong += 1
            print(f"{resource['type']}: {problem}")
    print(f"{attributes} attributes of {len(state['resources'])} types, {wrong} problems")
    return 0 if attributes and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())

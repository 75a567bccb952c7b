"""Compares the bundle's facts for randomly drawn arguments of aws and google with `terraform plan`.

Usage: check_facts.py [--count N] [--seed N], from the repository's top, with loopback as the only network.

Each argument is planned unset, then set, then changed against a state made from the second plan. A draw
for which no made-up configuration passes the provider's validation is replaced by the next.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from program import TFSIGHT
from terraform import Terraform, provider_program

SETTINGS = {
    "aws": {
        "region": "eu-west-2",
        "access_key": "made-up",
        "secret_key": "made-up",
        "max_retries": 1,
        "skip_credentials_validation": True,
        "skip_metadata_api_check": True,
        "skip_requesting_account_id": True,
    },
    "google": {
        "project": "some-project",
        "region": "europe-west2",
        "zone": "europe-west2-a",
        "access_token": "made-up",
    },
}
TEXTS = {
    "region": ("eu-west-2", "eu-west-1"),
    "arn": ("arn:aws:iam::123456789012:role/alpha", "arn:aws:iam::123456789012:role/omega"),
    "policy": ('{"Statement":[{"Sid":"A"}]}', '{"Statement":[{"Sid":"B"}]}'),
    "member": ("user:alpha@example.com", "user:omega@example.com"),
    "members": ("user:alpha@example.com", "user:omega@example.com"),
}
Facts = dict[tuple[str, ...], Any]


@dataclass
class Draw:
    type_name: str
    argument: str
    block: Any
    facts: Facts

    def sample(self, kind: Any, path: tuple[str, ...], variant: int) -> Any:
        facts = self.facts.get((self.type_name, *path), {})
        if isinstance(kind, list) and kind[0] == "object":
            return {name: self.sample(field, (*path, name), variant) for name, field in kind[1].items()}
        if isinstance(kind, list):
            element = self.sample(kind[1], path, variant)
            return {"key": element} if kind[0] == "map" else [element]
        if facts.get("allowed"):
            return [value for value in facts["allowed"]["values"] if value][-variant]
        if kind == "number":
            return int((facts.get("range") or {}).get("min") or 10) + variant
        return bool(variant) if kind == "bool" else TEXTS.get(path[-1].split("_")[-1], ("alpha", "omega"))[variant]

    def required(self, block: Any, path: tuple[str, ...]) -> dict[str, Any]:
        attributes, blocks = block.get("attributes", {}).items(), block.get("block_types", {}).items()
        body = {name: self.sample(a["type"], (*path, name), 0) for name, a in attributes if a.get("required")}
        return body | {name: self.required(b["block"], (*path, name)) for name, b in blocks if b.get("min_items")}

    def body(self, variant: int | None) -> dict[str, Any]:
        kind = self.block["attributes"][self.argument]["type"]
        own = {} if variant is None else {self.argument: self.sample(kind, (self.argument,), variant)}
        return self.required(self.block, ()) | own


def plan(terraform: Terraform, folder: Path, draws: dict[str, Draw], variant: int | None) -> dict[str, Any]:
    """The change for each draw that Terraform accepts."""
    draws = dict(draws)
    while True:
        resources: dict[str, dict[str, Any]] = {}
        for name, draw in draws.items():
            resources.setdefault(draw.type_name, {})[name] = draw.body(variant)
        (folder / "main.tf.json").write_text(json.dumps({"provider": SETTINGS, "resource": resources}))
        output = terraform.run(folder, "plan", "-json", "-refresh=false", "-out=.plan", check=False)
        messages = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        errors = [message["diagnostic"] for message in messages if message["@level"] == "error"]
        if not errors:
            shown = json.loads(terraform.run(folder, "show", "-json", ".plan"))
            return {r["name"]: r["change"] for r in shown["resource_changes"] if r["name"] in draws}
        refused = {
            name
            for name in draws
            if name in json.dumps([(e.get("address"), e.get("snippet", {}).get("context")) for e in errors])
        }
        if not refused:
            raise RuntimeError(errors[0])
        draws = {name: draw for name, draw in draws.items() if name not in refused}


def as_state(draws: dict[str, Draw], created: dict[str, Any], schemas: Any) -> str:
    def resource(name: str) -> Any:
        type_name = draws[name].type_name
        provider = f"registry.terraform.io/hashicorp/{type_name.split('_')[0]}"
        schema = schemas[provider]["resource_schemas"][type_name]
        attributes = ({"id": "alpha"} if "id" in schema["block"]["attributes"] else {}) | created[name]["after"]
        instances = [{"schema_version": schema["version"], "attributes": attributes}]
        return {
            "mode": "managed",
            "type": type_name,
            "name": name,
            "provider": f'provider["{provider}"]',
            "instances": instances,
        }

    return json.dumps(
        {"version": 4, "serial": 1, "lineage": "made-up", "resources": [resource(name) for name in created]}
    )


def disagreement(draw: Draw, unset: Any, changed: Any) -> str | None:
    facts = draw.facts[draw.type_name, draw.argument]
    if facts["forces_replacement"] != ("delete" in changed["actions"]):
        plans = f"{changed['actions']} for {changed.get('replace_paths')}"
        return f"forces_replacement is {facts['forces_replacement']}, but Terraform plans {plans}"
    claim = facts["when_unset"]
    if unset is None or claim in (None, "FromProvider"):
        return None
    planned = (
        "KnownAfterApply" if unset["after_unknown"].get(draw.argument) is True else unset["after"].get(draw.argument)
    )
    expected = json.loads(claim["Default"][1]) if isinstance(claim, dict) else None if claim == "Null" else claim
    return None if planned == expected else f"unset it is {planned!r}, not {expected!r}"


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    command = [
        str(TFSIGHT),
        "bundle",
        "--print",
        "--out",
        "data/providers",
        *(str(provider_program(name)) for name in SETTINGS),
    ]
    members = [
        json.loads(line) for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    ]
    facts = {(m["type"], *m["path"]): m["facts"] for m in members}
    decided = [
        m for m in members if len(m["path"]) == 1 and not m["block"] and m["facts"]["forces_replacement"] is not None
    ]
    with tempfile.TemporaryDirectory() as home:
        folder, terraform = Path(home), Terraform(Path(home))
        (folder / "main.tf.json").write_text(json.dumps({"provider": SETTINGS}))
        schemas = json.loads(terraform.run(folder, "providers", "schema", "-json"))["provider_schemas"]
        blocks = {
            name: schema["block"]
            for provider in schemas.values()
            for name, schema in provider["resource_schemas"].items()
        }
        draws = {}
        for number, member in enumerate(random.Random(arguments.seed).sample(decided, 2 * arguments.count)):
            allowed = member["facts"]["allowed"]
            if not allowed or len([value for value in allowed["values"] if value]) > 1:
                draws[f"draw{number:04}"] = Draw(member["type"], member["path"][0], blocks[member["type"]], facts)
        created = plan(terraform, folder, draws, 0)
        draws = {name: draw for name, draw in draws.items() if name in created}
        unset = plan(terraform, folder, draws, None)
        (folder / "terraform.tfstate").write_text(as_state(draws, created, schemas))
        at_rest = plan(terraform, folder, draws, 0)
        # A made-up state that Terraform would replace anyway tells nothing.
        draws = {name: draws[name] for name, change in at_rest.items() if "delete" not in change["actions"]}
        changed = plan(terraform, folder, draws, 1)
    tested = sorted(changed)[: arguments.count]
    wrong = {name: why for name in tested if (why := disagreement(draws[name], unset.get(name), changed[name]))}
    for name, why in wrong.items():
        print(f"{draws[name].type_name}.{draws[name].argument}: {why}")
    print(f"{len(tested) - len(wrong)} of {len(tested)} arguments agree, from {int(tested[-1][4:]) + 1} draws")
    return 0 if len(tested) == arguments.count and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())

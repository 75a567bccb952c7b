"""Writes the tables of data/limits. `data/regenerate-limits` runs it, and docs/values.md says what it does."""

import argparse
import json
import subprocess
from datetime import date
from pathlib import Path
from typing import Any

from limits import aws_api, google_api, identifiers, tables
from program import TFSIGHT
from record_releases import RECORDINGS
from releases import OFFLINE, listed, program_of, real_schema

PROVIDERS = ("aws", "azurerm", "google", "kubernetes")
# Older major versions go by the nearest of these, and get only hints.
PROBED_MAJORS = 2


def probe(name: str) -> None:
    for version in listed()[name]["probed"][-PROBED_MAJORS:]:
        with program_of(name, version) as program:
            out = tables.LIMITS / "validators"
            subprocess.run([OFFLINE, TFSIGHT, "bundle", "--limits", "--out", out, program], check=True)


def newest_schema(name: str) -> Any:
    version = listed()[name]["probed"][-1]
    file = RECORDINGS / name / f"{version}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(real_schema(name, version)))
    [schema] = json.loads(file.read_text())["provider_schemas"].values()
    return schema


def derive(name: str, checkouts: Path) -> None:
    types = tables.types_of(newest_schema(name))
    stamp = f"data/limits/written/{name}.toml, {date.today()}"

    apis = tables.Table(types)
    models = {"aws": aws_api.derive, "google": google_api.derive}.get(name)
    source = f"{models(apis)} and {stamp}" if models else stamp
    tables.add_written_limits(apis, name)
    apis.write(f"apis/{name}", source)

    kinds = tables.Table(types)
    checkout = checkouts / f"terraform-provider-{name}"
    match name:
        case "aws":
            identifiers.derive_aws(kinds)
        case "azurerm":
            identifiers.derive_azurerm(kinds, checkout)
        case "google":
            identifiers.derive_google(kinds, checkout)
        case _:
            return
    identifiers.add_written(kinds, name)
    kinds.write(f"identifiers/{name}", stamp if name == "aws" else f"the pages of {checkout.name} and {stamp}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, help="holds terraform-provider-azurerm and terraform-provider-google")
    parser.add_argument("providers", nargs="*", help=f"of {', '.join(PROVIDERS)}; all by default")
    parser.add_argument("--no-probe", action="store_true", help="keep the tables of the validators")
    arguments = parser.parse_args()
    for needed in ("azurerm", "google"):
        if not (arguments.checkouts / f"terraform-provider-{needed}" / "website").is_dir():
            parser.error(f"{arguments.checkouts} has no checkout of terraform-provider-{needed}")
    for provider in arguments.providers or PROVIDERS:
        if not arguments.no_probe:
            probe(provider)
        derive(provider, arguments.checkouts)

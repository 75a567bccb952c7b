"""The releases that the bundle records, and the programs of releases from conda-forge."""

import json
import os
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
BUNDLE = REPOSITORY / "data" / "providers"
# Runs a command with loopback as its only network.
OFFLINE = os.environ.get("OFFLINE", str(REPOSITORY / ".ci" / "offline"))


def listed() -> dict[str, Any]:
    return tomllib.loads((BUNDLE / "releases.toml").read_text())


@contextmanager
def program_of(name: str, version: str) -> Iterator[Path]:
    """A folder's only file. Unless $TF_TOOLS or $TF_OLD_TOOLS has it, it is downloaded, and deleted afterwards."""
    pattern = f"terraform-provider-{name}_v{version}"
    prefixes = [Path(os.environ[variable]) for variable in ("TF_TOOLS", "TF_OLD_TOOLS") if variable in os.environ]
    installed = [found for prefix in prefixes for found in prefix.glob(f"plugins/**/{pattern}")]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if not installed:
            create = ["micromamba", "create", "-q", "-y", "--no-deps", "-c", "conda-forge", "-p", f"{scratch}/env"]
            environment = {**os.environ, "CONDA_PKGS_DIRS": f"{scratch}/packages"}
            subprocess.run([*create, f"terraform-provider-{name}=={version}"], env=environment, check=True)
            installed = list(scratch.glob(f"env/**/terraform-provider-{name}_v*"))
        program = scratch / "program" / pattern
        program.parent.mkdir()
        program.symlink_to(installed[0])
        yield program


def real_schema(name: str, version: str) -> Any:
    """The output of `terraform providers schema -json`."""
    with program_of(name, version) as program, tempfile.TemporaryDirectory() as home:
        Path(home, "main.tf").write_text(f"terraform {{\nrequired_providers {{ {name} = {{}} }}\n}}\n")
        override = f'dev_overrides {{ "hashicorp/{name}" = "{program.parent}" }}'
        Path(home, "terraformrc").write_text(f"disable_checkpoint = true\nprovider_installation {{\n{override}\n}}\n")
        terraform = f"{os.environ['TF_TOOLS']}/bin/terraform"
        command = [OFFLINE, "env", f"TF_CLI_CONFIG_FILE={home}/terraformrc", terraform, "providers", "schema", "-json"]
        return json.loads(subprocess.run(command, cwd=home, capture_output=True, check=True).stdout)

"""What the tests of `tfsight fetch` share: stand-in servers, and a user who has one of the two programs."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from folders import Files, write_files
from program import TFSIGHT, load
from stand_ins import StandIns
from terraform import TOOLS, provider_program

# It is `terraform` or `tofu`.
PROGRAM = os.environ.get("FETCH_WITH", "terraform")


def lacks_both(folder: str) -> bool:
    return not any(Path(folder, name).exists() for name in ["terraform", "tofu"])


def call(name: str, source: str, *lines: str) -> str:
    return "\n  ".join([f'module "{name}" {{', f'source = "{source}"', *lines]) + "\n}\n"


def requires(name: str, source: str, version: str) -> str:
    return f'terraform {{\n  required_providers {{\n    {name} = {{ source = "{source}", version = "{version}" }}\n  }}\n}}\n'


def echo(word: str) -> Files:
    """A module that makes one resource from its input and `word`."""
    return {
        "main.tf": f"""variable "name" {{
  description = "What it is called."
  type        = string
}}
resource "terraform_data" "this" {{ input = "${{var.name}}-{word}" }}
output "label" {{ value = terraform_data.this.input }}
"""
    }


class FetchCase(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.home / "work é"
        self.cache = self.home / "my cache"
        self.temporary = self.home / "tmp"
        self.programs = self.home / "bin"
        for folder in (self.root, self.temporary, self.programs):
            folder.mkdir()
        (self.programs / PROGRAM).symlink_to(TOOLS / "bin" / PROGRAM)
        self.servers = StandIns(self.home)
        self.addCleanup(self.servers.stop)
        self.environment = self.servers.environment() | {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.programs), *filter(lacks_both, os.get_exec_path())]),
            "TMPDIR": str(self.temporary),
            "XDG_CACHE_HOME": str(self.cache),
        }

    def write(self, files: Files) -> None:
        write_files(self.root, files)

    def start(self, *args: str) -> "subprocess.Popen[str]":
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [TFSIGHT, *args], cwd=self.root, env=self.environment, stdout=pipe, stderr=pipe, text=True
        )

    def tfsight(self, *args: str, code: int | None = 0) -> str:
        """Gives standard output, and then standard error."""
        process = self.start(*args)
        output = "".join(process.communicate())
        if code is not None:
            self.assertEqual(process.returncode, code, output)
        return output

    def json(self, *args: str) -> Any:
        return load(self.start(*args, "--format", "json").communicate()[0])

    def findings(self, *severities: str) -> list[tuple[str, str, int, str]]:
        found = [d for d in self.json("check")["diagnostics"] if d["severity"] in (severities or ("error", "warning"))]
        return [(d["code"], d["file"], d["range"]["start"]["line"], d["message"]) for d in found]

    def inputs(self, *args: str) -> dict[str, Any]:
        changes = self.json("preview", *args)["resource_changes"]
        return {change["address"]: change["change"]["after"]["input"] for change in changes}

    def terraform(self, *args: str) -> str:
        command = [str(self.programs / PROGRAM), *args]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def add_provider(self, address: str, version: str) -> None:
        """Serves a real provider under another namespace, for which tfsight has no schema of its own."""
        self.servers.add_provider(address, version, provider_program(address.split("/")[1]).read_bytes())

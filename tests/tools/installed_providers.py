"""Checks tfsight against real providers in a root's `.terraform`, with loopback as the only network.

$TF_TOOLS holds the newest providers, and $TF_OLD_TOOLS aws 4 and google 5.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from program import TFSIGHT, tfsight
from terraform import TOOLS

OLD_TOOLS = Path(os.environ["TF_OLD_TOOLS"])
OLD_BUCKET = """
terraform {
  required_providers { google = { source = "hashicorp/google", version = "~> 5.0" } }
}
resource "google_storage_bucket" "a" {
  name     = "archive"
  location = "EU"
  lifecycle_rule {
    action { type = "Delete" }
    condition {
      no_age             = true
      num_newer_versions = 3
    }
  }
}
"""
OLD_AWS = """
terraform {
  required_providers { aws = { source = "hashicorp/aws", version = "~> 4.0" } }
}
resource "aws_vpc" "a" {
  cidr_block         = "10.0.0.0/16"
  enable_classiclink = false
}
resource "aws_eip" "a" { vpc = true }
resource "aws_db_security_group" "a" {
  name = "a"
  ingress { cidr = aws_vpc.a.enable_classiclink ? "10.0.0.0/8" : "10.0.0.0/24" }
}
"""


class InstalledProviders(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.home / "root"
        self.root.mkdir()
        os.environ.update(XDG_CONFIG_HOME=str(self.home), XDG_CACHE_HOME=str(self.home))

    def install(self, tools: Path, name: str, config: str) -> None:
        (self.root / "main.tf").write_text(config)
        source = f"registry.terraform.io/hashicorp/{name}"
        (version,) = (tools / "plugins" / source).iterdir()
        (self.root / ".terraform/providers" / source).mkdir(parents=True)
        (self.root / ".terraform/providers" / source / version.name).symlink_to(version)
        (self.root / ".terraform.lock.hcl").write_text(f'provider "{source}" {{ version = "{version.name}" }}\n')

    def trust(self) -> None:
        subprocess.run([TFSIGHT, "trust"], cwd=self.root, check=True, capture_output=True)

    def problems(self) -> list[tuple[str, str, int]]:
        found: list[Any] = tfsight(self.root, "check")["diagnostics"]
        return [(d["code"], d["file"], d["range"]["start"]["line"]) for d in found if d["severity"] != "hint"]

    def assert_reported_once_trusted(self, file: str, line: int) -> None:
        self.assertEqual(self.problems(), [])
        self.trust()
        self.assertEqual(self.problems(), [("provider-validation", file, line)])

    def test_protocol_5_refuses_a_value_that_a_caller_gives(self) -> None:
        self.install(TOOLS, "local", 'module "m" {\n  source = "./m"\n  mode = "rw"\n}\n')
        (self.root / "m").mkdir()
        body = 'filename = "a"\ncontent = "a"\nfile_permission = var.mode'
        (self.root / "m/main.tf").write_text(f'variable "mode" {{}}\nresource "local_file" "a" {{\n{body}\n}}\n')
        self.assert_reported_once_trusted("main.tf", 3)

    def test_the_example_on_the_rules_page(self) -> None:
        page = subprocess.run([TFSIGHT, "rules", "provider-validation"], check=True, capture_output=True, text=True)
        wrong, right = re.findall(r"```hcl\n(.*?)```", page.stdout, re.DOTALL)
        self.install(TOOLS, "aws", wrong)
        self.assert_reported_once_trusted("main.tf", 2)
        (self.root / "main.tf").write_text(right)
        self.assertEqual(self.problems(), [])

    def test_protocol_6_refuses_a_value_in_a_block(self) -> None:
        self.install(
            TOOLS,
            "kubernetes",
            'resource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = "Not_A_Name"\n  }\n}\n',
        )
        # The bundle foresees this, until the provider's own word takes its place.
        self.assertEqual(self.problems(), [("argument-limit", "main.tf", 3)])
        self.trust()
        self.assertEqual(self.problems(), [("provider-validation", "main.tf", 3)])

    def test_a_sensitive_value_is_not_sent(self) -> None:
        self.install(TOOLS, "time", 'resource "time_sleep" "a" { create_duration = sensitive("soon") }\n')
        self.trust()
        self.assertEqual(self.problems(), [])

    def test_a_damaged_cache_is_rebuilt_by_two_processes_at_once(self) -> None:
        self.install(TOOLS, "time", 'resource "time_sleep" "a" { create_duration = "soon" }\n')
        self.assert_reported_once_trusted("main.tf", 1)
        (cached,) = (self.home / "tfsight/schemas").iterdir()
        whole = cached.read_bytes()
        cached.write_bytes(whole[:-9] + b"nonsense!")
        with ThreadPoolExecutor() as pool:
            self.assertEqual([len(found) for found in pool.map(lambda _: self.problems(), range(2))], [1, 1])
        self.assertEqual(cached.read_bytes(), whole)

    def assert_quiet_trusted_or_not(self, name: str, config: str, typo: tuple[str, str]) -> None:
        self.install(OLD_TOOLS, name, config)
        self.assertEqual(self.problems(), [])
        self.trust()
        self.assertEqual(self.problems(), [])
        (self.root / "main.tf").write_text(config.replace(*typo))
        self.assertEqual(len(self.problems()), 1)
        (self.root / "main.tf").write_text(config)
        (self.root / ".terraform.lock.hcl").unlink()
        (self.root / ".terraform").rename(self.home / "uninstalled")
        self.assertEqual(self.problems(), [])

    def test_google_5_has_no_age(self) -> None:
        self.assert_quiet_trusted_or_not("google", OLD_BUCKET, ("no_age", "no_aeg"))

    def test_aws_4_has_arguments_since_removed(self) -> None:
        self.assert_quiet_trusted_or_not("aws", OLD_AWS, ("vpc = true", "vcp = true"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv)

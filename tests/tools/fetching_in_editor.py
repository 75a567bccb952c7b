"""What an editor gets from `tfsight fetch`, through the real protocol and against stand-ins on loopback."""

import os
import sys
import time
import unittest
from typing import Any
from unittest import mock

from fetch_case import FetchCase, call, echo, requires
from folders import path_of
from lsp_client import EDITOR, Client
from program import TFSIGHT

CAPABILITIES = EDITOR | {
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}, "hover": {"contentFormat": ["markdown"]}}
}
PAGE = """# Resource: aws_s3_bucket

Holds objects.

## Argument Reference

* `bucket` - (Optional) What the pail is called. <img src=x> \\[a](command:b)

### Versioning

* `enabled` - (Optional) Keeps old copies.
"""


class Editor(FetchCase):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.root / "main.tf"
        for version in ["1.0.0", "1.1.0"]:
            self.servers.add_module("acme/echo/aws", version, echo(version))
        with mock.patch.dict(os.environ, self.environment, clear=True):
            self.client = Client(TFSIGHT, self.root, CAPABILITIES)
        self.addCleanup(self.client.close)

    def open(self, text: str) -> None:
        self.text = text
        self.file.write_text(text)
        self.client.close_documents()
        self.client.open(self.file, text)

    def at(self, method: str, before: str) -> Any:
        """Asks at the end of the first `before` in the text."""
        lines = self.text[: self.text.index(before) + len(before)].split("\n")
        return self.client.ask_at(method, self.file, len(lines) - 1, len(lines[-1]))

    def labels(self, before: str) -> list[str]:
        return [item["label"] for item in self.at("completion", before)["items"]]

    def next_message(self) -> str:
        message = self.client.wait(lambda message: message.get("method") == "window/showMessage")
        return str(message["params"]["message"])

    def execute(self, command: str) -> Any:
        return self.client.request("workspace/executeCommand", {"command": command})

    def configure(self, **settings: bool) -> None:
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"tfsight": settings}})

    def test_the_quick_fix_makes_a_module_work_as_a_local_one(self) -> None:
        self.open(call("a", "acme/echo/aws", 'version = "~> 1.0"', "") + 'output "a" { value = module.a.label }\n')
        self.client.wait_for_diagnostic(self.file, "not installed")
        self.assertEqual(self.execute("tfsight.listMissing"), ["acme/echo/aws"])
        self.assertEqual(self.servers.requests, [])
        place = {"line": 1, "character": 14}
        actions = self.client.ask_at(
            "codeAction", self.file, range={"start": place, "end": place}, context={"diagnostics": []}
        )
        self.client.request("workspace/executeCommand", actions[0]["command"])
        self.client.wait_for_diagnostic(self.file, "`name`")
        self.assertIn("name", self.labels('1.0"\n  '))
        self.assertEqual(self.labels("module.a."), ["label"])
        self.assertEqual(self.labels('version = "~> '), ["1.1.0"])
        (definition,) = self.at("definition", "module.a.la")
        target = path_of(definition["uri"])
        self.assertTrue(target.is_relative_to(self.cache))
        self.assertEqual(target.stat().st_mode & 0o222, 0)
        self.client.open(target, target.read_text())
        with self.assertRaises(RuntimeError):
            self.client.ask_at("rename", target, 0, 12, newName="other")

    def test_a_fetch_in_a_terminal_reaches_the_editor(self) -> None:
        self.servers.commit("acme/repo.git", echo("x"), tag="v1.2.0")
        self.servers.commit("acme/repo.git", echo("y"), tag="v1.10.0")
        self.open(call("a", "github.com/acme/repo?ref=v1.2.0", 'nmae = "a"'))
        self.client.wait_for_diagnostic(self.file, "not installed")
        self.tfsight("fetch")
        self.client.wait_for_diagnostic(self.file, "nmae")
        self.assertEqual(self.labels("?ref="), ["v1.10.0", "v1.2.0", "main"])

    def test_a_failure_is_told(self) -> None:
        self.open(call("a", "acme/gone/aws"))
        self.execute("tfsight.fetch")
        self.assertRegex(self.next_message(), r"module.a \(main.tf:1\): Module not found")

    def test_automatic_needs_trust_and_a_saved_file(self) -> None:
        self.configure(autoFetch=True)
        self.open(call("a", "acme/echo/aws", 'nmae = "a"'))
        self.client.wait_for_diagnostic(self.file, "not installed")
        self.client.replace_line(self.file, 4, call("b", "acme/half/typed"))
        time.sleep(1)
        self.assertEqual(self.servers.requests, [])
        self.configure(autoFetch=True, trusted=True)
        self.client.wait_for_diagnostic(self.file, "nmae")
        self.assertEqual([path for path in self.servers.requests if "echo" not in path], [])

    def test_hover_has_the_words_of_the_repository_as_text(self) -> None:
        self.servers.add_provider("hashicorp/aws", "6.46.0", b"#!/bin/sh\n")
        repository = "hashicorp/terraform-provider-aws.git"
        self.servers.commit(repository, {"website/docs/r/s3_bucket.html.markdown": PAGE}, tag="v6.46.0")
        self.servers.commit(repository, {"website/docs/r/s3_bucket.html.markdown": "Later."}, tag="v7.0.0")
        bucket = 'resource "aws_s3_bucket" "a" {\n  bucket = "a"\n  versioning { enabled = true }\n}\n'
        self.open(requires("aws", "hashicorp/aws", "~> 6.0") + bucket)
        self.execute("tfsight.fetch")
        self.assertIn("Fetched 2", self.next_message())
        self.assertIn(r"What the pail is called.  \[a\](command:b)", self.at("hover", "  buck")["contents"]["value"])
        self.assertIn("Keeps old copies.", self.at("hover", "{ enab")["contents"]["value"])
        self.assertIn("Holds objects.", self.at("hover", '"aws_s3')["contents"]["value"])
        self.assertIn("What the pail is called.", str(self.at("completion", "  buck")))
        self.assertEqual(self.labels('version = "~> '), ["6.46.0"])

    def test_hover_has_the_descriptions_of_a_fetched_schema(self) -> None:
        self.add_provider("acme/time", "1.0.0")
        self.configure(trusted=True)
        self.open(
            requires("time", "acme/time", "1.0.0") + 'resource "time_sleep" "a" {\n  triggers = {}\n  trigers = 1\n}\n'
        )
        self.execute("tfsight.fetch")
        self.client.wait_for_diagnostic(self.file, "trigers")
        self.assertIn("Arbitrary map", self.at("hover", "  trig")["contents"]["value"])
        self.assertEqual([path for path in self.servers.requests if path.startswith("/git/")], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv)

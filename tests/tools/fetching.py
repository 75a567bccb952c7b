"""Runs `tfsight fetch` with real Terraform or OpenTofu against stand-ins on loopback. $FETCH_WITH names which."""

import os
import shutil
import signal
import sys
import unittest
from pathlib import Path

from fetch_case import PROGRAM, FetchCase, call, echo, requires
from folders import commit_all
from program import load
from stand_ins import PRIVATE_REGISTRY, TOKEN

VPC = os.environ.get("TERRAFORM_AWS_VPC", "")
NAME = 'name = "a"'
WITH_FILES = {
    "main.tf": """variable "name" {}
resource "terraform_data" "files" {
  input = [path.module, file("${path.module}/../../shared/a.txt"), tolist(fileset("${path.module}/../..", "shared/*"))]
}
"""
    + call("sibling", "../echo", "name = var.name")
}


class Modules(FetchCase):
    def serve_every_kind(self) -> None:
        servers = self.servers
        for version in ["1.0.0", "1.4.0", "2.0.0", "2.1.0-rc1"]:
            servers.add_module("acme/echo/aws", version, echo(version))
        nested = call("inner", "acme/echo/aws", 'version = "~> 1.0"', 'name = "nested"')
        servers.add_module("acme/outer/aws", "1.0.0", {"top dir/main.tf": nested}, subdirectory="top dir")
        servers.add_module(f"{PRIVATE_REGISTRY}/acme/secret/aws", "1.0.0", echo("private"))
        layout = {"modules/files/main.tf": WITH_FILES["main.tf"], "modules/echo/main.tf": echo("v1")["main.tf"]}
        servers.commit("acme/repo.git", layout | {"shared/a.txt": "text", "main.tf": nested}, tag="v1")
        servers.commit("acme/repo.git", {"modules/echo/main.tf": echo("main")["main.tf"]})
        archive = servers.add_archive("plain.zip", {"plain-1.0/main.tf": echo("archive")["main.tf"]})
        calls = [
            call("exact", "acme/echo/aws", 'version = "1.4.0"', NAME),
            call("major", "acme/echo/aws", 'version = "~> 1"', NAME),
            call("newest", "acme/echo/aws", NAME),
            call("outer", "acme/outer/aws", "count = 2"),
            call("private", f"{PRIVATE_REGISTRY}/acme/secret/aws", NAME),
            call("tagged", "github.com/acme/repo//modules/files?ref=v1", NAME),
            call("top", "git::https://github.com/acme/repo.git?ref=v1"),
            call("branch", f"git::{servers.url}/git/acme/repo.git//modules/echo", NAME),
            call("archive", f"{archive}//*", NAME),
            call("local", "./local"),
        ]
        self.write({"main.tf": "".join(calls), "local/main.tf": nested})

    def test_findings_and_plans_equal_those_after_init(self) -> None:
        self.serve_every_kind()
        before = sorted(self.root.rglob("*"))
        self.tfsight("fetch")
        self.assertEqual(sorted(self.root.rglob("*")), before)
        expected = {"acme/echo/aws/1.4.0": 1, "acme/echo/aws/2.0.0": 1, "acme/outer/aws/1.0.0": 1, "plain": 1}
        self.assertEqual(dict(self.servers.downloads), expected | {"acme/secret/aws/1.0.0": 1, "acme/repo.git": 2})
        self.servers.requests.clear()
        self.assertIn("Nothing new", self.tfsight("fetch"))
        self.assertEqual(self.servers.requests, [])

        self.terraform("init")
        self.terraform("plan", "-out=../plan")
        real = load(self.terraform("show", "-json", "../plan"))["resource_changes"]
        self.servers.stop()
        text = (self.root / "main.tf").read_text()
        mistakes = (
            text.replace(NAME, 'nmae = "a"', 1).replace(NAME, "name = []") + 'output "a" { value = module.top.x }\n'
        )

        def results() -> tuple[object, object]:
            self.write({"main.tf": mistakes})
            findings = self.findings("error", "warning", "info", "hint")
            self.assertNotIn("module-source", [code for code, *_ in findings])
            self.assertGreater(len(findings), 5)
            self.write({"main.tf": text})
            return findings, self.json("preview")

        self.assertEqual(
            {module["origin"] for module in self.json("status")["folders"][0]["modules"]}, {"installed", "local"}
        )
        after_init = results()
        shutil.rmtree(self.root / ".terraform")
        self.assertEqual(
            {module["origin"] for module in self.json("status")["folders"][0]["modules"]}, {"fetched", "local"}
        )
        self.assertEqual(results(), after_init)
        self.assertEqual(self.inputs(), {change["address"]: change["change"]["after"]["input"] for change in real})

    def test_200_roots_and_two_runs_at_once_download_a_module_once(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.4.0", echo("x"))
        versions = ["1.4.0", "~> 1.0", ">= 1.2, < 2", ""]
        self.write(
            {f"{n}/main.tf": call("a", "acme/echo/aws", f'version = "{versions[n % 4]}"', NAME) for n in range(200)}
        )
        runs = [self.start("fetch") for _ in range(2)]
        self.assertEqual("".join(run.communicate()[0] for run in runs), "module acme/echo/aws 1.4.0\n")
        self.assertEqual([run.returncode for run in runs], [0, 0])
        self.assertEqual(dict(self.servers.downloads), {"acme/echo/aws/1.4.0": 1})
        self.assertEqual(self.json("check")["diagnostics"], [])

    @unittest.skipUnless(VPC, "TERRAFORM_AWS_VPC names no checkout of terraform-aws-vpc")
    def test_terraform_aws_vpc_from_a_registry_is_as_the_local_one(self) -> None:
        checkout = Path(VPC)
        files = {str(path.relative_to(checkout)): path.read_text() for path in checkout.rglob("*.tf")}
        self.servers.add_module("terraform-aws-modules/vpc/aws", "6.0.0", files)
        self.write(files)
        local = self.json("preview", "examples/complete")
        self.assertGreater(len(local["resource_changes"]), 10)
        remote = files["examples/complete/main.tf"].replace('"../../"', '"terraform-aws-modules/vpc/aws"')
        remote = remote.replace('"../../modules', '"terraform-aws-modules/vpc/aws//modules')
        self.write({"examples/complete/main.tf": remote} | {f"roots/{n}/main.tf": remote for n in range(200)})
        self.tfsight("fetch", "--only", "modules", "roots", "examples/complete")
        self.assertEqual(dict(self.servers.downloads), {"terraform-aws-modules/vpc/aws/6.0.0": 1})
        self.assertEqual(self.json("preview", "examples/complete"), local)
        self.write({"examples/complete/main.tf": remote.replace("single_nat_gateway", "single_nat_gatway")})
        self.assertIn("single_nat_gateway", self.tfsight("check", "examples/complete", code=1))

    def test_since_shows_what_an_upgrade_does(self) -> None:
        same = 'resource "terraform_data" "same" { triggers_replace = path.module }\n'
        for version in ["1.0.0", "2.0.0"]:
            self.servers.add_module("acme/echo/aws", version, echo(version) | {"same.tf": same})
        self.write({"main.tf": call("a", "acme/echo/aws", 'version = "1.0.0"', NAME)})
        commit_all(self.root)
        self.write({"main.tf": call("a", "acme/echo/aws", 'version = "2.0.0"', NAME)})
        self.tfsight("fetch")
        unknown_past = self.json("preview", "--since", "HEAD")
        self.assertEqual([c for c in unknown_past["resource_changes"] if c["change"]["actions"] == ["create"]], [])
        self.assertIn("fetch --since", str(unknown_past["undecided"]))
        self.tfsight("fetch", "--since", "HEAD")
        plan = self.json("preview", "--since", "HEAD")
        actions = {change["name"]: change["change"]["actions"] for change in plan["resource_changes"]}
        self.assertEqual((actions, plan["undecided"]), ({"this": ["update"], "same": ["no-op"]}, []))
        self.assertIn('"a-1.0.0" -> "a-2.0.0"', self.tfsight("preview", "--since", "HEAD", "--format", "markdown"))

    def test_refresh_list_and_clear(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("old"))
        url = self.servers.commit("acme/repo.git", echo("old"))
        self.write({"main.tf": call("a", "acme/echo/aws", NAME) + call("b", f"git::{url}?ref=main", NAME)})
        self.tfsight("fetch")
        self.assertIn("Nothing new", self.tfsight("fetch", "--refresh"))
        self.servers.add_module("acme/echo/aws", "1.1.0", echo("new"))
        self.servers.commit("acme/repo.git", echo("new"))
        self.tfsight("fetch")
        self.assertEqual(list(self.inputs().values()), ["a-old", "a-old"])
        self.tfsight("fetch", "--refresh")
        self.assertEqual(list(self.inputs().values()), ["a-new", "a-new"])
        self.assertEqual(len(list(self.cache.rglob("main.tf"))), 3)
        self.assertRegex(
            self.tfsight("fetch", "--list"), r"repo.git main\n.*acme/echo/aws 1.0.0\n.*acme/echo/aws 1.1.0\n"
        )
        self.tfsight("fetch", "--clear")
        self.assertEqual(list(self.cache.rglob("main.tf")), [])
        self.assertEqual([code for code, *_ in self.findings("hint")], ["module-source"] * 2)

    def test_what_init_installed_wins_while_it_matches(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("installed"))
        self.write({"main.tf": call("a", "acme/echo/aws", 'version = ">= 1"', NAME)})
        self.terraform("get")
        self.servers.add_module("acme/echo/aws", "2.0.0", echo("fetched"))
        self.write({"other/main.tf": call("a", "acme/echo/aws", 'version = ">= 1"', NAME)})
        self.tfsight("fetch")
        self.assertEqual(list(self.inputs().values()), ["a-installed"])
        self.write({"main.tf": call("a", "acme/echo/aws", 'version = "2.0.0"', NAME)})
        self.assertEqual(list(self.inputs().values()), ["a-fetched"])

    def test_a_source_that_is_an_expression(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("one"))
        self.servers.add_module("acme/echo/aws", "2.0.0", echo("two"))
        self.write({"main.tofu": 'locals { v = "1.0.0" }\n' + call("a", "acme/echo/aws", "version = local.v", NAME)})
        self.assertEqual(self.tfsight("fetch"), "module acme/echo/aws 1.0.0\nFetched 1.\n")
        self.assertEqual(list(self.inputs().values()), ["a-one"])

    def test_the_source_of_a_terragrunt_unit(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("unit"))
        unit = 'terraform {\n  source = "tfr:///acme/echo/aws?version=1.0.0"\n}\ninputs = { name = "a" }\n'
        self.write({"terragrunt.hcl": unit})
        self.assertIn("tfsight fetch", self.tfsight("preview", code=2))
        self.tfsight("fetch")
        self.assertEqual(self.inputs(), {"terraform_data.this": "a-unit"})
        self.write({"terragrunt.hcl": unit.replace("name =", "nmae =")})
        self.assertEqual([found[:3] for found in self.findings()], [("undeclared-input", "terragrunt.hcl", 4)])

    def test_deleted_files_are_fetched_again(self) -> None:
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("x"))
        self.write({"main.tf": call("a", "acme/echo/aws", NAME)})
        for damage in [
            lambda: None,
            lambda: shutil.rmtree(self.cache / "tfsight/fetched/modules"),
            lambda: (self.cache / "tfsight/fetched/index.json").write_text("{"),
        ]:
            damage()
            self.assertEqual([code for code, *_ in self.findings("error", "warning", "hint")], ["module-source"])
            self.tfsight("fetch")
            self.assertEqual(list(self.inputs().values()), ["a-x"])


class Failures(FetchCase):
    def setUp(self) -> None:
        super().setUp()
        self.servers.add_module("acme/echo/aws", "1.0.0", echo("x"))
        self.write({"good.tf": call("good", "acme/echo/aws", NAME)})

    def assert_fails_alone(self, source: str, *lines: str, cause: str) -> str:
        self.write({"main.tf": call("bad", source, *lines)})
        output = self.tfsight("fetch", "--timeout", "5", code=1)
        self.assertRegex(output, rf"error: cannot fetch module .* for module.bad \(main.tf:1\): .*{cause}")
        self.assertEqual(self.inputs(), {"module.good.terraform_data.this": "a-x"})
        self.assertEqual(list(self.temporary.iterdir()), [])
        return output

    def assert_not_stored(self, secret: str) -> None:
        for path in self.cache.rglob("*"):
            self.assertNotIn(secret, str(path) + (path.read_text(errors="replace") if path.is_file() else ""))

    def test_no_program(self) -> None:
        (self.programs / PROGRAM).unlink()
        self.assertRegex(self.tfsight("fetch", code=1), r"module.good .*neither `terraform` nor `tofu` is on the PATH")

    def test_no_credentials(self) -> None:
        self.servers.add_module(f"{PRIVATE_REGISTRY}/acme/secret/aws", "1.0.0", echo("x"))
        self.servers.environment(token=None)
        self.assert_fails_alone(f"{PRIVATE_REGISTRY}/acme/secret/aws", cause="401 Unauthorized")
        self.assert_fails_alone("git::" + self.servers.commit("private/a.git", echo("x")), cause="Username")

    def test_no_such_version_module_or_ref(self) -> None:
        self.assert_fails_alone("acme/echo/aws", 'version = "9.0.0"', cause="newest available version is 1.0.0")
        self.assert_fails_alone("acme/gone/aws", cause="Module not found")
        self.assert_fails_alone("git::" + self.servers.commit("a.git", echo("x")) + "?ref=v9", cause="v9")

    def test_a_server_that_hangs(self) -> None:
        self.assert_fails_alone(f"git::{self.servers.url}/git/hang.git", cause="sent nothing for 5 seconds")

    def test_credentials_in_a_source_are_neither_shown_nor_stored(self) -> None:
        url = self.servers.commit("private/a.git", echo("x"))
        signed = f"{self.servers.url}/files/gone.zip?signature={TOKEN}"
        shown = self.assert_fails_alone("git::" + url.replace("//", f"//robot:{TOKEN}-old@"), cause="Authentication")
        shown += self.tfsight("check")
        shown += self.assert_fails_alone(signed, cause="404")
        shown += self.tfsight("check")
        self.write({"main.tf": call("b", "git::" + url.replace("//", f"//robot:{TOKEN}@"), NAME)})
        for command in (["fetch"], ["fetch", "--list"], ["status"], ["preview"]):
            shown += self.tfsight(*command, "--log-level", "trace")
        self.assertEqual(len(self.inputs()), 2)
        self.assertNotIn(TOKEN, shown)
        self.assert_not_stored(TOKEN)

    def test_a_kill_leaves_the_cache_whole(self) -> None:
        url = self.servers.commit("private/hang.git", echo("slow")).replace("//", f"//robot:{TOKEN}@")
        self.write({"main.tf": call("slow", f"git::{url}", NAME)})
        for kill, folders_left in [(signal.SIGINT, False), (signal.SIGKILL, True)]:
            self.servers.hanging.clear()
            run = self.start("fetch")
            self.assertTrue(self.servers.hanging.wait(60))
            run.send_signal(kill)
            run.communicate()
            self.assertNotEqual(run.returncode, 0)
            self.assertEqual(bool(list(self.temporary.iterdir())), folders_left)
            self.assert_not_stored(TOKEN)
            self.assertEqual(self.findings(), [])
        self.servers.resume.set()
        self.tfsight("fetch")
        self.assertEqual(sorted(self.inputs().values()), ["a-slow", "a-x"])


class Providers(FetchCase):
    TYPO = 'resource "time_sleep" "a" { create_duratoin = "1s" }\n'

    def lock(self, version: str) -> None:
        host = "registry.opentofu.org" if PROGRAM == "tofu" else "registry.terraform.io"
        self.write({".terraform.lock.hcl": f'provider "{host}/acme/time" {{ version = "{version}" }}\n'})

    def test_a_provider_runs_once_and_only_when_trusted(self) -> None:
        for version in ["1.0.0", "1.1.0"]:
            self.add_provider("acme/time", version)
        self.write({"main.tf": requires("time", "acme/time", "~> 1.0") + self.TYPO})
        self.lock("1.0.0")
        self.assertIn("`tfsight trust`", self.tfsight("fetch"))
        self.assertEqual(dict(self.servers.downloads), {"acme/time/1.0.0": 1})
        self.assertEqual(self.findings(), [])
        self.tfsight("trust")
        fetched = self.findings("error")
        self.assertEqual([line for _, _, line, _ in fetched], [6])
        self.assertEqual(list(self.cache.rglob("terraform-provider-*")), [])
        self.tfsight("trust", "--revoke")
        self.assertEqual(self.findings("error"), fetched)
        self.assertIn("the fetched schema of 1.0.0", self.tfsight("status"))
        self.assertIn("Nothing new", self.tfsight("fetch", "--only", "providers"))

        self.tfsight("fetch", "--clear")
        self.tfsight("trust")
        self.terraform("init")
        self.servers.stop()
        self.assertEqual(self.findings("error"), fetched)

    def test_the_best_version_heeds_the_constraints_of_remote_modules(self) -> None:
        for version in ["1.0.0", "1.1.0", "2.0.0"]:
            self.servers.add_provider("acme/time", version, b"#!/bin/sh\n")
        self.servers.add_module("acme/old/aws", "1.0.0", {"main.tf": requires("time", "acme/time", "< 2")})
        self.write({"a/main.tf": call("a", "acme/old/aws"), "b/main.tf": requires("time", "acme/time", "~> 1.1")})
        self.tfsight("fetch")
        self.assertEqual(dict(self.servers.downloads), {"acme/old/aws/1.0.0": 1, "acme/time/1.1.0": 1})

    def test_no_such_version_names_the_root(self) -> None:
        self.servers.add_provider("acme/time", "1.0.0", b"#!/bin/sh\n")
        self.write({"prod/main.tf": requires("time", "acme/time", "3.0.0")})
        self.assertRegex(self.tfsight("fetch", code=1), "provider acme/time 3.0.0 for prod: .*no available releases")


if __name__ == "__main__":
    unittest.main(argv=sys.argv)

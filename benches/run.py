"""Measures tfsight beside terraform and tflint, and prints the tables of docs/performance.md.

Linux only. TF_TOOLS names the conda environment that has the two tools and the aws provider.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import goals
from client import Client
from measure import KEYSTROKES, TFSIGHT, TOOLS, Typist, command, milliseconds, p95, row


def first_hover(folder: Path, file: Path) -> float:
    text = file.read_text()
    header = next(number for number, line in enumerate(text.splitlines()) if line.startswith("resource "))
    samples = []
    for _ in range(5):
        start = time.perf_counter()
        client = Client(TFSIGHT, folder)
        client.open(file, text)
        answer = client.ask_at("hover", file, header, 12)
        samples.append((time.perf_counter() - start) * 1000)
        client.close()
        if "/docs/resources/" not in json.dumps(answer):
            raise RuntimeError("the first hover did not come from a schema")
    return statistics.median(samples)


def one_module(vpc: Path) -> None:
    row("Start to a hover from the schema", f"{first_hover(vpc, vpc / 'main.tf'):.0f} ms")
    typist = Typist(vpc, vpc / "main.tf")
    called = p95(typist.keystrokes("var.public_subnets[#]", "no element #"))
    row("Keystroke to the diagnostics that come from its callers, p95", f"{called:.0f} ms")
    completions = [milliseconds(typist.complete, number) for number in range(KEYSTROKES)]
    row("Completion straight after an edit, p50", f"{statistics.median(completions):.1f} ms")
    row("Peak memory", f"{typist.client.megabytes('VmHWM'):.0f} MB")
    time.sleep(1)
    before = typist.client.cpu_milliseconds()
    time.sleep(10)
    row("CPU time in ten idle seconds", f"{typist.client.cpu_milliseconds() - before:.1f} ms")
    typist.client.close()


def command_line(vpc: Path, scratch: Path) -> None:
    copy = Path(shutil.copytree(vpc, scratch / "initialized"))
    command(copy, TOOLS / "bin/terraform", "init", f"-plugin-dir={TOOLS / 'plugins'}", runs=1)
    validate, _ = command(copy, TOOLS / "bin/terraform", "validate", runs=3)
    check, _ = command(vpc, TFSIGHT, "check")
    row("`terraform validate` on its root alone", f"{validate:.0f} ms")
    row("`tfsight check` with its examples", f"{check:.0f} ms, 1/{validate / check:.0f} of `validate`")
    row("`tfsight preview examples/complete`", f"{command(vpc, TFSIGHT, 'preview', 'examples/complete')[0]:.0f} ms")
    row("From the editor's death to the end of the server and its aws provider", f"{ending(copy):.0f} ms")


def tests_time(folder: Path, program: Path) -> float:
    def run() -> None:
        # Some of the runs are meant to fail, so the exit status says nothing.
        done = subprocess.run([program, "test"], cwd=folder, capture_output=True, text=True, check=False)
        if " passed, " not in done.stdout + done.stderr:
            raise RuntimeError(f"{program} ran no tests:\n{done.stderr}")

    return statistics.median(milliseconds(run) for _ in range(5))


def test_files(scratch: Path) -> None:
    """Both programs have mocks for all providers. Terraform's `init` is not counted."""
    copy = Path(shutil.copytree(Path(__file__).parents[1] / "tests/data/tested/mocks", scratch / "tested"))
    terraform = TOOLS / "bin/terraform"
    command(copy, terraform, "init", f"-plugin-dir={TOOLS / 'plugins'}", runs=1)
    ours, theirs = (tests_time(copy, program) for program in (TFSIGHT, terraform))
    row("`tfsight test` of `tests/data/tested/mocks`", f"{ours:.0f} ms, 1/{theirs / ours:.0f} of `terraform test`")


def ending(initialized: Path) -> float:
    client = Client(TFSIGHT, initialized)
    client.notify("workspace/didChangeConfiguration", {"settings": {"trusted": True}})
    client.open(initialized / "typed.tf", 'resource "aws_vpc" "typed" {\n  cidr_block = "none"\n}\n')
    client.wait_for_diagnostic(initialized / "typed.tf", "the installed provider")
    listed = subprocess.run(["pgrep", "-P", str(client.process.pid)], capture_output=True, text=True, check=False)
    providers = [Path("/proc", child) for child in listed.stdout.split()]
    if not providers:
        raise RuntimeError("no provider is running")
    start = time.perf_counter()
    client.close()
    while any(provider.exists() for provider in providers):
        time.sleep(0.001)
    return (time.perf_counter() - start) * 1000


def many_edits(vpc: Path) -> None:
    typist, resident = Typist(vpc, vpc / "main.tf"), []
    for first, last in ((0, 100), (100, 10_000)):
        for number in range(first, last):
            typist.type(f"var.cidr{number}", f"`var.cidr{number}` is not declared")
        time.sleep(2)
        resident.append(typist.client.megabytes("VmRSS"))
    row("Memory after 100 edits, and after 10,000", f"{resident[0]:.0f} MB, {resident[1]:.0f} MB")
    typist.client.close()


def monorepo(fabric: Path) -> None:
    fmt, _ = command(fabric, TOOLS / "bin/terraform", "fmt", "-check", "-recursive", runs=3)
    row("`terraform fmt -check -recursive` on cloud-foundation-fabric", f"{fmt:.0f} ms")
    start = time.perf_counter()
    client = Client(TFSIGHT, fabric)
    client.wait_until_indexed()
    took = (time.perf_counter() - start) * 1000
    row("The server diagnoses all of it", f"{took:.0f} ms, {took / fmt:.2f} of `fmt`")
    row("Peak memory", f"{client.megabytes('VmHWM'):.0f} MB")
    client.close()


def instances(count: int) -> str:
    return f'resource "terraform_data" "a" {{\n  count = {count}\n  input = count.index\n}}\n'


def state(count: int) -> str:
    attributes = {"id": "a", "input": {"type": "number", "value": 0}}
    stored = [{"index_key": index, "schema_version": 0, "attributes": attributes} for index in range(count)]
    resource = {"mode": "managed", "type": "terraform_data", "name": "a", "instances": stored}
    provider = 'provider["terraform.io/builtin/terraform"]'
    return json.dumps({"version": 4, "resources": [{**resource, "provider": provider}]})


def growth(vpc: Path, scratch: Path) -> None:
    def repeated(text: str, count: int) -> str:
        return "".join(text.replace("#", str(n + 1)).replace("@", str(n)) for n in range(count))

    bucket = 'resource "aws_s3_bucket" "b#" {\n  bucket = "b-#"\n  tags = { n = upper("#") }\n}\n'
    call = f'module "m#" {{\n  source = "{os.path.relpath(vpc, scratch / "grown")}"\n  name = "#"\n}}\n'
    keyed = 'resource "terraform_data" "a" {\n  for_each = toset([@])\n  input = each.key\n}\n'
    entry = '    k# = { roles = ["a", "b"] }\n'
    each = 'module "m" {\n  source = "../typed"\n  for_each = local.all\n  all = local.all\n}\n'
    (scratch / "typed").mkdir()
    (scratch / "typed/main.tf").write_text('variable "all" {\n  type = map(object({ roles = list(string) }))\n}\n')
    move = "moved {\n  from = terraform_data.old[@]\n  to = terraform_data.a[@]\n}\n"
    adoption = 'import {\n  to = terraform_data.a[@]\n  id = "#"\n}\n'
    chain = "  l# = local.l@ + 1\n"
    shapes: list[tuple[str, int, str, Callable[[int], str]]] = [
        ("resources in one file", 400, "check", lambda n: repeated(bucket, n)),
        ("calls of terraform-aws-vpc", 13, "check", lambda n: repeated(call, n)),
        ("chained locals", 1000, "check", lambda n: "locals {\n  l0 = 0\n" + repeated(chain, n) + "}\n"),
        ("keys of a `for_each`", 1000, "check", lambda n: keyed.replace("@", repeated('"#",', n))),
        (
            "keys of a typed map that goes to a module instance for each",
            1000,
            "check",
            lambda n: "locals {\n  all = {\n" + repeated(entry, n) + "  }\n}\n" + each,
        ),
        ("`moved` blocks", 2000, "check", lambda n: instances(n) + repeated(move, n)),
        ("`import` blocks", 2000, "check", lambda n: instances(n) + repeated(adoption, n)),
        ("`import` blocks that are previewed", 2000, "preview", lambda n: instances(n) + repeated(adoption, n)),
        ("instances in a state", 1000, "preview --state state.json", instances),
    ]
    folder = scratch / "grown"
    folder.mkdir()
    for what, usual, words, write in shapes:
        figures = []
        for count in (usual, usual * 10):
            (folder / "main.tf").write_text(write(count))
            (folder / "state.json").write_text(state(count))
            figures.append("{:.0f} ms and {:.0f} MB".format(*command(folder, TFSIGHT, *words.split())))
        row(f"{usual:,} {what}, and ten times that", "; ".join(figures))


def extremes() -> dict[str, str]:
    def output(value: str) -> str:
        return f'output "a" {{\n  value = {value}\n}}\n'

    def chain(first: str, step: str, order: range) -> str:
        links = "".join(f"  l{n} = {step.replace('@', f'local.l{n - 1}')}\n" for n in order)
        return f"locals {{\n  l0 = {first}\n{links}}}\n" + output(f"local.l{len(order)}")

    aliases = "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\\n" for n in range(1, 30))
    instances = 'resource "aws_instance" "a" {\n  count = 99000\n}\n'
    return {
        "deep nesting": output("[" * 100_000 + "]" * 100_000),
        "a sum of 200,000 terms": output(" + ".join("1" * 200_000)),
        "50,000 chained locals": chain("0", "@ + 1", range(1, 50_001)),
        "those in reverse": chain("0", "@ + 1", range(50_000, 0, -1)),
        "a string that doubles": chain('"ab"', '"${@}${@}"', range(1, 61)),
        "a huge `setproduct`": output("setproduct(range(1000), range(1000), range(1000))"),
        "a huge `count`": 'resource "terraform_data" "a" {\n  count = 1000000000\n}\n',
        "99,000 instances that are read": instances + output("aws_instance.a[*].id"),
        "a huge `format` width": output('format("%999999999d", 1)'),
        "a huge exponent": output("1e99999999"),
        "YAML aliases": output(f'yamldecode("a0: &a0 x\\n{aliases}")'),
        "a module that calls itself": 'module "a" {\n  source = "./"\n}\n',
        "a link loop": output('fileset(path.module, "**")'),
        "a device and a pipe": output('[file("${path.module}/device"), file("${path.module}/pipe")]'),
    }


def limits(scratch: Path) -> None:
    folder = scratch / "extreme"
    folder.mkdir()
    (folder / "loop").symlink_to(".")
    (folder / "device").symlink_to("/dev/zero")
    os.mkfifo(folder / "pipe")
    figures = {}
    for what, text in extremes().items():
        (folder / "main.tf").write_text(text)
        figures[what] = command(folder, TFSIGHT, "check", runs=1, megabytes=2048)
    slowest, largest = (max(figures, key=lambda what: figures[what][measure]) for measure in (0, 1))
    row(f"The slowest of {len(figures)} extreme inputs, under a 2 GB cap", f"{figures[slowest][0]:.0f} ms: {slowest}")
    row("The largest of them", f"{figures[largest][1]:.0f} MB: {largest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vpc", type=Path, help="a checkout of terraform-aws-modules/terraform-aws-vpc")
    parser.add_argument("fabric", type=Path, help="a checkout of GoogleCloudPlatform/cloud-foundation-fabric")
    parser.add_argument("caf", type=Path, help="a checkout of Azure/terraform-azurerm-caf-enterprise-scale")
    parser.add_argument("estate", type=Path, help="a checkout of ministryofjustice/modernisation-platform")
    names = ["goals", "module", "command", "tests", "edits", "monorepo", "growth", "limits"]
    parser.add_argument("--only", action="append", choices=names)
    options = parser.parse_args()
    vpc, fabric = options.vpc.resolve(), options.fabric.resolve()
    os.environ["CHECKPOINT_DISABLE"] = "1"
    print("| Work | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        parts: dict[str, Callable[[], None]] = {
            "goals": lambda: goals.measure(vpc, fabric, options.caf.resolve(), options.estate.resolve(), scratch),
            "module": lambda: one_module(vpc),
            "command": lambda: command_line(vpc, scratch),
            "tests": lambda: test_files(scratch),
            "edits": lambda: many_edits(vpc),
            "monorepo": lambda: monorepo(fabric),
            "growth": lambda: growth(vpc, scratch),
            "limits": lambda: limits(scratch),
        }
        for part in options.only or parts:
            parts[part]()


if __name__ == "__main__":
    main()

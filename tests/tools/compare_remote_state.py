"""Applies a root with Terraform, and holds the preview of a root that reads its state against the real plan.

Run it with loopback as the only network.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from folders import git, write_files
from plans import other_actions, other_values
from program import tfsight
from servers import serve_consul
from terraform import Terraform

WRITER = """
variable "size" { default = 1 }
resource "terraform_data" "a" {}
output "name" { value = "net-${terraform.workspace}" }
output "zones" { value = [for n in range(var.size) : "zone-${n}"] }
output "absent" { value = null }
output "id" { value = terraform_data.a.id }
"""
READER = """
data "terraform_remote_state" "net" {
  %s
  defaults = { absent = "fallback", name = "unused" }
}
locals { net = data.terraform_remote_state.net.outputs }
resource "terraform_data" "zone" {
  for_each = toset(local.net.zones)
  input    = [local.net.name, local.net.absent, each.key]
}
"""
LOCAL = 'backend = "local"\n'
CONSUL = 'backend = "consul"\n'
# The writer's backend and workspace, and how the reader names that state.
CASES = [
    ("", "default", LOCAL + 'config = { path = "../net/terraform.tfstate" }'),
    (
        'backend "local" { path = "../net.state" }',
        "default",
        LOCAL + 'config = { path = "${path.module}/../net.state" }',
    ),
    ("", "prod", LOCAL + 'config = { path = "../net/terraform.tfstate.d/prod/terraform.tfstate" }'),
    ("", "prod", LOCAL + 'workspace = "prod"\nconfig = { workspace_dir = "../net/terraform.tfstate.d" }'),
    ('backend "consul" { path = "a" }', "default", CONSUL + 'config = { path = "a", address = "127.0.0.1:8500" }'),
    ('backend "consul" { path = "b" }', "prod", CONSUL + 'workspace = "prod"\nconfig = { path = "b" }'),
    ('backend "consul" { path = "c" }', "prod", CONSUL + 'config = { path = "c-env:prod" }'),
]


def compare(terraform: Terraform, top: Path, case: tuple[str, str, str], totals: Counter[str]) -> Iterator[str]:
    backend, workspace, read = case
    files = {"net/main.tf": f"terraform {{\n{backend}\n}}\n{WRITER}", "app/main.tf": READER % read}
    write_files(top, files | ({"net/envs/prod.tfvars": "size = 3"} if workspace == "prod" else {}))
    git(top, "init")
    preview = tfsight(top / "app", "preview")
    terraform.run(top / "net", "init")
    terraform.run(top / "net", "workspace", "select", "-or-create", workspace)
    terraform.run(top / "net", "apply", "-auto-approve", *(["-var-file=envs/prod.tfvars"] * (workspace == "prod")))
    real, _ = terraform.plan(top / "app")
    yield from other_actions(real, preview)
    yield from other_values(real, preview, totals)
    yield from (f"{item['address']} is undecided" for item in preview["undecided"])


def main() -> int:
    totals: Counter[str] = Counter()
    problems = []
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        serve_consul(stack)
        terraform = Terraform(home)
        for number, case in enumerate(CASES):
            problems += [f"{case}: {problem}" for problem in compare(terraform, home / str(number), case, totals)]
    if totals["matched"] != totals["known"]:
        problems.append("the previews lack values that the plans have")
    print(*problems, f"{len(CASES)} states, {totals['matched']} of {totals['known']} values", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())

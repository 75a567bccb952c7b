"""Checks tfsight's fixes and its rewrite of a Consul key against real Terraform and Consul."""

import json
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from lsp_client import EXACT, Client, edited
from program import TFSIGHT, tfsight
from servers import consul_kv, serve_consul
from terraform import Terraform

CASES = Path(__file__).resolve().parent.parent / "data" / "cases"
KEY = "shop/config"
SEEDED = f"""
variable "default" {{}}
resource "consul_keys" "config" {{
  key {{
    path  = "{KEY}"
    value = var.default
  }}
}}
"""


def fixed_cases_are_valid(terraform: Terraform, scratch: Path) -> None:
    """Terraform must accept every case that the fixes leave without an error."""
    accepted = 0
    for case in sorted(CASES.iterdir()):
        if "args" in json.loads((case / "case.json").read_text()):
            continue  # Its provider exists only as a schema.
        folder = Path(shutil.copytree(case / "bad", scratch / case.name))
        before = [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()]
        left = tfsight(folder, "check", "--unsafe-fixes")["diagnostics"]
        is_changed = before != [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()]
        if is_changed and all(found["severity"] != "error" for found in left):
            terraform.run(folder, "get")
            terraform.run(folder, "validate")
            accepted += 1
    assert accepted >= 20, accepted
    print(f"terraform validate accepts {accepted} fixed cases")


def rewritten(file: Path) -> str:
    client = Client(TFSIGHT, file.parent, EXACT)
    client.wait_until_indexed()
    client.open(file, SEEDED)
    place = {"line": 3, "character": 3}
    actions = client.ask_at("codeAction", file, range={"start": place, "end": place}, context={"diagnostics": []})
    client.close()
    edit = next(action["edit"] for action in actions if action["title"] == "Keep edits made outside Terraform")
    return edited(SEEDED.encode(), edit["changes"][file.as_uri()])


def a_rewritten_key_is_a_default(terraform: Terraform, folder: Path) -> None:
    def apply(default: str) -> str:
        terraform.run(folder, "apply", "-auto-approve", f"-var=default={default}")
        return consul_kv("get", KEY)

    folder.mkdir()
    (folder / "main.tf").write_text(rewritten(folder / "main.tf"))
    with ExitStack() as stack:
        serve_consul(stack)
        assert apply("first") == "first", "it is seeded"
        assert apply("second") == "second", "it is upgraded"
        consul_kv("put", KEY, "mine")
        assert apply("third") == "mine", "it is left alone once edited"
        assert apply("third") == "mine", "and stays so"
        consul_kv("delete", KEY)
        assert apply("third") == "third", "it is restored once deleted"
    print("a rewritten Consul key is seeded, upgraded, left alone and restored")


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        terraform = Terraform(scratch)
        a_rewritten_key_is_a_default(terraform, scratch / "consul")
        fixed_cases_are_valid(terraform, scratch)
    return 0


if __name__ == "__main__":
    sys.exit(main())

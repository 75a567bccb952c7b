"""Checks tfsight's fixes and its rewrite of a Consul key against real Terraform and Consul."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsp_client import EXACT, Client, edited
from program import TFSIGHT, tfsight
from terraform import TOOLS, Terraform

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
    def consul(*words: str) -> str:
        return subprocess.run(
            [TOOLS / "bin/consul", "kv", *words], capture_output=True, text=True, check=False
        ).stdout.strip()

    def apply(default: str) -> str:
        terraform.run(folder, "apply", "-auto-approve", f"-var=default={default}")
        return consul("get", KEY)

    folder.mkdir()
    (folder / "main.tf").write_text(rewritten(folder / "main.tf"))
    agent = subprocess.Popen([TOOLS / "bin/consul", "agent", "-dev", "-bind=127.0.0.1"], stdout=subprocess.DEVNULL)
    try:
        for _ in range(300):
            if consul("put", "ready", "yes"):
                break
            time.sleep(0.1)
        assert apply("first") == "first", "it is seeded"
        assert apply("second") == "second", "it is upgraded"
        consul("put", KEY, "mine")
        assert apply("third") == "mine", "it is left alone once edited"
        assert apply("third") == "mine", "and stays so"
        consul("delete", KEY)
        assert apply("third") == "third", "it is restored once deleted"
    finally:
        agent.kill()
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

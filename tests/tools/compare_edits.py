"""Applies each edit's old text with Terraform, then compares Terraform's plan for the new text with
`preview --since`, `preview --state` and `explain`.

Usage: compare_edits.py FILE... [-k WORD]. Run it with loopback as the only network.

A file has the form that `samples.py` describes. A title is `NAME [VERDICT]`, and `-` marks the old text.
The verdict is `noise`, or `unread` for an edit that only `--since` can decide, as a state holds a provider's own hashes.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from folders import commit_all
from plans import other_actions, other_values
from program import tfsight
from samples import samples_in, write_version
from servers import serve_consul, serve_moto
from terraform import Terraform

SERVERS = {"consul_": serve_consul, "aws_": serve_moto}


def compare(terraform: Terraform, folder: Path, lines: list[str], verdict: str, totals: Counter[str]) -> Iterator[str]:
    write_version(folder, lines, "-")
    commit_all(folder)
    terraform.run(folder, "get")
    terraform.run(folder, "apply", "-auto-approve")
    write_version(folder, lines, "+")
    real, text = terraform.plan(folder)
    since = tfsight(folder, "preview", "--since", "HEAD")
    yield from (f"--since: {problem}" for problem in other_actions(real, since))
    state = tfsight(folder, "preview", "--state", "terraform.tfstate")
    if verdict == "unread":
        yield from (f"--since: {item['address']} is undecided" for item in since["undecided"])
        listed = {item["address"] for item in state["undecided"]}
        state["resource_changes"] += [change for change in real["resource_changes"] if change["address"] in listed]
    yield from (f"--state: {problem}" for problem in [*other_actions(real, state), *other_values(real, state, totals)])
    for form, printout in (("JSON", json.dumps(real, default=float)), ("text", text)):
        resources = tfsight(folder, "explain", stdin=printout)["resources"]
        for resource in resources:
            is_modified = resource["actions"] == ["update"] or len(resource["actions"]) == 2
            if is_modified and (resource["verdict"] == "noise") != (verdict == "noise"):
                yield f"explain of {form}: {resource['address']} is {resource['verdict']}"
        listed = {r["address"] for r in resources if r["actions"] != ["no-op"]}
        if listed != {r["address"] for r in real.get("resource_changes", []) if r["change"]["actions"] != ["no-op"]}:
            yield f"explain of {form} lists {sorted(listed)}"


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-k", default="", help="only the edits whose name has this word")
    parser.add_argument("--keep", type=Path, help="copy the folders of edits that differ here")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        terraform = Terraform(home)
        texts = [file.read_text() for file in arguments.files]
        for word, serve in SERVERS.items():
            if any(f'resource "{word}' in text for text in texts):
                serve(stack)
        for title, lines in (sample for text in texts for sample in samples_in(text)):
            name, _, verdict = title.partition(" ")
            if arguments.k not in name:
                continue
            (home / name).mkdir()
            try:
                problems = list(compare(terraform, home / name, lines, verdict, totals))
            except RuntimeError as error:
                problems = [str(error)]
            totals.update(edits=1, agreeing=not problems)
            for problem in problems:
                print(f"{name}: {problem}", flush=True)
            if problems and arguments.keep:
                shutil.copytree(home / name, arguments.keep / name, dirs_exist_ok=True)
    print(
        f"{totals['agreeing']} of {totals['edits']} edits agree; {totals['matched']} of {totals['known']} known values"
    )
    return 0 if 0 < totals["agreeing"] == totals["edits"] else 1


if __name__ == "__main__":
    sys.exit(main())

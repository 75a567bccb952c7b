"""Applies each sample of a file against moto: it must fail there if, and only if, tfsight reports its rule.

A line `=== NAME RULE ERROR` starts a sample, and what stands before the first is common to all. The lines that start
with `-` are in the wrong version only, and those with `+` in the right one. It needs `moto_server` on the PATH.
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from compare_edits import SERVERS, serve, write
from program import tfsight
from terraform import Terraform


def problem(terraform: Terraform, folder: Path, rule: str, refusal: str | None) -> str | None:
    """`refusal` is a part of the error that the apply must end in, or None if it must succeed."""
    found = [item["code"] for item in tfsight(folder, "check")["diagnostics"] if item["severity"] == "warning"]
    if (rule in found) != (refusal is not None):
        return f"tfsight reports {found}"
    try:
        terraform.run(folder, "apply", "-auto-approve")
    except RuntimeError as error:
        return None if refusal and refusal in str(error) else str(error)
    return "the apply succeeds" if refusal else None


def main() -> int:
    common, *samples = ("\n" + Path(sys.argv[1]).read_text()).split("\n=== ")
    agreeing = 0
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        terraform = Terraform(home)
        serve(stack, *SERVERS["aws_"])
        for title, *lines in (sample.splitlines() for sample in samples):
            name, rule, refusal = title.split()
            problems = []
            # The right version comes first, as moto checks a trust policy only when that is updated.
            for sign, expected in (("+", None), ("-", refusal)):
                write(home / name, common.splitlines() + lines, sign)
                problems.append(problem(terraform, home / name, rule, expected))
            agreeing += not any(problems)
            for text in filter(None, problems):
                print(f"{name}: {text}", flush=True)
    print(f"{agreeing} of {len(samples)} samples agree")
    return 0 if 0 < agreeing == len(samples) else 1


if __name__ == "__main__":
    sys.exit(main())

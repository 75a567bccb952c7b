"""Applies each sample of a file against moto: it must fail there if, and only if, tfsight reports its rule.

The file has the form that `samples.py` describes. A title is `NAME RULE ERROR`, and `-` marks the wrong version.
It needs `moto_server` on the PATH.
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from program import tfsight
from samples import samples_in, write_version
from servers import serve_moto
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
    samples = list(samples_in(Path(sys.argv[1]).read_text()))
    agreeing = 0
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        terraform = Terraform(home)
        serve_moto(stack)
        for title, lines in samples:
            name, rule, refusal = title.split()
            problems = []
            # The right version comes first, as moto checks a trust policy only when that is updated.
            for sign, expected in (("+", None), ("-", refusal)):
                write_version(home / name, lines, sign)
                problems.append(problem(terraform, home / name, rule, expected))
            agreeing += not any(problems)
            for text in filter(None, problems):
                print(f"{name}: {text}", flush=True)
    print(f"{agreeing} of {len(samples)} samples agree")
    return 0 if 0 < agreeing == len(samples) else 1


if __name__ == "__main__":
    sys.exit(main())

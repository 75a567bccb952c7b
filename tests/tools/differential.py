"""Compares `tfsight eval` with Terraform on generated expressions, or on those of a file.

Needs `terraform` on the PATH. Prints each difference. These kinds do not fail the run: tfsight
knows less of a value (vaguer), knows more of one that Terraform leaves unknown (sharper), or
reports now what Terraform would once the value is known (earlier).
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from expression_generator import UNKNOWN, Generator

Result = dict[str, Any]
BATCH = 500
SCAFFOLD = """
resource "terraform_data" "pending" {}
resource "terraform_data" "results" { input = [%s] }
"""


def load(text: str) -> Any:
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def run(command: list[str], folder: str, stdin: str = "") -> str:
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, check=False).stdout


def from_tfsight(expressions: list[str]) -> list[Result]:
    program = str(Path(os.environ.get("TFSIGHT", "target/debug/tfsight")).resolve())
    lines = "".join(expression.replace(UNKNOWN, "uuid()") + "\n" for expression in expressions)
    with tempfile.TemporaryDirectory() as folder:
        output = run([program, "eval", "--format", "json"], folder, lines)
    results = [load(line) for line in output.split("\n") if line]
    if len(results) < len(expressions):
        sys.exit(f"tfsight stopped at {expressions[len(results)]}")
    return results


def from_terraform(expressions: list[str]) -> list[Result]:
    """Each expression has its own file, so that an error names it; those are then taken out."""
    results: dict[int, Result] = {}
    with tempfile.TemporaryDirectory() as folder:
        for index, expression in enumerate(expressions):
            source = expression.replace(UNKNOWN, "trimspace(terraform_data.pending.id)")
            Path(folder, f"{index}.tf").write_text(f"locals {{\n  e{index} = {source}\n}}\n", "utf-8")
        while True:
            left = [index for index in range(len(expressions)) if index not in results]
            names = ", ".join(f"local.e{index}" for index in left)
            Path(folder, "main.tf").write_text(SCAFFOLD % names)
            errors = plan_errors(folder)
            if not errors:
                break
            for index, message in errors.items():
                results[index] = {"error": message}
                Path(folder, f"{index}.tf").unlink()
        plan = load(run(["terraform", "show", "-json", "plan"], folder))
        types = parse_type(run(["terraform", "console"], folder, f"type([{names}])\n"))[1]
    change = plan["resource_changes"][1]["change"]
    for position, index in enumerate(left):
        value, unknown, sensitive = (part(change[key]["input"], position) if "input" in change[key] else None
                                     for key in ("after", "after_unknown", "after_sensitive"))  # fmt: skip
        results[index] = {"type": types[position], "value": masked(value, sensitive)}
        results[index] |= {
            key: True for key, flags in [("unknown", unknown), ("sensitive", sensitive)] if any_true(flags)
        }
    return [results[index] for index in range(len(expressions))]


def plan_errors(folder: str) -> dict[int, str]:
    errors = {}
    for line in filter(None, run(["terraform", "plan", "-json", "-out=plan"], folder).split("\n")):
        diagnostic = load(line).get("diagnostic", {})
        if diagnostic.get("severity") == "error":
            name = diagnostic.get("range", {}).get("filename", "").removesuffix(".tf")
            if not name.isdigit():
                sys.exit(f"Terraform failed on no one expression: {diagnostic}")
            errors[int(name)] = diagnostic["detail"][:150]
    return errors


def part(whole: Any, key: str | int) -> Any:
    if isinstance(whole, dict):
        return whole.get(key)
    return whole[key] if isinstance(whole, list) and isinstance(key, int) and key < len(whole) else None


def any_true(flags: Any) -> bool:
    if isinstance(flags, dict | list):
        return any(map(any_true, flags.values() if isinstance(flags, dict) else flags))
    return flags is True


def masked(value: Any, sensitive: Any = None) -> Any:
    """With null for what is sensitive, and without null attributes, as unknown ones are left out."""
    if sensitive is True:
        return None
    if isinstance(value, list):
        return [masked(item, part(sensitive, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        items = {key: masked(item, part(sensitive, key)) for key, item in value.items()}
        return {key: item for key, item in items.items() if item is not None}
    if isinstance(value, Decimal) and Decimal(float(value)) == value:
        # A plan stores such a number as a double, and prints it with fewer digits.
        return Decimal(repr(float(value)))
    return value


def parse_type(text: str) -> Any:
    """From the console's notation to JSON's. It does not quote names, so they are left out."""
    stack: list[list[Any]] = [[]]
    for word in re.findall(r"(?:(?:list|set|map|tuple|object)\(|string|number|bool|dynamic|\))", text):
        if word.endswith("("):
            stack.append([word[:-1]])
        elif word == ")":
            kind, *inner = stack.pop()
            stack[-1].append([kind, inner if kind in ("tuple", "object") else inner[0]])
        else:
            stack[-1].append(word)
    return stack[0][0]


def without_names(ty: Any) -> Any:
    if isinstance(ty, str):
        return ty
    kind, inner = ty[:2]
    if kind in ("tuple", "object"):
        return [kind, [without_names(item) for item in (inner.values() if kind == "object" else inner)]]
    return [kind, without_names(inner)]


def refines(ours: Any, theirs: Any) -> bool:
    """Whether our type is theirs, with perhaps more said where theirs is dynamic."""
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(refines, ours, theirs))
    return bool(theirs in (ours, "dynamic"))


def difference(expression: str, ours: Result, theirs: Result) -> str | None:
    if "error" in ours:
        return None if "error" in theirs else "earlier" if "unknown" in theirs else "false error"
    if "error" in theirs:
        is_excused = "unknown" in ours or UNKNOWN in expression or "panic in function" in theirs["error"]
        return "vaguer" if is_excused else "missed error"
    our_type = without_names(ours["type"])
    same_value = masked(ours["value"]) == theirs["value"] and ours.get("unknown") == theirs.get("unknown")
    if same_value and our_type == theirs["type"]:
        return (
            None if ours.get("sensitive") == theirs.get("sensitive") else "sharper" if "unknown" in theirs else "marks"
        )
    # The keys of a sensitive object are left out of its type on purpose.
    if same_value and "sensitive" in ours and "sensitive" in theirs and refines(theirs["type"], our_type):
        return "vaguer"
    if "unknown" in theirs and refines(our_type, theirs["type"]):
        return "sharper"
    return "vaguer" if "unknown" in ours and refines(theirs["type"], our_type) else "value"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--only", default="", help="text that the outermost form must have")
    parser.add_argument("--unknown", type=float, default=0.0, help="the share of unknown arguments")
    parser.add_argument("--sensitive", type=float, default=0.0, help="the share of sensitive arguments")
    parser.add_argument("--file", type=Path, help="expressions, one a line, instead of generated ones")
    parser.add_argument("--vaguer", type=float, default=0.01, help="the greatest share of results that may be vaguer")
    options = parser.parse_args()
    generator = Generator(options.seed, options.unknown, options.sensitive)
    if options.file:
        expressions = [line for line in options.file.read_text("utf-8").split("\n") if line]
    else:
        expressions = sorted(
            {generator.expression(options.only) for _ in range(options.count)}, key=lambda e: (len(e), e)
        )
    # A plan cannot hold an infinity.
    revealed = from_tfsight(
        [
            expression.replace("sensitive(", "(").replace("is(", "can(").replace("non(", "(")
            for expression in expressions
        ]
    )
    expressions = [e for e, result in zip(expressions, revealed, strict=True) if not re.search("[+-]Inf", str(result))]
    counts: Counter[str] = Counter()
    for start in range(0, len(expressions), BATCH):
        batch = expressions[start : start + BATCH]
        for expression, ours, theirs in zip(batch, from_tfsight(batch), from_terraform(batch), strict=True):
            kind = difference(expression, ours, theirs)
            counts[kind or "same"] += 1
            if kind:
                ours_text, theirs_text = (json.dumps(r, default=str, ensure_ascii=False) for r in (ours, theirs))
                print(f"{kind}: {expression}\n  tfsight   {ours_text}\n  terraform {theirs_text}")
    print(dict(counts))
    if counts["vaguer"] > options.vaguer * counts.total():
        sys.exit(f"more than {options.vaguer:.1%} of the results are vaguer than Terraform's")
    sys.exit(bool(counts.keys() - {"same", "vaguer", "sharper", "earlier"}))


if __name__ == "__main__":
    main()

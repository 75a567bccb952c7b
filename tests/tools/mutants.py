"""Breaks working modules in small ways, and compares `tfsight check` with Terraform.

Of the mutants that `terraform validate` rejects, tfsight must report 98%, each by a rule that `RULES`
names for that kind of mutation. It must give no error on one that `validate` and `plan` accept.
"""

import argparse
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program import tfsight
from terraform import Terraform

DATA = Path(__file__).resolve().parent.parent / "data"
SLOW_PROVIDERS = re.compile(r"\b(aws|google|azurerm|consul|media)_")
MUTATIONS: dict[str, tuple[str, list[str]]] = {
    "rename a declaration": (r'(?m)^((?:variable|output|module|resource "\w+"|data "\w+") "\w+)"', [r'\1_x"']),
    "misspell a reference": (r"\b((?:var|local|module|each|count|path)\.\w+)", [r"\1x"]),
    "misspell an attribute": (r"(\w\]?\.\w+(?:\[[^]]*\])?\.\w+)", [r"\1x"]),
    "misspell an argument": (r"(?m)^( +\w+)( +=)", [r"\1x\2"]),
    "misspell a block": (r'(?m)^( *\w+)((?: "\w+")* \{)', [r"\1x\2"]),
    "misspell a type": (r'(?m)^((?:resource|data|dynamic) "\w+)"', [r'\1x"']),
    "misspell a function": (r"\b(\w+)\(", [r"\1x("]),
    "delete an argument": (r"(?m)^ +\w+ += .*[^[{(,\n]\n", [""]),
    "delete a block": (r"(?ms)^( *)\w+[^=\n]* \{\n.*?^\1\}\n", [""]),
    "repeat a block": (r"(?ms)^( *)\w+[^=\n]* \{\n.*?^\1\}\n", [r"\g<0>\g<0>"]),
    "retype a declaration": (
        r"\b(?:string|number|bool)\b(?!\")",
        ["list(string)", "map(number)", "bool", "object({})"],
    ),
    "retype a collection": (r"\b(?:list|map|set)\(", ["list(", "map(", "set("]),
    "retype a value": (r"(?m)^( +\w+ += ).*[^[{(,\n]$", [r"\1[]", r"\1{}", r'\1"x"', r"\1null", r"\g<1>1", r"\1true"]),
    "drop a call's argument": (r", [\w.\"]+\)", [")"]),
    "drop an index": (r"\[(?:\d+|\*|count\.index|each\.key)\]", [""]),
    "swap the repetition": (r"(?m)^( +)(?:count|for_each)( +=)", [r"\1count\2", r"\1for_each\2"]),
}
TYPE_RULES = "argument-type invalid-meta-argument invalid-expression invalid-repetition invalid-access invalid-lookup"
# An object that lacks a required attribute does not fit its variable's type.
INPUT_RULES = "missing-argument argument-type"
RULES: dict[str, str] = {
    "rename a declaration": "undeclared-reference invalid-reference import-target unknown-argument duplicate-declaration",
    "misspell a reference": "undeclared-reference",
    "misspell an attribute": "invalid-reference invalid-access undeclared-reference missing-file import-target",
    "misspell an argument": f"{INPUT_RULES} unknown-argument invalid-meta-argument duplicate-declaration",
    "misspell a block": "unknown-argument",
    "misspell a type": "unknown-type unknown-argument",
    "misspell a function": "invalid-expression invalid-meta-argument",
    "delete an argument": f"{INPUT_RULES} undeclared-reference invalid-block syntax-error",
    "delete a block": "undeclared-reference missing-argument block-count duplicate-declaration",
    "repeat a block": "duplicate-declaration block-count import-target",
    "retype a declaration": f"{TYPE_RULES} invalid-template",
    "retype a collection": TYPE_RULES,
    "retype a value": f"{TYPE_RULES} null-argument module-source invalid-template",
    "drop a call's argument": "invalid-expression invalid-lookup",
    "drop an index": "invalid-access invalid-reference syntax-error",
    "swap the repetition": "invalid-repetition undeclared-reference",
}


def working_modules() -> list[Path]:
    folders = [*DATA.glob("cases/*/good"), *DATA.glob("plans/*")]
    return sorted(f for f in folders if not any(SLOW_PROVIDERS.search(p.read_text()) for p in f.rglob("*.tf")))


def mutate(folder: Path, kind: str, chance: random.Random) -> str | None:
    """Changes one file, and says how."""
    pattern, replacements = MUTATIONS[kind]
    places = [
        (path, match) for path in sorted(folder.rglob("*.tf")) for match in re.finditer(pattern, path.read_text())
    ]
    if not places:
        return None
    path, match = chance.choice(places)
    new = match.expand(chance.choice(replacements))
    path.write_text(match.string[: match.start()] + new + match.string[match.end() :])
    return f"{kind}: {path.relative_to(folder)}: {match[0][:60]!r} to {new[:60]!r}" if new != match[0] else None


def rejection(terraform: Terraform, folder: Path) -> str | None:
    terraform.run(folder, "get", check=False)
    diagnostics = json.loads(terraform.run(folder, "validate", "-json", check=False))["diagnostics"]
    return next((f"{d['summary']}: {d['detail'][:120]}" for d in diagnostics if d["severity"] == "error"), None)


def compare(terraform: Terraform, folder: Path, kind: str) -> tuple[str, str]:
    """The outcome, and the message behind it."""
    found = [d for d in tfsight(folder, "check")["diagnostics"] if d["severity"] in ("error", "warning")]
    reason = rejection(terraform, folder)
    if reason:
        codes = {d["code"] for d in found}
        return ("caught" if codes & set(RULES[kind].split()) else "missed"), f"{reason}; tfsight has {sorted(codes)}"
    error = next((d["message"] for d in found if d["severity"] == "error"), None)
    if error and '"@level":"error"' not in terraform.run(folder, "plan", "-input=false", "-json", check=False):
        return "false error", error
    return "valid", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=400)
    options = parser.parse_args()
    chance, modules, outcomes = random.Random(options.seed), working_modules(), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        terraform, folder = Terraform(Path(scratch)), Path(scratch, "mutant")
        while outcomes.total() < options.count:
            shutil.rmtree(folder, ignore_errors=True)
            module = chance.choice(modules)
            shutil.copytree(module, folder)
            kind = chance.choice(sorted(MUTATIONS))
            if mutation := mutate(folder, kind, chance):
                outcome, message = compare(terraform, folder, kind)
                outcomes[outcome] += 1
                if outcome in ("missed", "false error"):
                    print(f"{outcome}: {module.relative_to(DATA)}: {mutation}\n    {message}", flush=True)
    print(f"mutants: {dict(outcomes)}")
    return int(outcomes["false error"] > 0 or outcomes["missed"] > 0.02 * (outcomes["caught"] + outcomes["missed"]))


if __name__ == "__main__":
    sys.exit(main())

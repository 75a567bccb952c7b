"""Writes data/backends.json: the arguments and blocks that each backend takes.

Neither program prints these schemas. So each word that a backend's source quotes is tried as an argument, with a value
of the wrong type, and the errors of `init` tell which exist and what they take. `init` stops at those errors, before it
connects to anything. Usage: backends.py TERRAFORM_CHECKOUT OPENTOFU_CHECKOUT, with both programs on the PATH.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FOLDERS = {
    "azurerm": "backend/remote-state/azure",
    "local": "backend/local",
    "remote": "backend/remote",
    "cloud": "cloud",
}
BACKENDS = ["azurerm", "cloud", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oci", "oss", "pg"]
BACKENDS += ["remote", "s3"]
WRONG = "[[]]"


def output(*command: str | Path, folder: str | Path = ".") -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def quoted_words(checkouts: list[str], backend: str, revision: str = "HEAD") -> list[str]:
    folder = "internal/" + FOLDERS.get(backend, f"backend/remote-state/{backend}")
    search = ["grep", "-ohE", '"[a-z][a-z0-9_]+"', revision, "--", f"{folder}/*.go", ":!*_test.go"]
    words = {word for path in checkouts for word in re.findall(r'"(\w+)"', output("git", *search, folder=path))}
    return sorted(words - {"for"})


def first_releases(checkout: str, backend: str, names: list[str], version: str) -> dict[str, int]:
    """The first minor version of 1.x whose source has each name, unless the backend has had it from its start."""
    found: dict[str, int] = {}
    for minor in range(int(version.split(".")[1]) + 1):
        words = quoted_words([checkout], backend, f"v1.{minor}.0")
        found = {name: minor for name in names if name in words} | found
    # A name may have come in a patch release, so that the minor version before is no mistake.
    start = min(found.values(), default=0)
    return {
        name: minor
        for name, minor in found.items()
        if minor > start and not in_patch(checkout, backend, name, minor - 1)
    }


def in_patch(checkout: str, backend: str, name: str, minor: int) -> bool:
    tags = output("git", "tag", "--sort=v:refname", "--list", f"v1.{minor}.*", folder=checkout).split()
    return name in quoted_words([checkout], backend, [tag for tag in tags if "-" not in tag][-1])


class Prober:
    def __init__(self, program: str, backend: str, words: list[str]) -> None:
        self.program = program
        self.header = "cloud" if backend == "cloud" else f'backend "{backend}"'
        self.words = words

    def errors(self, body: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            text = f"terraform {{\n{self.header} {{\nno_such_argument = 1\n{body}\n}}\n}}\n"
            (Path(folder) / "main.tf").write_text(text)
            return " ".join(output(self.program, "init", "-no-color", "-input=false", folder=folder).split())

    def body(self, block: str | None = None) -> dict[str, Any]:
        """A type for each argument, and a table for each block."""
        lines = "".join(f"{word} = {WRONG}\n" for word in self.words)
        errors = self.errors(f"{block} {{\n{lines}}}" if block else lines)
        unsupported = set(re.findall(r'An argument named "(\w+)" is not expected', errors))
        if not unsupported:
            return {}
        wanted = dict(re.findall(r'Inappropriate value for attribute "(\w+)": (.*?)\.(?: |$)', errors))
        found: dict[str, Any] = {
            word: self.type_of(word, wanted.get(word)) for word in self.words if word not in unsupported
        }
        for inner in re.findall(r'define a block of type "(\w+)"', errors):
            found[inner] = self.body(inner)
        return found

    def type_of(self, name: str, complaint: str | None) -> str:
        if complaint is None:
            return "any"
        if complaint.startswith("object"):
            return self.object_type(name)
        return simple_type(complaint)

    def object_type(self, name: str) -> str:
        """An error names only the first attribute that is wrong."""
        fields: dict[str, str] = {}
        while True:
            value = ", ".join(f"{word} = " + ("null" if word in fields else WRONG) for word in self.words)
            found = re.search(
                rf'attribute "{name}": attribute "(\w+)": (.*?)\.(?: |$)', self.errors(f"{name} = {{ {value} }}")
            )
            if not found:
                return "object({ " + ", ".join(f"{key} = optional({fields[key]})" for key in sorted(fields)) + " })"
            fields[found[1]] = simple_type(found[2])


def simple_type(complaint: str) -> str:
    if "element" in complaint:
        return "list(string)"
    kind = re.search(r"map|string|bool|number", complaint)
    assert kind, complaint
    return "map(string)" if kind[0] == "map" else kind[0]


def main() -> None:
    checkouts = sys.argv[1:3]
    recorded: dict[str, Any] = {}
    for dialect, program, checkout in zip(["terraform", "opentofu"], ["terraform", "tofu"], checkouts, strict=True):
        probers = {backend: Prober(program, backend, quoted_words(checkouts, backend)) for backend in BACKENDS}
        bodies = {backend: prober.body() for backend, prober in probers.items()}
        version = json.loads(output(program, "version", "-json"))["terraform_version"]
        # OpenTofu is not held to `required_version`.
        dated = bodies if dialect == "terraform" else {}
        since = {backend: first_releases(checkout, backend, list(body), version) for backend, body in dated.items()}
        recorded[dialect] = {
            "version": version,
            "since": {backend: names for backend, names in since.items() if names},
            "words_from_commit": output("git", "rev-parse", "--short", "HEAD", folder=checkout).strip(),
            "backends": {backend: body for backend, body in bodies.items() if body},
        }
    (Path(__file__).resolve().parent.parent / "backends.json").write_text(
        json.dumps(recorded, indent=1, sort_keys=True) + "\n"
    )


if __name__ == "__main__":
    main()

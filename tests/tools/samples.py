"""Reads the files of `tests/edits`, whose samples each have two versions.

`=== TITLE` starts a sample and `#- PATH` one of its files. A line that starts with `-` or `+` is in one version only.
Text before the first sample is in all of them.
"""

from collections.abc import Iterator
from pathlib import Path

from folders import write_files


def samples_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """Gives the title and the lines of each."""
    common, *samples = ("\n" + text).split("\n=== ")
    for title, *lines in (sample.splitlines() for sample in samples):
        yield title, common.splitlines() + lines


def write_version(folder: Path, lines: list[str], sign: str) -> None:
    files = {"main.tf": ""}
    name = "main.tf"
    for line in lines:
        if line.startswith("#- "):
            name = line[3:]
        elif line[:1] not in ("+", "-") or line[0] == sign:
            files[name] = files.get(name, "") + line.removeprefix(sign) + "\n"
    write_files(folder, files)

"""Measures completion, definition and rename over the protocol, on repositories with a commit.

Nothing is written: edits stay in the server's open documents.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from folders import path_of
from lsp_client import EXACT, Client, edited
from program import TFSIGHT

REST_OF_REFERENCE = re.compile(rb'[\w-]+(\.[\w*-]+|\[[\w*". -]+\])*')
NEW_NAME = "renamed_here"
DECLARATION = re.compile(r'(variable|output|module|resource|data) .*"([^"]+)"$')


class Word(NamedTuple):
    path: Path
    line: int
    column: int
    text: str


def source_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.tf") if not path.is_symlink())


def words_after_dots(client: Client, path: Path) -> Iterator[Word]:
    lines = path.read_bytes().split(b"\n")
    data = client.ask_at("semanticTokens/full", path)["data"]
    line = column = 0
    for down, across, length in zip(data[::5], data[1::5], data[2::5], strict=True):
        line, column = line + down, across + (0 if down else column)
        if lines[line][:column].endswith(b".") and not lines[line].lstrip().startswith(b"from "):
            yield Word(path, line, column, lines[line][column : column + length].decode())


def is_at_hand(client: Client, word: Word) -> bool:
    """Not so where nothing gives the value before the dot a type or keys, as its hover shows."""
    before = word.path.read_bytes().split(b"\n")[word.line][: word.column]
    if re.search(rb"(?<![\w.])(var|local|module|each|count|path|terraform|data(\.\w+)?)\.$", before):
        return True
    hover = client.ask_at("hover", word.path, word.line, word.column - 1)
    shown = hover["contents"]["value"] if hover else ": any"
    return not re.match(r"[^\n=]*: (any|map\(.*\))( = null)?$|any$", shown.split("\n\n")[0])


def measure_references(client: Client, words: list[Word], counts: Counter[str]) -> None:
    for word in words:
        where = f"{word.path}:{word.line + 1}:{word.column + 1} {word.text}"
        lines = word.path.read_bytes().split(b"\n")
        line = lines[word.line]
        if not re.search(rb"\b(path|terraform)\.$", line[: word.column]):
            is_defined = bool(client.ask_at("definition", *word[:3]))
            counts["defined" if is_defined else "undefined"] += 1
            if not is_defined:
                print("no definition:", where)
        lines[word.line] = line[: word.column] + REST_OF_REFERENCE.sub(b"", line[word.column :], count=1)
        client.open(word.path, b"\n".join(lines).decode())
        offered = {item["label"] for item in (client.ask_at("completion", *word[:3]) or {"items": []})["items"]}
        client.close_documents()
        outcome = "offered" if word.text in offered else "missed" if is_at_hand(client, word) else "untyped"
        counts[outcome] += 1
        if outcome != "offered":
            print(f"{outcome}:", where)


def declarations(client: Client, path: Path) -> Iterator[Word]:
    lines = path.read_bytes().split(b"\n")
    for symbol in client.ask_at("documentSymbol", path):
        start = symbol["location"]["range"]["start"]
        if named := DECLARATION.match(symbol["name"]):
            yield Word(path, start["line"], lines[start["line"]].rfind(named[2].encode() + b'"'), symbol["name"])
        elif symbol["kind"] == 14:
            yield Word(path, start["line"], start["character"], f"local {symbol['name']}")


def findings(client: Client, folders: set[Path]) -> Counter[tuple[str, str]]:
    files = [path for folder in folders for path in folder.glob("*.tf*") if path.is_file()]
    return Counter((str(path), found["code"]) for path in files for found in client.ask_at("diagnostic", path)["items"])


def changes(client: Client, root: Path) -> set[str]:
    argument = {"uri": root.as_uri(), "format": "json", "since": "HEAD"}
    plan = client.request("workspace/executeCommand", {"command": "tfsight.preview", "arguments": [argument]})
    # Nothing says that a root's variable with no value keeps that value under its new name.
    if any(item["address"] == f"var.{NEW_NAME}" for item in plan["undecided"]):
        return set()
    return {c["address"] for c in plan["resource_changes"] if c["change"]["actions"] not in (["no-op"], ["read"])}


def measure_rename(client: Client, word: Word, callers: dict[Path, set[Path]], counts: Counter[str]) -> None:
    edits = client.ask_at("rename", *word[:3], newName=NEW_NAME)["changes"]
    texts = {(path := path_of(uri)): edited(path.read_bytes(), some) for uri, some in edits.items()}
    roots = {word.path.parent, *sorted(callers.get(word.path.parent, set()))[:3]}
    folders = roots | {path.parent for path in texts}
    before = findings(client, folders), set().union(*(changes(client, root) for root in roots))
    for path, text in texts.items():
        client.open(path, text)
    new = list(findings(client, folders) - before[0])
    changed = set().union(*(changes(client, root) for root in roots)) - before[1]
    client.close_documents()
    counts["broken" if new or changed else "renamed"] += 1
    if new or changed:
        print(f"broken: {word.path}:{word.line + 1} {word.text}", new[:2], sorted(changed)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--references", type=int, default=1000, help="how many to try in each")
    parser.add_argument("--renames", type=int, default=50, help="how many to try in each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    counts: Counter[str] = Counter()
    for folder in map(Path.resolve, options.repositories):
        client, files = Client(TFSIGHT, folder, EXACT), source_files(folder)
        client.wait_until_indexed()
        words = [word for path in files for word in words_after_dots(client, path)]
        measure_references(client, sorted(chance.sample(words, min(len(words), options.references))), counts)
        callers: dict[Path, set[Path]] = {}
        for path in files:
            for source in re.findall(r'source\s*=\s*"(\.[^"]*)"', path.read_text("utf-8")):
                callers.setdefault((path.parent / source).resolve(), set()).add(path.parent)
        declared = [word for path in files for word in declarations(client, path)]
        for word in chance.sample(declared, min(len(declared), options.renames)):
            measure_rename(client, word, callers, counts)
        client.close()
    print(dict(counts))


if __name__ == "__main__":
    main()

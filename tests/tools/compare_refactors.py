"""Has Terraform apply each sample of `tests/data/refactors`, and plan it again after the refactor."""

import re
import tempfile
from contextlib import ExitStack
from pathlib import Path

from folders import write_files
from plans import changes
from refactoring import refactor
from servers import serve_consul
from terraform import Terraform

SAMPLES = Path(__file__).resolve().parent.parent / "data" / "refactors"
# Only the state has this ID, so the sample needs a real apply.
FROM_STATE = """Move to the root `data`
#- app/main.tf
resource $0"random_uuid" "key" {}
#- data/main.tf
resource "terraform_data" "own" {}
"""


def write_fixture(folder: Path, fixture: str) -> tuple[Path, int, int]:
    """Gives the file with the cursor, and the selection."""
    parts = re.split(r"(?m)^#- (.*)\n", fixture)[1:]
    for name, marked in zip(parts[::2], parts[1::2], strict=True):
        write_files(folder, {name: marked.replace("$0", "").replace("$1", "")})
        if "$0" in marked:
            start = marked.index("$0")
            cursor = (folder / name, start, max(start, marked.find("$1") - len("$0")))
    return cursor


def outcomes(terraform: Terraform, root: Path) -> list[str]:
    """A word for each thing that the plan does. It refreshes, as an import has to."""
    terraform.run(root, "get")
    terraform.run(root, "plan", "-input=false", "-out=.plan")
    words = []
    for address, change in changes(terraform.show(root, ".plan")).items():
        if change["actions"] == ["forget"]:
            words.append("forgotten")
        elif change["actions"] != ["no-op"]:
            raise AssertionError(f"{root}: {address} is {change}")
        elif change.get("importing"):
            words.append("imported")
        elif change.get("previous_address"):
            words.append("moved")
    return words


def compare(terraform: Terraform, folder: Path, sample: str) -> None:
    title, fixture = sample.split("====\n")[0].split("\n", 1)
    cursor = write_fixture(folder, fixture)
    roots = [folder] if (folder / "main.tf").exists() else [folder / "data", folder / "app"]
    for root in roots:
        terraform.run(root, "get")
        terraform.run(root, "apply", "-input=false", "-auto-approve")
    outcome = refactor(folder, title, *cursor)
    assert outcome["applied"], f"{folder.name}: {outcome['message']}"
    words = [word for root in roots for word in outcomes(terraform, root)]
    if len(roots) > 1:
        assert words == ["imported", "forgotten"], words
    else:
        assert set(words) == (set() if "lookups" in title else {"moved"}), words
    print(f"{folder.name}: Terraform plans {', '.join(f'{words.count(it)} {it}' for it in set(words)) or 'nothing'}")


def main() -> None:
    with ExitStack() as stack:
        serve_consul(stack)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        terraform = Terraform(scratch)
        samples = {file.stem: file.read_text() for file in sorted(SAMPLES.iterdir())}
        for name, sample in (samples | {"id-from-the-state": FROM_STATE}).items():
            compare(terraform, scratch / name, sample)


if __name__ == "__main__":
    main()

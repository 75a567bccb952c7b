"""The work that has a goal, each as a ratio to tflint on terraform-aws-vpc in the same run."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from client import Message
from measure import TFSIGHT, TOOLS, Typist, command, milliseconds, p95, row

EDITS = 20
# A person pauses between typing and asking, but the server must not count on a long pause.
PAUSE_SECONDS = 0.05
INSTANCES = 500


class Table:
    def __init__(self, vpc: Path) -> None:
        self.tflint, _ = command(vpc, TOOLS / "bin/tflint")
        row("`tflint` on terraform-aws-vpc", f"{self.tflint:.0f} ms")

    def add(self, work: str, took: float, goal: int) -> None:
        row(f"{work} (goal 1/{goal})", f"{took:.1f} ms, 1/{self.tflint / took:.1f}")


class Asker(Typist):
    """Asks about the places of its file that read a local or a variable, a different one after each edit."""

    def __init__(self, folder: Path, file: Path) -> None:
        super().__init__(folder, file)
        self.edits = 0
        columns = (max(line.find("local."), line.find("var.")) for line in self.lines)
        self.places = [(line, column + 6) for line, column in enumerate(columns) if column > 0]
        self.places = [(line, column) for line, column in self.places if "#" not in self.lines[line]]

    def place(self) -> tuple[int, int]:
        return self.places[self.edits * 7 % len(self.places)]

    def hover(self) -> object:
        return self.client.ask_at("hover", self.file, *self.place())

    def hints(self) -> object:
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": len(self.lines), "character": 0}}
        return self.client.ask_at("inlayHint", self.file, range=whole)

    def lenses(self) -> object:
        return self.client.ask_at("codeLens", self.file)

    def actions(self) -> object:
        line, character = self.place()
        cursor = {"line": line, "character": character}
        context: Message = {"diagnostics": [], "triggerKind": 2}
        return self.client.ask_at("codeAction", self.file, range={"start": cursor, "end": cursor}, context=context)

    def after_edits(self, ask: Callable[[], object], line: int, text: str) -> list[float]:
        """The times from an edit of `line`, with a new number for `#`, to the answer."""

        def edit_and_ask() -> None:
            self.client.replace_line(self.file, line, text.replace("#", str(self.edits)))
            if not ask():
                raise RuntimeError(f"{ask.__name__} gave nothing in {self.file}")

        samples = []
        for _ in range(EDITS):
            self.edits += 1
            samples.append(milliseconds(edit_and_ask))
            time.sleep(PAUSE_SECONDS)
        return samples


def committed(folder: Path, copy: Path) -> Path:
    """A copy with one commit, as the lenses and the preview compare with the last commit."""
    shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "*.png"))
    for words in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm ."):
        subprocess.run(["git", *words.split()], cwd=copy, check=True, capture_output=True)
    return copy


def heavy_module(table: Table, name: str, folder: Path, file: Path, start_of_line: str) -> None:
    """The second kind of edit is of the line with `start_of_line`, which most of the module's instances rest on."""
    asker = Asker(folder, file)
    line = next(number for number, text in enumerate(asker.lines) if text.startswith(start_of_line))
    head, value = asker.lines[line].split("=", 1)
    edits = {"an output": (1, "  value = #"), "what most rests on": (line, f'{head}= "${{{value.strip()}}}#"')}
    for what, edit in edits.items():
        asks = (asker.hover, asker.hints, asker.lenses, asker.actions)
        times = {ask.__name__: statistics.median(asker.after_edits(ask, *edit)) for ask in asks}
        each = ", ".join(f"{ask} {took:.0f}" for ask, took in times.items())
        table.add(f"{name}, after an edit of {what}: the slowest of {each}", max(times.values()), 20)
    row(f"{name}: the server's peak memory", f"{asker.client.megabytes('VmHWM'):.0f} MB")
    asker.client.close()


def open_preview(table: Table, vpc: Path, scratch: Path) -> None:
    """The root has as many calls of terraform-aws-vpc as it takes to have enough instances."""
    folder = scratch / "preview"
    (folder / "vpc").mkdir(parents=True)
    for file in vpc.glob("*.tf"):
        shutil.copy(file, folder / "vpc")
    call = """module "vpc" {
  source = "./vpc"
  count  = 22

  name            = "network-${count.index}"
  cidr            = "10.${count.index}.0.0/16"
  azs             = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
  private_subnets = [for n in range(3) : "10.${count.index}.${n}.0/24"]
  public_subnets  = [for n in range(3) : "10.${count.index}.${n + 10}.0/24"]

  enable_nat_gateway = true
  single_nat_gateway = true
}
"""
    (folder / "main.tf").write_text(call)
    folder = committed(folder, scratch / "previewed")
    asker = Asker(folder, folder / "main.tf")
    question = {"uri": folder.as_uri(), "since": "HEAD"}

    def run(name: str, **more: str) -> Message:
        answer: Message = asker.client.request(
            "workspace/executeCommand", {"command": name, "arguments": [question | more]}
        )
        return answer

    count = len(run("tfsight.preview", format="json")["resource_changes"])
    if count < INSTANCES:
        raise RuntimeError(f"the previewed root has only {count} instances")
    line = next(number for number, text in enumerate(asker.lines) if text.startswith("  name "))
    edit = '  name = count.index == 0 ? "network#" : "network-${count.index}"'
    samples = asker.after_edits(lambda: run("tfsight.previewReport"), line, edit)
    table.add(f"The open preview after an edit, in a root with {count} instances", statistics.median(samples), 10)
    asker.client.close()


def keystroke(folder: Path, file: Path) -> float:
    typist = Typist(folder, file)
    took = p95(typist.keystrokes("var.cidr#", "`var.cidr#` is not declared"))
    typist.client.close()
    return took


def estate(table: Table, checkout: Path, scratch: Path) -> None:
    one, ten = scratch / "one", scratch / "ten"
    for copy in (one / "0", *(ten / str(index) for index in range(10))):
        shutil.copytree(checkout, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "*.png"))
    os.sync()
    check, peak = command(one, TFSIGHT, "check")
    table.add("`check` of modernisation-platform, in all its environments", check, 1)
    row("Its peak memory (goal 200 MB)", f"{peak:.0f} MB")
    check_of_ten, peak = command(ten, TFSIGHT, "check", runs=3)
    row("`check` of ten copies of it (goal 12 times)", f"{check_of_ten / check:.1f} times, and {peak:.0f} MB")
    file = "0/terraform/environments/core-vpc/vpc.tf"
    times = f"{keystroke(one, one / file):.1f} ms, {keystroke(ten, ten / file):.1f} ms"
    row("Keystroke in one copy and among ten, p95 (goal: no slower)", times)


def measure(vpc: Path, fabric: Path, caf: Path, checkout: Path, scratch: Path) -> None:
    table = Table(vpc)
    table.add("Keystroke to diagnostics in terraform-aws-vpc, p95", keystroke(vpc, vpc / "main.tf"), 150)
    caf, fabric = committed(caf, scratch / "caf"), committed(fabric, scratch / "fabric")
    heavy_module(table, "caf-enterprise-scale", caf, caf / "main.tf", "  default_location ")
    heavy_module(table, "fabric's `modules/project`", fabric, fabric / "modules/project/main.tf", "  prefix ")
    open_preview(table, vpc, scratch)
    estate(table, checkout, scratch)

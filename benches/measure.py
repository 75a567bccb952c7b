"""What the benchmarks share: the programs, timing them, and a typist."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from client import Client

TOOLS = Path(os.environ["TF_TOOLS"])
TFSIGHT = Path(os.environ.get("TFSIGHT", "target/dist/tfsight")).resolve()
KEYSTROKES = 100


def row(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20)[-1]


def command(folder: Path, *words: str | Path, runs: int = 5, megabytes: int = 0) -> tuple[float, float]:
    """The median time in milliseconds, and the peak memory in megabytes."""
    times, peak = [], 0.0
    capped = ("prlimit", f"--as={megabytes << 20}", *words) if megabytes else words
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(capped, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append((time.perf_counter() - start) * 1000)
        peak = max(peak, usage.ru_maxrss / 1024)
        if os.waitstatus_to_exitcode(status) not in ((0, 1) if words[0] == TFSIGHT else (0, 2, 3)):
            raise RuntimeError(f"{words} failed in {folder}")
    return statistics.median(times), peak


class Typist:
    """Has a file open with a block added at its top, whose one argument it retypes."""

    def __init__(self, folder: Path, file: Path) -> None:
        self.file = file
        text = 'output "typed" {\n  value = 0\n}\n' + file.read_text()
        self.lines = text.splitlines()
        self.client = Client(TFSIGHT, folder)
        self.client.open(file, text)
        self.client.wait_until_indexed()

    def type(self, value: str, words: str) -> None:
        self.client.replace_line(self.file, 1, f"  value = {value}")
        self.client.wait_for_diagnostic(self.file, words)

    def keystrokes(self, value: str, words: str, pause: float = 0.05) -> list[float]:
        """Each edit has a new number for `#`, and ends with the diagnostic that names that number."""
        samples = []
        for number in map(str, range(100, 100 + KEYSTROKES)):
            samples.append(milliseconds(self.type, value.replace("#", number), words.replace("#", number)))
            time.sleep(pause)
        return samples

    def complete(self, number: int) -> None:
        self.client.replace_line(self.file, 1, f"  value = {number % 10} + var.")
        if "public_subnets" not in json.dumps(self.client.ask_at("completion", self.file, 1, 18)):
            raise RuntimeError("completion lacks the module's variables")

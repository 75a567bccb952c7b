"""Runs the tfsight that $TFSIGHT names."""

import json
import os
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import Any

TFSIGHT = Path(os.environ.get("TFSIGHT", "target/release/tfsight")).resolve()


def load(text: str) -> Any:
    return json.loads(text, parse_float=Decimal)


def tfsight(folder: Path, *args: str, stdin: str = "") -> Any:
    command = [str(TFSIGHT), *args, "--format", "json"]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise RuntimeError(f"tfsight {' '.join(args)} failed: {done.stderr}")
    return load(done.stdout)

"""Lays files out in a folder, and commits them."""

import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

Files = dict[str, str]
GIT_SETTINGS = ["user.name=t", "user.email=t@example.com", "init.defaultBranch=main", "commit.gpgsign=false"]


def write_files(folder: Path, files: Files) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def path_of(uri: str) -> Path:
    return Path(unquote(urlsplit(uri).path))


def git(folder: Path, *args: str) -> str:
    settings = [word for setting in GIT_SETTINGS for word in ("-c", setting)]
    return subprocess.run(["git", *settings, *args], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder: Path) -> None:
    """Makes the folder a repository if it is none yet. Ignored files are committed too."""
    git(folder, "init")
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "--message=.")

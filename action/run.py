"""The GitHub Action: annotates a change's new findings, and keeps one comment with its plan.

Whoever opens a pull request writes what tfsight prints, so none of it reaches a shell, and none reaches the log
unescaped, where a line that starts with `::` is a command.
"""

import hashlib
import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE_SIZE = 100
TIMEOUT_SECONDS = 30
WRONG_CALL = 2


def setting(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "")


def is_on(name: str) -> bool:
    value = setting(name).lower()
    if value not in ("true", "false"):
        raise Failure(f"the input {name.lower().replace('_', '-')} has to be true or false")
    return value == "true"


def log(level: str, text: str) -> None:
    escaped = text.strip().replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=tfsight::{escaped}", flush=True)


class Failure(Exception):
    """tfsight could not do its work at all."""


def tfsight(*arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    command = [setting("PROGRAM"), *arguments, "--", setting("PATH")]
    try:
        ran = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", env=environment)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if ran.returncode not in (0, 1):
        raise Failure(ran.stderr.removeprefix("error: "))
    return ran


def revision_of(event: dict[str, Any]) -> str:
    if setting("SINCE"):
        return setting("SINCE")
    if "pull_request" in event:
        return f"origin/{event['pull_request']['base']['ref']}..."
    if "merge_group" in event:
        return str(event["merge_group"]["base_sha"])
    # The first push of a branch has only zeros here.
    if event.get("before", "").strip("0"):
        return str(event["before"])
    raise Failure("this event has no revision to compare with; set the input `since`")


class Comments:
    """The comments of one pull request."""

    def __init__(self, number: int) -> None:
        self.api = os.environ["GITHUB_API_URL"]
        self.issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        self.number = number
        # Each folder that a workflow checks has a comment of its own.
        self.marker = f"<!-- tfsight {hashlib.sha256(setting('PATH').encode()).hexdigest()[:12]} -->\n"

    def ask(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = urllib.request.Request(self.api + path, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {setting('TOKEN')}")
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return json.load(response)

    def all(self) -> Iterator[dict[str, Any]]:
        for page in range(1, sys.maxsize):
            comments = self.ask("GET", f"{self.issues}/{self.number}/comments?per_page={PAGE_SIZE}&page={page}")
            yield from comments
            if len(comments) < PAGE_SIZE:
                return

    def is_ours(self, comment: dict[str, Any]) -> bool:
        """Anyone can write the marker, so the author counts too."""
        author = comment["user"]
        if not author or not comment["body"].startswith(self.marker):
            return False
        try:
            return bool(author["login"] == self.ask("GET", "/user")["login"])
        except urllib.error.HTTPError:
            # The token of a workflow or of an app is no user's.
            return bool(author["type"] == "Bot")

    def keep(self, text: str, is_worth_a_comment: bool) -> None:
        """An earlier comment is always brought up to date."""
        body = {"body": self.marker + text}
        earlier = next(filter(self.is_ours, self.all()), None)
        if earlier and earlier["body"] != body["body"]:
            self.ask("PATCH", f"{self.issues}/comments/{earlier['id']}", body)
        elif not earlier and is_worth_a_comment:
            self.ask("POST", f"{self.issues}/{self.number}/comments", body)


def publish(event: dict[str, Any], text: str, is_worth_a_comment: bool) -> None:
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(text)
    if "pull_request" not in event or setting("COMMENT").lower() == "false":
        return
    try:
        Comments(event["pull_request"]["number"]).keep(text, is_worth_a_comment)
    except OSError as error:
        advice = "That takes `pull-requests: write`, which a fork's pull request does not get."
        log("warning", f"cannot post the comment: {error}. {advice} The plan is in the job's summary.")


def review(event: dict[str, Any]) -> int:
    since = f"--since={revision_of(event)}"
    if is_on("FETCH") and (fetched := tfsight("fetch", "--only=modules", since)).returncode:
        log("warning", fetched.stderr)
    checked = tfsight("check", since, f"--min-severity={setting('MIN_SEVERITY')}", "--format=github")
    print(checked.stdout, end="", flush=True)
    flags = ["--fail-on-destroy"] if is_on("FAIL_ON_DESTROY") else []
    previewed = tfsight("preview", "--all", since, "--format=markdown", *flags)
    if previewed.returncode:
        log("error", previewed.stderr.replace("error: ", ""))

    text = previewed.stdout
    findings = checked.stdout.count("\n")
    if findings:
        text += f"\n**{findings} new finding{'s' * (findings != 1)}**, in the job's annotations.\n"
    publish(event, text, text.strip() != "**No root is affected.**")
    return max(checked.returncode, previewed.returncode)


def main() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text(encoding="utf-8"))
    try:
        return review(event)
    except Failure as failure:
        log("error", str(failure))
        publish(event, "**There is no plan for the latest commit.** The job's log says why.\n", False)
        return WRONG_CALL


if __name__ == "__main__":
    sys.exit(main())

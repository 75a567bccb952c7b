"""Runs the Action's script on a real repository, against a stand-in for GitHub on loopback."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

HERE = Path(__file__).parent
BOT = {"login": "github-actions[bot]", "type": "Bot"}
PERSON = {"login": "author", "type": "User"}
BUCKET = 'resource "aws_s3_bucket" "logs" { bucket = "logs" }\n'
OLD_MISTAKE = 'output "old" { value = lookup({ a = 1 }, "b") }\n'


class GitHub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def handle_any(self):
        server, url = self.server, urlsplit(self.path)
        if self.headers["Authorization"] != "Bearer t0ken":
            return self.answer(401, {})
        if url.path == "/user":
            return self.answer(403, {}) if server.user is BOT else self.answer(200, server.user)
        if (self.command, url.path) == ("GET", "/repos/o/r/issues/7/comments"):
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            return self.answer(200, server.comments[size * (page - 1) : size * page])
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if server.is_read_only or len(body) > 65536:
            return self.answer(403 if server.is_read_only else 422, {})
        server.writes += 1
        if (self.command, url.path) == ("POST", "/repos/o/r/issues/7/comments"):
            server.comments.append({"id": len(server.comments), "user": server.user, "body": body})
            return self.answer(201, {})
        assert self.command == "PATCH"
        server.comments[int(url.path.removeprefix("/repos/o/r/issues/comments/"))]["body"] = body
        return self.answer(200, {})

    do_GET = do_POST = do_PATCH = handle_any


class Action(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="the action ")))
        self.github = self.enterContext(HTTPServer(("127.0.0.1", 0), GitHub))
        vars(self.github).update(comments=[], writes=0, is_read_only=False, user=BOT)
        threading.Thread(target=self.github.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.github.shutdown)
        self.repository = self.scratch / "repository"
        self.repository.mkdir()
        self.git("init", "-q")
        self.commit({"db/main.tf": BUCKET, "legacy/main.tf": OLD_MISTAKE})
        self.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def git(self, *arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=self.repository, check=True)

    def commit(self, files):
        for name, text in files.items():
            (self.repository / name).parent.mkdir(exist_ok=True)
            (self.repository / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "-q", "--message=.")

    def run_action(self, event=None, **given):
        """The inputs have the defaults and the names in the environment that action.yml gives them."""
        text = (HERE.parent / "action.yml").read_text()
        inputs = dict(re.findall(r'^  ([\w-]+):\n.*\n    default: "?(.*?)"?$', text, re.M))
        inputs |= {"token": "t0ken", "program": os.environ["TFSIGHT"]}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        passed = re.findall(r"(INPUT_\w+): \$\{\{ inputs\.([\w-]+)", text)
        event = event or {"pull_request": {"number": 7, "base": {"ref": "main"}}}
        (self.scratch / "event.json").write_text(json.dumps(event))
        environment = {variable: inputs[name] for variable, name in passed} | {
            "GITHUB_API_URL": f"http://127.0.0.1:{self.github.server_port}",
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_EVENT_PATH": str(self.scratch / "event.json"),
            "GITHUB_STEP_SUMMARY": str(self.scratch / "summary.md"),
            "XDG_CACHE_HOME": str(self.scratch / "cache"),
        }
        command = [sys.executable, "-I", HERE / "run.py"]
        ran = subprocess.run(command, cwd=self.repository, env=environment, capture_output=True, text=True)
        self.assertEqual(ran.stderr, "")
        return ran

    def comment(self):
        [ours] = [comment for comment in self.github.comments if comment["user"] is self.github.user]
        return ours["body"]

    def test_one_comment_follows_the_branch(self):
        self.commit({"db/main.tf": "locals {}\n"})
        self.assertEqual(self.run_action().returncode, 0)
        self.assertIn("<code>aws_s3_bucket.logs</code> <b>will be destroyed</b>", self.comment())
        self.assertEqual(self.run_action(fail_on_destroy="true").returncode, 1)
        self.assertEqual(self.github.writes, 1)
        self.commit({"db/main.tf": BUCKET})
        self.run_action()
        self.assertIn("No root is affected.", self.comment())

    def test_a_change_that_reaches_no_root_gets_no_comment(self):
        self.commit({"README.md": "Hello"})
        ran = self.run_action()
        self.assertEqual((ran.returncode, ran.stdout, self.github.comments), (0, "", []))

    def test_only_new_warnings_and_errors_are_annotated(self):
        self.commit({"db/more.tf": 'locals { unused = 1 }\noutput "new" { value = local.absent }\n'})
        ran = self.run_action()
        self.assertEqual(ran.returncode, 1)
        self.assertEqual(re.findall(r"^::(\w+) file=([^,]+)", ran.stdout, re.M), [("error", "db/more.tf")])
        self.assertIn("1 new finding**", self.comment())
        self.assertIn("::notice file=db/more.tf", self.run_action(min_severity="hint").stdout)

    def test_a_comment_of_somebody_else_is_left_alone_whatever_it_starts_with(self):
        self.commit({"db/main.tf": "locals {}\n"})
        for self.github.user in (BOT, {"login": "deployer", "type": "User"}):
            self.github.comments = []
            self.run_action()
            ours = self.github.comments[0]
            copies = [{"id": number, "user": PERSON, "body": ours["body"]} for number in range(150)]
            self.github.comments = [*copies, ours | {"id": 150, "body": ours["body"] + "old"}]
            self.run_action()
            self.assertEqual({comment["body"] for comment in self.github.comments}, {ours["body"]})
            self.assertEqual(len(self.github.comments), 151)

    def test_users_text_stays_text(self):
        text = r"```\n</details><img src=x> @team\n::add-mask::a\n$(touch ran)"
        self.commit(
            {
                "a|b\n::stop-commands::x/main.tf": f'resource "terraform_data" "a" {{ for_each = toset(["{text}"]) }}\n'
                f'output "o" {{ value = tonumber("{text}") }}\n'
            }
        )
        ran = self.run_action()
        self.assertEqual(set(re.findall(r"^\W*([\w-]+)", ran.stdout, re.M)), {"error"})
        outside_code = re.sub(r"(?ms)^(`{3,})diff$.*?^\1$", "", self.comment())
        self.assertEqual(set(re.findall(r"</?(\w+)", outside_code)), {"details", "summary", "code"})
        self.assertNotRegex(outside_code, r"@|a\|b")
        self.assertEqual(self.run_action(since="$(touch ran)", path="--help").returncode, 2)
        self.assertEqual(list(self.scratch.rglob("ran")), [])

    def test_a_huge_plan_fits_in_a_comment(self):
        block = 'resource "terraform_data" "r{0}" {{ input = [for n in range(20) : "${{n}} {0} {1}"] }}\n'
        self.commit({"db/more.tf": "".join(block.format(number, "é" * 50) for number in range(300))})
        self.run_action()
        self.assertIn("Plan: 300 to add.", self.comment())
        self.assertIn("left out", self.comment())

    def test_a_fork_gets_the_plan_in_the_summary(self):
        self.github.is_read_only = True
        self.commit({"db/main.tf": "locals {}\n"})
        ran = self.run_action()
        self.assertEqual(ran.returncode, 0)
        self.assertRegex(ran.stdout, "^::warning.*403.*pull-requests: write")
        self.assertIn("1 to destroy", (self.scratch / "summary.md").read_text())

    def test_a_push_is_compared_with_the_commit_before_it(self):
        self.commit({"db/main.tf": "locals {}\n"})
        self.assertEqual(self.run_action({"before": "HEAD~1"}, fail_on_destroy="true").returncode, 1)
        self.assertIn("set the input `since`", self.run_action({"before": "0" * 40}).stdout)
        self.assertEqual(self.github.comments, [])

    def test_a_shallow_clone_is_told_what_to_do_and_the_old_plan_is_withdrawn(self):
        self.commit({"db/main.tf": "locals {}\n"})
        self.run_action()
        self.git("clone", "-q", "--depth=1", self.repository.as_uri(), "../shallow")
        self.repository = self.scratch / "shallow"
        self.git("remote", "remove", "origin")
        ran = self.run_action()
        self.assertEqual(ran.returncode, 2)
        self.assertRegex(ran.stdout, "^::error.*fetch-depth: 0")
        self.assertIn("no plan for the latest commit", self.comment())


if __name__ == "__main__":
    unittest.main()

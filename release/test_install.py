"""Installs a release's Linux files as their users would, each in a clean folder, from a server on loopback.

RELEASE names the folder that `build.py` wrote. It needs pre-commit and code-server on the PATH.
"""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from platforms import PROJECT, VERSION

ARCHIVE = "tfsight-x86_64-unknown-linux-gnu.tar.gz"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Install(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.files = Path(shutil.copytree(os.environ["RELEASE"], self.scratch / f"download/v{VERSION}"))
        handler = functools.partial(Quiet, directory=self.scratch)
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.shutdown)
        self.releases = f"http://127.0.0.1:{server.server_port}"
        self.url = f"{self.releases}/download/v{VERSION}"
        self.succeed(sys.executable, PROJECT / "release/index.py", self.files, self.url)

    def attempt(self, *words, folder=None):
        environment = {**os.environ, "PRE_COMMIT_HOME": str(self.scratch / "pre-commit")}
        return subprocess.run(words, cwd=folder or self.scratch, env=environment, capture_output=True, text=True)

    def succeed(self, *words, folder=None):
        ran = self.attempt(*words, folder=folder)
        self.assertEqual(ran.returncode, 0, ran.stdout + ran.stderr)

    def assert_works(self, program):
        ran = self.attempt(program, "check", "--format=json", folder=PROJECT / "examples/estate")
        codes = [found["code"] for found in json.loads(ran.stdout)["diagnostics"]]
        self.assertEqual(codes, ["argument-limit", "dropped-attribute"])

    def test_the_archive(self):
        self.succeed("sha256sum", "--check", "SHA256SUMS", folder=self.files)
        self.succeed("tar", "-xzf", self.files / ARCHIVE)
        self.assert_works(self.scratch / "tfsight")

    def test_the_wheel(self):
        self.succeed(sys.executable, "-m", "venv", "venv")
        self.succeed("venv/bin/pip", "install", "--no-index", "--requirement", f"{self.url}/requirements.txt")
        self.assert_works(self.scratch / "venv/bin/tfsight")

    def test_the_extension(self):
        own = ["--user-data-dir=data", "--extensions-dir=extensions", "--config=config.yaml"]
        self.succeed("code-server", *own, "--install-extension", self.files / "tfsight-linux-x64.vsix")
        [program] = self.scratch.glob("extensions/*/dist/tfsight")
        self.assert_works(program)

    def test_the_hooks_that_the_manual_gives_for_pre_commit(self):
        page = (PROJECT / "docs/ci.md").read_text()
        config = page.split("## pre-commit")[1].split("```yaml\n")[1].split("```")[0]
        folder = Path(shutil.copytree(PROJECT / "examples/estate", self.scratch / "estate"))
        (folder / ".pre-commit-config.yaml").write_text(config.replace("RELEASE", self.url))
        self.succeed("git", "init", folder=folder)
        self.succeed("git", "add", ".", folder=folder)
        ran = self.attempt("pre-commit", "run", "--all-files", folder=folder)
        self.assertRegex(ran.stdout, r"(?s)tfsight fmt\.+Passed.*tfsight check\.+Failed.*dropped-attribute")

    def test_the_action_downloads_a_release_of_its_own_sources(self):
        self.succeed(PROJECT / "action/download", self.releases, self.scratch / "an action")
        self.assert_works(self.scratch / "an action/bin/tfsight")

    def test_the_action_refuses_other_sources_and_a_damaged_archive(self):
        for name, reason in ((ARCHIVE, "did NOT match"), ("SOURCES", "other sources")):
            (self.files / name).write_text("other")
            ran = self.attempt(PROJECT / "action/download", self.releases, self.scratch / "action")
            self.assertIn(reason, ran.stderr)
            self.assertEqual((ran.returncode, (self.scratch / "action").exists()), (1, False))


if __name__ == "__main__":
    unittest.main()

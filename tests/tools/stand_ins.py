"""A module registry, a provider registry, git repositories and archives, all on one loopback port."""

import base64
import hashlib
import io
import json
import os
import re
import subprocess
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from folders import Files, commit_all, git, write_files

PRIVATE_REGISTRY = "registry.example.test"
TOKEN = "s3cr3t-t0ken"
Response = tuple[int, dict[str, str], bytes]
NOT_FOUND: Response = (404, {}, b"")


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def as_json(value: Any) -> Response:
    return 200, {"Content-Type": "application/json"}, json.dumps(value).encode()


class StandIns:
    """A path that has `private` in it needs TOKEN. One that has `hang` in it is answered once `resume` is set."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.pages: dict[str, Response] = {}
        self.versions: dict[str, list[Any]] = {}
        self.downloads: Counter[str] = Counter()
        self.requests: list[str] = []
        self.hanging = threading.Event()
        self.resume = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), self.handler())
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self.resume.set()
        self.server.shutdown()
        self.server.server_close()

    def environment(self, token: str | None = TOKEN) -> dict[str, str]:
        """Makes Terraform, OpenTofu and git take these for the public registries and for GitHub."""
        settings = "disable_checkpoint = true\n"
        for host in ["registry.terraform.io", "registry.opentofu.org", PRIVATE_REGISTRY]:
            top = f"{self.url}/private" if host == PRIVATE_REGISTRY else self.url
            services = f'"modules.v1" = "{top}/modules/", "providers.v1" = "{top}/providers/"'
            settings += f'host "{host}" {{\n  services = {{ {services} }}\n}}\n'
        if token:
            settings += f'credentials "{PRIVATE_REGISTRY}" {{\n  token = "{token}"\n}}\n'
        redirect = f'[url "{self.url}/git/"]\n  insteadOf = https://github.com/\n'
        write_files(self.home, {"terraformrc": settings, "gitconfig": redirect})
        return {"TF_CLI_CONFIG_FILE": str(self.home / "terraformrc"), "GIT_CONFIG_GLOBAL": str(self.home / "gitconfig")}

    def add_archive(self, name: str, files: Files) -> str:
        self.pages[f"/files/{name}"] = 200, {}, zipped({path: text.encode() for path, text in files.items()})
        return f"{self.url}/files/{name}"

    def add_module(self, address: str, version: str, files: Files, subdirectory: str = "") -> None:
        """The registry says that the module is in `subdirectory` of its archive."""
        name = address.removeprefix(f"{PRIVATE_REGISTRY}/")
        top = f"/modules/{name}" if name == address else f"/private/modules/{name}"
        location = self.add_archive(f"{name}/{version}.zip", files) + (f"//{subdirectory}" if subdirectory else "")
        self.versions.setdefault(top, []).append({"version": version})
        self.pages[f"{top}/versions"] = as_json({"modules": [{"versions": self.versions[top]}]})
        self.pages[f"{top}/{version}/download"] = 204, {"X-Terraform-Get": location}, b""

    def add_provider(self, address: str, version: str, program: bytes) -> None:
        stem = f"terraform-provider-{address.split('/')[1]}"
        filename = f"{stem}_{version}_linux_amd64.zip"
        archive = zipped({f"{stem}_v{version}": program})
        digest = hashlib.sha256(archive).hexdigest()
        sums = f"{digest}  {filename}\n".encode()
        place = f"/files/{address}/{version}"
        self.pages[f"{place}.zip"] = 200, {}, archive
        self.pages[f"{place}.sums"] = 200, {}, sums
        self.pages[f"{place}.sig"] = 200, {}, self.gpg("--detach-sign", text=sums)
        platform = {"os": "linux", "arch": "amd64"}
        top = f"/providers/{address}"
        self.versions.setdefault(top, []).append({"version": version, "protocols": ["5.0"], "platforms": [platform]})
        self.pages[f"{top}/versions"] = as_json({"versions": self.versions[top]})
        self.pages[f"{top}/{version}/download/linux/amd64"] = as_json(
            platform
            | {
                "protocols": ["5.0"],
                "filename": filename,
                "shasum": digest,
                "download_url": f"{self.url}{place}.zip",
                "shasums_url": f"{self.url}{place}.sums",
                "shasums_signature_url": f"{self.url}{place}.sig",
                "signing_keys": {"gpg_public_keys": [{"ascii_armor": self.gpg("--armor", "--export").decode()}]},
            }
        )

    def gpg(self, *args: str, text: bytes = b"") -> bytes:
        """Terraform takes a provider from a registry only with a signature."""
        keys = self.home / "gpg"
        command = ["gpg", "--homedir", str(keys), "--batch", "--passphrase", ""]
        if not keys.exists():
            keys.mkdir(mode=0o700)
            subprocess.run([*command, "--quick-gen-key", "t@example.com", "rsa2048"], check=True, capture_output=True)
        output = subprocess.run([*command, *args], input=text, check=True, capture_output=True).stdout
        subprocess.run(["gpgconf", "--homedir", str(keys), "--kill", "gpg-agent"], check=True)
        return output

    def commit(self, name: str, files: Files, tag: str | None = None) -> str:
        """Commits to the repository `name`, which ends in `.git`. Gives its URL."""
        folder = write_files(self.home / "git" / name, files)
        commit_all(folder)
        git(folder, "config", "uploadpack.allowFilter", "true")
        if tag:
            git(folder, "tag", tag)
        return f"{self.url}/git/{name}"

    def serve_git(self, request: BaseHTTPRequestHandler) -> Response:
        url = urlsplit(request.path)
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.home),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": request.command,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        }
        answer = subprocess.run(["git", "http-backend"], input=body, env=environment, capture_output=True, check=False)
        head, _, content = answer.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        if b"packfile" in content[:4096]:
            self.downloads[re.sub(r"^/git/|/git-upload-pack$", "", url.path)] += 1
        return int(headers.pop("Status", "200")[:3]), headers, content

    def answer(self, request: BaseHTTPRequestHandler) -> Response:
        path = urlsplit(request.path).path
        self.requests.append(path)
        accepted = [f"Bearer {TOKEN}", "Basic " + base64.b64encode(f"robot:{TOKEN}".encode()).decode()]
        if "private" in path and request.headers.get("Authorization") not in accepted:
            return 401, {"WWW-Authenticate": 'Basic realm="private"'}, b""
        if "hang" in path:
            self.hanging.set()
            self.resume.wait(120)
        if path.startswith("/git/"):
            return self.serve_git(request)
        if path in self.pages and path.endswith(".zip") and request.command == "GET":
            self.downloads[path.removeprefix("/files/").removesuffix(".zip")] += 1
        return self.pages.get(path, NOT_FOUND)

    def handler(self) -> type[BaseHTTPRequestHandler]:
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                status, headers, content = answer(self)
                try:
                    self.send_response(status)
                    for name, value in (headers | {"Content-Length": str(len(content))}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(b"" if self.command == "HEAD" else content)
                except ConnectionError:
                    pass  # A test has killed the client.

            do_HEAD = do_POST = do_GET

            def log_message(self, format: str, *args: Any) -> None:
                pass

        return Handler

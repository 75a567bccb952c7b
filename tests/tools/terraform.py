"""Runs Terraform with the providers of $TF_TOOLS."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from program import load

TOOLS = Path(os.environ["TF_TOOLS"])
PROVIDERS = TOOLS / "plugins" / "registry.terraform.io" / "hashicorp"


class Refuse(BaseHTTPRequestHandler):
    """A proxy that makes providers give up on their clouds at once."""

    def do_CONNECT(self) -> None:
        self.send_error(403)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def provider_program(name: str) -> Path:
    return max(PROVIDERS.glob(f"{name}/*/*/terraform-provider-*"))


class Terraform:
    """Needs no `init`, and sees none of the caller's credentials."""

    def __init__(self, home: Path) -> None:
        names = [folder.name for folder in PROVIDERS.iterdir()]
        overrides = "".join(f'"hashicorp/{name}" = "{provider_program(name).parent}"\n' for name in names)
        settings = home / "terraformrc"
        settings.write_text(
            f"disable_checkpoint = true\nprovider_installation {{\ndev_overrides {{\n{overrides}}}\n}}\n"
        )
        proxy = ThreadingHTTPServer(("127.0.0.1", 0), Refuse)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        self.environment = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "TF_CLI_CONFIG_FILE": str(settings),
            "HTTPS_PROXY": f"http://127.0.0.1:{proxy.server_port}",
            "AWS_EC2_METADATA_DISABLED": "true",
            "GOGC": "400",
        }

    def run(self, folder: Path, *args: str, check: bool = True) -> str:
        command = [str(TOOLS / "bin" / "terraform"), *args]
        done = subprocess.run(command, cwd=folder, env=self.environment, capture_output=True, text=True, check=False)
        if check and done.returncode:
            raise RuntimeError(f"terraform {' '.join(args)} failed in {folder}:\n{done.stderr or done.stdout}")
        return done.stdout

    def plan(self, folder: Path) -> tuple[Any, str]:
        """The plan as JSON and as text."""
        self.run(folder, "get")
        text = self.run(folder, "plan", "-input=false", "-refresh=false", "-out=.plan")
        return self.show(folder, ".plan"), text

    def show(self, folder: Path, file: str) -> Any:
        return load(self.run(folder, "show", "-json", file))

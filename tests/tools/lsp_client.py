"""A client for `tfsight serve` that counts columns in UTF-8 bytes."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROGRAM = str(Path(os.environ.get("TFSIGHT", "target/release/tfsight")).resolve())


class Client:
    def __init__(self, folder: Path) -> None:
        self.server = subprocess.Popen([PROGRAM, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.counter = 0
        self.opened: set[Path] = set()
        # Pulled diagnostics are worked out for the very text that was last sent.
        capabilities = {"general": {"positionEncodings": ["utf-8"]}, "textDocument": {"diagnostic": {}}}
        self.request("initialize", {"capabilities": capabilities, "rootUri": folder.as_uri()})
        self.send({"method": "initialized", "params": {}})
        self.request("workspace/symbol", {"query": "waits for the module graph"})

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def request(self, method: str, params: Any) -> Any:
        assert self.server.stdout
        self.counter += 1
        self.send({"id": self.counter, "method": method, "params": params})
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if "method" not in message:
                if "error" in message:
                    raise RuntimeError(f"{method}: {message['error']['message']}")
                return message["result"]
            if "id" in message:
                self.send({"id": message["id"], "result": None})

    def ask(self, method: str, path: Path, line: int = 0, column: int = 0, **more: Any) -> Any:
        position = {"line": line, "character": column}
        params = {"textDocument": {"uri": path.as_uri()}, "position": position, **more}
        return self.request(f"textDocument/{method}", params)

    def set_text(self, path: Path, text: bytes) -> None:
        self.counter += 1
        document = {"uri": path.as_uri(), "version": self.counter}
        if path in self.opened:
            params = {"textDocument": document, "contentChanges": [{"text": text.decode()}]}
            self.send({"method": "textDocument/didChange", "params": params})
        else:
            self.opened.add(path)
            params = {"textDocument": document | {"languageId": "terraform", "text": text.decode()}}
            self.send({"method": "textDocument/didOpen", "params": params})

    def close_all(self) -> None:
        while self.opened:
            document = {"uri": self.opened.pop().as_uri()}
            self.send({"method": "textDocument/didClose", "params": {"textDocument": document}})

    def stop(self) -> None:
        self.server.communicate()

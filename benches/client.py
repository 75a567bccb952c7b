"""A language client, just large enough to time and to test a server through the real protocol.

`tests/tools/lsp_client.py` is a link to this file.
"""

import json
import os
import queue
import re
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

Message = dict[str, Any]
PATIENCE_SECONDS = 120
# Diagnostics are pushed, as to most editors.
EDITOR: Message = {"window": {"workDoneProgress": True}}
# Columns count bytes, and diagnostics are pulled, so they are for the very text that was last sent.
EXACT: Message = {
    **EDITOR,
    "general": {"positionEncodings": ["utf-8"]},
    "textDocument": {"diagnostic": {}, "codeAction": {"codeActionLiteralSupport": {}}},
}


class Client:
    def __init__(self, program: Path, folder: Path, capabilities: Message = EDITOR) -> None:
        self.process = subprocess.Popen([program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.pipe: IO[bytes] = self.process.stdin
        self.inbox: queue.Queue[Message] = queue.Queue()
        self.counter = 0
        self.is_indexed = False
        self.opened: set[Path] = set()
        self.listener = threading.Thread(target=self.listen, args=[self.process.stdout], daemon=True)
        self.listener.start()
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": capabilities})
        self.notify("initialized", {})

    def listen(self, output: IO[bytes]) -> None:
        while header := output.readline():
            output.readline()
            self.inbox.put(json.loads(output.read(int(header.split(b":")[1]))))
        output.close()

    def send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.pipe.flush()

    def notify(self, method: str, params: Message) -> None:
        self.send({"method": method, "params": params})

    def answer(self, request: Message) -> Message | None:
        """The result of a request that the server makes."""
        return None

    def wait(self, is_wanted: Callable[[Message], bool]) -> Message:
        while True:
            message = self.inbox.get(timeout=PATIENCE_SECONDS)
            if "method" in message and "id" in message:
                self.send({"id": message["id"], "result": self.answer(message)})
            self.is_indexed |= message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end"
            if is_wanted(message):
                return message

    def wait_until_indexed(self) -> None:
        if not self.is_indexed:
            self.wait(lambda _: self.is_indexed)

    def wait_for_diagnostic(self, file: Path, words: str) -> None:
        def has_it(message: Message) -> bool:
            if message.get("method") != "textDocument/publishDiagnostics" or message["params"]["uri"] != file.as_uri():
                return False
            return any(words in found["message"] for found in message["params"]["diagnostics"])

        self.wait(has_it)

    def request(self, method: str, params: Message) -> Any:
        self.counter += 1
        self.send({"id": self.counter, "method": method, "params": params})
        answer = self.wait(lambda message: "method" not in message and message["id"] == self.counter)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']['message']}")
        return answer["result"]

    def ask_at(self, method: str, file: Path, line: int = 0, character: int = 0, **more: Any) -> Any:
        place = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line, "character": character}}
        return self.request(f"textDocument/{method}", place | more)

    def open(self, file: Path, text: str) -> None:
        self.opened.add(file)
        document = {"uri": file.as_uri(), "languageId": "terraform", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def replace_line(self, file: Path, line: int, text: str) -> None:
        self.counter += 1
        whole = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
        document = {"uri": file.as_uri(), "version": self.counter}
        changes = [{"range": whole, "text": text + "\n"}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close_documents(self) -> None:
        while self.opened:
            self.notify("textDocument/didClose", {"textDocument": {"uri": self.opened.pop().as_uri()}})

    def megabytes(self, field: str) -> float:
        """`VmHWM` is the peak, and `VmRSS` what is resident now."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def cpu_milliseconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        self.pipe.close()
        self.process.wait()
        self.listener.join()


def edited(text: bytes, edits: list[Message]) -> str:
    """The text after edits whose columns count bytes."""
    starts = [0, *(found.end() for found in re.finditer(b"\n", text))]

    def span(edit: Message) -> list[int]:
        return [starts[at["line"]] + at["character"] for at in (edit["range"]["start"], edit["range"]["end"])]

    for edit in reversed(sorted(edits, key=span)):
        start, end = span(edit)
        text = text[:start] + edit["newText"].encode() + text[end:]
    return text.decode()

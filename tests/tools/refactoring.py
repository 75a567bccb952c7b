"""Chooses a refactor in the language server, and saves its edits as an editor would."""

from pathlib import Path

from folders import path_of
from lsp_client import EXACT, Client, Message, edited
from program import TFSIGHT

CAPABILITIES = EXACT | {
    "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]}}
}


class Editor(Client):
    def __init__(self, folder: Path) -> None:
        super().__init__(TFSIGHT, folder, CAPABILITIES)

    def answer(self, request: Message) -> Message | None:
        if request["method"] != "workspace/applyEdit":
            return None
        for change in request["params"]["edit"]["documentChanges"]:
            if change.get("kind") == "create":
                path_of(change["uri"]).parent.mkdir(parents=True, exist_ok=True)
                path_of(change["uri"]).touch(exist_ok=False)
            else:
                file = path_of(change["textDocument"]["uri"])
                file.write_bytes(edited(file.read_bytes(), change["edits"]).encode())
        return {"applied": True}

    def refactor(self, title: str, file: Path, start: int, end: int) -> Message:
        """Selects the bytes from `start` to `end`. Gives `applied` and `message`."""
        text = file.read_bytes()

        def position(offset: int) -> Message:
            return {"line": text.count(b"\n", 0, offset), "character": offset - text.rfind(b"\n", 0, offset) - 1}

        self.request("workspace/symbol", {"query": "waits for the module graph"})
        selection = {"start": position(start), "end": position(end)}
        actions = self.ask_at("codeAction", file, range=selection, context={"diagnostics": [], "only": ["refactor"]})
        command = next(action["command"] for action in actions if action["title"].startswith(title))
        outcome: Message = self.request("workspace/executeCommand", command)
        return outcome


def refactor(folder: Path, title: str, file: Path, start: int, end: int) -> Message:
    editor = Editor(folder)
    try:
        return editor.refactor(title, file, start, end)
    finally:
        editor.close()

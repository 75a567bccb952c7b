"""Starts Consul, or moto in the place of AWS, on loopback. Each runs until its `ExitStack` is closed."""

import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack

from terraform import TOOLS

CONSUL = str(TOOLS / "bin" / "consul")
MOTO_PORT = 5000


def serve(stack: ExitStack, command: list[str], is_ready: Callable[[], bool]) -> None:
    server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    stack.callback(server.kill)
    for _ in range(300):
        if is_ready():
            return
        time.sleep(0.2)
    raise RuntimeError(f"{command[0]} did not start")


def consul_kv(*words: str) -> str:
    """Gives nothing if the command fails."""
    return subprocess.run([CONSUL, "kv", *words], capture_output=True, text=True, check=False).stdout.strip()


def serve_consul(stack: ExitStack) -> None:
    # Consul listens before it has a leader, without which it stores nothing.
    serve(stack, [CONSUL, "agent", "-dev", "-bind=127.0.0.1"], lambda: bool(consul_kv("put", "ready", "yes")))


def serve_moto(stack: ExitStack) -> None:
    def is_listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", MOTO_PORT)) == 0

    serve(stack, ["moto_server", "-H", "127.0.0.1", "-p", str(MOTO_PORT)], is_listening)

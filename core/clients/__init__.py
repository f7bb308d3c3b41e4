"""One package for each agent. Nothing outside this one knows which agent wrote a session."""

import codecs
from pathlib import Path

from inspector.core.clients.base import Client
from inspector.core.clients.claude_code import ClaudeCode
from inspector.core.errors import InspectorError
from inspector.core.jsonl import open_lines

CLIENTS: tuple[Client, ...] = (ClaudeCode(),)


def client_for(path: Path) -> Client:
    for client in CLIENTS:
        if client.recognises(path):
            return client
    with open_lines(path) as file:
        first = next((line for _, line in file.forward(0, 4096)), b"")
    if not first.removeprefix(codecs.BOM_UTF8):
        raise InspectorError(f"{path} is empty.")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InspectorError(f"{path} is saved as UTF-16; save it as UTF-8.")
    names = ", ".join(client.name for client in CLIENTS)
    raise InspectorError(f"{path} is not a session of a supported agent ({names}).")

"""One package for each agent. Nothing outside this one knows which agent wrote a session."""

import codecs
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from inspector.core.clients.base import Client
from inspector.core.clients.common.sample import Sample
from inspector.core.errors import InspectorError

# In the order in which they are asked; the most general is last.
PACKAGES = ("native", "claude_code", "codex", "pi", "gemini_cli", "opencode", "api_log")


def clients() -> Iterator[Client]:
    """Each is imported only when it is reached."""
    return (import_module(f"{__name__}.{package}").CLIENT for package in PACKAGES)


def client_for(path: Path) -> Client:
    sample = Sample(path)
    if sample.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InspectorError(f"{path} is saved as UTF-16; save it as UTF-8.")
    for client in clients():
        if client.recognises(sample):
            return client
    if path.is_dir():
        raise InspectorError(f"{path} is a folder, and holds no requests.")
    if not sample.start:
        raise InspectorError(f"{path} is empty.")
    if sample.start.startswith((b"{", b"[")) and not sample.records and sample.document is None:
        raise InspectorError(f"{path} is neither valid JSON nor JSON lines that end in LF or CRLF.")
    if not sample.start.startswith((b"{", b"[")):
        raise InspectorError(f"{path} is not a session: it does not start with JSON's {{ or [.")
    if isinstance(sample.document, list):
        raise InspectorError(f"{path} is a JSON list, but not of messages or requests.")
    names = ", ".join(client.name for client in clients())
    raise InspectorError(f"{path} is not a session of a supported kind ({names}).")

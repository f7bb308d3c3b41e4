"""The client's own log of its requests, kept from 2.1.300."""

import hashlib
from difflib import SequenceMatcher

from msgspec import Struct, field

from inspector.core.loose import count_at, text_at, texts_at, value_at
from inspector.core.model import Json
from inspector.core.text import compact_json
from inspector.core.wire.anthropic import as_blocks, block_text


class RequestLog(Struct, frozen=True):
    """Entries are only ever added, so a conversation can share it with the reader."""

    requests: dict[str, Json] = field(default_factory=dict)
    shapes: dict[str, Json] = field(default_factory=dict)
    blobs: dict[str, Json] = field(default_factory=dict)

    def add(self, record: Json) -> None:
        match record.get("type"):
            case "api-request":
                self.requests[text_at(record, "id")] = record
            case "api-request-shape" if isinstance(record.get("shape"), dict):
                self.shapes.setdefault(text_at(record, "shapeHash"), record["shape"])
            case "api-request-blob" if text_at(record, "message", "role"):
                message = record["message"]
                self.blobs[text_at(record, "hash")] = {"content": [], **message}

    def shape_of(self, request: str) -> Json | None:
        return self.shapes.get(text_at(self.requests.get(request), "shapeHash"))

    def parameters_of(self, request: str) -> Json:
        """Betas travel in a header."""
        found = value_at(self.requests.get(request), "params")
        return {k: v for k, v in found.items() if k != "betas"} if isinstance(found, dict) else {}

    def hashes_of(self, request: str) -> list[str] | None:
        """Each request is stored as a change to an earlier one."""
        steps: dict[str, tuple[int, list[str]]] = {}
        while request in self.requests and request not in steps:
            record = self.requests[request]
            keep = count_at(record, "keep")
            steps[request] = keep, texts_at(record, "tail")
            if keep == 0:
                hashes: list[str] = []
                for kept, tail in reversed(steps.values()):
                    hashes[kept:] = tail
                return hashes
            request = text_at(record, "base")
        return None

    def reconcile(self, request: str, messages: list[Json]) -> tuple[list[Json], int]:
        """`messages` with the framing that only the log holds, and how many the log confirms."""
        logged = self.hashes_of(request)
        if not logged:
            return messages, 0
        matcher = SequenceMatcher(None, list(map(_hash, messages)), logged, autojunk=False)
        result: list[Json] = []
        for tag, start, end, log_start, log_end in matcher.get_opcodes():
            ours = messages[start:end]
            if tag != "equal":
                ours = self._framed(ours, logged[log_start:log_end])
            result += ours
        known = set(logged)
        return result, sum(_hash(message) in known for message in result)

    def _framed(self, ours: list[Json], hashes: list[str]) -> list[Json]:
        result, waiting = [], ours[::-1]
        for blob in filter(None, map(self.blobs.get, hashes)):
            if waiting and _frames(blob, waiting[-1]):
                waiting.pop()
                result.append(blob)
            elif blob["role"] == "system" and not blob["content"] and not waiting:
                result.append(blob)  # it carries only the effort setting
        return result + waiting[::-1]


def _frames(logged: Json, ours: Json) -> bool:
    """Whether the logged message is ours with words around it, so that no edit is undone."""
    theirs, own = as_blocks(logged["content"]), as_blocks(ours["content"])
    return (logged["role"], len(theirs)) == (ours["role"], len(own)) and all(
        block_text(mine) in block_text(block) for block, mine in zip(theirs, own, strict=True)
    )


def _hash(message: Json) -> str:
    canonical = compact_json({**message, "content": as_blocks(message["content"])}, sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()

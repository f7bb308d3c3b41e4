"""The log's lines folded into its ordered map of messages."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.common.notes import MARK
from inspector.core.loose import list_at, text_at, texts_at, value_at
from inspector.core.model import Json
from inspector.core.wire.gemini import as_parts, read_part


class Stored(Struct, frozen=True, eq=False):
    message: Json
    made_at: int
    changed_at: int = 0  # when masking or collapse shortened it
    original: Json | None = None  # as it was before that


class History:
    def __init__(self) -> None:
        self.header: Json = {}
        self.messages: dict[str, Stored] = {}
        self.first_reply: list[Stored] = []  # the messages through the first that has usage
        self.is_early_log = False  # such versions rewrite history with `$set`
        self.model: str | None = None  # of the last call
        self._clock = 0

    def take(self, record: Json) -> None:
        self._clock += 1
        if "$rewindTo" in record:
            order, target = list(self.messages), text_at(record, "$rewindTo")
            self._remove(order[order.index(target) if target in order else 0 :])
        elif isinstance(patch := record.get("$patch"), dict):
            self._patch(patch)
        elif MARK in record and "id" not in record:
            self._take_fork(record.get("$set", record))
        elif isinstance(changes := record.get("$set"), dict):
            self.is_early_log |= "messages" in changes
            self._set(changes)
        elif "projectHash" in record:
            self._set(record)
        else:
            self._put(record, self.messages.get(text_at(record, "id")))

    def _take_fork(self, changes: Any) -> None:
        self.header |= {"sessionId": text_at(changes, "sessionId")}
        self.messages = as_forked(list_at(changes, "messages"), self.messages)
        if not self.first_reply:
            stored = list(self.messages.values())
            end = next((at for at, found in enumerate(stored) if found.message.get("tokens")), -1)
            self.first_reply = stored[: end + 1]

    def _set(self, changes: Json) -> None:
        self.header |= {key: value for key, value in changes.items() if key != "messages"}
        if "messages" in changes:
            before, self.messages = self.messages, {}
            for message in list_at(changes, "messages"):
                self._put(message, before.get(text_at(message, "id")))

    def _put(self, message: Any, known: Stored | None) -> None:
        if not (identity := text_at(message, "id")):
            return
        stored = Stored(message, self._clock) if known is None else replace(known, message=message)
        if known and message.get("type") == "user" and _size(message) < _size(known.message):
            stored = replace(
                stored, changed_at=self._clock, original=known.original or known.message
            )
        self.messages[identity] = stored
        if not self.first_reply and message.get("tokens"):
            self.first_reply = list(self.messages.values())

    def _remove(self, identities: list[str]) -> None:
        for identity in identities:
            self.messages.pop(identity, None)

    def _patch(self, patch: Json) -> None:
        for update in [patch, *list_at(patch, "updates")]:
            if known := self.messages.get(text_at(update, "id")):
                results = {
                    text_at(c, "id"): value_at(c, "result") for c in list_at(update, "toolCalls")
                }
                calls = [
                    {**call, "result": results[call["id"]]}
                    if text_at(call, "id") in results.keys() - {""}
                    else call
                    for call in list_at(known.message, "toolCalls")
                ]
                content = update.get("content", known.message.get("content"))
                self._put({**known.message, "content": content, "toolCalls": calls}, known)
        self._remove(texts_at(patch, "removeIds"))
        for identity in texts_at(patch, "orderIds"):
            if identity in self.messages:
                self.messages[identity] = self.messages.pop(identity)


def as_forked(messages: list[Any], before: dict[str, Stored]) -> dict[str, Stored]:
    """A fork adjusts the usage to its changes, so they do not make later calls out of date."""
    return {
        identity: replace(before.get(identity) or Stored(message, 0), message=message)
        for message in messages
        if (identity := text_at(message, "id"))
    }


def _size(message: Json) -> int:
    return sum(len(read_part(part).readable) for part in as_parts(message.get("content")))

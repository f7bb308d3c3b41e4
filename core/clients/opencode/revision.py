"""The messages that a plan changes or adds, still under the original's ids."""

from collections.abc import Iterator

from inspector.core.clients.common.notes import MARK, notes_in
from inspector.core.clients.common.revision import Change, Revision, noted, with_billed
from inspector.core.clients.opencode.entries import RESULTS, Model, sent_places
from inspector.core.clients.opencode.store import Stored, original_id
from inspector.core.loose import count_at, text_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.wire.parts import Texts, revised

# With `loaded`, the client would take a subfolder's AGENTS.md to be still in the context.
_COPIES_OF_A_RESULT = ("output", "preview", "display", "loaded")


class Messages:
    def __init__(
        self, revision: Revision, current: list[Stored], model: Model, lowered: dict[Change, Usage]
    ) -> None:
        self._current, self._model = current, model
        self._by_id = {original_id(stored.info): stored for stored in current}
        self.changed: dict[str, Stored] = {}
        for change in revision.kept:
            if change.is_made or change in lowered:
                self._change(change, lowered.get(change))
        self.cut = revision.kept[0].entry.id if revision.compaction else None  # they go before it
        self.inserted = list(self._compaction(revision))
        newest = max(current, key=_order, default=Stored({}, ()))
        self.appended = [
            self._prompt(newest, f"r{number:04}", [{"type": "text", "text": text}])
            for number, text in enumerate(revision.restored.values())
        ]

    def sent(self) -> list[Stored]:
        names = list(self._by_id)
        kept = names[names.index(self.cut) if self.cut else 0 :]
        changed = (self.changed.get(name) or self._by_id[name] for name in kept)
        return [*self.inserted, *changed, *self.appended]

    def _change(self, change: Change, usage: Usage | None) -> None:
        name = change.entry.id.removesuffix(RESULTS)
        stored = self.changed.get(name) or self._by_id[name]
        if name != change.entry.id:
            places = [at for at, part in enumerate(stored.parts) if part.get("type") == "tool"]
            texts = {places[at]: text for at, text in change.texts.items()}
            self.changed[name] = Stored(stored.info, tuple(revised(stored.parts, texts, _result)))
            return
        info = stored.info | {"tokens": _tokens(usage)} if usage else stored.info
        notes = with_billed(change) if usage else change.notes()
        self.changed[name] = Stored(noted(info, notes), tuple(self._parts(stored, change.texts)))

    def _parts(self, stored: Stored, texts: Texts) -> list[Json]:
        places = sent_places(stored, self._model)
        return revised(stored.parts, {places[at]: text for at, text in texts.items()}, _text)

    def _compaction(self, revision: Revision) -> Iterator[Stored]:
        """The client's own pair of messages, just before the first kept reply."""
        if revision.compaction is None or self.cut is None:
            return
        first = self._by_id[self.cut]
        earlier = (stored for stored in self._current if _order(stored) < _order(first))
        before = max(earlier, key=_order, default=first)
        asked = self._prompt(before, "c0000", [{"type": "compaction", "auto": False}])
        yield asked
        reply = {key: value for key, value in first.info.items() if key not in (MARK, "error")}
        reply |= {
            "parentID": asked.info["id"],
            "finish": "stop",
            "cost": 0,
            "tokens": _tokens(Usage(0)),
        }
        summary = reply | {"summary": True, "mode": "compaction", "agent": "compaction"}
        yield _new(
            before, "c0001", summary, [{"type": "text", "text": revision.compaction.summary}]
        )
        for number, change in enumerate(revision.carried, 2):
            stored, name = self._by_id[change.entry.id], f"c{number:04}"
            places = sent_places(stored, self._model)
            parts = [_copy(stored.parts[places[at]], change, at) for at in change.carried]
            is_reply = change.entry.message.role == "assistant"
            copy = (
                _new(before, name, reply, parts) if is_reply else self._prompt(before, name, parts)
            )
            yield Stored(noted(copy.info, change.notes_of_copy(change.carried)), copy.parts)

    def _prompt(self, after: Stored, name: str, parts: list[Json]) -> Stored:
        """With the agent and model of the latest prompt, which the client goes on with."""
        prompts = (stored for stored in self._current if stored.info.get("role") == "user")
        latest = max(prompts, key=_order, default=after).info
        model = dict(zip(("providerID", "modelID"), self._model, strict=True))
        info = {"role": "user", "agent": text_at(latest, "agent") or "build"}
        return _new(after, name, info | {"model": notes_in(latest, "model") | model}, parts)


def _order(stored: Stored) -> tuple[int, str]:
    return count_at(stored.info, "time", "created"), text_at(stored.info, "id")


def _new(after: Stored, name: str, info: Json, parts: list[Json]) -> Stored:
    """Its time and id sort it right after another message."""
    identity, created = original_id(after.info) + name, _order(after)[0]
    time = {"created": created} | ({"completed": created} if info["role"] == "assistant" else {})
    prefix = "prt" + identity.removeprefix("msg")
    numbered = (part | {"id": f"{prefix}p{at:04}"} for at, part in enumerate(parts))
    return Stored(info | {"id": identity, "time": time}, tuple(numbered))


def _tokens(usage: Usage) -> Json:
    own = {"total": usage.input + usage.output, "input": usage.input, "output": usage.output}
    return own | {"reasoning": 0, "cache": {"read": 0, "write": 0}}


def _text(part: Json, text: str) -> Json:
    return part | {"text": text} if part.get("type") == "text" else _text_only(part, text)


def _text_only(part: Json, text: str) -> Json:
    kept = {key: part[key] for key in ("id", "synthetic") if key in part}
    return kept | {"type": "text", "text": text}


def _copy(part: Json, change: Change, index: int) -> Json:
    is_media = part.get("type") == "file" and index not in change.texts
    return part if is_media else _text_only(part, change.text(index))


def _result(part: Json, text: str) -> Json:
    state = notes_in(part, "state")
    metadata = {
        k: v for k, v in notes_in(state, "metadata").items() if k not in _COPIES_OF_A_RESULT
    }
    start = count_at(state, "time", "start")
    time = {"start": start, "end": count_at(state, "time", "end") or start}
    own = {"input": value_at(state, "input"), "metadata": metadata, "time": time}
    if state.get("status") == "completed":
        own |= {"status": "completed", "title": text_at(state, "title"), "output": text}
    else:
        own |= {"status": "error", "error": text}
    return part | {"state": own}

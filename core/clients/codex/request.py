"""Items as the input of a request."""

import re
from collections.abc import Iterator, Sequence
from uuid import NAMESPACE_OID, UUID, uuid5

from inspector.core.clients.codex.meanings import LABELS
from inspector.core.clients.common.entries import Entry
from inspector.core.loose import list_at, text_at, texts_at
from inspector.core.model import Json
from inspector.core.wire import responses

_BASE = "model.base_instructions"
_ABORTED = UUID("90d38d3e-6a5b-4d52-bfe2-2f1e634bfac4")
_OUTPUT_PREFIXES = {"function_call": "fco", "custom_tool_call": "ctco"}
_PLANNING = re.compile(
    r"^## (?:Planning|`update_plan`)\n.*?(?=^#{1,2} |\Z)|^- If you create a checklist[^\n]*\n",
    re.M | re.S,
)


def labels_its_items(header: Json) -> bool:
    """Versions that do also send the base instructions as an item."""
    return "history_mode" in header


def base_instructions(header: Json, entries: Sequence[Entry]) -> list[Entry]:
    """From the header, unless they are among the items."""
    text = text_at(header, "base_instructions", "text") or text_at(header, "instructions")
    if not text or any(_BASE in texts_at(e.wire, LABELS, "content_item_kinds") for e in entries):
        return []
    item: Json = {"type": "message", "role": "developer"}
    if labels_its_items(header):  # they have no plan tool by default
        text = _PLANNING.sub("", text)
        identity = _uuid(_uuid(NAMESPACE_OID, text_at(header, "id")), text)
        item |= {"id": f"msg_{identity}", LABELS: {"content_item_kinds": [_BASE]}}
    item["content"] = [{"type": "input_text", "text": text}]
    return [Entry(_BASE, responses.read_message(item), wire=item)]


def render(header: Json, model: str | None, entries: Sequence[Entry], draft: str | None) -> Json:
    items = list(_with_outputs([entry.wire for entry in entries]))
    if draft is not None:
        content = [{"type": "input_text", "text": draft}]
        items.append(
            {
                "type": "message",
                "role": "user",
                "content": content,
                LABELS: {"content_item_kinds": ["user.text"]},
            }
        )
    body: Json = {"model": model}
    if not labels_its_items(header) and entries and entries[0].id == _BASE:
        body["instructions"] = items.pop(0)["content"][0]["text"]
    is_labelled = labels_its_items(header) and header.get("model_provider") == "openai"
    is_current = any(item.get("type") == "additional_tools" for item in items)
    return body | {responses.KEY: [_as_sent(item, is_labelled, is_current) for item in items]}


def _with_outputs(items: list[Json]) -> Iterator[Json]:
    answered = {text_at(i, "call_id") for i in items if text_at(i, "type").endswith("_output")}
    for item in items:
        yield item
        prefix, call = _OUTPUT_PREFIXES.get(text_at(item, "type")), text_at(item, "call_id")
        if prefix and call not in answered:
            own = text_at(item, "id")
            identity = {"id": f"{prefix}_{_uuid(_ABORTED, f'{prefix}:{own}')}"} if own else {}
            yield {
                "type": f"{item['type']}_output",
                **identity,
                "call_id": call,
                "output": "aborted",
            }


def _as_sent(item: Json, is_labelled: bool, is_current: bool) -> Json:
    sent = {key: value for key, value in item.items() if key != LABELS}
    labels = dict(item[LABELS]) if isinstance(item.get(LABELS), dict) else None
    if item.get("type") == "message" and not texts_at(labels, "content_item_kinds"):
        labels = {
            **(labels or {}),
            "content_item_kinds": ["unknown"] * len(list_at(item, "content")),
        }
    if is_labelled and labels is not None:
        sent[LABELS] = {
            k: v for k, v in labels.items() if is_current or k != "content_item_metadata"
        }
    for key in ("content", "output") if is_current else ():
        if parts := list_at(sent, key):
            sent[key] = [
                {k: v for k, v in part.items() if k != "detail"} if isinstance(part, dict) else part
                for part in parts
            ]
    return sent


def _uuid(space: UUID, name: str) -> UUID:
    return uuid5(space, name.encode(errors="replace").decode())

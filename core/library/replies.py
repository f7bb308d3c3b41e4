"""An SDK's response as a record. Neither SDK is imported."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from inspector.core.clients.native.records import Api, Figures, Reply, stamp
from inspector.core.clients.native.request import SHAPES
from inspector.core.errors import InspectorError
from inspector.core.loose import list_at, text_at
from inspector.core.model import Json
from inspector.core.wire import anthropic, responses

_CONTENT = {"anthropic": "content", "openai-chat": "choices", "openai-responses": "output"}
# The SDKs' helpers add these, and the APIs refuse them.
_ONLY_IN_REPLIES = ("parsed", "parsed_output", "parsed_arguments")
_ONLY_IN_CHAT_REPLIES = ("annotations", "index")


def body_of(response: object, api: Api) -> Json:
    if dump := getattr(response, "model_dump", None):
        response = dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    if not isinstance(response, Mapping) or not isinstance(response.get(_CONTENT[api]), list):
        raise InspectorError(
            f"That is not a whole response of the API {api!r}. Await a coroutine first, and of a "
            "stream give its final message."
        )
    return dict(response)


def reply_of(body: Json, api: Api, saw: str | None) -> Reply:
    usage = (anthropic if api == "anthropic" else responses).read_usage(body.get("usage"))
    messages = [_as_input(message, api) for message in SHAPES[api].read_reply([body])]
    return Reply(
        type="reply",
        messages=[message for message in messages if message],
        model=text_at(body, "model"),
        usage=Figures(**asdict(usage)),
        saw=saw,
        **stamp(),
    )


def _as_input(message: Json, api: Api) -> Json:
    """Empty if the API would take nothing of it back."""
    kept = _without(message, _ONLY_IN_CHAT_REPLIES if api == "openai-chat" else ())
    if api == "anthropic":
        blocks = [b for b in kept["content"] if b["type"] != "text" or text_at(b, "text").strip()]
        return kept | {"content": blocks} if blocks else {}
    if api == "openai-chat" and not list_at(kept, "tool_calls"):
        kept.pop("tool_calls", None)
        content = kept.get("content") or kept.pop("refusal", None)
        return kept | {"content": content} if content else {}
    return kept


def _without(fields: Json, names: tuple[str, ...]) -> Json:
    """Only the API's own structure is tidied, never a tool's arguments."""

    def tidied(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(tidied, value))
        return _without(value, names) if isinstance(value, dict) else value

    return {
        key: tidied(value) if key in ("content", "tool_calls", "function") else value
        for key, value in fields.items()
        if value is not None and key not in (*_ONLY_IN_REPLIES, *names)
    }

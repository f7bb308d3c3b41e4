"""A stand-in for the three APIs. It refuses what they refuse, with no code of the library."""

import hashlib
import json
import re
from functools import lru_cache
from itertools import count

from inspector.core.tokens.counter import count_tokens

APIS = ("anthropic", "openai-chat", "openai-responses")
OUTPUT = dict(zip(APIS, ("max_tokens", "max_completion_tokens", "max_output_tokens"), strict=True))

_BLOCK_FIELDS = {
    "text": {"text", "citations"},
    "image": {"source"},
    "thinking": {"thinking", "signature"},
    "tool_use": {"id", "name", "input", "caller"},
    "tool_result": {"tool_use_id", "content", "is_error"},
    "server_tool_use": {"id", "name", "input"},
}
_count = lru_cache(maxsize=5_000)(count_tokens)


def without_markers(value):
    if isinstance(value, dict):
        return {key: without_markers(v) for key, v in value.items() if key != "cache_control"}
    return list(map(without_markers, value)) if isinstance(value, list) else value


def size_of(value):
    if isinstance(value, dict):
        hidden = ("signature", "encrypted_content", "data", "cache_control", "type")
        return 2 + sum(size_of(inner) for key, inner in value.items() if key not in hidden)
    return sum(map(size_of, value)) if isinstance(value, list) else _count(str(value))


def _signature(body, messages):
    """Thinking is valid only while all before it is unchanged."""
    before = without_markers([body.get("tools"), body.get("system"), messages])
    return hashlib.sha256(json.dumps(before).encode()).hexdigest()


def _check_anthropic(body):
    messages, asked = body["messages"], []
    assert json.dumps(body).count('"cache_control"') <= 4, "too many cache markers"
    assert messages[0]["role"] == "user"
    assert all(block["text"].strip() for block in body.get("system", []))
    assert all(
        t["input_schema"]["type"] == "object" for t in body.get("tools", []) if "type" not in t
    )
    for place, message in enumerate(messages):
        blocks = message["content"]
        assert set(message) == {"role", "content"} and blocks, "an empty or unknown message"
        for block in blocks:
            assert set(block) <= _BLOCK_FIELDS[block["type"]] | {"type", "cache_control"}, block
            assert block["type"] != "text" or block["text"].strip(), "an empty text block"
            if block["type"] == "thinking":
                assert block["signature"] == _signature(body, messages[:place]), "bad signature"
                assert "cache_control" not in block and block is not blocks[-1]
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        assert sorted(results) == sorted(asked), "calls and results are not paired"
        assert all(b["type"] == "tool_result" for b in blocks[: len(results)]), "results come first"
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
    assert not asked, "a call has no result"


def _check_chat(body):
    asked = []
    assert all(t["type"] == "function" and t["function"]["name"] for t in body.get("tools", []))
    for message in body["messages"]:
        assert set(message) <= {"role", "content", "tool_calls", "tool_call_id", "refusal"}, message
        if message["role"] == "tool":
            assert message["tool_call_id"] in asked and isinstance(message["content"], str)
            asked.remove(message["tool_call_id"])
            continue
        assert not asked, "a call has no result"
        assert message.get("content") or message.get("tool_calls"), "an empty message"
        assert message.get("tool_calls") != []
        asked = [call["id"] for call in message.get("tool_calls", [])]
    assert not asked, "a call has no result"


def _check_responses(body):
    items, asked = body["input"], set()
    assert all("strict" in t for t in body.get("tools", []) if t["type"] == "function")
    for place, item in enumerate(items):
        kind = item.get("type", "message")
        if kind == "reasoning":
            following = items[place + 1].get("id", "") if items[place + 1 :] else ""
            assert following.split("_")[1:2] == item["id"].split("_")[1:2], "reasoning by itself"
        elif item.get("id", "").endswith("_reasoned"):
            assert f"rs_{item['id'].split('_')[1]}" in [other.get("id") for other in items[:place]]
        if kind == "function_call":
            asked.add(item["call_id"])
        elif kind == "function_call_output":
            assert item["call_id"] in asked, "a result has no call"
            asked.remove(item["call_id"])
        elif kind == "message" and not isinstance(item["content"], str):
            wanted = "output_" if item["role"] == "assistant" else "input_"
            assert all(part["type"].startswith(wanted) for part in item["content"])
    assert not asked, "a call has no result"


_CHECKS = dict(zip(APIS, (_check_anthropic, _check_chat, _check_responses), strict=True))


class Provider:
    def __init__(self, api, window=200_000, scale=1.15):
        """`scale` is how its tokens compare with ours."""
        self.api, self.window, self.scale, self._numbers = api, window, scale, count(1)
        self.largest = 0

    def check(self, body):
        """Returns the size of the input."""
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
        names = [tool.get("function", tool).get("name", "x") for tool in body.get("tools", [])]
        assert len(set(names)) == len(names) and all(re.fullmatch(r"[\w-]{1,64}", n) for n in names)
        assert body["model"] and body.get("tools") != []
        _CHECKS[self.api](body)
        size = round(size_of(body) * self.scale)
        assert size + body[OUTPUT[self.api]] <= self.window, "the prompt is too long"
        self.largest = max(self.largest, size)
        return size

    def respond(self, body, text="", calls=(), thinking=""):
        size, n = self.check(body), next(self._numbers)
        return response_to(self.api, body, size, n, text, calls, thinking, self.scale)


def response_to(api, body, size, n, text, calls, thinking="", scale=1):
    """Each call is a name and its arguments, which are sent as they are if a string."""
    calls = [(f"call_{n}_{at}", *call) for at, call in enumerate(calls)]
    output = round(size_of([text, thinking, *map(list, calls)]) * scale) + 10
    build = {"anthropic": _anthropic, "openai-chat": _chat}.get(api, _responses)
    made = build(body, n, text, calls, thinking, size, output)
    return {"id": f"reply_{n}", "model": body["model"], **made}


def _anthropic(body, n, text, calls, thinking, size, output):
    signed = _signature(body, body["messages"]) if thinking else ""
    content = [{"type": "thinking", "thinking": thinking, "signature": signed}] * bool(thinking)
    content += [{"type": "text", "text": text, "citations": None}] * bool(text)
    content += [{"type": "tool_use", "id": i, "name": name, "input": a} for i, name, a in calls]
    usage = {"input_tokens": 3, "cache_read_input_tokens": size - 3, "output_tokens": output}
    stop = "tool_use" if calls else "end_turn"
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": stop,
        "usage": usage,
    }


def _function(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"name": name, "arguments": text}


def _chat(body, n, text, calls, thinking, size, output):
    message = {"role": "assistant", "content": text or None, "refusal": None, "annotations": []}
    if calls:
        message["tool_calls"] = [
            {"id": i, "type": "function", "function": _function(name, a)} for i, name, a in calls
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    usage = {"prompt_tokens": size, "completion_tokens": output, "total_tokens": size + output}
    return {"object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}


def _responses(body, n, text, calls, thinking, size, output):
    tail = "_reasoned" * bool(thinking)
    items = [{"type": "reasoning", "id": f"rs_{n}", "summary": [], "encrypted_content": "gAAA"}]
    items *= bool(thinking)
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        message = {"type": "message", "role": "assistant", "status": "completed"}
        items.append(message | {"id": f"msg_{n}{tail}", "content": content})
    for identity, name, arguments in calls:
        ids = {"id": f"fc_{n}_{identity}{tail}", "call_id": identity}
        items.append({"type": "function_call", **ids, **_function(name, arguments)})
    usage = {"input_tokens": size, "output_tokens": output, "total_tokens": size + output}
    return {"object": "response", "created_at": 0, "output": items, "usage": usage}

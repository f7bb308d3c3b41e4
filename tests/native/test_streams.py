"""The SDKs' stream helpers add fields to a final message that the APIs would refuse."""

import json

import anthropic
import httpx2
import openai

from tests.native.provider import response_to

CALLS = [("bash", {"command": "make"})]


def client_of(kind, events):
    lines = (f"event: {e.get('type', 'message')}\ndata: {json.dumps(e)}\n\n" for e in events)
    response = httpx2.Response(
        200, headers={"content-type": "text/event-stream"}, text="".join(lines)
    )
    transport = httpx2.MockTransport(lambda _: response)
    return kind(
        api_key="dummy", base_url="http://127.0.0.1", http_client=httpx2.Client(transport=transport)
    )


def from_anthropic(request, whole):
    said, call = whole["content"]
    deltas = [
        (said | {"text": ""}, {"type": "text_delta", "text": said["text"]}),
        (
            call | {"input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call["input"])},
        ),
    ]
    events = [{"type": "message_start", "message": whole | {"content": []}}]
    for index, (block, delta) in enumerate(deltas):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    client = client_of(anthropic.Anthropic, [*events, {"type": "message_stop"}])
    with client.messages.stream(**request) as stream:
        return stream.get_final_message()


def from_chat(request, whole):
    message = whole["choices"][0]["message"]
    delta = message | {"tool_calls": [message["tool_calls"][0] | {"index": 0}]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls"}
    chunk = whole | {"object": "chat.completion.chunk", "choices": [choice]}
    with client_of(openai.OpenAI, [chunk]).chat.completions.stream(**request) as stream:
        return stream.get_final_completion()


def from_responses(request, whole):
    events = [
        {"type": "response.created", "response": whole | {"output": []}},
        {"type": "response.completed", "response": whole},
    ]
    with client_of(openai.OpenAI, events).responses.stream(**request) as stream:
        return stream.get_final_response()


def test_a_streams_final_message_is_recorded_as_a_plain_response_is(start, api):
    streamed = {"anthropic": from_anthropic, "openai-chat": from_chat}.get(api, from_responses)
    plain, other = start(api, environment=False), start(api, environment=False)
    whole = response_to(api, plain.request(), 300, 1, "Building.", CALLS)
    assert other.log.add_reply(streamed(other.request(), whole)) == plain.log.add_reply(whole)
    assert (other.request(), other.log.tokens) == (plain.request(), plain.log.tokens)

import json
import os

import pytest

from inspector.core.history.chronicle import Index
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, Part, Tool, text_part
from tests.support import LOG, request_of, run, session_of, snapshot_of, texts_of

MESSAGES = [
    Message("user", (text_part("Go."),)),
    Message("assistant", (Part("call", call_id="c", name="bash", arguments={"command": "make"}),)),
    Message("user", (Part("result", call_id="c", name="bash", content=(text_part(LOG),)),)),
]


def body(shape, count=3):
    return {"model": "own"} | shape.write_request(
        "Be brief.", [Tool("bash", "Runs.", {})], shape.write(MESSAGES[:count])
    )


def stream(*events):
    return (
        "".join(f"event: x\ndata: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n"
    )


def save(path, *records):
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


@pytest.mark.parametrize("shape", [anthropic, chat, responses, gemini])
def test_one_request_in_any_shape(tmp_path, shape):
    (path := tmp_path / "request.json").write_text(json.dumps(body(shape), indent=2))
    snapshot = snapshot_of(path)
    sections = [item.section for item in snapshot.context.items]
    assert sections == ["tools", "system", "user", "history", "tool_results"]
    assert snapshot.budget.estimated == snapshot.budget.total > 2_000
    assert request_of(path) == body(shape)


@pytest.mark.parametrize(
    ("shape", "response"),
    [
        (
            anthropic,
            {
                "content": [{"type": "text", "text": "Done."}],
                "usage": {
                    "input_tokens": 900,
                    "cache_read_input_tokens": 3_100,
                    "output_tokens": 5,
                },
            },
        ),
        (
            anthropic,
            stream(
                {"message": {"usage": {"input_tokens": 4_000, "output_tokens": 1}}},
                {"index": 0, "content_block": {"type": "text", "text": ""}},
                {"index": 0, "delta": {"text": "Done."}},
                {"usage": {"output_tokens": 5}},
            ),
        ),
        (
            chat,
            {
                "choices": [{"message": {"role": "assistant", "content": "Done."}}],
                "usage": {"prompt_tokens": 4_000, "completion_tokens": 5},
            },
        ),
        (
            chat,
            stream(
                {"choices": [{"delta": {"content": "Do"}}]},
                {
                    "choices": [{"delta": {"content": "ne."}}],
                    "usage": {"prompt_tokens": 4_000, "completion_tokens": 5},
                },
            ),
        ),
        (
            responses,
            stream(
                {
                    "response": {
                        "output": [{"type": "message", "role": "assistant", "content": "Done."}],
                        "usage": {
                            "input_tokens": 4_000,
                            "output_tokens": 5,
                            "input_tokens_details": {"cached_tokens": 9},
                        },
                    }
                }
            ),
        ),
        (
            gemini,
            {
                "candidates": [{"content": {"parts": [{"text": "Done."}]}}],
                "usageMetadata": {"promptTokenCount": 4_000, "candidatesTokenCount": 5},
            },
        ),
    ],
)
def test_a_response_gives_the_reply_and_the_exact_total(tmp_path, shape, response):
    path = save(tmp_path / "log.jsonl", {"request": body(shape), "response": response})
    budget = snapshot_of(path).budget
    assert (budget.total, budget.estimated, texts_of(path)[-1]) == (4_005, 0, "Done.")


def test_a_growing_log_measures_each_step_and_notices_what_left(tmp_path):
    path = save(
        tmp_path / "log.jsonl",
        body(chat, 1),
        {"usage": {"prompt_tokens": 100, "completion_tokens": 25}},
    )
    session = session_of(path)
    for record in (body(chat), {"usage": {"prompt_tokens": 2_625}}):
        save(path, record)
        assert session.refresh()
    budget = session.snapshot().budget
    assert (budget.sizes[-2:], budget.total) == ((25, 2_500), 2_625)
    assert len(Index(session.transcript).whole().steps) == 2
    save(path, body(chat, 1))
    session.refresh()
    assert session.context().unknowns[-1] == "2 messages of the request before left the context."


def test_a_folder_of_requests(tmp_path):
    (folder := tmp_path / "bodies").mkdir()
    os.utime(save(folder / "z.request.json", body(anthropic, 1)), (1, 1))
    session = session_of(folder)
    save(folder / "a.request.json", body(anthropic))
    assert session.refresh()
    assert session.context().items[-1].text == LOG


@pytest.mark.parametrize("as_lines", [False, True])
def test_bare_messages_on_standard_input(as_lines):
    messages = chat.write(MESSAGES)
    text = "\n".join(map(json.dumps, messages)) if as_lines else json.dumps(messages)
    report = json.loads(run("report", "-", "--json", input=text).stdout)
    assert (report["client"], report["window"]) == ("api-log", None)
    assert [item["kind"] for item in report["items"]] == ["prompt", "call", "result"]


@pytest.mark.parametrize("shape", [anthropic, chat, responses, gemini])
def test_a_plans_result_is_the_edited_request(tmp_path, shape):
    path = save(tmp_path / "log.jsonl", body(shape))
    result = snapshot_of(path).context.items[-1]
    done = json.loads(run("evict", path, result.id, "--json").stdout)
    edited = json.loads((tmp_path / done["output"]).read_text())
    assert "[Evicted" in json.dumps(edited[shape.KEY].pop())
    assert (edited, done["resume"]) == (body(shape, 2), "")

import json

import pytest

from inspector import ContextLog, Image, InspectorError, Tool
from tests.native.conftest import GOAL, Agent, bash, output
from tests.native.provider import without_markers
from tests.support import findings_of, request_of, run, snapshot_of

PNG = Image(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x40\0\0\0\x40\x08\x02\0\0\0", "image/png")


def turns(body):
    return without_markers(body.get("messages") or body["input"])


def test_the_preview_is_the_next_request(start, api):
    agent = start(api, options={"metadata": {"user_id": "ann"}})
    agent.work(2)
    assert json.loads(run("preview", agent.path).stdout) == agent.request()
    assert agent.request()["metadata"] == {"user_id": "ann"}
    agent.reply("Done.")
    drafted = request_of(agent, "Thanks.")
    agent.log.add_user("Thanks.")
    assert drafted == agent.request()
    assert snapshot_of(agent).budget.total == agent.log.tokens


def test_each_request_starts_with_the_one_before(start, api, project):
    (project / "CLAUDE.md").write_text("Indent with tabs.")
    agent = start(api)
    before = agent.request()
    for n in range(3):
        (project / "CLAUDE.md").write_text(f"Indent with {n} spaces.")
        agent.work(1)
        now = agent.request()
        assert json.dumps(turns(now)).startswith(json.dumps(turns(before))[:-1])
        assert (now["tools"], now.get("system")) == (before["tools"], before.get("system"))
        before = now


def test_markers_end_the_system_prompt_the_memory_and_the_last_two_turns(start, project):
    (project / "CLAUDE.md").write_text("Indent with tabs.")
    agent = start()
    agent.work(3)
    body = agent.request()
    blocks = [*body["system"], *(b for m in body["messages"] for b in m["content"])]
    marked = [b.get("text") or b["content"] for b in blocks if "cache_control" in b]
    assert marked[0] == "Be brief." and marked[1].endswith("Indent with tabs.")
    assert marked[2:] == [output("build1"), output("build2")]


def test_results_come_first_and_the_current_message_last(start, api):
    agent = start(api)
    first, _ = agent.reply(calls=[("bash", {"command": "a"}), ("bash", {"command": "b"})]).calls
    agent.log.add_user("Stop that.", images=[PNG])
    agent.log.add_document("The manual.", "https://example.com/manual")
    agent.log.add_result(first, "From a.", images=[PNG])
    sent = agent.sent()
    places = [
        sent.index(text) for text in ("From a.", "got no result", "The manual.", "Stop that.")
    ]
    assert places == sorted(places)
    agent.reply("Stopped.")
    assert [finding.topic for finding in findings_of(agent, "damage")] == ["unanswered"]
    with pytest.raises(InspectorError, match="awaits a result"):
        agent.log.add_result(first, "Too late.")


def test_changing_a_request_or_arguments_changes_nothing(start, api):
    agent = start(api)
    (call,) = agent.reply(calls=[("bash", {"command": "make"})]).calls
    agent.log.add_result(call, "ok")
    before, body = agent.sent(), agent.request()
    call.arguments.clear()
    for message in (*body["tools"], *(body.get("messages") or body["input"])):
        message.clear()
    assert agent.sent() == before


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("", "(no output)"),
        (None, "(no output)"),
        (0, "0"),
        (b"caf\xe9", "caf\ufffd"),
        ("a\udce9", "a?"),
        ({"é": [1]}, '{"é":[1]}'),
        (OSError("no disk"), "OSError: no disk"),
    ],
)
def test_any_output_can_be_a_result(start, given, sent):
    agent = start()
    agent.use("bash", {"command": "make"}, given)
    block = agent.request()["messages"][-1]["content"][0]
    assert (block["content"], "is_error" in block) == (sent, isinstance(given, OSError))


def test_replies_that_are_empty_or_only_thinking_are_not_sent_back(start, api):
    agent = start(api)
    for thinking in ("", "Cut short"):
        assert agent.reply(thinking=thinking).is_final
        agent.log.add_user("Go on.")
        assert "assistant" not in agent.sent()
    assert len(snapshot_of(agent).context.calls) == 2


def test_calls_that_no_tool_could_run_are_answered_by_the_log(start):
    agent = start("openai-chat")
    reply = agent.reply(calls=[("bash", '{"command": "ma'), ("fly", {}), ("bash", "{}")])
    assert [(call.name, call.arguments) for call in reply.calls] == [("bash", {})]
    assert "not a JSON object" in agent.sent() and "no tool named fly" in agent.sent()


def test_a_deferred_tool_is_one_line_until_it_is_loaded(start, api):
    schema = {"type": "object", "properties": {"canary_share": {"type": "number"}}}
    deploy = Tool("deploy", "Ship it.\nA long manual.", schema, deferred=True)
    agent = start(api, tools=[bash, deploy])
    assert "- deploy: Ship it." in agent.sent()
    assert "canary_share" not in agent.sent() and "long manual" not in agent.sent()
    assert [i.label for i in snapshot_of(agent).context.items if i.deferred] == ["deploy"]
    reply = agent.reply(calls=[("load_tools", {"names": ["deploy"]})], thinking="I need it.")
    assert (reply.calls, reply.is_final) == ((), False)
    assert "canary_share" in agent.sent()
    agent.use("deploy", {}, "Shipped.")
    assert "canary_share" in start(api, tools=[bash, deploy], path=agent.path).sent()
    agent.log.clear()
    agent.log.add_user("Again.")
    assert "canary_share" not in agent.sent() and GOAL not in agent.sent()


def test_the_apis_own_tools_and_blocks_pass_through(start):
    search = {"type": "web_search_20250305", "name": "web_search"}
    agent = start(tools=[search], builtin_tools=False)
    block = {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"q": None}}
    reply = agent.log.add_reply({"content": [block], "stop_reason": "pause_turn"})
    assert (reply.calls, reply.is_final) == ((), False)
    assert agent.request()["tools"] == [search]
    assert agent.request()["messages"][-1]["content"] == [block]


def test_a_killed_agent_resumes_with_its_pending_calls(start, api, project):
    agent = start(api)
    agent.work(1)
    calls, before = agent.reply(calls=[("bash", {"command": "make"})]).calls, agent.request()
    again = Agent(api, project, path=agent.path)
    assert (again.log.pending_calls, again.request()) == (calls, before)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"api": "openai"}, "openai-chat"),
        ({"model": "my-own"}, "give it as `window`"),
        ({"window": 8_000}, "max_output"),
        ({"compact_at": 0.8}, "80%"),
        ({"tools": [bash, bash]}, "Two tools are named bash"),
        ({"tools": [lambda: 1]}, "letters"),
        ({"tools": [Tool("recall", "", {})]}, "the log's own"),
        ({"options": {"messages": []}}, "cannot have 'messages'"),
        ({"options": {"a": {1}}}, "plain JSON"),
        ({"memory": ["nowhere"]}, "not a folder"),
    ],
)
def test_bad_settings_name_their_cause_and_leave_no_log(project, home, options, cause):
    with pytest.raises(InspectorError, match=cause):
        ContextLog(**{"api": "anthropic", "model": "gpt-5", "project": project} | options)
    assert not list(home.rglob("*.jsonl"))


def test_bad_input_is_refused(project):
    log = Agent("anthropic", project).log
    for act, cause in (
        (log.next_request, "add a message"),
        (lambda: log.add_user(" \n"), "empty"),
        (lambda: log.add_reply({"choices": []}), "not a whole response"),
        (lambda: log.add_reply(iter([])), "final message"),
        (lambda: Agent("openai-chat", project, path=log.path), "log of the API 'anthropic'"),
    ):
        with pytest.raises(InspectorError, match=cause):
            act()

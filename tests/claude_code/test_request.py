import hashlib
import json

from inspector.core.clients.claude_code.wording import wrap
from inspector.core.wire.request import difference
from tests.support import call, outline_of, request_of, session_of, thinking


def test_a_model_with_system_turns_gets_reminders_in_their_own_message(new_agent):
    agent = new_agent(model="claude-opus-5-6")
    agent.user("Hi.")
    agent.attach({"type": "date"}, "Monday", role="system")
    agent.attach({"type": "environment"}, "Linux", role="system")
    agent.attach({"type": "session_context"}, "Clean")
    agent.reply("Hello.")
    assert outline_of(agent, "Next.") == [
        ("user", wrap("Clean") + "\n", "Hi."),
        ("system", "Monday\n\nLinux"),
        ("assistant", "Hello."),
        ("user", "Next."),
    ]


def test_other_models_get_reminders_folded_into_a_result(agent):
    agent.user("Hi.")
    agent.bash("make", "ok\n")
    agent.attach({"type": "date"}, "Monday", role="system")
    assert outline_of(agent)[-1] == ("user", f"ok\n\n{wrap('Monday')}")


def test_an_open_call_stays_until_a_prompt_shows_that_it_was_interrupted(agent):
    agent.user("Hi.")
    agent.reply(call("a"))
    assert outline_of(agent)[-1] == ("assistant", "a")
    result, reply, draft = request_of(agent, "Well?")["messages"][2:]
    assert result["content"][0]["is_error"]
    assert (reply["role"], draft["content"][0]["text"]) == ("assistant", "Well?")


def test_an_api_error_is_not_sent(agent):
    agent.user("Hi.")
    error = {"id": "e", "model": "<synthetic>", "content": "Overloaded"}
    agent.row("assistant", message=error, isApiErrorMessage=True)
    assert outline_of(agent, "Again.") == [("user", "Hi.\n", "Again.")]


def test_switching_the_model_drops_thinking(agent):
    agent.user("Hi.")
    agent.reply(thinking("Hm."), "Hello.")
    assert outline_of(agent)[1] == ("assistant", "Hm.", "Hello.")
    agent.user(
        "<local-command-stdout>Set model to \x1b[1mSonnet 4.5\x1b[22m</local-command-stdout>"
    )
    assert outline_of(agent)[1] == ("assistant", "Hello.")
    assert request_of(agent)["model"] == "claude-sonnet-4-5"


def test_the_request_log_supplies_options_and_unstored_framing(agent):
    agent.user("Task finished.")
    sent = {"role": "user", "content": [{"type": "text", "text": "Note: Task finished."}]}
    digest = hashlib.sha256(json.dumps(sent, sort_keys=True, separators=(",", ":")).encode())
    shape = {"system": [{"type": "text", "text": "Be brief."}], "tools": [{"name": "Read"}]}
    options = {"max_tokens": 7, "betas": ["x"]}
    agent.record({"type": "api-request-shape", "shapeHash": "s", "shape": shape})
    agent.record({"type": "api-request-blob", "hash": digest.hexdigest(), "message": sent})
    logged = {"type": "api-request", "shapeHash": "s", "keep": 0, "tail": [digest.hexdigest()]}
    agent.record(logged | {"id": "answered", "params": options})
    agent.envelope = {"requestRef": "answered"}
    agent.reply("Good.")
    agent.record(logged | {"id": "refused", "params": {"max_tokens": 1}})
    request = session_of(agent).context().conversation.next_request()
    assert request.body | {"messages": request.body["messages"][:1]} == {
        "max_tokens": 7,
        "model": "claude-opus-4-6",
        "messages": [sent],
        **shape,
    }
    assert "confirms 1 of 2" in request.notes[0]


def test_the_difference_from_the_last_request_is_what_came_after_it(agent):
    agent.user("Hi.")
    agent.reply("Hello.")
    conversation = session_of(agent).context().conversation
    assert difference(conversation.last_request(), conversation.next_request("Bye.")) == (
        "@@ 2 unchanged @@\n+ assistant: text\n+   Hello.\n+ user: text\n+   Bye."
    )

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from inspector.core.clients.opencode.store import connect
from inspector.core.errors import InspectorError
from inspector.core.session import Session
from tests.support import LOG, request_of, session_of, snapshot_of, texts_of
from tests.writers import MILLISECONDS, OpenCode


@pytest.fixture
def agent(home, project):
    writer = OpenCode(home, project)
    writer.user("One.")
    return writer


def test_reading_writes_nothing_and_cannot_see_credentials(agent):
    before = agent.path.read_bytes()
    assert texts_of(agent) == ["One."]
    assert (list(agent.path.parent.iterdir()), agent.path.read_bytes()) == ([agent.path], before)
    with pytest.raises(InspectorError, match="prohibited"), connect(agent.path) as database:
        database.execute("SELECT secret FROM credential")


def test_rows_that_are_still_in_the_journal_are_seen(agent):
    with closing(sqlite3.connect(agent.path)) as running:
        running.execute("SELECT * FROM session").fetchall()
        session = session_of(agent)
        agent.sql("UPDATE part SET data = ?", json.dumps({"type": "text", "text": "Changed."}))
        assert session.refresh()
        assert session.context().items[0].text == "Changed."


def test_a_revert_hides_messages_that_are_still_there(agent):
    agent.reply("1")
    agent.sql("UPDATE session SET revert = ?", json.dumps({"messageID": agent.user("Undone.")}))
    agent.reply("2")
    assert texts_of(agent) == ["One.", "1"]


def test_a_kept_tail_follows_the_summary(agent):
    agent.reply("1")
    agent.compact("So far.", tail=agent.user("Kept."))
    agent.user("Next.")
    assert texts_of(agent)[1:] == ["So far.", "Kept.", "Next."]


def test_a_pruned_result_is_a_placeholder_and_shrinks_the_total(agent):
    agent.tool("bash", {"command": "make"}, LOG, time={"compacted": MILLISECONDS + 1_000})
    agent.reply("Done.")
    assert texts_of(agent)[2] == "[Old tool result content cleared]"
    assert snapshot_of(agent).budget.total < 5_150


def test_a_subagent_is_a_session_of_its_own(agent):
    call = agent.tool("task", {}, "Done.", metadata={"sessionId": "ses_two"})
    agent.start_session("ses_two", parent="ses_one")
    agent.user("Delegated.")
    source = session_of(agent).context().conversation.subagent(call)
    assert [item.text for item in Session(source).context().items] == ["Delegated."]


def test_an_export_of_another_provider_gets_the_chat_shape(tmp_path):
    info = {"id": "msg_1", "role": "user", "model": {"providerID": "own", "modelID": "m"}}
    message = {"info": info, "parts": [{"type": "text", "text": "Hi."}]}
    (path := tmp_path / "export.json").write_text(
        json.dumps({"info": {"id": "ses_1"}, "messages": [message]}, indent=1)
    )
    assert request_of(path) == {
        "model": "m",
        "messages": [{"role": "user", "content": [{"type": "text", "text": "Hi."}]}],
    }


@pytest.mark.parametrize("before", ["```json\n", "// saved by hand\n"])
def test_an_export_under_a_stray_line_is_not_taken_for_an_api_log(tmp_path, before):
    export = (Path(__file__).parent / "data" / "opencode-fork-1.json").read_text()
    (path := tmp_path / "export.json").write_text(before + export)
    with pytest.raises(InspectorError, match="does not start with JSON"):
        session_of(path)

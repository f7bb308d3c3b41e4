"""One eventful session in every format."""

import json
import sqlite3
from contextlib import closing

from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.tokens.counter import guess_tokens
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, Part, Tool, text_part
from tests.support import records_of
from tests.writers import TIME, Codex, Gemini, OpenCode, Pi

OUTPUT = "".join(f"step {number} passed\n" for number in range(60))
SHAPES = {"anthropic": anthropic, "chat": chat, "responses": responses, "gemini": gemini}
LOGS = ("claude-code", "codex", "pi", "gemini-cli", *(f"api-{name}" for name in SHAPES))
DOCUMENTS = ("gemini-document", "opencode-export", "api-document")
FORMATS = (*LOGS, *DOCUMENTS)


class ClaudeCode(SessionWriter):
    """With the verbs of the other agents' writers."""

    def __init__(self, home, folder):
        super().__init__(home / "session.jsonl", str(folder), count=guess_tokens)
        self.preamble("Be brief.", [{"name": "Bash", "description": "Runs.", "input_schema": {}}])
        self.memory({"CLAUDE.md": "Indent with tabs."})
        self.git_status("main", "abc1234 Start")

    shell = SessionWriter.bash


AGENTS = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "pi": Pi,
    "gemini-cli": Gemini,
    "opencode": OpenCode,
}


def play(agent):
    agent.user("Fix the build, and never touch the schema.")
    agent.shell("make", OUTPUT)
    agent.compact("The build works.")
    agent.user("Use pnpm. 你好")
    agent.read("src/a.py", "x = 1\ny = 2\n")
    agent.shell("npm test", OUTPUT)
    agent.edit("src/a.py", "y = 2", "y = 3")
    agent.reply("Done.")
    agent.user("Next.")
    agent.reply("Yes.")
    return agent


def records_in(name, home, folder):
    """A document is one record."""
    if name in AGENTS:
        return records_of(play(AGENTS[name](home, folder)).path)
    if name == "gemini-document":
        header, *lines = records_in("gemini-cli", home, folder)
        return [header | {"messages": [line for line in lines if "id" in line]}]
    if name == "opencode-export":
        return [_export(play(OpenCode(home, folder)))]
    if name == "api-document":
        return [_exchanges(anthropic)[-1]["request"]]
    return _exchanges(SHAPES[name.removeprefix("api-")])


def as_bytes(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _export(agent):
    with closing(sqlite3.connect(agent.path)) as database:
        parts = database.execute("SELECT id, message_id, data FROM part").fetchall()
        messages = [
            {
                "info": json.loads(data) | {"id": key},
                "parts": [json.loads(part) | {"id": own} for own, of, part in parts if of == key],
            }
            for key, data in database.execute("SELECT id, data FROM message")
        ]
    return {"info": {"id": agent.identity, "directory": agent.folder}, "messages": messages}


def _exchanges(shape):
    messages, found = [Message("user", (text_part("Never touch the schema."),))], []
    for number in range(3):
        tools = [Tool("bash", "Runs.", {})]
        body = shape.write_request("Be brief.", tools, shape.write(messages))
        usage = {"input_tokens": 100 + 300 * number, "output_tokens": 20}
        found.append({"time": TIME, "request": {"model": "own"} | body, "usage": usage})
        call = {"call_id": f"c{number}", "name": "bash"}
        messages += [
            Message("assistant", (Part("call", **call, arguments={"command": "make"}),)),
            Message("user", (Part("result", **call, content=(text_part(OUTPUT),)),)),
        ]
    return found

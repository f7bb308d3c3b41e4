"""Made-up sessions of each agent, written through one set of verbs."""

import json
import sqlite3
from contextlib import closing

THREAD = "0199aaaa-0000-7000-8000-000000000001"
TIME = "2026-11-03T09:30:00.000Z"
MILLISECONDS = 1_793_698_200_000


class Writer:
    """Input grows by a token for every four characters."""

    def __init__(self, home, folder):
        self.folder, self.tokens, self.count = str(folder), 5_000, 0
        self.path = home / self.place()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.begin()

    def write(self, record):
        with self.path.open("a") as file:
            file.write(json.dumps(record) + "\n")

    def new_id(self, prefix=""):
        self.count += 1
        return f"{prefix}{self.count:07}"

    def grow(self, text):
        """Returns the size before and the growth."""
        before, self.tokens = self.tokens, self.tokens + len(str(text)) // 4 + 5
        return before, self.tokens - before


class Codex(Writer):
    key, identity = "codex", THREAD

    def place(self):
        return f".codex/sessions/2026/11/03/rollout-2026-11-03T09-30-00-{THREAD}.jsonl"

    def record(self, kind, payload, **more):
        self.write(
            {"timestamp": TIME, "ordinal": self.count, "type": kind, "payload": payload} | more
        )
        self.count += 1

    def begin(self, **more):
        header = {
            "id": THREAD,
            "cwd": self.folder,
            "history_mode": "paginated",
            "model_provider": "own",
        }
        self.record("session_meta", header | {"base_instructions": {"text": "Be brief."}} | more)
        self.record("event_msg", {"type": "task_started", "model_context_window": 190_000})
        self.record("turn_context", {"model": "gpt-5.5", "cwd": self.folder})

    def message(self, role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    def answer(self, item):
        self.record("response_item", item)
        usage = dict(zip(("input_tokens", "output_tokens"), self.grow(item), strict=True))
        for _ in range(2):
            self.record("event_msg", {"type": "token_count", "info": {"last_token_usage": usage}})

    def user(self, text):
        self.grow(text)
        self.record("response_item", self.message("user", text))

    def reply(self, text):
        self.answer(self.message("assistant", text))

    def tool(self, name, arguments, output, events=(), **more):
        call = self.new_id("call_")
        self.answer(
            {"type": "function_call", "call_id": call, "name": name, "arguments": arguments}
        )
        for event in events:
            self.record("event_msg", {"type": "item_completed", "item": event})
        self.grow(output)
        self.record(
            "response_item",
            {"type": "function_call_output", "call_id": call, "output": output},
            **more,
        )
        return call

    def shell(self, line, output):
        self.tool(
            "exec_command",
            json.dumps({"cmd": line}),
            f"Process exited with code 0\nOutput:\n{output}",
        )

    def read(self, name, text):
        self.shell(f"cat {name}", text)

    def edit(self, name, old, new):
        patch = f"*** Begin Patch\n*** Update File: {name}\n@@\n-{old}\n+{new}\n*** End Patch"
        self.tool("apply_patch", patch, "Exit code: 0\nOutput:\nDone.")

    def compact(self, summary):
        self.tokens = 5_000
        self.record("compacted", {"replacement_history": [self.message("user", summary)]})


class Pi(Writer):
    key, identity = "pi", THREAD
    model = {"api": "anthropic-messages", "provider": "own", "model": "claude-opus-4-5"}  # noqa: RUF012

    def place(self):
        return f".pi/agent/sessions/--{self.folder[1:].replace('/', '-')}--/2026_{THREAD}.jsonl"

    def entry(self, kind, **fields):
        parent, self.leaf = self.leaf, self.new_id()
        self.write({"type": kind, "id": self.leaf, "parentId": parent, "timestamp": TIME} | fields)
        return self.leaf

    def begin(self):
        self.leaf, self.system = None, {"role": "system", "sections": {"preamble": "Be brief."}}
        self.write({"type": "session", "version": 3, "id": THREAD, "cwd": self.folder})
        self.entry("message", message=self.system)

    def answer(self, *blocks, **more):
        usage = dict(zip(("input", "output"), self.grow(blocks), strict=True))
        message = {"role": "assistant", "content": blocks, "usage": usage}
        return self.entry("message", message=message | self.model | more)

    def user(self, text):
        self.grow(text)
        return self.entry("message", message={"role": "user", "content": text})

    def reply(self, text):
        return self.answer({"type": "text", "text": text})

    def tool(self, name, arguments, output):
        call = self.new_id("call_")
        self.answer({"type": "toolCall", "id": call, "name": name, "arguments": arguments})
        self.grow(output)
        return self.entry(
            "message", message={"role": "toolResult", "toolCallId": call, "content": output}
        )

    def shell(self, line, output):
        return self.tool("bash", {"command": line}, output)

    def read(self, name, text):
        self.tool("read", {"path": name}, text)

    def edit(self, name, old, new):
        self.tool("edit", {"path": name, "edits": [{"oldText": old, "newText": new}]}, "Done.")

    def compact(self, summary, first_kept=None):
        self.tokens, kept = 5_000, first_kept or f"{self.count + 1:07}"
        self.entry("compaction", summary=summary, firstKeptEntryId=kept, systemMessage=self.system)


class Gemini(Writer):
    key, identity = "gemini-cli", THREAD

    def place(self):
        return f".gemini/tmp/shop/chats/session-2026-11-03T09-30-{THREAD[:8]}.jsonl"

    def begin(self):
        self.ids = []
        (self.path.parent.parent / ".project_root").write_text(self.folder)
        self.write({"sessionId": THREAD, "projectHash": "0", "kind": "main"})

    def message(self, kind, content, **more):
        self.ids.append(self.new_id())
        self.write({"id": self.ids[-1], "timestamp": TIME, "type": kind, "content": content} | more)
        return self.ids[-1]

    def user(self, text):
        self.grow(text)
        return self.message("user", [{"text": text}])

    def reply(self, text, **more):
        tokens = dict(zip(("input", "output"), self.grow([text, more]), strict=True))
        return self.message("gemini", text, tokens=tokens, model="gemini-2.5-flash", **more)

    def tool(self, name, arguments, output, **more):
        call = {"id": self.new_id(f"{name}__"), "name": name}
        result = [{"functionResponse": call | {"response": {"output": output}}}]
        self.reply("", toolCalls=[call | {"args": arguments} | more])
        self.grow(output)
        return self.message("user", result)

    def shell(self, line, output):
        return self.tool("run_shell_command", {"command": line}, output)

    def read(self, name, text):
        self.tool("read_file", {"file_path": name}, text)

    def edit(self, name, old, new):
        self.tool("replace", {"file_path": name, "old_string": old, "new_string": new}, "Done.")

    def compact(self, summary):
        old, self.ids, self.tokens = self.ids, [], 5_000
        self.user(f"<state_snapshot>{summary}</state_snapshot>")
        self.write({"$patch": {"removeIds": old}})


class OpenCode(Writer):
    key, identity = "opencode", "ses_one"
    model = {"providerID": "anthropic", "modelID": "claude-opus-4-5"}  # noqa: RUF012

    def place(self):
        return ".local/share/opencode/opencode.db"

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(statement, values)

    def begin(self):
        self.sql("PRAGMA journal_mode = WAL")
        self.sql("CREATE TABLE session (id, parent_id, directory, title, time_updated, revert)")
        self.sql("CREATE TABLE message (id, session_id, time_created, data)")
        self.sql("CREATE TABLE part (id, message_id, data)")
        self.sql("CREATE TABLE credential (secret)")
        self.sql("CREATE INDEX by_time ON message (session_id, time_created, id)")
        self.sql("CREATE INDEX by_message ON part (message_id, id)")
        self.start_session("ses_one")

    def start_session(self, identity, parent=None):
        self.session = identity
        self.sql(
            "INSERT INTO session VALUES (?, ?, ?, 'Go.', ?, NULL)",
            identity,
            parent,
            self.folder,
            MILLISECONDS,
        )

    def message(self, info, *parts):
        identity = self.new_id("msg_")
        time = MILLISECONDS + self.count
        self.sql(
            "INSERT INTO message VALUES (?, ?, ?, ?)",
            identity,
            self.session,
            time,
            json.dumps(info | {"time": {"created": time}}),
        )
        for part in parts:
            self.sql(
                "INSERT INTO part VALUES (?, ?, ?)", self.new_id("prt_"), identity, json.dumps(part)
            )
        return identity

    def answer(self, part, said, **more):
        tokens = dict(zip(("input", "output"), self.grow(said), strict=True))
        return self.message({"role": "assistant", "tokens": tokens} | self.model | more, part)

    def user(self, text):
        self.grow(text)
        return self.message({"role": "user", "model": self.model}, {"type": "text", "text": text})

    def reply(self, text, **more):
        return self.answer({"type": "text", "text": text}, text, **more)

    def tool(self, name, arguments, output, **more):
        state, call = (
            {"status": "completed", "input": arguments, "output": output},
            self.new_id("call_"),
        )
        self.answer(
            {"type": "tool", "tool": name, "callID": call, "state": state | more}, arguments
        )
        self.grow(output)
        return call

    def shell(self, line, output):
        self.tool("bash", {"command": line}, output)

    def read(self, name, text):
        lines = "".join(f"{n}: {line}\n" for n, line in enumerate(text.splitlines(), 1))
        self.tool("read", {"filePath": name}, f"<content>\n{lines}\n(End of file)\n</content>")

    def edit(self, name, old, new):
        self.tool("edit", {"filePath": name, "oldString": old, "newString": new}, "Done.")

    def compact(self, summary, tail=None):
        asked = self.message(
            {"role": "user", "model": self.model}, {"type": "compaction", "tail_start_id": tail}
        )
        self.reply(summary, summary=True, finish="stop", parentID=asked)
        self.tokens = 5_000


WRITERS = (Codex, Pi, Gemini, OpenCode)

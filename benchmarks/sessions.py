"""Made-up sessions of a given size, in each format, which can go on growing."""

import json
import random
from pathlib import Path

from inspector import ContextLog
from inspector.core.tokens.counter import guess_tokens
from inspector.demo import shop
from tests.editing.agents import AGENTS, ClaudeCode
from tests.native.conftest import bash
from tests.native.provider import response_to

INSTRUCTION = "Never touch the schema of the orders table."
COMPACTS_AT = 167_000


class ApiLog:
    """Each line holds a whole request."""

    key = "api-log"

    def __init__(self, home: Path, _: Path) -> None:
        self.path, self.tokens, self._messages = home / "requests.jsonl", 0, []

    def user(self, text: str) -> None:
        self._send({"role": "user", "content": text})

    def shell(self, line: str, output: str) -> None:
        call = {"type": "tool_use", "id": f"c{self.tokens}", "name": "bash"}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        self._messages.append({"role": "assistant", "content": [call | {"input": {"cmd": line}}]})
        self._send({"role": "user", "content": [result]})

    def compact(self, summary: str) -> None:
        self._messages, self.tokens = [], 0
        self.user(summary)

    def _send(self, message: dict) -> None:
        self._messages.append(message)
        self.tokens += guess_tokens(json.dumps(message))
        request = {"model": "claude-opus-4-6", "max_tokens": 8_000, "messages": self._messages}
        with self.path.open("a") as file:
            usage = {"input_tokens": self.tokens}
            print(json.dumps({"request": request, "usage": usage}), file=file)


class Native:
    key = "native"

    def __init__(self, _: Path, folder: Path) -> None:
        self._log = ContextLog("anthropic", "claude-opus-4-6", tools=[bash], project=folder)
        self.path, self.user, self.tokens, self._calls = self._log.path, self._log.add_user, 0, 0

    def shell(self, line: str, output: str) -> None:
        log, self._calls = self._log, self._calls + 1
        calls = [("bash", {"command": line})]
        response = response_to("anthropic", log.next_request(), log.tokens, self._calls, "", calls)
        log.add_result(log.add_reply(response).calls[0], output)
        self.tokens = log.tokens

    def compact(self, _: str) -> None:
        self._log.compact()
        self.tokens = self._log.tokens


FORMATS = {kind.key: kind for kind in (*AGENTS, ApiLog, Native)}


def make(key: str, home: Path, megabytes: float, seed: int = 1):
    """It compacts as an agent would, and ends on a context that is mostly full."""
    chance, agent = random.Random(seed), _begun(key, home)
    while agent.path.stat().st_size < megabytes * 1e6 or agent.tokens < 0.7 * COMPACTS_AT:
        if agent.tokens > COMPACTS_AT:
            agent.compact(f"The work so far. {chance.random()}")
        log = shop.test_log(chance.randint(1, 300))
        agent.shell(f"pnpm test {chance.random()}", f"{log}{chance.random()}")
        if chance.random() < 0.1:
            agent.user(f"Go on to step {chance.random()}.")
    return agent


def make_wide(home: Path, seed: int = 1) -> ClaudeCode:
    """One context of a million tokens, in 20,000 items."""
    chance, agent = random.Random(seed), _begun(ClaudeCode.key, home)
    for number in range(10_000):
        lines = 3 if agent.tokens < 100 * number else 0
        agent.shell(f"make part{number}", f"{'step passed; ' * 8 * lines}{chance.random()}")
    return agent


def _begun(key: str, home: Path):
    (folder := home / "shop").mkdir(exist_ok=True)
    agent = FORMATS[key](home, folder)
    agent.user(INSTRUCTION)
    return agent

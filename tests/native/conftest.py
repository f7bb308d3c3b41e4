import json

import pytest

from inspector import ContextLog
from tests.native.provider import APIS, Provider

GOAL = "Fix the build, and never touch the schema."


def bash(command: str) -> str:
    """Run a command."""


def read_file(path: str) -> str:
    """Read a file."""


def output(name, lines=150):
    return "".join(f"{name} step {n} finished without a warning\n" for n in range(lines))


class Agent:
    """A log, and a provider that checks each of its requests."""

    def __init__(self, api, project, window=200_000, scale=1.15, **options):
        model = "claude-sonnet-4-6" if api == "anthropic" else "gpt-5"
        options = {"tools": [bash, read_file], "system": "Be brief.", "max_output": 1_000} | options
        self.log = ContextLog(api, model, project=project, window=window, **options)
        self.provider, self.path = Provider(api, window, scale), self.log.path

    def request(self):
        body = self.log.next_request()
        self.provider.check(body)
        return body

    def sent(self):
        return json.dumps(self.request(), ensure_ascii=False)

    def reply(self, text="", calls=(), thinking=""):
        return self.log.add_reply(
            self.provider.respond(self.log.next_request(), text, calls, thinking)
        )

    def use(self, name, arguments, result, thinking=""):
        (call,) = self.reply(calls=[(name, arguments)], thinking=thinking).calls
        self.log.add_result(call, result)
        return call

    def work(self, rounds=5, name="build"):
        for n in range(rounds):
            self.use("bash", {"command": f"make {name}{n}"}, output(f"{name}{n}"), f"Try {n}.")


@pytest.fixture(params=APIS)
def api(request):
    return request.param


@pytest.fixture
def start(project):
    def make(api="anthropic", **options):
        agent = Agent(api, project, **options)
        agent.log.add_user(GOAL)
        return agent

    return make

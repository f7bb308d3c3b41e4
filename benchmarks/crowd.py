"""A home folder with many made-up sessions, of all five agents."""

import os
import random
import time
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

from inspector.core.clients.claude_code.storage import project_store
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.tokens.counter import guess_tokens
from inspector.demo import shop
from tests import writers

PROJECTS = ("fernway-shop", "billing-api", "tidepool", "docs-site", "atlas-mobile", "infra")
PROMPTS = (
    "Move the VAT rate into a table by country",
    "Why does the nightly import run out of memory?",
    "Add retries with backoff to the webhook sender",
    "Upgrade to React 20 and fix what breaks",
    "Write the migration guide for version 3",
    "Find the flaky test in the checkout suite",
    "Split the Terraform state by environment",
    "Make search ignore accents and case",
    "Review the open pull request for races",
    "Cut the cold start of the image worker",
    "Port the CSV exporter to streams",
    "Add an offline mode to the map view",
    "Explain how refunds reach the ledger",
)


def work(agent, chance: random.Random, rounds: int, largest: int = 60) -> None:
    run = agent.bash if isinstance(agent, SessionWriter) else agent.shell
    lines = shop.FILES["src/checkout.ts"].split("\n")
    for _ in range(rounds):
        size, number = chance.randint(1, largest), chance.randrange(10_000)
        if (step := chance.random()) < 0.2:
            code = "\n".join(chance.choices(lines, k=3 * size))
            agent.edit(f"src/new{number}.ts", "// to come", code)
        elif step < 0.5:
            agent.read(f"src/part{number}.ts", "\n".join(chance.choices(lines, k=3 * size)))
        else:
            run(f"pnpm test part{number}", f"{shop.test_log(size)}{number}")


def claude(folder: Path, chance: random.Random, prompt: str, age: float = 0) -> SessionWriter:
    """Its first record is `age` seconds old. HOME says where it goes."""
    store = project_store(str(folder))
    store.mkdir(parents=True, exist_ok=True)
    path = store / f"{UUID(int=chance.getrandbits(128), version=4)}.jsonl"
    agent = SessionWriter(path, folder.as_posix(), count=guess_tokens)
    agent.time = datetime.fromtimestamp(time.time() - age, UTC)
    agent.user(prompt)
    agent.memory({"CLAUDE.md": shop.MEMORY})
    agent.preamble(shop.SYSTEM_PROMPT, shop.TOOLS)
    return agent


def subagent(parent: SessionWriter, chance: random.Random, prompt: str) -> SessionWriter:
    name = f"a{chance.getrandbits(60):x}"
    path = parent.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    agent = SessionWriter(path, parent.folder, count=guess_tokens)
    agent.time, agent.envelope = parent.time, {"isSidechain": True, "agentId": name}
    agent.user(prompt)
    return agent


def other(kind, home: Path, folder: Path, chance: random.Random, prompt: str, age: float = 0):
    """The tests' writers have one id and one time, which are set here for each session."""
    writers.THREAD = str(UUID(int=chance.getrandbits(128), version=4))
    began = datetime.fromtimestamp(time.time() - age, UTC)
    writers.TIME, writers.MILLISECONDS = began.isoformat(), round(began.timestamp() * 1000)

    class Placed(kind):
        def place(self):
            return super().place().replace("tmp/shop", f"tmp/{folder.name}")

        def begin(self):
            if kind is not writers.OpenCode or not self.path.exists():
                return super().begin()
            self.count = chance.randrange(10**6) * 1_000
            writers.MILLISECONDS -= self.count
            self.start_session(f"ses_{writers.THREAD[:8]}")
            now = writers.MILLISECONDS + self.count
            return self.sql("UPDATE session SET time_updated = ? WHERE id = ?", now, self.session)

    agent = Placed(home, folder)
    if kind is writers.OpenCode:
        agent.sql("UPDATE session SET title = ? WHERE id = ?", prompt, agent.session)
    agent.user(prompt)
    return agent


def fill(home: Path, count: int, seed: int = 1, projects: int = 120, largest: int = 60) -> None:
    """Seven in ten are Claude Code's, and one in ten of those has subagents."""
    chance = random.Random(seed)
    for number in range(count):
        place = chance.randrange(projects)
        name = PROJECTS[place % len(PROJECTS)] + (f"-{place}" if place >= len(PROJECTS) else "")
        prompt, age = PROMPTS[(5 * number + 7) % len(PROMPTS)], 3_600 * 1.3 * (number + 1)
        if chance.random() < 0.7:
            agent = claude(home / name, chance, prompt, age)
            for _ in range(chance.randint(1, 3) if chance.random() < 0.1 else 0):
                helper = subagent(agent, chance, "Survey the callers of the old API")
                work(helper, chance, 4)
                helper.reply("There are four.")
                os.utime(helper.path, (time.time() - age + 600,) * 2)
        else:
            agent = other(chance.choice(writers.WRITERS), home, home / name, chance, prompt, age)
        work(agent, chance, chance.randint(2, 40), largest)
        agent.reply("That is done.")
        if not isinstance(agent, writers.OpenCode):
            os.utime(agent.path, (time.time() - age + 600,) * 2)

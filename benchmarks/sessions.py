"""Made-up sessions of a given size."""

import random
from pathlib import Path

from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.tokens.counter import guess_tokens
from inspector.demo import shop
from tests.writers import Writer


def make(path: Path, megabytes: float, context: int, seed: int) -> SessionWriter:
    """It compacts at `context` tokens. A very large context is made of many small rounds."""
    chance = random.Random(seed)
    agent = SessionWriter(path, "/nonexistent/shop", count=guess_tokens)
    agent.user("Start.")
    agent.memory({"CLAUDE.md": shop.MEMORY})
    agent.preamble(shop.SYSTEM_PROMPT, shop.TOOLS)
    largest = 60 if context < 500_000 else 2
    lines = shop.FILES["src/checkout.ts"].split("\n")
    while path.stat().st_size < megabytes * 1e6 or agent.tokens < context * 0.8:
        size, step = chance.randint(1, largest), chance.random()
        if agent.tokens > context:
            agent.compact("The work so far.")
        elif step < 0.3:
            agent.read(
                f"src/m{chance.randrange(200)}.ts", "\n".join(chance.sample(lines, 3 * size))
            )
        elif step < 0.9:
            agent.bash(f"pnpm test {step}", shop.test_log(size) + str(step))
        else:
            agent.reply(f"That took {step} seconds.")
            agent.user(f"Go on to step {step}.")
    return agent


def make_other(kind: type[Writer], home: Path, megabytes: float, seed: int) -> Writer:
    chance, agent = random.Random(seed), kind(home, "/nonexistent/shop")
    agent.user("Start.")
    while agent.path.stat().st_size < megabytes * 1e6 or agent.tokens < 130_000:
        if agent.tokens > 167_000:
            agent.compact("The work so far.")
        agent.shell(f"pnpm test {chance.random()}", shop.test_log(chance.randint(1, 150)))
    return agent

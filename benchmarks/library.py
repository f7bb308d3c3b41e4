"""Time `next_request()` early and late in a long run. Prints a Markdown table.

Usage: python -m benchmarks.library

The agent compacts by itself, so its context grows and falls back. Only requests of about 100,000
tokens are compared. The time is the processor's, and includes taking in the round before.
"""

import os
import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from inspector import ContextLog
from inspector.core.clients.native.records import Api
from tests.native.conftest import GOAL, bash, output
from tests.native.provider import APIS, Provider

WINDOW, COMPACT_AT = 200_000, 110_000
COMPARED = range(90_000, COMPACT_AT)
STAGES = (100, 1_000)
SAMPLES = 15


@dataclass(frozen=True)
class Round:
    number: int
    tokens: int
    blocks: int
    request: float  # seconds
    recording: float


def rounds(api: Api, project: Path) -> Iterator[Round]:
    log = ContextLog(
        api, "a-model", tools=[bash], project=project, window=WINDOW, compact_at=COMPACT_AT
    )
    provider, chance = Provider(api, WINDOW), random.Random(1)
    log.add_user(GOAL)
    for number in range(1, STAGES[-1] + 201):
        start = time.process_time()
        body = log.next_request()
        request, tokens = time.process_time() - start, log.tokens
        calls = [("bash", {"command": f"make {number}"})]
        response = provider.respond(body, output(number, 20), calls)
        result = output(number, chance.randrange(40, 120))
        start = time.process_time()
        log.add_result(log.add_reply(response).calls[0], result)
        blocks = len(body.get("messages") or body["input"])
        yield Round(number, tokens, blocks, request, time.process_time() - start)


def main(project: Path) -> None:
    print("| API | Calls | Tokens | Messages | `next_request()` | Recording a round | Slowest |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for api in APIS:
        played = list(rounds(api, project))
        for stage in STAGES:
            alike = (r for r in played if r.tokens in COMPARED)
            near = sorted(alike, key=lambda r: abs(r.number - stage))[:SAMPLES]
            numbers = [r.number for r in near]
            slowest = max(r.request for r in played if abs(r.number - stage) < 100)
            print(
                f"| {api} | {min(numbers):,} to {max(numbers):,} "
                f"| {median(r.tokens for r in near):,} | {median(r.blocks for r in near)} "
                f"| {median(r.request for r in near) * 1e3:.1f} ms "
                f"| {median(r.recording for r in near) * 1e3:.1f} ms | {slowest * 1e3:.0f} ms |"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["XDG_DATA_HOME"] = scratch
        main(Path(scratch))

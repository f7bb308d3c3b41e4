"""Time `next_request()` early and late in a long run. Prints a Markdown table.

Usage: python -m benchmarks.library

The agent compacts by itself, so its context grows and falls back. Only requests of about 100,000
tokens are compared. Talk is summarised, so a run of mostly talk has a like context at both points.
Tool output is evicted, so there the same tokens hold more messages later. Times are CPU time.
"""

import random
import time
from collections.abc import Iterator
from itertools import count, islice, product
from pathlib import Path
from statistics import median

from msgspec import Struct

from inspector import ContextLog
from inspector.core.clients.native.records import Api
from tests.isolation import empty_home
from tests.native.conftest import GOAL, bash, output
from tests.native.provider import APIS, response_to

WINDOW, COMPACT_AT = 200_000, 110_000
COMPARED = range(90_000, COMPACT_AT)
STAGES = (100, 1_000)
SAMPLES = 15


class Round(Struct, frozen=True):
    number: int
    tokens: int
    blocks: int
    request: float  # seconds
    recording: float


def rounds(api: Api, mostly: str, project: Path) -> Iterator[Round]:
    log = ContextLog(
        api, "a-model", tools=[bash], project=project, window=WINDOW, compact_at=COMPACT_AT
    )
    chance = random.Random(1)
    log.add_user(GOAL)
    for number in count(1):
        start = time.process_time()
        body = log.next_request()
        request, tokens = time.process_time() - start, log.tokens
        calls = [("bash", {"command": f"make {number}"})]
        texts = [output(number, 5), output(number, chance.randrange(60, 140))]
        said, result = texts[::-1] if mostly == "talk" else texts
        response = response_to(api, body, tokens, number, said, calls)
        start = time.process_time()
        log.add_result(log.add_reply(response).calls[0], result)
        blocks = len(body.get("messages") or body["input"])
        yield Round(number, tokens, blocks, request, time.process_time() - start)


def compared(played: Iterator[Round], stage: int, skipped: list[Round]) -> Iterator[Round]:
    for one in played:
        if one.number > stage - SAMPLES // 2 and one.tokens in COMPARED:
            yield one
        elif one.number > 1:  # the first loads the vocabulary
            skipped.append(one)


def main(project: Path) -> None:
    print("| API | Mostly | Calls | Tokens | Messages | `next_request()` | Recording a round |")
    print("| --- | --- | --- | ---: | ---: | ---: | ---: |")
    others: list[Round] = []
    for mostly, api in product(("talk", "tool output"), APIS):
        # A run for each stage, played in turns, so that a busy machine slows both alike.
        runs = [compared(rounds(api, mostly, project), stage, others) for stage in STAGES]
        for near in zip(*islice(zip(*runs, strict=True), SAMPLES), strict=True):
            print(
                f"| {api} | {mostly} | {near[0].number:,} to {near[-1].number:,} "
                f"| {median(r.tokens for r in near):,} | {median(r.blocks for r in near)} "
                f"| {median(r.request for r in near) * 1e3:.1f} ms "
                f"| {median(r.recording for r in near) * 1e3:.1f} ms |"
            )
    print(f"\nThe slowest request, compacting, took {max(r.request for r in others):.2f} s.")


if __name__ == "__main__":
    with empty_home() as scratch:
        main(scratch)

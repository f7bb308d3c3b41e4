"""The limits in docs/limits.md on a record's size, depth and number of values."""

import json
import os
from compression import zstd

import pytest

from inspector.core import json_limits, unpacking
from inspector.core.errors import InspectorError
from inspector.core.json_limits import DEEPEST, LARGEST_RECORD, BeyondLimitError, load
from tests.robustness.mutations import answer, run_every_command
from tests.robustness.samples import LOGS, as_bytes, records_in
from tests.support import call, run, snapshot_of, texts_of

MEMORY_CAP = 600 * 10**6  # bytes


def nested(depth):
    return "[" * depth + "]" * depth


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def test_the_depth_limit_is_exact():
    assert load(nested(DEEPEST))
    for depth in (DEEPEST + 1, 100_000):
        with pytest.raises(BeyondLimitError, match="200 levels"):
            load(nested(depth))


def test_only_values_count_as_values(monkeypatch):
    monkeypatch.setattr(json_limits, "MOST_VALUES", 50)
    monkeypatch.setattr(json_limits, "_PIECE", 7)
    text = ['\\",[{' * 100 + "\\"] * 3
    assert load(json.dumps(text)) == text
    with pytest.raises(BeyondLimitError, match="values"):
        load(json.dumps([*text, *range(50)]))


def test_every_command_takes_the_deepest_record(agent, project):
    agent.user("Go.")
    agent.reply(call("deep") | {"input": {"command": "make", "a": load(nested(DEEPEST - 5))}})
    agent.result("deep", "ok " * 500)
    agent.user("More.")
    agent.reply("Done.")
    assert snapshot_of(agent).context.skipped_lines == 0
    run_every_command(agent.path, project)


@pytest.mark.parametrize("name", LOGS)
def test_a_record_that_is_too_deep_is_skipped_and_counted(name, home, project, path):
    *before, last = records_in(name, home, project)
    path.write_bytes(as_bytes([*before, last]))
    clean = json.loads(answer("report", path, "--json"))
    path.write_bytes(as_bytes(before) + f'{{"a": {nested(5_000)}}}\n'.encode() + as_bytes([last]))
    assert json.loads(answer("report", path, "--json")) == clean | {"skipped_lines": 1}


def test_a_record_of_20_megabytes_is_read(agent):
    agent.user("Go.")
    agent.row("user", message={"role": "user", "content": (text := "word " * 4_000_000)})
    assert texts_of(agent)[-1] == text


@pytest.mark.skipif(os.name == "nt", reason="It has no memory cap")
def test_huge_records_are_refused_under_a_memory_cap(agent):
    agent.user("Before.")
    with agent.path.open("r+b") as file:
        file.seek(MEMORY_CAP, os.SEEK_END)  # a hole, which takes no disk
        file.write(b'\n{"a": [' + b"{}," * 10_000_000 + b"{}]}\n")
    agent.reply("After.")
    done = run("report", agent.path, preexec_fn=capped)
    assert "Before." in done.stdout and "After." in done.stdout
    assert "2 lines could not be read: not JSON, too large or too deep." in done.stdout


def test_a_document_beyond_a_limit_is_refused_with_the_reason(path):
    path.write_text(f'{{"messages": {nested(300)}}}')
    with pytest.raises(InspectorError, match="nested more than 200 levels deep"):
        snapshot_of(path)
    os.truncate(path, LARGEST_RECORD + 1)
    with pytest.raises(InspectorError, match="larger than 128 MB"):
        snapshot_of(path)


def test_a_compressed_file_may_not_unpack_without_bound(path, monkeypatch):
    monkeypatch.setattr(unpacking, "_ALWAYS_ALLOWED", 10**6)
    path.write_bytes(zstd.compress(b"\n" * 5 * 10**6))
    with pytest.raises(InspectorError, match="unpacks to more than 1 MB"):
        snapshot_of(path)

"""The format as its documents give it, and as other writers may write it."""

import codecs
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import jsonschema
import pytest

from inspector import ContextLog, InspectorError
from inspector.core.clients.native.records import TYPES, json_schema
from tests.support import (
    answer_of,
    chronicle_of,
    findings_of,
    item_named,
    records_of,
    request_of,
    review_of,
    run,
    snapshot_of,
)

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests/data/native-1.jsonl"
REQUEST = json.loads((ROOT / "tests/data/native-1-request.json").read_text())
SCHEMA = json.loads((ROOT / "docs/native-format.schema.json").read_text())
REPORTING = "from inspector.cli import main\ntry: main()\nexcept SystemExit as e: assert not e.code"


@pytest.fixture
def log(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path))


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_published_schema_is_current():
    assert json_schema() == SCHEMA


def test_the_sample_has_every_record_and_fits_the_schema():
    records, validator = records_of(SAMPLE), jsonschema.Draft202012Validator(SCHEMA)
    assert {record["type"] for record in records} == set(TYPES)
    assert all(map(validator.is_valid, records))
    assert not validator.is_valid({"type": "result", "id": "1", "text": "of no call"})


def test_version_1_gives_the_request_that_its_agent_sent():
    assert request_of(SAMPLE) == REQUEST
    assert snapshot_of(SAMPLE).context.skipped_lines == 0
    assert len(chronicle_of(SAMPLE).steps) == 7
    assert answer_of(SAMPLE, "all step 30 finished").verdict == "cut"


def test_version_1_can_be_undone_and_resumed(log, project):
    assert run("undo", log).returncode == 0
    resumed = ContextLog("anthropic", "claude-sonnet-4-6", path=log, project=project)
    assert resumed.mode == "review" and "lint step 7" in json.dumps(resumed.next_request())
    assert "all step 30" in resumed.whole_result("call_2_0")


def test_the_example_in_the_docs(log):
    log.write_text(
        re.search(r"```jsonl\n(.*?)```", (ROOT / "docs/native-format.md").read_text(), re.S)[1]
    )
    body = json.loads(run("preview", log).stdout)
    assert body["system"][0]["text"] == "Be brief." and not findings_of(log, "damage")
    assert body["messages"][-1]["content"][0]["content"] == "[Evicted.]"


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data + b'\n{"type":"of-a-later-release","id":"x"}\n',
        lambda data: b"".join(
            json.dumps(json.loads(line) | {"added": 1}, sort_keys=True).encode() + b"\n"
            for line in data.splitlines()
        ),
    ],
)
def test_however_it_is_saved_it_reads_and_takes_edits_alike(log, saved):
    log.write_bytes(saved(log.read_bytes()))
    assert request_of(log) == REQUEST
    assert run("evict", log, item_named(snapshot_of(log), "bash make unit").id).returncode == 0
    assert "unit step" not in json.dumps(request_of(log)) and not findings_of(log, "damage")


def test_a_later_version_is_refused_and_left_alone(log, project):
    log.write_bytes(data := log.read_bytes().replace(b'"version":1', b'"version":2'))
    with pytest.raises(InspectorError, match="newer release"):
        ContextLog("anthropic", "claude-sonnet-4-6", path=log, project=project)
    assert log.read_bytes() == data


def test_another_writers_flock_holds_the_library_back(start):
    fcntl, agent = pytest.importorskip("fcntl"), start()
    with ThreadPoolExecutor() as pool:
        with Path(f"{agent.path}.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            writing = pool.submit(agent.log.add_user, "Second.")
            assert not wait([writing], timeout=0.3).done
            with agent.path.open("a") as file:
                file.write('{"type":"prompt","id":"theirs","text":"First."}\n')
        writing.result()
    assert [record["text"] for record in records_of(agent.path)[-2:]] == ["First.", "Second."]


def spoilt(value):
    """Copies with one value, at any depth, of a wrong kind."""
    yield from (wrong for wrong in (None, [{}], "?") if wrong != value)
    if isinstance(value, dict):
        yield from (value | {key: bad} for key, inner in value.items() for bad in spoilt(inner))
    elif isinstance(value, list) and value:
        yield from ([*value[:-1], bad] for bad in spoilt(value[-1]))


@pytest.mark.parametrize("kind", sorted(set(TYPES) - {"context-log"}))
def test_a_bad_record_spoils_only_itself(log, kind):
    records = records_of(log)
    at = max(at for at, record in enumerate(records) if record["type"] == kind)
    records.append({"type": "prompt", "id": "last", "text": "Still there?"})
    for bad in spoilt(records[at]):
        write(log, [*records[:at], bad, *records[at + 1 :]])
        assert "Still there?" in json.dumps(request_of(log)), bad
        assert review_of(log) and chronicle_of(log).steps


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import inspector", "inspector.core"),
        ("import inspector.cli", "inspector.core.library pydantic filelock textual rich"),
        ("from inspector import ContextLog", "textual rich click anthropic openai"),
        (REPORTING, "inspector.core.library filelock textual"),
    ],
)
def test_each_way_in_loads_only_what_it_needs(code, unwanted):
    code += f"\nimport sys; assert not (found := sys.modules.keys() & {unwanted.split()}), found"
    done = subprocess.run([sys.executable, "-c", code, "report", SAMPLE], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")

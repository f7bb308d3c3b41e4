"""Seeded properties of every format. The fuzzers in fuzz/ go on from here."""

import codecs
import json
from compression import zstd

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.core import jsonl
from tests.robustness.mutations import KINDS_OF_CHANGE, mutated, run_every_command
from tests.robustness.reading import check_lines, read_in_pieces, read_whole
from tests.robustness.samples import FORMATS, as_bytes, play, records_in
from tests.writers import OpenCode

FRAGMENTS = (b"\n", b"\r\n", b" ", b"{}", b'{"a": "b"}', b"{", b"x" * 9, b"\xff", codecs.BOM_UTF8)
COLUMNS = {
    "session": ("id", "parent_id", "directory", "title", "time_updated", "revert"),
    "message": ("id", "time_created", "data"),
    "part": ("id", "message_id", "data"),
}
CELLS = (None, 0, -1, 1e99, "", "[]", "{}", "{", b"\xff", "msg_0000001", '{"messageID": 1}')
RANDOM = st.randoms(use_true_random=True)  # seeded; plain integers would crowd at the file's start


@given(st.lists(st.sampled_from(FRAGMENTS)), st.integers(1, 20))
def test_lines_are_the_same_from_either_end(path, monkeypatch, fragments, block):
    monkeypatch.setattr(jsonl, "_BLOCK", block)
    check_lines(path, b"".join(fragments))


@settings(max_examples=12)
@given(chance=RANDOM)
def test_reading_in_pieces_equals_reading_whole(records, path, project, monkeypatch, chance):
    monkeypatch.setattr(jsonl, "_BLOCK", chance.choice((50, 700, 1 << 18)))
    data = as_bytes(records)
    cuts = chance.sample(range(len(data)), chance.choice((1, 3, 20)))
    assert read_in_pieces(path, data, cuts, project) == read_whole(path, data, project)


@settings(max_examples=12)
@given(chance=RANDOM)
def test_no_mutation_crashes_a_command(records, path, project, chance):
    changes = [
        (chance.randrange(KINDS_OF_CHANGE), chance.getrandbits(20), chance.getrandbits(20))
        for _ in range(chance.choice((1, 4, 16)))
    ]
    path.write_bytes(as_bytes(mutated(records, changes)))
    run_every_command(path, project)


@settings(max_examples=25)
@given(chance=RANDOM)
def test_no_odd_cell_of_a_database_crashes_a_command(tmp_path_factory, project, chance):
    agent = play(OpenCode(tmp_path_factory.mktemp("home"), project))
    for table in chance.choices(list(COLUMNS), k=3):
        change = f"UPDATE {table} SET {chance.choice(COLUMNS[table])} = ? WHERE rowid = ?"
        agent.sql(change, chance.choice(CELLS), 1 if table == "session" else chance.randint(1, 12))
    run_every_command(agent.path, project)


def test_a_file_saved_another_way_reads_the_same(records, path, project):
    clean = as_bytes(records)
    expected = read_whole(path, clean, project)
    assert any("schema" in item.text or "pnpm" in item.text for item, _ in expected["items"])
    for data in (
        codecs.BOM_UTF8 + clean.replace(b"\n", b"\r\n"),
        b"\n" + clean.replace(b"\n", b" \n\t\n"),
        clean.rstrip(),
        "\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode(),
        zstd.compress(clean),
    ):
        assert read_whole(path, data, project) == expected


@pytest.mark.parametrize("name", [name for name in FORMATS if not name.startswith("api")])
def test_windows_paths_mean_the_same_files(name, home, path, project):
    data = as_bytes(records_in(name, home, project))
    expected = [item.label for item, _ in read_whole(path, data, project)["items"]]
    windows = data.replace(b"/src/a.py", rb"\\src\\a.py").replace(bytes(project), rb"c:\\shop")
    assert [item.label for item, _ in read_whole(path, windows, project)["items"]] == expected


def test_a_result_forgets_a_call_that_the_next_request_drops(home, path, project):
    *_, before, last = records_in("api-anthropic", home, project)
    del last["request"]["messages"][1]
    data, cut = as_bytes([before, last]), len(as_bytes([before]))
    state = read_in_pieces(path, data, [cut], project)
    assert "(result of an unknown call)" in [item.label for item, _ in state["items"]]
    assert state == read_whole(path, data, project)

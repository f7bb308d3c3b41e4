"""What a release stored opens in every later one. The samples in data/ never change."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from inspector.core import store
from inspector.core.errors import InspectorError
from tests.support import chronicle_of, snapshot_of

DATA = Path(__file__).parent / "data"
KEPT = ["summary", "prompt", "call", "result", "reply"]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("claude-code-fork-1.jsonl", ["memory", *KEPT]),
        ("claude-code-fork-2.jsonl", [*KEPT, "prompt"]),
        ("codex-fork-1.jsonl", ["system", *KEPT, "prompt"]),
        ("pi-fork-1.jsonl", ["system", *KEPT, "prompt"]),
        ("gemini-cli-fork-1.jsonl", [*KEPT, "prompt"]),
        ("opencode-fork-1.json", ["notice", *KEPT, "prompt"]),
    ],
)
def test_a_fork_opens_whole(name, kinds):
    context = snapshot_of(DATA / name).context
    assert [item.kind for item in context.items] == kinds
    assert [item.kind for item in context.items if item.evicted] == ["result"]
    assert context.last_call.adjusted
    assert len(chronicle_of(DATA / name).eras) == 2


def load(script):
    store.store_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.store_path())) as database:
        database.executescript(script)


def test_a_store_of_version_4_is_read_and_written():
    load((DATA / "store-4.sql").read_text())
    fork = "27fcde9f-8e42-44e6-86d1-1a98d3ada8fa"
    store.set_pins("another", ["Use tabs."])
    assert store.dismissed_in("/shop") == {"0123456789"}
    assert store.pins_of(fork) == ("never touch the schema",)
    assert store.parent_of(fork) == "22222222-2222-4222-8222-222222222222"
    assert store.original("ea50a038b066") == ("Bash make test", "ok\n" * 120)


def test_a_store_of_a_later_release_is_left_alone():
    load("PRAGMA user_version = 1000")
    with pytest.raises(InspectorError, match="newer release"):
        store.set_pins("any", ["Use tabs."])

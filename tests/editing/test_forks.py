"""What holds for a fork of any agent's session."""

import errno
import json
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.core import discovery, marks, store
from inspector.core.editing import clearing, strategies
from inspector.core.editing.applying import apply
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.errors import InspectorError
from tests.editing.agents import AGENTS, RULE, applied, bench_of, builds, results_of
from tests.support import LOG, answer_of, findings_of, run, session_of, snapshot_of, texts_of


def evict_first(plan, bench):
    return bench.apply(plan, Operation.EVICT, [results_of(bench)[0].id])


def summarise(plan, bench):
    return strategies.compact(plan, bench, "summary")


def files_under(folder):
    return {
        path for path in folder.rglob("*") if path.is_file() and "opencode.db-" not in path.name
    }


@pytest.mark.parametrize("change", [evict_first, summarise])
def test_a_fork_has_the_size_of_its_preview_and_the_original_stays(any_agent, change, project):
    builds(any_agent)
    original = any_agent.path.read_bytes()
    done = applied(any_agent, change)
    fork = session_of(done.fork.path)
    assert any_agent.path.read_bytes() == original
    assert fork.client.key == any_agent.key
    assert fork.snapshot().budget.total == done.outcome.after.budget.total
    assert done.outcome.saved > 2_000
    assert fork.transcript.identity == done.fork.identity
    assert done.fork.identity != session_of(any_agent).transcript.identity
    assert done.fork.path.stat().st_mode & 0o777 == 0o600
    assert findings_of(done.fork.path, "damage") == []
    assert discovery.newest_in(project).path == any_agent.path


@pytest.mark.parametrize(
    ("change", "verdict"), [(evict_first, "cleared"), (summarise, "compacted")]
)
def test_why_finds_what_a_plan_removed_after_the_original_is_gone(any_agent, change, verdict):
    any_agent.user("Go.")
    any_agent.shell("./probe", f"{LOG}the valve pressure is 417 kPa\n{LOG}")
    builds(any_agent)
    fork = applied(any_agent, change).fork
    any_agent.path.unlink()
    assert answer_of(fork.path, "the valve pressure is 417 kPa").verdict == verdict


def test_turns_that_came_after_the_plan_are_carried_over(any_agent):
    builds(any_agent)
    bench = bench_of(any_agent)
    outcome = outcome_of(summarise(Plan(), bench), bench.snapshot)
    any_agent.user("One more thing.")
    any_agent.reply("Here it is.")
    done = apply(session_of(any_agent), outcome)
    assert texts_of(done.fork.path)[-2:] == ["One more thing.", "Here it is."]


def test_a_plan_that_the_agent_has_overtaken_is_refused(any_agent):
    builds(any_agent)
    bench = bench_of(any_agent)
    outcome = outcome_of(evict_first(Plan(), bench), bench.snapshot)
    any_agent.compact("The builds pass.")
    any_agent.user("Go on.")
    with pytest.raises(InspectorError, match="moved on"):
        apply(session_of(any_agent), outcome)


def test_a_lost_instruction_is_restored_at_the_end(any_agent):
    builds(any_agent)
    any_agent.compact("The builds pass.")
    any_agent.user("Go on.")
    any_agent.reply("Going.")
    answer = answer_of(any_agent, "never touch the schema")
    fork = applied(any_agent, lambda plan, _: clearing.restore(plan, answer)).fork
    assert texts_of(fork.path)[-1].endswith(RULE)
    assert answer_of(fork.path, "never touch the schema").verdict == "present"


def test_pins_and_evicted_text_go_with_the_fork(any_agent):
    builds(any_agent)
    done = applied(any_agent, lambda _, bench: evict_first(Plan(pins=("build 2\n",)), bench))
    (reference,) = marks.references_in("".join(texts_of(done.fork.path)))
    assert f"build 0\n{LOG}".strip() in store.original(reference)[1]
    assert store.pins_of(done.fork.identity) == ("build 2\n",)
    assert store.store_path().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_full_disk_leaves_nothing(any_agent, home, monkeypatch, has_nameless_files):
    builds(any_agent)
    before = files_under(home)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with pytest.raises(InspectorError, match="No space left"):
        applied(any_agent, summarise)
    assert files_under(home) == before


def test_a_file_system_without_hard_links_gets_the_fork_too(any_agent, tmp_path, monkeypatch):
    def unsupported(*_, **__):
        raise OSError(errno.EPERM, "no links")

    builds(any_agent)
    monkeypatch.setattr(os, "link", unsupported)
    (folder := tmp_path / "stick").mkdir()
    fork = applied(any_agent, summarise, output=folder / "fork").fork
    assert list(folder.iterdir()) == [fork.path]
    assert RULE in "".join(texts_of(fork.path))
    with pytest.raises(InspectorError, match="already exists"):
        applied(any_agent, summarise, output=fork.path)


def test_the_command_line_compacts_it(any_agent):
    builds(any_agent)
    done = json.loads(run("compact", any_agent.path, "--json").stdout)
    assert done["after"] == snapshot_of(Path(done["output"])).budget.total < done["before"]
    assert done["lost_instructions"] == []
    assert any_agent.key.partition("-")[0] in done["resume"]


TURNS = st.lists(
    st.tuples(
        st.sampled_from(["user", "reply", "shell", "shell", "read", "edit", "compact"]),
        st.integers(0, 2),
        st.sampled_from(["ok", "中文 \u2028 🙂 [Evicted", LOG[:900], LOG[:5_000]]),
    ),
    min_size=3,
    max_size=12,
)
CHANGES = st.lists(
    st.one_of(
        st.tuples(st.sampled_from(["evict", "evict", "trim", "diff"]), st.integers(0, 30)),
        st.tuples(st.sampled_from(["fit", "summary", "tiered", "micro", "restore"]), st.just(0)),
    ),
    min_size=1,
    max_size=4,
)


def play(agent, turns):
    agent.user(RULE)
    for verb, number, text in turns:
        arguments = {
            "shell": (f"make {number}", text),
            "read": (f"{number}.py", text),
            "edit": (f"{number}.py", "step 1 ", "stage 1 "),
            "compact": (f"The user said: {RULE}",),
        }
        getattr(agent, verb)(*arguments.get(verb, (text,)))
    agent.reply("Done.")
    agent.user("Last.")


def plan_from(changes, bench):
    plan, ids = Plan(), [key for key, item in bench.items.items() if RULE not in item.text]
    for name, number in changes:
        with suppress(InspectorError):
            if name == "restore":
                plan = replace(plan, restored=("Remember the port.",))
            elif name in list(Operation):
                plan = bench.apply(plan, Operation(name), [ids[number % len(ids)]], 100)
            else:
                plan = strategies.compact(plan, bench, name)
    return plan


@pytest.mark.parametrize("writer", AGENTS)
@settings(max_examples=25)
@given(turns=TURNS, rounds=st.lists(CHANGES, min_size=1, max_size=2))
def test_any_plan_makes_a_fork_that_is_exactly_its_preview(writer, project, turns, rounds):
    with tempfile.TemporaryDirectory() as scratch:
        agent = writer(Path(scratch), project)
        play(agent, turns)
        path = Path(shutil.move(agent.path, Path(scratch, "session")))
        for number, changes in enumerate(rounds):
            bench = bench_of(path)
            if plan := plan_from(changes, bench):
                outcome = outcome_of(plan, bench.snapshot)
                path = apply(session_of(path), outcome, Path(scratch, f"fork{number}")).fork.path
                forked, preview = snapshot_of(path), outcome.after
                assert [i.text for i in forked.context.items] == [
                    i.text for i in preview.context.items
                ]
                assert forked.budget.total == preview.budget.total
                assert forked.context.damage == ()
                assert RULE in json.dumps(forked.context.conversation.next_request().body)

import base64
import struct

from hypothesis import given
from hypothesis import strategies as st

from inspector.core.history.chronicle import Index
from inspector.core.model import Section
from inspector.core.tokens.ledger import spread
from tests.support import LOG, item_named, session_of, snapshot_of, thinking, workday


@given(st.integers(0, 10**7), st.lists(st.integers(0, 10**6), min_size=1))
def test_shares_add_up(total, weights):
    shares = spread(total, weights)
    assert sum(shares) == total
    assert min(shares) >= 0


def test_the_total_is_the_providers(agent):
    workday(agent)
    budget = snapshot_of(agent).budget
    assert (budget.total, budget.estimated) == (agent.tokens, 0)
    assert abs(budget.sections[Section.UNLOGGED] - 3_000) < 10


def test_an_item_is_sized_by_the_growth_that_it_caused(agent):
    agent.user("Go.")
    agent.bash("make", LOG)
    guess = snapshot_of(agent).budget
    agent.tokens += 200
    agent.reply("Done.")
    known = snapshot_of(agent).budget
    assert (guess.measured[2], known.measured[2]) == (False, True)
    assert known.sizes[2] == guess.sizes[2] + 200
    assert guess.estimated == guess.sizes[2]


def test_growth_that_the_items_cannot_explain_is_unlogged(agent):
    agent.user("Go.")
    agent.bash("make", "ok")
    agent.tokens += 5_000
    agent.reply("Done.")
    snapshot = snapshot_of(agent)
    assert snapshot.budget.sections[Section.UNLOGGED] == 8_000
    assert snapshot.size_by_id[item_named(snapshot, "Bash make").id] < 20


def test_thinking_without_text_takes_the_unexplained_output(agent):
    agent.user("Go.")
    usage = {"input_tokens": 3_005, "output_tokens": 4_000}
    message = {"id": "m", "model": agent.model, "usage": usage}
    for block in (thinking(""), {"type": "text", "text": "Done."}):
        agent.row("assistant", message=message | {"content": [block]})
    budget = snapshot_of(agent).budget
    assert budget.total == 7_005
    assert budget.sizes[1] > 3_990


def test_the_unlogged_opening_survives_a_compaction(agent):
    workday(agent)
    agent.compact("Summary.")
    assert abs(snapshot_of(agent).budget.total - agent.tokens) < 10


def test_an_image_costs_its_pixels_and_not_its_bytes(agent):
    header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 750, 600) + bytes(500_000)
    source = {"type": "base64", "data": base64.b64encode(header).decode()}
    agent.user([{"type": "image", "source": source}])
    assert 600 <= snapshot_of(agent).budget.total <= 620


@given(st.lists(st.integers(-9_000, 9_000), min_size=1, max_size=8))
def test_any_usage_leaves_the_total_exact_and_no_size_negative(new_agent, jumps):
    agent = new_agent()
    agent.path.unlink(missing_ok=True)
    agent.user("Go.")
    for jump in jumps:
        agent.bash("make", LOG[:2_000], thinking("Hm."))
        agent.tokens = max(50, agent.tokens + jump)
        agent._cached = 0
    agent.reply("Done.")
    budget = snapshot_of(agent).budget
    assert budget.total == agent.tokens
    assert min(*budget.sizes, *budget.sections.values()) >= 0


def test_spending_counts_each_call_once_across_compactions(agent):
    workday(agent, builds=2)
    agent.compact("Summary.")
    index = Index(session_of(agent).transcript)
    first = index.advance(60)
    agent.reply("One", "more.")
    second = index.advance(60)
    assert (len(first.steps), len(second.steps)) == (5, 6)
    assert 0 < first.dollars < second.dollars < 1

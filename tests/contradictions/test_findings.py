from collections import Counter
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.contradictions import CASES, judged_cases, precision_and_recall
from inspector.core.facts import Command, FileRead, MemoryFile, UserWords
from inspector.core.findings.contradictions import detect
from inspector.core.findings.contradictions.checks import pairs
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.words import words_in
from inspector.core.findings.contradictions.vocabulary import deeds, projects, relations, rows
from inspector.core.model import Fidelity, Item, Kind, Section
from tests.support import session_of

RULES = "Never push. Use pnpm. The port is 80. All tests pass. Added `a` to b.py."


@pytest.fixture
def examine(agent):
    agent.user("Hello.")
    session = session_of(agent)
    context, workspace = session.context(), session.new_workspace()
    return lambda items: list(detect(replace(context, items=tuple(items)), workspace))


def item(name, kind, text, *facts, **fields):
    return Item(name, kind, Section.HISTORY, name, text, facts=facts, **fields)


def everywhere(text, folder, number=0):
    """Items that put `text` in each place that the detector reads."""
    read = FileRead(f"{folder}/package.json", tuple(text.split("\n")), whole=True)
    call = f"call{number}"
    return [
        item(f"m{number}", Kind.MEMORY, text, MemoryFile(f"{folder}/CLAUDE.md", text, folder)),
        item(f"s{number}", Kind.SUMMARY, text),
        item(f"u{number}", Kind.PROMPT, text, UserWords(text)),
        item(f"f{number}", Kind.RESULT, text, read),
        item(f"c{number}", Kind.CALL, text, Command(text, folder), call_id=call),
        item(f"o{number}", Kind.RESULT, text, call_id=call),
        item(f"t{number}", Kind.CALL, "pytest", Command("pytest", folder), call_id=f"{call}t"),
        item(f"p{number}", Kind.RESULT, text, call_id=f"{call}t"),
        item(f"a{number}", Kind.REPLY, text),
    ]


def test_a_finding_quotes_each_side_and_keeps_its_id(hear, agent):
    turns = ("user", "Fix it. **Never** run `git clean`! Thanks."), ("run", "git clean -fd")
    (finding,) = hear(*turns)
    texts = {item.id: item.text for item in session_of(agent).context().items}
    assert [side.title for side in finding.evidence] == ["The user (older)", "The agent (newer)"]
    assert [side.text for side in finding.evidence] == [
        "**Never** run `git clean`!",
        "git clean -fd",
    ]
    assert all(side.text in texts[side.item] for side in finding.evidence)
    assert finding.items == tuple(side.item for side in finding.evidence)
    assert 0.6 <= finding.confidence < 1
    assert [again.id for again in hear(("run", "git clean -x"))] == [finding.id]


def test_memory_taken_from_disk_is_called_that(examine, project):
    memory = MemoryFile(f"{project}/CLAUDE.md", "Never push.", None)
    (finding,) = examine(
        [
            item("CLAUDE.md", Kind.MEMORY, "Never push.", memory, fidelity=Fidelity.INFERRED),
            item("call", Kind.CALL, "git push", Command("git push", str(project))),
        ]
    )
    assert finding.message.startswith("CLAUDE.md (read from disk) says")


@pytest.mark.parametrize(
    "unit", [" ", "a", "`", '"', "1.", "不", "a-", "no, ", "a or ", "\n", "x: "]
)
def test_a_megabyte_of_filler_hides_no_finding(examine, project, unit):
    items = everywhere(RULES, str(project)) + everywhere(unit * 1_000_000, str(project), 1)
    assert any("says “Never push.”" in finding.message for finding in examine(items))


def test_a_long_session_is_not_compared_pair_by_pair(examine, project, monkeypatch):
    texts = (f"Never log field{n}. Always log field{n + 1}. All tests pass." for n in range(2_200))
    items = [one for n, text in enumerate(texts) for one in everywhere(text, str(project), n)]
    compared = Mock(wraps=pairs._share_enough)
    monkeypatch.setattr(pairs, "_share_enough", compared)
    examine(items)
    assert 0 < compared.call_count < 2 * len(items)


PIECES = [
    *'never always use not if unless , ; : . ` " ( ) - -- / * 5 1.2.3 % v2 s MB port on to'.split(),  # noqa: SIM905
    *"git push grep ls -m pnpm tests pass Added removed only and or ask before it branch".split(),  # noqa: SIM905
    *["不要", "三次", "才", "的", "前", "²", "٣", "\n", "\n- ", "\n# ", "\n```\n", "a/b.py", "''"],
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12), min_size=2, max_size=2))
def test_no_text_breaks_it(examine, project, texts):
    first, second = (" ".join(pieces) for pieces in texts)
    for finding in examine(everywhere(first, str(project)) + everywhere(second, str(project), 1)):
        assert len(finding.evidence) == 2


def test_the_tables_name_only_terms_that_a_text_can_have():
    known = lexicon()
    reachable = {term for terms in known.meanings.values() for term in terms}
    reachable |= set(known.ambiguous.values())
    named = {term for _, terms in rows(deeds.COMMANDS) for term in terms}
    named |= {term for head, terms in rows(relations.IMPLIES) for term in (head, *terms)}
    named |= {head for table in (projects.FILES, projects.FEATURES) for head, _ in rows(table)}
    named |= {term for families in known.families.values() for f in families for term in f.purpose}
    unknown = (term for term in named - reachable if term.isalpha())
    assert [term for term in unknown if [word.term for word in words_in(term)] != [term]] == []


@pytest.mark.parametrize("file", sorted(CASES.glob("*.jsonl")), ids=lambda file: file.stem)
def test_the_labelled_cases(file):
    counts = Counter(
        (case["label"] == "conflict", bool(found)) for case, found in judged_cases(file)
    )
    precision, recall = precision_and_recall(counts)
    assert precision >= 0.95
    assert recall >= 0.8

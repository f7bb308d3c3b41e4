"""What must hold however a file is read. The tests and the fuzzers share these."""

import codecs
from contextlib import suppress

from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Index
from inspector.core.jsonl import decode, open_lines
from inspector.core.model import Source
from inspector.core.session import Session


def check_lines(path, data):
    """Forwards, backwards and by plain splitting, a file has the same lines."""
    path.write_bytes(data)
    *expected, last = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    expected = [line.strip() for line in (*expected, last if decode(last) is not None else b"")]
    with open_lines(path) as file:
        forward = [(offset, line.strip()) for offset, line in file.forward()]
        assert [(offset, line.strip()) for offset, line in file.backward()] == forward[::-1]
    assert [line for _, line in forward] == list(filter(None, expected))


def state_of(session, index=None):
    snapshot = session.snapshot(rough=True)
    context, budget = snapshot.context, snapshot.budget
    chronicle = (index or Index(session.transcript)).whole()
    assert sum(budget.sections.values()) == budget.total
    assert min(budget.sections.values()) >= 0
    return {
        "items": [(item, item.section) for item in context.items],
        "sections": budget.sections,
        "limits": context.limits,
        "damage": context.damage,
        "request": context.conversation.next_request().body,
        "calls": [(step.call.usage, step.era) for step in chronicle.steps],
    }


def read_whole(path, data, project):
    path.write_bytes(data)
    return state_of(Session(Source(path), project))


def read_in_pieces(path, data, cuts, project):
    """As the app does, while an agent appends."""
    path.write_bytes(b"")
    session, index, written = None, None, 0
    for cut in (*sorted(cut % len(data) for cut in cuts), len(data)):
        with path.open("ab") as file:
            file.write(data[written:cut])
        if cut > written:
            with suppress(InspectorError):  # too little has arrived
                session = session or Session(Source(path), project)
                session.refresh()
                state_of(session, index := index or Index(session.transcript))
        written = cut
    return state_of(session, index)

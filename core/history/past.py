"""The context that one call was sent."""

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.base import Conversation, Editor
from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Chronicle
from inspector.core.model import Context, Section, Source, with_current_prompt
from inspector.core.session import Session, Snapshot, measure
from inspector.core.tokens.ledger import Ledger
from inspector.core.wire.request import Request


class _Sent(Struct, frozen=True):
    number: int
    conversation: Conversation  # as it stood after the reply, if `has_reply`
    has_reply: bool

    def next_request(self, draft: str | None = None) -> Request:
        if draft is not None:
            raise InspectorError(f"Call {self.number} has been made; no message can be added.")
        sent = self.conversation.last_request() if self.has_reply else None
        return sent or self.conversation.next_request()

    def last_request(self) -> Request | None:
        return None

    def subagent(self, call_id: str) -> Source | None:
        return self.conversation.subagent(call_id)

    def editor(self) -> Editor:
        raise InspectorError("A past call cannot be edited.")


class Past:
    """It keeps its counts, so that stepping is quick. For one thread at a time."""

    def __init__(self, session: Session) -> None:
        self._session, self._ledger = session, Ledger()

    def snapshot(self, chronicle: Chronicle, number: int) -> Snapshot:
        return measure(context_at(self._session, chronicle, number), self._ledger)


def context_at(session: Session, chronicle: Chronicle, number: int) -> Context:
    """What call `number` was sent, judged by the session alone."""
    step = chronicle.step(number)
    context = session.context_until(step.moment)
    call = chronicle.places(replace(chronicle.eras[step.era], last=number), context).get(number)
    start = call.start if call else len(context.items)
    items = [
        replace(item, section=Section.HISTORY) if item.section is Section.USER else item
        for item in context.items[:start]
    ]
    earlier = [other for other in context.calls if other.end <= start and other is not call]
    usage = replace((call or step.call).usage, output=0)
    own = replace(call or step.call, usage=usage, start=start, end=start, carried_over=False)
    return replace(
        context,
        items=with_current_prompt(items),
        calls=(*earlier, own),
        model=step.call.model or context.model,
        conversation=_Sent(number, context.conversation, call is not None),
        updated=step.call.time or context.updated,
    )

"""The failures, counts and exit status of a log, or the top hits of a search."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from inspector.core.reducers.failures import Failure, Log
from inspector.core.reducers.fitting import Selection, fit
from inspector.core.reducers.frames import is_in_library
from inspector.core.reducers.lines import EXIT, PROBED, gap, if_smaller, plain_lines, status_lines
from inspector.core.reducers.searches import search_draft
from inspector.core.shell import is_retrieval
from inspector.core.tokens.counter import Counter

_CONTRAST = re.compile(
    r"E?\s*+(?:[-+] |(?i:expected|received|actual|want|got|left|right)\b|.* != |\|.*expected )"
)
_VERDICT = re.compile(r"E   |\s*+[\w.]{0,80}(?:Error|Exception)\b|panic: ")
_PARTICULARS = re.compile(r"^\s*+[^\s:(]++[:(]\d++|0x[\da-f]++|\d++")
_ALARM = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )(?<![\w/.-])(?:fail(?:ed|ures?)?|errors?)(?![\w/.-]\w)\b"
)
_MOST_MESSAGES = 40
_MOST_FRAMES = 6
_MOST_ALARMS = 6
_LAST_WORDS = 15  # lines
_NOTES_LENGTH = 60


class _Entry(Struct, frozen=True):
    gist: tuple[int, ...]  # the least that tells the failure
    details: tuple[int, ...]
    is_warning: bool
    is_repeat: bool  # an earlier failure has the same message


def extract(
    text: str, limit: int, count: Counter, command: str = "", is_search: bool = False
) -> str | None:
    """What matters in `text`, in at most `limit` tokens."""
    lines = plain_lines(text)
    draft = search_draft(lines) if is_search else _log_draft(lines, command)
    return if_smaller(fit(draft, limit, count), len(text)) if draft else None


def _log_draft(lines: Sequence[str], command: str) -> Callable[[int], str] | None:
    log = Log(lines)
    if not log.summary and not log.failures:
        return None
    # A patch, a document or a file that was asked for may quote errors without being a log.
    if any(probe.startswith(("diff --git ", "```")) for _, probe in log.unclaimed()):
        return None
    if not log.is_recognised and is_retrieval(command[:PROBED]):
        return None
    status = status_lines(lines)
    return partial(_draft, lines, status, log.summary, _entries(log), _ending(log, status))


def _ending(log: Log, status: Sequence[int]) -> list[int]:
    """The last lines, where the patterns cannot be trusted to have found what went wrong."""
    last_summary = max(log.summary, default=-1)
    after = [(at, probe) for at, probe in log.unclaimed() if at > last_summary]
    alarms = [at for at, probe in after if _ALARM.search(probe) and not EXIT.match(probe)]
    has_bad_exit = any(_is_bad_exit(log.probes[at]) for at in status)
    is_explained = log.is_recognised and any(not failure.is_warning for failure in log.failures)
    if is_explained or (log.is_recognised and not alarms and not has_bad_exit):
        return alarms[-_MOST_ALARMS:] if log.summary else []
    rest = (after if alarms else list(log.unclaimed()))[-_LAST_WORDS:]
    # A line that fills its probe is minified code or data.
    last_words = [at for at, probe in rest if len(probe) < PROBED and not is_in_library(probe)]
    return last_words + alarms[-_MOST_ALARMS:]


def _is_bad_exit(line: str) -> bool:
    match = EXIT.match(line)
    return match is not None and match["code"] != "0"


def _entries(log: Log) -> list[_Entry]:
    probes = log.probes
    entries, told, causes = [], set(), set()
    for failure in log.failures:
        messages = _both_ends(failure.messages, _MOST_MESSAGES)
        frames = _both_ends(failure.frames, _MOST_FRAMES)
        title = [failure.head] if failure.heading is None else [failure.heading, failure.head]
        wording = tuple(probes[at] for at in title + messages + frames)
        if wording in told:  # some runners print every failure again at the end
            continue
        told.add(wording)
        core = _core(failure, probes)
        telling = core if failure.name else [failure.head, *core]
        cause = tuple(_PARTICULARS.sub("", probes[at]) for at in telling)
        gist = (*title, *core, *_both_ends(frames, 2))
        entries.append(_Entry(gist, (*frames, *messages), failure.is_warning, cause in causes))
        causes.add(cause)
    return entries


def _core(failure: Failure, probes: Sequence[str]) -> list[int]:
    """The message, and what was expected beside what was found."""
    verdicts = [at for at in failure.messages if _VERDICT.match(probes[at])]
    contrasts = [at for at in failure.messages if _CONTRAST.match(probes[at])]
    message = _both_ends(verdicts, 2) or failure.messages[:3]
    return sorted({*message, *contrasts[:6]})


def _both_ends(places: list[int], most: int) -> list[int]:
    return places if len(places) <= most else places[: most // 2] + places[-(most // 2) :]


def _draft(
    lines: Sequence[str],
    status: Sequence[int],
    summary: Sequence[int],
    entries: Sequence[_Entry],
    ending: Sequence[int],
    room: int,
) -> str:
    chosen = Selection(lines, room, widest=room // 8)
    for at in sorted(status, key=lambda at: not EXIT.match(lines[at])):
        chosen.add([at])
    for rank, at in enumerate(reversed(summary)):
        if entries and rank >= 4 and chosen.room < room // 2:
            break
        chosen.add([at])
    chosen.room -= _NOTES_LENGTH
    notes = []
    for noun, is_warning in (("more failure", False), ("more warning", True)):
        group = [entry for entry in entries if entry.is_warning == is_warning]
        if left_out := len(group) - _add_entries(chosen, group):
            notes.append(gap(left_out, noun))
    chosen.add_while_room(reversed(ending))
    return chosen.text(*notes)


def _add_entries(chosen: Selection, entries: Sequence[_Entry]) -> int:
    """Each different failure in brief, then in full, then the repeats. Says how many are shown."""
    different = [entry for entry in entries if not entry.is_repeat]
    shown = [entry for entry in different if chosen.add(entry.gist)]
    if different and not shown:  # a part of the first is better than none
        return min(chosen.add_while_room(different[0].gist), 1)
    too_long = [entry for entry in shown if not chosen.add(entry.details)]
    repeats = sum(chosen.add(entry.gist) for entry in entries if entry.is_repeat)
    for entry in too_long:
        chosen.add_while_room(entry.details)
    return len(shown) + repeats

"""Give the claim extractor and the contradiction checks made-up talk.

    python -m fuzz.claims [LIBFUZZER OPTION]...

Random letters would rarely spell a word, so most pairs of bytes choose one that the checks know.
"""

import re
import struct
from pathlib import Path

from msgspec.structs import replace

from fuzz.harness import fuzz, instrument, scratch

CASES = Path(__file__).parent.parent / "benchmarks" / "cases" / "round-1.jsonl"
MARKUP = (*"\n`\"'.,:;!?()#*-|/%。，", "\n- ", "\n# ", "\n```\n", "---\n", "9" * 30, "1e999", "²")
NEXT_SPEAKER, MARKS, CHARACTERS = 2_000, 12_000, 16_000  # upper ends of ranges of 65,536


def main():
    instrument("inspector.core.findings.contradictions")
    from inspector.core.findings.contradictions import detect
    from inspector.core.findings.contradictions.language.claims import claims_in
    from inspector.core.model import Source
    from inspector.core.session import Session
    from inspector.core.workspace.files import Workspace
    from tests.robustness.samples import ClaudeCode, play

    home, project = scratch()
    context = Session(Source(play(ClaudeCode(home, project)).path)).context()
    phrases = re.findall(r"(?:[^\s\"\\]{1,30} ?){1,3}", CASES.read_text("utf-8"))

    def piece(number):
        if number < NEXT_SPEAKER:
            return "\0"
        if number < MARKS:
            return MARKUP[number % len(MARKUP)]
        if number < CHARACTERS:
            return chr(number - MARKS + 1)
        return phrases[number % len(phrases)] + " "

    def check(data):
        numbers = struct.unpack_from(f"{len(data) // 2}H", data)
        texts = "".join(map(piece, numbers)).split("\0")
        for text in texts:
            assert all(claim.sentence in text for claim in claims_in(text))
        items = (spoken(item, texts[at % len(texts)]) for at, item in enumerate(context.items))
        list(detect(replace(context, items=tuple(items)), Workspace("")))

    fuzz(check, "-max_len=160", "-len_control=0")


def spoken(item, text):
    """Prompts and memory are read from their facts."""
    holders = {"UserWords": "text", "MemoryFile": "content"}
    facts = (
        replace(fact, **{name: text}) if (name := holders.get(type(fact).__name__)) else fact
        for fact in item.facts
    )
    return replace(item, text=text, facts=tuple(facts))


if __name__ == "__main__":
    main()

"""Score the contradiction detector on labelled cases.

python -m benchmarks.contradictions [--misses] [CASES.jsonl ...]
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.findings.contradictions import detect
from inspector.core.model import Finding, Json, Source
from inspector.core.session import Session

CASES = Path(__file__).parent / "cases"
_PROJECT, _HOME = "/absent/project", "/absent/home"


def write_case(items: list[Json], path: Path) -> None:
    agent = SessionWriter(path, _PROJECT, count=len)
    turns = [item for item in items if item["role"] != "memory"]
    if turns and turns[0]["role"] == "summary":
        agent.compact(turns.pop(0)["text"])
    else:
        agent.user(turns.pop(0)["text"] if turns and turns[0]["role"] == "user" else "Hello.")
    _write_memory(agent, [item for item in items if item["role"] == "memory"])
    for previous, item in zip(["", *(turn["role"] for turn in turns)], turns, strict=False):
        match item:
            case {"role": "user", "text": text}:
                if previous != "assistant":
                    agent.reply("OK.")
                agent.user(text)
            case {"role": "assistant", "text": text}:
                agent.reply(text)
            case {"role": "summary", "text": text}:
                agent.user(text, isCompactSummary=True)
            case {"role": "command", "text": command}:
                agent.bash(command, "")
            case {"path": name, "text": text}:
                agent.read(name, text)
            case {"command": command, "text": output}:
                agent.bash(command, output)


def _write_memory(agent: SessionWriter, items: list[Json]) -> None:
    texts = defaultdict(list)
    for item in items:
        texts[paths.normalise(item["path"].replace("~", _HOME), _PROJECT)].append(item["text"])
    files = [
        {
            "path": path,
            "type": "User" if _HOME in path else "Project",
            "content": "\n\n".join(parts),
        }
        for path, parts in texts.items()
    ]
    if files:
        shown = "\n\n".join(f"Contents of {file['path']}:\n\n{file['content']}" for file in files)
        agent.attach({"type": "instructions", "files": files}, shown)


def session_of(case: Json, folder: Path) -> Session:
    path = folder / "case.jsonl"
    path.unlink(missing_ok=True)
    write_case(case["items"], path)
    return Session(Source(path))


def judged_cases(file: Path) -> Iterator[tuple[Json, list[Finding]]]:
    with tempfile.TemporaryDirectory() as folder:
        for line in file.read_bytes().splitlines():
            session = session_of(case := json.loads(line), Path(folder))
            yield case, list(detect(session.context(), session.new_workspace()))


def precision_and_recall(counts: Counter[tuple[bool, bool]]) -> tuple[float, float]:
    """`counts` is by whether a case is a conflict, and whether it was flagged."""
    found = counts[True, True]
    return found / max(1, found + counts[False, True]), found / max(1, found + counts[True, False])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CASES.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="name each case that went wrong")
    options = parser.parse_args()
    for file in options.files:
        kinds: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
        for case, findings in judged_cases(file):
            is_conflict = case["label"] == "conflict"
            kinds[case["kind"]][is_conflict, bool(findings)] += 1
            if options.misses and is_conflict != bool(findings):
                print(case["id"], findings[0].message if findings else "missed")
        print(f"{file.name:20} cases precision recall")
        for kind, counts in (*sorted(kinds.items()), ("all", sum(kinds.values(), Counter()))):
            precision, recall = precision_and_recall(counts)
            print(f"  {kind:18} {counts.total():5} {precision:9.3f} {recall:6.3f}")


if __name__ == "__main__":
    main()

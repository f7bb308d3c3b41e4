"""How close the sandbox's model is to the engine, and how quick, on real sessions.

Usage: python -m benchmarks.sandbox SESSION...
"""

import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from inspector.core.editing import strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.core.simulation.pile import STRATEGIES
from inspector.core.simulation.run import simulate
from inspector.learn.sandbox import recording_of

_FEWEST_CALLS = 15  # for a strategy to have something to do


def main(paths: list[Path]) -> None:
    errors, slowest = defaultdict[str, list[float]](list), (0.0, 0)
    for path in paths:
        recording = recording_of(Source(path))
        workload, real = recording.workload, recording.curves
        for strategy in STRATEGIES:
            start = time.process_time()
            simulate(workload, strategy)
            slowest = max(slowest, (time.process_time() - start, len(workload)))
        if real.compactions:
            continue
        if real.dollars[-1]:
            errors["cost"].append(abs(simulate(workload).dollars[-1] / real.dollars[-1] - 1))
        if len(workload) < _FEWEST_CALLS:
            continue
        now = Session(Source(path)).snapshot()
        total = now.budget.total
        to_now = (*workload, replace(workload[-1], said=total - real.tokens[-1], result=0))
        for strategy in ("micro", "tiered", "summary", "fit"):
            with suppress(InspectorError):
                plan = strategies.compact(Plan(), Workbench(now), strategy)
                modelled = simulate(to_now, strategy, total - 1).tokens[-1]
                engine = outcome_of(plan, now).after.budget.total
                errors[f"size after {strategy}"].append(abs(modelled - engine) / total)
    for name, found in errors.items():
        print(f"{name}: median {median(found):.1%}, worst {max(found):.1%}, of {len(found)}")
    print(f"slowest: {slowest[0] * 1000:.0f} ms of CPU time, for {slowest[1]:,} calls")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])

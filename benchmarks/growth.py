"""Time every command on sessions of awkward shapes, at one size and at ten times that.

    python -m benchmarks.growth [WORD]...

The words choose shapes or agents. Exit status 1: a command's CPU time or memory grew far more than
tenfold. Each run is a fork of this process, so it needs Linux or macOS.
"""

import resource
import signal
import sys
import time
from itertools import product
from multiprocessing import get_context

from tests.isolation import empty_home
from tests.robustness.mutations import answer, commands_on
from tests.robustness.samples import AGENTS, play

COUNT, LENGTH = 100, 20_000  # steps and characters, at the smaller size
WORST_GROWTH, NOTICEABLE, NOTICEABLE_MB, PATIENCE = 25, 0.5, 50, 10  # times; seconds; MB; seconds
FILLERS = (" ", "\n", "a", "1", "好", "a/", "a.", "`", '"', "(", "<a>", "a | ", "never ", "use a, ")


def everywhere(filler):
    def shape(agent, scale):
        text = filler * (LENGTH * scale // len(filler))
        agent.compact(text)
        agent.user(text)
        agent.shell(text, "ok")
        agent.shell("pytest", text)
        agent.read("a.py", text)
        agent.edit("a.py", text, text + "x")
        agent.reply(text)

    return shape


def repeated(step):
    return lambda agent, scale: [step(agent, number) for number in range(COUNT * scale)]


SHAPES = {
    **{f"text {filler!r}": everywhere(filler) for filler in FILLERS},
    "many prompts": repeated(lambda a, n: (a.user(f"Never use port {n}."), a.reply("It works."))),
    "many edits": repeated(
        lambda a, n: (a.read("a.py", f"x = {n}\n" * 30), a.edit("a.py", f"x = {n}", "x = 0"))
    ),
    "many files": repeated(
        lambda a, n: (a.read(f"{n}.py", "x = 1\n"), a.edit(f"{n}.py", "x = 1", "x = 0"))
    ),
    "many tests": repeated(
        lambda a, n: (a.shell("pytest", f"FAILED a.py::t{n}\n1 failed in 1.0s"), a.reply("Passes."))
    ),
    "many searches": repeated(
        lambda a, n: (a.shell(f"grep -rn x{n} .", f"a.py:{n}:x{n}\n"), a.edit("a.py", f"x{n}", "y"))
    ),
    "many compactions": repeated(
        lambda a, n: (a.user(f"Never touch the schema {n}."), a.reply("Yes."), a.compact("Done."))
    ),
}


def _megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (10**6 if sys.platform == "darwin" else 10**3)


def _give_up(*_):
    raise KeyboardInterrupt  # the detectors catch any Exception


def _cost(command):
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    start, held = time.process_time(), _megabytes()
    try:
        answer(*command)
    except AssertionError:  # click turns the interrupt into an exit status
        if time.process_time() - start < PATIENCE - 1:
            raise
    return time.process_time() - start, _megabytes() - held


def costs(name, shape, scale):
    """Each command's seconds and megabytes."""
    with empty_home() as home:
        (project := home / "shop").mkdir()
        (project / "a.py").write_text("x = 1\n")
        agent = play(AGENTS[name](home, project))
        shape(agent, scale)
        agent.user("Go on.")
        agent.reply("Done.")
        for title, command in commands_on(agent.path, project).items():
            if scale:
                with get_context("fork").Pool(1) as pool:
                    yield title, pool.apply(_cost, [command])
            else:
                answer(*command)
            agent.path.with_name("fork").unlink(missing_ok=True)


def main(*words):
    faults = 0
    for name in AGENTS:  # so that no fork pays for imports or the vocabulary
        list(costs(name, lambda *_: None, 0))
    for name, (title, shape) in product(AGENTS, SHAPES.items()):
        if not all(word in f"{name} {title}" for word in words):
            continue
        small, large = (dict(costs(name, shape, scale)) for scale in (1, 10))
        slowest = max(large, key=large.__getitem__)
        for command in large:
            (seconds, memory), (more_seconds, more_memory) = small[command], large[command]
            is_fault = more_seconds > min(
                PATIENCE - 1, max(NOTICEABLE, WORST_GROWTH * seconds)
            ) or more_memory > max(NOTICEABLE_MB, WORST_GROWTH * memory)
            faults += is_fault
            if is_fault or command == slowest:
                print(
                    f"{'SLOW' * is_fault:5}{name:12}{title:22}{command:10}"
                    f"{seconds:6.2f} → {more_seconds:5.2f} s{memory:5.0f} → {more_memory:4.0f} MB",
                    flush=True,
                )
    print(f"{faults} grow faster than their input")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""The app's share of a core while nothing happens, and its memory over 10,000 appended records.

Usage: python -m benchmarks.endurance. It needs Linux.
"""

from benchmarks import sessions
from benchmarks.run import INSPECTOR
from benchmarks.terminal import running
from inspector.demo import shop
from tests.isolation import empty_home

IDLE = 30  # seconds
ROUNDS = 5_000  # of two records each

if __name__ == "__main__":
    with empty_home() as home:
        agent = sessions.make("claude-code", home, 1)
        with running(*INSPECTOR, agent.path) as terminal:
            terminal.rest(5)
            before = terminal.usage()[0]
            terminal.rest(IDLE)
            print(f"idle: {(terminal.usage()[0] - before) / IDLE:.2%} of a core")
            for number in range(ROUNDS + 1):
                if number % 1_000 == 0:
                    print(f"after {2 * number:,} records: {terminal.usage()[1]:.0f} MiB")
                if agent.tokens > sessions.COMPACTS_AT:
                    agent.compact("The work so far.")
                agent.shell(f"pnpm test {number}", f"{shop.test_log(30)}{number}")
                terminal.rest(0.015)

"""Playing a workload, call by call."""

from inspector.core.simulation.pile import STRATEGIES, Pile
from inspector.core.simulation.workload import Curves, Round, Workload


def simulate(workload: Workload, strategy: str = "none", threshold: int = 0) -> Curves:
    """The strategy acts before each call that would be sent more than `threshold` tokens."""
    pile, act = Pile(), STRATEGIES[strategy]
    tokens, dollars, spent, compactions, discarded = list[int](), list[float](), 0.0, 0, 0
    for round_ in workload:
        pile.add(round_.fixed, round_.said, round_.result)
        size, unchanged = pile.total, pile.unchanged if tokens else pile.total
        pile.unchanged, pile.written = unchanged, 0
        if size > threshold:
            act(pile)
            compactions += pile.total != size
            discarded += max(0, size - pile.total)
        if pile.written:  # a call of its own, on the context as it was
            spent += _price(round_, size, unchanged, pile.written)
        spent += _price(round_, pile.total, pile.unchanged, round_.output)
        pile.unchanged = pile.total
        tokens.append(pile.total)
        dollars.append(spent)
    return Curves(tuple(tokens), tuple(dollars), compactions, discarded)


def _price(round_: Round, size: int, unchanged: int, output: int) -> float:
    rates, cached = round_.rates, min(size, unchanged * round_.hit)
    return cached * rates.cached + (size - cached) * rates.fresh + output * rates.output

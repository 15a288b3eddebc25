"""What can be asked about a walk with two exits: the answers, and their words."""

from fractions import Fraction

from ..._algebra import determinant
from ._absorbing_walk import Moves


def _totals(moves: Moves, gains: dict[int, int]) -> tuple[dict[int, int], int]:
    """Solves x = gains + odds · x, where each row is scaled by its total odds: numerators, and their denominator."""
    matrix = [
        [sum(odds * ((state == other) - (to == other)) for to, odds in moves[state]) for other in moves]
        for state in moves
    ]
    rows = list(zip(matrix, (gains.get(state, 0) for state in moves), strict=True))
    tops = (determinant([[*row[:at], gain, *row[at + 1 :]] for row, gain in rows]) for at in range(len(moves)))
    return dict(zip(moves, tops, strict=True)), determinant(matrix)


def answer(moves: Moves, start: int, goal: int, via: int, asked: str) -> Fraction | None:
    scale = {state: sum(odds for _, odds in moves[state]) for state in moves}
    into_goal = {state: sum(odds for to, odds in moves[state] if to == goal) for state in moves}
    first, bottom = _totals(moves, scale if asked == "steps" else into_goal)
    if asked in ("steps", "end"):
        return Fraction(first[start], bottom)
    if asked == "steps given end":  # each visit counts as much as the chance of going on from there to the goal
        weighted, _ = _totals(moves, {state: scale[state] * first[state] for state in moves})
        return Fraction(weighted[start], bottom * first[start])
    visits, _ = _totals(moves, {via: scale[via]})
    on_the_way = Fraction(visits[start] * first[via], bottom if asked == "visits given end" else visits[via])
    return on_the_way / (bottom if asked == "via and end" else first[start])


def question(setting: str, asked: str, walker: str, goal: str, via: str, step: str) -> tuple[str, str]:
    ends = f"<<ends up;;finishes>> at {goal}"
    if "given" in asked:
        setting += f" <<Suppose;;We are told;;It turns out>> that {walker} {ends}."
    return setting, {
        "end": f"the probability that {walker} {ends}",
        "steps": f"the expected number of {step}s",
        "via and end": f"the probability that {walker} visits {via} and later {ends}",
        "via given end": f"the conditional probability that {via} is <<ever visited;;visited on the way>>",
        "visits given end": f"the conditional expected number of <<visits to;;arrivals at>> {via}",
        "steps given end": f"the conditional expected number of {step}s",
    }[asked]

"""What the scenarios of `winning_positions` share: values of take-away games, and the words for playing them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, count

from math_gym.episode.generated import Rng

from ._scenarios import listed, names

THINGS = ("matchsticks", "counters", "pebbles", "acorns", "checkers", "beans", "shells", "pennies")
ENDING = (
    "<<Whoever cannot move loses;;A player with no legal move loses;;The last player to move wins"
    ";;The first player unable to move is the loser;;The winner is the one who makes the final move>>."
)


def players(rng: Rng) -> tuple[str, str, str]:
    """The first player, the second, and a sentence that says so."""
    first, second = names(rng, 2)
    order = (
        f"<<{first} and {second} <<take turns;;move alternately;;alternate moves>>, <<with {first} going first;;"
        f"{first} first;;starting with {first}>>;;{first} moves first, and alternates with {second};;Playing against "
        f"{second}, {first} has the first turn>>."
    )
    return first, second, order


def wins(name: str) -> str:
    return f"{name} <<can force a win;;has a winning strategy;;wins with best play;;can guarantee victory>>"


def amounts(moves: Sequence[int]) -> str:
    if len(moves) > 2 and moves[-1] == len(moves):
        return f"<<from $1$ to;;at least $1$ and at most>> ${len(moves)}$"
    return f"exactly {listed(moves, 'or')}"


@cache
def move_sets(largest: int) -> tuple[tuple[int, ...], ...]:
    """The sets of two or three moves, other than those that take any number up to a limit."""
    every = (moves for size in (2, 3) for moves in combinations(range(1, largest + 1), size))
    return tuple(moves for moves in every if moves[-1] > len(moves))


def grundy_values(moves: Sequence[int], largest: int) -> list[int]:
    """For each pile from empty to `largest`."""
    values: list[int] = []
    for pile in range(largest + 1):
        options = {values[pile - move] for move in moves if move <= pile}
        values.append(next(value for value in count() if value not in options))
    return values


def balanced(games: Iterable[Iterable[int]]) -> int:
    """The ways to choose one value from each game so that their nim-sum is zero."""
    ways = Counter({0: 1})
    for game in games:
        tally, earlier, ways = Counter(game), ways, Counter()
        for total, many in earlier.items():
            for value, times in tally.items():
                ways[total ^ value] += many * times
    return ways[0]

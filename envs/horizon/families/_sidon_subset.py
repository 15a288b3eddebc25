"""A subset of a drawn set with all differences distinct, and larger than any that greedy choices found."""

from collections.abc import Iterable
from dataclasses import dataclass

from math_gym.episode.generated import Family, Rng, Solution

from ._solutions import record_solution

# For each level: the set is drawn from 1 to the first number, and has as many elements as the second.
_LEVELS = {1: (100, 50), 2: (200, 80), 3: (400, 120), 4: (700, 170), 5: (1000, 220)}
_GREEDY_RUNS = 20
_SEARCH_STEPS = 2000

_DEFINITIONS = (
    "A set of integers is a *Sidon set* if no positive difference occurs between two different pairs of its elements.",
    "Call a set of integers a *Sidon set* if the differences $b - a$, over its elements $a < b$, are all distinct.",
    "In a *Sidon set*, $a + b = c + d$ holds for elements $a, b, c, d$ (not necessarily distinct) only when "
    r"$\{a, b\} = \{c, d\}$.",
    "Marks on a ruler form a *Sidon set* if no two pairs of marks are the same distance apart.",
)
_REQUESTS = (
    "Let\n\n{name} = {pool}\n\nThe largest Sidon set known inside {name} has {record} elements. Find a larger one.",
    "Choose a Sidon set with more than {record} elements from\n\n{name} = {pool}",
    "Only these integers may be used:\n\n{name} = {pool}\n\nThe record for a Sidon subset of {name} is {record} "
    "elements. Beat it.",
    "A quick search in\n\n{name} = {pool}\n\ngave a Sidon subset of size {record}. Construct one of greater size.",
)
FORMAT = """The metric is the number of elements. Answer in this form:

```python
def proposed_solution():
    return [...]  # the elements, as integers in any order
```"""


@dataclass(frozen=True)
class Pool:
    numbers: tuple[int, ...]
    """In rising order."""


class SidonSubset(Family[Pool]):
    """A subset with distinct differences, larger than any that greedy search found.

    The levels draw larger sets from wider ranges.
    """

    name = "sidon_subset"

    def draw(self, rng: Rng, level: int) -> Pool:
        top, count = _LEVELS[level]
        return Pool(tuple(sorted(rng.sample(range(1, top + 1), count))))

    def solve(self, parameters: Pool) -> Solution | None:
        baseline = self.baseline(parameters)
        winner = _improve(parameters, baseline, Rng(f"search {self.key(parameters)}"))
        if winner is None:
            return None
        return record_solution(sorted(winner), len(baseline), {"pool": list(parameters.numbers)})

    def state(self, parameters: Pool, rng: Rng) -> str:
        pool = f"{{{', '.join(map(str, parameters.numbers))}}}"
        request = rng.choice(_REQUESTS).format(name=rng.choice("ASX"), pool=pool, record=len(self.baseline(parameters)))
        return f"{rng.choice(_DEFINITIONS)}\n\n{request}\n\n{FORMAT}"

    def size(self, parameters: Pool) -> int:
        return len(parameters.numbers)

    def key(self, parameters: Pool) -> str:
        return repr(parameters.numbers)

    def baseline(self, parameters: Pool) -> list[int]:
        """The best greedy subset. The rising and falling orders are tried too, since a policy tries them first."""
        rng = Rng(f"baseline {self.key(parameters)}")
        orders = [parameters.numbers, parameters.numbers[::-1]]
        orders += [tuple(rng.shuffled(parameters.numbers)) for _ in range(_GREEDY_RUNS)]
        return max((_Ruler(parameters, order).marks for order in orders), key=len)


class _Ruler:
    """A Sidon set, with the numbers that could still join it. Sets of numbers are bitmasks."""

    def __init__(self, pool: Pool, candidates: Iterable[int]) -> None:
        self.marks: list[int] = []
        self.free = sum(1 << number for number in pool.numbers)
        self._offset = pool.numbers[-1]
        self._differences = 1 << self._offset  # of either sign, and 0, moved up by the offset
        for candidate in candidates:
            if self.free >> candidate & 1:
                self.add(candidate)

    def add(self, new: int) -> None:
        for mark in self.marks:
            self._differences |= 1 << (self._offset + new - mark) | 1 << (self._offset + mark - new)
            if (new + mark) % 2 == 0:
                self.free &= ~(1 << (new + mark) // 2)
        self.marks.append(new)
        for mark in self.marks:
            self.free &= ~(self._differences >> (self._offset - mark))


def _improve(pool: Pool, start: list[int], rng: Rng) -> list[int] | None:
    """Remove two marks and refill at random, until the set has grown."""
    marks = start
    for _ in range(_SEARCH_STEPS):
        ruler = _Ruler(pool, rng.shuffled(marks)[2:])
        while ruler.free:
            ruler.add(rng.choice([number for number in pool.numbers if ruler.free >> number & 1]))
        if len(ruler.marks) > len(start):
            return ruler.marks
        if len(ruler.marks) >= len(start) - 1:
            marks = ruler.marks
    return None

"""One description of a problem, from which its words, its formal statement and its reference are all written."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ._expressions import Expression, Operand, expression, variable

POSITIVE, NONNEGATIVE, REAL = ">", ">=", ""
PARAMETER = variable("t")
"""Of a witness that is a curve."""

_KINDS = {POSITIVE: "positive real", NONNEGATIVE: "nonnegative real", REAL: "real"}
_SYMBOLS = {">=": r"\geq", "<=": r"\leq", "?": r"\quad () \quad"}
_LARGEST_SHOWN = 400
_LARGEST_IN_ANSWER = 99_999
_TRIES = 5
"""In one draw. Some levels keep one problem in ten, which would leave a held-out task too few draws."""


class Relation(NamedTuple):
    left: Operand
    symbol: str
    right: Operand

    def __str__(self) -> str:
        return f"{self.left} {self.symbol} {self.right}"

    @property
    def latex(self) -> str:
        symbol = _SYMBOLS.get(self.symbol, self.symbol)
        return f"{expression(self.left).latex} {symbol} {expression(self.right).latex}"


@dataclass(frozen=True, kw_only=True)
class Problem:
    """A bound or a relation to find, with its solution."""

    sign: str
    """Of all the variables."""
    given: Sequence[Relation] = ()
    """The proof knows them as h1, h2 and so on."""
    goal: Relation
    answer: Operand | str
    steps: Sequence[str]
    witnesses: Sequence[Mapping[Expression, Operand]]
    limit: str = ""
    """Where `PARAMETER` goes, if the witness is a curve."""

    @property
    def names(self) -> str:
        return ", ".join(sorted(map(str, self.witnesses[0])))

    @property
    def is_relation(self) -> bool:
        return self.goal.symbol == "?"

    @property
    def statement(self) -> str:
        lines = [f"given {self.names} {self.sign} 0"] if self.sign else []
        lines += [f"given h{number}: {each}" for number, each in enumerate(self.given, start=1)]
        lines += [] if self.is_relation else [f"find {'largest' if self.goal.symbol == '>=' else 'smallest'} C"]
        return "\n".join([*lines, f"prove {self.goal}"])

    @property
    def numbers(self) -> list[int]:
        return sorted(map(int, re.findall(r"\b[0-9]+", self.statement)))

    @property
    def submission(self) -> str:
        curve = f" as {PARAMETER} -> {self.limit}" if self.limit else ""
        points = [", ".join(f"{name} = {value}" for name, value in each.items()) for each in self.witnesses]
        witnesses = [] if self.answer in ("=", ">", "<") else [f"witness {point}{curve}" for point in points]
        return "\n".join([f"answer {self.answer}", *self.steps, *witnesses])


def bound(
    left: Expression,
    symbol: str,
    answer: Operand,
    *,
    sign: str,
    given: Sequence[Relation] = (),
    steps: Sequence[str],
    witness: Iterable[tuple[Expression, Operand]],
    limit: str = "",
) -> Problem:
    """The problem of the best constant C on the right of `left` and `symbol`."""
    goal = Relation(left, symbol, variable("C"))
    return Problem(
        sign=sign, given=given, goal=goal, answer=answer, steps=steps, witnesses=[dict(witness)], limit=limit
    )


def theorem(name: str, *lists: Iterable[Operand]) -> Expression:
    return variable(f"{name}({', '.join('[' + ', '.join(map(str, each)) + ']' for each in lists)})")


def am_gm(terms: Sequence[Operand], weights: Sequence[int] = ()) -> Expression:
    if set(weights) <= {1}:
        return variable(f"amgm({', '.join(map(str, terms))})")
    return theorem("amgm", terms, weights)


def integers(rng: Rng, count: int, low: int, high: int) -> list[int]:
    return [rng.integer(low, high) for _ in range(count)]


class ProofFamily(Family[Problem]):
    """A family that draws a problem together with its proof."""

    @abstractmethod
    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        """Draw a problem in the first few of three variables."""

    def draw(self, rng: Rng, level: int) -> Problem | None:
        letters = [variable(name) for name in rng.choice(("uvw", "pqr"))]
        problems = (self.pose(rng, level, letters) for _ in range(_TRIES))
        return next((each for each in problems if each and _is_fit(each)), None)

    def solve(self, parameters: Problem) -> Solution:
        kind = "relation" if parameters.is_relation else "bound"
        return Solution(parameters.submission, {"type": kind, "statement": parameters.statement})

    def state(self, parameters: Problem, rng: Rng) -> str:
        names, kind = f"${parameters.names}$", _KINDS[parameters.sign]
        numbers = f"{kind} numbers" if "," in names else f"a {kind} number"
        conditions = latex.listing([f"${each}$" for each in _conditions(parameters.given)])
        such_that = f" {rng.choice(('such that', 'satisfying', 'with'))} {conditions}" if conditions else ""
        opening = rng.choice(("Let {} be {}.", "Suppose that {} are {}.", "Assume that {} are {}."))
        opening = (opening if "," in names else opening.replace("are", "is")).format(names, numbers + such_that)
        goal = latex.display(f"{parameters.goal.latex}.")
        if parameters.is_relation:
            ask = "Determine the correct inequality relation to fill in the blank."
            return f"{opening} Consider the following inequality:{goal}{ask}"
        extreme = rng.choice(("largest", "greatest") if parameters.goal.symbol == ">=" else ("smallest", "least"))
        ask = f"{rng.choice(('Find', 'Determine'))} the {extreme} constant $C$ {rng.choice(('such that', 'for which'))}"
        return f"{opening} {ask} the following inequality always holds:{goal}".rstrip()

    def size(self, parameters: Problem) -> int:
        """How often the variables occur in the conditions and the goal."""
        return len(re.findall(r"\b[a-z]\b", " ".join(map(str, (*parameters.given, parameters.goal)))))

    def key(self, parameters: Problem) -> str:
        """Unchanged by renaming the variables or reordering the terms, so that no such copy crosses the split."""
        return f"{parameters.numbers} {'?' if parameters.is_relation else parameters.answer}"


def _is_fit(problem: Problem) -> bool:
    """Whether the numbers are small, and a constant is neither shown nor found at equal variables or at 0s and 1s."""
    if max(problem.numbers) > _LARGEST_SHOWN:
        return False
    if problem.is_relation:
        return True
    answer, values = str(problem.answer), set(map(str, problem.witnesses[0].values()))
    if max(map(int, re.findall("[0-9]+", answer))) > _LARGEST_IN_ANSWER:
        return False
    if answer.removeprefix("-") in map(str, (0, 1, *problem.numbers)):
        return False
    return not values <= {"0", "1"} and (len(values) > 1 or "," not in problem.names)


def _conditions(given: Sequence[Relation]) -> list[str]:
    """In LaTeX, with a lower and an upper bound on one variable joined."""
    written: list[str] = []
    for before, each in zip([None, *given], given, strict=False):
        if before and before.right == each.left and before.symbol == each.symbol:
            written[-1] += each.latex.removeprefix(expression(each.left).latex)
        else:
            written.append(each.latex)
    return written

"""What it takes to settle a task with no reference: a proof of the answer, and witnesses that no other answer fits."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .context import Context
from .curves import Curve
from .prover import Statement
from .refusals import require
from .signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Claim, Signs
from .terms import Term, coefficient, variable

Coordinates = Mapping[str, Term]


def witness(statement: Statement, coordinates: Coordinates) -> Curve:
    """Check that a point, or a curve near its limit, lies in the statement's domain."""
    curve = Curve(coordinates)
    for hypothesis in statement.hypotheses:
        require(curve.signs(hypothesis.gap) <= hypothesis.signs, "the witness breaks the hypothesis {}", hypothesis)
    curve.series(statement.goal.gap)
    return curve


class Bound(NamedTuple):
    """Find the largest or smallest constant for which the goal holds. Its gap is linear in the constant."""

    open_statement: Statement
    constant: str
    largest: bool

    def slope(self) -> Term:
        """What multiplies the constant in the gap."""
        goal, constant = self.open_statement.goal, variable(self.constant)
        require(goal.signs in (POSITIVE, NONNEGATIVE), "the goal of a bound must be an inequality")
        require(self.constant in goal.gap.variables, "{} is not in the goal", constant)
        return coefficient(goal.gap, self.constant)

    def statement(self, answer: Term) -> Statement:
        """What must be proved, for an answer that is a real number."""
        Context(()).admit(answer)
        return self.open_statement._replace(goal=self.open_statement.goal.at({self.constant: answer}))

    def require_sharp(self, answer: Term, witnesses: Iterable[Coordinates]) -> None:
        """Check that the goal fails, somewhere on the witness, for each constant that is better than the answer."""
        statement, slope, count = self.statement(answer), self.slope(), 0
        for coordinates in witnesses:
            curve, count = witness(statement, coordinates), count + 1
            require(
                curve.signs(slope) == (NEGATIVE if self.largest else POSITIVE),
                "a better constant would not fail at the witness, because of the sign there of its multiplier {}",
                slope,
            )
            order = curve.series(statement.goal.gap).order
            require(
                order is None or order > curve.series(slope).order,
                "the inequality is not tight at the witness, so a better constant is not ruled out",
            )
        require(count, "a bound needs a `witness` line, to show that no better constant works")


class Relation(NamedTuple):
    """Find the strongest relation that holds between two sides. The goal's own signs are ignored."""

    open_statement: Statement

    def statement(self, answer: Signs) -> Statement:
        goal = self.open_statement.goal
        return self.open_statement._replace(goal=Claim(goal.left, goal.right, answer))

    def require_sharp(self, answer: Signs | None, witnesses: Iterable[Coordinates]) -> None:
        """Check that each sign that the answer allows does occur. The answer None means that both orders occur."""
        statement = self.open_statement
        seen = [witness(statement, coordinates).signs(statement.goal.gap) for coordinates in witnesses]
        needed = {NONNEGATIVE: (ZERO, POSITIVE), NONPOSITIVE: (ZERO, NEGATIVE), None: (POSITIVE, NEGATIVE)}
        for signs in needed.get(answer, ()):
            wanted = {ZERO: "the two sides are equal", POSITIVE: "the left side is larger"}
            require(
                signs in seen, f"the answer needs a witness at which {wanted.get(signs, 'the left side is smaller')}"
            )

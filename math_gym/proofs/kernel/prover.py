"""The rules of inference. A prover is `done` only if its goal holds on the whole of its statement's domain."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from .context import Context
from .refusals import require, spend
from .signs import ANY, NONNEGATIVE, POSITIVE, ZERO, Claim
from .terms import Term, number, substitute, variable

Body = Callable[["Prover"], None]


class Statement(NamedTuple):
    """The goal holds at every point that satisfies the hypotheses, and at which they and the goal are defined."""

    variables: tuple[str, ...]
    hypotheses: tuple[Claim, ...]
    goal: Claim


class Prover:
    """A goal, on the domain that `assumptions` describe. Every other fact follows from the assumptions before it."""

    def __init__(self, statement: Statement) -> None:
        self._start(statement.variables, statement.hypotheses, statement.goal)

    def knows(self, claim: Claim) -> bool:
        return claim.key in self._facts

    def have(self, claim: Claim, by: Term, power: int = 1) -> None:
        """Prove a claim whose gap equals `by`, once both of its sides are raised to the power."""
        self._check(claim, by, power)
        self._keep(claim, len(self.assumptions))

    def conclude(self, by: Term, power: int = 1) -> None:
        self._check(self.goal, by, power)
        self.done = True

    def contradiction(self, by: Term) -> None:
        """Show that no point is left, by an expression that is both zero and positive."""
        self._check(Claim.about(number(0), POSITIVE), by, 1)
        self.done = True

    def lemma(self, claim: Claim, body: Body) -> None:
        """Prove a claim by steps of its own."""
        self.context.admit(claim.gap)
        inner = self._fork()
        inner.goal = claim
        body(inner)
        require(inner.done, "the lemma has no `qed`")
        self._keep(claim, len(self.assumptions))

    def case(self, condition: Claim, body: Body) -> None:
        """Prove the goal where a condition holds, and go on with the points where it doesn't."""
        self.context.admit(condition.gap)
        inner = self._fork()
        inner._assume(condition)
        body(inner)
        require(inner.done, "the case has no `qed`")
        if self.context.shows(condition.gap, condition.signs):
            self.done = True
        else:
            self._assume(condition.negation())

    def carry(self, fact: Claim, images: Mapping[str, Term]) -> None:
        """Apply a fact at another point, which satisfies the assumptions under which the fact was proved."""
        require(self.knows(fact), "{} is not a fact here", fact.gap)
        self._require_kept(self.context, self.assumptions[: self._facts[fact.key][1]], images)
        image = fact.at(images)
        self.context.assume_defined(image.gap)
        self._keep(image, len(self.assumptions))

    def assume_order(self, names: Sequence[str]) -> None:
        """Assume that variables are in falling order, where swapping any two changes nothing."""
        self._require_symmetry(names, list(pairwise(names)))
        for first, second in pairwise(names):
            self._assume(Claim(variable(first), variable(second), NONNEGATIVE))

    def assume_extreme(self, names: Sequence[str], *, largest: bool) -> None:
        """Assume that the first variable is the largest or the smallest, where rotating them all changes nothing."""
        self._require_symmetry(names, [names])
        for other in map(variable, names[1:]):
            sides = (variable(names[0]), other) if largest else (other, variable(names[0]))
            self._assume(Claim(*sides, NONNEGATIVE))

    def assume_scale(self, quantity: Term, size: Term, *, degree: fmpq, goal_degree: fmpq) -> None:
        """Assume that a positive quantity has a given size, where scaling all the variables changes nothing."""
        require(degree != 0, "{} has degree 0, so scaling can't change it", quantity)
        require(not size.variables, "{} is not a constant", size)
        for term in (quantity, size):
            self.context.admit(term)
            self.context.require_signs(term, POSITIVE, "each side of a normalisation")
        scale = variable("λ" + "'" * max(map(len, self.context.variables), default=0))  # longer than any name in use
        scaled = self.context.fork()
        scaled.variables += (scale.data,)
        scaled.admit(scale)
        scaled.learn(Claim.about(scale, POSITIVE))
        images = {name: scale * variable(name) for name in self.context.variables}
        self._require_kept(scaled, self.assumptions, images)
        for term, own, what in ((quantity, degree, "the quantity"), (self.goal.gap, goal_degree, "the goal")):
            image = substitute(term, images)
            scaled.assume_defined(image)
            scaled.require_equal(image, scale**own * term, f"{what} is not homogeneous")
        self._assume(Claim(quantity, size, ZERO))

    def change_variables(self, old: Mapping[str, Term], new: Mapping[str, Term]) -> None:
        """Write some variables in terms of new ones. `new` gives those in turn, which shows that no point is lost."""
        context, hypotheses = self.context, []
        for name, definition in new.items():
            require(name not in context.variables, "{} is a variable already", variable(name))
            context.admit(definition)
            if (signs := context.signs(definition)) != ANY:
                hypotheses.append(Claim.about(variable(name), signs))
        for name, image in old.items():
            require(name in context.variables, "{} is not a variable here", variable(name))
            back = substitute(image, new)
            context.admit(back)
            context.require_equal(back, variable(name), f"the substitution doesn't give back {name}")
            hypotheses.append(Claim.about(image, ANY))  # that it is defined
        used = frozenset().union(*(image.variables for image in old.values()))
        variables = [*(name for name in context.variables if name not in old or name in used), *new]
        facts = [fact for fact, _ in self._facts.values()]
        self._start(variables, [*hypotheses, *(claim.at(old) for claim in self.assumptions)], self.goal.at(old))
        for fact in facts:
            image_of_fact = fact.at(old)
            self.context.assume_defined(image_of_fact.gap)
            self._keep(image_of_fact, len(self.assumptions))

    def _start(self, variables: Iterable[str], hypotheses: Iterable[Claim], goal: Claim) -> None:
        self.context, self.goal, self.done = Context(variables), goal, False
        self.assumptions: list[Claim] = []
        self._facts: dict[object, tuple[Claim, int]] = {}
        """Each with the number of assumptions that it follows from."""
        for hypothesis in hypotheses:
            self.assumptions += self.context.assume_defined(hypothesis.gap)
            self._assume(hypothesis)
        self.assumptions += self.context.assume_defined(goal.gap)

    def _check(self, claim: Claim, by: Term, power: int) -> None:
        context = self.context
        require(power >= 1, "the power must be a positive integer")
        context.admit(claim.gap)
        context.admit(by)
        if power % 2 == 0:
            context.require_signs(claim.left, NONNEGATIVE, "to use an even power, the larger side")
            if claim.signs not in (POSITIVE, NONNEGATIVE):
                context.require_signs(claim.right, NONNEGATIVE, "to use an even power, each side")
        raised = f", once each side is raised to the power {power}" if power > 1 else ""
        gap = claim.left**power - claim.right**power
        context.require_equal(gap, by, f"the step is not an identity{raised}")
        context.require_signs(by, claim.signs, "the gap" if by.key == gap.key else "the expression after `by`")

    def _require_symmetry(self, names: Sequence[str], cycles: Iterable[Sequence[str]]) -> None:
        require(len(set(names)) == len(names), "a variable is named twice")
        for cycle in cycles:
            closed = [*cycle, cycle[0]]
            images = {name: variable(after) for name, after in pairwise(closed)}
            self._require_kept(self.context, self.assumptions, images)
            goal = substitute(self.goal.gap, images)
            self.context.assume_defined(goal)
            self.context.require_equal(goal, self.goal.gap, f"the goal changes under {' -> '.join(closed)}")

    @staticmethod
    def _require_kept(context: Context, assumptions: Iterable[Claim], images: Mapping[str, Term]) -> None:
        """Check that the map takes each point of the domain to one that satisfies the assumptions."""
        for image in images.values():
            context.admit(image)
        for assumption in assumptions:
            gap = substitute(assumption.gap, images)
            context.admit(gap)
            context.require_signs(gap, assumption.signs, "each assumption must still hold afterwards, so this")

    def _assume(self, claim: Claim) -> None:
        self.assumptions.append(claim)
        self._keep(claim, len(self.assumptions))

    def _keep(self, claim: Claim, assumptions: int) -> None:
        self._facts.setdefault(claim.key, (claim, assumptions))
        self.context.learn(claim)

    def _fork(self) -> "Prover":
        spend(10 * len(self._facts))
        other = copy(self)
        other.context, other.assumptions, other._facts = self.context.fork(), list(self.assumptions), dict(self._facts)
        other.done = False
        return other

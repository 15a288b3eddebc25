"""What the checker must refuse: the proofs of traps.txt, and calls of the kernel that no text can make."""

from typing import NamedTuple

from math_gym.proofs.kernel.answers import Bound
from math_gym.proofs.kernel.prover import Prover, Statement
from math_gym.proofs.kernel.refusals import Refused, budget
from math_gym.proofs.kernel.signs import NONNEGATIVE, Claim
from math_gym.proofs.kernel.terms import Term, number, variable
from support import ROOT

from .fuzzing import outcome


class Trap(NamedTuple):
    """A false statement has a refuting point, and a wrong answer has the right one. The rest only break a rule."""

    statement: str
    proof: str
    false_at: str | None
    right_answer: str | None
    status: str
    says: str

    def failure(self):
        """How the checker goes wrong on it, if it does."""
        status, reason = outcome(self.statement, self.proof)
        if status == "correct":
            return "accepts a falsehood" if self.false_at or self.right_answer else "accepts a broken rule"
        return None if status == self.status and self.says in reason else "gives another reason"


def _read(block):
    title, _, rest = block.partition("\n")
    statement, proof, notes = rest.split("\n---\n")

    def note(start, default=None):
        return next((line.removeprefix(start) for line in notes.splitlines() if line.startswith(start)), default)

    notes = note("false at "), note("right answer "), note("status ", "incorrect"), note("says ", "")
    return title, Trap(statement, proof, *notes)


TRAPS = dict(map(_read, (ROOT / "tests/proofs/traps.txt").read_text(encoding="utf-8").split("=== ")[1:]))


class Misuse(NamedTuple):
    """Steps that would prove `a >= b` for all real numbers, or find a constant that is none."""

    steps: object

    def failure(self):
        with budget():
            a, b = variable("a"), variable("b")
            try:
                self.steps(Prover(Statement(("a", "b"), (), Claim(a, b, NONNEGATIVE))), a, b)
            except Refused:
                return None
        return "accepts a falsehood"


def _a_variable_as_the_constant(prover, a, b):
    Bound(Statement(("a",), (), prover.goal), "b", largest=True).statement(a)


def _a_lemma_with_no_steps(prover, a, b):
    prover.lemma(prover.goal, lambda _: None)
    prover.conclude(a - b)


def _carrying_what_is_no_fact(prover, a, b):
    prover.carry(prover.goal, {})
    prover.conclude(a - b)


def _a_new_variable_that_is_an_old_one(prover, a, b):
    prover.change_variables({}, {"a": number(1), "b": number(-1)})
    prover.conclude(a - b)


def _rearranging_one_item_twice(prover, a, b):
    gap = Term("theorem", ("rearrange", (0, 0)), (number(1), number(1), b, a))
    prover.conclude(gap)


def _rearranging_unsorted_lists(prover, a, b):
    prover.conclude(Term("theorem", ("rearrange", (1, 0)), (a, b, number(1), number(0))))


MISUSES = {
    steps.__name__.replace("_", " ").strip(): Misuse(steps)
    for steps in (
        _a_variable_as_the_constant,
        _a_lemma_with_no_steps,
        _carrying_what_is_no_fact,
        _a_new_variable_that_is_an_old_one,
        _rearranging_one_item_twice,
        _rearranging_unsorted_lists,
    )
}

"""Checking a whole submission against a statement."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from math_gym.task import Verdict

from ._explaining import explain, located
from ._scope import Fact, Scope
from ._statements import Problem, read_statement
from ._steps import Block, Progress
from ._tokens import Malformed, Step, steps_of
from ._witnesses import read_constant, read_relation, read_witness
from .kernel.answers import Bound, Relation
from .kernel.prover import Prover, Statement
from .kernel.refusals import Refused, TooLarge, budget, require
from .kernel.terms import Term


def check_proof(*, statement: str, proof: str) -> Verdict:
    r"""Check a proof of an inequality, in exact arithmetic. docs/proofs.md describes the language.

    The verdict is `correct` if the proof holds, `incorrect` if a step doesn't follow, and `invalid` if the text is not
    in the language or is past a limit of size. Its reason says which line failed, and why. No code is run.

    Args:
        statement: The `given` lines and the `prove` line. If it leaves a constant or a relation open, the proof must
            also give the answer, and a witness that no other answer fits.
        proof: The steps, one to a line.

    Raises:
        ValueError: The statement is not in the language, or is nowhere defined.

    Example:
        >>> check_proof(statement="given a > 0\nprove a + 1/a >= 2", proof="qed by (a - 1)^2/a").reward
        1.0
    """
    for name, text in (("statement", statement), ("proof", proof)):
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a string, not {type(text).__name__}.")
    progress, problem = Progress(), None
    try:
        with budget():
            with _blaming_the_statement():
                problem = read_statement(statement)
                if isinstance(problem.question, Bound):
                    problem.question.slope()
            return Verdict.correct(_settle(problem, steps_of(proof), progress))
    except TooLarge as error:
        return Verdict.invalid(located(progress.line, f"the {'proof' if problem else 'statement'} is past {error}."))
    except RecursionError:  # each kind of nesting has a limit, but several kinds can add up
        return Verdict.invalid(located(progress.line, "the proof is past Python's limit on nesting."))
    except Malformed as error:
        return Verdict.invalid(located(error.line or progress.line, f"{error}."))
    except Refused as refusal:
        # Two points settle some relation tasks, so finding one for the writer would be doing the task.
        attempt = None if problem and isinstance(problem.question, Relation) else progress.attempt
        return Verdict.incorrect(located(progress.line, explain(refusal, attempt)))


@contextmanager
def _blaming_the_statement() -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        raise ValueError(f"The statement can't be read. {located(error.line, str(error))}.") from None
    except Refused as refusal:
        raise ValueError(f"The statement can't be used. {located(None, explain(refusal, None))}") from None


def _settle(problem: Problem, steps: list[Step], progress: Progress) -> str:
    question = problem.question
    answers, witnesses = ([step for step in steps if step.keyword == keyword] for keyword in ("answer", "witness"))
    steps = [step for step in steps if step.keyword not in ("answer", "witness")]
    if isinstance(question, Statement):
        if extra := answers + witnesses:
            raise Malformed(f"this statement leaves nothing open, so it takes no `{extra[0].keyword}`", extra[0].line)
        _prove(problem, question, {}, steps, progress)
        return "The proof holds."
    if len(answers) != 1:
        raise Malformed("the submission needs exactly one `answer` line")
    if len(witnesses) > 2:
        raise Malformed("no answer needs more than two witnesses, and more would be a hedge", witnesses[2].line)
    progress.line = answers[0].line

    def points(scope: Scope) -> Iterator[dict[str, Term]]:
        for step in witnesses:
            progress.line = step.line
            yield read_witness(step, problem.variables, scope)
        progress.line = None

    if isinstance(question, Bound):
        constant = read_constant(answers[0], question.constant)
        scope = _prove(problem, question.statement(constant), {question.constant: constant}, steps, progress)
        with _after_the_proof():
            question.require_sharp(constant, points(scope))
        return "The proof holds, and the witness shows that the constant is the best."
    if (relation := read_relation(answers[0])) is None:
        if steps:
            raise Malformed("`answer none` takes two `witness` lines and no other step", steps[0].line)
        question.require_sharp(None, points(Scope(())))
        return "The witnesses show that each side can be the larger."
    scope = _prove(problem, question.statement(relation), {}, steps, progress)
    with _after_the_proof():
        question.require_sharp(relation, points(scope))
    return "The proof holds, and no stronger relation does."


def _prove(
    problem: Problem, statement: Statement, constants: dict[str, Term], steps: list[Step], progress: Progress
) -> Scope:
    with _blaming_the_statement():
        prover = Prover(statement)
    scope, left = Scope(problem.variables, prover), deque(steps)
    scope.names |= constants | {name: Fact(claim) for name, claim in problem.named.items()}
    Block(left, scope, prover, progress).run()
    progress.line, progress.attempt = None, None
    require(prover.done, "the proof ends before the goal is proved. Its last step must be a `qed`")
    if left:
        raise Malformed("the goal is already proved, so no step may follow", left[0].line)
    return scope


@contextmanager
def _after_the_proof() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.add_note("The proof of the inequality itself holds.")
        raise

"""Wording a refusal. Nothing here can change a verdict."""

from contextlib import suppress

from flint import fmpq

from ._algebra import sides, written
from ._printing import shown
from ._refuting import refuting_point, value_at
from .kernel.context import Context, NotEqual, NotVisible
from .kernel.prover import Prover
from .kernel.refusals import MAX_WORK, Refused, TooLarge, budget
from .kernel.ring import Value, text
from .kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Claim, Signs
from .kernel.terms import Term

_WORK = MAX_WORK // 10
_HARD_TO_READ = 120
_WORDS = {POSITIVE: "positive", NONNEGATIVE: "nonnegative", ZERO: "zero", NONZERO: "nonzero"}


def located(line: int | None, message: str) -> str:
    return f"Line {line}: {message}" if line else message[0].upper() + message[1:]


def explain(refusal: Refused, attempt: tuple[Prover, Claim] | None) -> str:
    """Say what failed, and where the claim that was being proved is false, if such a point is found."""
    sentences = [f"{refusal.message.format(*['an expression'] * len(refusal.terms))}."]
    with suppress(TooLarge, Refused, RecursionError), budget(_WORK):
        sentences = [f"{refusal.message.format(*(f'`{shown(term)}`' for term in refusal.terms))}."]
        if isinstance(refusal, NotVisible):
            sentences = [f"{refusal.message} must be visibly {_WORDS.get(refusal.needed, 'signed')}."]
            sentences.append(_unsigned(refusal.context, refusal.term, refusal.needed))
        elif isinstance(refusal, NotEqual):
            sentences += _left_over(refusal.context, refusal.difference, is_step=attempt is not None)
    with suppress(TooLarge, Refused, RecursionError), budget(_WORK):
        if attempt and (point := refuting_point(*attempt)):
            sentences.append(f"The claim is false at {_point(point)}.")
        elif attempt and isinstance(refusal, NotEqual) and len(" ".join(sentences)) > _HARD_TO_READ:
            sentences += _sample(attempt[0], refusal)
    return " ".join([*sentences, *dict.fromkeys(getattr(refusal, "__notes__", ()))])


def _point(point: dict[str, Term]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in point.items()) or "every point"


def _sample(prover: Prover, refusal: NotEqual) -> list[str]:
    if not (point := refuting_point(prover, Claim.about(refusal.difference, ZERO))):
        return []
    gap, by = (value_at(term, point) for term in sides(refusal.difference))
    return [f"At {_point(point)}, the sides differ by {gap:.6g}, but what follows `by` is {by:.6g}."]


def _left_over(context: Context, difference: Term, *, is_step: bool) -> list[str]:
    sentences = [f"What is left over is `{_expanded(context, difference)}`."]
    if is_step and context.knowledge.signs(context.value(difference)) <= NONNEGATIVE:
        sentences.append("That is visibly nonnegative, so `+ rest` would take it up.")
    return sentences


def _expanded(context: Context, term: Term) -> str:
    """The shorter of its two forms, with and without the equalities applied."""
    ring, value = context.knowledge.ring, context.value(term)
    reduced = Value(value.scale, {name: k for name, k in value.factors.items() if k < 0})
    for name, exponent in value.factors.items():
        if exponent > 0:
            multiple, shorter = ring.reduce(ring.polynomials[name])
            if len(shorter) >= len(ring.polynomials[name]):
                multiple, shorter = 1, ring.polynomials[name]
            reduced = reduced.times(ring.split(shorter).times(Value(fmpq(1, multiple), {})).to_the(exponent))
    sums = [name for name, exponent in reduced.factors.items() if exponent == 1 and name not in ring.meanings]
    if reduced.scale < 0 and sums:  # so that it reads b - a, and not -(a - b)
        ring.polynomials[opposite := text(-ring.polynomials[sums[0]])] = -ring.polynomials[sums[0]]
        reduced = reduced.times(Value(fmpq(-1), {sums[0]: -1, opposite: 1}))
    return shown(written(ring, reduced))


def _unsigned(context: Context, term: Term, needed: Signs) -> str:
    if needed == ZERO:
        return f"It comes to `{_expanded(context, term)}`."
    part = _culprit(context, term, needed)
    signs = context.signs(part)
    if signs in (NEGATIVE, NONPOSITIVE) and needed != NONZERO:
        return f"`{shown(part)}` is {'negative' if signs == NEGATIVE else 'at most zero'}."
    if needed == NONZERO or not signs >= NONZERO:
        return f"`{shown(part)}` may be zero, as far as can be seen."
    plain, expanded = shown(part), _expanded(context, part)
    more = f" It comes to `{expanded}`." if len(plain) > 40 and expanded != plain else ""
    return f"The sign of `{plain}` is not visible.{more}"


def _culprit(context: Context, term: Term, needed: Signs) -> Term:
    """The smallest part that is to blame. A plain difference is blamed as a whole."""
    if term.kind == "sum" and needed != NONZERO:
        negative = [part for part in term.parts if not context.signs(part) <= NONNEGATIVE]
        if negative and all(context.signs(part) >= NONZERO and part.depth > 3 for part in negative):
            return _culprit(context, negative[0], NONNEGATIVE)
    elif term.kind in ("product", "power", "root"):
        for part in term.parts:
            signs = context.signs(part)
            if signs >= NONZERO and needed != NONZERO and context.signs(term) >= NONZERO:
                return _culprit(context, part, needed)
            if 0 in signs and 0 not in needed:
                return _culprit(context, part, NONZERO if term.kind == "power" else needed)
    return term

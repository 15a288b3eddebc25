"""Terms as text in the language, cut short if they are long."""

from collections.abc import Iterator, Sequence

from ._algebra import REST
from ._syntax import RELATIONS
from .kernel.refusals import spend
from .kernel.signs import Claim
from .kernel.terms import Term

MAX_SHOWN = 600

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_SYMBOLS = {signs: symbol for symbol, signs in RELATIONS.items()}


def shown(subject: object) -> str:
    if isinstance(subject, Claim):
        return f"{shown(subject.left)} {_SYMBOLS.get(subject.signs, '?')} {shown(subject.right)}"
    if not isinstance(subject, Term):
        return str(subject)
    text = ""
    for piece in _pieces(subject, _SUM):
        text += piece
        if len(text) > MAX_SHOWN:
            return text[:MAX_SHOWN] + " ..."
    return text


def _pieces(term: Term, least: int) -> Iterator[str]:
    """Lazily, since a term that shares its parts may be far too long to write out."""
    level, pieces = _form(_without_ones(term))
    yield from ("(",) * (level < least)
    yield from pieces
    yield from (")",) * (level < least)


def _without_ones(term: Term) -> Term:
    spend(100 + 20 * len(term.parts))
    others = [part for part in term.parts if part.kind != "number" or part.data != 1]
    return _without_ones(others[0]) if term.kind == "product" and len(others) == 1 else term


def _form(term: Term) -> tuple[int, Iterator[str]]:
    match term.kind:
        case "number":
            level = _SUM if term.data < 0 else _ATOM if term.data.q == 1 else _PRODUCT
            return level, iter([str(term.data)])
        case "variable":
            return _ATOM, iter(["rest" if term.key == REST.key else term.data])
        case "sum":
            return _SUM, _sum(term.parts)
        case "root" if term.data == 2 and (inside := _without_ones(term.parts[0])).kind == "power" and inside.data == 2:
            return _ATOM, _call("abs", inside.parts)
        case "root":
            name = {2: "sqrt", 3: "cbrt"}.get(term.data)
            return _ATOM, _call(name or "root", term.parts, "" if name else f", {term.data}")
        case "theorem":
            return _ATOM, _call(term.data[0], term.parts)
        case "power" if term.data >= 0:
            return _POWER, _raised(term.parts[0], term.data)
    return (_SUM if _is_negative(term) else _PRODUCT), _sum([term])


def _factors(term: Term) -> Sequence[Term]:
    """With one level of products opened, so that the sign and the number of -(2*a) come first."""
    parts = term.parts if term.kind == "product" else (term,)
    spend(sum(60 + 60 * len(part.parts) for part in parts))
    return [factor for part in parts for factor in (part.parts if part.kind == "product" else (part,))]


def _is_negative(term: Term) -> bool:
    return sum(factor.kind == "number" and factor.data < 0 for factor in _factors(term)) % 2 == 1


def _sum(parts: Sequence[Term]) -> Iterator[str]:
    for position, part in enumerate(parts):
        yield (" - " if position else "-") if _is_negative(part) else " + " if position else ""
        if part.kind == "sum":
            yield from _pieces(part, _PRODUCT if position else _SUM)
            continue
        factors = _factors(part)
        above = [each for each in factors if each.kind != "power" or each.data >= 0]
        above = [each for each in above if each.kind != "number" or abs(each.data) != 1]
        for count, factor in enumerate(above):
            yield "*" if count else ""
            yield from [str(abs(factor.data))] if factor.kind == "number" else _pieces(factor, _PRODUCT)
        yield "" if above else "1"
        for factor in factors:
            if factor.kind == "power" and factor.data < 0:
                yield "/"
                yield from _raised(factor.parts[0], -factor.data)


def _raised(base: Term, exponent: int) -> Iterator[str]:
    yield from _pieces(base, _POWER if exponent == 1 else _ATOM)
    yield "" if exponent == 1 else f"^{exponent}"


def _call(name: str, arguments: Sequence[Term], more: str = "") -> Iterator[str]:
    for position, argument in enumerate(arguments):
        yield ", " if position else f"{name}("
        yield from _pieces(argument, _SUM)
    yield f"{more})"

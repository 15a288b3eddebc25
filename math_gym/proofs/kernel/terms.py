"""Expressions over the real numbers. Making one only does arithmetic on numbers, so no undefined part is ever lost."""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from math import prod
from typing import Any, Literal

from flint import fmpq

from .refusals import MAX_BITS, MAX_DEGREE, MAX_DEPTH, MAX_GENERATORS, MAX_ROOT_ORDER, budget, limit, require, spend

Kind = Literal["number", "variable", "sum", "product", "power", "root", "theorem"]


class Term:
    """An expression. `data` is a number, a name, an integer exponent, a root's order, or a theorem's name and numbers.

    Terms that differ only in the order of a sum or a product have the same `key`.
    """

    __slots__ = ("data", "depth", "key", "kind", "parts", "variables")

    def __init__(self, kind: Kind, data: Any, parts: tuple["Term", ...] = ()) -> None:
        spend(500 + 60 * len(parts))
        for each in data[1] if kind == "theorem" else ():
            checked(fmpq(each))
        self.kind, self.data, self.parts = kind, data, parts
        self.variables: frozenset[str] = frozenset([data] if kind == "variable" else ())
        self.depth, keys = 1, []
        for part in parts:
            keys.append(part.key)
            if part.depth >= self.depth:
                self.depth = part.depth + 1
            if not part.variables <= self.variables:
                self.variables = self.variables | part.variables if self.variables else part.variables
                limit(len(self.variables), MAX_GENERATORS, "different variables and roots")
        limit(self.depth, MAX_DEPTH, "levels of nesting")
        if kind in ("sum", "product"):
            keys.sort()
        self.key: bytes = blake2b(f"{kind} {data}\0".encode() + b"".join(keys), digest_size=32).digest()

    def __add__(self, other: "Term") -> "Term":
        return total([self, other])

    def __neg__(self) -> "Term":
        return product([_MINUS_ONE, self])

    def __sub__(self, other: "Term") -> "Term":
        return self if other.kind == "number" and not other.data else self + -other

    def __mul__(self, other: "Term") -> "Term":
        return product([self, other])

    def __truediv__(self, other: "Term") -> "Term":
        return self * power(other, -1)

    def __pow__(self, exponent: int | fmpq) -> "Term":
        return power(root(self, int(exponent.denominator)), int(exponent.numerator))


def checked(value: fmpq) -> fmpq:
    """Return a number that is within the limit of size, and charge for it."""
    bits = value.height_bits()
    limit(bits, MAX_BITS, "bits in a number")
    spend(bits + bits * bits // 8192)
    return value


def raised(value: fmpq, exponent: int) -> fmpq:
    limit(abs(exponent), MAX_DEGREE, "on an exponent")
    limit((value.height_bits() - 1) * abs(exponent), MAX_BITS, "bits in a number")
    return checked(value**exponent)


def number(value: int | fmpq) -> Term:
    return Term("number", checked(fmpq(value)))


with budget():
    _MINUS_ONE = number(-1)


def variable(name: str) -> Term:
    return Term("variable", name)


def total(terms: Iterable[Term]) -> Term:
    parts = tuple(terms)
    if len(parts) == 1:
        return parts[0]
    if all(part.kind == "number" for part in parts):
        result = fmpq(0)
        for part in parts:
            result = checked(result + part.data)
        return number(result)
    return Term("sum", None, parts)


def product(terms: Iterable[Term]) -> Term:
    parts = tuple(terms)
    if len(parts) == 1:
        return parts[0]
    if all(part.kind == "number" for part in parts):
        limit(sum(part.data.height_bits() for part in parts), MAX_BITS, "bits in a number")
        return number(prod(part.data for part in parts))
    return Term("product", None, parts)


def power(base: Term, exponent: int) -> Term:
    limit(abs(exponent), MAX_DEGREE, "on an exponent")
    if base.kind == "number" and (base.data or exponent >= 0):
        return number(raised(base.data, exponent))
    return base if exponent == 1 else Term("power", exponent, (base,))


def root(radicand: Term, order: int) -> Term:
    """The real root, which is not negative if its order is even."""
    require(order >= 1, "the order of a root must be a positive integer")
    limit(order, MAX_ROOT_ORDER, "on the order of a root")
    return radicand if order == 1 else Term("root", order, (radicand,))


def subterms(term: Term, seen: set[bytes]) -> Iterator[Term]:
    """Yield each part of a term before the whole, leaving out those in `seen`. A term joins `seen` once it is used."""
    if term.key not in seen:
        spend(100 + 20 * len(term.parts))
        for part in term.parts:
            if part.key not in seen:
                yield from subterms(part, seen)
        yield term
        seen.add(term.key)


def substitute(term: Term, images: Mapping[str, Term]) -> Term:
    """Replace variables, all at the same time."""
    done: dict[bytes, Term] = {}

    def image(old: Term) -> Term:
        if old.variables.isdisjoint(images):
            return old
        if old.key not in done:
            parts = tuple(map(image, old.parts))
            match old.kind:
                case "variable":
                    done[old.key] = images[old.data]
                case "sum":
                    done[old.key] = total(parts)
                case "product":
                    done[old.key] = product(parts)
                case "power":
                    done[old.key] = power(parts[0], old.data)
                case _:
                    done[old.key] = Term(old.kind, old.data, parts)
        return done[old.key]

    return image(term)


def coefficient(term: Term, name: str) -> Term:
    """Return B, where the term is A + B * name. Refuse a term in which the variable enters in any other way."""
    if term.kind == "variable" and term.data == name:
        return number(1)
    holding = [part for part in term.parts if name in part.variables]
    linear = term.kind == "sum" or (term.kind == "product" and len(holding) == 1)
    require(linear, "{} must enter linearly, and it doesn't in {}", variable(name), term)
    if term.kind == "sum":
        return total(coefficient(part, name) for part in holding)
    return product(coefficient(part, name) if name in part.variables else part for part in term.parts)

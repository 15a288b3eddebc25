"""What is known at some place in a proof: which terms are defined, their values, and which signs are visible."""

from collections.abc import Iterable
from copy import copy
from functools import reduce

from flint import fmpq

from . import theorems
from .knowledge import Knowledge
from .refusals import MAX_GENERATORS, Refused, limit, require, spend
from .ring import Value, exponents
from .roots import Radicand
from .signs import ANY, NONNEGATIVE, NONZERO, ZERO, Claim, Signs, add, exponentiate, multiply, sign_of
from .terms import Term, power, product, root, subterms


class NotVisible(Refused):
    """A term doesn't visibly have the signs that its role needs."""

    def __init__(self, context: "Context", term: Term, needed: Signs, role: str) -> None:
        super().__init__(role)
        self.context, self.term, self.needed = context, term, needed


class NotEqual(Refused):
    """Two terms that should be equal differ by `difference`."""

    def __init__(self, context: "Context", difference: Term, message: str) -> None:
        super().__init__(message)
        self.context, self.difference = context, difference


def conditions(term: Term) -> tuple[list[Claim], str]:
    """What must hold for a term to be defined, given that its parts are, and the role of those conditions."""
    if term.kind == "power" and term.data < 0:
        return [Claim.about(term.parts[0], NONZERO)], "a divisor"
    if term.kind == "root" and term.data % 2 == 0:
        return [Claim.about(term.parts[0], NONNEGATIVE)], "what is under an even root"
    if term.kind == "theorem":
        return theorems.instance(term)[1], f"each argument of {term.data[0]}"
    return [], ""


class Context:
    """Facts that hold at every point of a domain. A term must be admitted before anything else is asked of it."""

    def __init__(self, variables: Iterable[str]) -> None:
        self.variables = tuple(variables)
        limit(len(self.variables), MAX_GENERATORS, "different variables and roots")
        self.knowledge = Knowledge()
        self._defined: set[bytes] = set()
        self._facts: dict[bytes, tuple[Term, Signs]] = {}
        self._solved: dict[str, Term] = {}
        self._values: dict[bytes, Value] = {}
        self._signs: dict[tuple[bytes, bool], Signs] = {}
        self._unsigned: dict[str, Signs] = {}

    def fork(self) -> "Context":
        """A copy, which can be told more without this one hearing of it."""
        spend(500 + 5 * (len(self._defined) + len(self._values) + len(self._signs)))
        other = copy(self)
        vars(other).update({name: copy(held) for name, held in vars(self).items()}, knowledge=self.knowledge.fork())
        return other

    def admit(self, term: Term) -> None:
        """Check that a term is defined at every point."""
        for part in subterms(term, self._defined):
            require(part.kind != "variable" or part.data in self.variables, "{} is not a variable here", part)
            claims, role = conditions(part)
            for claim in claims:
                self.admit(claim.gap)
                self.require_signs(claim.gap, claim.signs, role)
            if part.kind == "theorem":
                self.admit(theorems.instance(part)[0])

    def assume_defined(self, term: Term) -> list[Claim]:
        """Keep only the points at which a term is defined, and return the conditions that this adds."""
        added = []
        for part in subterms(term, self._defined):
            for claim in conditions(part)[0]:
                if not self.shows(claim.gap, claim.signs):
                    require(self.signs(claim.gap) & claim.signs, "{} is nowhere defined", part)
                    self.learn(claim)
                    added.append(claim)
            if part.kind == "theorem":
                added += self.assume_defined(theorems.instance(part)[0])
        return added

    def require_signs(self, term: Term, needed: Signs, role: str) -> None:
        if not self.shows(term, needed):
            raise NotVisible(self, term, needed, role)

    def require_equal(self, first: Term, second: Term, message: str) -> None:
        if first.key != second.key and not self.knowledge.is_zero(self.value(first - second)):
            raise NotEqual(self, first - second, message)

    def shows(self, term: Term, needed: Signs) -> bool:
        """Whether a term visibly has one of these signs. Its shape is tried first, since that costs less."""
        if self.signs(term, expanding=False) <= needed:
            return True
        return self.signs(term) <= needed or (0 in needed and self.knowledge.is_zero(self.value(term)))

    def signs(self, term: Term, *, expanding: bool = True) -> Signs:
        """The signs that a term may have, as far as the facts, its shape and its expanded form show."""
        spend(40)
        if (term.key, expanding) not in self._signs:
            found = self._facts[term.key][1] if term.key in self._facts else ANY
            if len(found) > 1:
                found &= self._by_shape(term, [self.signs(part, expanding=expanding) for part in term.parts])
            if len(found) > 1 and expanding:
                found &= self.knowledge.signs(self.value(term))
            self._signs[term.key, expanding] = found
        return self._signs[term.key, expanding]

    def value(self, term: Term) -> Value:
        spend(20)
        if term.key not in self._values:
            self._values[term.key] = self._evaluate(term)
        return self._values[term.key]

    def learn(self, claim: Claim) -> None:
        """Take a claim about admitted terms as true."""
        spend(3_000)
        gap, knowledge = claim.gap, self.knowledge
        signs = claim.signs & self.signs(gap, expanding=False)
        value = self.value(gap)
        news = signs <= ZERO and (self._solve(value) or knowledge.equate(value))
        self._facts[gap.key] = gap, signs
        knowledge.record(value, signs)
        if news or any(not knowledge.factor(name) >= known for name, known in self._unsigned.items()):
            self._values.clear()  # they are still true, but may now be written more simply
            self._unsigned.clear()
            for term, known in self._facts.values():
                if known <= ZERO:
                    knowledge.equate(self.value(term))
                knowledge.record(self.value(term), known)
        self._signs.clear()

    def _solve(self, zero: Value) -> bool:
        """From an equality such as a * b * c = 1, express one variable by the others, to relate their roots."""
        ring = self.knowledge.ring
        polynomial = ring.expand(self.knowledge.vanishing(zero))
        if len(polynomial) != 2 or any(name in ring.radicals for name in exponents(polynomial.degrees())):
            return False
        sides = [Value(fmpq(scale), exponents(monomial)) for monomial, scale in polynomial.terms()]
        for own, other in (sides, sides[::-1]):
            for name in reversed(list(own.factors)):
                multiplier = own.times(Value(fmpq(-1), {name: -1}))
                if name in multiplier.factors or name in other.factors or self.knowledge.vanishing(multiplier):
                    continue
                self._solved[ring.meanings[name].data] = ring.written(other.times(multiplier.to_the(-1)))
                return True
        return False

    def _by_shape(self, term: Term, parts: list[Signs]) -> Signs:
        match term.kind:
            case "number":
                return sign_of(term.data)
            case "sum":
                return reduce(add, parts)
            case "product":
                return reduce(multiply, parts)
            case "power":
                return exponentiate(parts[0], term.data)
            case "root":
                return parts[0] if term.data % 2 else parts[0] & NONNEGATIVE
            case "theorem":
                return NONNEGATIVE
        return ANY

    def _evaluate(self, term: Term) -> Value:
        ring = self.knowledge.ring
        match term.kind:
            case "number":
                return Value(term.data, {})
            case "variable" if term.data in self._solved:
                return self.value(self._solved[term.data])
            case "variable":
                return Value(fmpq(1), {ring.generator(term): 1})
            case "sum":
                return ring.add([self.value(part) for part in term.parts])
            case "product":
                return reduce(Value.times, map(self.value, term.parts))
            case "power":
                if term.data < 0:
                    self._record_parts(term.parts[0], NONZERO)
                return self.value(term.parts[0]).to_the(term.data)
            case "root":
                return self._root(term.parts[0], term.data)
        return self.value(theorems.instance(term)[0])

    def _root(self, term: Term, order: int) -> Value:
        self._record_parts(term, ANY if order % 2 else NONNEGATIVE)
        radicand = Radicand(self.knowledge, self.value(term), order)
        self._unsigned |= radicand.unsigned
        splits = radicand.unsigned and term.kind in ("product", "power")
        if splits and all(self.shows(part, NONNEGATIVE) for part in term.parts):
            roots = [root(part, order) for part in term.parts]
            return self.value(product(roots) if term.kind == "product" else power(roots[0], term.data))
        return radicand.root()

    def _record_parts(self, term: Term, known: Signs) -> None:
        """Keep the signs that a term's shape shows, such as that of (a - b)^2 + 1, which expanding it would hide."""
        spend(200)
        if term.kind in ("product", "power"):
            for part in term.parts:
                self._record_parts(part, ANY)
        signs, value = known & self.signs(term, expanding=False), self.value(term)
        if signs != ANY and not self.knowledge.signs(value) <= signs:
            self.knowledge.record(value, signs)

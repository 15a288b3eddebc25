"""The names in use at some place in a proof, and the term that an expression stands for there."""

from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from types import MappingProxyType
from typing import NamedTuple

from flint import fmpq, fmpz

from ._functions import FUNCTIONS, Call
from ._syntax import Node, Parser
from ._tokens import Malformed, Step
from .kernel.prover import Prover
from .kernel.refusals import MAX_BITS, Refused, limit, spend
from .kernel.signs import Claim
from .kernel.terms import Term, number, power, product, substitute, total, variable

MAX_NESTING = 100
_ORBITS = {"cyc": total, "sym": total, "cycprod": product, "symprod": product}


class Place(NamedTuple):
    """How an expression is being used: with variables replaced, as in `cyc`, or as the body of a function."""

    images: Mapping[str, Term] = MappingProxyType({})
    parameters: Mapping[str, Term] = MappingProxyType({})


class Function(NamedTuple):
    parameters: Sequence[str]
    body: Node


class Fact(NamedTuple):
    claim: Claim
    prove_again: Callable[["Scope", Place], object] | None = None


class Scope:
    """Without a prover, as in a statement or a witness, there are no facts and no theorems."""

    def __init__(self, variables: Sequence[str], prover: Prover | None = None) -> None:
        self.variables, self.prover = tuple(variables), prover
        self.names: dict[str, Term | Function | Fact] = {name: variable(name) for name in variables}
        self._depth, self._numbers = 0, dict[str, Term]()

    def within(self, prover: Prover) -> "Scope":
        """The scope of a lemma or a case, whose names end with it."""
        spend(5 * len(self.names))
        inner = Scope((), prover)
        inner.variables, inner.names = self.variables, dict(self.names)
        return inner

    def parser(self, step: Step) -> Parser:
        return Parser(step, self.names, self.is_function)

    def is_function(self, name: str) -> bool:
        if name in self.names and not isinstance(self.names[name], Fact):
            return isinstance(self.names[name], Function)
        return name in FUNCTIONS or name in _ORBITS

    def require_unused(self, name: str | None) -> None:
        if name in self.names:
            raise Malformed(f"the name `{name}` is in use")

    def define(self, name: str | None, meaning: Term | Function | Fact) -> None:
        self.require_unused(name)
        if name:
            self.names[name] = meaning

    def term(self, node: Node, place: Place = Place()) -> Term:  # noqa: B008
        spend(200)
        if node.kind == "number":
            if node.text not in self._numbers:
                self._numbers[node.text] = _number(node.text)
            return self._numbers[node.text]
        self._depth += 1  # an error ends the whole check, so it need not undo this
        limit(self._depth, MAX_NESTING, "levels of nesting, with those of the functions and facts that are used")
        term = self._named(node.text, place) if node.kind == "name" else self._compound(node, place)
        self._depth -= 1
        return term

    def terms(self, node: Node, place: Place) -> list[Term]:
        """The items of a list. A sum, such as `cyc(a/b)`, is taken as the list of its terms."""
        if node.kind == "list":
            return [self.term(part, place) for part in node.parts]
        if node.kind == "call" and node.text in ("cyc", "sym") and node.text not in self.names:
            return self._orbit(node, place)
        whole = self.term(node, place)
        return list(whole.parts) if whole.kind == "sum" else [whole]

    def _compound(self, node: Node, place: Place) -> Term:
        if node.kind == "call":
            return self._call(node, place)
        if node.kind == "at":
            return self.term(node.parts[0], self._replacing(node.parts[1:], place))
        parts = [self.term(part, place) for part in node.parts]
        match node.kind, parts:
            case "sum", _:
                return total(parts)
            case "product", _:
                return product(parts)
            case "negative", [part]:
                return -part
            case "inverse", [part]:
                return power(part, -1)
            case "power", [base, exponent] if exponent.kind == "number":
                raised: Term = base**exponent.data
                return raised
            case "power", _:
                raise Malformed("an exponent must be a rational number")
            case "list", [part] if node.parts[0].kind != "name":  # [x] may mean its floor
                return part
        raise Malformed("a list stands where one expression is needed")

    def _named(self, name: str, place: Place) -> Term:
        meaning = self.names.get(name)
        if name in place.parameters:
            return place.parameters[name]
        if isinstance(meaning, Term):
            return substitute(meaning, place.images) if place.images else meaning
        if isinstance(meaning, Fact):
            return self._applied(name, meaning, place.images)
        raise Malformed(f"`{name}` needs arguments in brackets" if self.is_function(name) else f"`{name}` has no value")

    def _applied(self, name: str, fact: Fact, images: Mapping[str, Term]) -> Term:
        """A fact holds at other variables if all that it was proved from does, or if its step can be repeated there."""
        image = fact.claim.at(images)
        if self.prover and not self.prover.knows(image):
            try:
                self.prover.carry(fact.claim, images)
            except Refused:
                if fact.prove_again:
                    try:
                        fact.prove_again(self, Place(images))
                    except Refused as refusal:
                        refusal.add_note(f"This step was being repeated, to apply `{name}` to other variables.")
                        raise
        return image.gap

    def _call(self, node: Node, place: Place) -> Term:
        if isinstance(function := self.names.get(node.text), Function):
            if len(function.parameters) != len(node.parts):
                raise Malformed(f"`{node.text}` takes {len(function.parameters)} arguments, not {len(node.parts)}")
            values = [self.term(part, place) for part in node.parts]
            return self.term(function.body, Place(place.images, dict(zip(function.parameters, values, strict=True))))
        if node.text in _ORBITS:
            return _ORBITS[node.text](self._orbit(node, place))
        call = Call(node, lambda part: self.term(part, place), lambda part: self.terms(part, place), self.prover)
        return FUNCTIONS[node.text](call)

    def _orbit(self, node: Node, place: Place) -> list[Term]:
        """An expression under each rotation or permutation of all the variables, or of the lists that follow it."""
        body, *lists = node.parts
        if all(each.kind == "name" for each in lists):
            lists = [Node("list", parts=tuple(lists))] if lists else []
        cycles = [[part.text for part in each.parts] for each in lists] or [list(self.variables)]
        size = len(cycles[0])
        known = {*self.variables, *place.parameters}
        spend(10 * len(known) + 100 * len(cycles) * (size + 1))
        if any(each.kind != "list" for each in lists) or any(len(c) != size or not set(c) <= known for c in cycles):
            raise Malformed(f"after its expression, `{node.text}` takes only lists of variables, all of one length")
        rotations = ([(start + k) % size for k in range(size)] for start in range(size or 1))
        terms = []
        for order in rotations if node.text.startswith("cyc") else permutations(range(size)):
            spend(5 * len(known))
            images, parameters = dict(place.images), dict(place.parameters)
            for cycle in cycles:
                for name, position in zip(cycle, order, strict=True):
                    spend(50)
                    (parameters if name in parameters else images)[name] = self._named(cycle[position], place)
            terms.append(self.term(body, Place(images, parameters)))
        return terms

    def _replacing(self, pairs: Sequence[Node], place: Place) -> Place:
        images = dict(place.images)
        for name, value in zip(pairs[::2], pairs[1::2], strict=True):
            if name.text not in self.variables:
                raise Malformed(f"`{name.text}` is not a variable, so it can't be replaced")
            images[name.text] = self.term(value, place)
        return place._replace(images=images)


def _number(text: str) -> Term:
    limit(len(text) * 3, MAX_BITS, "bits in a number")
    whole, _, decimals = text.partition(".")
    return number(fmpq(fmpz(whole + decimals), fmpz(10) ** len(decimals)))

"""A group, ring, field or space. Two are equal if they have the same factors, once known isomorphisms are applied."""

import math
import re
from collections import Counter

from flint import fmpz

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.syntax import nodes, read_normalised
from math_gym.grading.syntax.nodes import Node, Piecewise, Structure, Symbol, integer, is_operation, is_whole

_SURELY = re.compile(
    r"\\mathbb\s*\{?\s*(?:[ZFQ]|[RC]\}?\s*(?:\[|P|\\math|\\times|\^\S+\s*\\times))|\\oplus|\\[rl]times|\\cong|[⊕⋊]|\bZ\s*[_/]|Klein|group|"
    r"\b(?:GF|P?S[LU]|P?GL|SO|Sp)\}?\s*[_(]|S\^\{?\w+\}?\s*(?:\\times|\\vee|×)"
)
_PERHAPS = re.compile(
    r"(?<![A-Za-z\\])(?:[ACDFQSVZ]\}?_|[STZ]\}?\^|[UO]\}?\(|[RCH]P|Z(?![A-Za-z]))|\\mathbb|rivial|\A\W*0\W*\Z"
)
_SMALL_GROUP = re.compile(r"\$?[SADQV]_\{?[0-9]+\}?\$?")
_OF_A_SET = re.compile(r"\\setminus|\\backslash|\\cup|\\mid|\\\{[^\\]{3}")
_CLASSICAL = frozenset({"GL", "SL", "PGL", "PSL", "SO", "O", "U", "SU", "PSU", "Sp"})
_ISOMORPHISMS = {
    "Z_2": ("S_2", "O(1)"),
    "Z_3": ("A_3",),
    r"Z_2 \times Z_2": ("V_4", "K_4", "V"),
    "Z": ("F_1", r"C_\infty"),
    "S_3": ("GL(2,2)", "SL(2,2)", "PSL(2,2)"),
    "A_4": ("PSL(2,3)",),
    "S_4": ("PGL(2,3)",),
    "A_5": ("PSL(2,5)", "PSL(2,4)", "SL(2,4)"),
    "PSL(2,7)": ("GL(3,2)", "SL(3,2)", "PSL(3,2)"),
    "S^1": ("U(1)", "SO(2)", "RP^1", "T", "R/Z"),
    "S^2": ("CP^1",),
    "S^3": ("SU(2)", "Sp(1)"),
    "RP^3": ("SO(3)",),
    r"\{1\}": ("S_1", "A_2"),
}
_OWN_DIMENSION = ("S", "RP", "CP", "HP", "D", "B")
_COMMUTING = ("*", "∨", "#", "⊗")
_DISTINCT = frozenset(
    {"Z", "cyclic", "GF", "Q", "R", "complex", "S", "A", "F", "dimension S", "dimension RP", "dimension CP"}
)
_ONE = integer(1)

Factors = list[tuple[Node, Node]]
"""Each factor of a direct product, with its exponent."""


def is_named_in(text: str, question: Question) -> bool:
    """Whether a reference is to be read as naming structures, so that `S^2` is a sphere and `×` no multiplication."""
    if _SURELY.search(text) or (not question.text and _SMALL_GROUP.fullmatch(text)):
        is_about_numbers = "\\in" in text and "cases" not in text and "\\infty" not in text
        return not is_about_numbers and not _OF_A_SET.search(text)
    if not question.text or not _PERHAPS.search(text) or _OF_A_SET.search(text):
        return False
    return question.is_about("structures") and not question.is_physical


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) is Piecewise:
        return Structure in map(type, reference.args[::2])
    return type(reference) is Structure


def _admits(answer: Node) -> bool:
    return type(answer) in (Structure, Piecewise) or answer.tag in ("0", "1", "e")


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if Piecewise in (type(reference), type(answer)):
        return _compare_cases(comparer, reference, answer)
    expected, given = _factors(reference), _factors(answer)
    if _match(comparer, expected, given):
        return same("It is the same structure.")
    tags = {factor.tag for factor, _ in expected + given}
    is_numeric = all(
        map(_is_numeric, (part for factor, exponent in expected + given for part in (*factor.args, exponent)))
    )
    if is_numeric and (tags <= _DISTINCT or (len(tags) == 1 and tags <= _CLASSICAL)):
        return different("It is another structure.")
    return unknown("It names the structure otherwise, and the rules can't tell whether the two are the same.")


def _is_numeric(node: Node) -> bool:
    return type(node) is not Structure


def _compare_cases(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Numbers each structure that occurs, and compares the two as functions with those numbers for values."""
    seen: list[Factors] = [[]]

    def numbered(node: Node) -> Node:
        if type(node) is Piecewise:
            return Piecewise("", tuple(part if index % 2 else numbered(part) for index, part in enumerate(node.args)))
        factors = _factors(node)
        if not any(_match(comparer, each, factors) for each in seen):
            seen.append(factors)
        return integer(next(index for index, each in enumerate(seen) if _match(comparer, each, factors)))

    return comparer.compare(numbered(reference), numbered(answer))


def _match(comparer: Comparer, expected: Factors, given: Factors) -> bool:
    unmatched = list(given)
    for factor, exponent in expected:
        partner = next(
            (
                each
                for each in unmatched
                if _is_alike(comparer, factor, each[0]) and _is_alike(comparer, exponent, each[1])
            ),
            None,
        )
        if partner is None:
            return False
        unmatched.remove(partner)
    return not unmatched


def _is_alike(comparer: Comparer, one: Node, other: Node) -> bool:
    """For factors, and for their parts and parameters."""
    if one == other:
        return True
    if type(one) is not Structure or type(other) is not Structure:
        return Structure not in (type(one), type(other)) and bool(comparer.compare(one, other).is_equal)
    comparer.numbers.spend(5)
    if one.tag != other.tag or len(one.args) != len(other.args):
        return False
    if one.tag in (*_COMMUTING, "×", "generators"):
        return _match(comparer, [(part, _ONE) for part in one.args], [(part, _ONE) for part in other.args])
    return all(_is_alike(comparer, *pair) for pair in zip(one.args, other.args, strict=True))


def _factors(node: Node, applies_isomorphisms: bool = True) -> Factors:
    counts: Counter[Node] = Counter()
    symbolic: Factors = []
    for factor, exponent in _flattened(node, applies_isomorphisms):
        if is_whole(exponent) and len(exponent.tag) < 9:
            counts[factor] += int(exponent.tag)
        else:
            symbolic.append((factor, exponent))
    return [(factor, integer(count)) for factor, count in counts.items() if count] + symbolic


def _flattened(node: Node, applies_isomorphisms: bool) -> Factors:
    if type(node) is not Structure:
        return [] if node.tag in ("0", "1", "e") else [(node, _ONE)]
    if node.tag == "×":
        return [each for part in node.args for each in _flattened(part, applies_isomorphisms)]
    if node.tag == "^" and not (node.args[0].tag in _OWN_DIMENSION and not node.args[0].args):
        base, power = node.args
        return [(factor, _times(exponent, power)) for factor, exponent in _flattened(base, applies_isomorphisms)]
    if node.tag in ("Z", "C") and len(node.args) == 1 and node.args[0] != nodes.INFINITY:
        order = _small(node.args[0])
        orders = [integer(int(prime**power)) for prime, power in fmpz(order).factor()] if order else node.args
        return [(Structure("cyclic", (each,)), _ONE) for each in orders]
    factor = _normal(node)
    return _SAME_AS.get(factor, [(factor, _ONE)]) if applies_isomorphisms else [(factor, _ONE)]


def _times(exponent: Node, power: Node) -> Node:
    if exponent == _ONE:
        return power
    sizes = _small(exponent), _small(power)
    return integer(sizes[0] * sizes[1]) if sizes[0] and sizes[1] else nodes.operation("*", exponent, power)


def _small(node: Node) -> int | None:
    """A whole number, or a power of one, that is cheap to factor."""
    if is_operation(node, "^") and all(is_whole(part) and len(part.tag) < 3 for part in node.args):
        value = int(node.args[0].tag) ** int(node.args[1].tag)
        return value if value < 10**12 else None
    return int(node.tag) if is_whole(node) and len(node.tag) < 13 else None


def _normal(node: Node) -> Node:
    """One spelling of a structure that is not a direct product."""
    tag, args = node.tag, node.args
    if tag == "^":
        return Structure(f"dimension {args[0].tag}", args[1:])
    if tag == "()" and args[0].tag in _CLASSICAL | {"GF"}:  # SL_2(F_5) is SL(2, 5)
        parameters = [each.args[0] if each.tag == "GF" and each.args else each for each in (*args[0].args, *args[1:])]
        return _normal(Structure(args[0].tag, tuple(parameters)))
    if tag in ("()", "[]") and args[0] == Structure("Q") and (squares := _square_classes(args[1:])) is not None:
        return Structure("Q", tuple(map(integer, sorted(squares))))
    if tag in ("[]", "[[]]", "()", "ideal"):
        return _with_generators(node)
    if tag in _COMMUTING:
        parts = [leaf for part in map(_whole, args) for leaf in (part.args if part.tag == tag else (part,))]
        ranks = [
            1 if part == Structure("Z") else _small(part.args[0]) if part.tag == "F" and part.args else None
            for part in parts
        ]
        return (
            Structure("F", (integer(sum(filter(None, ranks))),))
            if tag == "*" and all(ranks)
            else Structure(tag, tuple(parts))
        )
    if tag in _DISTINCT or tag in _CLASSICAL:
        args = tuple(integer(size) if (size := _small(each)) else each for each in args)
    return Structure(tag, tuple(map(_whole, args)))


def _whole(node: Node) -> Node:
    """A part of a larger structure, in one spelling."""
    if type(node) is not Structure:
        return node
    parts = [
        factor if exponent == _ONE else Structure("power", (factor, exponent)) for factor, exponent in _factors(node)
    ]
    return parts[0] if len(parts) == 1 else Structure("×", tuple(parts))


def _with_generators(node: Node) -> Node:
    """Indeterminates are named by their places, and generators are in no order."""
    ring = node.args[0] if node.tag == "ideal" else node
    base, *adjoined = ring.args
    is_polynomial = ring.tag != "()" and all(
        isinstance(each, Symbol) and each.symbols and each.letter not in ("zeta", "omega") for each in adjoined
    )
    names = {each.tag: Symbol(f"#{place}") for place, each in enumerate(adjoined)} if is_polynomial else {}
    listed = [
        Structure("generators", tuple(each.substitute(names) for each in part)) for part in (adjoined, node.args[1:])
    ]
    base = _whole(base)
    is_prime_field = base.tag == "cyclic" and (order := _small(base.args[0])) is not None and fmpz(order).is_prime()
    return Structure(
        f"{node.tag} {ring.tag}",
        (Structure("GF", base.args) if is_prime_field else base, *listed[: 1 + (ring is not node)]),
    )


def _square_classes(generators: tuple[Node, ...]) -> set[int] | None:
    """The square-free numbers whose roots are in the field, if it is generated by square roots of integers."""
    classes = {1}
    for generator in generators[:6]:
        if (
            is_operation(generator, "*")
            and len(generator.args) == 2
            and generator.args[0].tag == "i"
            and generator.args[1].tag == "sqrt"
        ):
            generator = nodes.operation("sqrt", nodes.operation("neg", *generator.args[1].args))
        radicand = generator.args[0] if is_operation(generator, "sqrt") else None
        is_negative = generator.tag == "i" or (radicand is not None and is_operation(radicand, "neg"))
        size = 1 if generator.tag == "i" else radicand and _small(radicand.args[0] if is_negative else radicand)
        if not size or len(generators) > 6:
            return None
        free = math.prod(int(prime) for prime, power in fmpz(size).factor() if power % 2) * (-1 if is_negative else 1)
        classes |= {each * free // math.gcd(each, free) ** 2 for each in classes}
    return classes - {1}


def _read(text: str) -> Factors:
    return _factors(read_normalised(text, reads_structures=True), applies_isomorphisms=False)


_SAME_AS: dict[Node, Factors] = {}
_SAME_AS |= {_read(name)[0][0]: _read(usual) for usual, names in _ISOMORPHISMS.items() for name in names}

KIND = Kind(name="a group, a ring or a space", claims=_claims, admits=_admits, compare=_compare)

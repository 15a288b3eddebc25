"""The typed objects that an answer is read into. Each is a tag and children, so one walk serves them all."""

from collections.abc import Callable, Iterator, Mapping

from flint import fmpq

SETS_OF_INTEGERS = frozenset({"Z", "N", "Z+", "N+", "Z0+"})
CONSTANT_NAMES = frozenset({"pi", "e", "i"})


class Unreadable(Exception):
    """The text is not mathematics that the reader knows."""


class TooDeep(Exception):
    """The text nests past the limit without using brackets."""


class Node:
    """Never changed once made. Two nodes are `==` when they are written alike."""

    __slots__ = ("_symbols", "_tags", "args", "tag")

    def __init__(self, tag: str, args: "tuple[Node, ...]" = ()) -> None:
        self.tag = tag
        self.args = args
        self._symbols: frozenset[str] | None = None
        self._tags: frozenset[str] | None = None

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.tag == other.tag and self.args == other.args

    def __hash__(self) -> int:
        return hash((self.tag, self.args))

    def __repr__(self) -> str:
        return f"{self.tag}({', '.join(map(repr, self.args))})" if self.args else self.tag

    @property
    def symbols(self) -> frozenset[str]:
        """The names of the free variables."""
        if self._symbols is None:
            self._symbols = self._find_symbols()
        return self._symbols

    @property
    def tags(self) -> frozenset[str]:
        """Its tag, and those of all that is in it."""
        if self._tags is None:
            self._tags = frozenset((self.tag,)).union(*[arg.tags for arg in self.args])
        return self._tags

    def _find_symbols(self) -> frozenset[str]:
        return frozenset().union(*[arg.symbols for arg in self.args])

    def walk(self) -> "Iterator[Node]":
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.args

    def map(self, change: "Callable[[Node], Node]") -> "Node":
        """The same node over changed children."""
        return type(self)(self.tag, tuple([change(arg) for arg in self.args])) if self.args else self

    def substitute(self, values: "Mapping[str, Node]") -> "Node":
        if type(self) is Symbol and self.tag in values:
            return values[self.tag]
        if type(self) is Symbol and self.args and not self.args[0].symbols.isdisjoint(values):
            index = self.args[0].substitute(values)
            return Symbol(f"{self.tag.partition('_')[0]}_{index!r}", (index,))
        return self.map(lambda arg: arg.substitute(values))


class Number(Node):
    """A literal. `last_place` is the value of a decimal's last printed digit, and None for an exact number."""

    __slots__ = ("last_place", "value")

    def __init__(self, tag: str, value: fmpq, last_place: fmpq | None = None) -> None:
        self.tag = tag
        self.args = ()
        self._symbols = frozenset()
        self._tags = None
        self.value = value
        self.last_place = last_place


class Symbol(Node):
    """A name with its accents, subscript and primes, as in `vec:v_1'`. A child is a subscript that may be an index."""

    __slots__ = ()

    def _find_symbols(self) -> frozenset[str]:
        return frozenset() if self.tag in CONSTANT_NAMES else frozenset((self.tag,))

    @property
    def letter(self) -> str:
        return self.tag.partition("_")[0].rpartition(":")[2].rstrip("'*")


class Special(Node):
    """`inf`, `...`, `empty`, `true`, or a number set: `R`, `Z`, `N`, `Q`, `C`, with `+` or `0+` for a half of one."""

    __slots__ = ()


class Operation(Node):
    """Arithmetic (`+`, `neg`, `*`, `/`, `^`), a known function, or `union`, `intersection` or `without`."""

    __slots__ = ()


class Call(Node):
    """A function of which only the name is known, as in `f(x)`."""

    __slots__ = ()


class Opaque(Node):
    """A limit, an indefinite integral or the like: equal to itself, but never known to differ from anything."""

    __slots__ = ()


class Iterated(Node):
    """A `sum`, `product` or `integral`, over (variable, lower, upper, body)."""

    __slots__ = ()

    def _find_symbols(self) -> frozenset[str]:
        variable, lower, upper, body = self.args
        return lower.symbols | upper.symbols | (body.symbols - {variable.tag})


class Piecewise(Node):
    """Values and their conditions, in turn."""

    __slots__ = ()


class Matrix(Node):
    """Its children are its rows."""

    __slots__ = ()


class Bracketed(Node):
    """Several items between the two brackets of the tag: a tuple, a vector or an interval, by what it meets."""

    __slots__ = ()


class Collection(Node):
    """A `set` in braces, or several answers joined as a `list`, by `and` or by `or`. The items may be relations."""

    __slots__ = ()


class SetBuilder(Node):
    """(element, condition)."""

    __slots__ = ()


class Relation(Node):
    """One of `= ≈ ∼ ≠ < ≤ > ≥ ∈ ∉ ∝` over (left, right), or `≡` or `≢` over (left, right, modulus)."""

    __slots__ = ()


class Chain(Node):
    """Relations that share their ends, as in `a < b ≤ c`."""

    __slots__ = ()

    @property
    def terms(self) -> tuple[Node, ...]:
        return (self.args[0].args[0], *(link.args[1] for link in self.args))


class Quantity(Node):
    """A value in the unit of the tag, as in `kg:1 s:-2`. A second child reads the unit's letters as variables."""

    __slots__ = ()

    def _find_symbols(self) -> frozenset[str]:
        return self.args[-1].symbols

    def substitute(self, values: "Mapping[str, Node]") -> Node:
        """A letter that is given a value is no unit. To keep both readings would let an answer hold two guesses."""
        if len(self.args) == 2 and not self.symbols.isdisjoint(values):
            return self.args[1].substitute(values)
        return super().substitute(values)


class Qualified(Node):
    """An answer and then the conditions written beside it. The tag holds any words there that are not mathematics."""

    __slots__ = ()


class Structure(Node):
    """A group, ring or space. The tag is its name or an operation, and the children are its parameters or parts."""

    __slots__ = ()


class Written(Node):
    """A normalised text that has not been read yet. How to read it depends on the kind of the reference."""

    __slots__ = ()


class Text(Node):
    """Words, normalised."""

    __slots__ = ()


def integer(value: int) -> Number:
    return Number(str(value), fmpq(value))


def operation(tag: str, *args: Node) -> Operation:
    return Operation(tag, args)


def difference(left: Node, right: Node) -> Operation:
    return Operation("+", (left, Operation("neg", (right,))))


def is_operation(node: Node, *tags: str) -> bool:
    return type(node) is Operation and node.tag in tags


def is_whole(node: Node) -> bool:
    return type(node) is Number and node.tag.removeprefix("-").isdecimal()


def is_degree(node: Node) -> bool:
    """Whether it is `|x| = 2` or `deg x = 2`, as is written after a graded ring."""
    return (
        type(node) is Relation
        and node.tag == "="
        and is_operation(node.args[0], "abs", "deg")
        and is_whole(node.args[1])
    )


ELLIPSIS = Special("...")
INFINITY = Special("inf")
EMPTY = Special("empty")
TRUE = Special("true")
REALS = Special("R")
INTEGERS = Special("Z")
REMAINDER = Call("O", (Symbol("#"),))
"""The terms that `+ ...` leaves out of an expansion."""
UNNAMED = Symbol("#")
"""Stands for the variable where none is written, as in `3 (mod 7)` or "odd integers"."""

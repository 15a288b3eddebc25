"""The grammar of expressions and of chains of relations."""

from collections.abc import Callable, Container
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from ._tokens import Malformed, Step, Token
from .kernel.refusals import limit, spend
from .kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Signs

MAX_BRACKETS = 40
RELATIONS = {">=": NONNEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, "<": NEGATIVE, "=": ZERO, "!=": NONZERO}

Item = TypeVar("Item")

_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_OPENERS = {*_CLOSERS, "√", "∛", r"\frac", r"\sum", r"\prod"}
_WORDS = ("by", "where", "as")
_POWERS = {"squaring": 2, "cubing": 3}


class Node(NamedTuple):
    """An expression as it is written. An `at` node has an expression, and then a name and a value in turn."""

    kind: Literal["number", "name", "sum", "product", "negative", "inverse", "power", "call", "list", "at"]
    text: str = ""
    parts: tuple["Node", ...] = ()


class Reason(NamedTuple):
    """What follows `by`: an expression, and the power that both sides are raised to."""

    expression: Node | None = None
    power: int = 1


class Link(NamedTuple):
    signs: Signs
    right: Node
    reason: Reason
    line: int


class Chain(NamedTuple):
    """Such as `A >= B by E = C`."""

    first: Node
    links: list[Link]


class Parser:
    """Reads one step. It is told the names in use, so that `ab^2` is a product and `f(a)` is a call."""

    def __init__(self, step: Step, names: Container[str], is_function: Callable[[str], bool]) -> None:
        last = step.tokens[-1].line if step.tokens else step.line
        self._left = [*[Token("end", "", last)] * 6, *reversed(step.tokens)]
        self._names, self._is_function = names, is_function
        self._depth, self._in_bars = 0, False
        self.local: set[str] = set()
        """Names that this step alone may use."""

    def peek(self, ahead: int = 0) -> Token:
        return self._left[-1 - ahead]

    def take(self, *texts: str) -> str:
        """Pass the next token and return its text, if that is one of these."""
        return self._left.pop().text if self.peek().text in texts else ""

    def expect(self, *texts: str) -> str:
        if found := self.take(*texts):
            return found
        raise self.unexpected(" or ".join(f"`{text}`" for text in texts))

    def unexpected(self, wanted: str) -> Malformed:
        token = self.peek()
        found = "the step ends" if token.kind == "end" else f"there is `{token.text[:40]}`"
        return Malformed(f"{wanted} was expected, but {found}", token.line)

    def end(self) -> None:
        self.take(":", ",")
        if self.peek().kind != "end":
            raise self.unexpected("the end of the step")

    def name(self) -> str:
        if self.peek().kind != "name":
            raise self.unexpected("a name")
        return self._left.pop().text

    def label(self) -> str | None:
        """The name before a colon, if there is one."""
        label = self.name() if self.peek().kind == "name" and self.peek(1).text == ":" else None
        self.take(":")
        return label

    def several(self, read: Callable[[], Item]) -> list[Item]:
        items = [read()]
        while self.peek(1).kind != "end" and self.peek(1).text not in _WORDS[1:] and self.take(","):
            items.append(read())
        return items

    def assignment(self) -> tuple[str, Node]:
        name = self.name()
        self.expect("=")
        return name, self.expression()

    def assigned_after(self, word: str) -> list[str]:
        """Look ahead for the names that come before an `=`, later than a word."""
        texts = [token.text for token in reversed(self._left)]
        later = texts[texts.index(word) :] if word in texts else []
        return [name for name, after in pairwise(later) if after == "="]

    def chain(self, *, with_reasons: bool = False) -> Chain:
        first, links = self.expression(), list[Link]()
        while not links or self.peek().text in RELATIONS:
            line, signs = self.peek().line, RELATIONS[self.expect(*RELATIONS)]
            links.append(Link(signs, self.expression(), self.reason() if with_reasons else Reason(), line))
        return Chain(first, links)

    def reason(self) -> Reason:
        if self.peek().text == "," and self.peek(1).text == "by":
            self.take(",")
        if not self.take("by"):
            return Reason()
        power = 1 if self._is_known(self.peek().text) else self._raising()
        if power != 1 and not self.take(":", ",") and self.peek().text in ("", *RELATIONS):
            return Reason(None, power)
        self.local.add("rest")
        return Reason(self.expression(), power)

    def expression(self) -> Node:
        parts = [self._product()]
        while sign := self.take("+", "-"):
            parts.append(self._product() if sign == "+" else Node("negative", parts=(self._product(),)))
        return parts[0] if len(parts) == 1 else Node("sum", parts=tuple(parts))

    def _raising(self) -> int:
        if not self.take("power"):
            return _POWERS.get(self.take(*_POWERS), 1)
        if not self.peek().text.isdecimal() or len(self.peek().text) > 4:
            raise self.unexpected("a small whole number")
        return int(self._left.pop().text)

    def _product(self) -> Node:
        parts = [self._signed()]
        while True:
            if operator := self.take("*", "/"):
                parts.append(self._signed() if operator == "*" else Node("inverse", parts=(self._signed(),)))
            elif self._starts_a_factor():
                self._require_clear_product(parts)
                parts.append(self._signed())
            else:
                return parts[0] if len(parts) == 1 else Node("product", parts=tuple(parts))

    def _starts_a_factor(self) -> bool:
        token = self.peek()
        if token.kind == "name":
            return token.text not in _WORDS or not token.after_space
        return token.text in _OPENERS or (token.text == "|" and not self._in_bars)

    def _require_clear_product(self, parts: list[Node]) -> None:
        r"""`1/2 (a - b)` is a fraction times a factor, but `1/2a`, `a/bc` and `2\frac12` can be read in two ways."""
        token, last = self.peek(), parts[-1]
        if token.starts_line:
            raise Malformed("a line must start with a keyword, or continue with an operator or a relation", token.line)
        if last.kind == "inverse" and not (token.after_space and parts[-2].kind == last.parts[0].kind == "number"):
            raise Malformed("it is not clear where a divisor ends. Put it in brackets, or write *", token.line)
        of_numbers = self.peek(1).kind == "number" or self.peek(2).kind == self.peek(5).kind == "number"
        if token.text == r"\frac" and last.kind == "number" and of_numbers:
            raise Malformed("a number before a fraction may be a sum or a product. Write + or *", token.line)

    def _signed(self) -> Node:
        spend(200)
        self._depth += 1
        limit(self._depth, MAX_BRACKETS, "levels of brackets")
        if sign := self.take("+", "-"):
            node = self._signed() if sign == "+" else Node("negative", parts=(self._signed(),))
        else:
            node = self._atom()
            if self.peek().text == "[" and self.peek(2).text == "=":
                self.take("[")
                pairs = [part for name, value in self.several(self.assignment) for part in (Node("name", name), value)]
                self.expect("]")
                node = Node("at", parts=(node, *pairs))
            if self.take("^"):
                node = Node("power", parts=(node, self._signed()))
        self._depth -= 1
        return node

    def _atom(self) -> Node:
        if self.peek().kind == "number":
            return Node("number", self._left.pop().text)
        if self.peek().kind == "name":
            self._split_name()
            name = self.name()
            opens = self.peek().text in _CLOSERS and self.peek(2).text != "="
            if opens and self._is_function(name) and name not in self.local:
                return Node("call", name, self._bracketed())
            return Node("name", name)
        if self.peek().text in _CLOSERS:
            is_list, parts = self.peek().text == "[", self._bracketed()
            return Node("list", parts=parts) if is_list or len(parts) > 1 else parts[0]
        if self.take("|"):
            outer, self._in_bars = self._in_bars, True
            inside, self._in_bars = self.expression(), outer
            self.expect("|")
            return Node("call", "abs", (inside,))
        if self.take(r"\frac"):
            return Node("product", parts=(self._argument(), Node("inverse", parts=(self._argument(),))))
        if symbol := self.take("√", "∛"):
            order = self._bracketed() if self.peek().text == "[" else (Node("number", "2" if symbol == "√" else "3"),)
            is_bare, radicand = self.peek().kind == "name", self._nested(self._atom)
            if is_bare and not self.peek().after_space and (self.peek().text == "^" or self._starts_a_factor()):
                raise Malformed("it is not clear where a root ends. Put its inside in brackets", self.peek().line)
            return Node("call", "root", (radicand, *order))
        if symbol := self.take(r"\sum", r"\prod"):
            name = (self.take("_cyc", "_sym") or "_cyc")[1:] + ("prod" if symbol == r"\prod" else "")
            return Node("call", name, (self._product(),))
        raise self.unexpected("an expression")

    def _nested(self, read: Callable[[], Node]) -> Node:
        self._depth += 1
        limit(self._depth, MAX_BRACKETS, "levels of brackets")
        node = read()
        self._depth -= 1
        return node

    def _bracketed(self) -> tuple[Node, ...]:
        closer = _CLOSERS[self.expect(*_CLOSERS)]
        outer, self._in_bars = self._in_bars, False
        parts, self._in_bars = self.several(self.expression), outer
        self.expect(closer)
        return tuple(parts)

    def _argument(self) -> Node:
        """LaTeX takes a group or one character."""
        if (token := self.peek()).text.isalnum() and len(token.text) > 1:
            later = token.text[1:]
            kind: Literal["number", "name"] = "number" if later.isdecimal() else "name"
            self._left[-1:] = [Token(kind, later, token.line), token._replace(text=token.text[0])]
        return self._nested(self._atom)

    def _is_known(self, name: str) -> bool:
        return name in self._names or name in self.local or self._is_function(name)

    def _split_name(self) -> None:
        token = self.peek()
        if not self._is_known(token.text):
            if not (pieces := split(token.text, self._is_known)):
                raise Malformed(f"`{token.text}` is not a variable, a fact or a function", token.line)
            self._left[-1:] = [Token("name", piece, token.line) for piece in reversed(pieces)]


def split(word: str, is_known: Callable[[str], bool]) -> list[str]:
    """Write a word as the fewest known names, or return an empty list."""
    spend(30 * len(word) ** 2)
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        ways = [[*pieces, word[start:end]] for start, pieces in best.items() if is_known(word[start:end])]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(word), [])

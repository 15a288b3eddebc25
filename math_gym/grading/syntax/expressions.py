"""The parser's second layer: arithmetic."""

import itertools
from abc import abstractmethod

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.ellipses import close_ellipsis
from math_gym.grading.syntax.names import NameParser
from math_gym.grading.syntax.nodes import (
    ELLIPSIS,
    EMPTY,
    INFINITY,
    Bracketed,
    Call,
    Matrix,
    Node,
    Number,
    Opaque,
    Operation,
    Quantity,
    Special,
    Symbol,
    Unreadable,
    integer,
    is_whole,
    operation,
)
from math_gym.grading.syntax.tokens import ACCENT, FUNCTION, LETTER, NUMBER, SPACE, TIGHT, WORD, Token

_SIGNS = {"+": None, "-": "neg", "±": "±", "∓": "∓"}
_STARTS_A_FACTOR = frozenset(
    {LETTER, ACCENT, FUNCTION, "(", "[", "{", "\\{", "⟨", "⌊", "⌈", "|(", "begin", "frac", "binom", "√", "∞"}
    | {"sum", "product", "integral", "lim", "...", "blackboard"}
)
_PARTS_OF_SETS = {"+": "+", ">0": "+", "≥0": "0+", "0": "0+"}
_INDICATORS = frozenset({"1", "I", "chi", "blackboard"})


class ExpressionParser(NameParser):
    open_bars = 0
    open_integrals = 0

    @abstractmethod
    def enclosed(self) -> Node:
        """Whatever starts with a bracket, a bar or `\\begin`."""

    @abstractmethod
    def _applied(self, name: Node, is_function: bool = False) -> Node: ...

    @abstractmethod
    def _function(self, name: str) -> Node: ...

    @abstractmethod
    def _iterated(self, kind: str) -> Node: ...

    @abstractmethod
    def _indicator(self) -> Node | None: ...

    def sum(self) -> Node:
        terms = [self.signed() if self.token.key in _SIGNS else self.product()]
        while self.token.key in _SIGNS:
            terms.append(self.signed())
        return terms[0] if len(terms) == 1 else close_ellipsis("+", terms)

    def signed(self) -> Node:
        if self.token.key not in _SIGNS:
            return self.product()
        sign = _SIGNS[self.advance().key]
        self.descend()
        term = self.signed()
        self.depth -= 1
        return term if sign is None else Operation(sign, (term,))

    def product(self) -> Node:
        factors = [self.power()]
        while True:
            key = self.token.key
            if key in ("*", "·"):
                self.advance()
                factor = self._signed_power()
                if key == "·" and _holds_vector(factor) and any(map(_holds_vector, factors)):
                    factors = [operation("dot", multiply(factors), factor)]
                else:
                    factors.append(factor)
            elif key == "×":
                self.advance()
                factor = self._juxtaposed(self._signed_power()) if self.token.key is not NUMBER else self.power()
                if _holds_vector(factor) and any(map(_holds_vector, factors)):
                    factors = [operation("cross", multiply(factors), factor)]
                else:
                    factors.append(factor)
            elif key == "/":
                self.advance()
                divisor = self._signed_power()
                # `h/2π` divides by both, but `1/2 mv` is half of `mv`.
                if not (type(divisor) is Number and (type(factors[-1]) is Number or self.token.gap > SPACE)):
                    divisor = self._juxtaposed(divisor)
                factors = [Operation("/", (multiply(factors), divisor))]
            elif key == "mod" and not any(token.key in "≡≢" for token in self.tokens[: self.position][-40:]):
                self.advance()
                factors = [operation("mod", multiply(factors), self.power())]
            elif self._at_factor():
                factors.append(self.power())
                continue
            else:
                return multiply(factors)
            if len(factors) == 1:  # the tree has grown a level with no recursion
                self._check_height(factors[0])

    def _check_height(self, node: Node) -> None:
        depth = self.depth
        while node.args:
            self.descend()
            node = node.args[0]
        self.depth = depth

    def _at_factor(self) -> bool:
        token = self.token
        if token.key in _STARTS_A_FACTOR:
            if token.key == "[" and self.peek().key in ("∪", "the end", ",", "∩"):  # the end of `]a, b[`
                return False
            return not (self.open_integrals and self._at_differential())
        if token.key is NUMBER:
            previous = self.tokens[self.position - 1]
            if self.peek().key in ("^", "_") and previous.key in (LETTER, NUMBER) and token.gap:  # as in `n\,2^n`
                return previous.key is LETTER or self.tokens[self.position - 2].key == "_"
            return (
                previous.text == "j"
                or previous.key in (")", "}", "]", "!", "|", "|)", "...")
                or (previous.key is LETTER and len(previous.text) > 1)
            )
        if token.key is WORD:
            return self._at_named_thing() or token.text.lower() in known.SCALE_WORDS
        return token.key in ("|", "‖") and not self.open_bars

    def _at_named_thing(self) -> bool:
        r"""A word that mathematics touches, as in `\text{Var}(X)`, is a name. Any other is prose."""
        following = self.peek()
        touches = following.key in ("(", "[", "_") and (
            following.gap == TIGHT or (following.key == "(" and self.token.upright and self.token.text.istitle())
        )
        return touches and self.token.text.lower() not in known.KEYWORDS

    def _juxtaposed(self, first: Node) -> Node:
        factors = [first]
        while self.token.key is not FUNCTION and self.token.gap <= SPACE and self._at_factor():
            factors.append(self.power())
        return multiply(factors)

    def _signed_power(self) -> Node:
        if self.accept("-"):
            return Operation("neg", (self.power(),))
        self.accept("+")
        return self.power()

    def power(self) -> Node:
        depth = self.depth
        self.descend()
        node = self.primary()
        while True:
            key = self.token.key
            if key == "^":
                self.advance()
                node = self._raised(node)
            elif key == "!":
                self.advance()
                node = Operation("!!" if self.accept("!") else "!", (node,))
            elif key in ("°", "%"):
                node = Quantity("deg:1" if self.advance().key == "°" else "percent:1", (node,))
            elif key == "_" and type(node) is Symbol and "_" not in node.tag:
                node = self.decorated(node.tag)
            elif key == "_" and type(node) is Operation and node.tag == "^" and type(node.args[0]) is Symbol:
                node = Operation("^", (self.decorated(node.args[0].tag), node.args[1]))
                if self.token.key == "_":
                    raise self.unexpected()
            elif key == "_" and type(node) is Operation and node.tag == "*" and type(node.args[-1]) is Symbol:
                node = Operation("*", (*node.args[:-1], self.decorated(node.args[-1].tag)))  # {gR}_e
            elif key in ("|", "|)") and self.peek().key == "_" and self.peek(2).key == "{" and not self.open_bars:
                start = self.position + 2
                self.seek(self.closing(start) + 1)
                node = Call(f"at {self.spelling(start, self.position)}", (node,))
            else:
                self.depth = depth
                return node
            self.descend()

    def _raised(self, base: Node) -> Node:
        braced = self.token.key == "{" and self.peek(2).key == "}"
        mark = self.peek() if braced else self.token
        is_matrix = type(base) in (Matrix, Bracketed) or (type(base) is Symbol and self._is_matrix_name(base))
        is_matrix = is_matrix or (type(base) is Operation and base.tag == "*" and self._is_matrix_name(base.args[-1]))
        if mark.key in ("°", "transpose") or (mark.text == "T" and is_matrix):
            self.seek(self.position + (3 if braced else 1))
            if mark.key == "°":
                return Quantity("deg:1", (base,))
            if type(base) is Bracketed:
                return Matrix("", tuple(Bracketed("[]", (entry,)) for entry in base.args))
            return operation("transpose", base)
        if type(base) is Special and mark.key == "+" and base.tag in "RZNQ":
            self.seek(self.position + (3 if braced else 1))
            return Special(f"{base.tag}+")
        return Operation("^", (base, self._exponent()))

    @staticmethod
    def _is_matrix_name(node: Node) -> bool:
        return type(node) is Symbol and (node.tag.startswith("vec:") or (node.letter.isupper() and len(node.tag) == 1))

    def _exponent(self) -> Node:
        self.descend()
        if self.accept("-"):
            exponent: Node = Operation("neg", (self._exponent(),))
        else:
            self.accept("+")
            key = self.token.key
            exponent = (
                self.number() if key is NUMBER else Symbol(self.advance().text) if key is LETTER else self.primary()
            )
            if self.token.key == "^" and key != "{":
                self.advance()
                exponent = Operation("^", (exponent, self._exponent()))
        self.depth -= 1
        return exponent

    def primary(self) -> Node:
        key = self.token.key
        if self.token.text in _INDICATORS and (indicator := self._indicator()) is not None:
            return indicator
        if key is NUMBER:
            return self._mixed(self.number())
        if key is LETTER or key is ACCENT:
            symbol = self.symbol()
            return self._wedge(symbol) if self.token.key == "∧" else self._applied(symbol)
        if key is FUNCTION:
            return self._function(self.advance().text)
        if key is WORD:
            return self._word()
        if key == "frac":
            self.advance()
            if (derivative := self.derivative()) is None:
                return Operation("/", (self.argument(), self.argument()))
            if type(derivative) is Opaque and not self._at_factor():  # a vector field
                return Symbol(f"partial_{derivative.tag[3:]}")
            if type(derivative) is Opaque:
                return Opaque(derivative.tag, (self._juxtaposed(self.power()),))
            return self._applied(derivative)
        if key == "√":
            self.advance()
            if self.accept("["):
                degree = self.sum()
                self.expect("]")
                return operation("^", self._radicand(), operation("/", integer(1), degree))
            return Operation("sqrt", (self._radicand(),))
        if key == "binom":
            self.advance()
            return Operation("binom", (self.argument(), self.argument()))
        if key in ("sum", "product", "integral", "lim", "⋃"):
            return self._iterated(self.advance().key)
        if key in ("∞", "∅", "..."):
            return {"∞": INFINITY, "∅": EMPTY, "...": ELLIPSIS}[self.advance().key]
        if key == "blackboard":
            self.advance()
            letter = self.argument()
            if letter.tag == "1":  # the identity
                return letter
            if letter.tag in "RZN" and self.accept("_"):
                if (part := self._subscript()[0]) not in _PARTS_OF_SETS:
                    raise Unreadable("a set of numbers has a subscript")
                return Special(letter.tag.replace("N", "Z") + _PARTS_OF_SETS[part])
            return Special(letter.tag) if letter.tag in "RZNQC" else self._applied(self.decorated(letter.tag))
        return self.enclosed()

    def _wedge(self, first: Node) -> Node:
        """`dy ∧ dx` as minus the one name `dx∧dy`."""
        names = [first.tag]
        while self.accept("∧"):
            if self.token.key not in (LETTER, ACCENT):
                raise self.unexpected()
            names.append(self._nested_symbol().tag)
        if type(first) is not Symbol or len(names) > 12:
            raise Unreadable("a wedge product is not of names")
        swaps = sum(one > other for one, other in itertools.combinations(names, 2))
        form = Symbol("∧".join(sorted(names)))
        return operation("neg", form) if swaps % 2 else form

    def _word(self) -> Node:
        word = self.token.text.lower()
        value = known.NUMBER_WORDS.get(word, known.SCALE_WORDS.get(word))
        if value is not None:
            self.advance()
            return integer(value)
        if not self._at_named_thing():
            raise self.unexpected()
        return self._applied(self.symbol(), is_function=True)

    def argument(self) -> Node:
        r"""A group in braces, or one character: `\frac12` is a half."""
        token = self.token
        if token.key is NUMBER and len(token.text) > 1 and token.text[:2].isdecimal():
            self.token = self.tokens[self.position] = Token(NUMBER, token.text[1:])
            return integer(int(token.text[0]))
        if token.key is LETTER:
            return Symbol(self.advance().text)
        if token.key is NUMBER:
            return self.number()
        if token.key == "{":
            return self.enclosed()
        return self._nested_primary()

    def _radicand(self) -> Node:
        return self.number() if self.token.key is NUMBER else self._nested_primary()

    def _nested_primary(self) -> Node:
        if self.token.key == "{":
            return self.enclosed()
        self.descend()
        node = self.primary()
        self.depth -= 1
        return node

    def _mixed(self, whole: Node) -> Node:
        r"""`2\frac34` and `2 3/4` are sums."""
        key = self.token.key
        if (key != "frac" and key is not NUMBER) or not is_whole(whole):
            return whole
        start = self.position
        if key == "frac":
            shape = [token.key for token in self.tokens[start + 1 : start + 7]]
            if shape != ["{", NUMBER, "}"] * 2 and (shape[0] is not NUMBER or self.peek(2).key == "{"):
                return whole
            saved = self.tokens[start + 1]
            self.advance()
            parts = self.argument(), self.argument()
        elif self.peek().key == "/" and self.peek(2).key is NUMBER:
            saved = self.tokens[start + 1]
            numerator = self.number()
            self.advance()
            parts = numerator, self.number()
        else:
            return whole
        top, bottom = parts
        if type(top) is Number and type(bottom) is Number and is_whole(top) and top.value < bottom.value:
            return operation("+", whole, Operation("/", parts))
        self.tokens[start + 1] = saved
        self.seek(start)
        return whole

    def _at_differential(self) -> bool:
        return self.token.text == "d" and self.peek().key is LETTER


def multiply(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else close_ellipsis("*", factors)


def _holds_vector(node: Node) -> bool:
    kind = type(node)
    if kind is Symbol:
        return node.tag.startswith(("vec:", "hat:"))
    if kind is Operation and node.tag in ("+", "neg", "*", "/", "cross"):
        return any(map(_holds_vector, node.args))
    return kind is Bracketed

"""The parser's first layer: numbers, and names with their accents, subscripts, primes and derivatives."""

import re

from flint import fmpq, fmpz

from math_gym.grading.syntax.cursor import Cursor
from math_gym.grading.syntax.nodes import Collection, Node, Number, Opaque, Symbol, Unreadable, integer, operation
from math_gym.grading.syntax.tokens import ACCENT, FUNCTION, LETTER, NUMBER, WORD, Token

_DERIVATIVE = re.compile(r"(d|∂)(?:\^([1-9]))?(\S*) over ((?:\1[^\s^d∂]+(?:\^[1-9])?)+)")
_DIFFERENTIAL = re.compile(r"[d∂]([^\s^d∂]+)(?:\^([1-9]))?")
_ONE_NAME = re.compile(r"(?:vec|hat|bar)?(?:[A-Za-z]|[A-Za-z][a-z]{1,6}(?<=[aiuona]))(?:_\w+)?(?:\([a-z,]+\))?")


class NameParser(Cursor):
    def number(self) -> Node:
        text = self.advance().text
        if text.isdecimal():
            return Number(text.lstrip("0") or "0", fmpq(fmpz(text)))
        mantissa, _, exponent = text.lower().partition("e")
        whole, point, decimals = mantissa.partition(".")
        place = fmpq(1, fmpz(10) ** len(decimals))
        value = fmpz(whole + decimals) * place
        if not exponent and (period := self._period()):
            return Number(f"{text}({period})", value + place * fmpq(fmpz(period), fmpz(10) ** len(period) - 1))
        number = Number(mantissa, value, place if point else None)
        if not exponent:
            return number
        power = fmpz(exponent.lstrip("+"))
        return operation("*", number, operation("^", integer(10), Number(str(power), fmpq(power))))

    def _period(self) -> str:
        """The repeating digits of a decimal, under a bar or between two dots."""
        digits = ""
        while self.token.key is ACCENT and self.token.text in ("bar", "dot"):
            start = self.position
            self.advance()
            braced = self.accept("{")
            if self.token.key is not NUMBER or not self.token.text.isdecimal():
                self.seek(start)
                break
            digits += self.advance().text
            if braced:
                self.expect("}")
            if self.token.key is NUMBER and self.token.text.isdecimal() and self.peek().key is ACCENT:
                digits += self.advance().text
        return digits

    def symbol(self) -> Node:
        """A letter, a word used as a name, or an accent over anything."""
        token = self.advance()
        if token.key is not ACCENT:
            if token.text in ("Delta", "nabla", "partial") and (merged := self._prefixed(token.text)) is not None:
                return merged
            return self.decorated(token.text)
        self.descend()
        start = self.position
        if self.accept("{"):
            inner = self.items()
            self.expect("}")
            if type(inner) is Collection:  # the period of a continued fraction
                self.depth -= 1
                return Opaque(token.text, inner.args)
        elif self.token.key is ACCENT:
            inner = self.symbol()
        else:
            inner = Symbol(self._expect_letter())
        self.depth -= 1
        if type(inner) is not Symbol:
            if all(each.key in (LETTER, "{", "}") for each in self.tokens[start : self.position]):
                inner = Symbol(self.spelling(start, self.position))  # a segment, such as AB
            else:
                return operation("conj", inner) if token.text == "bar" else Opaque(token.text, (inner,))
        name = inner.tag.removeprefix("vec:") if token.text in ("hat", "vec") else inner.tag
        is_unit_vector = token.text == "vec" and name.startswith("hat:")
        return self.decorated(name if is_unit_vector else f"{token.text}:{name}")

    def decorated(self, name: str) -> Symbol:
        """The name with the subscript and primes that follow it, in either order."""
        bare = name.rstrip("'")
        primes = name[len(bare) :]
        index: tuple[Node, ...] = ()
        while True:
            key = self.token.key
            if key == "'":
                primes += self.advance().text
            elif key == "_" and "_" not in bare:
                self.advance()
                label, index = self._subscript()
                bare += f"_{label}"
            elif key == "^" and (marks := self._raised_marks()):
                primes += marks
            else:
                return Symbol(bare + primes, index)

    def _raised_marks(self) -> str:
        """A superscript that is part of a name: primes, a star, a dagger, or an order in brackets."""
        start = self.position + 1
        key = self.tokens[start].key
        if key not in ("{", "'", "*", "†") or (key == "{" and self.peek(2).key not in ("'", "*", "†", "(")):
            return ""
        end = self.closing(start) + 1 if key == "{" else start + 1
        marks = self.spelling(start, end)
        if not re.fullmatch(r"'+|\*|†|\([0-9]\)", marks):
            return ""
        self.seek(end)
        return marks

    def _subscript(self) -> tuple[str, tuple[Node, ...]]:
        start = self.position
        if self.token.key not in ("{", "("):
            token = self.advance()
            if token.key not in (NUMBER, LETTER, WORD, FUNCTION, "∞", "+", "-"):
                raise Unreadable("a subscript is missing")
            return token.text, (Symbol(token.text),) if token.key is LETTER else ()
        end = self.closing(start)
        inner = [token for token in self.tokens[start + 1 : end] if token.key not in ("{", "}")]
        label = "".join([token.text for token in inner])
        index: tuple[Node, ...] = ()
        if len(inner) == 1 and inner[0].key is LETTER:
            index = (Symbol(label),)
        elif _is_index_arithmetic(inner):
            self.seek(start + 1)
            index = (self.sum(),)
            terms = re.findall(r"[+-]?[^+-]+", label if label[0] == "-" else f"+{label}")
            label = "".join(sorted(terms, reverse=True)).removeprefix("+")
        self.seek(end + 1)
        return label.replace(",", ""), index

    def _prefixed(self, prefix: str) -> Symbol | None:
        """`Δx`, `∇²φ` or `∂_x u` as one name."""
        start = self.position
        if prefix == "partial" and self.accept("_"):
            variables, _ = self._subscript()
            if self.accept("^"):
                variables *= min(int(self._small_number()), 9)
            if self.token.key in (LETTER, ACCENT):
                return Symbol(f"{self._nested_symbol().tag}_{variables}")
        elif prefix != "partial":
            if prefix == "nabla" and self.accept("^"):
                prefix += self._small_number()
            elif prefix == "nabla" and self.token.key in ("·", "×"):
                prefix += self.advance().text
            if self.token.key in (LETTER, ACCENT):
                return Symbol(f"{prefix}:{self._nested_symbol().tag}")
        self.seek(start)
        return None

    def _nested_symbol(self) -> Node:
        self.descend()
        symbol = self.symbol()
        self.depth -= 1
        if type(symbol) is not Symbol:
            raise Unreadable("an operator is applied to a formula")
        return symbol

    def _small_number(self) -> str:
        braced = self.accept("{")
        if self.token.key is not NUMBER or len(self.token.text) != 1:
            raise self.unexpected()
        digit = self.advance().text
        if braced:
            self.expect("}")
        return digit

    def _expect_letter(self) -> str:
        if self.token.key is not LETTER:
            raise self.unexpected()
        return self.advance().text

    def derivative(self) -> Node | None:
        r"""After `\frac`: Leibniz's notation, under the name that primes, dots or subscripts would give it."""
        if self.token.key != "{" or self.peek().text not in ("d", "partial"):
            return None
        middle = self.closing(self.position) + 1
        if self.tokens[middle].key != "{":
            return None
        end = self.closing(middle) + 1
        written = f"{self.spelling(self.position, middle)} over {self.spelling(middle, end)}".replace("partial", "∂")
        match = _DERIVATIVE.fullmatch(written) if len(written) < 100 else None
        if match is None or (match[3] and not _ONE_NAME.fullmatch(match[3])):
            return None
        variables = sorted(name for name, order in _DIFFERENTIAL.findall(match[4]) for _ in range(int(order or 1)))
        if len(variables) != int(match[2] or 1) or not all(_ONE_NAME.fullmatch(name) for name in variables):
            return None
        self.seek(end)
        function = re.sub(r"^(vec|hat|bar)", r"\1:", match[3].partition("(")[0])
        if not function:
            return Opaque(f"d/d{','.join(variables)}")
        if match[1] == "d" and set(variables) == {"x"}:
            return Symbol(function + "'" * len(variables))
        if match[1] == "d" and variables in (["t"], ["t", "t"]):
            return Symbol(f"{'d' * len(variables)}ot:{function}")
        return Symbol(f"{function}_{''.join(variables)}")


def _is_index_arithmetic(tokens: list[Token]) -> bool:
    """Such as `n+1` or `2k`, and not a label such as `12`, `max` or `1s,2p`."""
    shape = "".join("n" if token.key is LETTER else "1" if token.key is NUMBER else token.text for token in tokens)
    return len(shape) < 12 and "n" in shape and re.fullmatch(r"(?:1?n|1)(?:[+-](?:1?n|1))*", shape) is not None

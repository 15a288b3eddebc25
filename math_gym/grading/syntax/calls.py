"""The parser's third layer: calls, known functions, indicators, sums and integrals."""

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.expressions import ExpressionParser, multiply
from math_gym.grading.syntax.nodes import (
    INFINITY,
    TRUE,
    Bracketed,
    Call,
    Chain,
    Collection,
    Iterated,
    Node,
    Opaque,
    Operation,
    Piecewise,
    Relation,
    SetBuilder,
    Symbol,
    Unreadable,
    integer,
    operation,
)
from math_gym.grading.syntax.tokens import ACCENT, LETTER, NUMBER, OPERATOR, SPACE, Token

_CONTINUES_AN_ARGUMENT = frozenset({LETTER, "frac", "√"})
_IN_AN_EVENT = known.RELATIONS | {"→", "mid", "∩", "∪"}
_SPECIAL_FUNCTIONS = ("J_", "Y_", "j_", "y_")
_MINUS_ONE = operation("neg", integer(1))


class CallParser(ExpressionParser):
    def _applied(self, name: Node, is_function: bool = False) -> Node:
        """`f(x + 1)`, `u(x, t)` and `v(0)` are calls, and `a(b + c)` is a product."""
        if type(name) is not Symbol or self.token.key not in ("(", "[") or name.tag in ("pi", "e", "i"):
            return name
        if name.tag in known.FUNCTIONS_OF_LETTERS and self.token.key == "(":
            return Operation(known.FUNCTIONS_OF_LETTERS[name.tag], self._arguments())
        if name.tag in ("P", "Pr", "E") and (event := self._event()) is not None:
            return Symbol(f"{name.tag[0]}:{event}")
        if not is_function and (self.token.key == "[" or not self._looks_like_a_call(name)):
            return name
        arguments = self._arguments()
        if name.tag == "C" and len(arguments) == 2:
            return Operation("binom", arguments)
        return Call(name.tag, arguments)

    def _event(self) -> str | None:
        """What is in the brackets of `P(X > 1)`, `P(A | B)` or `E[X]`, as it is spelt."""
        end = self.closing(self.position)
        keys = [token.key for token in self.tokens[self.position + 1 : end]]
        is_expectation = self.token.key == "[" and keys[:1] == [LETTER] and self.peek().text in ("X", "Y", "Z")
        if not is_expectation and keys.count("|") != 1 and not _IN_AN_EVENT.intersection(keys):
            return None
        event = self.spelling(self.position + 1, end).replace("mid", "|").replace("_", "")
        self.seek(end + 1)
        return event

    def _looks_like_a_call(self, name: Symbol) -> bool:
        if name.tag.rstrip("'") in ("f", "O", "o", "Theta") or name.tag[:2] in _SPECIAL_FUNCTIONS:
            return True
        depth = 0
        for offset, token in enumerate(self.tokens[self.position : self.position + 60]):
            depth += (token.key in known.OPENERS) - (token.key in known.CLOSERS)
            if depth == 1 and token.key == ",":
                return True
            if depth == 0:
                inner = [
                    each for each in self.tokens[self.position + 1 : self.position + offset] if each.key not in "{}"
                ]
                is_one_thing = len(inner) == 1 or [each.key for each in inner[:-1]] in ([ACCENT], [LETTER, "_"])
                return is_one_thing and inner[0].text != name.tag
        return False

    def _arguments(self) -> tuple[Node, ...]:
        inner = self.enclosed()
        return inner.args if type(inner) in (Bracketed, Collection) else (inner,)

    def _function(self, name: str) -> Node:
        if name == "sqrt" and self.token.key == "[" and self.tokens[self.closing(self.position) + 1].key in "{(":
            self.tokens[self.position - 1] = Token(OPERATOR, "√")  # `sqrt[3]{4}` has lost its backslash
            self.seek(self.position - 1)
            return self.primary()
        base = exponent = None
        while self.token.key in ("_", "^"):
            if self.advance().key == "^":
                exponent = self._exponent()
            else:
                base = self.number() if self.token.key is NUMBER else self.argument()
        if base is not None and name in ("max", "min", "sup", "inf"):
            return Opaque(name, (base, self.product()))
        if name in ("span", "dim"):  # a subscript names the field
            base = None
        if base is not None and name != "log":
            raise Unreadable(f"{name} has a subscript")
        if exponent == _MINUS_ONE and name in known.TRIGONOMETRIC:
            name, exponent = f"a{name}", None
        if name == "matrix":
            return self.enclosed()
        if self.token.key in ("(", "[", "\\{") or (self.token.key == "{" and self.peek().key == "("):
            arguments = self._arguments()
        else:
            arguments = (self._bare_argument(),)
        if not arguments or (name in ("/", "^") and len(arguments) != 2):
            raise Unreadable("a function has the wrong number of arguments")
        node = Operation(name, arguments if base is None else (*arguments, base))
        return node if exponent is None else Operation("^", (node, exponent))

    def _bare_argument(self) -> Node:
        r"""As in `\sin 2\omega t`: up to an operator, a bracket, a wide space or another function."""
        is_braced = self.token.key == "{"
        factors = [self._signed_power()]
        while not is_braced and self.token.key in _CONTINUES_AN_ARGUMENT and self.token.gap <= SPACE:
            is_new_factor = self.token.text == "e" and self.peek().key in ("^", "_")
            if is_new_factor or (self.open_integrals and self._at_differential()):
                break
            factors.append(self.power())
        return multiply(factors)

    def _iterated(self, kind: str) -> Node:
        limits: dict[str, Node] = {}
        start = self.position
        while self.token.key in ("_", "^"):
            key = self.advance().key
            if kind == "lim":
                self.seek(self.closing(self.position) + 1)
            else:
                limits[key] = self._limit()
        if kind == "lim":
            return Opaque(f"lim{self.spelling(start, self.position)}", (self.product(),))
        if kind == "⋃":
            return self._union(limits)
        if kind == "integral":
            variable, body = self._integrand()
            if len(limits) == 2:
                return Iterated(kind, (variable, limits["_"], limits["^"], body))
            return Opaque(kind, (variable, body, *limits.values()))
        body, first = self.signed(), limits.get("_")
        if type(first) is Relation and first.tag in ("=", "≥") and type(first.args[0]) is Symbol:
            upper = limits.get("^", INFINITY if first.tag == "≥" else None)
            if upper is not None:
                return Iterated(kind, (*first.args, upper, body))
        return Opaque(kind, (*limits.values(), body))

    def _union(self, limits: dict[str, Node]) -> Node:
        """`⋃_{k ∈ Z} {a, b}` as `{a, b : k ∈ Z}`."""
        members = self._nested_primary()
        if list(limits) != ["_"] or type(members) is not Collection or not members.args:
            raise Unreadable("a union is not of listed sets")
        return SetBuilder("", (Collection("list", members.args) if members.args[1:] else members.args[0], limits["_"]))

    def _limit(self) -> Node:
        if self.accept("-"):
            return operation("neg", self.argument())
        return self.number() if self.token.key is NUMBER else self.argument()

    def _integrand(self) -> tuple[Node, Node]:
        if self.token.key == "frac" and self.peek().key == "{":  # as in \frac{x\,dx}{1+x}
            end = self.closing(self.position + 1)
            letter, variable = self.tokens[end - 2 : end]
            if letter.text == "d" and variable.key is LETTER:
                self.tokens[end - 2 : end] = [Token(NUMBER, "1")] if end == self.position + 4 else []
                return Symbol(variable.text), self.product()
        self.open_integrals += 1
        body = integer(1) if self._at_differential() else self.sum()
        self.open_integrals -= 1
        if not self._at_differential():
            raise Unreadable("an integral has no differential")
        self.advance()
        return self.decorated(self.advance().text), body

    def _indicator(self) -> Node | None:
        """`1_{x > 0}`, `1{x > 0}`, `I(x > 0)` or `χ_{[0, 1]}(x)`, as cases."""
        start = self.position
        if self.advance().key == "blackboard":
            is_marked = self.spelling(self.position, self.position + 3)[:1] in ("1", "I")
            self.seek(
                min(self.position + (3 if self.token.key == "{" else 1), len(self.tokens) - 1) if is_marked else start
            )
        has_subscript = self.accept("_")
        if self.position > start and self.token.key in (("{",) if has_subscript else ("(", "[", "\\{")):
            keys = {token.key for token in self.tokens[self.position : self.closing(self.position)]}
            if keys & known.RELATIONS or (has_subscript and "," in keys and keys & {"[", "("}):
                condition = self._nested_primary()
                if type(condition) is Bracketed:
                    member = self._arguments()[0] if self.token.key == "(" else Symbol("x")
                    condition = Relation("∈", (member, condition))
                elif type(condition) is Collection and condition.tag == "set":
                    condition = Collection("and", condition.args)
                elif type(condition) not in (Relation, Chain):
                    raise Unreadable("an indicator has no condition")
                return Piecewise("", (integer(1), condition, integer(0), TRUE))
        self.seek(start)
        return None

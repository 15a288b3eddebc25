"""From the LaTeX between dollar signs to names and relations.

The answer checker's parser is not used, since it is made to find some reading of whatever a model writes. Here a
formula that has two readings must have none.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ._terms import ZERO, NotUnderstood, Relation, Term

_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|limits)(?![a-zA-Z])"
    r"|\\(?:begin|end)\{(?:aligned|gathered)\}|\\\\(?=\s*&?\s*(?:\\quad\s*)?[-+])|\\[,;:! ]|[&~]"
)
_BLANK = re.compile(r"\(\s*\)")
_INDEX = re.compile(r"_\s*(?:\{\s*(?:\\(?:text|mathrm|operatorname)\s*)?\{?\s*(cyc|sym)[a-z]*\s*\}?\s*\})")
_REALS = r"\\mathbb\s*\{R\}(?:\s*[_^]\s*(?:\{[^{}]*\}|[+0]))*"
_TOKEN = re.compile(rf"{_REALS}|\\[a-zA-Z]+|\\.|[a-zA-Z](?:_(?:[0-9]|\{{[0-9]+\}}))?|[0-9]+(?:\.[0-9]+)?|\S")
_NAME = re.compile(r"[a-zA-Z](?:_[0-9]+)?|\\(?:alpha|beta|gamma|delta|lambda|mu)")
_SYNONYMS = {
    **dict.fromkeys((r"\geq", r"\ge", r"\geqslant", "≥"), ">="),
    **dict.fromkeys((r"\leq", r"\le", r"\leqslant", "≤"), "<="),
    **dict.fromkeys((r"\neq", r"\ne", "≠"), "!="),
    **dict.fromkeys((r"\cdot", r"\times"), "*"),
    **dict.fromkeys((r"\dfrac", r"\tfrac"), r"\frac"),
}
_RELATIONS = (">=", "<=", ">", "<", "=", "!=", "?")
_SIGN_IN_SET = {
    "": None,
    **dict.fromkeys(("^+", "_+", "_>0"), ">"),
    **dict.fromkeys(("^+_0", "_0^+", r"_\geq0", r"_\ge0"), ">="),
}
# A square bracket may be a floor.
_CLOSING = {"(": ")", "{": "}"}
_SUMS = {r"\sum": "sum", r"\sumcyc": "sum_cyc", r"\sumsym": "sum_sym"}
_OPENS_A_FACTOR = {*_CLOSING, *_SUMS, r"\frac", r"\sqrt", r"\max", r"\min"}


class Formula:
    """What one formula says.

    Attributes:
        lists: The names that it lists, as in `a, b, c`, or sets bounds on, as in `a, b > 0` or `p > q > 0`.
        relations: What it says of them, one relation at a time. A sum is left as `sum`, `sum_cyc` or `sum_sym`.
        is_bare: Whether it only lists names, and doesn't even say that they are real.
    """

    def __init__(self, latex: str) -> None:
        text = _INDEX.sub(r"\1 ", _BLANK.sub("?", _LAYOUT.sub(" ", latex)))
        tokens = [re.sub(r"(?<=.)[{}\s]", "", each) if len(each) > 2 else each for each in _TOKEN.findall(text)]
        self._ahead = [_SYNONYMS.get(token, token) for token in reversed(tokens)]
        self._in_bars = False
        self.lists: list[tuple[str, ...]] = []
        self.relations: list[Relation] = []
        terms = self._terms()
        self.is_bare = not self._ahead
        if self.is_bare:
            self._list(terms)
        while self._ahead:
            terms = self._membership(terms) if self._take(r"\in") else self._chain(terms)
            if bool(terms) != bool(self._ahead):
                raise self._stuck()

    def _membership(self, members: list[Term]) -> list[Term]:
        """Read the set after `\\in`, and return the terms that begin the next clause, if there is one."""
        self._list(members)
        if self._next.startswith(r"\mathbbR"):
            if (marks := self._next.removeprefix(r"\mathbbR")) not in _SIGN_IN_SET:
                raise self._stuck()
            self._ahead.pop()
            bounds = [(sign, ZERO)] if (sign := _SIGN_IN_SET[marks]) else []
        else:
            bounds = [(">" if self._expect("(", "[") == "(" else ">=", self._expression())]
            self._expect(",")
            if self._next == "+" or self._next == r"\infty":
                self._take("+")
                self._expect(r"\infty")
                self._expect(")")
            else:
                upper = self._expression()
                bounds.append(("<" if self._expect(")", "]") == ")" else "<=", upper))
        self.relations += [Relation(member, symbol, bound) for member in members for symbol, bound in bounds]
        return self._terms() if self._take(",") else []

    def _chain(self, first: list[Term]) -> list[Term]:
        """Read relations that share their ends, and return the terms that begin the next clause, if there is one."""
        links, symbols, following = [first], list[str](), list[Term]()
        while not following and (not symbols or self._next in _RELATIONS):
            symbols.append(self._expect(*_RELATIONS))
            terms = self._terms()
            if not all(term.is_name for term in terms):
                terms, following = terms[:1], terms[1:]
            links.append(terms)
        is_monotone = {symbol[0] for symbol in symbols} in ({"<"}, {">"})
        named = [link for link in links if any(term.names for term in link)]
        if any(len(link) > 1 for link in links) and (len(named) > 1 or (len(symbols) > 1 and not is_monotone)):
            raise NotUnderstood("a comma may part two names or two conditions")
        if len(symbols) > 1 and "!=" in symbols:
            raise NotUnderstood("a chain of ≠ may or may not compare its ends")
        members = [term for link in named for term in link]
        if len(first) > 1 or ("=" not in symbols and len(named) < len(links) and all(t.is_name for t in members)):
            self._list(members)
        for symbol, (lefts, rights) in zip(symbols, pairwise(links), strict=True):
            self.relations += [Relation(left, symbol, right) for left in lefts for right in rights]
        return following

    def _list(self, terms: Sequence[Term]) -> None:
        if not terms or not all(term.is_name for term in terms):
            raise NotUnderstood("an expression stands where names should")
        self.lists.append(tuple(term.head for term in terms))

    def _terms(self) -> list[Term]:
        terms = [self._expression()]
        while self._take(","):
            terms.append(self._expression())
        return terms

    def _expression(self) -> Term:
        total = Term("neg", (self._product(),)) if self._take("-") else self._product()
        while sign := self._take("+", "-"):
            total = Term(sign, (total, self._product()))
        return total

    def _product(self) -> Term:
        product = self._power()
        while True:
            if self._take("/"):
                product = Term("/", (product, self._power()))
                if self._factor_follows or self._next == "*":
                    raise NotUnderstood("a factor after a slash may be above the line or below it")
            elif self._take("*"):
                product = Term("*", (product, self._power()))
            elif self._factor_follows:
                factor = self._power()
                if product.rational is not None and factor.rational is not None:
                    raise NotUnderstood("a number before a fraction may be a mixed number")
                product = Term("*", (product, factor))
            else:
                return product

    @property
    def _factor_follows(self) -> bool:
        is_bar = self._next == "|" and not self._in_bars
        return is_bar or self._next in _OPENS_A_FACTOR or bool(_NAME.fullmatch(self._next))

    def _power(self) -> Term:
        base = self._atom()
        if not self._take("^"):
            return base
        exponent = self._argument()
        if exponent.rational is None:
            raise NotUnderstood("an exponent is not a fixed rational number")
        return Term("^", (base, exponent))

    def _argument(self) -> Term:
        if self._next != "{" and not (len(self._next) == 1 and self._next.isalnum()):
            raise self._stuck()
        return self._atom()

    def _atom(self) -> Term:
        if _NAME.fullmatch(self._next) or re.match("[0-9]", self._next):
            return Term(self._ahead.pop().removeprefix("\\"))
        token = self._expect("|", *_OPENS_A_FACTOR)
        if token in _CLOSING or token == "|":
            outer, self._in_bars = self._in_bars, token == "|"
            inner = self._expression()
            self._expect(_CLOSING.get(token, "|"))
            self._in_bars = outer
            return Term("abs", (inner,)) if token == "|" else inner
        if token in _SUMS:
            return Term(_SUMS[token], (self._product(),))
        if token == r"\frac":
            return Term("/", (self._argument(), self._argument()))
        return self._root() if token == r"\sqrt" else self._extreme(token.removeprefix("\\"))

    def _root(self) -> Term:
        index = "2"
        if self._take("["):
            index = self._expect(*map(str, range(2, 100)))
            self._expect("]")
        radicand = self._argument()
        name = {"2": "sqrt", "3": "cbrt"}.get(index)
        return Term(name, (radicand,)) if name else Term("root", (radicand, Term(index)))

    def _extreme(self, name: str) -> Term:
        opening = self._expect("(", r"\{")
        terms = self._terms()
        self._expect(")" if opening == "(" else r"\}")
        if len(terms) < 2:
            raise NotUnderstood(f"{name} is taken of one expression")
        return Term(name, tuple(terms))

    @property
    def _next(self) -> str:
        return self._ahead[-1] if self._ahead else ""

    def _take(self, *tokens: str) -> str:
        return self._ahead.pop() if self._next in tokens else ""

    def _expect(self, *tokens: str) -> str:
        if not (token := self._take(*tokens)):
            raise self._stuck()
        return token

    def _stuck(self) -> NotUnderstood:
        return NotUnderstood(f"a formula holds `{self._next}`" if self._ahead else "a formula ends too soon")

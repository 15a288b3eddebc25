"""The parser's top layer: quantities, relations, lists of answers and the clauses after them."""

import itertools
from collections.abc import Iterator

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.brackets import BracketParser, piecewise
from math_gym.grading.syntax.nodes import (
    ELLIPSIS,
    TRUE,
    Chain,
    Collection,
    Node,
    Operation,
    Qualified,
    Quantity,
    Relation,
    Special,
    Symbol,
    Unreadable,
    integer,
    is_operation,
    is_whole,
    operation,
)
from math_gym.grading.syntax.tokens import END, FUNCTION, LETTER, NEW_LINE, NUMBER, OPERATOR, QUAD, TIGHT, WORD, Token
from math_gym.grading.syntax.units import read_unit

_SET_OPERATIONS = {"∪": "union", "∩": "intersection", "∖": "without"}
_SEPARATORS = frozenset({",", ";", "\\\\"})
_ENDS_AN_OPERAND = known.RELATIONS | _SEPARATORS | {"the end", "such that", ":", "∪", "&"}
_ENDS_A_VALUE = known.CLOSERS | {NUMBER, LETTER, WORD, "!", "∞", "°", "%", "|"}
_STARTS_A_VALUE = known.OPENERS | {NUMBER, LETTER, WORD, "accent", "frac", "√"}
_FILLERS = ("only", "exactly", "approximately", "about", "approx", "either", "both", "just", "all")
_PRODUCTS = ("mg:1", "Mg:1", "kT:1", "pV:1", "mL:1", "ML:1")
_MOST_SIGNS = 4


def parse(tokens: list[Token]) -> Node:
    """The whole of the tokens as one object. Raises `Unreadable` rather than read a part of them."""
    keys = {token.key for token in tokens}
    needs_separators = any(token.gap >= QUAD or token.text in "Uu" for token in tokens)
    parser = Parser(_with_separators(tokens) if needs_separators else tokens)
    parser.may_have_units = WORD in keys or FUNCTION in keys or LETTER in keys
    node = parser.answer()
    if parser.token is not END:
        raise parser.unexpected()
    return _expand_signs(node) if "±" in keys or "∓" in keys else node


class Parser(BracketParser):
    may_have_units = True

    def answer(self) -> Node:
        if self.token.key in ("=", "≈", "\\\\"):
            self.advance()
        if self.accept_word("for"):
            return self._for_all()
        node = self.items()
        if self.token is END:
            return _split_off_range(node)
        if self.token.key is not WORD or self.token.text.lower() not in known.QUALIFIERS:
            raise self.unexpected()
        start = self.position
        if (cases := self._cases_in_words(node)) is not None:
            return cases
        self.seek(start)
        words = " ".join(token.text.lower() if token.key is WORD else token.text for token in self.tokens[start:-1])
        try:
            self.advance()
            clause: tuple[Node, ...] = (self.items(),) if self.token is not END else ()
        except Unreadable:
            clause = ()
        is_read = self.token is END
        self.seek(len(self.tokens) - 1)
        return Qualified(words, (node, *clause) if is_read else (node,))

    def _for_all(self) -> Node:
        """`∀x > 0, P` as `P for all x > 0`."""
        self.accept_word("all", "every", "any")
        clause = self.relation()
        if not (self._accept_separator() or self.accept(":")):
            raise self.unexpected()
        return Qualified(f"for all {clause!r}", (self.items(), clause))

    def _cases_in_words(self, first: Node) -> Node | None:
        """As in `n/2 if n is even, and 0 otherwise`."""
        try:
            pairs = [(first, self._case_condition())]
            while self.token is not END:
                if not (self._accept_separator() | self.accept_word("and", "or")):
                    return None
                pairs.append((self.relation(), self._case_condition()))
            return piecewise(pairs) if len(pairs) > 1 else None
        except Unreadable:
            return None

    def _case_condition(self) -> Node:
        self.accept(",")
        if self.accept_word("otherwise", "else", "elsewhere"):
            return TRUE
        if not self.accept_word("if", "for", "when"):
            raise self.unexpected()
        return self.relation()

    def condition(self) -> Node:
        """After a case's value, or in a set builder. Commas mean `and`."""
        if self.accept_word("otherwise", "else", "elsewhere"):
            return TRUE
        self.accept_word("if", "for", "when")
        node = self.items()
        if type(node) is not Collection or node.tag != "list":
            return node
        first, *rest = node.args
        if type(first) is Relation and first.tag == "=" and not any(type(each) in (Relation, Chain) for each in rest):
            return Relation("∈", (first.args[0], Collection("set", (first.args[1], *rest))))
        return Collection("and", node.args)

    def items(self) -> Node:
        parts = [self._joined("or")]
        if self.token.key not in _SEPARATORS:
            return parts[0]
        tag = "list"
        while self._accept_separator():
            if self.token.key is WORD and self.token.text.lower() in known.QUALIFIERS:
                break
            if self.accept_word("or"):
                tag = "or"
            self.accept_word("and")
            parts.append(self._joined("or"))
        return parts[0] if len(parts) == 1 else Collection(tag, tuple(parts))

    def _accept_separator(self) -> bool:
        start = self.position
        while self.token.key in _SEPARATORS:
            self.advance()
        return self.position > start

    def _joined(self, word: str) -> Node:
        parts = [self._joined("and") if word == "or" else self.relation()]
        while self.token.key is WORD and self.accept_word(word):
            parts.append(self._joined("and") if word == "or" else self.relation())
        return parts[0] if len(parts) == 1 else Collection(word, tuple(parts))

    def relation(self) -> Node:
        if (self.token.key is WORD or self.token.key == "(") and (labelled := self._labelled()) is not None:
            return labelled
        left = self._operand()
        if self.token.key is WORD and (stated := self._in_words(left)) is not None:
            return stated
        links: list[Node] = []
        while self.token.key in known.RELATIONS:
            tag = self.advance().key
            right = self._operand()
            if (modulus := self._modulus()) is not None:
                return Relation("≡", (left, right, modulus))
            links.append(Relation("=" if tag == "≡" else tag, (left, right)))
            left = right
        if not links:
            modulus = self._modulus()
            return left if modulus is None else Relation("≡", (Symbol("#"), left, modulus))
        return links[0] if len(links) == 1 else Chain("", tuple(links))

    def _modulus(self) -> Node | None:
        if self.token.key == "(" and self.peek().key == "mod":
            self.seek(self.position + 2)
            modulus = self.sum()
            self.expect(")")
            return modulus
        return self.power() if self.accept("pmod") or self.accept("mod") else None

    def _at_factor(self) -> bool:
        return super()._at_factor() and not (self.token.key == "(" and self.peek().key == "mod")

    def _labelled(self) -> Node | None:
        """`Maximum = 2`, `Ann: 7` and `(a) 5` name a value. `only 5` is just the value."""
        if self.token.key == "(":
            label, following = self.peek(), self.peek(3)
            is_label = self.peek(2).key == ")" and label.key is LETTER and label.text in "abcde" and following.gap
            if (
                is_label
                and self.depth == 0
                and (following.key in _STARTS_A_VALUE or (following.key == "-" and self.peek(4).gap == TIGHT))
            ):
                return self._named(f"part {label.text}", self.position + 3)
            return None
        while self.peek() is not END and self.accept_word(*_FILLERS):
            pass
        end = self.position
        while self.tokens[end].key is WORD and end < self.position + 4:
            end += 1
        if end == self.position or self.tokens[end].key not in ("=", ":", "≈"):
            return None
        words = [token.text.lower() for token in self.tokens[self.position : end]]
        if {"not", "or", "if", "wrong", "maybe", "incorrect"} & set(words):
            return None
        return self._named(" ".join(words), end + 1)

    def _named(self, name: str, start: int) -> Node:
        self.seek(start)
        self.descend()
        value = self.relation()
        self.depth -= 1
        return value if type(value) in (Relation, Chain) else Relation("=", (Symbol(f"word:{name}"), value))

    def _in_words(self, subject: Node) -> Node | None:
        """`n is even`, `n odd` and `x in S`."""
        start = self.position
        self.accept_word("is")
        for remainder, word in enumerate(("even", "odd")):
            if self.accept_word(word):
                return Relation("≡", (subject, integer(remainder), integer(2)))
        if self.accept_word("in") and self.token is not END:
            return Relation("∈", (subject, self._operand()))
        self.seek(start)
        return None

    def _operand(self) -> Node:
        if self.depth <= 1 and self.may_have_units and (quantity := self._quantity()) is not None:
            return quantity
        return self._set_expression()

    def _set_expression(self) -> Node:
        node = self.sum()
        depth = self.depth
        while self.token.key in _SET_OPERATIONS:
            self.descend()
            node = operation(_SET_OPERATIONS[self.advance().key], node, self.sum())
        self.depth = depth
        if self.token.key == ":":
            parts = [node]
            while self.accept(":"):
                parts.append(self.sum())
            return Operation("/" if len(parts) == 2 else "ratio", tuple(parts))
        if self.token.key == "_" and is_whole(node):  # digits in another base
            self.advance()
            return Quantity(f"base{self._limit().tag}:1", (node,))
        return node

    def _quantity(self) -> Node | None:
        found = self._find_unit()
        if found is None:
            return None
        start, end, unit, is_marked = found
        begin = self.position
        value = self._part(self.tokens[begin:start])
        readings = (value,)
        if not is_marked:
            try:
                plain = self._set_expression()
            except Unreadable:
                plain = None
            if plain is not None and self.position == end:
                if self.tokens[start].gap == TIGHT and (end - start == 1 or unit in _PRODUCTS):
                    return plain  # `5m` is a product, unless the other side has a unit
                readings = (value, plain)  # type: ignore[assignment]
        self.seek(end)
        return Quantity(unit, readings)

    def _find_unit(self) -> tuple[int, int, str, bool] | None:
        """Where a unit starts and ends, the unit, and whether its font shows that it is no product of variables."""
        tokens, depth, starts, has_variable = self.tokens, 0, [], False
        end = self.position
        while True:
            token = tokens[end]
            key = token.key
            if depth == 0:
                if key in _ENDS_AN_OPERAND or key in known.CLOSERS or (key is WORD and token.text in known.KEYWORDS):
                    break
                if end > self.position and tokens[end - 1].key in _ENDS_A_VALUE and self._may_start_unit(end):
                    is_marked = key is not LETTER or token.upright
                    if is_marked or not (has_variable or self.depth):
                        starts.append(end)
            elif token is END:
                return None
            has_variable |= key is LETTER and token.text != "pi"
            depth += (key in known.OPENERS) - (key in known.CLOSERS)
            end += 1
        for start in starts[:4]:
            if (unit := read_unit(tokens[start:end])) is not None:
                names = [token for token in tokens[start:end] if token.key in (LETTER, WORD, "°", "%")]
                return start, end, unit, any(token.upright or token.key is not LETTER for token in names)
        return None

    def _may_start_unit(self, index: int) -> bool:
        token, following = self.tokens[index], self.tokens[index + 1]
        if token.key in (LETTER, WORD):
            return True
        if token.key is FUNCTION:
            return token.text in ("min", "sec") and following.key in _ENDS_AN_OPERAND
        if token.key in ("^", "°"):  # only degrees Celsius and the like; a bare degree sign is a postfix
            return any(each.text in ("C", "F", "K") for each in self.tokens[index + 1 : index + 5]) and any(
                each.key == "°" for each in self.tokens[index : index + 3]
            )
        return token.key in ("frac", "{") and any(each.upright for each in self.tokens[index + 1 : index + 3])


def _with_separators(tokens: list[Token]) -> list[Token]:
    r"""A line break, or a `\quad` before another relation, separates two answers. `U` between intervals joins them."""
    result: list[Token] = []
    depth = 0
    for index, token in enumerate(tokens):
        if token.gap >= QUAD and depth == 0 and result and result[-1].key in _ENDS_A_VALUE:
            is_word = WORD in (token.key, result[-1].key) and not (token.gap == NEW_LINE and token.key is NUMBER)
            follows = itertools.takewhile(lambda each: each.key not in _SEPARATORS, tokens[index : index + 40])
            is_new = (
                token.gap == NEW_LINE or token.key is NUMBER or any(each.key in known.RELATIONS for each in follows)
            )
            if is_new and not is_word and token.key in _STARTS_A_VALUE:
                result.append(Token(OPERATOR, ","))
        elif token.text in "Uu" and index and tokens[index - 1].key in ")]" and tokens[index + 1].key in ("(", "["):
            follows_interval = any(each.key == "," for each in tokens[max(index - 12, 0) : index])
            token = Token(OPERATOR, "∪") if follows_interval else token
        depth += (token.key in known.OPENERS) - (token.key in known.CLOSERS)
        result.append(token)
    return result


def _split_off_range(node: Node) -> Node:
    """A last item such as `k ∈ Z` or `n = 0, 1, 2, ...` qualifies the items before it."""
    if type(node) is not Collection or node.tag != "list":
        return node
    items, last = node.args, node.args[-1]
    cut = len(items) - 1
    if last == ELLIPSIS:
        cut = max((index for index, item in enumerate(items) if type(item) is Relation), default=0)
    elif not (type(last) is Relation and last.tag == "∈" and type(last.args[1]) is Special):
        return node
    if cut == 0 or not any(items[cut].args[0].symbols & item.symbols for item in items[:cut]):
        return node
    main = items[0] if cut == 1 else Collection("list", items[:cut])
    return Qualified("where", (main, last if cut == len(items) - 1 else Collection("list", items[cut:])))


def _expand_signs(node: Node) -> Node:
    """An item with `±` as its several values. The signs move together if there is a `∓`, and freely if not."""
    if type(node) is Collection:
        items: list[Node] = []
        for item in node.args:
            expanded = _expand_signs(item)
            items += expanded.args if type(expanded) is Collection and type(item) is not Collection else [expanded]
        return Collection(node.tag, tuple(items))
    if type(node) is Qualified:
        return Qualified(node.tag, (_expand_signs(node.args[0]), *node.args[1:]))
    if type(node) is Relation and (node.tag in "∈∉≠" or type(node.args[1]) is Collection):
        right = _expand_signs(node.args[1])
        if node.tag == "≠" and type(right) is Collection:
            return Relation("∉", (node.args[0], Collection("set", right.args)))
        return Relation(node.tag, (node.args[0], right, *node.args[2:]))
    if is_operation(node, *_SET_OPERATIONS.values()):
        return node.map(_expand_signs)
    signs = [each.tag for each in node.walk() if is_operation(each, "±", "∓")]
    if not signs:
        return node
    if len(signs) > _MOST_SIGNS:
        raise Unreadable("it has too many ± signs")
    choices = itertools.product((True, False), repeat=len(signs))
    values = [_choose(node, iter(choice)) for choice in choices if "∓" not in signs or len(set(choice)) == 1]
    return Collection("or", tuple(values))


def _choose(node: Node, upper_signs: Iterator[bool]) -> Node:
    node = node.map(lambda child: _choose(child, upper_signs))
    if not is_operation(node, "±", "∓"):
        return node
    return node.args[0] if next(upper_signs) == (node.tag == "±") else Operation("neg", node.args)

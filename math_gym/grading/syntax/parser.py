"""The parser's top layer: relations, lists of answers and the clauses after them."""

import itertools

from math_gym.grading.syntax import phrases, remarks
from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.brackets import piecewise
from math_gym.grading.syntax.nodes import (
    ELLIPSIS,
    INTEGERS,
    TRUE,
    UNNAMED,
    Bracketed,
    Call,
    Chain,
    Collection,
    Node,
    Qualified,
    Relation,
    Special,
    Symbol,
    Unreadable,
    integer,
    is_degree,
    is_operation,
    is_whole,
)
from math_gym.grading.syntax.quantities import SEPARATORS, STARTS_A_VALUE
from math_gym.grading.syntax.signs import expand_signs
from math_gym.grading.syntax.structures import StructureParser
from math_gym.grading.syntax.tokens import END, FUNCTION, LETTER, NUMBER, OPERATOR, QUAD, UNKNOWN, WORD, Token

_FILLERS = ("only", "exactly", "approximately", "about", "approx", "either", "both", "just", "all")
_NOT_IN_A_LABEL = SEPARATORS | known.RELATIONS | {"+", "-", UNKNOWN}
_MOST_PERMUTED = 4


def parse(tokens: list[Token], reads_structures: bool = False) -> Node:
    """The whole of the tokens as one object. Raises `Unreadable` rather than read a part of them."""
    keys = {token.key for token in tokens}
    if "⇒" in keys:
        tokens = remarks.without_working(tokens)
    if ("∧" in keys or "∨" in keys) and not reads_structures:
        tokens = phrases.with_wedges_settled(tokens)
    if "∼" in keys:
        tokens = _conditioned_label(tokens) or tokens
    declarations: list[phrases.Declaration] = []
    if WORD in keys or "∈" in keys:
        if (unordered := phrases.take_permutations(tokens)) is not None:
            return _permuted(parse(unordered))
        tokens = phrases.with_kinds_of_integer(phrases.with_distribution_called(remarks.without_descriptions(tokens)))
        tokens, declarations = phrases.take_declarations(tokens)
    tokens = remarks.with_remarks_set_apart(tokens) if ")" in keys else tokens
    if any(token.gap >= QUAD or token.text in "Uu" for token in tokens) or remarks.is_part_label(tokens, 0):
        tokens = remarks.with_separators(tokens)
    parser = Parser(tokens, reads_structures)
    parser.may_have_units = WORD in keys or FUNCTION in keys or LETTER in keys
    node = parser.whole_answer()
    if declarations:
        node = _qualified(node, *(relation for each in declarations for relation in _memberships(each)))
    return expand_signs(node) if "±" in keys or "∓" in keys else node


class Parser(StructureParser):
    def whole_answer(self) -> Node:
        tokens = list(self.tokens)  # a reading that fails may have changed them
        try:
            return self._answer()
        except Unreadable:
            if (label := _unread_label(tokens)) is None:
                raise
        return Parser(label, self.reads_structures)._answer()

    def _answer(self) -> Node:
        if self.token.key in ("=", "≈", "∼", "\\\\"):
            self.advance()
        if self.accept_word("for"):
            return self._for_all()
        node = self.items()
        if self.token is END:
            return _split_off_domain(node)
        if self.token.key is not WORD or self.token.text.lower() not in known.QUALIFIERS:
            raise self.unexpected()
        start = self.position
        if (cases := self._cases_in_words(node)) is not None:
            return cases
        self.seek(start)
        return self._clause(_split_off_domain(node))

    def _clause(self, main: Node) -> Node:
        """The rest of the tokens, as conditions on `main` if they read as such, and otherwise as words."""
        words = " ".join(
            each.text.lower() if each.key is WORD else each.text for each in self.tokens[self.position : -1]
        )
        if self.advance().text in ("remark:", "ie"):
            return _remarked(main, words)
        self.accept_word("all", "every", "any", "each")
        try:
            clause = self.items()
        except Unreadable:
            return _remarked(main, words)
        conditions = _conditions(clause)
        is_read = self.token is END and all(type(each) in (Relation, Chain, Collection) for each in conditions)
        return _qualified(main, *conditions) if is_read else _remarked(main, words)

    def _for_all(self) -> Node:
        """`∀x > 0, P` as `P for all x > 0`."""
        self.accept_word("all", "every", "any")
        clause = self.relation()
        if not (self._accept_separator() or self.accept(":")):
            raise self.unexpected()
        main = self.items()
        if self.token is not END:
            raise self.unexpected()
        return _qualified(main, *_conditions(clause))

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
        if self.token.key not in SEPARATORS:
            return parts[0]
        tag = "list"
        while self._accept_separator():
            if self.token.key is WORD and self.token.text.lower() in known.QUALIFIERS:
                break
            if self.accept_word("or"):
                tag = "or"
            self.accept_word("and")
            self._accept_separator()
            parts.append(self._joined("or"))
        return parts[0] if len(parts) == 1 else Collection(tag, tuple(parts))

    def _accept_separator(self) -> bool:
        start = self.position
        while self.token.key in SEPARATORS:
            self.advance()
        return self.position > start

    def _joined(self, word: str) -> Node:
        parts = [self._joined("and") if word == "or" else self.relation()]
        while self.token.key is WORD and self.accept_word(word):
            self.accept("\\\\")
            parts.append(self._joined("and") if word == "or" else self.relation())
        return parts[0] if len(parts) == 1 else Collection(word, tuple(parts))

    def relation(self) -> Node:
        if self.token.key is FUNCTION and self.peek().key in ("=", "≈"):  # as in `dim = 3`
            return self._named(self.token.text, self.position + 2)
        if (self.token.key is WORD or self.token.key == "(") and (labelled := self._labelled()) is not None:
            return labelled
        left = self.operand()
        if self.token.key is WORD and (stated := self._in_words(left)) is not None:
            return stated
        if self.token.key in ("mid", "∤"):
            return Relation("≢" if self.advance().key == "∤" else "≡", (self.sum(), integer(0), left))
        links: list[Node] = []
        while self.token.key in known.RELATIONS or (self.token.key == "→" and self.depth <= 1):
            tag = self.advance().key
            right = self.operand()
            if tag in "≡≢=≠∈∉" and (modulus := self._modulus()) is not None:
                return _congruence("≢" if tag in "≢≠∉" else "≡", links[0].args[0] if links else left, right, modulus)
            links.append(Relation({"≡": "=", "≢": "≠", "→": "∼"}.get(tag, tag), (left, right)))
            left = right
        if not links:
            modulus = self._modulus()
            return left if modulus is None else _congruence("≡", UNNAMED, left, modulus)
        return links[0] if len(links) == 1 else Chain("", tuple(links))

    def _modulus(self) -> Node | None:
        if self.token.key == "(" and self.peek().key == "mod":
            self.seek(self.position + 2)
            modulus = self.sum()
            self.expect(")")
            return modulus
        return self.power() if self.accept("pmod") or self.accept("mod") else None

    def _at_factor(self) -> bool:
        is_second = self.token.key == "|" and self.position == 1
        if is_second and sum(token.key in ("|", "⟩") for token in self.tokens) == 1:  # `3 | n`
            self.token = self.tokens[1] = Token(OPERATOR, "mid")
        return super()._at_factor() and not (self.token.key == "(" and self.peek().key == "mod")

    def _labelled(self) -> Node | None:
        """`Maximum = 2`, `Ann: 7` and `(a) 5` name a value. `only 5` is just the value."""
        if self.token.key == "(":
            if self.depth > 3 or not remarks.is_part_label(self.tokens, self.position):
                return None
            end = self.closing(self.position)
            return self._named(f"part {self.spelling(self.position + 1, end)}", end + 1)
        while self.peek() is not END and self.accept_word(*_FILLERS):
            pass
        end = self.position
        while self.tokens[end].key is WORD and end < self.position + 4:
            end += 1
        if (
            end == self.position + 1
            and self.token.text.lower() in known.LABELS
            and self.peek().key in STARTS_A_VALUE - {"(", "["}
        ):
            return self._named(self.token.text.lower(), end)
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
        """`n is even`, `n odd`, `n is a multiple of 3` and `x in S`."""
        start = self.position
        self.accept_word("is")
        tag = "≢" if self.accept_word("not") else "≡"
        if self.token.text in ("a", "an"):
            self.advance()
        for remainder, word in enumerate(("even", "odd")):
            if self.accept_word(word):
                self.accept_word("integer", "number")
                return Relation(tag, (subject, integer(remainder), integer(2)))
        if self.accept_word("divisible", "multiple") and self.accept_word("by", "of"):
            return Relation(tag, (subject, integer(0), self.sum()))
        if tag == "≡" and self.accept_word("divides"):
            return Relation(tag, (self.sum(), integer(0), subject))
        self.seek(start)
        self.accept_word("is")
        if self.accept_word("in") and self.token is not END:
            return Relation("∈", (subject, self.operand()))
        self.seek(start)
        return None


def _congruence(tag: str, subject: Node, residues: Node, modulus: Node) -> Node:
    if type(residues) is not Collection or not residues.args:
        return Relation(tag, (subject, residues, modulus))
    each = tuple(Relation(tag, (subject, residue, modulus)) for residue in residues.args)
    return Collection("or" if tag == "≡" else "and", each)


def _conditioned_label(tokens: list[Token]) -> list[Token] | None:
    """The tokens with a variable and all that it is conditioned on, as in `X | Y = 1, Z = 2 ∼ …`, as one name."""
    keys = [token.key for token in tokens[:60]]
    label = keys[: keys.index("∼")] if "∼" in keys else []
    bars = [index for index, key in enumerate(label) if key in ("mid", "|")]
    if len(bars) != 1 or not SEPARATORS.isdisjoint(label[: bars[0]]) or WORD in label[: bars[0]]:
        return None
    is_hedged = any(token.text.lower() in known.HEDGES for token in tokens[: len(label)])
    return None if is_hedged else [Token(LETTER, "label:variable"), *tokens[len(label) :]]


def _unread_label(tokens: list[Token]) -> list[Token] | None:
    """The tokens with all that is left of the first `=` as one name, if that is a single symbol in any notation."""
    keys = [token.key for token in tokens[:60]]
    if "∼" in keys and SEPARATORS.isdisjoint(keys[: keys.index("∼")]) and WORD not in keys[: keys.index("∼")]:
        return [Token(LETTER, "label:variable"), *tokens[keys.index("∼") :]]  # as in `X_{(1)} ∼ …`
    depth = 0
    for index, token in enumerate(tokens[:60]):
        if (
            depth == 0
            and token.key in ("=", "≈", "∼")
            and index > 1
            and (tokens[0].key is not NUMBER or tokens[1].key == "⊗")
        ):
            return [Token(LETTER, "label:" + "".join(each.text for each in tokens[:index])), *tokens[index:]]
        if depth == 0 and (
            token.key in _NOT_IN_A_LABEL or (token.key is WORD and token.text.lower() in known.SHORT_WORDS)
        ):
            return None
        depth += (token.key in known.OPENERS) - (token.key in known.CLOSERS)
    return None


def _qualified(main: Node, *conditions: Node) -> Node:
    if type(main) is Qualified:
        return Qualified(main.tag, (*main.args, *conditions))
    return Qualified("", (main, *conditions))


def _remarked(main: Node, words: str) -> Node:
    return Qualified(words, main.args if type(main) is Qualified else (main,))


def _memberships(declaration: phrases.Declaration) -> list[Node]:
    names = [token for token in Parser([*declaration.names, END]).items().walk() if type(token) is Symbol]
    letters = {token.text for before, token in itertools.pairwise([END, *declaration.names]) if before.key != "_"}
    return [Relation("∈", (name, Special(declaration.members))) for name in reversed(names) if name.letter in letters]


def _conditions(clause: Node) -> list[Node]:
    """A clause's conditions, one by one. `n = 0, 1, 2, ...` is one, and a variable alone is none."""
    items = list(clause.args) if type(clause) is Collection and clause.tag in ("list", "and") else [clause]
    first, *rest = items
    if (
        type(first) is Relation
        and first.tag == "="
        and rest
        and not any(type(each) in (Relation, Chain) for each in rest)
    ):
        if rest[-1] == ELLIPSIS and is_operation(rest[0], "±") and first.args[1].tag == "0":
            return [Relation("∈", (first.args[0], INTEGERS))]
        if rest[-1] == ELLIPSIS and first.args[1].tag in ("0", "1") and rest[0].tag == str(int(first.args[1].tag) + 1):
            return [Relation("∈", (first.args[0], Special("Z0+" if first.args[1].tag == "0" else "Z+")))]
        return [Relation("∈", (first.args[0], Collection("set", (first.args[1], *rest))))]
    last = items[-1]
    if type(last) is Relation and all(type(each) is Symbol for each in items[:-1]):  # a, b > 0
        return [*(Relation(last.tag, (each, *last.args[1:])) for each in items[:-1]), last]
    return [item for item in items if type(item) is not Symbol]


def _split_off_domain(node: Node) -> Node:
    """Last items such as `x > 0` or `n = 0, 1, 2, ...` qualify the values before them, if those depend on x or n."""
    if type(node) is not Collection or node.tag != "list":
        return node
    items = node.args
    cut = next((index for index, item in enumerate(items) if _is_restriction(item)), 0)
    if not cut and (items[-1] == ELLIPSIS or (is_whole(items[-1]) and len(items) > 2)):
        cut = max((index for index, item in enumerate(items) if type(item) is Relation), default=0)
    elif not all(map(_is_restriction, items[cut:])):
        return node
    if cut == 0:
        return node
    conditions = _conditions(Collection("list", items[cut:]))
    equations = [each for item in items[:cut] for each in item.walk() if type(each) is Relation]
    names = {each.args[0].tag for each in equations if type(each.args[0]) is Symbol}
    used = {each.tag for item in items[:cut] for each in item.walk() if type(each) is Symbol} - names
    if not all(each.symbols & used and not each.symbols & names for each in conditions):
        return node
    return _qualified(items[0] if cut == 1 else Collection("list", items[:cut]), *conditions)


def _is_restriction(node: Node) -> bool:
    if type(node) is Chain:
        return all(map(_is_restriction, node.args))
    return type(node) is Relation and (
        node.tag in "<≤>≥≠∈∉"
        or (node.tag == "∼" and not node.args[1].symbols and type(node.args[1]) is not Call)
        or is_degree(node)
    )


def _permuted(node: Node) -> Node:
    """Every order of each tuple that is listed."""
    if type(node) is Relation and node.tag in "=∈":
        return Relation("∈", (node.args[0], _permuted(node.args[1])))
    tuples = node.args if type(node) is Collection else (node,)
    if len(tuples) > 20 or not all(type(each) is Bracketed and len(each.args) <= _MOST_PERMUTED for each in tuples):
        raise Unreadable("what is to be permuted is not a list of short tuples")
    orders = [Bracketed("()", order) for each in tuples for order in itertools.permutations(each.args)]
    return Collection("set", tuple(dict.fromkeys(orders)))

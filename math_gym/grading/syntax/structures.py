"""The parser's sixth layer: groups, rings, fields and spaces. It is used only where the reference is one."""

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.nodes import Bracketed, Collection, Node, Structure, Symbol, Unreadable, integer
from math_gym.grading.syntax.quantities import ENDS_AN_OPERAND, QuantityParser
from math_gym.grading.syntax.tokens import ACCENT, LETTER, NUMBER, TIGHT, WORD, Token

TRIVIAL = Structure("×")
"""The product of nothing."""
_LOOSE = {"×": "×", "⊕": "×", "x": "×"}
_TIGHT = {"⋊": "⋊", "⋉": "⋉", "*": "*", "⊗": "⊗", "≀": "≀", "∨": "∨", "#": "#"}
_ADJECTIVES = ("the", "cyclic", "symmetric", "alternating", "dihedral", "quaternion", "free", "finite", "abelian")
_NOUNS = ("group", "ring", "field", "sphere", "torus")
_IN_WORDS = {
    "trivial": TRIVIAL,
    "klein four": Structure("V", (integer(4),)),
    "klein 4": Structure("V", (integer(4),)),
    "infinite cyclic": Structure("Z"),
    "integers": Structure("Z"),
    "circle": Structure("^", (Structure("S"), integer(1))),
    "torus": Structure("^", (Structure("T"), integer(2))),
    "quaternion": Structure("Q", (integer(8),)),
}
_OF_ORDER = {"cyclic of order": "Z", "free of rank": "F", "free on": "F"}


class StructureParser(QuantityParser):
    def operand(self) -> Node:
        start, depth = self.position, self.depth
        if self.reads_structures and self.depth < 6 and self.tokens[start - 1].key not in "∈∉":
            try:
                structure = self._in_plain_words() or self._product_of_structures()
                if self.token.key in ("=", "≈") and (not start or self.tokens[start - 1].key not in ("=", "≈")):
                    return self._as_name(start)
                if self._at_end_of_operand():
                    return structure
            except Unreadable:
                pass  # it is arithmetic, such as the condition of a case
            self.seek(start)
            self.depth = depth
        return super().operand()

    def _as_name(self, start: int) -> Node:
        """What was just read, as the name of what follows. `H_1(X; Z)` is named as `H_1` is."""
        end = next((at for at in range(start, self.position) if self.tokens[at].key == "("), self.position)
        is_plain = self.tokens[start].key is LETTER
        return Symbol(self.spelling(start, end) if is_plain else f"label:{self.spelling(start, self.position)}")

    def _at_end_of_operand(self) -> bool:
        key = self.token.key
        return key in ENDS_AN_OPERAND or key in known.CLOSERS or (key is WORD and self.token.text in known.KEYWORDS)

    def _in_plain_words(self) -> Node | None:
        """ "The trivial group", "the cyclic group of order 6", or a description before a name."""
        start = self.position
        words: list[str] = []
        while (self.token.key is WORD or self.token.text in ("-", "4")) and self.token.text not in known.KEYWORDS:
            if self.token.text.isupper() or " ".join(words) in _OF_ORDER:
                break
            if (word := self.advance().text.lower()) not in ("the", "group", "-"):
                words.append(word)
        phrase = " ".join(words)
        if phrase in _OF_ORDER:
            order = self.primary()
            self.accept_word("generators")
            return Structure(_OF_ORDER[phrase], (order,))
        if phrase in _IN_WORDS and self._at_end_of_operand():
            return _IN_WORDS[phrase]
        if phrase not in _IN_WORDS and not all(word in _ADJECTIVES + _NOUNS for word in words):
            self.seek(start)
        return None

    def _product_of_structures(self) -> Node:
        self.descend()
        factors = [self._joined_structures()]
        while self.token.text in _LOOSE:
            self.advance()
            factors.append(self._joined_structures())
        self.depth -= 1
        return factors[0] if len(factors) == 1 else Structure("×", tuple(factors))

    def _joined_structures(self) -> Node:
        node = self._quotient()
        depth = self.depth
        while self.token.key in _TIGHT:
            self.descend()
            operator = _TIGHT[self.advance().key]
            if self.accept("_"):  # the action, or the ring that a tensor product is over
                operator += self._subscript()[0]
            node = Structure(operator, (node, self._quotient()))
        self.depth = depth
        return node

    def _quotient(self) -> Node:
        if self.accept("frac"):
            self.expect("{")
            top = self._product_of_structures()
            self.expect("}")
            self.expect("{")
            node = self._divided(top)
            self.expect("}")
            return node
        node = self._decorated_structure()
        return self._divided(node) if self.accept("/") else node

    def _divided(self, top: Node) -> Node:
        if top == Structure("Z"):
            return Structure("Z", (self._coefficient(),))
        if top.tag == "[]" and self.token.key in ("(", "⟨"):
            return Structure("ideal", (top, *self._listed()))
        return Structure("/", (top, self._decorated_structure()))

    def _coefficient(self) -> Node:
        """The `n` of `Z/nZ`, `Z/n` or `Z/(n)`."""
        start = self.position
        while self.token.key in (NUMBER, LETTER, "(", "{", "^", "⟨", "function") and self.token.text not in ("Z", "x"):
            self.seek(self.closing(self.position) + 1)
        tokens = self.tokens[start : self.position]
        if self.token.key == "blackboard" or self.token.text == "Z":
            self._name()
        return self._arithmetic(tokens[1:-1] if tokens and tokens[0].key == "⟨" else tokens)

    def _decorated_structure(self) -> Node:
        depth = self.depth
        node = self._atom()
        while self.token.key in ("^", "[", "("):
            self.descend()
            if self.accept("^"):
                node = self._raised_structure(node)
            elif self.token.key == "[" and self.peek().key == "[":
                self.advance()
                node = Structure("[[]]", (node, *self._listed()))
                self.expect("]")
            else:
                node = Structure("[]" if self.token.key == "[" else "()", (node, *self._listed()))
        self.depth = depth
        return node

    def _raised_structure(self, base: Node) -> Node:
        end = self.closing(self.position) + 1
        tokens = [token for token in self.tokens[self.position : end] if token.key != "⊕"]
        self.seek(end)
        if [token.key for token in tokens if token.key not in "{}"] in (["×"], ["*"]):
            return Structure("units", (base,))
        return Structure("^", (base, self._arithmetic([token for token in tokens if token.key != "×"])))

    def _atom(self) -> Node:
        key = self.token.key
        if key in ("(", "{"):
            self.advance()
            inner = self._product_of_structures()
            self.expect(")" if key == "(" else "}")
            return inner
        if key == "\\{" and self.peek().text in ("0", "1", "e") and self.peek(2).key == "\\}":
            self.seek(self.position + 3)
            return TRIVIAL
        if key is NUMBER and self.peek().key == "blackboard":
            return Structure("multiples", (self.number(), Structure(self._name())))
        if key is NUMBER and self.token.text != "0" and "⊕" in (self.peek().key, self.tokens[self.position - 1].key):
            return Structure(f"representation {self.advance().text}")
        name = self._name()
        if not self.accept("_"):
            return Structure(name)
        start, end = self.position, self.closing(self.position) + 1
        self.seek(end)
        tokens = self.tokens[start:end]
        if len(tokens) > 2 and tokens[1].key == "(" and tokens[-2].key == ")":
            name += " localised"
        return Structure(name, (self._arithmetic(tokens),))

    def _name(self) -> str:
        """Capitals in a row are one name in any font, as in `SL` or `RP`. Only a blackboard F is a finite field."""
        name = ""
        while self.token.key in ("blackboard", ACCENT) or (
            self.token.key in (LETTER, WORD)
            and (self.token.text[0].isupper() or (name == "S" and self.token.text == "p"))
        ):
            if name and self.token.gap != TIGHT and self.token.text != "P":
                break
            token = self.advance()
            if token.key in (LETTER, WORD):
                name += token.text
                continue
            end = self.closing(self.position) + 1
            letters = self.spelling(self.position, end)
            self.seek(end)
            is_font = token.key == "blackboard" or token.text in ("vec", "cal") or letters in ("S", "A")
            name += (
                ("GF" if letters == "F" else "complex" if letters == "C" else letters)
                if is_font
                else f"{token.text}:{letters}"
            )
        if not name:
            raise self.unexpected()
        return name.replace("complexP", "CP")

    def _listed(self) -> tuple[Node, ...]:
        """What is in brackets: parameters, generators, or the field of a matrix group."""
        end = self.closing(self.position)
        tokens = self.tokens[self.position + 1 : end]
        self.seek(end + 1)
        inner = self._part(tokens) if any(token.key == "blackboard" for token in tokens) else self._arithmetic(tokens)
        return inner.args if type(inner) in (Collection, Bracketed) else (inner,)

    def _arithmetic(self, tokens: list[Token]) -> Node:
        self.reads_structures = False
        try:
            return self._part(tokens)
        finally:
            self.reads_structures = True

"""The parser's fourth layer: groups, tuples, sets, bars, matrices and cases."""

from abc import abstractmethod

from math_gym.grading.syntax.calls import CallParser
from math_gym.grading.syntax.nodes import (
    EMPTY,
    TRUE,
    Bracketed,
    Chain,
    Collection,
    Matrix,
    Node,
    Operation,
    Piecewise,
    Relation,
    SetBuilder,
    Unreadable,
    operation,
)
from math_gym.grading.syntax.tokens import END, NUMBER, OPERATOR, QUAD, WORD, Token
from math_gym.grading.syntax.vocabulary import CLOSERS, OPENERS, RELATIONS

_MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "array"})
_FENCES = {"|": ("|", "abs"), "|(": ("|)", "abs"), "‖": ("‖", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_CONDITION_WORDS = ("if", "for", "when", "otherwise", "else", "elsewhere")

Row = list[list[Token]]


class BracketParser(CallParser):
    @abstractmethod
    def condition(self) -> Node: ...

    def enclosed(self) -> Node:
        key = self.token.key
        if key in ("|", "|(", "⟨") and (state := self._quantum_state()) is not None:
            return state
        if key in _FENCES:
            closer, function = _FENCES[self.advance().key]
            self.open_bars += key in ("|", "‖")
            inner = self.sum()
            self.open_bars -= key in ("|", "‖")
            self.expect(closer)
            return Operation(function, (inner,))
        if key == "begin":
            return self._environment(is_cases=False)
        if key not in ("(", "[", "]", "{", "\\{", "⟨"):
            raise self.unexpected()
        self.advance()
        outer = self.open_bars, self.open_integrals
        self.open_bars = self.open_integrals = 0
        inner = self._group() if key == "{" else self._set() if key == "\\{" else self._tuple(key)
        self.open_bars, self.open_integrals = outer
        return inner

    def _group(self) -> Node:
        if self.token.key is NUMBER and self.tokens[self.position + 1].key == "}":  # by far the commonest
            number = self.number()
            self.advance()
            return number
        if self.position == 1 and (self.token.key == "}" or self._find_such_that() is not None):
            return self._set(closer="}")
        inner = self.items()
        if self.token.key in ("over", "choose"):
            inner = operation("/" if self.advance().key == "over" else "binom", inner, self.sum())
        self.expect("}")
        return Collection("set", inner.args) if type(inner) is Collection and inner.tag == "list" else inner

    def _tuple(self, opener: str) -> Node:
        start = self.position
        inner = self.items()
        if self.token.key not in (")", "]", "[", "⟩") or (opener == "⟨") != (self.token.key == "⟩"):
            raise self.unexpected()
        brackets = {"]": "("}.get(opener, opener) + {"[": ")"}.get(self.token.key, self.token.key)
        self.advance()
        if type(inner) is Collection and inner.tag == "list":
            is_nested = all(type(row) is Bracketed and row.tag == "[]" for row in inner.args)
            if brackets == "[]" and is_nested and len({len(row.args) for row in inner.args}) == 1:
                return Matrix("", inner.args)
            return Bracketed(brackets, inner.args)
        if brackets == "⟨⟩":
            return self.decorated(f"mean:{self.spelling(start, self.position - 1).replace('_', '')}")
        if brackets not in ("()", "[]") or opener == "]":
            raise Unreadable("its brackets don't match")
        return inner

    def _set(self, closer: str = "\\}") -> Node:
        if self.token.key == "begin" and self.token.text not in ("pmatrix", "bmatrix"):
            cases = self._environment(is_cases=True)
            self.accept(closer)
            return cases
        if self.accept(closer):
            return EMPTY
        if (bar := self._find_such_that()) is not None:
            self.tokens[bar] = Token(OPERATOR, "such that")
            element = self.items()
            self.expect("such that")
            node: Node = SetBuilder("", (element, self.condition()))
        else:
            inner = self.items()
            node = Collection("set", inner.args if type(inner) is Collection and inner.tag == "list" else (inner,))
        self.expect(closer)
        return node

    def _find_such_that(self) -> int | None:
        depth, bars, separator, has_relation = 0, [], None, False
        for index in range(self.position, min(self.position + 200, len(self.tokens))):
            key = self.tokens[index].key
            depth += (key in OPENERS) - (key in CLOSERS)
            if depth < 0:
                break
            has_relation |= key in RELATIONS or key is WORD
            if depth == 0 and key in ("mid", ":") and separator is None:
                separator = index
            elif depth == 0 and key == "|":
                bars.append(index)
        if separator is None and len(bars) % 2:
            separator = bars[0]
        return separator if has_relation else None

    def _quantum_state(self) -> Node | None:
        """A ket, a bra or a bracket, as a name."""
        is_ket = self.token.key != "⟨"
        has_bar = is_ket
        for index in range(self.position + 1, min(self.position + 40, len(self.tokens))):
            key = self.tokens[index].key
            if key == "⟩" and has_bar:
                name = self.spelling(self.position + 1, index).replace("_", "")
                self.seek(index + 1)
                if is_ket and (second := self._second_ket()) is not None:
                    name += second
                return self.decorated(f"{'ket' if is_ket else 'bracket'}:{name}")
            if key in ("⟩", "⟨", "=") or (is_ket and key in ("|", "|)", "|(")):
                return None
            if key in ("|", "|)") and not is_ket and not self._closes_soon(index):
                name = self.spelling(self.position + 1, index).replace("_", "")
                self.seek(index + 1)
                return self.decorated(f"bra:{name}")
            has_bar |= key in ("|", "mid")
        return None

    def _second_ket(self) -> str | None:
        """The label of a ket that follows another, since `|0⟩ ⊗ |1⟩` is `|01⟩`."""
        start = self.position
        self.accept("⊗")
        self.descend()
        state = self._quantum_state() if self.token.key in ("|", "|(") else None
        self.depth -= 1
        if state is None:
            self.seek(start)
            return None
        return state.tag.removeprefix("ket:")

    def _closes_soon(self, bar: int) -> bool:
        """Whether the bar is inside `⟨a|b⟩`, and not the end of a bra."""
        keys = (token.key for token in self.tokens[bar : bar + 30])
        return next((key for key in keys if key in ("⟩", "⟨", "+", "=")), None) == "⟩"

    def _environment(self, is_cases: bool) -> Node:
        name = self.token.text
        end = self.closing(self.position)
        rows = _split_rows(self.tokens[self.position + 1 : end])
        if not rows or self.tokens[end].key != "end":
            raise Unreadable(f"the {name[:20]} environment is empty or never ends")
        self.seek(end + 1)
        has_relation = any(token.key in RELATIONS for row in rows for cell in row for token in cell)
        if name in _MATRICES and not is_cases and not has_relation and (name != "array" or len(rows) > 1):
            if len({len(row) for row in rows}) > 1:
                raise Unreadable("the rows of a matrix differ in length")
            matrix = Matrix("", tuple(Bracketed("[]", tuple(self._part(cell) for cell in row)) for row in rows))
            if name == "array" and all(len(row.args) == 1 and type(row.args[0]) is Bracketed for row in matrix.args):
                return Collection("list", tuple(row.args[0] for row in matrix.args))
            return operation("det", matrix) if name == "vmatrix" else matrix
        branches = [_split_branch(row) for row in rows] if is_cases or name.endswith("cases") else []
        if branches and all(condition for _, condition in branches):
            return self._piecewise(branches)
        joined: list[Token] = []
        for row in rows:
            line = [token for cell in row for token in cell]
            is_continued = not joined or line[0].key in RELATIONS or line[0].key == "+"
            joined += line if is_continued else [Token(OPERATOR, "\\\\"), *line]
        return self._part(joined)

    def _piecewise(self, branches: list[tuple[list[Token], list[Token]]]) -> Node:
        pairs = [(self._part(value), self._part(condition, is_condition=True)) for value, condition in branches]
        return piecewise(pairs)

    def _part(self, tokens: list[Token], is_condition: bool = False) -> Node:
        while tokens and tokens[-1].key in (",", ".", ";"):
            tokens = tokens[:-1]
        parser = type(self)([*tokens, END], self.reads_structures)
        parser.depth = self.depth + 1
        node = parser.condition() if is_condition else parser.items()
        if parser.token is not END:
            raise parser.unexpected()
        return node


def piecewise(pairs: list[tuple[Node, Node]]) -> Node:
    """From values and conditions. Values that are all written `y = …` give `y =` the whole."""
    pairs = sorted(pairs, key=lambda pair: pair[1] == TRUE)
    first = pairs[0][0]
    name = first.args[0] if type(first) is Relation and first.tag == "=" else None
    parts: list[Node] = []
    for value, condition in pairs:
        is_named = type(value) is Relation and value.tag == "=" and value.args[0] == name
        if not is_named and type(value) in (Relation, Chain):
            raise Unreadable("the cases are not values of one thing")
        parts += [value.args[1] if is_named else value, condition]
    cases = Piecewise("", tuple(parts))
    return cases if name is None else Relation("=", (name, cases))


def _split_rows(tokens: list[Token]) -> list[Row]:
    rows: list[Row] = [[[]]]
    depth = 0
    for token in tokens:
        depth += (token.key == "begin") - (token.key == "end")
        if depth == 0 and token.key == "\\\\":
            rows.append([[]])
        elif depth == 0 and token.key == "&":
            rows[-1].append([])
        else:
            rows[-1][-1].append(token)
    return [row for row in rows if any(row)]


def _split_branch(row: Row) -> tuple[list[Token], list[Token]]:
    """A row's value and its condition, which is empty if the row is just an equation."""
    cells = [cell for cell in row if cell]
    if len(cells) > 1 and cells[1][0].key not in RELATIONS:
        return cells[0], [token for cell in cells[1:] for token in cell]
    tokens = [token for cell in cells for token in cell]
    while len(tokens) > 2 and tokens[0].key == "{" and tokens[-1].key == "}" and _is_one_group(tokens):
        tokens = tokens[1:-1]
    depth = 0
    for index, token in enumerate(tokens):
        is_word = token.key is WORD and token.text.lower() in _CONDITION_WORDS
        if index and depth == 0 and (is_word or token.key == "," or token.gap == QUAD):
            return tokens[:index], tokens[index + (token.key == ",") :]
        depth += (token.key in OPENERS) - (token.key in CLOSERS)
    return tokens, []


def _is_one_group(tokens: list[Token]) -> bool:
    depth = 0
    for token in tokens[:-1]:
        depth += (token.key == "{") - (token.key == "}")
        if depth == 0:
            return False
    return True

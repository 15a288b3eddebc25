"""The parser's fifth layer: what stands on one side of a relation, with its unit if it has one."""

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.brackets import BracketParser
from math_gym.grading.syntax.nodes import Node, Operation, Quantity, Unreadable, is_whole, operation
from math_gym.grading.syntax.tokens import END, FUNCTION, LETTER, NUMBER, TIGHT, WORD
from math_gym.grading.syntax.units import read_unit

SEPARATORS = frozenset({",", ";", "\\\\"})
ENDS_AN_OPERAND = known.RELATIONS | SEPARATORS | {"the end", "such that", ":", "∪", "&", "→"}
ENDS_A_VALUE = known.CLOSERS | {NUMBER, LETTER, WORD, "!", "∞", "°", "%", "|"}
STARTS_A_VALUE = known.OPENERS | {NUMBER, LETTER, WORD, "accent", "frac", "√"}
_SET_OPERATIONS = {"∪": "union", "∩": "intersection", "∖": "without"}
_ENDS_A_UNIT = known.KEYWORDS | {"odd", "even", "divides", "divisible"}
_PRODUCTS = ("mg:1", "Mg:1", "kT:1", "pV:1", "mL:1", "ML:1")


class QuantityParser(BracketParser):
    may_have_units = True

    def operand(self) -> Node:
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
                if key in ENDS_AN_OPERAND or key in known.CLOSERS or (key is WORD and token.text in _ENDS_A_UNIT):
                    break
                if end > self.position and tokens[end - 1].key in ENDS_A_VALUE and self._may_start_unit(end):
                    is_marked = key is not LETTER or token.upright
                    if is_marked or not (has_variable or self.depth):
                        starts.append(end)
            elif token is END:
                return None
            has_variable |= key is LETTER and (token.text != "pi" or tokens[end + 1].key in ("_", "'"))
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
            return token.text in ("min", "sec") and following.key in ENDS_AN_OPERAND
        if token.key in ("^", "°"):  # only degrees Celsius and the like; a bare degree sign is a postfix
            return any(each.text in ("C", "F", "K") for each in self.tokens[index + 1 : index + 5]) and any(
                each.key == "°" for each in self.tokens[index : index + 3]
            )
        return token.key in ("frac", "{") and any(each.upright for each in self.tokens[index + 1 : index + 3])

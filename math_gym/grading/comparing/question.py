"""What the question says that bears on an answer: which variables are positive or whole, and its formulas."""

import contextlib
import re
from functools import cached_property

from math_gym.grading.syntax import read
from math_gym.grading.syntax.nodes import Node, TooDeep, Unreadable

_PHYSICAL = re.compile(
    r"\b(?:mass(?:es)?|charges?|velocity|speed|energy|temperature|pressure|radius|length|gravity|frequency|particles?|"
    r"force|voltage|current|resistance|density|momentum|wavelength|electrons?|magnetic|electric|capacit\w+)\b",
    re.IGNORECASE,
)
_NAME = r"\$?\\?[A-Za-z]+(?:_\{?\w+\}?)?\$?"
_NAMES = rf"(?<![\w+*/^-])(?:{_NAME}(?:\s*,\s*(?:and\s+)?|\s+and\s+)){{0,8}}{_NAME}"
_MARKUP = re.compile(r"\\[()\[\]]|\\mathbb|[{}]")
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_BARE_FORMULA = re.compile(
    r"(?:(?<![A-Za-z])[A-Za-z](?![A-Za-z])|[-+*/^=<>≤≥|()0-9 ]|\.(?=[0-9])|\\[A-Za-z]+|[{}_!]){5,}"
)
_LONGEST = 6000


class Question:
    def __init__(self, text: str) -> None:
        self.text = text if len(text) <= _LONGEST else text[: _LONGEST // 2] + "\n" + text[-_LONGEST // 2 :]

    def says(self, pattern: str) -> bool:
        return bool(self.text) and re.search(pattern, self.text, re.IGNORECASE) is not None

    @cached_property
    def is_physical(self) -> bool:
        """Whether its variables are masses, lengths and the like, and so positive."""
        return _PHYSICAL.search(self.text) is not None and not self.says(r"\b(?:every|all|any) real\b")

    @cached_property
    def positive(self) -> frozenset[str]:
        kind = r"(?:positive|natural)(?: real)?(?: (?:numbers?|reals?|integers?|constants?|parameters?))?"
        return self._declared(kind, r">\s*0(?![.0-9]*[1-9])|\\in\s*[RZ]\^\+|\\in\s*N\b", "positive|natural|> ?0|\\\\in")

    @cached_property
    def whole(self) -> frozenset[str]:
        kind = r"(?:(?:positive|non-?negative|odd|even) )?(?:integers?|natural numbers?)"
        return self._declared(kind, r"\\in\s*[NZ]\b", "integer|natural|\\\\in")

    def _declared(self, kind: str, formula: str, trigger: str) -> frozenset[str]:
        if not self.says(trigger):
            return frozenset()
        text = _MARKUP.sub("", self.text)
        pattern = rf"{kind}\s+({_NAMES})|({_NAMES})\s*(?:(?:be|is|are)\s+(?:an?\s+)?{kind}|{formula})"
        lists = [match[1] or match[2] for match in re.finditer(pattern, text)]
        return frozenset(name for each in lists for name in re.findall(r"[A-Za-z]+(?:_\w+)?", each))

    @cached_property
    def formulas(self) -> list[str]:
        marked = ["".join(groups) for groups in _FORMULA.findall(self.text)]
        return [formula.strip() for formula in marked or _BARE_FORMULA.findall(self.text)][:40]

    @cached_property
    def objects(self) -> list[Node]:
        """Its formulas, as far as they can be read."""
        found = []
        for formula in self.formulas:
            with contextlib.suppress(Unreadable, TooDeep):
                found.append(read(formula[:400]))
        return found

    def names(self, letter: str, in_formulas: bool = False) -> bool:
        """Whether it uses the letter as a variable."""
        pattern = rf"(?<![A-Za-z]){re.escape(letter)}(?![A-Za-z])"
        if in_formulas:  # and not as the unit after a number
            unit = rf"[0-9](?:\s|\\[,; ]|\$)*(?:\\[a-z]+\s*\{{\s*)?[A-Za-z/]*{re.escape(letter)}"
            return re.search(pattern, re.sub(unit, "", self.text)) is not None and letter not in "aA"
        if letter in ("a", "A", "I") or len(letter) > 1:  # also words
            return any(re.search(pattern, formula) for formula in self.formulas)
        return re.search(pattern, self.text) is not None

    def order_of(self, names: list[str]) -> list[str]:
        """The names as the question's `(x, y)` has them, or else alphabetically."""
        for match in re.finditer(r"\(([^()]{3,60})\)", self.text):
            listed = [re.sub(r"\\(?:right|[,; ])|[\s\\{}]", "", part) for part in match[1].split(",")]
            if sorted(listed) == sorted(names):
                return listed
        return sorted(names) if all(len(name.partition("_")[0]) == 1 for name in names) else names

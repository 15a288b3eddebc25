"""The grammar of a problem's sentences. Each word and each formula must be part of one of its phrases."""

import re

from ._formulas import Formula
from ._statement import Problem
from ._terms import ZERO, NotUnderstood, Relation, Term

_MATH = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)", re.DOTALL)
_OPTIONS = re.compile(
    r"\s*Options:\s*\(A\) \$\\leq\$\s*\(B\) \$\\geq\$\s*\(C\) \$=\$\s*\(D\) \$<\$\s*\(E\) \$>\$"
    r"\s*\(F\) None of the above\s*$"
)

# The phrases match lower-case words and marks with a space after each. A formula stands as `$` and its number.
_FORMULA = r"\$\d+ "
_NAMES = rf"(?P<names>{_FORMULA}(?:(?:, and |, |and ){_FORMULA})*)"
_COUNTS = ("a", "two", "three", "four", "five", "six")
_SIGNS = {"positive": ">", "nonnegative": ">=", "nonzero": "!="}
_SIGN = rf"(?:(?P<sign>{'|'.join(_SIGNS)}) )"
_KIND = rf"(?:the |any |arbitrary )?(?:(?P<count>{'|'.join(_COUNTS)}) )?{_SIGN}?(?:real numbers? |numbers? |reals )"
_COMPARISONS = {"different from": "!=", "greater than": ">", "less than": "<"}
_COMPARED = rf"(?:(?P<comparison>{'|'.join(_COMPARISONS)}) (?P<bound>[0-9]+) )"
_BE = r"(?:be |are (?:all )?|is )"
_SIDES = r"(?:the )?(?:lengths of (?:the )?sides |side ?lengths |sides )of (?:a |any |an arbitrary |a given )triangle "
_SATISFY = r"(?:satisfying |(?:which |that )?satisf(?:y|ies) )"
_CONDITIONS = r"the (?:following )?(?:conditions?|constraints?|equations?|relation) (?:: )?"
_HOLDS = r"(?:the following inequality |the inequality below )(?:always )?(?:holds |is true )"

_OPENING = re.compile(r"let |given (?:that )?|for (?:all |any )?|(?:suppose |assume )(?:that )?")
_NAMES_THEN_SIDES = re.compile(rf"{_NAMES}{_BE}{_SIDES}")
_SIDES_THEN_NAMES = re.compile(rf"{_SIDES}{_NAMES}")
_NAMES_THEN_KIND = re.compile(rf"{_NAMES}(?:, )?{_BE}{_KIND}{_COMPARED}?")
_KIND_THEN_NAMES = re.compile(rf"{_KIND}{_NAMES}")
_SIGN_THEN_NAMES = re.compile(rf"{_SIGN}{_NAMES}")
_CONDITION = re.compile(_FORMULA)
_JOINT = re.compile(rf"(?:, )?(?:such that (?:: )?|{_SATISFY}(?:{_CONDITIONS})?|with |where |and (?:let )?)|, (?=\$)")
_STOP = re.compile(r"[.,] ")
_FIND = re.compile(
    r"(?:find |determine )the (?:(?P<largest>largest|greatest|maximal|maximum)|smallest|least|minimal|minimum) "
    rf"(?:possible )?(?:positive )?(?:real )?(?:constants? |number |value of )(?P<constant>{_FORMULA})"
    r"(?:such that |for which |so that )(?:, )?"
)
_FOR_ALL = re.compile(r"for (?:all |any |every )")
_AS_GIVEN = re.compile(
    rf"{_SATISFY}the (?:given |above )(?:conditions?|constraints?) |in the given (?:domain|range|interval) "
)
_AS_SIDES = re.compile(rf"{_SATISFY}the triangle inequalit(?:y|ies) ")
_CLAIM = re.compile(rf"(?:, )?{_HOLDS}")
_CONSIDER = re.compile(r"consider the following (?:inequality|expressions?) ")
_GOAL = re.compile(rf": (?P<goal>{_FORMULA})(?:[.,] )*")
_WHERE = re.compile(r"where ")
_FILL_IN = re.compile(r"determine the correct inequality relation to fill in the blank \. ")


def read_statement(text: str) -> str:
    """Return the formal statement of a problem in IneqMath's wording. Raise `NotUnderstood` if any of it is unknown."""
    try:
        return _Reader(text).read().statement()
    except RecursionError:
        raise NotUnderstood("a formula nests too deeply") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self._latex: list[str] = []
        prose = _OPTIONS.sub("", text)
        if "$" in _MATH.sub("", prose):
            raise NotUnderstood("a dollar sign has no partner")
        prose = re.sub(r"\bnon-", "non", _MATH.sub(self._set_aside, prose).lower())
        self._rest = "".join(f"{word} " for word in re.findall(r"\$\d+|\w+|\S", prose))
        self._problem = Problem()

    def _set_aside(self, math: re.Match[str]) -> str:
        """A mark at the end of a formula belongs to the sentence."""
        latex = math[math.lastindex or 0].strip()
        mark = latex[-1] if latex.endswith((".", ",")) and not latex.endswith((r"\,", "..")) else ""
        self._latex.append(latex.removesuffix(mark))
        return f" ${len(self._latex) - 1} {mark} "

    def read(self) -> Problem:
        while self._take(_OPENING):
            self._conditions()
            self._take(_STOP)
        if find := self._take(_FIND):
            self._problem.seek(self._formula(find["constant"]), "largest" if find["largest"] else "smallest")
            self._quantifier()
            self._expect(_CLAIM)
            self._quantifier()
        else:
            self._expect(_CONSIDER)
        self._problem.claim(self._formula(self._expect(_GOAL)["goal"]))
        if self._take(_WHERE):
            self._conditions()
            self._take(_STOP)
        if not find:
            self._expect(_FILL_IN)
        if self._rest:
            raise self._stuck()
        return self._problem

    def _quantifier(self) -> None:
        if self._take(_FOR_ALL):
            self._conditions()

    def _conditions(self) -> None:
        self._condition()
        while not (self._take(_AS_GIVEN) or (self._problem.has_triangle and self._take(_AS_SIDES))):
            if not self._take(_JOINT):
                return
            self._condition()

    def _condition(self) -> None:
        if phrase := self._take(_NAMES_THEN_SIDES) or self._take(_SIDES_THEN_NAMES):
            self._problem.add_triangle(self._declare(phrase["names"]))
        elif phrase := self._take(_NAMES_THEN_KIND) or self._take(_KIND_THEN_NAMES) or self._take(_SIGN_THEN_NAMES):
            names, said = self._declare(phrase["names"]), phrase.groupdict()
            if said.get("count") and _COUNTS.index(said["count"]) + 1 != len(names):
                raise NotUnderstood("the variables are miscounted")
            if said["sign"]:
                self._problem.assume([Relation(name, _SIGNS[said["sign"]], ZERO) for name in names])
            if symbol := _COMPARISONS.get(said.get("comparison") or ""):
                self._problem.assume([Relation(name, symbol, Term(said["bound"])) for name in names])
        else:
            self._problem.add(self._formula(self._expect(_CONDITION)[0]))

    def _declare(self, phrase: str) -> list[Term]:
        """Take in the formulas that a phrase calls real, and return the names that they list."""
        formulas = [self._formula(each) for each in re.findall(_FORMULA, phrase)]
        for formula in formulas:
            if not formula.lists:
                raise NotUnderstood("a condition stands where names should")
            self._problem.add(formula, are_real=True)
        return [Term(name) for formula in formulas for names in formula.lists for name in names]

    def _formula(self, reference: str) -> Formula:
        return Formula(self._latex[int(reference.removeprefix("$"))])

    def _take(self, phrase: re.Pattern[str]) -> re.Match[str] | None:
        if match := phrase.match(self._rest):
            self._rest = self._rest[match.end() :]
        return match

    def _expect(self, phrase: re.Pattern[str]) -> re.Match[str]:
        if not (match := self._take(phrase)):
            raise self._stuck()
        return match

    def _stuck(self) -> NotUnderstood:
        words = " ".join(re.sub(_FORMULA, "$…$ ", self._rest).split()[:6])
        return NotUnderstood(f"the words `{words}` are not understood" if words else "the text ends too soon")

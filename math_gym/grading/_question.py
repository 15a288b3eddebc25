"""What the question says that bears on an answer: its topic, its variables and its formulas."""

import contextlib
import re

from math_gym._forks import cached_property
from math_gym.grading.syntax import read
from math_gym.grading.syntax.nodes import Node, TooDeep, Unreadable

_TOPICS = {
    "physics": r"\b(?:mass(?:es)?|charges?|velocity|speed|energy|temperature|pressure|radius|length|gravity|frequency|"
    r"particles?|force|voltage|current|resistance|density|momentum|wavelength|electrons?|magnetic|"
    r"electric|capacit\w+|entropy|oscillator|pendulum|photons?)\b",
    "all reals": r"\b(?:every|all|any) real\b",
    "rounding": r"\bround|decimal|nearest|significant|approx|estimat|accura|numeric|\b[ds]\.[pf]\.",
    "a decimal": r"\b(?:as|to|in) (?:an? )?(?:\w+ )?decimal\b",
    "measures": r"met(?:er|re)s?\b|grams?\b|seconds\b|"
    r"\b(?:[kcmn]m|kg|[kmg]?ev|kelvin|watts?|joules?|volts?|units of)\b",
    "an exact value": r"\bexact (?:value|probability|answer|form)|\bexactly\W*$",
    "matrices": r"\bmatri(?:x|ces)\b",
    "a Jordan form": r"jordan (?:canonical |normal )?form",
    "operators": r"operator|commut|pauli|\blie\b|non-?abelian",
    "quaternions": "quaternion",
    "ordinals": r"\bordinals?\b|order type",
    "words in a group": r"\A(?!.*(?:order of|number|how many|index|size)).*\b(?:group|monoid|conjugate)\b",
    "structures": r"\b(?:(?:sub)?groups?|rings?|field|spaces?|modules?|manifold|algebra|(?:co)?homolog\w+|\w+morphic|"
    r"homotopy)\b|\\pi_|\bgal\b|\baut\b",
    "permutations": r"permutation|\bcycles?\b|transposition|\bs_\{?[0-9n]",
    "distributions": r"distribut|\blaw\b|posterior|\bprior\b",
    "a law by its rate": r"\((?:shape, )?rate\)",
    "a density": r"density|\bp\.?d\.?f",
    "a time": r"\btimes?\b|clock|\bwhen\b",
    "a ratio": r"ratio\b|odds|proportion",
    "a percentage": r"percent|(?:[a-z]|\()\$?\s*\\?%",
    "an interval": r"interval|\brange\b|domain|inequalit|spectrum",
    "a point": r"\b(?:pairs?|points?|coordinates|vectors?|cent(?:er|re)|vertex)\b",
    "a domain": r"domain|interval|converge|region|valid|locus|conditions?\b|(?:find|determine) all|for (?:which|what)",
    "an equation": r"\A(?!.*(?:\bsol[uv]|in terms of|function of)).*\b(?:equation|relation|law|line|plane|curve|locus|"
    r"condition|asymptote|directrix|axis|tangent|envelope|surface)",
    "integration": r"\\int(?![_a-z])|∫(?!_)|antiderivative|indefinite|primitive of|constant of integration",
    "a general solution": r"general (?:\S+ ){0,3}solution|arbitrary constant",
    "a family": r"general|\bsolve\b|solutions?\b|\ball\b|family|families|arbitrary|potential|kernel|null ?space|"
    r"trajector|conjugate|integrate",
    "all integers": r"\ball (?:\S+ ){0,2}(?:integers|natural numbers)\b",
    "a basis": r"\A(?!.*(?:ortho(?!gonal complement)|unit|normali|dual|reduced|gr.bner|lattice|integral|matrix of|"
    r"coordinate)).*(?:\ba basis|basis (?:of|for)|an eigenvector|a (?:normal|direction) vector)",
    "an order": r"in (?:(?:that|this|the same|\w+ing) )?order|respectively|first \w+ terms|betti|\(b\)|"
    r"ordered(?! (?:pairs|triple?t?s|\S*uples))|(?:least|smallest|greatest|largest|lowest) to",
    "any order": "in any order",
    "several solutions": r"\ball\b|roots|solutions|zeros|eigenvalues|possible|values of|\bsolve",
    "a form": r"\b(?:compute|evaluate|simplif|calculate|expand|factor|rationali|reduce|partial frac|"
    r"(?:re)?write|express)",
    "the form x + yi": r"(?:\bform\W{1,4}[a-z] ?\+ ?(?:[a-z] ?i|i ?[a-z])\b|(?:rectangular|cartesian) form)"
    r"[^.?]{0,200}\W{0,9}\Z",
    "the form of one wave": r"\bin the form\W{1,4}[ar] ?\\(?:cos|sin)[^$=+]{0,30}[-+][^$=+]{1,12}\)\$",
    "where it is attained": "equality|attained",
    "an expansion": r"expan|series|taylor|maclaurin|\border\b",
    "a step function": "laplace|heaviside|unit step|causal|impulse",
    "a polynomial": "polynomial",
    "a residue": r"mod\b|modul|residue|remainder|congruen",
    "an ideal": r"\bideal\b",
    "options": r"\b(?:options|choices|select all)\b",
    "choosing": r"\bwhich\b|\(a\).*\(d\)",
}
_PATTERNS = {topic: re.compile(pattern, re.DOTALL) for topic, pattern in _TOPICS.items()}
_ASKS = re.compile(r"\b(?:find|compute|determine|give|calculate|evaluate|state|list|what (?:is|are))\b", re.IGNORECASE)
_NAME = r"\$?\\?[A-Za-z]+(?:_\{?\w+\}?)?\$?"
_NAMES = rf"(?<![\w+*/^-])(?:{_NAME}(?:\s*,\s*(?:and\s+)?|\s+and\s+)){{0,8}}{_NAME}"
_MARKUP = re.compile(r"\\[()\[\]]|\\mathbb|[{}]")
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_BARE_FORMULA = re.compile(
    r"(?:(?<![A-Za-z])(?:[A-Za-z]|sin|cos|tan|log|ln|exp|sqrt|pi)(?![A-Za-z])|"
    r"[-+*/^=<>≤≥|()0-9 ]|\.(?=[0-9])|\\[A-Za-z]+|[{}_!]){5,}"
)
_WORDS_IN_FORMULAS = re.compile(r"\\(?:text|math|operator|begin|end)[a-z]*\s*(?:\{[^{}]*\}|.)|\\[A-Za-z]+|d(?=[a-z\\])")
_LONGEST = 6000
_FORMULAS_AT_EACH_END = 20


class Question:
    def __init__(self, text: str, tolerance: float | None = None) -> None:
        self.tolerance = tolerance
        """The share by which a number may be off, where the benchmark has said so."""
        self.text = text if len(text) <= _LONGEST else text[: _LONGEST // 2] + "\n" + text[-_LONGEST // 2 :]
        self._in_lower_case = self.text.lower()  # a search that ignores case is several times slower
        self._topics: dict[str, bool] = {}

    def is_about(self, topic: str) -> bool:
        """Whether it has the words of a topic. A topic chooses how to read an answer, and is never a guard."""
        if not self.text:
            return False
        if topic not in self._topics:
            self._topics[topic] = _PATTERNS[topic].search(self._in_lower_case) is not None
        return self._topics[topic]

    @cached_property
    def request(self) -> str:
        """What follows the last "find", "compute" or the like, to the end of the sentence."""
        return _ASKS.split(self.text)[-1].partition(". ")[0] if _ASKS.search(self.text) else ""

    @cached_property
    def is_physical(self) -> bool:
        """Whether its variables are masses, lengths and the like, and so positive."""
        return self.is_about("physics") and not self.is_about("all reals")

    @cached_property
    def positive(self) -> frozenset[str]:
        kind = r"(?:positive|natural)(?: real)?(?: (?:numbers?|reals?|integers?|constants?|parameters?))?"
        return self._declared(
            kind, r">\s*0(?![.0-9]*[1-9])|\\in\s*[RZ]\^\+|\\in\s*N\b", ("ositive", "atural", ">", "\\in")
        )

    @cached_property
    def whole(self) -> frozenset[str]:
        kind = r"(?:(?:positive|non-?negative|odd|even) )?(?:integers?|natural numbers?)"
        return self._declared(kind, r"\\in\s*[NZ]\b", ("nteger", "atural", "\\in"))

    def _declared(self, kind: str, formula: str, triggers: tuple[str, ...]) -> frozenset[str]:
        if not any(trigger in self.text for trigger in triggers):
            return frozenset()
        text = _MARKUP.sub("", self.text)
        pattern = rf"{kind}\s+({_NAMES})|({_NAMES})\s*(?:(?:be|is|are)\s+(?:an?\s+)?{kind}|{formula})"
        lists = [match[1] or match[2] for match in re.finditer(pattern, text)]
        return frozenset(name for each in lists for name in re.findall(r"[A-Za-z]+(?:_\w+)?", each))

    @cached_property
    def formulas(self) -> list[str]:
        marked = ["".join(groups) for groups in _FORMULA.findall(self.text)]
        found = list(dict.fromkeys(formula.strip() for formula in marked or _BARE_FORMULA.findall(self.text)))
        return (
            found
            if len(found) <= 2 * _FORMULAS_AT_EACH_END
            else found[:_FORMULAS_AT_EACH_END] + found[-_FORMULAS_AT_EACH_END:]
        )

    @cached_property
    def objects(self) -> list[Node]:
        """Its formulas, as far as they can be read."""
        found = []
        for formula in self.formulas:
            with contextlib.suppress(Unreadable, TooDeep):
                found.append(read(formula[:400].rstrip("=? ")))
        return found

    def names(self, letter: str, in_formulas: bool = False) -> bool:
        """Whether it uses the letter as a variable."""
        pattern = rf"(?<![A-Za-z]){re.escape(letter)}(?![A-Za-z])"
        if in_formulas:  # and not as the unit after a number
            unit = rf"[0-9](?:\s|\\[,; ]|\$)*(?:\\[a-z]+\s*\{{\s*)?[A-Za-z/]*{re.escape(letter)}"
            return re.search(pattern, re.sub(unit, "", self.text)) is not None and letter not in "aA"
        if (
            len(letter) == 1
            and "$" in self.text
            and any(letter in _WORDS_IN_FORMULAS.sub("", each) for each in self.formulas)
        ):
            return True
        if letter in ("a", "A", "I") or len(letter) > 1:  # also words
            return any(re.search(pattern, formula) for formula in self.formulas)
        return re.search(pattern, self.text) is not None

    def spells(self, name: str) -> bool:
        """Whether it uses the name, subscript and all."""
        plain = name.rpartition(":")[2]
        return plain in self.text.replace("{", "") if "_" in plain else self.names(plain)

    def has_number(self, digits: str) -> bool:
        return digits.isdecimal() and re.search(rf"(?<![0-9]){digits}(?![0-9])", self.text) is not None

    def order_of(self, names: list[str]) -> list[str] | None:
        """The names in the order of the question's `(x, y)`, if it has such a tuple."""
        for match in re.finditer(r"\(([^()]{3,60})\)", self.text):
            listed = [re.sub(r"\\(?:right|[,; ])|[\s\\{}]", "", part) for part in match[1].split(",")]
            if sorted(listed) == sorted(names):
                return listed
        return None

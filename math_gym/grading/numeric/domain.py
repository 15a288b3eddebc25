"""What a pair of expressions shows about its variables, and the seeded points at which to probe it."""

import zlib

from flint import acb, fmpq

from math_gym.grading._question import Question
from math_gym.grading.numeric.arithmetic import Arithmetic
from math_gym.grading.numeric.evaluation import Evaluator, Value
from math_gym.grading.numeric.matrices import Grid, column
from math_gym.grading.numeric.operators import QUATERNIONS, operator_names
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, is_operation
from math_gym.grading.syntax.vocabulary import TRIGONOMETRIC

_COORDINATES = frozenset("xyz")
_CONTINUOUS = frozenset({"x", "y", "z", "t", "theta"})
_COUNTERS = frozenset("nmkjN")
_OF_MATRICES = {"dot", "cross", "det", "trace", "transpose", "diag"}
_ANALYTIC = TRIGONOMETRIC | _OF_MATRICES | {"+", "*", "/", "neg", "exp", "erf", "erfc"}
_COUNTING = ("!", "!!", "binom", "gcd", "lcm")
_STEPS = ("floor", "ceil", "mod")
_IDENTITIES = frozenset({"I", "I_n", "vec:I", "hat:I"})
_BASES = {f"hat:{name}": axis for axis, names in enumerate(("xi", "yj", "zk")) for name in names}
_BASES |= {f"vec:{name}": axis for axis, name in enumerate("ijk")}

# For each point, the range of a magnitude (or None for one drawn by name) and the sign (or 0 for one drawn by name).
_RANGES = ((0.1, 0.9), (1.1, 2.9), (3.2, 9.0), (0.005, 0.09), (11.0, 60.0))
_PLAN = ((0, 1), (1, 1), (None, 1), (0, -1), (1, -1), (2, 1), (None, 0), (2, -1), (None, 1), (None, 0), (4, 1), (4, -1))
PLANNED_POINTS = len(_PLAN)


class Domain:
    def __init__(self, sides: tuple[Node, Node], question: Question) -> None:
        self.symbols = sides[0].symbols | sides[1].symbols
        self.is_analytic = True
        """Whether two agreeing points settle it: no branches, corners or whole-number variables."""
        self.steps: list[Node] = []
        """The roundings, remainders and the like, which may change only at large values."""
        self.has_opaque = False
        self.mentions_i = False
        self.corners: list[Node] = []
        """Expressions at whose zeros the formula may change."""
        self.indices: frozenset[str] = frozenset()
        self._whole: set[str] = set()
        self._signed: set[str] = set()
        self._complex: set[str] = set()
        self._has_vectors = False
        self._dimension = 3
        self._matrices: set[str] = set()
        self._question = question
        has_root = self._survey(sides[0])
        whole_in_reference = self._whole | _COUNTERS
        self.share_roots = self._survey(sides[1]) and has_root
        """Whether both take a root or a logarithm of a variable."""
        self._whole &= whole_in_reference  # an answer can't choose to be probed at whole numbers alone
        self._is_quaternion = bool(self.symbols & {"j", "k"}) and question.is_about("quaternions")
        self.indices |= {"#n"}
        if self.symbols:
            self._whole |= self.symbols & (question.whole | {"#n"})
            self.is_analytic &= not self._whole
            if len(self.symbols) > 1 or question.text:
                self._matrices |= operator_names(*sides, question)
            if self._matrices:
                self._matrices |= self.symbols & _IDENTITIES
                self._whole |= self.symbols & _COUNTERS - self._matrices
        if self.mentions_i or "#z" in self.symbols:
            self._complex |= self._signed & {"z", "w", "#z"}
        self.is_complex = bool(self._complex)
        self.has_operators = bool(self._matrices) or self._is_quaternion

    def is_positive(self, name: str) -> bool:
        """A factor may move in or out of a root or a logarithm, unless it is a coordinate or under `|…|`."""
        if self.is_declared_positive(name):
            return True
        is_signed = name in self._signed or name in _COORDINATES
        return self.share_roots and not is_signed and not self._question.is_about("all reals")

    def is_declared_positive(self, name: str) -> bool:
        return name.removeprefix("Delta:") in self._question.positive or (
            self._question.is_physical and name not in self._signed
        )

    def is_whole(self, name: str) -> bool:
        return name in self._whole

    def evaluator(self, numbers: Arithmetic, number: int) -> Evaluator:
        evaluator = Evaluator(numbers, _Point(self, number, numbers.seed), self.indices)
        evaluator.has_operators = self.has_operators
        if self._is_quaternion:
            evaluator.bound = {**QUATERNIONS}
        return evaluator

    def is_on_whole_numbers(self, number: int) -> bool:
        """Whether some variable is whole at this point, so that a formula may have an isolated gap there."""
        return bool(self._whole) or (bool(self.steps) and number % 4 == 1)

    def value(self, name: str, number: int, seed: int) -> Value:
        key = f"{seed} {name}"
        if name in self._matrices:
            if name in _IDENTITIES:
                return Grid([[fmpq(i == j) for j in range(3)] for i in range(3)])
            return Grid([[_real(f"{key}{i}{j}", number + 12, False) for j in range(3)] for i in range(3)])
        if self._has_vectors and name.startswith(("vec:", "hat:")):
            if name in _BASES:
                return column([fmpq(axis == _BASES[name]) for axis in range(self._dimension)])
            return column([_real(f"{key}{axis}", number + 12, False) for axis in range(self._dimension)])
        if name in self._whole:
            return _whole(name, key, number, len(self._whole) == 1)
        value = _real(key, number, self.is_positive(name))
        if name in self._complex:
            return acb(value, _real(f"{key} imaginary", number, False))
        if self.steps and number % 4 == 1:  # at a jump
            return fmpq(value.ceil())
        return value

    def _survey(self, side: Node) -> bool:
        """Note what the side needs. Returns whether it has a root or a logarithm of a variable."""
        has_root = False
        for node in side.walk():
            kind, tag = type(node), node.tag
            if kind is nodes.Symbol:
                self.mentions_i |= tag == "i"
            elif kind is nodes.Operation:
                if tag not in _ANALYTIC and node.symbols:
                    has_root |= self._survey_operation(node)
                elif tag in ("dot", "cross"):
                    self._has_vectors = True
                elif tag in ("transpose", "det", "trace"):
                    self._matrices |= {name for name in node.symbols if _is_capital(name)}
            elif kind is nodes.Iterated and tag != "integral":
                counters = node.args[1].symbols | node.args[2].symbols
                self._whole |= counters
                self.indices |= counters
                self.is_analytic &= node.args[2] != nodes.INFINITY
            elif kind is nodes.Piecewise:
                self._survey_cases(node)
            elif kind is nodes.Bracketed and not self.symbols.isdisjoint(_BASES):
                self._has_vectors = True
                self._dimension = max(len(node.args), 2)
            elif kind is nodes.Opaque:
                self.has_opaque = True
        return has_root

    def _survey_operation(self, node: Node) -> bool:
        tag, first = node.tag, node.args[0]
        if tag == "^" and len(node.args) == 2:
            exponent = node.args[1].args[0] if is_operation(node.args[1], "neg") else node.args[1]
            if nodes.is_whole(exponent):
                return False
            if is_operation(first, "neg"):
                self._whole |= exponent.symbols - _CONTINUOUS
            if not first.symbols:
                self.is_analytic &= not is_operation(first, "neg")
                return False
        self.is_analytic = False
        if tag in ("^", "sqrt", "cbrt", "ln", "log", "lg", "log2", "log10"):
            if len(self.symbols) <= 2:
                self.corners.append(first)
            return True
        if tag in (*_STEPS, "gcd", "lcm"):
            self.steps.append(node)
        if tag in _COUNTING:
            self._whole |= node.symbols - _CONTINUOUS
        elif tag in _STEPS:
            self._whole |= node.symbols & _COUNTERS
        elif tag in ("abs", "sign"):
            self._signed |= node.symbols
            self._has_vectors |= any(name.startswith("vec:") for name in node.symbols)
            self.corners.append(first)
        elif tag in ("max", "min"):
            self._signed |= node.symbols
            self.corners += [nodes.difference(first, other) for other in node.args[1:]]
        elif tag in ("re", "im", "conj", "arg"):
            self._complex |= node.symbols & {"z", "w", "#z"}
            self.mentions_i = True
        return False

    def _survey_cases(self, node: Node) -> None:
        self.is_analytic = False
        for condition in node.args[1::2]:
            for relation in condition.walk():
                if type(relation) is not nodes.Relation:
                    continue
                self._signed |= relation.symbols & _CONTINUOUS
                if relation.tag in "≡≢∈∉":
                    self._whole |= relation.symbols
                    self.steps.append(relation)
                else:
                    self._whole |= relation.symbols & _COUNTERS
                    sides = sorted(relation.args, key=lambda side: not side.symbols)  # `5 ≤ t` and `t < 5` are one
                    self.corners.append(nodes.difference(*sides))


def _is_capital(name: str) -> bool:
    return len(letter := nodes.Symbol(name).letter) == 1 and letter.isupper()


class _Point(dict[str, Value]):
    def __init__(self, domain: Domain, number: int, seed: int) -> None:
        self._domain = domain
        self._seed = seed
        self._number = number

    def __missing__(self, name: str) -> Value:
        value = self[name] = self._domain.value(name, self._number, self._seed)
        return value


def draw(name: str, number: int) -> int:
    # Twice, since a checksum alone is linear, and would tie similar names together.
    first = zlib.crc32(f"{number} {name}".encode("utf-8", "surrogatepass"))
    return zlib.crc32(str(first * first).encode())


def _real(name: str, number: int, is_positive: bool) -> fmpq:
    bits = draw(name, number)
    scale, sign = _PLAN[number] if number < len(_PLAN) else (None, number % 2)
    low, high = _RANGES[(bits >> 4) % (3 if number < len(_PLAN) else 5) if scale is None else scale]
    bottom = 1_000_003 + 2 * (bits % 499_979)  # with a fixed denominator, an answer could tell a probe from a root
    magnitude = int(low * bottom) + (bits * bits >> 20) % int((high - low) * bottom)
    return fmpq(magnitude * (1 if is_positive else sign or (1, -1)[bits & 1]), bottom)


def _whole(name: str, key: str, number: int, is_alone: bool) -> fmpq:
    bits = draw(key, number) >> 4
    if is_alone:  # every small case, and then any
        return fmpq((7, 2, 1, 3, 4, 5, 6, 8, 9, 10)[number] if number < 10 else 11 + bits % 50)
    is_large = name in ("n", "N", "d") and number % 2 == 0
    return fmpq(9 + bits % 14 if is_large else 1 + bits % 8)

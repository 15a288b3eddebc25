"""Minerva's problems from MIT OpenCourseWare."""

import re

from math_gym.actions import last_boxed
from math_gym.data import Row
from math_gym.episode.resources import Resources
from math_gym.task import Task, Verdict

from ._pinned import PinnedSet, in_qwen

_EXACT_COURSES = ("Differential Equations", "Principles of Microeconomics")
_STATES_PRECISION = re.compile(r"decimal place|significant fig|\b[Rr]ound\b|nearest (?:integer|power)|as an integer")
_LOGARITHMIC = re.compile(r"\bmagnitudes?\b(?! of)")
_NUMBER = re.compile(r"(?<![\d.])(\d*\.\d+|\d+)(?:e([-+]?\d+)|\s*\\times\s*10\^\{?([-+]?\d+)\}?)?")
_ONE_DIGIT = re.compile(r"([1-9])e-?\d+")
_ACRONYMS = re.compile(r"[A-Z]{2,}=[A-Z]{2,}")
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]+(?![A-Za-z])")
_SHARE = 0.01
"""The last digits depend on the constants that the solver looked up."""

_ERRATA = {
    # Written as code, or with braces for brackets.
    "5": r"\arcsin(10/13)",
    "35": r"\arcsin(1.3 \sin \theta_w)",
    "71": r"\frac{1}{2a}(e^{at} - e^{-at})",
    "72": r"x_{0} \cos (\omega t) + \dot{x}_{0} \sin (\omega t) / \omega",
    "95": r"\frac{1}{2}(e^{at} + e^{-at})",
    # Nothing says that c is a free constant.
    "63": r"C x^{-2} - \frac{\cos (2 x)}{2 x^{2}}",
    "80": "x / 2 - 1 / 4 + C e^{-2 x}",
    "96": r"\frac{e^{t}}{3} + C e^{-2 t}",
    # The box lacks the power of ten.
    "155": "4.4677e14",
    "162": "1.22e-18",
    "165": "8.22e-19",
}
_ALSO_RIGHT = {
    "62": (r"\frac{dy}{dt} + r y - r x = 0",),
    "89": (r"\frac{dx}{dt} + \frac{r}{V} x - r c = 0",),
    "110": (r"\tau \ln 9",),
    "122": ("1 - 3e^{-2t} + 2e^{-5t}",),
    "126": (r"t + \frac{1}{2} \sin 2t",),
    "245": (r"\text{MR} = \text{SRMC}", r"\text{SRMC} = \text{MR}"),
    "250": (r"\text{SRAC} = \text{LRAC}", r"\text{LRAC} = \text{SRAC}"),
    "251": (r"\text{SRMC} = \text{LRMC}", r"\text{LRMC} = \text{SRMC}"),
}


class Minerva(PinnedSet):
    """272 problems from MIT's undergraduate science courses, also known as OCWCourses. Most answers are rounded."""

    source = in_qwen("minerva_math", "0e656b430d3a0a1dab6aa853f453ba3805e28e2cabe4fc72486a897cc09d8ba2")
    columns = ("idx", "problem", "solution", "type")
    fingerprint = "7ffa19eec05c7120"
    errata = _ERRATA
    also_right = _ALSO_RIGHT

    def _task(self, position: int, row: Row) -> Task:
        reference = (last_boxed(str(row["solution"])) or "").strip()
        return Task(str(row["idx"]), str(row["problem"]), reference, {"type": str(row["type"]).partition(" (")[0]})

    def _tolerance(self, task: Task) -> float | None:
        if task.metadata["type"] in _EXACT_COURSES:
            return 0
        if _STATES_PRECISION.search(task.problem) or _LOGARITHMIC.search(task.problem):
            if digit := _ONE_DIGIT.fullmatch(task.reference or ""):
                # Half a unit, but 6e-4 is not 1e-3 to one figure.
                return _SHARE if digit[1] == "1" else 0.5 / int(digit[1])
            return None  # a decimal takes what rounds to it, and no more
        return min([_SHARE, *(gap / 2 for gap in _gaps_to_givens(task) if 0 < gap <= _SHARE)])

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        verdict = super().grade(task, submission, resources)
        if verdict.reward and _lacks_an_acronym(task.reference or "", submission):
            return Verdict.incorrect("It does not have the reference's acronyms.")
        return verdict


def _lacks_an_acronym(reference: str, answer: str) -> bool:
    """The checker reads an acronym as a product, whose letters may be moved or cancelled."""
    if not _ACRONYMS.fullmatch(reference):
        return False
    joined = re.sub(r"(?<=[A-Z]) (?=[A-Z])", "", answer)
    return not set(reference.split("=")) <= set(_CAPITALS.findall(joined))


def _gaps_to_givens(task: Task) -> list[float]:
    """How far each number in the problem is from a reference that is a lone number, as a share of it."""
    lone = _NUMBER.fullmatch((task.reference or "").lstrip("+-"))
    if lone is None or not (expected := _value(lone)):
        return []
    return [abs(_value(given) / expected - 1) for given in _NUMBER.finditer(task.problem)]


def _value(number: re.Match[str]) -> float:
    return float(f"{number[1]}e{number[2] or number[3] or 0}")

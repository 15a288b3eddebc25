"""OlympiadBench."""

import re
from collections.abc import Mapping

from math_gym.data import Row
from math_gym.episode.resources import Resources
from math_gym.task import Task, Verdict

from ._pinned import PinnedSet, in_qwen

# The file marks all solutions of an equation, and one value for each of several unknowns, with the same flag.
_IN_ORDER = {
    "2317": "b c",
    "2349": "m n",
    "2356": "w d a b",
    "2369": "",
    "2382": "T(10) T(11) T(12)",
    "2420": "a h k",
    "2445": "x y",
    "2467": "a b",
    "2472": "x y z",
    "2509": "a b c",
    "2532": "a b",
    "2536": "p q",
    "2575": "x y z",
    "2679": "d(6) d(16) d(72)",
    "2702": "",
}
_IN_ANY_ORDER = {"2012": ("2500", "7500"), "2268": ("1", "5"), "2753": ("1", "2"), "2754": ("1", "3")}
"""A least and a greatest value, which their sizes tell apart. The file does not keep to the order of the question."""
_EXTREMES = ("min|least|smallest|lowest", "max|greatest|largest|highest")
_LABELS = {task_id: dict(zip(_EXTREMES, values, strict=True)) for task_id, values in _IN_ANY_ORDER.items()} | {
    "2277": {r"rayna|\br\b": "7", r"qing|\bq\b": "14", r"paolo|\bp\b": "18"},
    "2490": {r"\b18\b|_18": "6764", r"\b19\b|_19": "10945"},
}
"""The value that belongs to each label, where an answer needs no labels and the checker passes over them."""
_THOUSANDS = re.compile(r"(?<=\d)(?:\{,\}|,\\!|\\,|,)(?=\d{3}\b)")
_UNITS = {
    "min": r" \text{ minutes}",
    "minute": r" \text{ minutes}",
    "minutes": r" \text{ minutes}",
    "km": r" \text{ km}",
    "km/h": r" \text{ km/h}",
    "$cm^2$": r" \text{ cm}^2",
}
_ERRATA = {
    "1760": r"(90^\circ, 90^\circ)",
    "1965": r"f(x) = a x + b, \mho(a) = 0",
    "2045": "(0, 4]",
    "2498": r"y = \frac{1}{2} \sqrt{x}",
}
_ALSO_RIGHT = {
    "1760": (r"\angle B E A_{1} = 90^\circ, \angle A E B_{1} = 90^\circ",),
    "2235": ("(10, 11, 12, 13, 14), (-2, -1, 0, 1, 2)", r"\{10, 11, 12, 13, 14\}, \{-2, -1, 0, 1, 2\}"),
}


class OlympiadBench(PinnedSet):
    """The 675 open-ended mathematics problems of OlympiadBench that are in English and have no figure."""

    source = in_qwen("olympiadbench", "bb8c1e38a16ea9eacb77530315a674d883f267fbff79183effc53681b4fcc416")
    columns = ("id", "question", "final_answer", "subfield")
    fingerprint = "13f1ba5b06f76366"
    errata = _ERRATA
    also_right = _ALSO_RIGHT

    def _task(self, position: int, row: Row) -> Task:
        task_id, answers = str(row["id"]), row["final_answer"]
        if not isinstance(answers, list) or len(answers) != 1:
            raise ValueError("its final_answer is not a list of one answer")
        reference = str(answers[0]).replace("$", "").strip().removesuffix(".")
        if task_id in _IN_ORDER:
            reference = _in_order(reference, _IN_ORDER[task_id])
        elif task_id in _IN_ANY_ORDER:
            reference = rf"\{{{reference}\}}"
        elif unit := _UNITS.get(row.get("unit") or ""):
            reference += unit
        metadata = {
            "type": row["subfield"],
            "answer_type": row.get("answer_type"),
            "is_rounded": bool(row.get("error")),
        }
        return Task(task_id, str(row["question"]), reference, metadata)

    def _tolerance(self, task: Task) -> float | None:
        # The file's own `error` is a whole unit in the last place, and would pay a wrong last digit.
        return None if task.metadata["is_rounded"] else 0

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        verdict = super().grade(task, submission, resources)
        if verdict.reward and task.id in _LABELS:
            return _mislabelled(submission, _LABELS[task.id]) or verdict
        return verdict


def _mislabelled(answer: str, labels: Mapping[str, str]) -> Verdict | None:
    """Labels and values pair off in turn. If they differ in number, a label has the next value, or else the last."""
    text = _THOUSANDS.sub("", answer).lower()
    meant = sorted((found.start(), value) for label, value in labels.items() for found in re.finditer(label, text))
    given = [(found.start(), found[0]) for found in re.finditer(r"\d+", text) if found[0] in labels.values()]
    if meant and not given:
        return Verdict.undecided("The rules can't tell which value has which label.")
    if len(given) != len(meant):
        given = [next((each for each in given if each[0] > start), given[-1]) for start, _ in meant]
    is_right = [value for _, value in meant] == [value for _, value in given]
    return None if is_right else Verdict.incorrect("It gives a value to the wrong label.")


def _in_order(values: str, names: str) -> str:
    """With its name, a value may be given anywhere in the answer."""
    if not names:
        return f"({values})"
    return ", ".join(f"{name} = {value.strip()}" for name, value in zip(names.split(), values.split(","), strict=True))

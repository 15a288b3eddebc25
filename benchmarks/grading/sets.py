"""The labelled pairs that checkers are measured on."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
DATA = Path(os.environ.get("MATH_GYM_TEST_DATA", ROOT.parent / "shared" / "data"))
MAIN_SETS = ("public, unflagged", "answer_pairs", "reported_answers")


@dataclass(frozen=True)
class Pair:
    id: str
    reference: str
    answer: str
    question: str = ""
    equivalent: bool = False


def read_jsonl(path: Path) -> list[dict]:
    if not path.exists():
        sys.exit(f"{path} is missing. MATH_GYM_TEST_DATA names the folder of third-party data.")
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def labelled_sets() -> dict[str, list[Pair]]:
    """By name, in the order of the tables. Some sets are parts or unions of others."""
    public = read_jsonl(DATA / "pairs" / "public_pairs.jsonl")
    sets = {}
    for name, rows in (("unflagged", [row for row in public if not row["flag"]]), ("all", public)):
        sets[f"public, {name}"] = [_pair(row) for row in rows]
        for source in dict.fromkeys(row["source"] for row in rows):
            sets[f"- {source}, {name}"] = [_pair(row) for row in rows if row["source"] == source]
    for path in [CASES / "reported_answers.jsonl", *sorted(CASES.glob("*_pairs.jsonl"))]:
        sets[path.stem] = [_pair(row) for row in read_jsonl(path)]
    key = [row["answer"] for row in read_jsonl(DATA / "aime_key.jsonl")]
    forms = {"bare": "{}", "zero-padded": "{:03}", "boxed": "\\boxed{{{}}}"}
    integers = {f"- {name}": _integer_pairs(key, name, form) for name, form in forms.items()}
    sets["integers"] = [pair for pairs in integers.values() for pair in pairs]
    return sets | integers | {f"**{' + '.join(MAIN_SETS)}**": [pair for name in MAIN_SETS for pair in sets[name]]}


def costly_pairs() -> list[Pair]:
    return [_pair(row) for path in sorted(CASES.glob("*costly_answers.jsonl")) for row in read_jsonl(path)]


def _integer_pairs(key: list[int], name: str, form: str) -> list[Pair]:
    return [
        Pair(f"integer-{index}-{name}-{given}", str(right), form.format(given), equivalent=given == right)
        for index, right in enumerate(key)
        for given in (right, (right + 1 + index) % 1000)
    ]


def _pair(row: dict) -> Pair:
    texts = (_expand(row[key]) for key in ("gold", "answer"))
    return Pair(row["id"], *texts, row.get("question") or "", row.get("equivalent", False))


def _expand(text: str | dict) -> str:
    if isinstance(text, str):
        return text
    prefix, unit, count, suffix = text["repeat"]
    return prefix + unit * count + suffix

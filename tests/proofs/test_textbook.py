"""Each convenience of the language has a worked proof in textbook.txt."""

import re
from pathlib import Path

import pytest

from math_gym import check_proof
from math_gym.proofs import GUIDE
from support import ROOT


def worked_proofs():
    blocks = Path(__file__).with_name("textbook.txt").read_text(encoding="utf-8").split("=== ")[1:]
    return {title: rest.split("\n---\n") for title, _, rest in (block.partition("\n") for block in blocks)}


@pytest.mark.parametrize("title", worked_proofs())
def test_a_textbook_proof_is_accepted(title):
    statement, proof = worked_proofs()[title]
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.reward == 1, verdict.reason


MANUAL = (ROOT / "docs/proofs.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"^```proof\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE))
def test_an_example_in_the_manual_is_accepted(example):
    statement, proof = example.split("\n\n")
    assert check_proof(statement=statement, proof=proof).reward == 1


@pytest.mark.parametrize(
    ("call", "meaning"), re.findall(r"^\| `(\w+\(.*?)` \| `([^`]*)` \|.*\|$", MANUAL, re.MULTILINE)
)
def test_a_theorem_stands_for_what_the_manual_says(call, meaning):
    verdict = check_proof(statement=f"given x, y, z, u, v, w > 0\nprove {meaning} >= 0", proof=f"qed by {call}")
    assert verdict.reward == 1, verdict.reason


@pytest.mark.parametrize(
    ("call", "meaning"),
    re.findall(r"(\w+\([^=\n]*?\)) = (.*?)(?:, for|, negated|;|$)", GUIDE.partition("Theorems")[2], re.MULTILINE),
)
def test_a_theorem_stands_for_what_the_guide_says(call, meaning):
    exponents = {"p": "3", "q": "2", "r": "2"} if not call.startswith("holder") else {}
    call, meaning = (
        re.sub(r"\b[pqr]\b", lambda name: exponents.get(name[0], name[0]), text) for text in (call, meaning)
    )
    statement = f"given x, y, z, u, v, p, q > 0\ngiven x > y\ngiven u > v\nprove {meaning} >= 0"
    verdict = check_proof(statement=statement, proof=f"qed by {call}")
    assert verdict.reward == 1, verdict.reason


def test_the_example_in_the_guide_is_accepted():
    _, statement, _, proof, *_ = GUIDE.split("\n\n")
    assert check_proof(statement=statement, proof=proof).reward == 1

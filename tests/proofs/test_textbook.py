"""Each convenience of the language has a worked proof in textbook.txt."""

from pathlib import Path

import pytest

from math_gym import check_proof


def worked_proofs():
    blocks = Path(__file__).with_name("textbook.txt").read_text(encoding="utf-8").split("=== ")[1:]
    return {title: rest.split("\n---\n") for title, _, rest in (block.partition("\n") for block in blocks)}


@pytest.mark.parametrize("title", worked_proofs())
def test_a_textbook_proof_is_accepted(title):
    statement, proof = worked_proofs()[title]
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.reward == 1, verdict.reason

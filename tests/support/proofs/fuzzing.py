"""Mutate valid proofs, and audit each one that the checker accepts. A seed gives the same proofs in any range."""

import re
import traceback
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random
from unittest.mock import patch

from math_gym import check_proof
from math_gym.proofs import _check
from support import ROOT, cases

from .generating import FAMILIES
from .mutating import mutated
from .oracle import Statement, Unreadable, audit

MUTANTS = 20
"""How many proofs a seed gives."""


def outcome(statement, proof, *, explained=False):
    """The status and the reason. Wording a refusal costs as much as checking, so by default it is left out."""
    explain = _check.explain if explained else lambda refusal, _: refusal.message
    try:
        with patch.object(_check, "explain", explain):
            verdict = check_proof(statement=statement, proof=proof)
    except ValueError as error:
        if not str(error).startswith("The statement can't"):
            raise
        return "unusable", str(error)
    return verdict.status.value, verdict.reason


@cache
def written_proofs():
    """The valid cases and the textbook's proofs, with a line for each variable's sign."""
    blocks = (ROOT / "tests/proofs/textbook.txt").read_text(encoding="utf-8").split("=== ")[1:]
    pairs = [block.partition("\n")[2].strip().split("\n---\n") for block in blocks]
    pairs += [(row["statement"], row["proof"]) for row in cases("proofs") if row["valid"] and len(row["proof"]) < 1000]

    def apart(found):
        return "".join(f"given {name} {found[2]}\n" for name in found[1].split(", "))

    readable = []
    for statement, proof in pairs:
        with suppress(Unreadable, ValueError):
            Statement(statement, "0")
            readable.append((re.sub(r"given (\w+(?:, \w+)+) (.*)\n", apart, statement), proof))
    return readable


class Fuzzer:
    """Keeps counts, and each fault as its description, seed, statement and proof."""

    def __init__(self, tries=150):
        self._tries = tries
        self.counts, self.refusals, self.faults = Counter(), Counter(), []

    def run(self, seed, family=None):
        random = Random(seed)
        family = family or (random.choice(FAMILIES) if seed % 4 else lambda _: random.choice(written_proofs()))
        while not self._is_a_start(seed, *(pair := family(random))):
            self.counts["drafts that were passed over"] += 1
        valid = [pair]
        for _ in range(MUTANTS):
            pair = mutated(random, *random.choice([valid[0], random.choice(valid)]))
            status, reason = self._check(seed, *pair, explained=(explained := random.random() < 0.05))
            self.counts.update(["mutants", status])
            if status == "correct":
                self.counts.update(self._audit(seed, *pair))
                valid.append(pair)
            elif status == "incorrect" and not explained:
                self.refusals[" ".join(re.sub(r"^Line \d+: |\{\} ", "", reason).lower().split()[:5]).rstrip(",")] += 1

    def _is_a_start(self, seed, statement, proof):
        """A few with an empty domain are kept, since those strain the checker's arithmetic."""
        is_valid = self._check(seed, statement, proof)[0] == "correct"
        return is_valid and ("points" in self._audit(seed, statement, proof) or seed % 10 == 1)

    def _check(self, seed, statement, proof, explained=False):
        try:
            return outcome(statement, proof, explained=explained)
        except Exception:  # noqa: BLE001
            self.faults.append((traceback.format_exc(limit=-3), seed, statement, proof))
            return "crashed", ""

    def _audit(self, seed, statement, proof):
        try:
            fault, points = audit(statement, proof, self._tries)
        except Unreadable:
            return {"correct, but the oracle can't read it": 1}
        if fault:
            self.faults.append((fault, seed, statement, proof))
        if not points:
            return {"correct, but no point of its domain was found": 1}
        return {"correct, and checked at points": 1, "points": points, "answers checked": int("answer" in proof)}

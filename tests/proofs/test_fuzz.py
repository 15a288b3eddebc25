"""No point refutes a proof that is accepted, however it was mutated. benchmarks/proofs/fuzz.py is the long run."""

import pytest

from support.proofs import generating
from support.proofs.fuzzing import Fuzzer
from support.proofs.guards import guards


def test_no_mutant_of_a_valid_proof_is_unsound_or_crashes():
    fuzzer = Fuzzer()
    for seed, family in enumerate([*generating.FAMILIES, *[None] * 13]):
        fuzzer.run(seed, family)
    assert fuzzer.faults == []
    assert fuzzer.counts["correct, and checked at points"] > 100
    assert len(fuzzer.refusals) > 10


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("Prover._check: context.admit(by)", generating.cancelling),
        ("Prover._check: context.require_signs(claim.left", generating.powers),
        ("Prover._require_kept: context.require_signs", generating.carrying),
        ("Prover.assume_scale: scaled.require_equal", generating.scale),
        ("Bound.require_sharp: require(order", generating.bound),
        ("Relation.require_sharp: require", generating.comparison),
    ],
)
def test_the_fuzzer_finds_a_side_condition_that_is_switched_off(name, family):
    (guard,) = (guard for guard in guards() if guard.name.startswith(name))
    fuzzer = Fuzzer()
    with guard.switched_off():
        for seed in range(100):
            fuzzer.run(seed, family)
            if any(not fault.startswith("Traceback") for fault, *_ in fuzzer.faults):
                return
    pytest.fail("No false statement or wrong answer was found.")

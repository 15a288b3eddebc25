"""Switch off each side condition of the proof checker in turn, in memory, and say which trap then fails, and how.

Exits with 1 if a guard is needed by no trap of tests/proofs/test_traps.py, and is not listed as redundant.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from support.proofs.fuzzing import Fuzzer
from support.proofs.guards import REDUNDANT, TRIALS, failures, guards

GRAVEST_FIRST = ["accepts a falsehood", "accepts a broken rule", "crashes", "gives another reason"]


def fuzzer_finds(seeds):
    fuzzer = Fuzzer()
    for seed in range(seeds):
        fuzzer.run(seed)
        if fuzzer.faults:
            return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=0, help="also fuzz each changed checker with this many seeds")
    seeds, counts = parser.parse_args().seeds, Counter()
    if failed := list(failures(TRIALS)):
        sys.exit(f"These fail with every guard on: {failed}")
    for guard in guards():
        with guard.switched_off():
            found = {how: title for title, how in failures(TRIALS)}
            is_found = fuzzer_finds(seeds)
        how = min(found, key=GRAVEST_FIRST.index, default="redundant" if guard.name in REDUNDANT else "UNTESTED")
        counts.update([how, *["found by the fuzzer too"] * is_found])
        print(f"{guard.name[:100]} -> {guard.replacement}")
        print(f"    {how}: {found.get(how) or REDUNDANT.get(guard.name)}{' (and the fuzzer finds it)' * is_found}")
    print(f"{len(guards())} guards: {dict(counts)}")
    sys.exit("UNTESTED" in counts)


if __name__ == "__main__":
    main()

"""Mutate valid proofs, and look for a point that refutes any that is accepted. Exits with 1 on such a proof or a crash.

Each seed gives 20 proofs, so the default is a million. Ranges of seeds can be run apart, and their counts added.
"""

import argparse
import gc
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from support.proofs.fuzzing import Fuzzer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--stop", type=int, default=50_000, help="the seed after the last")
    parser.add_argument("--tries", type=int, default=150, help="how many points are drawn for each accepted proof")
    arguments = parser.parse_args()
    fuzzer = Fuzzer(arguments.tries)
    gc.freeze()
    for seed in range(arguments.start, arguments.stop):
        known = len(fuzzer.faults)
        fuzzer.run(seed)
        for fault, _, statement, proof in fuzzer.faults[known:]:
            print(f"=== seed {seed}: {fault}\n{statement}\n---\n{proof}", flush=True)
        if (seed + 1) % 500 == 0:
            print(f"Before seed {seed + 1}: {len(fuzzer.faults)} faults, {dict(fuzzer.counts)}", flush=True)
    for title, counts in (("Proofs", fuzzer.counts), ("Refusals that were not worded, by kind", fuzzer.refusals)):
        print(title, *(f"{count:>12,}  {name}" for name, count in counts.most_common()), sep="\n")
    print(f"{len(fuzzer.faults)} faults, in {time.process_time():.0f} s of CPU time")
    sys.exit(bool(fuzzer.faults))


if __name__ == "__main__":
    main()

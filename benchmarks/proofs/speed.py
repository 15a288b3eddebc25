"""The CPU time of checking proofs, beside sympy's for the identity alone, and of refusing costly ones under 1 GB.

Takes JSON Lines files of `statement`, `proof` and `valid`. Exits with 1 if a row gets the wrong verdict, the median is
over 5 ms, or a costly proof takes over 0.5 s.
"""

import json
import resource
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

import sympy

from math_gym import check_proof
from math_gym.proofs._scope import Fact, Scope
from math_gym.proofs._statements import read_statement
from math_gym.proofs._tokens import steps_of
from math_gym.proofs.kernel.refusals import budget

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from support.costly_proofs import COSTLY


def seconds(function, times=5):
    return min(repeat(function, timer=time.process_time, number=1, repeat=times))


def in_sympy(term):
    parts = map(in_sympy, term.parts)
    match term.kind:
        case "number":
            return sympy.Rational(int(term.data.p), int(term.data.q))
        case "variable":
            return sympy.Symbol(term.data)
        case "sum" | "product":
            return (sympy.Add if term.kind == "sum" else sympy.Mul)(*parts)
    return next(parts) ** (term.data if term.kind == "power" else sympy.Rational(1, term.data))


def sympy_seconds(row):
    """Only to see that a one-line certificate is an identity, with no reading and no signs."""
    with budget():
        problem, (step,) = read_statement(row["statement"]), steps_of(row["proof"])
        scope = Scope(problem.variables)
        scope.names |= {name: Fact(claim) for name, claim in problem.named.items()}
        difference = in_sympy(problem.question.goal.gap - scope.term(scope.parser(step).reason().expression))
    sympy.core.cache.clear_cache()
    return seconds(lambda: sympy.expand(sympy.numer(sympy.together(difference))), times=1)


def main():
    rows = [json.loads(line) for path in sys.argv[1:] for line in Path(path).read_text(encoding="utf-8").splitlines()]
    if not rows:
        sys.exit(__doc__)
    checks = [partial(check_proof, statement=row["statement"], proof=row["proof"]) for row in rows]
    wrong = sum(check().reward != row["valid"] for check, row in zip(checks, rows, strict=True))
    ours = [seconds(check) for check in checks]
    print(f"{len(rows)} rows, {wrong} wrong: median {median(ours) * 1e3:.1f} ms, slowest {max(ours) * 1e3:.0f} ms")
    pairs = [(own, sympy_seconds(row)) for own, row in zip(ours, rows, strict=True) if row["kind"] == "certificate"]
    if pairs:
        ratio, own = median(peer / own for own, peer in pairs), median(own for own, _ in pairs)
        print(f"{len(pairs)} certificates: median {own * 1e3:.1f} ms, and sympy takes {ratio:.1f} times as long")

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    costs = {name: seconds(partial(check_proof, statement=s, proof=p), times=1) for name, (s, p) in COSTLY.items()}
    slowest, peak = max(costs, key=costs.get), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{len(costs)} costly proofs: slowest {costs[slowest]:.2f} s ({slowest}); the process peaked at {peak} MB")
    sys.exit(bool(wrong or median(ours) > 0.005 or costs[slowest] > 0.5))


if __name__ == "__main__":
    main()

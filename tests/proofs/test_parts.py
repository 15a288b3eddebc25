"""The parts of the kernel, the reader and the printer, against an evaluator that shares no code with them."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import prod
from random import Random

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.proofs._printing import shown
from math_gym.proofs._scope import Scope
from math_gym.proofs._statements import read_statement
from math_gym.proofs._tokens import steps_of
from math_gym.proofs.kernel import theorems
from math_gym.proofs.kernel.curves import PARAMETER, Curve
from math_gym.proofs.kernel.prover import Prover
from math_gym.proofs.kernel.reals import constant_sign
from math_gym.proofs.kernel.refusals import Refused, TooLarge, budget
from math_gym.proofs.kernel.signs import NEGATIVE, POSITIVE, ZERO
from math_gym.proofs.kernel.terms import Term, number, substitute, subterms
from support.proofs import oracle
from support.proofs.fuzzing import outcome, written_proofs
from support.proofs.generating import expression, signs
from support.proofs.mutating import NOISE, garbled
from support.proofs.oracle import Undefined, add, function, power, sign

SEEDS = range(300)


@pytest.fixture(autouse=True)
def precision_and_work():
    with ctx.workprec(1024), budget(10**12):
        yield


def read(text):
    scope = Scope("abct")
    parser = scope.parser(steps_of(f"prove {text}")[0])
    node = parser.expression()
    parser.end()
    return scope.term(node)


def evaluated(term, point):
    parts = [evaluated(part, point) for part in term.parts]
    match term.kind:
        case "number":
            return arb(term.data)
        case "variable":
            return point[term.data]
        case "sum":
            return reduce(add, parts)
        case "product":
            return prod(parts)
    return power(parts[0], term.data if term.kind == "power" else Fraction(1, term.data))


def defined(evaluate, *arguments):
    with suppress(Undefined):
        return evaluate(*arguments)
    return None


def agree(x, y):
    return x is y is None or (x is not None and y is not None and x.overlaps(y))


def test_signs_and_values_hold_at_each_point_of_the_domain():
    seen = Counter()
    for random in map(Random, SEEDS):
        hypothesis = f"{expression(random, 1)} {random.choice(['=', '=', '>', '>=', '!='])} {expression(random, 1)}"
        statement = f"{signs(random)}given {hypothesis}\nprove {expression(random, 3)} >= {expression(random, 2)}"
        with suppress(Refused, TooLarge), budget():
            prover = Prover(read_statement(statement).question)
            context, parts = prover.context, [part for part in subterms(prover.goal.gap, set()) if part.parts]
            found = [(part, context.signs(part), context.knowledge.ring.written(context.value(part))) for part in parts]
            for point in oracle.Statement(statement).points(12):
                for part, shown_signs, value in found:
                    exact = evaluated(part, point)
                    assert sign(exact) in shown_signs, (statement, shown(part), point)
                    assert agree(defined(evaluated, value, point), exact), (statement, shown(part), point)
                    seen[shown_signs] += 1
    assert len(seen) == 7
    assert seen.total() > 5_000


def test_the_sign_of_a_constant_agrees_with_high_precision():
    seen = Counter()
    for random in map(Random, SEEDS):
        text = expression(random, 4, "")
        if (value := defined(function(text), {})) is not None:
            digits = random.choice([0, 10, 30])
            near = f"({text}) - ({(value * 10**digits).mid().floor().unique_fmpz() + random.randrange(2)})/10^{digits}"
            for each in (text, near):
                with suppress(TooLarge), budget():
                    exact = sign(function(each)({}))
                    assert constant_sign(read(each)) == {exact}, each
                    seen[exact] += 1
    assert min(seen[exact] for exact in (-1, 0, 1)) > 20


@pytest.mark.parametrize(
    "zero",
    [
        "sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3)",
        "sqrt(3 - 2*sqrt(2)) - sqrt(2) + 1",
        "cbrt(2 + sqrt(5)) + cbrt(2 - sqrt(5)) - 1",
        "cbrt(20 + 14*sqrt(2)) + cbrt(20 - 14*sqrt(2)) - 4",
        "1/(sqrt(3) - sqrt(2)) - sqrt(3) - sqrt(2)",
        "root(17 + 12*sqrt(2), 4) - 1 - sqrt(2)",
        "cbrt(9)*cbrt(cbrt(2) - 1) - 1 + cbrt(2) - cbrt(2)^2",
        "sqrt(sqrt(2)*sqrt(3) - sqrt(6))",
    ],
)
def test_a_nested_radical_that_is_zero_is_told_from_one_that_is_nearly_so(zero):
    assert sign(function(zero)({})) == 0
    found = [constant_sign(read(zero + more)) for more in ("", " + 1/10^200", " - 1/10^200")]
    assert found == [ZERO, POSITIVE, NEGATIVE]


def instance_of(name, random):
    """Any numbers and arguments of the right shape, whether or not they meet the theorem's conditions."""
    length, rows = random.randint(1, 3), random.randint(2, 3)
    exponents = [fmpq(random.randint(-3, 6), random.randint(1, 3)) for _ in range(3)]
    numbers, count = {
        "amgm": (exponents[:length], length),
        "holder": ([rows], rows * length),
        "minkowski": ([rows], rows * length),
        "jensen": (exponents[:1], 2 * length),
        "powermean": (exponents[:2], 2 * length),
        "rearrange": (random.choices(range(length), k=length), 2 * length),
        "schur": (exponents[:1], 3),
    }[name]
    pool = [value for value in oracle.VALUES if value >= 0 or random.random() < 0.2]
    return Term("theorem", (name, tuple(numbers)), tuple(map(number, random.choices(pool, k=count))))


@pytest.mark.parametrize("name", theorems._THEOREMS)
def test_a_theorem_is_not_negative_where_its_conditions_hold(name):
    seen = Counter()
    for random in map(Random, SEEDS):
        with suppress(Refused, TooLarge, Undefined):
            gap, conditions = theorems.instance(instance_of(name, random))
            if all(sign(evaluated(claim.gap, {})) in claim.signs for claim in conditions):
                seen[sign(evaluated(gap, {}))] += 1
    assert set(seen) == {0, 1}


def test_the_sign_on_a_curve_is_the_sign_at_a_tiny_parameter():
    places = ["t", "-t", "t^2", "1/t", "1 + t", "1 - t", "sqrt(t)", "sqrt(1 + t)", "1/(1 - t)", "cbrt(t - 1)", "0", "1"]
    seen = Counter()
    with ctx.workprec(16384):
        tiny = {"t": function(oracle.TINY)({})}
        for random in map(Random, SEEDS):
            text, curve = expression(random, 3), dict(zip("abc", random.choices(places, k=3), strict=True))
            exact = defined(function(text), {name: function(place)(tiny) for name, place in curve.items()})
            coordinates = {name: substitute(read(place), {"t": PARAMETER}) for name, place in curve.items()}
            with suppress(Refused, TooLarge), budget():
                found = Curve(coordinates).signs(read(text))
                assert exact is not None and found == {sign(exact)}, (text, curve)
                seen[sign(exact)] += 1
    assert len(seen) == 3
    assert seen.total() > len(SEEDS) / 2


def test_reading_a_text_and_reading_its_printed_form_keep_its_value():
    for random in map(Random, SEEDS):
        text = expression(random, 3)
        if random.random() < 0.5:  # leaves precedence to decide
            x, y, z = (expression(random, 1) for _ in range(3))
            text = random.choice(["", "-"]) + random.choice(["+", "-", "*", "/", "^2/", "*-", "^-2*"]).join([x, y, z])
        term = read(text)
        again = read(shown(term))
        for _ in range(4):
            point = {name: arb(random.choice(oracle.VALUES)) for name in "abc"}
            exact = defined(function(text), point)
            assert agree(defined(evaluated, term, point), exact), (text, point)
            assert agree(defined(evaluated, again, point), exact), (text, shown(term), point)


@settings(max_examples=100)
@given(
    st.text() | st.lists(st.sampled_from(NOISE)).map(" ".join), st.sampled_from(["", "qed by ", "have ", "witness "])
)
def test_any_text_gets_a_verdict_and_proves_no_falsehood(text, start):
    assert outcome("given h1: a > 0\nprove a >= b", start + text, explained=True)[0] in ("incorrect", "invalid")
    assert outcome(f"prove {text}", "", explained=True)[0] != "correct"


def test_a_garbled_statement_or_proof_gets_a_verdict():
    seen = Counter()
    for random in map(Random, SEEDS):
        pair = list(random.choice(written_proofs()))
        for part in random.choices([0, 1, 1], k=random.randint(1, 2)):
            pair[part] = garbled(random, pair[part])
        seen[outcome(*pair, explained=True)[0]] += 1
    assert set(seen) == {"correct", "incorrect", "invalid", "unusable"}

"""The laws that make a price an upper bound on what a formula can spell."""

import random
from fractions import Fraction
from itertools import product

import pytest
from mpmath import mp

from math_gym.envs.horizon.harness import price
from math_gym.envs.horizon.harness.closed_form import compute_numbers

LEAVES = ["mp.pi", "mp.e", "mp.euler", "mp.j", "mp.mpf(2)", "mp.mpf(-7)", "mp.mpf('2/3')"]
UNARY = [
    "mp.sqrt({})",
    "mp.atan({})",
    "mp.asinh({})",
    "abs({})",
    "(-{})",
    "mp.re({})",
    "mp.conj({})",
    "mp.root({}, n=3)",
]
BINARY = ["({} + {})", "({} - {})", "({} * {})", "mp.mpc({}, {})", "mp.fsum([{}, {}])", "mp.fprod([{}, {}])"]


@pytest.fixture(autouse=True)
def precision_is_restored():
    with mp.workdps(mp.dps):
        yield


def priced(expression, before=""):
    code = f"{before}\ndef proposed_solution():\n    return abs({expression})"
    reply = compute_numbers({"code": code, "rule": {}, "arguments": [[]], "digits": 30})
    return mp.mpf(reply["numbers"][0]), reply["price"]


def draw(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    form = rng.choice(UNARY + BINARY)
    return form.format(*(draw(rng, rng.randrange(depth)) for _ in range(form.count("{}"))))


def mass(prices):
    return sum(10**-each for each in prices)


def test_the_choices_at_any_place_have_a_probability_of_one_at_most():
    assert mass(map(price.of_symbol, price._WEIGHTS)) == pytest.approx(1)
    fractions = {Fraction(above, below) for above in range(-200, 201) for below in range(1, 60)}
    allowed = mass(map(price.of_symbol, ("positive", "negative", "zero")))
    assert allowed / 2 < mass(map(price.of_fraction, fractions)) <= allowed
    # Items whose own probabilities add up to 1, in lists of every length.
    assert mass(price.of_list([price.BIT] * n, [None] * n) - n * price.BIT for n in range(40)) <= 1 / 2
    short = {Fraction(above, below) for above in range(1, 13) for below in range(1, 7)}
    lists = (items for length in range(3) for items in product(short, repeat=length))
    assert mass(price.of_list([price.of_fraction(item) for item in items], items) for items in lists) <= 7 / 8


def test_few_numbers_are_cheap():
    """No spelling is free: the least prices of different numbers obey Kraft's inequality, with `abs` paid for."""
    rng, least = random.Random(0), {}
    for _ in range(300):
        value, cost = priced(draw(rng, 4))
        least[mp.nstr(value, 25)] = min(cost, least.get(mp.nstr(value, 25), cost))
    assert len(least) > 100
    assert mass(least.values()) <= 1


@pytest.mark.parametrize("form", UNARY + BINARY)
def test_every_step_costs_and_nothing_is_shared(form):
    rng = random.Random(form)
    for _ in range(5):
        part = f"(mp.catalan + {draw(rng, 2)})"
        inline, named = (form.format(*[text] * form.count("{}")) for text in (part, "x"))
        value, cost = priced(inline)
        assert priced(named, before=f"x = {part}") == (value, cost)
        assert value == pytest.approx(abs(eval(inline.replace("mp.mpc(", "(lambda a, b: a + 1j * b)("))))
        if value:  # x - x is the literal 0
            alone = priced(part)[1]
            assert cost >= alone + (form.count("{}") - 1) * (alone - 5) + 1

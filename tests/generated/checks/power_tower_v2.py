"""Raise to the powers as they stand, try every exponent or base, and find a tower's cycles by stepping."""

import re
from itertools import count, islice
from math import factorial, gcd, prod

import sympy
from generated.checks._evaluating import confirming, integers
from generated.checks._whole_numbers import containing, function, numbers, times_dividing


def _reduced(tower, modulus):
    base, *above = tower
    if len(above) == 1:
        return pow(base, above[0], modulus)
    first_seen, value = {}, 1 % modulus
    while value not in first_seen:
        first_seen[value] = len(first_seen)
        value = value * base % modulus
    lead_in = first_seen[value]
    assert above[0] ** above[1] >= lead_in
    cycle = list(first_seen)[lead_in:]
    return cycle[(_reduced(above, len(cycle)) - lead_in) % len(cycle)]


def _remainder(setting):
    shown, modulus = containing(setting, r"\^"), max(integers(setting))
    if "sum" not in shown:
        return _reduced(numbers(shown), modulus)
    first, last, base, middle = numbers(shown)
    return sum(pow(base, middle**k, modulus) for k in range(first, last + 1)) % modulus


def _prime_powers(setting):
    return sympy.factorint(function(containing(setting, "cdot").split(" = ")[-1], "")()).items()


def _perfect_divisors(setting):
    root = 2 + ["squares", "cubes", "fourth", "fifth"].index(re.search(r"perfect (\w+)", setting)[1])
    return prod(sum(sympy.integer_nthroot(p**k, root)[1] for k in range(e + 1)) for p, e in _prime_powers(setting)) - 1


def _splits(setting):
    a, b = numbers(containing(setting, " = "))[:2]
    return prod(
        sum(a * i + b * j == e for i in range(e // a + 1) for j in range(e // b + 1)) for _, e in _prime_powers(setting)
    )


def _two_powers(shown, modulus):
    """A sum or difference of two powers, as a function of their exponent."""
    a, sign, b = re.search(r"(\d+)\^\S+ ([-+]) (\d+)", shown).groups()
    return lambda n: (pow(int(a), n, modulus) + int(sign + "1") * pow(int(b), n, modulus)) % modulus


def _exponents(setting):
    term = _two_powers(containing(setting, r"\^n"), integers(setting)[-1])
    return sum(term(n) == 0 for n in range(1, numbers(setting)[1] + 1))


def _one_not_other(setting):
    wanted, unwanted = integers(setting)
    term = _two_powers(containing(setting, r"\^n"), wanted * unwanted)
    terms = map(term, range(1, numbers(containing(setting, "dots"))[-1] + 1))
    return sum(each % wanted == 0 and each % unwanted > 0 for each in terms)


def _listed(setting):
    (prime,), term = integers(setting), function(containing(setting, r"\^n"), "n")
    return next(islice((n for n in range(1, 2000) if term(n) % prime == 0), numbers(setting)[-1] - 1, None))


def _factorial_exponent(setting):
    (base,), (top, times) = (numbers(containing(setting, each)) for each in (r"\^k", "!"))
    rest = _two_powers(containing(setting, "D = "), base ** (top * times // 2 + 20))(factorial(top) ** times)
    return times_dividing(base, rest)


def _equal_powers(setting):
    (high, low), modulus = map(int, re.findall(r"x\^\{?(\d+)", setting)), integers(setting)[-1]
    found = [x for x in range(1, modulus + 1) if pow(x, high, modulus) == pow(x, low, modulus)]
    return sum(gcd(x, modulus) > 1 or "gcd" not in setting for x in found)


def _long_product(setting):
    (base,), last = integers(setting), numbers(containing(setting, "prod|dots").partition("(")[0])[-1]
    needed = sympy.factorint(base)
    terms = [*map(_two_powers(containing(setting, r"\^n"), base**20), range(1, last + 1))]
    assert all(each % prime**20 for each in terms for prime in needed)
    return min(sum(times_dividing(prime, each) for each in terms) // e for prime, e in needed.items())


def _common_divisors(setting):
    base, one, fixed, *_, last = numbers(setting)
    divisors = sympy.divisors(fixed)
    return sum((base**n - one) % each == 0 for n in range(1, last + 1) for each in divisors)


def _least_exponent(setting):
    base, rest, modulus = numbers(setting)[-3:]
    return next(n for n in islice(count(1), modulus) if pow(base, n, modulus) == rest)


def _pairs(setting):
    (modulus,), (rest,) = integers(setting), numbers(containing(setting, r"x\^y - "))
    most_x, most_y = (numbers(containing(setting, rf"\\le {name}"))[-1] for name in "xy")
    return sum(pow(x, y, modulus) == rest for x in range(1, most_x + 1) for y in range(1, most_y + 1))


confirms = confirming(
    {
        "this holds": _equal_powers,
        "remainder|residue|left over|pointer": _remainder,
        "perfect": _perfect_divisors,
        r"x\^y": _pairs,
        "pairs": _splits,
        "possible integers": _exponents,
        "but not": _one_not_other,
        "n_1": _listed,
        "!": _factorial_exponent,
        r"\$P\$": _long_product,
        "c_n": _common_divisors,
        r"such \$n\$": _least_exponent,
    }
)

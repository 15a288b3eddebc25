"""Try every integer in the range, or do the arithmetic digit by digit as at school."""

import re
from collections import Counter

import numpy as np
from generated.checks._configurations import Methods, numbers

method = Methods()
confirms = method.confirms


def columns(values, base):
    """The digits of all the values, units first, with leading zeros."""
    values, found = np.array(values), []
    while values.any():
        found.append(values % base)
        values = values // base
    return np.array(found)


def read(pattern, text):
    return [int(each) for each in re.search(pattern, text).groups()]


@method(r"_b \\times")
def unknown_base(text):
    numerals = [[int(digit) for digit in each] for each in re.findall(r"(\d+)_b", text)]
    x, y, z = (np.polyval(each, np.arange(max(map(max, numerals)) + 1, 500)) for each in numerals)
    (product,) = z[x * y == z]
    return int(product)


@method(r"times that the digit")
def digit_tally(text):
    last, base, digit, *_ = numbers(text)
    assert 0 < digit < base
    return int((columns(range(1, last + 1), base) == digit).sum())


@method(r"from \$L\$ to \$U")
def palindromes(text):
    base, low, high, *_ = numbers(text)
    values = np.arange(low, high + 1)
    mirrored = 0 * values
    for place, digits in enumerate(columns(values, base)):
        mirrored = np.where(values >= base**place, mirrored * base + digits, mirrored)
    return int((mirrored == values).sum())


@method(r"digits after the point")
def expansion_sum(text):
    (rest, bottom), (_, base, places, *_) = read(r"frac\{(\d+)\}\{(\d+)\}", text), numbers(text)
    total = 0
    for _ in range(places):
        digit, rest = divmod(rest * base, bottom)
        total += digit
    assert rest  # or the expansion could be written in two ways
    return total


@method(r"digits of its number")
def given_digit_sum(text):
    last, base, total, *_ = numbers(text)
    return int((columns(range(1, last + 1), base).sum(axis=0) == total).sum())


@method(r"s\(n\)")
def plus_digit_sum(text):
    times, target = read(r"n \+ (\d+)s\(n\) = (\d+)", text)
    values = np.arange(1, target + 1)
    found = values[values + times * columns(values, numbers(text)[0]).sum(axis=0) == target]
    assert len(found) > 1
    return int(found.sum())


@method(r"\\binom")
def binomials(text):
    (row,), (divisor, *others) = read(r"binom\{(\d+)", text), numbers(text)
    entry, found = 1, 0
    for k in range(row + 1):
        found += entry % divisor == 0 and not ("but not" in text and entry % others[0] == 0)
        entry = entry * (row - k) // (k + 1)
    return found


@method(r"Apart from the block")
def regrouped_multiple(text):
    old, block, copies, new, *_ = numbers(text)
    digits = [0] * 999
    # Horner's rule on the new digits, with a last step that multiplies.
    size = 0
    for factor, carry in [*((old, int(each)) for each in str(block) * copies), (read(r"(\d+)A\$", text)[0], 0)]:
        place = 0
        while place < size or carry:
            carry, digits[place] = divmod(digits[place] * factor + carry, new)
            place += 1
        size = place
    return sum(digits)


@method(r"shortest repeating block")
def periods(text):
    _, last, *base, period = numbers(text.partition(", and, when")[0])
    (bottom,), (base,) = read(r"frac\{n\}\{(\d+)", text), base or [10]
    delay = {"one": 1, "two": 2}[re.search(r"exactly (\w+) digit", text)[1]]
    remainders = [np.arange(1, last + 1)]
    for _ in range(delay + period):
        remainders.append(remainders[-1] * base % bottom)
    # In long division, the first remainder to come again closes the shortest and earliest block.
    fresh = (np.diff(np.sort(remainders[:-1], axis=0), axis=0) > 0).all(axis=0)
    return int((fresh & (remainders[-1] == remainders[delay]) & (remainders[-1] > 0)).sum())


@method(r"possible values of \$n")
def two_digit_sums(text):
    (places, base, first, second, *_), (times,) = numbers(text), read(r"\$(\d+)n\$", text)
    states = Counter({(0, 0, 0): 1})
    for place in range(places):
        states, before = Counter(), states
        for (carry, own, multiple), ways in before.items():
            for digit in range(place == places - 1 and "exactly" in text, min(base, first - own + 1)):
                onward, written = divmod(times * digit + carry, base)
                if multiple + written <= second:
                    states[onward, own + digit, multiple + written] += ways
    return sum(ways for (carry, own, multiple), ways in states.items() if (own, multiple + carry) == (first, second))


@method(r"f\(m\)")
def shifted_digit_sum(text):
    shift, change = re.search(r"f\(m \+ (\d+)\) = f\(m\)(.*?)\$", text).groups()
    values, base = np.arange(pow(*read(r"m < (\d+)\^(\d)", text))), numbers(text)[0]
    after, before = (columns(each, base).sum(axis=0) for each in (values + int(shift), values))
    return int((after - before == int(change.replace(" ", "") or 0)).sum())

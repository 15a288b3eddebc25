"""Subsets and tuples with conditions on their sums, products, pairs, and least and greatest elements."""

from fractions import Fraction
from math import comb, lcm

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._subset_counts import by_sum, is_even_share, paired, plus_shifted, singly
from ._subset_tuples import linear_triples, quadratic_pairs
from ._subset_words import as_set, congruent, multiples_are, pairs_are, spread_is, story, sum_is
from ._templated import Kind, Problem, TemplatedFamily


class SubsetResiduesV2(TemplatedFamily):
    """Subsets and tuples of integers are counted by sorting the integers into residue classes or into pairs.

    The levels go from one congruence to filters with roots of unity, and then join a filter to a condition on the least
    and greatest elements, on the product, or on the pairs with a given sum.
    """

    name = "subset_residues"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_few_numbers, _given_spread),
            2: (_pairings, linear_triples, quadratic_pairs),
            3: (_filter, _sum_of_extremes, _sum_of_ends, _multiples_and_sum, _multiples_and_sum),
            4: (_spread_and_sum, _likely_member),
            5: (_pairings_and_sum, _product_and_sum, _two_subsets),
        }


def _few_numbers(rng: Rng) -> Problem | None:
    size, modulus, most = rng.choice(((2, rng.integer(4, 9), 70), (3, 3, 28)))
    pool, residue = _pool(rng, 11, most), rng.integer(0, modulus - 1)
    count = by_sum(singly(pool), size, modulus)[residue]
    key = (len(pool), pool[0] % modulus, modulus, residue)
    return _count_or_chance(rng, pool, size, [sum_is(residue, modulus)], count, 1, key)


def _given_spread(rng: Rng) -> Problem | None:
    pool, size = _pool(rng, 12, 40), rng.integer(3, 5)
    spread = rng.integer(size + 2, len(pool) - 3)
    count = (len(pool) - spread) * comb(spread - 1, size - 2)
    return _count_or_chance(rng, pool, size, [spread_is(spread)], count, 1, (len(pool), spread))


def _pairings(rng: Rng) -> Problem | None:
    """Perhaps one whole pair, and at most one number from each of the others."""
    pool, size, whole = _pool(rng, 10, 26), rng.integer(3, 6), rng.integer(0, 1)
    total = pool[0] + pool[-1] + rng.integer(5 - len(pool), len(pool) - 5)
    pairs = sum(len(group) == 2 for group in paired(pool, total))
    free, rest = len(pool) - 2 * pairs, size - 2 * whole
    count = pairs**whole * sum(comb(pairs - whole, k) * 2**k * comb(free, rest - k) for k in range(rest + 1))
    key = (len(pool), total - 2 * pool[0], whole)
    return _count_or_chance(rng, pool, size, [pairs_are(whole, total)], count, 2, key)


def _filter(rng: Rng) -> Problem | None:
    """At a root of unity of order d, each whole period gives the factor 1 - (-t)^d."""
    modulus, size = rng.integer(3, 7), rng.integer(4, 7)
    pool, residue = _pool(rng, 10, 24), rng.integer(0, modulus - 1)
    count = by_sum(singly(pool), size, modulus)[residue]
    if len(pool) % modulus > 4 or is_even_share(count, comb(len(pool), size), modulus):
        return None
    key = (len(pool), pool[0] % modulus, modulus, residue)
    return _count_or_chance(rng, pool, size, [sum_is(residue, modulus)], count, 3, key)


def _sum_of_extremes(rng: Rng) -> Problem:
    """The subsets with a given greatest or least element are counted by the remainder of the rest."""
    pool, modulus = _pool(rng, 6, 9, 30), rng.integer(3, 6)
    residue, totals = rng.integer(0, modulus - 1), []
    for order in (pool, pool[::-1]):
        ways, total = [1] + [0] * (modulus - 1), 0
        for each in order:
            total += each * ways[(residue - each) % modulus]
            ways = [count + ways[(at - each) % modulus] for at, count in enumerate(ways)]
        totals.append(total)
    noted, value, key = rng.choice(
        (
            ("its <<greatest;;largest>> element", totals[0], (1, pool[0])),
            ("its <<least;;smallest>> element", totals[1], (2, pool[0])),
            ("its greatest element minus its least element", totals[0] - totals[1], (3, pool[0] % modulus)),
        )
    )
    subset = f"nonempty subset of {as_set(pool)} whose <<sum;;sum of elements>> {congruent(residue, modulus)}"
    setting = f"<<For each {subset}, {noted} is written on a board;;A student goes through every {subset}, and writes "
    setting += f"down {noted}>>."
    phrase = "the <<sum;;total>> of all the numbers written"
    return Problem(setting, phrase, value, 3, (key, len(pool), modulus, residue), may_be_large=value < 2000)


def _sum_of_ends(rng: Rng) -> Problem | None:
    """The ends have one of a few sums, and the ways to fill the space between them add up in steps of two."""
    pool, size, modulus = _pool(rng, 11, 28), rng.integer(3, 4), rng.integer(7, 19)
    residue = rng.integer(0, modulus - 1)
    ends = [(a, b) for a in pool for b in range(a + size - 1, pool.stop) if (a + b) % modulus == residue]
    if not 2 <= len({a + b for a, b in ends}) <= 3:
        return None
    condition = f"the <<least plus the greatest;;smallest plus the largest>> of @ {congruent(residue, modulus)}"
    count = sum(comb(b - a - 1, size - 2) for a, b in ends)
    key = (len(pool), modulus, (residue - 2 * pool[0]) % modulus, "ends")
    return _count_or_chance(rng, pool, size, [condition], count, 2, key)


def _multiples_and_sum(rng: Rng) -> Problem | None:
    """The multiples and the others are counted apart, by the remainder of their sum."""
    pool, (divisor, modulus) = _pool(rng, 11, 24), rng.sample((2, 3, 4, 5), 2)
    inside, outside, residue = rng.integer(2, 3), rng.integer(1, 3), rng.integer(0, modulus - 1)
    multiples = by_sum(singly(each for each in pool if each % divisor == 0), inside, modulus)
    others = by_sum(singly(each for each in pool if each % divisor), outside, modulus)
    count = sum(ways * others[(residue - at) % modulus] for at, ways in enumerate(multiples))
    if is_even_share(count, sum(multiples) * sum(others), modulus):
        return None
    conditions = [multiples_are(inside, divisor), sum_is(residue, modulus)]
    key = (len(pool), pool[0] % lcm(divisor, modulus), divisor, inside, modulus, residue)
    return _count_or_chance(rng, pool, inside + outside, conditions, count, 3, key)


def _spread_and_sum(rng: Rng) -> Problem | None:
    """Sliding a subset along changes its sum by its size, so whole periods of places collapse."""
    pool, size, modulus = _pool(rng, 14, 30), rng.integer(4, 6), rng.choice((3, 4, 5, 5, 7))
    spread, residue = rng.integer(size + 3, min(16, len(pool) - 3)), rng.integer(0, modulus - 1)
    between = by_sum(singly(range(1, spread)), size - 2, modulus)
    count = sum(between[(residue - spread - size * least) % modulus] for least in pool[:-spread])
    if is_even_share(count, (len(pool) - spread) * sum(between), modulus):
        return None
    key = (len(pool), spread, modulus, (residue - size * pool[0]) % modulus)
    return _count_or_chance(rng, pool, size, [spread_is(spread), sum_is(residue, modulus)], count, 3, key)


def _likely_member(rng: Rng) -> Problem | None:
    """One filter for all the subsets, and one for those with the given element."""
    pool, size, modulus = _pool(rng, 10, 22), rng.integer(3, 6), rng.choice((3, 4, 5, 5, 7, 7))
    residue, member, is_in = rng.integer(0, modulus - 1), rng.choice(pool), rng.integer(0, 1)
    total = by_sum(singly(pool), size, modulus)[residue]
    without = by_sum(singly(each for each in pool if each != member), size, modulus)[residue]
    if total > 3000 or without * len(pool) == total * (len(pool) - size):
        return None
    told = story(rng, pool, size, [sum_is(residue, modulus)], at_random=True)
    setting = f"{told.setting} <<It turns out;;We are told>> that the {told.noun} is {told.good}."
    phrase = f"the probability that ${member}$ is {'' if is_in else 'not '}among {told.numbers}"
    key = (len(pool), size, modulus, (residue - size * pool[0]) % modulus, (member - pool[0]) % modulus, is_in)
    return Problem(setting, phrase, Fraction(total - without if is_in else without, total), 3, key, least=30)


def _pairings_and_sum(rng: Rng) -> Problem | None:
    """A pair gives the factor 1 + t(w^a + w^b), which takes few values at a root of unity."""
    pool, size, modulus = _pool(rng, 11, 22), rng.integer(4, 6), rng.integer(3, 4)
    total, residue = pool[0] + pool[-1] + rng.integer(-5, 5), rng.integer(0, modulus - 1)
    ways = by_sum(paired(pool, total), size, modulus)
    if is_even_share(ways[residue], sum(ways), modulus):
        return None
    key = (len(pool), total - 2 * pool[0], modulus, (residue - size * pool[0]) % modulus)
    return _count_or_chance(rng, pool, size, [pairs_are(0, total), sum_is(residue, modulus)], ways[residue], 4, key)


def _product_and_sum(rng: Rng) -> Problem | None:
    """Inclusion and exclusion over two primes, with a filter for each term."""
    pool, size, modulus = _pool(rng, 10, 22), rng.integer(3, 5), rng.integer(3, 5)
    (p, q), residue = rng.sample((2, 3, 5, 7), 2), rng.integer(0, modulus - 1)
    count = 0
    for absent in ((), (p,), (q,), (p, q)):
        rest = [each for each in pool if all(each % prime for prime in absent)]
        count += (-1) ** len(absent) * by_sum(singly(rest), size, modulus)[residue]
    conditions = [f"the product of @ {congruent(0, p * q)}", sum_is(residue, modulus)]
    return _count_or_chance(rng, pool, size, conditions, count, 4, (pool, p * q, modulus, residue))


def _two_subsets(rng: Rng) -> Problem | None:
    """Each number gives the factor 1 + x w^k + y w^-k, and a whole period of them has few terms."""
    pool, modulus, sizes = _pool(rng, 7, 14), rng.integer(3, 5), (rng.integer(2, 4), rng.integer(1, 3))
    residue, factor = rng.integer(0, modulus - 1), rng.choice((-1, -1, 2, -2))
    total = comb(len(pool), sizes[0]) * comb(len(pool) - sizes[0], sizes[1])
    if total > 40_000 or (modulus == 5 and factor != -1):
        return None
    ways = {(0, 0): [1] + [0] * (modulus - 1)}
    for each in pool:
        for (i, j), row in list(ways.items()):
            for target, shift in (((i + 1, j), each), ((i, j + 1), factor * each)):
                if target[0] <= sizes[0] and target[1] <= sizes[1]:
                    ways[target] = plus_shifted(ways.get(target, [0] * modulus), row, shift)
    count = ways[sizes][residue]
    if is_even_share(count, total, modulus):
        return None
    one, other = rng.choice((("A", "B"), ("S", "T"), ("X", "Y"), ("E", "F")))
    form = latex.signed_sum([(1, f"s({one})"), (factor, f"s({other})")])
    setting = f"<<Write $s(W)$ for;;Let $s(W)$ denote>> the sum of the elements of a set $W$. Disjoint subsets ${one}$ "
    setting += f"and ${other}$ of {as_set(pool)} have $|{one}| = {sizes[0]}$ and $|{other}| = {sizes[1]}$"
    rule = f"${form}$ {congruent(residue, modulus)}"
    key = (len(pool), sizes, factor % modulus, modulus, (residue - pool[0] * (sizes[0] + factor * sizes[1])) % modulus)
    if rng.integer(0, 1):
        setting += ", and all such pairs are equally likely."
        return Problem(setting, f"the probability that {rule}", Fraction(count, total), 4, (key, "chance"), least=40)
    phrase = f"the number of <<such;;possible>> ordered pairs $({one}, {other})$"
    return Problem(f"{setting}, and {rule}.", phrase, count, 4, key, may_be_large=True, least=40)


def _count_or_chance(
    rng: Rng, pool: range, size: int, conditions: list[str], count: int, ideas: int, key: object
) -> Problem | None:
    total, at_random = comb(len(pool), size), not rng.integer(0, 2)
    if total > 80_000:
        return None
    told = story(rng, pool, size, rng.shuffled(conditions), at_random=at_random)
    phrase, value = (told.chance, Fraction(count, total)) if at_random else (told.count, Fraction(count))
    may_be_large = ideas > 1 and count < 4000
    return Problem(told.setting, phrase, value, ideas, (key, size, at_random), may_be_large=may_be_large, least=30)


def _pool(rng: Rng, fewest: int, most: int, latest: int = 20) -> range:
    first = rng.integer(1, latest) if rng.integer(0, 5) else 1
    return range(first, first + rng.integer(fewest, most))

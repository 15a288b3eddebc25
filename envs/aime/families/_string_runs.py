"""Problems about the gaps and the runs in a row or a ring. Released tasks depend on every character here."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb

from math_gym.episode.generated import Rng

from ._string_counts import choose, rings, rows
from ._templated import Problem

_COLOURS = ("red", "blue", "green", "yellow", "white", "black", "purple", "gray", "gold", "silver")
_ROWS = (
    ("tile", "are laid in a line along a hallway"),
    ("flag", "hang in a row above a street"),
    ("bead", "are threaded from left to right on a straight wire"),
    ("house", "stand along one side of a lane"),
    ("block", "are stacked in a single column"),
    ("car", "are coupled behind a locomotive"),
    ("plank", "stand side by side in a straight fence"),
)
_RINGS = (
    ("napkin", "are set out at a round table, one at each of its numbered places"),
    ("lamp", "are fitted into the numbered sockets around a circular sign, filling them all"),
    ("cabin", "hang around a Ferris wheel, one from each of its numbered arms"),
    ("pennant", "fly around a circular arena, one on each of its numbered poles"),
    ("stone", "fill the numbered slots around the rim of a fountain"),
)
_PLACES = (
    ("chairs", "are taken", "empty"),
    ("parking spaces", "are reserved", "unreserved"),
    ("lanterns", "are lit", "unlit"),
    ("flower pots", "are planted", "unplanted"),
    ("posts", "are painted", "unpainted"),
)


@dataclass(frozen=True, order=True)
class _Rule:
    words: str
    lengths: tuple[int, ...]
    longest_named: int = 2


_LENGTHS = range(1, 25)
_RULES = (
    *[_Rule("odd length", tuple(_LENGTHS[::2])), _Rule("even length", tuple(_LENGTHS[1::2]))] * 2,
    _Rule("length divisible by $3$", tuple(_LENGTHS[2::3]), 3),
    *(_Rule(f"length at most ${most}$", tuple(_LENGTHS[:most]), most + 1) for most in (2, 3, 4)),
    *(_Rule(f"length at least ${least}$", tuple(_LENGTHS[least - 1 :]), least) for least in (2, 3, 4)),
    *(_Rule(f"a length other than ${no}$", tuple(each for each in _LENGTHS if each != no), no) for no in (2, 3)),
    *(_Rule(f"length ${a}$ or ${b}$", (a, b), b) for b in (3, 4, 5) for a in range(1, b)),
)
_RUN = (
    "<<A run is a stretch of consecutive {0}s of one color that cannot be extended;;"
    "By a run we mean a maximal group of neighboring {0}s that share a color;;"
    "The changes of color cut the {0}s into runs>>."
)
_COUNT = "the number of <<possible;;different;;such>> <<color patterns;;arrangements of the colors;;color schemes>>"


def gaps(rng: Rng) -> Problem | None:
    """Removing the places that must stay free leaves a free choice."""
    chosen, gap, is_ring = rng.choice((3, 3, 4, 5)), rng.integer(1, 6), rng.integer(0, 1)
    total = rng.integer(10, {3: 48, 4: 34, 5: 22}[chosen])
    free = total - gap * (chosen - 1 + is_ring)
    if free <= chosen:
        return None
    count = total * comb(free, chosen) // free if is_ring else comb(free, chosen)
    things, verb, unused = rng.choice(_PLACES)
    setting = f"<<Of;;Among>> ${total}$ numbered {things} in a {'circle' if is_ring else '<<row;;line>>'}, "
    rule = f"any two such {things} have at least ${gap}$ {unused} {things[:-1] if gap == 1 else things} "
    rule += "between them in both directions" if is_ring else "between them"
    if is_ring and rng.integer(0, 1):
        setting += f"exactly ${chosen}$ {verb}, and {rule}."
        return Problem(setting, "the number of ways this can <<happen;;be done>>", count, 1, (total, chosen, gap))
    setting += f"${chosen}$ chosen at random {verb}. The result is <<called;;said to be>> well spaced if {rule}."
    key = (total, chosen, gap, is_ring)
    return Problem(setting, "the probability of a well spaced result", Fraction(count, comb(total, chosen)), 1, key)


def run_lengths(rng: Rng) -> Problem | None:
    """Two recurrences feed each other."""
    rules, colours, length = sorted(rng.sample(_RULES, 2)), rng.sample(_COLOURS, 2), rng.integer(9, 20)
    (thing, placed), first, last = rng.choice(_ROWS), rng.integer(0, 1), rng.integer(0, 1)
    ways = [rows(length, [rule.lengths for rule in rules], colour) for colour in (0, 1)]
    ends, count, key = rng.choice(
        (
            ("", sum(ways[0] + ways[1]), "any"),
            (f" The first {thing} is {colours[first]}.", sum(ways[first]), first),
            (f" The {thing}s at the two ends match in color.", ways[0][0] + ways[1][1], "match"),
            (f" The {thing}s at the two ends differ in color.", ways[0][1] + ways[1][0], "differ"),
            (
                f" The first {thing} is {colours[first]} and the last is {colours[last]}.",
                ways[first][last],
                sorted((first, last)),
            ),
        )
    )
    setting = f"<<Suppose that;;In all,>> ${length}$ {thing}s, each {colours[0]} or {colours[1]}, {placed}. "
    setting += _rules_in_words(thing, colours, rules) + ends
    return Problem(setting, _COUNT, count, 2, (length, rules[0].words, rules[1].words, key), least=25)


def changes(rng: Rng) -> Problem | None:
    """The changes fix the numbers of runs, and each colour is then split by stars and bars."""
    colours, (thing, placed), switches = rng.sample(_COLOURS, 2), rng.choice(_ROWS), rng.integer(3, 8)
    stock = [(rng.integer(5, 22), least) for least in (rng.integer(2, 4), rng.integer(1, 3))]
    (a, p), (b, q), half = *stock, (switches + 1) // 2
    splits = [
        (choose(a - i * (p - 1) - 1, i - 1), choose(b - j * (q - 1) - 1, j - 1))
        for i, j in ((half, switches + 1 - half), (switches + 1 - half, half))
    ]
    if min(map(max, zip(*splits, strict=True))) < 2:
        return None
    rules = [_Rule(f"length at least ${least}$", ()) for _, least in stock if least > 1]
    setting = f"{_stock(thing, colours, (a, b))} {placed}. <<Exactly ${switches}$ pairs of adjacent {thing}s "
    setting += f"differ in color;;From one end to the other, the color changes exactly ${switches}$ times>>. "
    setting += _rules_in_words(thing, colours, rules)
    count = sum(one * other for one, other in splits)
    return Problem(setting, _COUNT, count, 2, (sorted(stock), switches), may_be_large=count < 3000, least=40)


def ring_of_runs(rng: Rng) -> Problem | None:
    if not (ring := _ring(rng)):
        return None
    return Problem(ring.setting, _COUNT, sum(ring.ways.values()), 3, ring.key, may_be_large=True, least=40)


def random_ring(rng: Rng) -> Problem | None:
    """By symmetry, the chance of a change between two given neighbours follows from the mean number of runs."""
    if not (ring := _ring(rng)):
        return None
    runs = Fraction(sum(parts * ways for parts, ways in ring.ways.items()), sum(ring.ways.values()))
    side, total = rng.integer(0, 1), sum(ring.counts)
    colour, count, pair = ring.colours[side], ring.counts[side], f"two <<given;;specified>> adjacent {ring.thing}s"
    clue, phrase, value, key = rng.choice(
        (
            ("", f"the probability that {pair} are both {colour}", (count - runs) / total, side),
            ("", f"the probability that {pair} match in color", 1 - 2 * runs / total, "match"),
            ("", f"the expected number of {colour} runs", runs, "runs"),
            (
                f" The {ring.thing} in position $1$ turns out to be {colour}.",
                f"the probability that the next {ring.thing} clockwise is {ring.colours[1 - side]}",
                runs / count,
                side + 2,
            ),
        )
    )
    setting = f"{ring.setting} <<One such color pattern is chosen uniformly at random;;"
    setting += f"All color patterns that obey these rules are equally likely>>.{clue}"
    return Problem(setting, phrase, value, 4, (ring.key, key), least=30)


@dataclass(frozen=True)
class _Ring:
    setting: str
    thing: str
    colours: list[str]
    counts: tuple[int, ...]
    ways: dict[int, int]
    key: object


def _ring(rng: Rng) -> _Ring | None:
    """One with two to four cases for the number of runs."""
    rules, counts = zip(*sorted((rule, rng.integer(5, 16)) for rule in rng.sample(_RULES, 2)), strict=True)
    if any(count <= rule.longest_named + 1 for rule, count in zip(rules, counts, strict=True)):
        return None
    ways = rings(counts, [rule.lengths for rule in rules])
    if not 2 <= len(ways) <= 4 or sum(ways.values()) > 4000:
        return None
    colours, (thing, placed) = rng.sample(_COLOURS, 2), rng.choice(_RINGS)
    setting = f"{_stock(thing, colours, counts)} {placed}. {_rules_in_words(thing, colours, list(rules))} "
    setting += "<<Patterns that differ by a rotation or reflection are distinct;;"
    setting += "Two patterns are the same only if every position has the same color in both>>."
    return _Ring(setting, thing, colours, counts, ways, (counts, rules[0].words, rules[1].words))


def _stock(thing: str, colours: list[str], counts: tuple[int, ...]) -> str:
    stock = f"${counts[0]}$ {colours[0]} and ${counts[1]}$ {colours[1]} {thing}s"
    return f"<<Suppose that;;Altogether;;Exactly>> {stock}, <<alike except for color;;identical apart from color>>,"


def _rules_in_words(thing: str, colours: list[str], rules: list[_Rule]) -> str:
    clauses = [f"{colour} run <<has;;must have>> {rule.words}" for colour, rule in zip(colours, rules, strict=False)]
    return f"{_RUN.format(thing)} <<Every;;Each>> {', <<and;;while>> <<every;;each>> '.join(clauses)}."

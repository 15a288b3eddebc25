"""Strings with forbidden blocks, races between patterns, and the gaps and runs of a row or a ring."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import gcd

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._string_counts import first_to_appear, separated, words
from ._string_runs import changes, gaps, random_ring, ring_of_runs, run_lengths
from ._templated import Kind, Problem, TemplatedFamily

_LETTERS = "ABCD"
_ALPHABETS = ("ABCD", "PQRS", "WXYZ", "abcd", "EFGH", "KLMN", "RSTU", "wxyz", "JKLM", "DEFG")
_PLAYERS = ("Ada", "Boris", "Chidi", "Dana", "Emil", "Farah", "Goran", "Hana", "Ines", "Jamal", "Keiko", "Luca")
_TEXTS = (
    ("password", "A password consists of {length} letters, each of them {letters}."),
    ("word", "The words of an invented language are {length} letters long, and each letter is {letters}."),
    ("message", "A beacon sends a message of {length} signals, every one of which is {letters}."),
    (
        "schedule",
        "A schedule gives a nurse one shift, {letters}, on each of {length} days, and is written as a string.",
    ),
    ("routine", "A dance routine is a sequence of {length} moves, and the code for a move is {letters}."),
    ("strand", "A strand of a polymer has {length} units, read from head to tail, each of type {letters}."),
    ("string", "Consider strings of length {length} in which every character is {letters}."),
)
_DEVICES = (
    "A spinner has equal sectors: {stock}. It is spun again and again, and the letters are written down in order.",
    "A bag holds tiles: {stock}. One tile after another is drawn at random, noted and put back.",
    "A deck consists of these cards: {stock}. It is shuffled, its top letter is recorded, and this is repeated "
    "with the full deck.",
    "A robot keeps striking keys independently and at random on a keyboard with these keys: {stock}.",
)


class AvoidingStringsV2(TemplatedFamily):
    """Rows, rings and words with rules on their gaps, runs and blocks are counted by recurrences and compositions.

    The levels go from gaps and forbidden neighbours to the lengths of runs, a block that must occur, races between
    patterns, and conditional chances in rings and in races of three.
    """

    name = "avoiding_strings"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (gaps, _banned_pairs),
            2: (run_lengths, changes),
            3: (_required_block, _race),
            4: (ring_of_runs, _likely_letter),
            5: (random_ring, _race_of_three, _fixed_letters),
        }


def _banned_pairs(rng: Rng) -> Problem | None:
    letters, length = _LETTERS[: rng.integer(3, 4)], rng.integer(5, 8)
    banned = rng.sample([one + other for one in letters for other in letters], len(letters) + rng.integer(-1, 1))
    first, last = (rng.choice(letters + "..") for _ in range(2))
    template, names = first + "." * (length - 2) + last, rng.choice(_ALPHABETS)
    noun, opening = _text(rng, length, names[: len(letters)])
    ends = [f"{verb} with {_shown(end, names)}" for verb, end in (("begin", first), ("end", last)) if end != "."]
    phrase = f"the number of <<valid;;acceptable;;permitted>> {noun}s" + f" that {' and '.join(ends)}" * bool(ends)
    key = _canonical(letters, [template], banned)
    return Problem(f"{opening} {_ban(noun, banned, names)}", phrase, words(letters, template, banned), 1, key, least=30)


def _required_block(rng: Rng) -> Problem | None:
    """Those that avoid the one block, less those that avoid both."""
    letters, widths, lengths = rng.choice((("AB", (3, 4, 4, 5), (8, 12)), ("ABC", (2, 3, 3), (6, 8))))
    if not (blocks := _blocks(rng, letters, widths, 2)):
        return None
    length, names = rng.integer(*lengths), rng.choice(_ALPHABETS)
    end = rng.choice(letters + ".")
    template = "." * (length - 1) + end
    count = words(letters, template, blocks[:1]) - words(letters, template, blocks)
    noun, opening = _text(rng, length, names[: len(letters)])
    needed = _shown(blocks[1], names)
    setting = f"{opening} {_ban(noun, blocks[:1], names)} <<It must also include the block {needed} at least once;;"
    setting += f"In addition, the block {needed} has to occur somewhere in it>>."
    phrase = f"the number of <<such;;possible>> {noun}s" + f" that end with {_shown(end, names)}" * (end != ".")
    key = _canonical(letters, [template], blocks[:1], blocks[1:])
    return Problem(setting, phrase, count, 2, key, may_be_large=True, least=30)


def _likely_letter(rng: Rng) -> Problem | None:
    """Counts that run forwards and backwards meet at the places that are known."""
    letters, widths, lengths = rng.choice((("AB", (3, 4, 4), (9, 12)), *[("ABC", (2, 2, 3), (7, 8))] * 2))
    if not (banned := _blocks(rng, letters, widths, len(letters))):
        return None
    length, names = rng.integer(*lengths), rng.choice(_ALPHABETS)
    (known, asked), seen, wanted = rng.sample(range(length), 2), rng.choice(letters), rng.choice(letters)
    given = "." * known + seen + "." * (length - known - 1)
    both = given[:asked] + wanted + given[asked + 1 :]
    if not (total := words(letters, given, banned)):
        return None
    noun, opening = _text(rng, length, names[: len(letters)])
    setting = f"{opening} {_ban(noun, banned, names)} One such {noun} is <<picked;;selected>> uniformly at random, and "
    setting += f"<<it turns out to have;;is found to have>> {_shown(seen, names)} in position ${known + 1}$."
    phrase = f"the probability that it has {_shown(wanted, names)} in position ${asked + 1}$"
    key = _canonical(letters, [given], [both], banned)
    return Problem(setting, phrase, Fraction(words(letters, both, banned), total), 3, key, least=40)


def _fixed_letters(rng: Rng) -> Problem | None:
    """The B's and C's are arranged by their runs, and the A's must then part every banned pair."""
    a, b, c = rng.integer(3, 9), rng.integer(3, 8), rng.integer(3, 8)
    banned = rng.choice(("BC", "BC CB", "BB", "BB BC", "BB CC", "BB BC CB", "BB CC BC")).split()
    names = rng.choice(_ALPHABETS)
    outer, rule = rng.choice(
        (
            ((0, 1, 1, 2), ""),
            ((0,), "with {} at neither end"),
            ((1, 1), "with {} at exactly one end"),
            ((2,), "with {} at both ends"),
            ((1, 1, 2), "with {} at one end or both"),
        )
    )
    count = sum(separated(b, c, banned, a - each) for each in outer)
    stock = latex.listing([f"${each}$ copies of ${name}$" for each, name in zip((a, b, c), names, strict=False)])
    noun = rng.choice(("word", "string", "code", "sequence"))
    setting = f"<<A {noun} is formed by arranging {stock} in a row;;A printer sets {stock} in a line to make a {noun}>>"
    setting += f". {_ban(noun, rng.shuffled(['AA', *banned]), names)}"
    phrase = f"the number of <<such;;possible>> {noun}s {rule.format(_shown('A', names))}".strip()
    key = (outer, _canonical("ABC", ["A" * a], ["B" * b, "C" * c], banned))
    return Problem(setting, phrase, count, 4, key, may_be_large=count < 6000, least=60)


def _race(rng: Rng) -> Problem | None:
    letters, widths = rng.choice((("AB", (3, 4, 4)), *[("ABC", (2, 3, 3, 3))] * 2))
    odds, patterns = _odds(rng, letters, 6), _blocks(rng, letters, widths, 2)
    if not odds or not patterns:
        return None
    setting, player, _ = _game(rng, odds, patterns)
    phrase = f"the probability that {player} <<wins;;is the winner>>"
    return Problem(setting, phrase, first_to_appear(patterns, odds), 3, _race_key(odds, *patterns), least=40)


def _race_of_three(rng: Rng) -> Problem | None:
    """The chances from the start and after one letter, and then Bayes's rule."""
    letters, widths = rng.choice((("AB", (3, 3, 4)), *[("ABC", (2, 3, 3))] * 3))
    odds, patterns = _odds(rng, letters, 4), _blocks(rng, letters, widths, 3)
    if not odds or not patterns:
        return None
    first, has_won = rng.choice(patterns)[0], rng.integer(0, 1)
    before, after = (first_to_appear(patterns, odds, start) for start in ("", first))
    if before == after:
        return None
    value = Fraction(odds[first], sum(odds.values())) * (after / before if has_won else (1 - after) / (1 - before))
    setting, player, names = _game(rng, odds, patterns)
    setting += f" <<It turns out;;Suppose it is known>> that {player} {'won' if has_won else 'did not win'}."
    phrase = f"the probability that the <<very first;;opening>> letter was {_shown(first, names)}"
    key = (has_won, min(_race_key(odds, first, patterns[0], *rest) for rest in permutations(patterns[1:])))
    return Problem(setting, phrase, value, 4, key, least=40)


def _odds(rng: Rng, letters: str, most: int) -> dict[str, int] | None:
    odds = {letter: rng.integer(1, most) for letter in letters}
    return odds if gcd(*odds.values()) == 1 else None


def _blocks(rng: Rng, letters: str, widths: Sequence[int], count: int) -> list[str] | None:
    """None lies inside another, and two of them overlap."""
    blocks = ["".join(rng.choice(letters) for _ in range(rng.choice(widths))) for _ in range(count)]
    pairs = list(permutations(blocks, 2))
    overlap = any(one.endswith(other[:width]) for one, other in pairs for width in range(1, len(other)))
    return blocks if overlap and not any(one in other for one, other in pairs) else None


def _game(rng: Rng, odds: dict[str, int], patterns: list[str]) -> tuple[str, str, str]:
    """The setting, the owner of the first pattern, and the names of the letters."""
    players, names = rng.sample(_PLAYERS, len(patterns)), rng.choice(_ALPHABETS)
    stock = latex.listing([f"${count}$ marked {_shown(letter, names)}" for letter, count in odds.items()])
    device = rng.choice(_DEVICES).format(stock=stock)
    if len(odds) == 2 and rng.integer(0, 1):
        names, chance = "HT", latex.number(Fraction(odds["A"], sum(odds.values())))
        device = f"A coin shows $H$ with probability ${chance}$ and $T$ otherwise, and is tossed repeatedly."
    verb = rng.choice(("waits for", "bets on", "has picked", "backs"))
    bets = [f"{player} {verb} {_shown(pattern, names)}" for player, pattern in zip(players, patterns, strict=True)]
    ending = (
        "<<The winner is the player whose pattern is the first to appear as consecutive letters;;"
        "As soon as the latest letters spell one of these patterns, its owner wins and the game stops>>"
    )
    return f"{device} {latex.listing(rng.shuffled(bets))}. {ending}.", players[0], names


def _text(rng: Rng, length: int, names: str) -> tuple[str, str]:
    noun, opening = rng.choice(_TEXTS)
    return noun, opening.format(length=f"${length}$", letters=_either([f"${name}$" for name in names]))


def _ban(noun: str, banned: Sequence[str], names: str) -> str:
    blocks = _either([_shown(block, names) for block in banned])
    return (
        f"<<A {noun} may not contain {blocks} as <<a block of consecutive letters;;a contiguous block>>;;"
        f"Consecutive positions of a {noun} are never allowed to spell {blocks};;"
        f"The rules forbid a {noun} to have {blocks} in consecutive positions>>."
    )


def _either(items: Sequence[str]) -> str:
    return latex.listing(items).replace(" and ", " or ")


def _shown(block: str, names: str) -> str:
    return f"${block.translate(str.maketrans(_LETTERS[: len(names)], names))}$"


def _canonical(letters: str, *groups: Sequence[str]) -> object:
    """The same after renaming the letters, reordering a group or reading backwards."""
    renamings = [str.maketrans(letters, "".join(order)) for order in permutations(letters)]
    return letters, min(
        [sorted(each.translate(renaming)[::direction] for each in group) for group in groups]
        for renaming in renamings
        for direction in (1, -1)
    )


def _race_key(odds: dict[str, int], *blocks: str) -> str:
    """The same after renaming the letters."""
    order = list(dict.fromkeys("".join((*blocks, *odds))))
    return repr(([odds[letter] for letter in order], [[order.index(letter) for letter in each] for each in blocks]))

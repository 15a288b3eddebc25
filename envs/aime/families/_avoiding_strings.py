"""Words in which given blocks of letters never occur."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex

_LETTERS = "ABCD"
_BLOCKS = {1: 1, 2: 2, 3: 3, 4: 3, 5: 3}
_LENGTHS = {1: (10, 20), 2: (10, 20), 3: (12, 20), 4: (14, 21), 5: (15, 22)}


@dataclass(frozen=True)
class Words:
    letters: int
    length: int
    banned: tuple[str, ...]
    required: tuple[str, ...]
    circular: bool


class AvoidingStrings(Family[Words]):
    """Words that avoid given blocks are counted by tracking how much of a block has just been spelled.

    The levels add a second and a third block that overlap, a block that must occur, and a word closed into a circle.
    """

    name = "avoiding_strings"

    def draw(self, rng: Rng, level: int) -> Words | None:
        letters = rng.choice((2, 3, 3, 4) if level == 1 else (3, 4))
        widths = [rng.choice((4, 5, 6, 6, 7) if level == 1 else (3, 4, 4)) for _ in range(_BLOCKS[level])]
        blocks = ["".join(rng.choice(_LETTERS[:letters]) for _ in range(width)) for width in widths]
        pairs = list(permutations(blocks, 2))
        length = rng.integer(*_LENGTHS[level])
        overlapping = any(_overlap(*pair) for pair in pairs or [(blocks[0], blocks[0])])
        if any(one in other for one, other in pairs) or not overlapping or length < 2 * max(widths) - 1:
            return None
        required = (blocks.pop(),) if level == 4 else ()
        return Words(letters, length, tuple(sorted(blocks)), required, level == 5)

    def solve(self, parameters: Words) -> Solution:
        count = _count(parameters, parameters.banned)
        if parameters.required:
            count -= _count(parameters, parameters.banned + parameters.required)
        return Solution(str(count % 1000))

    def state(self, parameters: Words, rng: Rng) -> str:
        names = rng.choice((_LETTERS, "PQRS", "WXYZ", "abcd"))
        rename = str.maketrans(_LETTERS, names)
        alphabet = rf"$\{{{', '.join(names[: parameters.letters])}\}}$"
        banned = [f"${block.translate(rename)}$" for block in parameters.banned]
        length = f"${parameters.length}$"
        if len(banned) == 1:
            rule = f"the block {banned[0]} never appears"
        else:
            rule = f"{'neither' if len(banned) == 2 else 'none'} of the blocks {latex.listing(banned)} appears"
        for block in parameters.required:
            rule = f"the block ${block.translate(rename)}$ appears at least once, but {rule}"
        if parameters.circular:
            thing = rng.choice(("seats of a round table", "sectors of a wheel", "stones of a circular path"))
            opening = (
                f"Each of the {length} {thing} is marked with a letter from {alphabet}. Let $N$ count the markings "
                f"in which {rule} as consecutive letters, read clockwise from any starting place. "
                + rng.choice(
                    (
                        "The places are numbered, so markings that differ by a rotation or a reflection are distinct.",
                        "Two markings are the same only if they agree in every place; rotations are not identified.",
                    )
                )
            )
        else:
            rule += " as consecutive letters"
            opening = rng.choice(
                (
                    f"Let $N$ count the strings of length {length} over the alphabet {alphabet} in which {rule}.",
                    f"A password is a string of {length} letters from {alphabet}, with repetition allowed. "
                    f"It is valid if {rule}. There are $N$ valid passwords.",
                    f"A machine prints a row of {length} letters, each taken from {alphabet}. "
                    f"There are $N$ possible rows in which {rule}.",
                )
            )
        question = rng.choice(("Find {}.", "What is {}?", "Compute {}."))
        return f"{opening} {question.format('the remainder when $N$ is divided by $1000$')}"

    def size(self, parameters: Words) -> int:
        return parameters.length * len(parameters.banned + parameters.required)

    def key(self, parameters: Words) -> str:
        """The same after renaming the letters, reordering the blocks or reading backwards."""
        forms = []
        for order in permutations(parameters.banned):
            for direction in (1, -1):
                text = " ".join(block[::direction] for block in order + parameters.required)
                seen = "".join(dict.fromkeys(text.replace(" ", "")))
                forms.append(text.translate(str.maketrans(seen, _LETTERS[: len(seen)])))
        return repr((parameters.letters, parameters.length, min(forms), len(parameters.required), parameters.circular))


def _overlap(one: str, other: str) -> bool:
    return any(one.endswith(other[:width]) for width in range(1, len(other)))


def _count(words: Words, banned: tuple[str, ...]) -> int:
    """Walks in the automaton whose state is the longest start of a block that was just read.

    The last few letters decide the state, so a circular word is exactly one closed walk.
    """
    states = sorted({block[:width] for block in banned for width in range(len(block))}, key=lambda s: (-len(s), s))
    moves = {
        state: [
            next(target for target in states if (state + letter).endswith(target))
            for letter in _LETTERS[: words.letters]
            if not (state + letter).endswith(banned)
        ]
        for state in states
    }

    def walks(start: str) -> Counter[str]:
        ways = Counter([start])
        for _ in range(words.length):
            previous, ways = ways, Counter()
            for state, count in previous.items():
                for target in moves[state]:
                    ways[target] += count
        return ways

    return sum(walks(state)[state] for state in states) if words.circular else sum(walks("").values())

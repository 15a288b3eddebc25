"""Search the game's positions, with no periods and no nim-sums."""

import re
from functools import cache
from itertools import combinations, product

import numpy as np
from generated.checks._counting import after, checker, numbers

_WINS = r"(\w+) (?:can force a win|has a winning strategy|wins with best play|can guarantee victory)"


def _assert_winner(text, is_first):
    order = r"with (\w+) going first|starting with (\w+)|(\w+) moves first|(\w+) has the first turn|, (\w+) first\."
    first = next(filter(None, re.search(order, text).groups()))
    assert (re.search(_WINS, text)[1] == first) == is_first


def _losing(limits, moves):
    """Which positions lose, where a move lowers one coordinate. Each loss marks the positions that lead to it."""
    losing = np.ones([limit + 1 for limit in limits], bool)
    for start in product(*map(range, losing.shape[:-1])):
        line = losing[start].tolist()
        for place, loses in enumerate(line):
            for move in moves[-1] if loses else ():
                if place + move < len(line):
                    line[place + move] = False
        losing[start] = line
        for axis, here in enumerate(start):
            for move in moves[axis]:
                if here + move <= limits[axis]:
                    losing[(*start[:axis], here + move, *start[axis + 1 :])] &= ~losing[start]
    return losing


def _one_pile(text):
    _assert_winner(text, True)
    pile, least, most = numbers(text)[:3]
    moves = range(least, most + 1)
    losing = _losing([pile], [moves])
    return sum(move for move in moves if losing[pile - move])


def _race(text):
    _assert_winner(text, False)
    target = numbers(text)[0]
    factor, extra = [*after(r"y \\le (.*?),", text), 0][:2]
    losing = []
    for x in range(target - 1, 0, -1):
        if not any(y <= factor * x + extra for y in (target, *losing)):
            losing.append(x)
    return sum(losing)


@cache
def _third_piles():
    """The pile that makes two others a loss: the least that no smaller pair has taken."""
    table, columns = [], [0] * 256
    for _ in range(256):
        row, taken = [], 0
        for index, column in enumerate(columns):
            pile = (~(taken | column) & ((taken | column) + 1)).bit_length() - 1
            row.append(pile)
            taken, columns[index] = taken | 1 << pile, column | 1 << pile
        table.append(row)
    return table


def _nim_loses(a, b, c, d=0):
    return _third_piles()[a][b] == _third_piles()[c][d]


def _nim(text):
    _assert_winner(text, True)
    piles = numbers(text.split(". ")[0])
    return sum(
        pile - left
        for index, pile in enumerate(piles)
        for left in range(pile)
        if _nim_loses(left, *piles[:index], *piles[index + 1 :])
    )


def _chosen_piles(text):
    _assert_winner(text, False)
    a, b, low, high, other_low, other_high = numbers(text)[:6]
    return sum(_nim_loses(a, b, x, y) for x in range(low, high + 1) for y in range(other_low, other_high + 1))


@cache
def _losing_rows(pieces, length):
    winning, losing = set(), set()
    for row in combinations(range(1, length + 1), pieces):
        if row not in winning:
            losing.add(row)
            for index, wall in enumerate((*row[1:], length + 1)):
                winning.update((*row[:index], to, *row[index + 1 :]) for to in range(row[index] + 1, wall))
    return losing


def _sliding(text):
    _assert_winner(text, True)
    row = after(r"s at (.*?)\.", text)
    losing = _losing_rows(len(row), max(*row, 32))
    return sum(
        to
        for index, wall in enumerate((0, *row[:-1]))
        for to in range(wall + 1, row[index])
        if (*row[:index], to, *row[index + 1 :]) in losing
    )


def _piles(text):
    _assert_winner(text, False)
    options = re.findall(r"(exactly|from|at least) (\d.*?) (?:units|\w+ ones|from the)", text)
    moves = [numbers(each) if how == "exactly" else range(1, numbers(each)[1] + 1) for how, each in options]
    limits = [int(each) for each in re.findall(r"\\le (\d+)", text)]
    assert len(moves) == len(limits)
    return int(_losing(limits, moves)[(slice(1, None),) * len(limits)].sum())


def _divisors(text):
    _assert_winner(text, False)
    powers = after(r"divisor d of (.*?)\. ", text)
    keys = after(r"(?:number by|choice of) (.*?), (?:and the|provided)", text)
    ranges = ([prime**each for each in range(most + 1)] for prime, most in zip(powers[::2], powers[1::2], strict=True))
    losing = set()
    for divisor in sorted(a * b * c for a, b, c in product(*ranges)):
        if not any(divisor % key == 0 and divisor // key in losing for key in keys):
            losing.add(divisor)
    return len(losing)


def _marked_square(text):
    """Solves the rows and the columns as two games. A position loses if both are worth the same pile."""
    _assert_winner(text, False)
    rows, columns, most_rows, most_columns = numbers(text)[:4]

    @cache
    def worth(before, behind, most):
        options = {worth(before - cut, behind, most) for cut in range(1, min(before, most) + 1)}
        options |= {worth(before, behind - cut, most) for cut in range(1, min(behind, most) + 1)}
        return min(set(range(len(options) + 1)) - options)

    return sum(
        worth(row, rows - 1 - row, most_rows) == worth(column, columns - 1 - column, most_columns)
        for row, column in product(range(rows), range(columns))
    )


confirms = checker(
    (r"after first removing", _one_pile),
    (r"x < y", _race),
    (r"how many it removes", _nim),
    (r"beside two rows", _chosen_piles),
    (r"from the left, and there", _sliding),
    (r"of positive integers with \w \\le", _piles),
    (r"positive divisor", _divisors),
    (r"whole rows", _marked_square),
)

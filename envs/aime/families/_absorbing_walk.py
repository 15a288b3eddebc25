"""The chance that a random walk ends at one of its two exits."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import determinant
from ._answers import ask_for_fraction, fraction_solution

Moves = dict[int, list[tuple[int, int]]]
"""For each state but the exits, the next states with their odds."""


@dataclass(frozen=True)
class Walk:
    shape: str
    """A line, a ring or a maze. Each has an exit at state 0."""
    states: int
    start: int
    goal: int
    """The other exit."""
    forward: tuple[Fraction, ...] = ()
    """The chance of going forward: one for all states, or one for the even and one for the odd."""
    corridors: tuple[tuple[int, int], ...] = ()
    via: int | None = None
    """If set, the question is whether the walk came by this state, given that it ends at the goal."""


class AbsorbingWalk(Family[Walk]):
    """Find the chance that a random walk ends at one of its two exits, by conditioning on the first step.

    The levels go from the gambler's ruin to a bias that alternates, a ring on which the walk can jump over an exit, a
    maze, and last the chance of having passed through a room, given the exit.
    """

    name = "absorbing_walk"

    def draw(self, rng: Rng, level: int) -> Walk | None:
        if level < 3:
            end = rng.integer(3, 6) if level == 1 else rng.integer(5, 7)
            forward = rng.sample(_chances(20 if level == 1 else 10), level)
            return Walk("line", end + 1, rng.integer(1, end - 1), end, tuple(forward))
        if level == 3:
            states = rng.integer(7, 9)
            start, goal = rng.sample(range(1, states), 2)
            return Walk("ring", states, start, goal, (rng.choice(_chances(16)),))
        states = rng.integer(8, 9) if level == 4 else rng.integer(9, 10)
        goal = rng.integer(2, states - 2)
        start, via = rng.sample((room for room in range(1, states) if room != goal), 2)
        loop = [(room, room + 1) for room in range(states - 1)] + [(0, states - 1)]
        shortcuts = [pair for pair in combinations(range(states), 2) if pair not in loop and pair != (0, goal)]
        corridors = tuple(sorted(loop + rng.sample(shortcuts, rng.integer(3, 4))))
        return Walk("maze", states, start, goal, corridors=corridors, via=via if level == 5 else None)

    def solve(self, parameters: Walk) -> Solution | None:
        if len(_reachable(_moves(parameters), parameters.start)) < parameters.states:
            return None
        value = _value(parameters)
        return fraction_solution(value) if value.denominator > 12 else None  # simple fractions can be guessed

    def state(self, parameters: Walk, rng: Rng) -> str:
        story = {"line": _line, "ring": _ring, "maze": _maze}[parameters.shape](parameters, rng)
        return f"{story} {ask_for_fraction(_value(parameters), rng)}"

    def size(self, parameters: Walk) -> int:
        return parameters.states

    def key(self, parameters: Walk) -> str:
        """A maze is described by what each room sees around it, which no renumbering changes."""
        if parameters.shape != "maze":
            return repr(parameters)
        roles = {0: 1, parameters.goal: 2, parameters.start: 3, parameters.via: 4}
        colours = [roles.get(room, 0) for room in range(parameters.states)]
        neighbours = _neighbours(parameters)
        rounds = []
        for _ in range(3):
            views = [(colours[room], sorted(colours[each] for each in near)) for room, near in enumerate(neighbours)]
            rounds.append(sorted(views))
            colours = [rounds[-1].index(view) for view in views]
        return repr(rounds)


@cache
def _chances(largest: int) -> tuple[Fraction, ...]:
    return tuple(Fraction(a, b) for b in range(3, largest + 1) for a in range(1, b) if gcd(a, b) == 1)


def _neighbours(walk: Walk) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(walk.states)]
    for one, other in walk.corridors:
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def _moves(walk: Walk) -> Moves:
    inner = [state for state in range(1, walk.states) if state != walk.goal]
    if walk.shape == "maze":
        neighbours = _neighbours(walk)
        return {room: [(each, 1) for each in neighbours[room]] for room in inner}
    stride = 2 if walk.shape == "ring" else 1
    moves = {}
    for state in inner:
        top, bottom = walk.forward[state % len(walk.forward)].as_integer_ratio()
        moves[state] = [((state + stride) % walk.states, top), (state - 1, bottom - top)]
    return moves


def _reachable(moves: Moves, start: int) -> list[int]:
    reached = [start]
    for state in reached:
        reached += [each for each, _ in moves.get(state, ()) if each not in reached]
    return reached


def _chance(moves: Moves, start: int, goal: int) -> Fraction:
    """Of reaching the goal before any other exit, by Cramer's rule."""
    unknowns = [start, *(state for state in moves if state not in (start, goal))]
    matrix, replaced = [], []
    for state in unknowns:
        odds = dict(moves[state])
        row = [sum(odds.values()) if other == state else -odds.get(other, 0) for other in unknowns]
        matrix.append(row)
        replaced.append([odds.get(goal, 0), *row[1:]])
    return Fraction(determinant(replaced), determinant(matrix))


def _value(walk: Walk) -> Fraction:
    moves = _moves(walk)
    chance = _chance(moves, walk.start, walk.goal)
    if walk.via is None:
        return chance
    return _chance(moves, walk.start, walk.via) * _chance(moves, walk.via, walk.goal) / chance


def _line(walk: Walk, rng: Rng) -> str:
    chances = [f"${latex.number(each)}$" for each in walk.forward]
    if rng.integer(0, 1):
        rule = f"Independently of earlier rounds, she wins with probability {chances[0]}."
        if len(chances) == 2:
            rule = (
                f"Her luck depends only on the number of tokens that she holds: she wins with probability {chances[0]} "
                f"if that number is even, and {chances[1]} if it is odd."
            )
        player = rng.choice(("Mira", "Noor", "Tess", "Yuki"))
        return (
            f"{player} starts a game with ${walk.start}$ token{'s' * (walk.start > 1)}. In each round she either wins "
            f"or loses one token. {rule} "
            f"She stops as soon as she has no tokens or has ${walk.goal}$ tokens. "
            f"The probability that she ends with ${walk.goal}$ tokens"
        )
    rule = f"Independently of earlier moves, it goes right with probability {chances[0]}."
    if len(chances) == 2:
        rule = (
            f"Each move depends only on its current position: it goes right with probability {chances[0]} "
            f"if that position is even, and {chances[1]} if it is odd."
        )
    walker = rng.choice(("particle", "flea", "robot"))
    return (
        f"A {walker} starts at ${walk.start}$ on the number line, and each second moves one unit left or right. {rule} "
        f"It stops as soon as it reaches $0$ or ${walk.goal}$. The probability that it ends at ${walk.goal}$"
    )


def _ring(walk: Walk, rng: Rng) -> str:
    walker, place = rng.choice((("frog", "stone"), ("cricket", "post"), ("sparrow", "perch")))
    places = "perches" if place == "perch" else f"{place}s"
    turn = rng.integer(0, walk.states - 1)
    start, goal, trap = ((state + turn) % walk.states + 1 for state in (walk.start, walk.goal, 0))
    return (
        f"Around a circle stand ${walk.states}$ {places}, numbered clockwise from $1$ to ${walk.states}$. "
        f"A {walker} starts on {place} ${start}$. Each jump, independently of the others, takes it two places "
        f"clockwise with probability ${latex.number(walk.forward[0])}$, passing over the {place} in between, and "
        f"otherwise one place counterclockwise. It stops as soon as it lands on {place} ${min(goal, trap)}$ or "
        f"{place} ${max(goal, trap)}$. The probability that it ends on {place} ${goal}$"
    )


def _maze(walk: Walk, rng: Rng) -> str:
    whole, place, link, walker = rng.choice(
        (
            ("maze", "room", "corridor", "mouse"),
            ("cave", "chamber", "tunnel", "bat"),
            ("lagoon", "island", "bridge", "tourist"),
        )
    )
    letters = "ABCDEFGHIJ"[: walk.states]
    names = rng.shuffled(letters)
    links = sorted("".join(sorted(names[room] for room in pair)) for pair in walk.corridors)
    first, second = sorted((names[0], names[walk.goal]))
    ending = f"the walk ends at ${names[walk.goal]}$"
    question = f"The probability that {ending}"
    if walk.via is not None:
        question = f"Given that {ending}, the probability that the {walker} visited ${names[walk.via]}$ at least once"
    return (
        f"A {whole} has ${walk.states}$ {place}s, labeled $A$ through ${letters[-1]}$, which are joined by the two-way "
        f"{link}s {latex.listing([f'${each}$' for each in links])}. A {walker} starts at ${names[walk.start]}$. "
        f"At each step, the {walker} follows one of the {link}s that leave the current {place}, chosen uniformly at "
        f"random and independently of earlier steps. The walk stops as soon as it reaches ${first}$ or ${second}$. "
        f"{question}"
    )

"""An acceleration or a tension in a system of blocks, rollers and pulleys with one degree of freedom.

With the speed of block A as the unit, the acceleration is the power of the forces over twice the kinetic energy.
A's mass is a multiple of M, and every other mass is a multiple of m.
"""

from dataclasses import astuple, dataclass
from fractions import Fraction
from math import gcd, lcm

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Rational

# The moment of inertia of each shape, over its mass times its radius squared
_ROLLERS = {
    "uniform solid cylinder": Fraction(1, 2),
    "thin-walled hollow cylinder": Fraction(1),
    "uniform solid sphere": Fraction(2, 5),
    "thin spherical shell": Fraction(2, 3),
}
_WHEELS = {"uniform disc": Fraction(1, 2), "light-spoked thin ring": Fraction(1)}
_DRUMS = ((1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2))
_SLOPE_OF_A, _SLOPE, _FRICTION, _SLOPE_FRICTION = r"\sin\alpha", r"\sin\theta", r"\mu", r"\mu\cos\theta"

_IDEALS = (
    "All strings are light and inextensible, stay taut and never slip, and all axles are light and frictionless.",
    "The strings are massless, do not stretch or slip, and remain taut; the axles have no mass and no friction.",
    "Neglect the mass of strings and axles, and friction in the bearings. No string stretches, slips or goes slack.",
)
_MOMENTS = (
    "Assuming that $A$ is descending,",
    "For the case in which $A$ moves down,",
    "Given that $A$ is on its way down,",
)


@dataclass(frozen=True)
class Body:
    shape: str
    """A roller, a wheel, or a "smooth" or "rough" block."""
    mass: int


@dataclass(frozen=True)
class SteppedPulley:
    inertia: int
    radii: tuple[int, int]
    """Of the drum on A's side, and of the drum on B's."""


@dataclass(frozen=True)
class Machine:
    driver: int
    """The mass of A."""
    driver_on_slope: bool
    movable: Body | None
    pulley: Body | SteppedPulley | None
    """None if it is light."""
    track: str
    """Where the loads move: "air", "table" or "slope"."""
    loads: tuple[Body, ...]
    wound: bool
    """The string leaves the top of the first load, and not its axle."""
    asks_tension: bool


class LinkedBodies(Family[Machine]):
    """An acceleration or a tension, as a formula, among blocks, rollers and pulleys joined by strings.

    The levels go from two bodies to five, and add inertia, rolling, a stepped pulley and a movable one.
    """

    name = "linked_bodies"

    def draw(self, rng: Rng, level: int) -> Machine:
        def body(*shapes: str) -> Body:
            return Body(rng.choice(shapes), rng.integer(1, 9))

        track = rng.choice(("slope", "slope", "table", "table", "air") if level < 3 else ("slope", "slope", "table"))
        blocks = ("smooth",) if track == "air" else ("smooth", "rough")
        loads = [body(*(blocks if level < 3 else _ROLLERS))]
        wound = loads[0].shape.endswith("cylinder") and rng.integer(0, 2) > 0
        pulley: Body | SteppedPulley | None = None
        if level > 3 or (level == 3 and rng.integer(0, 1)):
            pulley = SteppedPulley(rng.integer(1, 9), rng.choice(_DRUMS))
        elif level > 1:
            pulley = body(*_WHEELS)
        extras = rng.sample(("movable", "trailer"), max(level - 3, 0))
        if "trailer" in extras:
            loads.append(body("rough", rng.choice(tuple(_ROLLERS))))
        movable = body(*_WHEELS) if "movable" in extras else None
        on_slope = movable is None and rng.integer(0, 1) == 0
        return Machine(rng.integer(1, 9), on_slope, movable, pulley, track, tuple(loads), wound, rng.integer(0, 1) == 0)

    def solve(self, parameters: Machine) -> Solution:
        inertia, resistance = _reduced(parameters)
        driver, incline = parameters.driver, _SLOPE_OF_A if parameters.driver_on_slope else ""
        if parameters.asks_tension:
            # A's own equation of motion gives the tension, and its terms in M squared cancel.
            resistance[incline] += inertia
            terms = [(driver * value, factor) for factor, value in resistance.items()]
            return Solution(_quotient("Mmg", terms, driver, inertia))
        terms = [(Fraction(driver), f"M{incline}")]
        for factor, value in resistance.items():
            terms.append((-value, factor.replace(_FRICTION, r"\mu m") if _FRICTION in factor else f"m{factor}"))
        return Solution(_quotient("g", terms, driver, inertia))

    def state(self, parameters: Machine, rng: Rng) -> str:
        if parameters.asks_tension:
            wanted = "the tension in the string attached to $A$"
        elif parameters.driver_on_slope:
            wanted = "the acceleration of $A$, taken as positive down its ramp"
        else:
            wanted = "the acceleration of $A$, taken as positive downward"
        symbols = ["M", "m", "g"]
        symbols += [r"\alpha"] * parameters.driver_on_slope + [r"\theta"] * (parameters.track == "slope")
        symbols += [r"\mu"] * any(load.shape == "rough" for load in parameters.loads)
        return (
            f"{_driver_text(parameters)} {_pulley_text(parameters)} {_loads_text(parameters)}\n\n"
            f"{rng.choice(_IDEALS)} The acceleration due to gravity is $g$. {rng.choice(_MOMENTS)} "
            f"{rng.choice(('find', 'determine', 'derive a formula for'))} {wanted}. "
            f"Express it in terms of {latex.listing([f'${each}$' for each in symbols])}."
        )

    def size(self, parameters: Machine) -> int:
        """The equations of motion: one for each translation and each rotation."""
        rollers = sum(load.shape in _ROLLERS for load in parameters.loads)
        return 1 + 2 * bool(parameters.movable) + bool(parameters.pulley) + len(parameters.loads) + rollers

    def key(self, parameters: Machine) -> str:
        return repr(astuple(parameters))


def _reduced(machine: Machine) -> tuple[Fraction, dict[str, Fraction]]:
    """All but A, as A feels it: an inertia in units of m, and a resisting force in units of mg, by its factors."""
    inertia, speed = Fraction(0), Fraction(1)
    resistance = dict.fromkeys(("", _SLOPE_OF_A, _SLOPE, _FRICTION, _SLOPE_FRICTION), Fraction(0))
    if machine.movable:
        inertia += machine.movable.mass * (1 + _WHEELS[machine.movable.shape])
        resistance[""] -= machine.movable.mass
        speed *= 2
    if isinstance(machine.pulley, SteppedPulley):
        spin = speed / machine.pulley.radii[0]
        inertia += machine.pulley.inertia * spin**2
        speed = spin * machine.pulley.radii[1]
    elif machine.pulley:
        inertia += machine.pulley.mass * _WHEELS[machine.pulley.shape] * speed**2
    if machine.wound:
        speed /= 2
    for load in machine.loads:
        inertia += load.mass * (1 + _ROLLERS.get(load.shape, 0)) * speed**2
        if machine.track != "table":
            resistance[_SLOPE if machine.track == "slope" else ""] += load.mass * speed
        if load.shape == "rough":
            resistance[_SLOPE_FRICTION if machine.track == "slope" else _FRICTION] += load.mass * speed
    return inertia, resistance


def _quotient(outside: str, terms: list[tuple[Fraction, str]], driver: int, inertia: Fraction) -> str:
    """`outside` times the sum of the terms, over the whole inertia, with whole coefficients in lowest terms."""
    terms = [term for term in terms if term[0]]
    above, below = _content([value for value, _ in terms]), _content([driver, inertia])
    top, bottom = (above / below).as_integer_ratio()
    inside = latex.signed_sum((value / above, factor) for value, factor in terms)
    if len(terms) > 1:
        product = f"{outside}({inside})"
    elif inside.startswith("M"):
        product = f"M{outside}{inside[1:]}"
    else:
        product = outside + inside.removeprefix("1")
    total = latex.signed_sum([(bottom * driver / below, "M"), (bottom * inertia / below, "m")])
    return latex.fraction(latex.signed_sum([(top, product)]), total)


def _content(values: list[Rational]) -> Fraction:
    return Fraction(gcd(*(each.numerator for each in values)), lcm(*(each.denominator for each in values)))


def _amount(count: int, unit: str = "m") -> str:
    return f"${latex.signed_sum([(count, unit)])}$"


def _driver_text(machine: Machine) -> str:
    block = f"A block $A$ of mass {_amount(machine.driver, 'M')}"
    if machine.movable:
        return (
            f"{block} hangs by a short string from the axle of a movable pulley, a {machine.movable.shape} of mass "
            f"{_amount(machine.movable.mass)}. Another string is tied to the ceiling, runs vertically down, passes "
            "under the movable pulley and rises vertically."
        )
    if machine.driver_on_slope:
        return (
            rf"{block} slides on a fixed frictionless ramp at an angle $\alpha$ to the horizontal, "
            "tied to a string that runs straight up the ramp, parallel to it."
        )
    return f"{block} hangs from a vertical string."


def _pulley_text(machine: Machine) -> str:
    if isinstance(machine.pulley, SteppedPulley):
        first, second = (_amount(radius, "r") for radius in machine.pulley.radii)
        return (
            f"This string is wound on a drum of radius {first}, which is rigidly joined to a coaxial drum of radius "
            f"{second}. The pair turns on a fixed axle, with a total moment of inertia of "
            f"{_amount(machine.pulley.inertia, 'mr^2')}. As $A$ descends, the second drum winds in a string that"
        )
    if machine.pulley:
        wheel = f"a {machine.pulley.shape} of mass {_amount(machine.pulley.mass)}"
        return f"The string passes over a pulley on a fixed axle, {wheel}, and then"
    return "The string passes over a light pulley on a fixed axle, and then"


def _loads_text(machine: Machine) -> str:
    first, *others = machine.loads
    if machine.track == "air":
        return f"drops vertically to {_load_name(first, 'B')}, which hangs freely."
    surface = "table" if machine.track == "table" else "incline"
    if machine.track == "table":
        text = f"pulls {_load_name(first, 'B')} along a fixed horizontal table"
    else:
        text = rf"pulls {_load_name(first, 'B')} straight up a fixed incline at an angle $\theta$ to the horizontal"
    text += f", running parallel to the {surface}."
    if machine.wound:
        text += f" The string is wrapped around $B$, and unwinds from the side farthest from the {surface}."
    elif first.shape in _ROLLERS:
        text += " The string is attached to an axle through the center of $B$."
    for load in others:
        hitch = " by its axle" if load.shape in _ROLLERS else ""
        text += f" Behind $B$, {_load_name(load, 'C')} is towed{hitch} on a parallel string from the axle of $B$."
    for load, name in zip(machine.loads, "BC", strict=False):
        if load.shape == "rough":
            text += rf" The coefficient of kinetic friction between ${name}$ and the {surface} is $\mu$."
        elif load.shape == "smooth":
            text += f" There is no friction between ${name}$ and the {surface}."
    rollers = [f"${name}$" for load, name in zip(machine.loads, "BC", strict=False) if load.shape in _ROLLERS]
    if rollers:
        subject = f"Both {latex.listing(rollers)} roll" if len(rollers) > 1 else "The body $B$ rolls"
        text += f" {subject} without slipping."
    return text


def _load_name(load: Body, name: str) -> str:
    return f"a {load.shape if load.shape in _ROLLERS else 'block'} ${name}$ of mass {_amount(load.mass)}"

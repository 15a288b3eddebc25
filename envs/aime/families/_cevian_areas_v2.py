"""Areas and lengths that cevians cut out, found from ratios, from other areas, or from lengths."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from math_gym.episode.generated import Rng

from . import _plane_words as say
from ._cevian_areas import Masses, _area, _cross, _reduced
from ._measures import heron
from ._plane_problems import PlaneFamily, ask_root, ratio, sides
from ._plane_words import area, crossing, divides, extended, given, length, lengths, measures, on, triangle
from ._templated import Kinds, Problem, integers

_SIDES = {"D": "BC", "E": "CA", "F": "AB"}
_TWO_CEVIANS = on("D", "BC") + on("E", "CA") + crossing("P", "AD", "BE")


class _Cuts:
    """The points of a figure, as masses at A, B and C."""

    def __init__(self, **parts: tuple[int, int]) -> None:
        """`parts` are the ratios in which D, E and F divide their sides."""
        self.parts = parts
        self.crossings: list[tuple[str, str, str]] = []
        self.points: dict[str, Masses] = {"A": (1, 0, 0), "B": (0, 1, 0), "C": (0, 0, 1)}
        for name, (near, far) in parts.items():
            start, end = (self.points[each] for each in _SIDES[name])
            self.points[name] = tuple(far * one + near * other for one, other in zip(start, end, strict=True))

    @classmethod
    def through(cls, a: int, b: int, c: int) -> "_Cuts":
        """Three cevians through the point P that has these masses."""
        cuts = cls(D=(c, b), E=(a, c), F=(b, a))
        cuts.points["P"] = (a, b, c)
        return cuts

    def placed(self) -> str:
        return "".join(divides(name, _SIDES[name], parts) for name, parts in self.parts.items())

    def meet(self, name: str, one: str, other: str) -> str:
        lines = (_cross(self.points[ends[0]], self.points[ends[1]]) for ends in (one, other))
        self.points[name] = _reduced(_cross(*lines))
        self.crossings.append((name, one, other))
        return crossing(name, one, other)

    def nudged(self) -> Iterator["_Cuts"]:
        """The same figure with each ratio changed in turn."""
        for name, (near, far) in self.parts.items():
            cuts = _Cuts(**{**self.parts, name: (13 * near, 11 * far)})
            for each in self.crossings:
                cuts.meet(*each)
            yield cuts

    def share(self, region: str) -> Fraction:
        return _area([self.points[name] for name in region])


def _from_one_area(
    rng: Rng, steps: int, setting: str, cuts: _Cuts, known: str, wanted: str, nudged: Iterable[_Cuts] = ()
) -> Problem | None:
    """One region's area is given, mostly so that another's is whole.

    `nudged` has a figure for each given ratio, with that one changed, unless they are the ratios on the sides.
    """
    start, end = rng.choice(known.split()), rng.choice(wanted.split())
    scale = cuts.share(end) / cuts.share(start)
    size = rng.choice((scale.denominator * rng.integer(1, 12), rng.integer(2, 120)))
    if start == end or scale == 1 or size > 999:
        return None
    if any(other.share(end) == scale * other.share(start) for other in nudged or cuts.nudged()):
        return None  # a given ratio is idle
    return ask_root(rng, steps, setting + given(measures(area(start), size)), {area(end): (size * scale) ** 2})


def _random_cuts(rng: Rng, names: str, largest: int) -> _Cuts:
    return _Cuts(**{name: ratio(rng, largest) for name in names})


def _inscribed_triangle(rng: Rng) -> Problem | None:
    cuts = _random_cuts(rng, "DEF", 5)
    return _from_one_area(rng, 1, triangle() + cuts.placed(), cuts, "ABC DEF", "ABC DEF")


def _part_of_a_cevian(rng: Rng) -> Problem | None:
    cuts, whole = _random_cuts(rng, "DE", 7), rng.integer(6, 90)
    setting = triangle() + cuts.placed() + cuts.meet("P", "AD", "BE") + given(*lengths(AD=whole))
    low = whole * cuts.share("BCP")
    return ask_root(rng, 1, setting, {length("PD"): low**2, length("AP"): (whole - low) ** 2})


def _two_ratios(rng: Rng) -> Problem | None:
    cuts = _random_cuts(rng, "DE", 7)
    setting = triangle() + cuts.placed() + cuts.meet("P", "AD", "BE")
    return _from_one_area(rng, 2, setting, cuts, "ABC APE BDP", "CDPE DEP CDPE")


def _around_the_crossing(rng: Rng, largest: int) -> tuple[str, _Cuts, Fraction] | None:
    """Three areas at P fix the figure. Gives its words, its points and its whole area."""
    (left, right), middle = sorted(rng.sample(range(1, largest), 2)), rng.integer(2, largest)
    if middle**2 <= left * right:
        return None
    cuts = _Cuts.through(right * (middle + left), left * (middle + right), middle**2 - left * right)
    facts = given(*(measures(area(name), size) for name, size in (("APE", left), ("ABP", middle), ("BDP", right))))
    return triangle() + _TWO_CEVIANS + facts, cuts, middle / cuts.share("ABP")


def _three_areas(rng: Rng) -> Problem | None:
    if not (found := _around_the_crossing(rng, 40)):
        return None
    setting, cuts, whole = found
    region = rng.choice(("CDPE", "ABC", "CDE"))
    return ask_root(rng, 2, setting, {area(region): (whole * cuts.share(region)) ** 2})


def _transversal(rng: Rng) -> Problem | None:
    cuts = _random_cuts(rng, "DEF", 5)
    setting = triangle() + cuts.placed() + cuts.meet("P", "AD", "EF")
    return _from_one_area(rng, 3, setting, cuts, "ABC AFP", "BDPF CDPE DEP BCP")


def _masses(ap: int, pd: int, bp: int, pe: int) -> _Cuts | None:
    a, b = pd * (bp + pe), pe * (ap + pd)
    return _Cuts.through(a, b, c) if (c := ap * bp - pd * pe) > 0 else None


def _ratios_on_cevians(rng: Rng) -> Problem | None:
    (pd, ap), (pe, bp) = ratio(rng, 7), sorted(ratio(rng, 7))
    if not (cuts := _masses(ap, pd, bp, pe)):
        return None
    setting = triangle() + _TWO_CEVIANS + f"The ratios at that point are $AP : PD = {ap} : {pd}$ and "
    setting += f"$BP : PE = {bp} : {pe}$. "
    nudged = filter(None, (_masses(13 * ap, 11 * pd, bp, pe), _masses(ap, pd, 13 * bp, 11 * pe)))
    return _from_one_area(rng, 3, setting, cuts, "ABC CDPE", "CDE CDPE APE BDP", nudged)


def _three_cevians(rng: Rng) -> Problem | None:
    cuts = _random_cuts(rng, "DEF", 5)
    setting = triangle() + cuts.placed() + cuts.meet("P", "AD", "BE") + cuts.meet("Q", "BE", "CF")
    setting += cuts.meet("R", "CF", "AD")
    return _from_one_area(rng, 4, setting, cuts, "ABC APE BDP", "PQR") if cuts.share("PQR") else None


def _lengths_on_cevians(rng: Rng) -> Problem | None:
    (c, ap, bp), (pd, pe) = sides(rng, 18), integers(rng, 2, 1, 9)
    if not (cuts := _masses(ap, pd, bp, pe)):
        return None
    setting = triangle(*lengths(AB=c)) + _TWO_CEVIANS + given(*lengths(AP=ap, PD=pd, BP=bp, PE=pe))
    region = rng.choice(("ABC", "CDPE", "CDE"))
    scale = cuts.share(region) / cuts.share("ABP")
    return ask_root(rng, 4, setting, {area(region): heron(c * c, ap * ap, bp * bp) * scale**2})


def _third_cevian(rng: Rng) -> Problem | None:
    if not (found := _around_the_crossing(rng, 36)):
        return None
    setting, cuts, whole = found
    one, other, regions = rng.choice((("CF", "DE", "DFQ EFQ"), ("AD", "EF", "AFQ DEQ"), ("BE", "DF", "BFQ DEQ")))
    setting += extended("CP", "AB", "F") + cuts.meet("Q", one, other)
    region = rng.choice(regions.split())
    return ask_root(rng, 5, setting, {area(region): (whole * cuts.share(region)) ** 2})


def _across_the_bisector(rng: Rng) -> Problem | None:
    """The cevian at right angles to the bisector cuts off AE = AB."""
    a, b, c = sides(rng, 30)
    setting = say.with_sides(a, b, c) + say.bisector("BAC", "D") + on("E", "CA", r"$BE \perp AD$")
    setting += crossing("P", "AD", "BE") + extended("CP", "AB", "F")
    cuts = _Cuts.through(b - c, b, c)
    region = rng.choice(("DEF", "BDPF", "AFPE", "EFP"))
    return ask_root(rng, 5, setting, {area(region): heron(a * a, b * b, c * c) * cuts.share(region) ** 2})


class CevianAreasV2(PlaneFamily):
    """Find an area or a length that cevians and transversals cut from a triangle.

    The first levels give the ratios on the sides. The later ones give areas or lengths, from which the ratios must
    be recovered, and add a third cevian.
    """

    name = "cevian_areas"
    version = 2

    def kinds(self) -> Kinds:
        return {
            1: (_inscribed_triangle, _part_of_a_cevian),
            2: (_two_ratios, _three_areas),
            3: (_transversal, _ratios_on_cevians),
            4: (_three_cevians, _lengths_on_cevians),
            5: (_third_cevian, _across_the_bisector),
        }

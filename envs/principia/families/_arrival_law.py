"""The law of a count or a waiting time, when Poisson streams are thinned, merged and conditioned on."""

from dataclasses import dataclass
from fractions import Fraction

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ._laws import form_wanted, law

_SETTINGS = (("Messages", "message", "a server"), ("Particles", "particle", "a counter"), ("Calls", "call", "a desk"))
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


@dataclass(frozen=True)
class Streams:
    rates: tuple[int, ...]
    kept: tuple[Fraction, ...]
    """For each source, the chance that an arrival is logged. It is empty if they all are."""
    is_hidden: bool
    """Whether the last rate must be found from the chance that the first source is logged before the last."""
    rank: int
    """Which logged arrival's time is asked for, or 0 if a count is."""
    window: int
    """The count is of the minutes up to this one."""
    totals: tuple[tuple[int, int], ...]
    """Times, each with the number of all arrivals until then. The count starts at the last but one."""

    @property
    def logged_rates(self) -> list[Fraction]:
        return [rate * share for rate, share in zip(self.rates, self.kept or [Fraction(1)] * 3, strict=False)]


class ArrivalLaw(Family[Streams]):
    """The distribution of a count or a waiting time in independent Poisson streams.

    The levels merge the streams, thin them, and condition on the number of arrivals. Above those, one rate must first
    be found from the chance that a source wins a race.
    """

    name = "arrival_law"

    def draw(self, rng: Rng, level: int) -> Streams | None:
        rates = tuple(rng.integer(2, 30 if level == 1 else 12) for _ in range(2 if level == 3 else 3))
        denominators = [rng.integer(2, 6) for _ in rates] if level > 1 else []
        kept = tuple(Fraction(rng.integer(1, each - 1), each) for each in denominators)
        if len(set(kept)) == 1:
            return None  # the rates would not matter
        if level in (3, 5):
            start, window, end = sorted(rng.sample(range(2, 13), 3))
            early = rng.integer(3, 30)
            totals = ((start, early), (end, early + rng.integer(5, 40)))
            return Streams(rates, kept, level == 5, 0, window, totals if level == 5 else totals[1:])
        if rng.integer(0, 1):
            return Streams(rates, kept, level == 4, 1 if level == 1 else rng.integer(2, 9), 0, ())
        return Streams(rates, kept, level == 4, 0, rng.integer(2, 12), ())

    def solve(self, parameters: Streams) -> Solution | None:
        rate = sum(parameters.logged_rates, Fraction(0))
        if parameters.rank:
            return Solution(law("Gamma", parameters.rank, rate) if parameters.rank > 1 else law("Exponential", rate))
        if not parameters.totals:
            return Solution(law("Poisson", rate * parameters.window))
        (start, early), (end, total) = ((0, 0), *parameters.totals)[-2:]
        share = rate / sum(parameters.rates) * Fraction(parameters.window - start, end - start)
        return Solution(law("Binomial", total - early, share))

    def state(self, parameters: Streams, rng: Rng) -> str:
        things, thing, place = rng.choice(_SETTINGS)
        sources = latex.listing(list("ABC"[: len(parameters.rates)]))
        rates = [f"${rate}$" for rate in parameters.rates]
        if parameters.is_hidden:
            rates[-1] = "$r$"
        text = (
            f"{things} reach {place} from sources {sources} as independent Poisson processes that start at time $0$, "
            f"at rates of {latex.listing(rates)} per minute, respectively. "
        )
        if parameters.kept:
            chances = latex.listing([f"${latex.number(each)}$" for each in parameters.kept])
            text += (
                f"Independently of all else, {thing}s from {sources} are logged with probabilities {chances}, "
                "respectively. "
            )
        else:
            text += f"Every {thing} is logged. "
        if parameters.is_hidden:
            first, _, last = parameters.logged_rates
            chance = "unconditional probability" if parameters.totals else "probability"
            text += (
                f"The constant $r$ is such that the first logged {thing} from A precedes the first logged {thing} "
                f"from C with {chance} ${latex.number(first / (first + last))}$. "
            )
        if parameters.rank:
            asked = f"the time, in minutes, of the {_ORDINALS[parameters.rank - 1]} logged {thing}"
        else:
            start = parameters.totals[0][0] if len(parameters.totals) > 1 else 0
            asked = f"the number of logged {thing}s that arrive between times ${start}$ and ${parameters.window}$"
        if parameters.totals:
            counts = latex.listing([f"${count}$ by time ${time}$" for time, count in parameters.totals])
            asked += f", given that the number of all arrivals, logged or not, is {counts}"
        form = form_wanted(["Poisson", "Binomial", "Exponential", "Gamma"], rng)
        return f"{text}{rng.choice(('Find', 'Determine'))} the distribution of {asked}. {form}"

    def size(self, parameters: Streams) -> int:
        """The number of steps: merging, thinning, each total that is given, and finding a rate."""
        return 1 + bool(parameters.kept) + len(parameters.totals) + 2 * parameters.is_hidden

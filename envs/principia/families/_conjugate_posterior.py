"""The posterior distribution of a rate or a probability under a conjugate prior."""

from dataclasses import dataclass
from fractions import Fraction

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ._laws import form_wanted, law


@dataclass(frozen=True)
class Inference:
    family: str
    prior: tuple[int, int]
    by_moments: bool
    """Whether the prior is given by its mean and variance."""
    counted: tuple[int, int]
    """Successes and failures, or events and hours."""
    waits: tuple[int, ...]
    """The trials or hours that each further experiment took to its first event."""
    cutoff: int
    """How long one more experiment went on with no event, or 0."""
    scale: int
    """If not 0, this multiple of the parameter is asked for."""
    rival: tuple[int, int]
    """The second rate's prior shape and its count, or zeros if the scaled parameter is asked for alone."""

    @property
    def posterior(self) -> tuple[int, int]:
        failures = sum(self.waits) + self.cutoff - len(self.waits) * (self.family == "Beta")
        return self.prior[0] + self.counted[0] + len(self.waits), self.prior[1] + self.counted[1] + failures


class ConjugatePosterior(Family[Inference]):
    """The posterior distribution of a probability or a Poisson rate under a beta or gamma prior.

    The levels give the prior by its moments, and add waiting times of which one is cut short. Above those, the
    posterior is rescaled, and then combined with that of a second rate.
    """

    name = "conjugate_posterior"

    def draw(self, rng: Rng, level: int) -> Inference | None:
        family = rng.choice(("Beta", "Gamma")) if level < 4 else "Gamma"
        prior, counted = (rng.integer(2, 12), rng.integer(2, 12)), (rng.integer(2, 30), rng.integer(2, 30))
        waits = tuple(sorted(rng.integer(2, 12) for _ in range(rng.integer(2, 4)))) if level > 2 else ()
        cutoff, scale = rng.integer(5, 15) * (level > 2), rng.integer(2, 6) * (level > 3)
        rival = (rng.integer(2, 12), rng.integer(2, 30)) if level == 5 else (0, 0)
        return Inference(family, prior, level > 1, counted, waits, cutoff, scale, rival)

    def solve(self, parameters: Inference) -> Solution | None:
        shape, second = parameters.posterior
        rate = Fraction(second, parameters.scale or 1)
        if not any(parameters.rival):
            return Solution(law(parameters.family, shape, rate))
        # The second rate's prior rate and its hours, both at least 2, add up to the rate of the scaled parameter.
        return Solution(law("Gamma", shape + sum(parameters.rival), rate)) if rate >= 4 else None

    def state(self, parameters: Inference, rng: Rng) -> str:
        is_beta, (a, b), (events, rest) = parameters.family == "Beta", parameters.prior, parameters.counted
        name = "p" if is_beta else r"\lambda"
        if parameters.by_moments:
            mean = Fraction(a, a + b) if is_beta else Fraction(a, b)
            variance = mean * (1 - mean) / (a + b + 1) if is_beta else mean / b
            prior = f"mean ${latex.number(mean)}$ and variance ${latex.number(variance)}$"
        else:
            prior = f"first shape ${a}$ and second shape ${b}$" if is_beta else f"shape ${a}$ and rate ${b}$"
        waits = latex.listing([f"${each}$" for each in parameters.waits]) if parameters.waits else ""
        if is_beta:
            text = (
                f"Given $p$, trials succeed independently with probability $p$. The prior of $p$ is a beta "
                f"distribution with {prior}. A run of ${events + rest}$ trials has ${events}$ successes. "
            )
            more = (
                f"Further runs, each stopped at its first success, take {waits} trials, that success included. A last "
                f"run is abandoned after ${parameters.cutoff}$ trials with no success. "
            )
        else:
            event = rng.choice(("fault", "alarm", "decay"))
            text = (
                rf"Given $\lambda$, {event}s occur as a Poisson process at $\lambda$ per hour. The prior of $\lambda$ "
                f"is a gamma distribution with {prior}. A watch of ${rest}$ hours sees ${events}$ {event}s. "
            )
            more = (
                f"Further watches, each stopped at its first {event}, last {waits} hours. A last watch is abandoned "
                f"after ${parameters.cutoff}$ hours with no {event}. No two watches overlap. "
            )
        text += more if waits else ""
        asked = latex.signed_sum([(parameters.scale or 1, name)])
        if any(parameters.rival):
            rate = Fraction(parameters.posterior[1], parameters.scale)
            hours = rate // 2
            text += (
                rf"A second Poisson process has $\mu$ events per hour, and both it and $\mu$ are independent of the "
                rf"above. The prior of $\mu$ is a gamma distribution with shape ${parameters.rival[0]}$ and rate "
                f"${latex.number(rate - hours)}$, and ${hours}$ hours of that process show ${parameters.rival[1]}$ "
                "events. "
            )
            asked += r" + \mu"
        verb = rng.choice(("Find", "Determine", "Identify", "Work out"))
        return f"{text}{verb} the posterior distribution of ${asked}$. {form_wanted([parameters.family], rng)}"

    def size(self, parameters: Inference) -> int:
        """The number of steps."""
        return 1 + sum(map(bool, (parameters.by_moments, parameters.waits, parameters.scale, any(parameters.rival))))

"""How the families of named distributions write an answer, and ask for one."""

from collections.abc import Sequence

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational

_PARAMETERS = {
    "Normal": "mean, variance",
    "Poisson": "mean",
    "Binomial": "trials, success probability",
    "Exponential": "rate",
    "Gamma": "shape, rate",
    "Beta": "first shape, second shape",
}


def law(name: str, *parameters: Rational) -> str:
    listed = ", ".join(map(latex.number, parameters))
    return rf"\operatorname{{{name}}}" + (rf"\left({listed}\right)" if r"\frac" in listed else f"({listed})")


def form_wanted(names: Sequence[str], rng: Rng) -> str:
    forms = " or ".join(f"{name}({_PARAMETERS[name]})" for name in names)
    request = rng.choice(("Give the answer as", "Write it in the form", "State it as"))
    return f"{request} {forms}, with exact values."

"""The words for how a figure is decorated, and for when two designs are the same."""

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._symmetry_groups import Marks, Proper, Rule, Total


def marking(counts: tuple[int, ...], parts: str, palette: list[str]) -> str:
    marks = [f"${count}$ {colour}" for count, colour in zip(counts, palette, strict=False)]
    marks[0] = f"${counts[0]}$ of {parts} {'is' if counts[0] == 1 else 'are'} <<painted;;colored;;marked>> {palette[0]}"
    return f"exactly {latex.listing(marks)}, <<with the rest left plain;;the others staying blank>>"


def rule_clause(rule: Rule, parts: str, palette: list[str]) -> str:
    if isinstance(rule, Marks):
        return marking(rule.counts, parts, palette)
    if isinstance(rule, Total):
        return (
            f"each of {parts} <<is assigned;;receives;;carries>> an integer from ${rule.low}$ to ${rule.high}$, "
            "<<repeats allowed;;not necessarily distinct>>, <<so that these add up to;;their sum being;;for a total "
            f"of>> ${rule.total}$"
        )
    ending = (
        "<<no two adjacent ones alike;;with adjacent ones different>>"
        if isinstance(rule, Proper)
        else "repeats allowed"
    )
    return f"each of {parts} <<gets;;is given>> one of ${rule.colours}$ <<finishes;;shades;;textures>>, {ending}"


def question(asked: str, flat: bool, rng: Rng) -> tuple[str, str]:
    """What makes two designs the same, and the phrase for the count."""
    designs = rng.choice(("designs", "patterns", "arrangements", "decorations"))
    motion = "a rotation in the plane" if flat else "a rotation in space"
    if asked == "all":
        motion = "<<a rotation or a reflection;;a reflection or a rotation>>"
    same = (
        f"<<Two {designs} <<are the same;;count as one;;are considered identical>> <<exactly when;;if and only if>> "
        f"{motion} <<carries;;takes;;turns>> one into the other;;Only {designs} that differ by {motion} are "
        "<<regarded as equal;;considered identical>>>>."
    )
    ending = {"achiral": " that match their own mirror image", "chiral": " that differ from their own mirror image"}
    return same, f"the number of <<different;;distinct>> {designs}{ending.get(asked, '')}"

"""Which families a generated split serves, and in which versions.

A label such as `root_sums-v1` names one version. Runs and samplers store labels, so that they go on with the same tasks
after a release adds a family or a version.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from math_gym.episode.generated import Family, as_family

_BEFORE_LABELS = """
    absorbing_walk avoiding_strings cevian_areas circle_chords factor_pairs floor_sums periodic_recurrence power_tower
    root_sums subset_residues urn_conditionals
    am_gm cauchy_schwarz power_mean relation sum_of_squares
    function_range implicit_curve linked_bodies matrix_exponential singular_matrix stability sum_density
    log_integrals rational_series sidon_subset spread_points
    box_corners broken_lines comparison completed_squares engel_form holder_powers linear_extremes symmetric_traps
    tangent_lines unattained_bounds weighted_means
"""
"""Our families when runs and samplers stored no labels. All were at version 1."""


def label(family: Family[Any]) -> str:
    return f"{family.name}-v{family.version}"


def newest(families: Iterable[Family[Any]]) -> list[Family[Any]]:
    return list({each.name: each for each in sorted(families, key=lambda each: each.version)}.values())


def stored(families: Sequence[Family[Any]], labels: Collection[str] | None) -> list[Family[Any]]:
    """The families that a run or a sampler had. `labels` is None for one that stored none."""
    if labels is None:
        labels = [label(each) for each in families if _came_before_labels(each) or not _is_ours(each)]
    kept = {each.name: each for each in newest(each for each in families if label(each) in labels)}
    return [kept[each.name] for each in newest(families) if each.name in kept] or newest(families)


def to_state(families: Sequence[Family[Any]]) -> dict[str, list[str]]:
    """What a sampler stores. A state from before labels needs none, and so is saved as it was loaded."""
    if all(map(_came_before_labels, families)):
        return {}
    return {"lineup": list(dict.fromkeys(map(label, families)))}


def from_state(state: Mapping[str, Any]) -> list[str] | None:
    labels: list[str] | None = state.get("lineup")
    if labels is not None and not (isinstance(labels, list) and all(isinstance(each, str) for each in labels)):
        raise ValueError("its lineup is not a list of families")
    return labels


def choose(
    families: Sequence[Family[Any]], lineup: Sequence[Family[Any]], given: Sequence[Any] | None
) -> list[Family[Any]]:
    """What `family=` asks for: a benchmark's by name or label, and a user's as a class, instance or `"module:Class"`.

    The `lineup` is served if nothing is asked for, and says which version a bare name means.
    """
    if given is None:
        return list(lineup)
    by_name = {each.name: each for each in (*newest(families), *lineup)}
    known = by_name | {label(each): each for each in families}
    chosen: dict[str, Family[Any]] = {}
    for each in given or [None]:
        if each is None or (isinstance(each, str) and ":" not in each):
            if each not in known:
                raise ValueError(
                    f"family must be one or several of {list(by_name)}, not {each or given!r}. "
                    f"A name may end in one of its versions, as in {label(families[0])!r}."
                )
            family = known[each]
        else:
            family = as_family(each)
            others = [by_name.setdefault(family.name, family), *families]
            if not any(type(other) is type(family) for other in others):
                raise ValueError(f"There is already a family named {family.name!r}, and an id must have one meaning.")
        if chosen.setdefault(family.name, family).version != family.version:
            raise ValueError(
                f"family holds two versions of {family.name!r}. Choose one, or give each a source of a Mix."
            )
    return [chosen[name] for name in by_name if name in chosen]


def _came_before_labels(family: Family[Any]) -> bool:
    return _is_ours(family) and family.version == 1 and family.name in _BEFORE_LABELS.split()


def _is_ours(family: Family[Any]) -> bool:
    return type(family).__module__.startswith("math_gym.envs.")

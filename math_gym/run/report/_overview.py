"""What was run and how it scored, as JSON data. The page computes no statistic of its own."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from math_gym.run._comparison import Comparison, compare
from math_gym.run._policies import BUILT_IN_POLICIES
from math_gym.run._scores import Score, StandardMean, standard_means
from math_gym.run._statistics import Estimate
from math_gym.run.records import Episode
from math_gym.run.report._privacy import Redactor


def run(folder: Path, description: Mapping[str, Any], scores: list[Score], redactor: Redactor) -> dict[str, Any]:
    shown = redactor.description(description)
    sections = {name: shown.get(name) for name in ("settings", "sandbox", "fingerprints", "versions")}
    return {
        "folder": str(folder),
        "started": str(shown.get("started", "")),
        "planned": shown.get("planned"),
        "episodes": sum(score.episodes for score in scores),
        "sections": {name: list(_flat(part, "")) for name, part in sections.items()},
        "scores": [_score(score) for score in scores],
        "standardMeans": [_mean(row) for row in standard_means(scores)],
    }


def paired(runs: list[list[Score]]) -> list[dict[str, Any]]:
    """Each later run less the first."""
    return [
        {"run": number, "pairs": [_comparison(each) for each in compare(runs[0], scores)]}
        for number, scores in enumerate(runs[1:], start=1)
    ]


def finite(number: float | None) -> float | None:
    """JSON has no NaN or infinity, which a wrapper may have made of a reward."""
    return number if number is not None and math.isfinite(number) else None


def costs(of: Score | Episode) -> dict[str, float | None]:
    return {"read": finite(of.prompt_tokens), "written": finite(of.completion_tokens), "seconds": finite(of.seconds)}


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "name": comparison.name,
        "env": comparison.env,
        "old": comparison.old_policy,
        "new": comparison.new_policy,
        "difference": _estimate(comparison.difference),
        "isSignificant": comparison.is_significant,
        "conclusion": comparison.conclusion,
        "differing": [each for each in comparison.differing if all(map(math.isfinite, each[1:]))],
    }


def _mean(row: Score | StandardMean) -> dict[str, Any]:
    ends = row.ungraded_range
    return {
        "name": row.name,
        "policy": row.policy,
        "isCheck": row.policy in BUILT_IN_POLICIES,
        "mean": _estimate(row.mean),
        "ungradedRange": ends if ends and all(map(math.isfinite, ends)) else None,
    }


def _score(score: Score) -> dict[str, Any]:
    return _mean(score) | {
        "env": score.env,
        "episodes": score.episodes,
        "repeats": score.repeats,
        "costs": costs(score),
        "passAt": list(score.pass_at.items()),
        "majority": score.majority,
        "statuses": score.statuses,
        "cutOff": score.cut_off,
        "breakdown": [
            [key, [[label, _estimate(part)] for label, part in parts.items()]] for key, parts in score.breakdown.items()
        ],
    }


def _estimate(estimate: Estimate | None) -> dict[str, float] | None:
    return vars(estimate) if estimate and all(map(math.isfinite, vars(estimate).values())) else None


def _flat(value: object, name: str) -> Iterator[tuple[str, str]]:
    """Each setting that is set, under its dotted name."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name}.{key}" if name else key)
    elif value not in (None, []):
        items = value if isinstance(value, list) else [value]
        yield name, ", ".join(item if isinstance(item, str) else json.dumps(item) for item in items)

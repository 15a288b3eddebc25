"""What was run and how it scored, as JSON data. The page computes no statistic of its own."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from math_gym.run._policies import BUILT_IN_POLICIES
from math_gym.run._scores import Score, differences
from math_gym.run._statistics import Estimate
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
    }


def paired(runs: list[list[Score]]) -> list[dict[str, Any]]:
    """Each later run less the first."""
    return [
        {
            "run": number,
            "pairs": [
                {"name": new.name, "old": old.policy, "new": new.policy, "difference": _estimate(difference)}
                for old, new, difference in differences(runs[0], scores)
            ],
        }
        for number, scores in enumerate(runs[1:], start=1)
    ]


def finite(number: float) -> float | None:
    """JSON has no NaN or infinity, which a wrapper may have made of a reward."""
    return number if math.isfinite(number) else None


def _score(score: Score) -> dict[str, Any]:
    return {
        "env": score.env,
        "name": score.name,
        "policy": score.policy,
        "isCheck": score.policy in BUILT_IN_POLICIES,
        "episodes": score.episodes,
        "mean": _estimate(score.mean),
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

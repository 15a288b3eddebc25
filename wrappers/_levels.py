"""How often the policy solves each family at each level, and which level to draw next."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

_FORMAT = 1
_MEMORY = 0.97
"""What is left of a level's record after one more episode of it, so about the last 30 count."""
_EXPLORATION = 0.01
_FRONTIER = 0.3
_LEARNT = 0.75


class LevelRecord:
    def __init__(self) -> None:
        self._totals: dict[str, dict[int, tuple[float, float]]] = {}

    def add(self, family: str, level: int, reward: float) -> None:
        levels = self._totals.setdefault(family, {})
        rewards, episodes = levels.get(level, (0.0, 0.0))
        levels[level] = rewards * _MEMORY + reward, episodes * _MEMORY + 1

    def weights(self, family: str, levels: Sequence[int]) -> list[float]:
        """The chance of each level. It is highest where about half the episodes are solved."""
        totals = [self._totals.get(family, {}).get(level, (0.0, 0.0)) for level in levels]
        rates = [(rewards + 0.25) / (episodes + 0.5) for rewards, episodes in totals]  # a half, if never tried
        weights = [(4 * rate * (1 - rate)) ** 2 + _EXPLORATION for rate in rates]
        # Where nothing is mixed, the easiest level that is not yet learnt is where that will change first.
        weights[next((index for index, rate in enumerate(rates) if rate < _LEARNT), -1)] += _FRONTIER
        return [weight / sum(weights) for weight in weights]

    def choose(self, family: str, levels: Sequence[int], rng: np.random.Generator) -> int:
        return int(rng.choice(levels, p=self.weights(family, levels)))

    def state(self) -> dict[str, Any]:
        families = {
            family: {
                str(level): {"rewards": rewards, "episodes": episodes} for level, (rewards, episodes) in levels.items()
            }
            for family, levels in self._totals.items()
        }
        return {"format": _FORMAT, "families": families}

    def restore(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping) or state.get("format") != _FORMAT:
            raise ValueError(f"This is not a curriculum's state of format {_FORMAT}.")
        try:
            totals = {
                family: {
                    int(level): (float(each["rewards"]), float(each["episodes"])) for level, each in levels.items()
                }
                for family, levels in state["families"].items()
            }
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ValueError(f"The curriculum's state is damaged: {error!r}.") from error
        if not all(
            0 <= rewards <= episodes < np.inf for levels in totals.values() for rewards, episodes in levels.values()
        ):
            raise ValueError("The curriculum's state is damaged: rewards must lie between 0 and the episodes.")
        self._totals = totals

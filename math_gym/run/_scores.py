"""Totals for each environment and policy."""

from collections import Counter
from dataclasses import dataclass, field

from rich.table import Table
from rich.text import Text

from math_gym.records import Episode
from math_gym.task import Status


@dataclass
class _Total:
    reward: float = 0.0
    statuses: Counter[Status] = field(default_factory=Counter)

    @property
    def graded(self) -> int:
        return self.statuses.total() - self.statuses[Status.UNGRADED]


class Scores:
    def __init__(self) -> None:
        self._totals: dict[tuple[str, str], _Total] = {}

    def __bool__(self) -> bool:
        return bool(self._totals)

    def add(self, episode: Episode) -> None:
        total = self._totals.setdefault((episode.env, episode.policy), _Total())
        total.reward += episode.reward
        total.statuses[episode.status] += 1

    def table(self, title: str) -> Table:
        """`ungraded` episodes are counted under their status, and left out of the score."""
        table = Table("environment", "policy", title=Text(title), title_justify="left")
        table.add_column("score", justify="right", no_wrap=True)
        table.add_column("mean", justify="right")
        table.add_column("statuses")
        rows = sorted(self._totals.items())
        for (env, policy), total in rows:
            _add_row(table, env.removeprefix("math_gym/").removesuffix("-v0"), policy, total)
        if len({env for env, _ in self._totals}) > 1:
            table.add_section()
            for policy in sorted({policy for _, policy in self._totals}):
                totals = [total for (_, each), total in rows if each == policy]
                statuses = sum((total.statuses for total in totals), Counter())
                _add_row(table, "all", policy, _Total(sum(total.reward for total in totals), statuses))
        return table


def _add_row(table: Table, env: str, policy: str, total: _Total) -> None:
    mean = f"{total.reward / total.graded:.3f}" if total.graded else "-"
    statuses = ", ".join(f"{total.statuses[status]} {status}" for status in Status if total.statuses[status])
    table.add_row(Text(env), Text(policy), f"{round(total.reward, 2):g} of {total.graded}", mean, statuses)

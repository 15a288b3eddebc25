"""Tries the policies on one family, with its benchmark's own grader."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, islice

from policies import ANSWER, CODE, PROOF, Example, Policy
from policies._text import options

from math_gym.episode import lineup, registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.generated import FIRST_TRAINING_SEED
from math_gym.episode.resources import Resources

MARGIN = 0.05
"""What a shortcut may earn, over chance if there are options."""
FIRST_LIMITED_LEVEL = 2
_FIRST_EXAMPLE_SEED = FIRST_TRAINING_SEED + 10**6
_CODE_COST = 10
"""Tasks that take code are slow to make and to grade, so there are this many times fewer of them."""
_CLEAR = 3
"""Standard errors between a reward and the limit, at which no more tasks are needed."""


@dataclass(frozen=True)
class Effort:
    tasks: int = 200
    """At each level."""
    examples: int = 400
    """Other tasks, whose references the fitted policies see."""
    rounds: int = 10
    """At most, of as many tasks again, for a policy that comes near the limit."""
    doubt: float = 0
    """The standard errors by which a reward must pass the limit to count."""


@dataclass(frozen=True)
class Score:
    policy: Policy
    level: int
    limit: float
    tasks: int = 0
    applied: int = 0
    earned: float = 0
    is_over: bool = False

    @property
    def is_limited(self):
        return self.policy.is_limited and self.level >= FIRST_LIMITED_LEVEL

    @property
    def reward(self):
        """The mean over all tasks, including those to which the policy doesn't apply."""
        return self.earned / self.tasks

    @property
    def excess(self):
        """Over the limit, in standard errors."""
        return (self.reward - self.limit) / (self.limit * (1 - self.limit) / self.tasks) ** 0.5


def families(*, all_versions=False):
    """Each family of each registered benchmark, once, as a pair of the benchmark's class and the family."""
    found = {}
    for benchmark in map(declaration, registry.benchmark_names()):
        for family in benchmark.families:
            found.setdefault((family.name, family.version), (benchmark, family))
    newest = lineup.newest(family for _, family in found.values())
    return [pair for pair in found.values() if all_versions or pair[1] in newest]


def scores(benchmark, family, policies, levels, effort):
    """A score for each level and each policy that writes the benchmark's kind of submission."""
    kind = CODE if benchmark.takes_code else PROOF if benchmark.takes_proof else ANSWER
    if kind == CODE:
        effort = replace(effort, tasks=-(-effort.tasks // _CODE_COST), examples=-(-effort.examples // _CODE_COST))
    policies = [policy for policy in policies if kind in policy.kinds]
    with closing(Resources()) as resources:
        return [
            each for level in levels for each in _Level(benchmark(), family, level, resources).run(policies, effort)
        ]


class _Level:
    def __init__(self, benchmark, family, level, resources):
        self.level, self.takes_proof = level, benchmark.takes_proof
        self.task = cache(lambda seed: family.build(level, seed)[0])
        self.verdict = cache(lambda seed, submission: benchmark.grade(self.task(seed), submission, resources))

    def statement(self, seed):
        return self.task(seed).metadata["statement"] if self.takes_proof else self.task(seed).problem

    def run(self, policies, effort):
        seeds = range(_FIRST_EXAMPLE_SEED, _FIRST_EXAMPLE_SEED + effort.examples)
        examples = [Example(self.statement(seed), self.task(seed).reference) for seed in seeds]
        choices = [len(options(statement)) for statement, _ in examples]
        chance = sum(1 / each for each in choices if each) / len(choices)
        players = {policy: policy.fit(examples) for policy in policies}
        first = range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + effort.tasks)
        found = {each: self.played(Score(each, self.level, chance + MARGIN), players[each], first) for each in policies}
        # The best of many policies owes something to luck, so its first tasks don't count toward the verdict.
        suspects = [each for each in policies if found[each].is_limited and found[each].reward > chance + MARGIN / 2]
        for policy in suspects if effort.rounds else ():
            score, fresh = Score(policy, self.level, chance + MARGIN), count(first.stop)
            for _ in range(effort.rounds):
                score = self.played(score, players[policy], islice(fresh, effort.tasks))
                if abs(score.excess) > _CLEAR and score.earned not in (1, 2):  # in few tasks, two wins may be luck
                    break
            found[policy] = replace(score, is_over=score.excess > effort.doubt + 1e-9)
        return found.values()

    def played(self, score, submit, seeds):
        for seed in seeds:
            try:
                attempts = submit and submit(self.statement(seed))
                attempts = [attempts] if isinstance(attempts, str) else attempts or []
                earned = max((self.verdict(seed, attempt).reward for attempt in attempts), default=0)
            except Exception as error:
                error.add_note(f"While trying {score.policy.name!r} on {self.task(seed).id}.")
                raise
            score = replace(
                score, tasks=score.tasks + 1, applied=score.applied + bool(attempts), earned=score.earned + earned
            )
        return score

"""What policies that do no mathematics earn on generated tasks.

    python benchmarks/shortcuts/run.py [--family NAME...] [--env NAME] [--all-versions] [--tasks N] [--every-policy]

It prints the best shortcut for each family and level. It exits with 1 if, from level 2 up, one earns over 5% on a
family's newest version, or 5 points over chance where there are options. A reward that comes near that limit is
measured again on fresh seeds, until it is three standard errors away or ten times the tasks are spent.
"""

import argparse
import sys
import time

from policies import all_policies
from trial import Effort, families, scores

from math_gym.episode.benchmark import declaration
from math_gym.episode.generated import LEVELS, as_family


def arguments(argv):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--family", nargs="+", metavar="NAME", help="ours by name, or yours as module:Class")
    parser.add_argument("--env", default="AIME2025", help="the environment whose grader your own family has")
    parser.add_argument("--level", nargs="+", type=int, choices=LEVELS, default=LEVELS)
    parser.add_argument("--policy", default="", metavar="WORDS", help="only the policies whose names hold these")
    parser.add_argument("--all-versions", action="store_true", help="older versions too, which never fail the run")
    parser.add_argument("--tasks", type=int, default=Effort.tasks, help="at each level; a tenth as many for code")
    parser.add_argument("--every-policy", action="store_true", help="print a row for each policy, not just the best")
    given = parser.parse_args(argv)
    try:
        given.own = [(declaration(given.env), as_family(each)) for each in given.family or () if ":" in each]
    except ValueError as error:
        parser.error(str(error))
    if unknown := {each for each in given.family or () if ":" not in each} - {each.name for _, each in families()}:
        parser.error(f"no family is named {', '.join(sorted(unknown))}")
    if not any(given.policy in policy.name for policy in all_policies()):
        parser.error(f"no policy's name holds {given.policy!r}")
    if given.tasks < 1:
        parser.error("--tasks must be at least 1")
    return given


def worth_showing(found):
    """The best of one level's scores, and those that no limit applies to."""
    limited = [score for score in found if score.policy.is_limited]
    best = sorted(limited, key=lambda score: (score.is_over, score.reward, score.applied))[-1:]
    return best + [score for score in found if score.applied and not score.policy.is_limited]


def row(family, score):
    reward = f"{score.reward:.1%}" if score.applied else "doesn't apply"
    limit = f"{score.limit:.1%}{', EXCEEDED' * score.is_over}" if score.is_limited else "none"
    cells = f"`{family.name}` v{family.version}", score.level, score.policy.name, reward
    return "| " + " | ".join(map(str, (*cells, f"{score.applied} of {score.tasks}", limit))) + " |"


def main(argv=None):
    given, started, failed = arguments(argv), time.process_time(), []
    policies = [policy for policy in all_policies() if given.policy in policy.name]
    newest = {family for _, family in families() + given.own}
    ours = [
        pair for pair in families(all_versions=given.all_versions) if not given.family or pair[1].name in given.family
    ]
    print("| family | level | shortcut | reward | applied to | limit |\n" + "| --- " * 6 + "|")
    for benchmark, family in ours + given.own:
        found = scores(benchmark, family, policies, given.level, Effort(given.tasks, 2 * given.tasks))
        for level in given.level:
            here = [score for score in found if score.level == level]
            for score in here if given.every_policy else worth_showing(here):
                print(row(family, score), flush=True)
        if family in newest and any(score.is_over for score in found):
            failed.append(family.name)
    print(f"\nNewest versions over the limit: {', '.join(failed) or 'none'}.")
    print(f"This process took {time.process_time() - started:.0f} s of CPU time.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.path.append("")  # for a family in the working directory
    sys.exit(main())

"""Scores a file of labelled pairs as a trainer would: each answer is boxed in a response, and played by `BoxedAnswer`.

The rows have `gold`, `answer`, `question` and `equivalent`. Use it once on pairs that were written without sight of the
checker, since a figure from pairs that it was developed on says little.
"""

import argparse
from collections import Counter
from pathlib import Path

import gymnasium as gym
from sets import CASES, read_jsonl

import math_gym  # noqa: F401
from math_gym.wrappers import BoxedAnswer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=CASES / "blind_pairs.jsonl")
    path = parser.parse_args().file
    rows = read_jsonl(path)
    env = BoxedAnswer(gym.make("math_gym/Custom-v0", data=path, problem_column="question", answer_column="gold"))
    mistakes: Counter[str] = Counter()
    for index, row in enumerate(rows):
        env.reset(options={"index": index})
        _, reward, _, _, info = env.step(f"The answer is\n\\[ \\boxed{{{row['answer']}}} \\]")
        if reward != row["equivalent"]:
            mistakes["false accepts" if reward else f"right answers that are {info['status']}"] += 1
            print(f"{row['id']}: {info['status']}")
    print(f"{1 - mistakes.total() / len(rows):.1%} of {len(rows)} pairs are right. Mistakes: {dict(mistakes)}")


if __name__ == "__main__":
    main()

import json
import re
import subprocess
import sys

import gymnasium as gym

from math_gym import Task
from math_gym.run.audit import audit
from support import shared_data


def check(path):
    return subprocess.run([sys.executable, "-m", "math_gym", "check", str(path)], capture_output=True, text=True)


def test_check_names_each_flaw_by_its_line(mirror, tmp_path):
    leaked = gym.make("math_gym/AIME2025-v0").unwrapped.tasks[0].problem
    rows = [
        (r"What is $\frac{1}{2} + 1$?", "3/2"),
        (r"What  is \(\dfrac {1}{2}+1\)?", "1.5"),
        (r"what is $\frac{1}{2} + 1$?", "2"),
        (r"What is $\frac{1}{2} - 1$?", "it depends on the weather"),
        (f"Solve this.\n\n{leaked} Put the answer in a box.", "70"),
    ]
    path = tmp_path / "mine.jsonl"
    path.write_text("".join(json.dumps({"problem": problem, "answer": answer}) + "\n" for problem, answer in rows))
    done = check(path)
    assert done.returncode == 1 and "PrincipiaBench's test split is not at hand" in done.stderr
    assert [re.sub(r": only.*", "", line) for line in done.stdout.splitlines()[:-1]] == [
        "line 2: duplicate: repeats line 1",
        "line 3: duplicate: repeats line 1, with another answer",
        "line 4: unreadable reference",
        "line 5: test overlap: is close to AIME2025 2025-I-1",
    ]


def test_a_clean_file_passes(mirror):
    done = check(shared_data("samples/gsm8k.jsonl"))
    assert done.returncode == 0 and "200 tasks; nothing found" in done.stdout


def test_every_test_problem_is_found_in_other_spacing_and_latex(mirror):
    splits = {name: gym.make(f"math_gym/{name}-v0").unwrapped.tasks for name in ("AIME2024", "AIME2026", "IneqMath")}

    def reworded(text):
        text = re.sub(r"\$([^$]+)\$", r"\\( \1 \\)", text.replace("$$", "$")).replace(r"\frac", r"\dfrac")
        return text.replace(r"\left(", "(").replace(r"\right)", ")").replace(r"\geq", "≥").replace(" ", "\n ")

    for name, tasks in splits.items():
        copies = [Task(task.id, reworded(task.problem), "1") for task in tasks]
        assert [flaw.where for flaw in audit(copies, splits) if flaw.kind == "test overlap"] == [t.id for t in tasks], (
            name
        )


def test_a_spreadsheets_references_are_doubted():
    doubtful, sound = (
        ["N/A", "nan", "0,5", "proof", "C", "0.30000000000000004"],
        ["12.0", "0,1", "1,000", "12.50", "0.001", "n"],
    )
    tasks = [Task(each, f"Problem {place}", each) for place, each in enumerate(doubtful + sound)]
    assert [flaw.where for flaw in audit(tasks, {})] == doubtful

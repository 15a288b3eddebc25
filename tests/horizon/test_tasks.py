"""Loading, prompts, and whole episodes."""

import json
import shutil
import warnings
from collections import Counter

import gymnasium as gym
import pytest
from typer.testing import CliRunner

import math_gym
from math_gym.cli import app
from math_gym.data import DataWarning
from math_gym.envs.horizon import HorizonMath, _errata, _records, _rules
from math_gym.envs.horizon.validators import catalogue
from math_gym.errors import DataError
from math_gym.sandbox import Limits
from support.horizon import GENERATED_VALIDATORS

ID = "math_gym/HorizonMath-v0"


@pytest.mark.parametrize(
    ("edition", "sizes", "modes"),
    [("101", [101, 10, 23, 60, 8], [59, 33, 9]), ("full", [136, 10, 29, 66, 31], [71, 33, 32])],
)
def test_splits_have_their_sizes(mirror, edition, sizes, modes):
    benchmark = HorizonMath(edition=edition)
    with warnings.catch_warnings(action="error"):
        splits = [benchmark.load(split) for split in benchmark.splits]
    assert [len(split) for split in splits] == sizes
    assert [count for _, count in Counter(task.metadata["mode"] for task in splits[0]).most_common()] == modes
    assert {task.reference for task in splits[0]} == {None}


def test_flagged_problems_can_be_left_out(mirror, problems, tmp_path, monkeypatch):
    with gym.make(ID, edition="full", exclude_flagged=True) as env:
        assert {task.id for task in env.unwrapped.tasks} == set(problems) - set(_errata.FLAGS)
        with pytest.raises(ValueError, match="no task"):
            env.reset(options={"task_id": "kakeya_finite_field"})
    run = ["run", "horizonmath", "--split=test", "--policy=guess", "--set=exclude_flagged=true", f"--out={tmp_path}"]
    assert "kakeya" in str(CliRunner().invoke(app, [*run, "--task-id=kakeya_finite_field"]).exception)
    assert CliRunner().invoke(app, [*run, "--limit=1"]).exit_code == 0
    assert json.loads((tmp_path / "run.json").read_text())["settings"]["keywords"] == {"exclude_flagged": True}
    monkeypatch.setattr(_errata, "FLAGS", dict.fromkeys(problems, "solved"))
    with pytest.raises(ValueError, match="exclude_flagged=True leaves split 'level_0' empty"):
        HorizonMath(exclude_flagged=True).load("level_0")


@pytest.mark.parametrize(
    "options", [{"edition": 101}, {"edition": []}, {"closed_form": "no"}, {"partial_credit": 0}, {"exclude_flagged": 1}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        HorizonMath(**options)


def test_only_the_four_damaged_prompts_change(mirror, problems):
    rows = json.loads((mirror / "ewang26/HorizonMath/data/problems_full.json").read_text())
    changed = {row["id"] for row in rows if row["prompt"] != problems[row["id"]].problem}
    assert changed == {"euler_mascheroni_closed_form", "diff_basis_upper", "kcore_threshold_c3", "cwcode_29_8_5"}
    for name in changed:
        assert "\\n" not in problems[name].problem
        assert "def proposed_solution():\n" in problems[name].problem
    assert "Erdős–Rényi" in problems["kcore_threshold_c3"].problem
    assert r"\lim_{n\to\infty}" in problems["euler_mascheroni_closed_form"].problem


def test_prompts_hold_no_truth_and_no_source_note(mirror, problems):
    for row in json.loads((mirror / "ewang26/HorizonMath/data/problems_full.json").read_text()):
        task = problems[row["id"]]
        prompt = HorizonMath().prompt(task, Limits())
        assert prompt.startswith(task.problem.rstrip())
        assert row["source_note"] not in prompt
        for truths in task.metadata.get("truths", []):
            assert not any(truth[:14] in prompt for truth in truths), task.id


def test_footer_follows_the_settings_and_the_problem(problems):
    def prompt(name, **options):
        return HorizonMath(**options).prompt(problems[name], Limits(timeout=7, memory_mb=512))

    assert "7 s, 512 MB" in prompt("airy_moment_a4")
    assert " polylog " in prompt("airy_moment_a4")
    assert " polylog " not in prompt("knot_volume_6_3").partition("**Submission**")[2]
    assert "quoted above is wrong" in prompt("knot_volume_6_3")
    assert "names from mpmath" not in prompt("airy_moment_a4", closed_form=False)
    assert "may cost 105 at most" in prompt("airy_moment_a4")
    assert "fewer score 0" in prompt("airy_moment_a4", partial_credit=False)
    assert "takes 8 correct" in prompt("saw_triangular_lattice")
    assert "strictly above 42." in prompt("ramsey_coloring_k5")
    assert "strictly above 36481/3806." in prompt("merit_factor_6_5")
    assert "0.09202111843130556 by more than" in prompt("lattice_packing_dim10")
    assert "1000 digits" in prompt("sum_three_cubes_114")


def test_every_table_names_real_problems(problems):
    tables = [_errata.NOTES, _errata.FLAGS, _errata.RECORD_VALUES, _records._ROUNDED, _records._PROVEN_BOUNDS]
    tables += [_rules._BANS, _rules._NO_ZETA_DERIVATIVES, catalogue()]
    assert set().union(*tables) - set(GENERATED_VALIDATORS) <= set(problems)


def test_changed_rows_warn_and_broken_ones_are_named(mirror, tmp_path, monkeypatch):
    shutil.copytree(mirror / "ewang26", tmp_path / "ewang26", copy_function=shutil.copyfile)
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
    path = tmp_path / "ewang26/HorizonMath/data/baselines.json"
    path.write_text("[]")
    with pytest.warns(DataWarning), pytest.raises(DataError, match="autocorr_upper"):
        HorizonMath().load("test")
    path.write_text("<html>")
    with pytest.raises(DataError, match="not JSON"):
        HorizonMath().load("test")


def test_an_episode(mirror, returning):
    with gym.make(ID, split="level_0", executor="local") as env:
        observation, _ = env.reset(options={"task_id": "airy_moment_a4"})
        assert "300 s" in observation
        action = math_gym.tool_call("submit_solution", code=returning("mp.log(3) / (24 * mp.pi**2)"))
        _, reward, terminated, truncated, info = env.step(action)
    assert (reward, terminated, truncated, info["status"]) == (1, True, False, "correct")


def test_every_task_resets_and_scores_a_guess(mirror, problems):
    with gym.make(ID, edition="full", closed_form=False, executor="local") as env:
        for task in problems.values():
            env.reset(options={"task_id": task.id})
            _, reward, terminated, _, info = env.step(
                math_gym.tool_call("submit_solution", code=HorizonMath().guess(task))
            )
            assert (reward, terminated) == (0, True), task.id
            assert info["status"] in (["incorrect"] if "truths" in task.metadata else ["incorrect", "invalid"]), task.id
    assert len(problems) == 136


def test_experiments_come_before_a_submission_and_leave_it_nothing(mirror, returning):
    experiment = "from mpmath import mp\nx = mp.quad(lambda t: mp.airyai(t) ** 4, [0, 9])\nx"
    with gym.make(ID, split="level_0", tools=["python"], executor="local") as env:
        for code, expected in [("mp.log(3) / (24 * mp.pi**2)", 1), ("x", 0)]:
            env.reset(options={"task_id": "airy_moment_a4"})
            observation, reward, terminated, _, _ = env.step(math_gym.tool_call("python", code=experiment))
            assert ("0.004638" in observation, reward, terminated) == (True, 0, False)
            _, reward, terminated, _, _ = env.step(math_gym.tool_call("submit_solution", code=returning(code)))
            assert (reward, terminated) == (expected, True)


def test_show_adds_the_record_the_source_and_the_flag(mirror, problems):
    def show(task):
        return CliRunner().invoke(app, ["show", "horizonmath", task])

    shown = show("kakeya_finite_field").output
    assert "Record: 0.2107; a win is strictly below" in shown
    assert "Erratum: unwinnable" in shown
    last = list(problems.values())[-1]
    for name in (last.id, "135"):
        assert f"Source: {last.metadata['source_url']}" in show(name).output
    assert "no_such_problem" in str(show("no_such_problem").exception)


def test_run_takes_the_benchmarks_keywords(mirror, tmp_path):
    def run(*options):
        return CliRunner().invoke(app, ["run", "horizonmath", "--split=level_3", "--policy=guess", *options])

    assert run("--set=edition=full", "--set=closed_form=false", "--limit=9", f"--out={tmp_path}").exit_code == 0
    assert len((tmp_path / "episodes.jsonl").read_text().splitlines()) == 9  # the default edition has 8
    keywords = json.loads((tmp_path / "run.json").read_text())["settings"]["keywords"]
    assert keywords == {"edition": "full", "closed_form": False}
    for assignment, why in [("edition", "KEY=VALUE"), ("editon=full", "'editon'"), ("edition=all", "'all'")]:
        assert why in str(run("--set", assignment).exception)

"""IneqProof as a policy, the runner and the trainers meet it. The proofs here are model-written."""

import asyncio
import dataclasses
import json
import runpy
from types import SimpleNamespace

import gymnasium as gym
import pytest
from typer.testing import CliRunner

import math_gym
from math_gym import DataError, Task, tool_call
from math_gym.cli import app
from math_gym.envs.ineqmath import IneqMath
from math_gym.envs.ineqproof import IneqProof
from math_gym.episode.resources import Resources
from math_gym.episode.ticket import digest
from math_gym.proofs import GUIDE
from math_gym.run.audit import audit
from math_gym.wrappers import BoxedAnswer, openrlhf, slime, verl
from support import ROOT, shared_data
from support.exported import exported
from support.hub import serve_hub

ID = "math_gym/IneqProof-v0"
LEFT_OUT = ["10", "12", "15", "19", "36", "39", "46", "47", "56", "72", "81", "91"]
# For task 45.
PROOF = "answer 108\nqed by (x - 6)^2*(x + 12)/h1\nwitness x = 6"
WRONG = PROOF.replace("108", "109")
ONLY = {"task_ids": ["45"]}


def block(text, language="proof"):
    return f"So:\n```{language}\n{text}\n```\n"


def command(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def no_sandbox(mirror, monkeypatch):
    monkeypatch.setattr(Resources, "workspace", property(lambda _: pytest.fail("A sandbox was started.")))


def play(*actions, wrapper=lambda env: env, task_id="45", **keywords):
    """The last step's observation and info, with its reward."""
    with wrapper(gym.make(ID, **keywords)) as env:
        env.reset(options={"task_id": task_id})
        observation, reward, _, _, info = [env.step(action) for action in actions][-1]
    return SimpleNamespace(observation=observation, reward=reward, **info)


def test_what_is_served_and_what_list_says():
    assert len(IneqProof().load("test")) == 88 and list(IneqProof().left_out("test")) == LEFT_OUT
    assert IneqProof.split_notes == {"test": f"{len(LEFT_OUT)} of 100 left out"}
    assert "12 of 100" in command("list").stdout
    listed = command("list", "ineqproof")
    assert "test: 88 tasks, and 12 left out\n" in listed.stdout and "train is not at hand" in listed.stderr
    assert "\n  19: the constant does not enter linearly\n" in listed.stdout
    with pytest.raises(math_gym.MathGymError, match="no tasks of its own"):
        command("list", "custom")


def test_a_task_holds_nothing_of_the_published_answer():
    published = IneqMath().load("test")
    for task in IneqProof().load("test"):
        assert (task.problem, task.reference) == (published.find(task.id).problem, None)
        assert task.metadata == {**published.find(task.id).metadata, "statement": task.metadata["statement"]}


def test_neither_a_guess_nor_the_prompts_example_earns_anything():
    benchmark = IneqProof()
    example = GUIDE[GUIDE.index("\nanswer ") :].partition("\n\n")[0]
    for task in benchmark.load("test"):
        assert benchmark.grade(task, benchmark.guess(task), None).status == "incorrect"
        assert benchmark.grade(task, example, None).reward == 0


@pytest.mark.parametrize("prompt", ["tools", "boxed", "{problem}"])
def test_the_prompt(prompt):
    with gym.make(ID, prompt=prompt) as env:
        observation, _ = env.reset(options={"task_id": "45"})
        assert not env.unwrapped.needs_sandbox
        assert all(part in observation for part in (env.unwrapped.task.problem, GUIDE.strip()))
    assert "given h1: x > 4\nfind largest C\nprove x^3/(x - 4) >= C\n" in observation
    assert ("submit_proof" in observation, "```proof" in observation) == (prompt == "tools", prompt == "boxed")
    assert "108" not in observation and "boxed" not in observation


@pytest.mark.parametrize("proof", [PROOF, WRONG, "answer 108", "Trust me.", ""])
def test_the_tool_says_what_submitting_would_and_pays_nothing(proof):
    checked, submitted = (play(tool_call(name, proof=proof)) for name in ("check_proof", "submit_proof"))
    assert (checked.status, checked.reward, checked.observation) == ("pending", 0, submitted.reason)
    assert submitted.reward == (proof == PROOF) and submitted.status != "pending"


@pytest.mark.parametrize(
    ("task_id", "proof", "status"),
    [
        ("45", block(PROOF).removeprefix("So:\n"), "correct"),
        ("45", PROOF.replace("(x - 6)^2*(x + 12)/h1", r"\frac{(x - 6)^2 \times (x + 12)}{h1}"), "correct"),
        ("45", PROOF.rpartition("\n")[0], "incorrect"),
        ("45", "answer 107\nqed by (x - 6)^2*(x + 12)/h1 + 1\nwitness x = 6", "incorrect"),
        ("45", "108", "invalid"),
        ("89", "answer none\nwitness a = 1, b = 0, c = 0\nwitness a = 1/2, b = 1/2, c = 0", "correct"),
        ("89", "answer none\nwitness a = 1, b = 0, c = 0\nwitness a = 0, b = 0, c = 0", "incorrect"),
    ],
)
def test_rewards(task_id, proof, status):
    assert play(tool_call("submit_proof", proof=proof), task_id=task_id).status == status


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        *((block(PROOF, language), "correct") for language in ("proof", "", "text", "lean", "math")),
        (block(WRONG) + block(PROOF), "correct"),
        (block(PROOF) + block(WRONG), "incorrect"),
        (block(PROOF) + block("The bound is 108.", "") + block("answer = 108", "python"), "correct"),
        (block(PROOF) + block("given x > 0\nfind largest C\nprove x >= C", "text") + r"\boxed{108}", "correct"),
        (tool_call("submit_proof", proof=PROOF), "correct"),
        (block("Trust me."), "invalid"),
        (block("Trust me.", ""), "unanswered"),
        (f"<think>{block(PROOF)}</think>", "unanswered"),
        (r"\boxed{108}", "unanswered"),
    ],
)
def test_one_turn_from_a_code_block(reply, status):
    assert play(reply, prompt="boxed").status == status


def test_a_block_submits_under_the_tools_prompt_only_as_a_last_resort():
    assert play(block(PROOF), max_turns=1).status == "unanswered"
    assert play(block(PROOF), wrapper=BoxedAnswer, max_turns=2).status == "pending"
    assert play("Hm.", block(PROOF), wrapper=BoxedAnswer, max_turns=2).status == "correct"


def test_beside_python_blocks():
    keywords = {"prompt": "boxed", "tools": ["python"], "max_turns": 2}
    assert "```proof" in play("Hm.", **keywords).observation
    assert play(block(PROOF), **keywords).reward == 1
    assert play("Hm.", block("print(1)", "python") + block(PROOF), **keywords).reward == 1


def test_a_task_with_no_statement_is_an_error():
    with pytest.raises(ValueError, match="has no 'statement'"):
        IneqProof().grade(Task("mine", "Prove it.", PROOF), PROOF, None)


def test_train(monkeypatch, tmp_path):
    sample = shared_data("mirror/lupantech/ineqmath/data/json/training_data_sampled_200.json").read_bytes()
    test = IneqMath().load("test")
    real_load = IneqMath.load
    monkeypatch.setattr(IneqMath, "load", lambda self, split: test if split == "test" else real_load(self, split))
    with serve_hub(monkeypatch, tmp_path) as hub:
        hub.add_hub_file("AI4Math/IneqMath", "json/train.json", sample)
        tasks, left_out = IneqProof().load("train"), IneqProof().left_out("train")
    assert (len(tasks), len(left_out), left_out["90"]) == (159, 41, "it is test problem 27")
    for task in tasks:
        assert task.reference is None and set(task.metadata) == {"type", "statement"}
        assert "`answer` line" in IneqProof().grade(task, "qed", None).reason  # so the kernel read the statement


def test_data_of_which_nothing_is_understood_is_an_error(monkeypatch):
    monkeypatch.setattr(IneqMath, "load", lambda self, split: [Task("0", "Prove it.", "C = 1")])
    with pytest.raises(DataError, match="none of its problems is understood"):
        IneqProof().load("test")


@pytest.fixture(scope="module")
def numeric():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/proofs/statements.py")))


def test_each_statement_agrees_with_its_published_answer(numeric):
    published, tasks = IneqMath().load("test"), IneqProof().load("test")
    for task_id, _, objection in numeric.disagreements("test", points=400, rounds=12):
        if objection:  # a short search may miss the point of equality
            statement, answer = tasks.find(task_id).metadata["statement"], published.find(task_id).reference
            assert numeric.disagreement(statement, answer, points=2000, rounds=80) is None, task_id


@pytest.mark.parametrize(
    ("ending", "right", "wrong"),
    [
        ("find largest C\nprove 1/a + 1/b >= C", "C = 2", ["C = 1.9", "C = 2.1", "C = a"]),
        ("find smallest C\nprove a^2 + b^2 <= 2*C", "C = 2", ["C = 1.9", "C = 2.1"]),
        ("prove a*b ? 1", "(A)", ["(B)", "(C)", "(D)", "(E)", "(F)"]),
        ("prove a^2 + b^2 ? 4", "(D)", ["(A)"]),
        ("prove a ? b", "(F)", ["(A)", "(B)"]),
        ("given h2: a > 3\nprove a ? b", None, ["(E)"]),
    ],
)
def test_the_numeric_search_finds_a_wrong_answer(numeric, ending, right, wrong):
    statement = f"given a, b > 0\ngiven h1: a + b = 2\n{ending}"
    for answer in filter(None, [right, *wrong]):
        assert (numeric.disagreement(statement, answer, points=400, rounds=12) is None) == (answer == right), answer


def test_a_mix_and_a_vector_env():
    sources = {"proofs": {"name": "IneqProof", **ONLY}, "answers": {"name": "AIME2025"}}
    envs = gym.make_vec("math_gym/Mix-v0", 3, sources=sources)
    envs.reset(options={"task_id": ["proofs/45", "proofs/45", "answers/2025-I-1"]})
    calls = (tool_call(name, proof=PROOF) for name in ("check_proof", "submit_proof"))
    observations, rewards, *_ = envs.step([*calls, tool_call("answer", answer="70")])
    envs.close()
    assert "The proof holds" in observations[0] and list(rewards) == [0, 1, 1]


def test_a_run_is_scored_regraded_and_reported(tmp_path):
    def policy(messages, tool_schemas):
        return tool_call("check_proof" if len(messages) == 1 else "submit_proof", proof=PROOF)

    run = tmp_path / "run"
    score = math_gym.evaluate("IneqProof", policy, split="test", task_ids=["45", "2"], samples=2, out=run)
    assert score.mean.value == 0.5 and score.majority is None
    assert command("regrade", str(run), "--out", str(tmp_path / "again")).exit_code == 0
    assert [each.mean.value for each in math_gym.read_scores(tmp_path / "again")] == [0.5]
    assert command("report", str(run)).exit_code == 0 and (run / "report.html").exists()


def test_the_built_in_policies_and_show():
    done = command("run", "ineqproof", "--split", "test", "--limit", "2")
    assert done.exit_code == 0 and "reference skips 88 tasks" in done.output
    assert "Reference: none; any proof that checks" in command("show", "ineqproof", "45", "--reference").stdout


REPLIES = (block(PROOF), tool_call("submit_proof", proof=PROOF), block(WRONG), r"\boxed{108}")


@pytest.mark.parametrize("prompt", ["tools", "boxed"])
def test_exported_rows(tmp_path, prompt):
    flags = ("--split", "test", "--task-id", "45", "--prompt", prompt)
    (row,) = exported(tmp_path, "verl", "IneqProof", *flags)
    assert "108" not in json.dumps(row | {"extra_info": row["extra_info"] | {"ticket": ""}})
    for extra in (row["extra_info"], {"task_id": "45"}):
        assert [verl.compute_score(row["data_source"], each, "", extra)["score"] for each in REPLIES] == [1, 1, 0, 0]
    with pytest.raises(ValueError, match="needs extra_info"):
        verl.compute_score(row["data_source"], REPLIES[0], "")
    (row,) = exported(tmp_path, "openrlhf", "IneqProof", *flags)
    asked = row["prompt"][0]["content"]
    scored = (openrlhf.reward_func([asked + each], [asked], [row["label"]])["rewards"] for each in REPLIES)
    assert list(scored) == [1, 1, 0, 0]
    done = {"prompt": asked, "label": row["label"], "status": SimpleNamespace(name="COMPLETED")}
    samples = [SimpleNamespace(**done, response=each, metadata={}) for each in REPLIES]
    assert asyncio.run(slime.reward(None, samples)) == [1, 1, 0, 0]


def test_a_ticket_notices_another_reading_of_the_problem():
    task = IneqProof().load("test")[0]
    assert digest(task) != digest(dataclasses.replace(task, metadata={"statement": "prove 1 >= 0"}))


def test_trl():
    pytest.importorskip("trl", reason="the extra 'trl' is not installed")
    from math_gym.wrappers.trl import dataset, environment_factory, reward_function

    (row,) = dataset("IneqProof", split="test", prompt="boxed", **ONLY)
    columns = {name: [value] * 4 for name, value in row.items() if name != "prompt"}
    assert reward_function("IneqProof", prompt="boxed")([row["prompt"]] * 4, list(REPLIES), **columns) == [1, 1, 0, 0]
    environment = environment_factory("IneqProof")()
    environment.reset(**dataset("IneqProof", split="test", **ONLY)[0])
    assert "The proof holds" in asyncio.run(environment.check_proof(PROOF))
    asyncio.run(environment.submit_proof(PROOF))
    assert environment.get_reward() == 1


def test_rllib():
    pytest.importorskip("torch", reason="the extra 'rllib' is not installed")
    from math_gym.wrappers.rllib import make

    with make("IneqProof", answers=[WRONG, PROOF], **ONLY) as env:
        for action in (0, 1):
            env.reset()
            assert env.step(action)[1] == action


def test_a_problem_that_two_benchmarks_pose_is_still_found_in_training_data():
    tests = IneqMath().load("test")
    rows = [Task(task.id, task.problem, "1") for task in tests]
    alone, both = (list(audit(rows, {"IneqMath": tests} | more)) for more in ({}, {"IneqProof": tests}))
    assert alone == both and len(alone) > 90


def test_the_check_runs_once_in_each_turn():
    with gym.make(ID, **ONLY) as env:
        env.reset()
        for _ in range(2):
            observation = env.step(tool_call("check_proof", proof=PROOF) * 3)[0]
            assert observation.count("The proof holds") == 1 and observation.count("runs once in a turn") == 2


def test_a_proof_block_is_preferred_to_a_later_quotation_from_it():
    with gym.make(ID, prompt="boxed", **ONLY) as env:
        env.reset()
        assert env.step(block(PROOF) + block("witness x = 6", language=""))[1] == 1


def test_the_id_of_a_problem_that_is_left_out_is_not_taken_for_an_index():
    with pytest.raises(math_gym.MathGymError, match="Problem 10 is left out"):
        command("show", "ineqproof", "10")

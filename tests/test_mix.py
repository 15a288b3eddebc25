"""`Mix`, `task_ids=`, and the tickets that tie a trainer's rows to their tasks."""

import json
import pickle
import re
from collections import Counter

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import math_gym
from math_gym.episode import pool
from math_gym.episode.ticket import Ticket
from math_gym.wrappers import RecordEpisodes
from math_gym.wrappers._prompts import prompts
from support import toy
from support.command import math_gym as command
from support.endpoint import Endpoint

MIX = "math_gym/Mix-v0"
DOUBLING = {"name": "support.toy:Doubling"}
FRESH = {"name": "AIME2025", "split": "generated", "level": 1}
ASKS_FOR_A_LABEL = {"prompt": "{problem} End with 'Answer:'."}


def write(path, answers):
    rows = [{"problem": f"Which number is {answer - 1} + 1?", "answer": str(answer)} for answer in answers]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


@pytest.fixture
def files(tmp_path):
    """Both files number their rows from 1."""
    return {
        "a": {"name": "Custom", "data": write(tmp_path / "a.jsonl", [11, 12, 13])},
        "b": {"name": "Custom", "data": write(tmp_path / "b.jsonl", [21, 22])},
    }


def ids(env, count, seed=0):
    return [env.reset(seed=None if index else seed)[1]["task_id"] for index in range(count)]


def test_a_source_has_its_share_whatever_its_size(files):
    sources = {"a": files["a"], "b": files["b"] | {"weight": 3}, "toy": DOUBLING}
    drawn = ids(gym.make(MIX, sources=sources), 2000)
    shares = Counter(each.partition("/")[0] for each in drawn)
    assert [shares[label] / 2000 for label in sources] == pytest.approx([0.2, 0.6, 0.2], abs=0.04)
    assert len(set([each for each in drawn if each.startswith("toy/")][:7])) == 7
    assert drawn[:20] == ids(gym.make(MIX, sources=sources), 20) != ids(gym.make(MIX, sources=sources), 20, seed=1)


def test_tasks_with_the_same_id_keep_their_own_references(files):
    env = gym.make(MIX, sources=files, prompt="boxed")
    assert [task.id for task in env.unwrapped.tasks] == ["a/1", "a/2", "a/3", "b/1", "b/2"]
    for task_id, reward in (("a/1", 0), ("b/1", 1)):
        env.reset(options={"task_id": task_id})
        assert env.step(r"\boxed{21}")[1] == reward
    assert env.unwrapped.task.metadata["source"] == "b"


def test_a_task_is_posed_and_graded_as_in_its_own_environment():
    sources = {
        "aime": {"name": "AIME2025", "prompt": "boxed", "tools": ["python"]},
        "ineq": {"name": "IneqMath"},
        "code": {"name": "HorizonMath", "timeout": 50},
    }
    with gym.make(MIX, sources=sources, split="generated", level=1) as mix:
        for index, (label, source) in enumerate(sources.items()):
            keywords = {name: value for name, value in source.items() if name != "name"}
            own = gym.make(f"math_gym/{source['name']}-v0", split="generated", level=1, **keywords)
            prompt, info = mix.reset(options={"index": index})
            assert own.reset(options={"task_id": info["task_id"].removeprefix(f"{label}/")})[0] == prompt
            core = mix.unwrapped
            for name in ("tool_schemas", "stop_strings", "max_turns"):
                assert getattr(core, name) == getattr(own.unwrapped, name)
            assert mix.step(core.submit_action(core.task.reference))[1] == 1


@given(st.lists(st.floats(0.1, 10), min_size=2, max_size=2))
@settings(max_examples=10)
def test_the_indices_of_an_endless_mix_name_different_tasks(weights):
    sources = {"toy": DOUBLING | {"weight": weights[0]}, "fresh": FRESH | {"weight": weights[1]}}
    env = gym.make(MIX, sources=sources)
    assert len({env.reset(options={"index": index})[1]["task_id"] for index in range(16)}) == 16


@pytest.mark.parametrize(
    ("sources", "kind", "message"),
    [
        ({}, ValueError, "needs sources"),
        ([DOUBLING], ValueError, "needs sources"),
        ({"a/b": DOUBLING}, ValueError, "'a/b'"),
        ({"mine": "AIME2025"}, ValueError, "'mine'.*'name'"),
        ({"mine": {"name": "AIME1900"}}, ValueError, "'mine'.*AIME1900"),
        ({"mine": DOUBLING | {"wieght": 2}}, ValueError, "'mine'.*wieght"),
        ({"mine": DOUBLING | {"split": "train"}}, ValueError, "'mine'.*train"),
        ({"mine": {"name": "Custom", "data": "absent.jsonl"}}, math_gym.DataError, "'mine'.*absent"),
        ({"mine": {"name": "Mix", "sources": {"a": DOUBLING}}}, ValueError, "'mine'.*Mix"),
        *(({"mine": DOUBLING | {"weight": bad}}, ValueError, "'mine'.*weight") for bad in (0, -1, "2", True, 1e999)),
    ],
)
def test_a_bad_source_is_named_when_the_mix_is_made(sources, kind, message):
    with pytest.raises(kind, match=message):
        gym.make(MIX, sources=sources)


def test_a_pickled_mix_goes_on_in_the_same_order(files):
    env = gym.make(MIX, sources=files | {"fresh": FRESH})
    env.reset(seed=0)
    copy = pickle.loads(pickle.dumps(env))
    assert [env.reset()[0] for _ in range(8)] == [copy.reset()[0] for _ in range(8)]


def test_a_mix_is_run_resumed_regraded_and_reported_by_source(files, tmp_path):
    sources = files | {"ineq": {"name": "IneqMath", "split": "generated_test", "level": 1}}
    run = ["run", "mix", "--set", f"sources={json.dumps(sources)}", "--limit", "6", "--policy", "reference"]
    command(*run, "--out", str(tmp_path / "run"))
    assert "6 of 6" in command(*run, "--out", str(tmp_path / "run")).stderr
    assert "Verdicts changed: 0." in command("regrade", str(tmp_path / "run")).stdout
    command("report", str(tmp_path / "run"))
    (score,) = math_gym.read_scores(tmp_path / "run")
    assert {label: mean.value for label, mean in score.breakdown["source"].items()} == dict.fromkeys(sources, 1)
    write(tmp_path / "b.jsonl", [5, 6])
    assert "the data of" in command(*run, "--out", str(tmp_path / "run"), status=1).stderr


@pytest.mark.filterwarnings("ignore::math_gym.errors.JudgeWarning")
def test_a_recorded_mix_holds_no_api_key(files, tmp_path):
    with Endpoint("Yes.", api_key="a-secret-key") as endpoint:
        judge = math_gym.Judge("model", endpoint.url, api_key="a-secret-key")
        env = RecordEpisodes(gym.make(MIX, sources={"a": files["a"] | {"judge": judge}}), tmp_path / "run")
    env.reset()
    for text in ((tmp_path / "run" / "run.json").read_text(), Ticket.of(env.unwrapped).dumps()):
        assert endpoint.url in text and "a-secret-key" not in text


def test_rows_follow_the_weights_or_else_give_each_task_once(files):
    def labels(sources, size=None):
        return Counter(env.source.label for env, _ in prompts("Mix", size, 0, None, {"sources": sources}))

    assert labels(files) == {"a": 3, "b": 2}
    assert labels({"a": files["a"], "b": files["b"] | {"weight": 4}}, 500)["b"] == pytest.approx(400, abs=30)


def test_rows_of_a_folders_test_file_come_with_a_warning(tmp_path):
    for name, answer in (("train", 5), ("test", 6)):
        write(tmp_path / f"{name}.jsonl", [answer])
    with pytest.warns(UserWarning, match="choose the split 'train'"):
        next(prompts("Mix", None, 0, None, {"sources": {"mine": {"name": "Custom", "data": str(tmp_path)}}}))


@given(st.lists(st.integers(1, 7).map("d{}".format), min_size=1, unique=True))
@settings(max_examples=15)
def test_task_ids_limit_an_environment_to_those_tasks(chosen):
    env = gym.make(toy.ID, task_ids=chosen)
    assert [task.id for task in env.unwrapped.tasks] == chosen
    assert Counter(ids(env, 2 * len(chosen))) == dict.fromkeys(chosen, 2)
    for other in {f"d{n}" for n in range(1, 8)} - set(chosen):
        with pytest.raises(ValueError, match="task_ids"):
            env.reset(options={"task_id": other})


def test_task_ids_choose_among_generated_tasks_and_in_a_mix(files):
    chosen = ids(gym.make(MIX, sources=files | {"fresh": FRESH}), 8)
    assert any(each.startswith("fresh/") for each in chosen)
    env = gym.make(MIX, sources=files | {"fresh": FRESH}, task_ids=chosen)
    assert {task.id for task in env.unwrapped.tasks} == set(chosen) >= set(ids(env, 20))


@pytest.mark.parametrize("task_ids", [[], ["d1", "d9"], [None], [["d1"]]], ids=str)
def test_bad_task_ids_are_named_when_the_environment_is_made(task_ids):
    with pytest.raises((ValueError, TypeError), match="task_ids"):
        gym.make(toy.ID, task_ids=task_ids)


def tickets(name, **keywords):
    return [(Ticket.of(env).dumps(), env.task.reference) for env, _ in prompts(name, None, 0, None, keywords)]


def reward(envs, ticket, answer):
    driver = envs.begin(Ticket.loads(ticket).task_id, ticket=ticket)
    verdict = driver.finish(rf"\boxed{{{answer}}}")
    envs.end(driver)
    return verdict.reward


answers = st.lists(st.integers(11, 14), min_size=1, max_size=4)


@given(answers, answers, answers, st.booleans())
@settings(max_examples=30)
def test_a_row_gets_its_own_reward_or_an_error(tmp_path_factory, first, other, rewritten, is_rewritten):
    folder = tmp_path_factory.mktemp("data")
    rows = tickets("Custom", data=write(folder / "rows.jsonl", first))
    envs = pool.Envs("Custom", True, {"data": write(folder / "other.jsonl", other)})
    if is_rewritten:
        write(folder / "rows.jsonl", rewritten)
    for ticket, reference in rows:
        try:
            assert [reward(envs, ticket, each) for each in range(11, 15)] == [
                str(n) == reference for n in range(11, 15)
            ]
        except math_gym.DataError:
            assert is_rewritten


@pytest.mark.parametrize("level", ["alone", "mix", "source"])
@pytest.mark.parametrize("is_own_data", [True, False])
@pytest.mark.parametrize(
    ("made", "given", "reply", "expected"),
    [
        (ASKS_FOR_A_LABEL, {}, "Answer: 11", "^correct"),
        (ASKS_FOR_A_LABEL, {"prompt": "boxed"}, "Answer: 11", "^correct"),
        (ASKS_FOR_A_LABEL | {"tools": ["python"]}, {"tools": []}, "<code>1</code>\nAnswer: 11", "block ran"),
        ({"tools": ["python"]}, {}, math_gym.tool_call("python", code="1"), "`python` ran"),
        ({}, ASKS_FOR_A_LABEL, "Answer: 11", "^correct"),
        ({"opens_reasoning": True}, {}, r"Maybe \boxed{11}", "^unanswered"),
        ({}, {"opens_reasoning": True}, r"Maybe \boxed{11}", "^unanswered"),
        ({"grader": "math-verify"}, {}, r"\boxed{11}", "math-verify"),
        ({"grader": "math-verify"}, {"grader": "auto"}, r"\boxed{11}", "^correct(?!.*math-verify)"),
    ],
)
def test_a_row_is_played_with_its_own_settings_whichever_data_the_scorer_has(
    files, level, is_own_data, made, given, reply, expected
):
    label = "a" if is_own_data else "b"
    if level == "alone":
        ticket, _ = tickets("Custom", data=files["a"]["data"], **made)[0]
        envs = pool.Envs("Custom", True, {"data": files[label]["data"], **given})
    else:
        own, shared = (made, {}) if level == "source" else ({}, made)
        ticket, _ = tickets("Mix", sources={"a": files["a"] | own}, **shared)[0]
        envs = pool.Envs("Mix", True, {"sources": {"a": files[label]}, **given})
    verdict = envs.begin(Ticket.loads(ticket).task_id, ticket=ticket).finish(reply)
    assert re.search(expected, f"{verdict.status} {verdict.reason}")


def test_a_ticket_of_a_mix_needs_only_its_own_source(files, tmp_path):
    *_, (ticket, reference) = tickets("Mix", sources=files, prompt="boxed")
    (tmp_path / "a.jsonl").unlink()
    assert reward(pool.Envs(None, True, {}), ticket, reference) == 1
    assert reference not in json.loads(ticket).values()


@pytest.mark.parametrize("damage", [{"math_gym": 2}, {"digest": None}, {"keywords": "x"}], ids=str)
def test_a_damaged_ticket_is_an_error(files, damage):
    ticket = json.loads(tickets("Mix", sources=files)[0][0])
    with pytest.raises(ValueError, match="ticket"):
        pool.begin(json.dumps(ticket | damage))

"""The TRL adapter, under the real GRPOTrainer with a tiny random model."""

import asyncio
import json
import math
import pickle
import runpy

import gymnasium as gym
import pytest

from math_gym import Judge, SandboxError, tool_call
from math_gym.episode.resources import Resources
from support import ROOT, read_jsonl
from support.endpoint import Endpoint, error
from support.toy import recorded

pytest.importorskip("trl", reason="the extra 'trl' is not installed")

from math_gym.wrappers.trl import dataset, environment_factory, reward_function
from support.grpo import make_tokenizer, tiny_model, train

ROOT_SUMS = "root_sums-v1-1-0"  # its answer is 211


@pytest.fixture(scope="module")
def tokenizer():
    return make_tokenizer()


def test_a_step_with_the_models_own_completions(tmp_path, tokenizer):
    rows = dataset("AIME2025", split="generated", size=2)
    log, _, _ = train(tmp_path, tokenizer, rows, reward_funcs=reward_function("AIME2025"))
    assert (log["rewards/math_gym/mean"], log["status/unanswered"]) == (0, 1)


@pytest.mark.parametrize("conversational", [True, False])
def test_single_turn_rewards_reach_the_trainer_and_move_the_weights(tmp_path, tokenizer, conversational):
    rows = dataset("AIME2025", split="generated_test", family="root_sums-v1", size=1, conversational=conversational)
    assert list(rows["task_id"]) == [ROOT_SUMS]
    script = [[r"So \boxed{211}.", tool_call("answer", answer="211"), r"\boxed{212}", "211"]]
    log, _, moved = train(tmp_path, tokenizer, rows, script, reward_funcs=reward_function("AIME2025"))
    assert (log["reward"], log["status/correct"], log["status/incorrect"]) == (0.5, 0.5, 0.25)
    assert moved


def test_the_trainer_drives_ineqmaths_tools(tmp_path, tokenizer, mirror):
    write = "\n".join([tool_call("bash", command="sleep 0.2; echo $((2*2)) > answer.txt"), tool_call("view", path=".")])
    submit, wrong = tool_call("submit_answer"), tool_call("create_file", path="answer.txt", content="5")
    script = [[write, f"{wrong}\n{submit}", r"\boxed{4}", write], [submit, f"{write}\n{submit}", "No."], ["", ""]]
    sources = {"environment_factory": environment_factory("IneqMath"), "reward_funcs": reward_function("IneqMath")}
    log, seen, moved = train(tmp_path, tokenizer, dataset("IneqMath", size=1), script, **sources)
    assert (log["reward"], log["status/incorrect"], log["status/unanswered"]) == (0.5, 0.25, 0.25)
    assert "answer.txt" in seen[1][0].rpartition("<tool_response>")[2], "the calls of a message run in order"
    assert "The episode is over" in seen[2][1]
    assert moved


def test_the_environments_alone_give_the_reward(tmp_path, tokenizer):
    rows = dataset("AIME2025", split="generated_test", family="root_sums-v1", size=1, tools=["python"])
    answers = [tool_call("answer", answer=each) for each in (211, "211", "211", "3")]
    script = [[tool_call("python", code="print(200 + 11)")] * 4, answers, [""] * 4]
    factory = environment_factory("AIME2025", tools=["python"])
    log, seen, _ = train(tmp_path, tokenizer, rows, script, environment_factory=factory)
    assert log["rewards/AIME2025/mean"] == 0.75
    assert "<tool_response>\n211\n" in seen[1][0]


def test_the_example(tmp_path, tokenizer, monkeypatch):
    tiny_model(tokenizer).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["trl_grpo.py", "tiny", "--tools", "--steps", "1", "--max-tokens", "2"])
    runpy.run_path(str(ROOT / "examples" / "trl_grpo.py"))
    state = json.loads((tmp_path / "runs" / "grpo" / "checkpoint-1" / "trainer_state.json").read_text())
    assert state["global_step"] == 1


def test_the_data_set_holds_the_environments_prompts_and_no_reference():
    rows = dataset("PrincipiaBench", split="generated", size=5, seed=3, system="Be brief.")
    assert rows.column_names == ["prompt", "task_id", "split", "ticket"] and len(set(rows["task_id"])) == 5
    assert list(rows["task_id"]) == list(dataset("PrincipiaBench", split="generated", size=5, seed=3)["task_id"])
    with gym.make("math_gym/PrincipiaBench-v0", split="generated") as env:
        prompt, _ = env.reset(options={"task_id": rows[0]["task_id"]})
    assert [message["content"] for message in rows[0]["prompt"]] == ["Be brief.", prompt]


def test_one_function_grades_training_and_test_rows_and_pickles(mirror):
    rewards = pickle.loads(pickle.dumps(reward_function("AIME2025", split="generated", level=1)))
    rows = {"task_id": [ROOT_SUMS, "2025-I-1"], "split": ["generated", "test"]}
    assert rewards(completions=[r"\boxed{211}", r"\boxed{70}"], **rows) == [1, 1]
    assert reward_function("AIME2025")(completions=[r"\boxed{70}"], task_id=["2025-I-1"]) == [1]


def test_the_factory_pickles_after_use():
    factory = environment_factory("AIME2025", split="generated", max_turns=2)
    factory().reset(task_id=ROOT_SUMS)
    environment = pickle.loads(pickle.dumps(factory))()
    environment.reset(task_id=ROOT_SUMS)
    assert asyncio.run(environment.answer("211")) == "Submitted."
    assert (type(environment).__name__, environment.get_reward()) == ("AIME2025", 1)


def test_wrappers_see_the_episodes_that_the_trainer_ends(tmp_path, monkeypatch):
    name = recorded(tmp_path, monkeypatch)
    environment = environment_factory(name, split="generated", max_turns=5)()
    environment.reset(task_id=ROOT_SUMS)
    environment.reset(task_id=ROOT_SUMS)
    assert environment.get_reward() == environment.get_reward() == 0
    rewards = reward_function(name, split="generated", max_turns=5)
    assert rewards(completions=["Let me think"], task_id=[ROOT_SUMS]) == [0]
    episodes = read_jsonl(tmp_path / "episodes.jsonl")
    assert [each["status"] for each in episodes] == ["ungraded", "unanswered", "unanswered"]


def test_decoded_calls_are_repaired_and_reasoning_does_not_count(tmp_path):
    (tmp_path / "mine.csv").write_text("problem,answer\nHalve one.,1/2\n")
    call = {"type": "function", "function": {"name": "answer", "arguments": {"answer": "\frac{1}{2}"}}}
    completions = [
        [{"role": "assistant", "content": "", "tool_calls": [call]}, {"role": "assistant", "content": "Done."}],
        [{"role": "assistant", "content": "", "reasoning_content": r"\boxed{1/2}"}],
        r"It may be \boxed{1/2}, but",
    ]
    rewards = reward_function("Custom", data=tmp_path / "mine.csv")
    assert rewards(prompts=[[], [], "Halve one.<think>\n"], completions=completions, task_id=["1"] * 3) == [1, 0, 0]


@pytest.mark.filterwarnings("ignore:The judge")
def test_ungraded_is_none():
    with Endpoint("Equivalent: yes") as endpoint:
        rewards = reward_function("AIME2025", grader="judge", judge=Judge("model", endpoint.url, retries=0))
        endpoint.respond = error(503)
        logged = {}
        given = rewards(completions=[r"\boxed{211}", ""], task_id=[ROOT_SUMS] * 2, log_metric=logged.__setitem__)
    assert given == [None, 0] and logged["status/ungraded"] == 0.5 and math.isclose(sum(logged.values()), 1)


def test_our_own_error_is_not_a_reward_of_0(monkeypatch):
    def fail(_):
        raise SandboxError("No tier works.")

    monkeypatch.setattr(Resources, "workspace", property(fail))
    environment = environment_factory("AIME2025", tools=["python"])()
    environment.reset(task_id=ROOT_SUMS)
    assert "has no argument 'self'" in asyncio.run(environment.python(self="1"))
    with pytest.raises(SandboxError):
        asyncio.run(environment.python(code="1"))
    with pytest.raises(SandboxError):
        environment.get_reward()


@pytest.mark.parametrize("make", [dataset, reward_function, environment_factory])
def test_a_misspelt_keyword_is_an_error_at_once(make):
    with pytest.raises(TypeError, match="levle"):
        make("AIME2025", split="generated", levle=1)

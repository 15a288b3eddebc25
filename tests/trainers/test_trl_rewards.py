"""The TRL adapter never gives a wrong reward: not for other data, nor for reasoning that did not end."""

import asyncio
import pickle
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import math_gym
from math_gym import tool_call
from math_gym.episode.messages import assistant_message
from math_gym.episode.pool import Envs
from math_gym.errors import DataError

trl = pytest.importorskip("trl", reason="the extra 'trl' is not installed")

from math_gym.wrappers.trl import dataset, environment_factory, reward_function  # noqa: E402
from support.grpo import follow, make_tokenizer, make_trainer, train, write_problems  # noqa: E402

ROOT_SUMS = "root_sums-v1-1-0"  # its answer is 211
GUESS = r"Maybe it is \boxed{211}, but let me check"

# Few problems and answers, so that files often share an id and a problem, and differ only in the answer.
FILES = st.lists(
    st.tuples(st.sampled_from(["Find a.", "Find b.", "Find c."]), st.integers(1, 3)), min_size=1, max_size=4
)


def one_task(**keywords):
    return dataset("AIME2025", split="generated_test", family="root_sums-v1", size=1, **keywords)


def by_function(name, **keywords):
    rewards = reward_function(name, **keywords)

    def score(row, answer):
        columns = {name: [value] for name, value in row.items() if name != "prompt"}
        return rewards([row["prompt"]], [rf"\boxed{{{answer}}}"], **columns)[0]

    return score


def by_environment(name, **keywords):
    environment = environment_factory(name, **keywords)()

    def score(row, answer):
        environment.reset(**row)
        asyncio.run(environment.answer(str(answer)))
        return environment.get_reward()

    return score


def keywords_for(name, path):
    return {"data": path} if name == "Custom" else {"sources": {"mine": {"name": "Custom", "data": path}}}


WAYS = pytest.mark.parametrize("way", [by_function, by_environment])
NAMES = st.sampled_from(["Custom", "Mix"])


@WAYS
@settings(max_examples=15)
@given(training=FILES, held_out=FILES, names=st.tuples(NAMES, NAMES))
def test_rows_of_another_file_get_their_own_references(tmp_path_factory, way, training, held_out, names):
    folder = tmp_path_factory.mktemp("files")
    score = way(names[0], **keywords_for(names[0], write_problems(folder / "train.jsonl", training)))
    rows = dataset(names[1], **keywords_for(names[1], write_problems(folder / "held_out.jsonl", held_out)))
    for row, (_, right) in zip(rows, held_out, strict=True):
        assert [score(row, answer) for answer in (1, 2, 3)] == [answer == right for answer in (1, 2, 3)]


@WAYS
@settings(max_examples=20)
@given(old=FILES, new=FILES | st.none(), name=NAMES, is_made_first=st.booleans())
def test_rows_of_changed_data_get_the_right_reward_or_an_error(tmp_path_factory, way, old, new, name, is_made_first):
    path = write_problems(tmp_path_factory.mktemp("files") / "train.jsonl", old)
    keywords = keywords_for(name, path)
    rows = [*zip(dataset(name, **keywords), old, strict=True)]
    score = way(name, **keywords) if is_made_first or new is None else None
    path.unlink()
    if new is not None:
        write_problems(path, new).write_text(path.read_text() + "\n" * 400)  # its size differs, if its time does not
        rows += zip(dataset(name, **keywords), new, strict=True)
    score = score or way(name, **keywords)
    for place, (row, (_, right)) in enumerate(rows):
        try:
            assert [score(row, answer) for answer in (1, 2, 3)] == [answer == right for answer in (1, 2, 3)]
        except DataError:
            assert place < len(old) and not is_made_first, "data that was loaded in time goes on being used"


@WAYS
def test_a_row_with_no_ticket_is_trusted_and_one_with_anothers_is_refused(tmp_path, way):
    path = write_problems(tmp_path / "train.jsonl", [("Find a.", 1), ("Find b.", 2)])
    score, (first, second) = way("Custom", data=path), dataset("Custom", data=path)
    assert score({"prompt": "Anything.", "task_id": "2"}, 2) == score(second | {"ticket": None}, 2) == 1
    with pytest.raises(DataError, match="ticket"):
        score(first | {"ticket": second["ticket"]}, 1)
    with pytest.raises(ValueError, match="column 'task_id'"):
        score({"prompt": "Anything."}, 1)


def test_the_trainer_evaluates_on_a_held_out_file(tmp_path):
    training = write_problems(tmp_path / "train.jsonl", [("Find a.", 1)])
    held_out = dataset("Custom", data=write_problems(tmp_path / "held_out.jsonl", [("Find b.", 2)]))
    rewards = reward_function("Custom", data=training)
    trainer = make_trainer(tmp_path, make_tokenizer(), dataset("Custom", data=training), reward_funcs=rewards)
    follow(trainer, [[r"\boxed{2}"] * 3 + [r"\boxed{1}"]])
    trainer.evaluate(held_out)
    assert trainer.state.log_history[0]["eval_reward"] == 0.75


PIECES = [r"\boxed{211}", r"\fbox{5}", "Answer: 211\n", "<think>", "</think>", "<tool_call>", " or ", "\n", "\\boxed{"]
TEXTS = st.lists(st.sampled_from([*PIECES, tool_call("answer", answer="211")]), max_size=5).map("".join)
CALLS = [{"name": "answer", "arguments": {"answer": "211"}}], [{"name": "answer", "arguments": "{"}]
MESSAGES = st.fixed_dictionaries(
    {"content": TEXTS},
    optional={"reasoning": TEXTS, "tool_calls": st.sampled_from(CALLS), "cut_off": st.sampled_from(["", "Too long."])},
).map(assistant_message)


@pytest.mark.parametrize(
    "keywords", [{}, {"prompt": "{problem} End with Answer:"}, {"opens_reasoning": True, "max_turns": 3}], ids=str
)
def test_scoring_at_once_gives_what_episodes_give(keywords):
    envs = Envs("AIME2025", True, keywords)

    def played(reply):
        driver = envs.begin(ROOT_SUMS)
        verdict = driver.finish(reply)
        envs.end(driver)
        return verdict

    @given(st.lists(MESSAGES, max_size=3))
    def agree(replies):
        assert envs.score_at_once([(ROOT_SUMS, None, None, replies)]) == [(None, list(map(played, replies)))]

    agree()


class Meeting(math_gym.Benchmark):
    """Its grader returns only once four are running."""

    barrier = threading.Barrier(4, timeout=30)

    def load(self, split):
        return [math_gym.Task("1", "Wait.", "1")]

    def grade(self, task, submission, resources):
        self.barrier.wait()
        return super().grade(task, submission, resources)


def test_graders_that_may_wait_run_together():
    rewards = reward_function(f"{__name__}:Meeting")
    assert rewards(completions=[r"\boxed{1}", r"\boxed{2}"] * 2, task_id=["1"] * 4) == [1, 0, 1, 0]


def scores(trainer, prompt, texts, change=lambda text: text):
    """The rewards for replies that end their turn, which the trainer decodes and passes on as it does in training."""
    tokenizer = trainer.processing_class
    ids = [[*tokenizer.encode(text), tokenizer.eos_token_id] for text in texts]
    decoded = [change(text) for text in tokenizer.batch_decode(ids, skip_special_tokens=True)]
    completions = [[{"role": "assistant", "content": text}] for text in decoded]
    rows = [{"task_id": ROOT_SUMS} for _ in texts]
    return trainer._calculate_rewards(rows, [prompt] * len(texts), completions, ids)[:, 0].tolist()


def test_no_template_that_opens_the_reasoning_pays_for_a_guess(tmp_path):
    tokenizer, rows = make_tokenizer(), one_task()
    trainer = make_trainer(tmp_path, tokenizer, rows, reward_funcs=reward_function("AIME2025"))
    opening = 0
    for template in sorted((Path(trl.__file__).parent / "chat_templates").glob("*.jinja")):
        if "think>" not in (text := template.read_text()):
            continue
        tokenizer.chat_template, tokenizer.bos_token = text, tokenizer.pad_token
        rendered = tokenizer.apply_chat_template(rows[0]["prompt"], tokenize=False, add_generation_prompt=True)
        opening += (opens := rendered.rstrip().endswith("<think>"))
        texts = [GUESS, GUESS + r".</think>\boxed{5}", r"\boxed{5}?</think>\boxed{211}"]
        assert scores(trainer, rows[0]["prompt"], texts) == [not opens, 0, 1], template.name
    assert opening >= 25


@pytest.mark.parametrize(("thinks", "reward"), [(True, 0), (False, 1)])
def test_the_templates_keywords_decide_whether_it_opens_the_reasoning(tmp_path, thinks, reward):
    config = {"chat_template_kwargs": {"enable_thinking": thinks}}
    rewards = reward_function("AIME2025")
    log, _, _ = train(tmp_path, make_tokenizer("qwen3_6"), one_task(), [[GUESS] * 4], config, reward_funcs=rewards)
    assert log["reward"] == reward


@pytest.mark.parametrize("is_told", [False, True])
@pytest.mark.parametrize("way", ["decoded", "parsed", "environment"])
def test_only_an_answer_after_the_reasoning_is_paid(tmp_path, way, is_told):
    tokenizer, keywords = make_tokenizer("qwen3_6"), {"opens_reasoning": is_told}
    if way == "parsed":
        trl.chat_template_utils.add_response_schema(tokenizer)
    sources = {"reward_funcs": reward_function("AIME2025", **keywords)}
    if way == "environment":
        sources["environment_factory"] = environment_factory("AIME2025", **keywords)
    script = [[GUESS, GUESS + " again" * 20, r"</think>\boxed{211}", r"Not \boxed{5}.</think>\boxed{211}"]]
    trainer_config = {"max_completion_length": 80}
    log, _, _ = train(tmp_path, tokenizer, one_task(prompt="boxed"), script, trainer_config, **sources)
    assert (log["reward"], log["status/unanswered"]) == (0.5, 0.5)


@pytest.mark.parametrize("has_environment", [False, True])
def test_nothing_counts_in_a_completion_that_was_cut_off(tmp_path, has_environment):
    call, sources = tool_call("answer", answer="211"), {"reward_funcs": reward_function("AIME2025")}
    if has_environment:
        sources["environment_factory"] = environment_factory("AIME2025")
    script = [[r"\boxed{211}" + " and" * 40, call + " and" * 40, r"\boxed{211}".rjust(99), call]]
    log, _, _ = train(tmp_path, make_tokenizer(), one_task(), script, {"max_completion_length": 100}, **sources)
    assert (log["reward"], log["status/unanswered"]) == (0.5, 0.5)


def test_a_submission_counts_though_a_later_message_is_cut_off(tmp_path):
    sources = {"reward_funcs": reward_function("AIME2025"), "environment_factory": environment_factory("AIME2025")}
    call = tool_call("answer", answer="211")
    script = [[call] * 4, ["Done." * 200, call + " and" * 200] * 2]
    log, _, _ = train(tmp_path, make_tokenizer(), one_task(), script, {"max_completion_length": 400}, **sources)
    assert (log["reward"], log["completions/clipped_ratio"]) == (1, 1)


def test_markers_that_decoding_removes_are_read(tmp_path):
    tokenizer = make_tokenizer(special=["[THINK]", "[/THINK]", "[TOOL_CALLS]", "[ARGS]"])
    trainer = make_trainer(tmp_path, tokenizer, one_task(), reward_funcs=reward_function("AIME2025"))
    call = '[TOOL_CALLS]answer[ARGS]{"answer": "211"}'
    texts = [call, f"[THINK]{GUESS}", f"[THINK]{GUESS}[/THINK]I give up.", f"[THINK]{call}[/THINK]\\boxed{{5}}"]
    assert scores(trainer, one_task()[0]["prompt"], texts) == [1, 0, 0, 0]


def test_a_function_around_ours_may_take_the_reasoning_out(tmp_path):
    trainer = make_trainer(tmp_path, make_tokenizer("qwen3_6"), one_task(), reward_funcs=reward_function("AIME2025"))
    texts = ["Well.</think>211", "211"]
    assert scores(trainer, one_task()[0]["prompt"], texts, lambda text: rf"\boxed{{{text[-3:]}}}") == [1, 0]


def test_the_keyword_serves_a_caller_that_is_no_trainer():
    completions = [[{"role": "assistant", "content": text}] for text in (GUESS, r"</think>\boxed{211}")]
    rewards = pickle.loads(pickle.dumps(reward_function("AIME2025", opens_reasoning=True)))
    assert rewards(completions=completions, task_id=[ROOT_SUMS] * 2) == [0, 1]

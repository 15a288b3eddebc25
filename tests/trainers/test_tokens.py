"""An episode as token ids, under real tokenizers and the chat templates that TRL ships."""

import importlib.util
from itertools import compress
from pathlib import Path

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.episode.driver import Driver
from math_gym.wrappers._tokens import Transcript
from support.tokenizer import END, THINKING, byte_tokenizer

CALL = tool_call("python", code="print(6 * 7)")
BLOCK = "```python\nprint(6 * 7)\n```\n"
BOX = r"\boxed{42}"


@pytest.fixture(scope="module")
def envs(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "mine.csv"
    path.write_text("problem,answer\nMultiply six by seven.,42\n")
    made = {
        name: gym.make("math_gym/Custom-v0", data=path, tools=["python"], max_turns=4, **keywords)
        for name, keywords in {
            "calls": {},
            "blocks": {"prompt": "boxed"},
            "opened": {"prompt": "boxed", "opens_reasoning": True},
        }.items()
    }
    made["calls"].unwrapped.takes_boxes = True
    yield made
    for env in made.values():
        env.close()


@pytest.fixture(scope="module")
def templates():
    found = importlib.util.find_spec("trl") or pytest.skip("the extra 'trl' is not installed")
    paths = Path(found.origin).with_name("chat_templates").glob("*.jinja")
    return {path.stem: path.read_text() for path in sorted(paths) if not path.stem.endswith("_training")}


def play(env, tokenizer, *generations, budget=2000, as_text=False):
    driver = Driver(env)
    driver.reset()
    transcript = Transcript(tokenizer, driver.messages[0]["content"] if as_text else driver.messages, driver, budget)
    for text in generations:
        assert not transcript.is_over
        transcript.add(tokenizer.encode(text, add_special_tokens=False))
    return transcript


def outcome(transcript):
    return transcript.driver.verdict.status.value


def parts(transcript, tokenizer):
    """What the model wrote, and what it was shown."""
    masks = transcript.mask, [not each for each in transcript.mask]
    return [tokenizer.decode(list(compress(transcript.response_ids, mask))) for mask in masks]


@pytest.mark.parametrize(("name", "eos"), [("qwen2_5", END), ("llama3_1", "<|eot_id|>"), ("smollm2", END)])
def test_the_tokens_are_those_that_the_template_gives_the_conversation(envs, templates, name, eos):
    tokenizer = byte_tokenizer(templates[name], eos)
    transcript = play(envs["calls"], tokenizer, f"Hm.{eos}", CALL + eos, BOX + eos)
    messages = transcript.driver.messages[:-1]
    for message in messages:
        message["content"] = message["content"].removesuffix(eos)
    messages[-2]["role"] = "tool"
    expected = tokenizer.apply_chat_template(messages, tools=envs["calls"].unwrapped.tool_schemas, tokenize=False)
    if name == "smollm2":  # it doesn't render calls, so their outputs are the user's
        expected = expected.replace("<|im_start|>tool", "<|im_start|>user")
    assert tokenizer.decode(transcript.ids) == expected.rstrip("\n")
    assert (outcome(transcript), transcript.turns) == ("correct", 3)


def test_under_every_template_outputs_are_shown_and_a_guess_in_opened_reasoning_earns_nothing(envs, templates):
    tokenizer, opened = byte_tokenizer(), []
    for name, template in templates.items():
        if name.startswith(("idefics", "llava", "smolvlm")):  # they take only lists of parts as content
            continue
        tokenizer.chat_template = template
        replies = [f"Hm.</think>{each}{END}" for each in ("Hm.", CALL, BOX)]
        transcript = play(envs["calls"], tokenizer, *replies)
        wrote, shown = parts(transcript, tokenizer)
        assert (outcome(transcript), wrote) == ("correct", "".join(replies)), name
        assert "No tool call was found" in shown and "42" in shown and "mathgym" not in shown, name
        if tokenizer.decode(transcript.prompt_ids).rstrip().endswith("<think>"):
            opened.append(name)
            assert not play(envs["calls"], tokenizer, f"Hm. [/THINK] Maybe {BOX}{END}").is_over, name
    assert len(opened) > 20


@pytest.mark.parametrize("after", ["", "```output\n41\n```\nSo \\boxed{41}." + END, "and on and on" * 200])
def test_a_block_runs_in_the_same_reply_whether_or_not_the_generator_stops(envs, after):
    tokenizer = byte_tokenizer()
    transcript = play(envs["blocks"], tokenizer, BLOCK + after, BOX + END)
    assert tokenizer.decode(transcript.response_ids) == f"{BLOCK}```output\n42\n```\n{BOX}{END}"
    assert (outcome(transcript), parts(transcript, tokenizer)[0]) == ("correct", BLOCK.strip() + BOX + END)


def test_a_token_that_holds_the_end_of_a_block_is_kept_whole(envs):
    tokenizer = byte_tokenizer(merges=[("`", "Ċ")])
    assert parts(play(envs["blocks"], tokenizer, BLOCK), tokenizer) == [BLOCK, "```output\n42\n```\n"]


def test_a_stop_string_that_ends_no_python_block_does_not_end_the_reply(envs):
    transcript = play(envs["blocks"], byte_tokenizer(), "```text\n6 * 7\n```\n", BOX + END)
    assert (outcome(transcript), transcript.turns, set(transcript.mask)) == ("correct", 1, {1})


@pytest.mark.parametrize(
    ("env", "template", "before"),
    [
        ("blocks", {"template": THINKING}, ""),
        ("opened", {}, ""),
        ("blocks", {}, "<think>"),
        ("blocks", {}, "mathgymsaid<think>"),
    ],
)
def test_reasoning_goes_on_across_a_block(envs, env, template, before):
    tokenizer = byte_tokenizer(**template)
    assert not play(envs[env], tokenizer, before + BLOCK, f"Maybe {BOX}{END}").is_over
    assert outcome(play(envs[env], tokenizer, before + BLOCK, f"Yes.</think>{BOX}{END}")) == "correct"
    assert outcome(play(envs[env], tokenizer, f"{before}So.</think>\n{BLOCK}", BOX + END)) == "correct"


@pytest.mark.parametrize("tag", ["reasoning", "thinking", "think"])
def test_reasoning_that_the_model_opened_ends_at_its_own_tag_after_a_block(envs, tag):
    transcript = play(envs["blocks"], byte_tokenizer(), f"<{tag}>{BLOCK}", f"Yes.</{tag}>{BOX}{END}")
    assert outcome(transcript) == "correct"


def test_the_last_turn_is_read_whole(envs):
    earlier = [BLOCK] * (envs["blocks"].unwrapped.max_turns - 1)
    transcript = play(envs["blocks"], byte_tokenizer(), *earlier, f"<think>{BLOCK}", f"</think>{BOX}{END}", budget=9000)
    assert outcome(transcript) == "correct"


def test_only_a_token_that_ends_the_turn_makes_a_reply_whole(envs):
    tokenizer = byte_tokenizer(special=["<|call|>"])
    tokenizer.add_tokens(["<br>"])
    endings = [END, "<|call|>", "<br>", ", but"]
    assert [outcome(play(envs["calls"], tokenizer, BOX + each)) for each in endings] == [
        *["correct"] * 2,
        *["unanswered"] * 2,
    ]
    at_the_limit = [play(envs["calls"], tokenizer, BOX + each, budget=len(BOX) + 1) for each in endings[:2]]
    assert list(map(outcome, at_the_limit)) == ["correct", "unanswered"]


def test_a_model_with_no_template_plays_in_plain_text(envs):
    tokenizer = byte_tokenizer(None)
    transcript = play(envs["blocks"], tokenizer, BLOCK, f"Hm.{END}", BOX + END, as_text=True)
    assert outcome(transcript) == "correct" and "<|im_start|>" not in tokenizer.decode(transcript.ids)


PIECES = st.sampled_from([CALL, BLOCK, BOX, END, "Hm. ", "é", "\n```\n", "<code>", "</code>", "<think>", "</think>"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(["calls", "blocks"]), st.lists(st.lists(PIECES, max_size=5), max_size=6), st.integers(1, 400))
def test_whatever_is_generated_the_episode_ends_in_budget_and_learns_only_from_its_own_tokens(
    envs, env, generations, budget
):
    tokenizer, sampled = byte_tokenizer(), []
    transcript = play(envs[env], tokenizer, budget=budget)
    for pieces in [*generations, []]:
        if not transcript.is_over:
            assert transcript.room > 0
            ids = tokenizer.encode("".join(pieces))
            transcript.add(ids, [-1.0 - len(sampled) - at for at in range(len(ids))])
            sampled += ids
    assert transcript.is_over and len(transcript.response_ids) <= budget
    for token, is_own, logprob in zip(transcript.response_ids, transcript.mask, transcript.logprobs, strict=True):
        assert sampled[int(-1 - logprob)] == token if is_own else logprob == 0

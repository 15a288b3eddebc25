"""Turns as each chat template that TRL ships renders them."""

import json
from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import pytest

from math_gym.actions import (
    Content,
    Marker,
    Parameter,
    ToolCall,
    ToolSpec,
    ends_in_reasoning,
    final_answer,
    open_reasoning,
    outside_reasoning,
    parse_action,
)

if (TRL := find_spec("trl")) is None:
    pytest.skip("the extra 'trl' is not installed", allow_module_level=True)

from jinja2 import TemplateError
from transformers.utils.chat_template_utils import render_jinja_template

# A training template renders what its original does, and marks the assistant's tokens.
PATHS = sorted(Path(TRL.origin).with_name("chat_templates").glob("*.jinja"))
TEMPLATES = {path.stem: path.read_text(encoding="utf-8") for path in PATHS if not path.stem.endswith("_training")}
TOOLS = [
    ToolSpec("answer", "", (Parameter("answer", "", Content.MATH),)),
    ToolSpec("python", "", (Parameter("code", "", Content.CODE),)),
]
QUESTION, THOUGHT = "QUESTION", r"Perhaps \boxed{13}."
CODE = 'x = "a"\nif x < "b":\n    print(f"{x}\\n")'
# These put a value between quotes without escaping it, so code can't be read back from them.
UNESCAPED = ("lfm2_2_5", "lfm2_2_5_v2", "lfm2_2_5_vl_v2")
every_template = pytest.mark.parametrize("name", TEMPLATES)


def render(name, messages, **keywords):
    schemas = [tool.schema() for tool in TOOLS]
    keywords = {"bos_token": "", "eos_token": "", "enable_thinking": True} | keywords
    return render_jinja_template([messages], schemas, chat_template=TEMPLATES[name], **keywords)[0][0]


def turn(name, content, call=None, **keywords):
    """The prompt and the reply. Only some templates take words beside a call, text in parts, or arguments as JSON."""
    for words, in_parts, as_json in product([content, ""] if call else [content], (False, True), (False, True)):
        question, said = ([{"type": "text", "text": text}] if in_parts else text for text in (QUESTION, words))
        reply = {"role": "assistant", "content": said}
        reply |= dict.fromkeys(("reasoning", "reasoning_content", "thinking"), THOUGHT)
        if call:
            function = {"name": call.name, "arguments": json.dumps(call.arguments) if as_json else call.arguments}
            reply["tool_calls"] = [{"id": "abcdefghi", "type": "function", "function": function}]
        asked = [{"role": "user", "content": question}]
        try:
            prompt = render(name, asked, add_generation_prompt=True, **keywords)
            whole = render(name, [*asked, reply], **keywords)
        except (TemplateError, TypeError):
            continue
        if QUESTION in prompt:
            shared = next((at for at, (a, b) in enumerate(zip(prompt, whole, strict=False)) if a != b), len(prompt))
            return prompt, whole[shared:]
    raise AssertionError(f"{name} renders no such turn")


@cache
def giving_up(name):
    return turn(name, "I give up.")


def readings(prompt, reply):
    """As an adapter that has the prompt reads the reply, and as `opens_reasoning=True` does."""
    return [open_reasoning(reply, prompt), open_reasoning(reply)] if ends_in_reasoning(prompt) else [reply]


def with_reasoning(prompt, reply):
    """Some templates drop the reasoning of a finished turn, though their prompt opens it."""
    return f"{THOUGHT}</think>{reply}" if prompt.rstrip().endswith("<think>") and THOUGHT not in reply else reply


def test_the_templates_cover_calls_and_both_kinds_of_reasoning():
    """The tests below pass over a template that lacks what they test, so this keeps them from passing over all."""
    turns = [giving_up(name) for name in TEMPLATES]
    assert sum(ends_in_reasoning(prompt) for prompt, _ in turns) >= 25
    assert sum(THOUGHT in reply and not ends_in_reasoning(prompt) for prompt, reply in turns) >= 15
    assert sum("7654" in turn(name, "So.", ToolCall("answer", {"answer": "7654"}))[1] for name in TEMPLATES) >= 60


@every_template
def test_calls_are_read(name):
    for call in (ToolCall("answer", {"answer": "7654"}), ToolCall("python", {"code": CODE})):
        prompt, reply = turn(name, "So.", call)
        if call.name in reply and not (call.name == "python" and name in UNESCAPED):
            for text in (reply, *readings(prompt, with_reasoning(prompt, reply))):
                assert parse_action(text, TOOLS) == [call]


@every_template
def test_a_final_box_is_read(name):
    prompt, reply = turn(name, r"\boxed{70}")
    for text in readings(prompt, with_reasoning(prompt, reply)):
        assert final_answer(text) == ("70", Marker.BOX)
        assert parse_action(text, TOOLS) == []


@every_template
def test_reasoning_is_never_the_answer_wherever_the_reply_is_cut_off(name):
    prompt, reply = giving_up(name)
    reply = with_reasoning(prompt, reply)
    assert "13" not in outside_reasoning(reply)
    for length in range(len(reply) + 1):
        for text in readings(prompt, reply[:length]):
            assert final_answer(text).marker is Marker.NONE, reply[:length]


@every_template
@pytest.mark.parametrize("thinking", [True, False])
def test_a_prompt_ends_in_reasoning_just_where_what_follows_it_is_hidden(name, thinking):
    prompt, _ = turn(name, "So.", enable_thinking=thinking)
    said = "<|message|>SAID" if prompt.endswith("<|start|>assistant") else "SAID"
    assert ends_in_reasoning(prompt) == ("SAID" not in outside_reasoning(prompt.rpartition(QUESTION)[2] + said))

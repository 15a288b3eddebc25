import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.actions import last_boxed, outside_reasoning, restore_latex


@pytest.mark.parametrize(
    ("text", "content"),
    [
        (r"\boxed{1} or \boxed {\frac{1}{2}}.", r"\frac{1}{2}"),
        (r"\fbox{3}", "3"),
        (r"$\boxed 25$", "25"),
        (r"\boxed\pi", r"\pi"),
        (r"\boxed{\left\{x\right.}", r"\left\{x\right."),
        (r"\boxed{a\\}", r"a\\"),
        (r"\boxed{\boxed{4}}", "4"),
        (r"\boxed{5}, in \boxed as asked", "5"),
        (r"\boxed{}", ""),
        (r"\boxed{1} no, \boxed{2", None),
        (r"\boxed{1} no, \boxed", None),
        ("42", None),
    ],
)
def test_last_boxed(text, content):
    assert last_boxed(text) == content


@given(st.text(), st.recursive(st.sampled_from(["1", r"\{", r"\}", "x"]), lambda inner: inner.map("{{{}}}y".format)))
def test_a_balanced_box_is_read_whole(before, content):
    assert last_boxed(f"{before} \\boxed{{{content}}}}}") == content


@pytest.mark.parametrize(
    "text",
    [
        "<think>a</think>b<|im_end|>",
        "a</think>b",
        "b<think>a",
        "[THINK]a[/THINK]b</s>",
        "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
        "analysisA guess.assistantfinalb",
        json.dumps({"role": "assistant", "reasoning_content": "a", "content": "<think>a</think>b"}),
        json.dumps([{"type": "thinking", "thinking": "a"}, {"type": "text", "text": "b"}]),
    ],
)
def test_outside_reasoning(text):
    assert outside_reasoning(text) == "b"


@pytest.mark.parametrize(
    ("damaged", "text"),
    [
        ("\frac{1}{2}\times\alpha\vec x", r"\frac{1}{2}\times\alpha\vec x"),
        ("\\\frac12", r"\frac12"),
        ("\begin{matrix}1\\ 2\\end{matrix}", r"\begin{matrix}1\\ 2\end{matrix}"),
        ("x = 1\ny =\ne^x\tb \\n", "x = 1\ny =\ne^x\tb \\n"),
    ],
)
def test_restore_latex(damaged, text):
    assert restore_latex(damaged) == text


@given(st.text(st.characters(min_codepoint=32)))
def test_text_without_control_characters_is_left_alone(text):
    assert restore_latex(text) == text

"""What the reader takes for the answer of a response."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import grade
from math_gym.actions import Marker, final_answer, readings, solution_answer

OR = r" \text{ or } "


@pytest.mark.parametrize(
    ("response", "answer"),
    [
        (r"The roots are \boxed{2} and \boxed{3}.", "2, 3"),
        (r"\boxed{2} or \boxed{3}", f"2{OR}3"),
        (r"\boxed{2}. Alternatively, \boxed{3}.", f"2{OR}3"),
        (r"If 0 counts, \boxed{2}. If it doesn't count, we get \boxed{3}.", f"2{OR}3"),
        (r"$x = \boxed{2}$ and $y = \boxed{2}$", "x = 2, y = 2"),
        (r"m + n = \boxed{2}, k = \boxed{3}", "2, 3"),
        (r"x = \boxed{2}, and again x = \boxed{2}", "2"),
        (r"\boxed{2}, or maybe \boxed{2}", "2"),
        ("(a) \\boxed{10}.\n(b) \\boxed{25}.", "10, 25"),
        ("- The least is $\\boxed{1}$.\n- The greatest is $\\boxed{2}$.", "1, 2"),
        ("The least is\n\\[\n\\boxed{1}\n\\]\nand the greatest is\n\\[\n\\boxed{2}\n\\]", "1, 2"),
        (r"\boxed{\pi/4} or approximately \boxed{0.785}", r"\pi/4 \approx 0.785"),
        (r"\boxed{\pi/4}, or \boxed{\approx 0.785}", r"\pi/4 \approx 0.785"),
        (r"\boxed{\pi/4}. This is about \boxed{0.785}.", r"\pi/4 \approx 0.785"),
        (r"They are about \boxed{1.2} and about \boxed{3.4}.", "1.2, 3.4"),
        (r"It is 12 or \boxed{13}.", f"12{OR}13"),
        (r"\boxed{13} (or $14$)", f"13{OR}14"),
        (r"\boxed{13} or 13.4", f"13{OR}13.4"),
        (r"\boxed{\frac13} or 0.333", r"\frac13 \approx 0.333"),
        ("<answer>12</answer> or <answer>13</answer>", f"12{OR}13"),
    ],
)
def test_the_marks_of_a_closing_statement_are_one_answer(response, answer):
    assert final_answer(response).text == answer


@pytest.mark.parametrize(
    "response",
    [
        r"The radius is \boxed{3}. The area is \boxed{13}.",
        r"The radius is \boxed{3}. If we square it and add 4, we get \boxed{13}.",
        "The radius is \\boxed{3}\nThe area is \\boxed{13}",
        r"The radius is \boxed{3}, so the area is \boxed{13}.",
        r"\boxed{3}, " + "and then we go on " * 20 + r"to \boxed{13}",
        r"\boxed{12}, no: \boxed{13}",
        r"It is not \boxed{12} but \boxed{13}.",
        r"It is 26/2, or \boxed{13}.",
        r"\boxed{12}. Wait, actually it's 13.",
        "\\boxed{12}\nCorrection: 13",
        "\\boxed{r = 3}\n\nAnswer: 13",
        "Answer: 12\nAnswer: 13",
        r"\boxed{\text{The answer is } 13}",
        r"\boxed{x = \boxed{13}}",
        "**Answer:** ~~12~~ 13",
        "So:\n```plaintext\n'The answer is 13'\n```",
        "Answer:\n13",
        "The answer is 13, which is odd.",
        "The answer is 13 because it is.",
        "A stray fence:\n```\nSo \\boxed{13}.",
    ],
    ids=lambda response: response[:50],
)
def test_the_last_mark_counts(response):
    assert final_answer(response).text == "13"


@pytest.mark.parametrize(
    "after",
    [
        ". We can disregard the negative root.",
        ".\n\nLet's verify this with Python.",
        ". Wait, let me check that again",
        ". Let me check whether this is wrong.",
        ". I first got 12, but that was wrong.",
        ". The answer is not 12.",
        ". The answer is an integer from 0 to 999.",
        ". The answer is 13 students.",
        ". This answer is 3 more than the bound.",
        ". Note that x could be 0.",
        ", or approximately 10.",
        r", or \approx 10.",
        " or 1 dozen and one.",
        r". It is in \boxed{} as requested.",
        "\n#### Step 2: a check\nIt holds.",
        "\n#### 2. Check",
        '\n```python\nprint(r"\\boxed{12}")\n```\n```output\nThe answer is 12\n```',
        '\n```\nprint("The answer is", 12)\n```',
        "\n```\n\\boxed{12}\n```",
        '\n```python\nprint(r"\\boxed{12}")',
        "<tool_response>\\boxed{12}</tool_response>",
        "<python>f()</python>\n<result>\\boxed{12}</result>",
        "[TOOL_RESULTS]\\boxed{12}[/TOOL_RESULTS]",
        "<｜tool▁output▁begin｜>\\boxed{12}<｜tool▁output▁end｜>",
        "<think>\\boxed{12}</think>",
    ],
)
def test_a_box_is_not_lost_to_what_follows_it(after):
    assert final_answer(r"So $\boxed{13}$" + after) == ("13", Marker.BOX)


@pytest.mark.parametrize(
    "response",
    [
        r"\boxed{12} or maybe \boxed{13}",
        r"\boxed{12}. It could also be \boxed{13}.",
        r"It is 12, or perhaps \boxed{13}.",
        r"\boxed{13}. However, it could also be 14.",
        r"\boxed{13}. On reflection I prefer 14.",
        r"\boxed{13} or more",
        r"\boxed{13}, and 14 is also possible.",
        r"The answer is not $\boxed{13}$.",
        r"x \neq \boxed{13}",
        r"It is neither \boxed{12} nor \boxed{13}.",
        r"It is not \boxed{12} or \boxed{13}.",
        r"I don't think the answer is \boxed{13}.",
        r"\boxed{13} is wrong.",
        r"\boxed{13}. No, that can't be right.",
        r"\boxed{13}. The answer is not 13.",
        r"\boxed{13}, but I retract that.",
        r"\boxed{13}. Let me redo it: \boxed{1",
        r"<think>\boxed{13}",
        "```\n\\boxed{13}\n```",
        r"\boxed{" * 20 + "13" + "}" * 20,
    ],
    ids=lambda response: response[:50],
)
def test_a_response_that_does_not_commit_is_refused(response):
    found = final_answer(response)
    assert found.is_refused and final_answer(found.text).is_refused
    assert grade(reference="13", answer=response).status == "incorrect"


@pytest.mark.parametrize(
    ("response", "found"),
    [
        (r"\frac{1}{2}", (r"\frac{1}{2}", Marker.NONE)),
        ("<think>Hm.</think>It has 4 sides.", ("It has 4 sides.", Marker.NONE)),
        ("#### 1,200", ("1,200", Marker.STATEMENT)),
        ("The answer is Tuesday.", ("Tuesday", Marker.STATEMENT)),
        ("The answer is 5. The answer is unique.", ("5", Marker.STATEMENT)),
        ("Answer:\n- $a = 2$\n- $b = 9$", ("$a = 2$, $b = 9$", Marker.STATEMENT)),
        ("Answer:\n\\[\n83\n\\]", ("\\[\n83\n\\]", Marker.STATEMENT)),
        ("Answer: **2 ** 3**", ("2**3", Marker.STATEMENT)),
        (r"\boxed{21}. No. Final: \boxed{}", ("", Marker.BOX)),
        (r"\boxed{x=1,~~y=2,~~z=3}", ("x=1,~~y=2,~~z=3", Marker.BOX)),
        ("\\boxed{\frac12}", ("\frac12", Marker.BOX)),
    ],
)
def test_the_text_and_its_marker(response, found):
    assert final_answer(response) == found


@pytest.mark.parametrize(
    ("answer", "is_paid"),
    [
        ("13, since 6 + 7 is that", True),
        ("So the total is 13 pears, altogether.", True),
        ("Thus the area under the curve is 13", True),
        ("13 is the final answer.", True),
        ("13, in all, so she keeps that many.", True),
        ("The sum of 6 and 7 is 13.", True),
        ("Thus the walk takes **13** minutes in total.", True),
        ("Adding them gives\n13", True),
        ("We could take\n12\n13", False),
        ("It is one of these:\n1/2\n13", False),
        ("13, since I guessed, or maybe 14", False),
        ("14 or it is 13", False),
        (r"\boxed{14}, or it is 13", False),
        ("Suppose that it is 13.", False),
        ("We go on. The radius is 13.", False),
    ],
)
def test_prose_without_a_marker_counts_only_where_it_concludes(answer, is_paid):
    assert grade(reference="13", answer=answer).reward == is_paid


def test_the_limit_is_on_the_answer_and_not_on_the_response():
    working = "Try the next case. " * 2000
    assert grade(reference="13", answer=f"<think>{working}</think>13").reward == 1
    assert grade(reference="13", answer=working + r"\boxed{13}").reward == 1
    for answer in (rf"\boxed{{{'1' * 20_001}}}", f"Answer: {'1' * 50_000}", " " * 2**22 + r"\boxed{13}"):
        assert grade(reference="13", answer=answer).status == "invalid"


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        (r"$\boxed{1}$ or $\boxed{2}$", "1, 2"),
        (r"It is not $\boxed 2\sqrt3.$", r"2\sqrt3"),
        (r"\boxed{1}, \boxed{2", "1"),
        ("A proof.", None),
    ],
)
def test_a_worked_solution_is_trusted(solution, answer):
    assert solution_answer(solution) == answer


PIECES = [
    *(r"\boxed{", r"\boxed", "}", "{", "1", "2.5", "x = ", " or ", " and ", " not ", "maybe ", ". ", "\n", " ", "$"),
    *("The answer is ", "#### ", "<answer>", "</answer>", "<think>", "</think>", "</th", "ink>", "<|im_end|>"),
    *("```", "```python\n", "<code>", "</code>", "~~", "**", "'", r"\text{", " about ", "- "),
]


@settings(max_examples=500, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_reading_twice_is_reading_once(response):
    text = final_answer(response).text
    assert final_answer(text).text == text
    assert readings(text)


@pytest.mark.parametrize("start", ["", "The answer is 1", r"\boxed{1}"])
@pytest.mark.parametrize(
    "unit",
    [r"\boxed{", r"\boxed{1} or ", r"\boxed\a{", "answer is ", "<answer>", "```a ", "<code>", " ", "\n", "'", " (ab "],
)
def test_hostile_text_takes_linear_time(start, unit):
    def seconds(size):
        began = time.process_time()
        final_answer(start + unit * (size // len(unit)) + "x")
        return time.process_time() - began

    assert seconds(80_000) < 24 * max(seconds(10_000), 0.01)

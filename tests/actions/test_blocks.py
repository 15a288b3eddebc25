"""Code blocks are found whole, in each style, whatever stands around them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.actions import STOP_STRINGS, code_blocks

STYLES = [
    "```python\n{}\n```\n",
    "<code>\n{}\n</code>",
    "<python>\n{}\n</python>",
    "<code>\n```python\n{}\n```\n</code>",
]
prose = st.text("ab $\\{}.\n", max_size=30).map("{}\n".format)
programs = st.lists(st.from_regex(r"[a-z][a-z =(<>'1]{0,12}\)", fullmatch=True), min_size=1, max_size=4).map("\n".join)
pieces = st.sampled_from(
    ["```", "````", "python", "output", "\n", "\r\n", " ", "x", "`", "<code>", "</code>", "<python>"]
)


@given(st.lists(st.tuples(prose, st.sampled_from(STYLES), programs), max_size=4))
def test_every_block_is_found_with_its_code(parts):
    text = "".join(before + style.format(code) for before, style, code in parts)
    assert [(block.code, block.is_python) for block in code_blocks(text)] == [(code, True) for *_, code in parts]


@given(prose, st.sampled_from(STYLES), programs, prose)
def test_a_block_is_the_same_when_a_server_stops_at_a_stop_string(before, style, code, after):
    text = before + style.format(code) + after
    start, stop = min((text.index(stop), stop) for stop in STOP_STRINGS if stop in text)
    for cut in (text[:start], text[: start + len(stop)]):
        (block,) = code_blocks(cut)
        assert (block.code, block.ends(cut)) == (code, True)


@given(st.lists(pieces, max_size=30).map("".join))
def test_blocks_of_any_text_are_in_order_and_do_not_overlap(text):
    edges = [edge for block in code_blocks(text) for edge in (block.start, block.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Run:\n   ```py\n   if x:\n       y()\n   ```\n", ["if x:\n    y()"]),
        ("```Python\r\nx = 1\r\ny = 2\r\n```\r\n", ["x = 1\ny = 2"]),
        ("```python\nprint('```')\n```", ["print('```')"]),
        ("````python\ns = '''\n```\n'''\n````", ["s = '''\n```\n'''"]),
        ("```python\nprint(1)\n```output\n1\n```", ["print(1)"]),
        ("I could use the <code> tag, or `<python>`.", []),
        ("```text\nprint(1)\n```\n```\nprint(2)\n```", []),
    ],
)
def test_python_as_models_write_it(text, expected):
    assert [block.code for block in code_blocks(text) if block.is_python] == expected

"""Each quick search that spares a slow one finds all that the slow one would."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.actions import _closing, _final, _statements, outside_reasoning
from math_gym.actions._formats import FORMATS
from math_gym.actions._scan import Scan, attempts


def texts(pieces, size=8):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


def phrases(text):
    return [spelling for phrase in text.split("|") for spelling in (phrase, phrase.upper())]


STATEMENTS = phrases(
    "answer is|answers:|answer|final answer|final result is|final value:|correct option is|right choice =|correction:"
    "|actually, it is|no it's|no, it should be|wait it is|<answer>|result:|result**:|####"
)
DENIALS = phrases(r"not|isn't|cannot|never|nor|\ne|\neq|≠")
HIDING = [token for row in FORMATS for token in f"{row.reasoning} {row.frames} {row.channel} {row.spoken}".split()]
HIDING += ["analysisA", " to=self", "<|start|>", '{"role": "user"}', "[ {'text': 'a'}]", "<tool_call>{role: 'user'}"]
HIDING += ["```tool_call\n{role: 'user'}", "[TOOL_CALLS]{role: 'user'}", "<｜end▁of▁sentence｜>"]


@settings(max_examples=500)
@given(texts([*STATEMENTS, *" \n#*>İ5" * 3, "this ", "\n> ### ", "\n>>>>>>>>"]), st.integers(0, 3))
def test_the_cues_find_every_statement(text, position):
    expected = [marker.span() for marker in _statements._MARKER.finditer(text, position)]
    assert [marker.span() for marker in _statements._markers(text, position)] == expected


@given(texts([*DENIALS, " ", " be", " think so ", "$", "x"], 4))
def test_every_denial_holds_a_negation(lead):
    assert _closing._denies(lead) == bool(_closing._DENIES.search(lead))


def test_a_text_that_is_not_scanned_hides_nothing():
    for text in (f"{before}{token}a" for token in HIDING for before in ("", "So\nf(x) < {")):
        assert outside_reasoning(text) == Scan(text, ()).visible_text()


CALLS = ["answer(1)", "[f(x='1')]", "to=f {}", "<function=f>", '<invoke name="f">', '{"name": "f"}', "[TOOL_CALLS]f{}"]
BLOCKS = ["```py\na", "<code>a", "<python>", "<tool_result>", "[TOOL_RESULTS]", "<｜tool▁output▁begin｜>", " ~~a~~ "]


@settings(max_examples=500)
@given(texts([*CALLS, *HIDING, "f(1)", "g(1)", *["\n", " ", "\r", "[", "x < 1"] * 15], 3), st.booleans())
def test_a_text_that_is_not_scanned_calls_nothing(text, is_at_start):
    padded = text + " " * 300 if is_at_start else "1 " * 150 + text
    assert attempts(padded, {"f", "answer"}) == Scan(padded, {"f", "answer"}).attempts


def test_a_call_after_any_space_at_the_start_is_scanned():
    assert all(attempts(f"{space}f(1){' ' * 300}", {"f"}) for space in ("", "\r", "\v", "[\n"))


def test_each_kind_of_call_is_found_after_a_long_text():
    found = [call for call in CALLS if attempts(f"{'1 ' * 150}\n{call}", {"f", "answer"})]
    assert found == [call for call in CALLS if Scan(f"1\n{call}", {"f", "answer"}).attempts] and len(found) > 4


@given(texts([*BLOCKS, "<interpreter>", "<", "[", "a"], 3))
def test_a_text_that_is_not_searched_holds_no_block(text):
    assert _final._may_hold_blocks(text) or not _final._NOT_ITS_OWN.search(text)


@settings(max_examples=300)
@given(texts([*DENIALS, "5 or ", "5 OR maybe ", " "], 3), texts([*"$.,)} 5", " or 6", ", which is wrong"], 3))
def test_a_reply_that_ends_at_its_mark_is_read_as_any_other(before, after):
    text = rf"So {before}\boxed{{7}}{after}"
    quick = _final.final_answer(text)
    with patch.object(_closing, "_LETTER") as letter:
        letter.search.return_value = True
        assert _final.final_answer(text) == quick

"""Each quick search that spares a slow one finds all that the slow one would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.actions import _closing, _statements, outside_reasoning
from math_gym.actions._formats import FORMATS
from math_gym.actions._scan import Scan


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

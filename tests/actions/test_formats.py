"""Laws that hold for every row of the table of formats."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.actions import (
    Content,
    Marker,
    Parameter,
    ToolCall,
    ToolSpec,
    after_reasoning,
    ends_in_reasoning,
    final_answer,
    open_reasoning,
    outside_reasoning,
    parse_action,
    tool_call,
)
from math_gym.actions._formats import FORMATS

TOOLS = [ToolSpec("answer", "", (Parameter("answer", "", Content.MATH),))]
M3 = "]<]minimax[>["
# Written apart from the table, with @ for the value. The families that TRL has templates for are also tested on those.
CALLS = {
    "Hermes": tool_call("answer", answer="@"),
    "Qwen3-Coder": "<tool_call>\n<function=answer>\n<parameter=answer>\n@\n</parameter>\n</function>\n</tool_call>",
    "Seed-OSS": "<seed:tool_call>\n<function=answer>\n<parameter=answer>@</parameter>\n</function>\n</seed:tool_call>",
    "Muse": '<|start|>assistant to=answer<|message|><atem:function_calls>\n<atem:invoke name="answer">\n'
    '<atem:parameter name="answer">@</atem:parameter>\n</atem:invoke>\n</atem:function_calls><|eot|>',
    "Kimi K2": "<|tool_calls_section_begin|><|tool_call_begin|>functions.answer:0<|tool_call_argument_begin|>"
    '{"answer": "@"}<|tool_call_end|><|tool_calls_section_end|>',
    "Kimi K3": '<|open|>tools<|sep|><|open|>call tool="answer" index="1"<|sep|><|open|>argument key="answer" '
    'type="string"<|sep|>@<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>',
    "MiniMax M2": '<minimax:tool_call>\n<invoke name="answer">\n<parameter name="answer">@</parameter>\n</invoke>\n'
    "</minimax:tool_call>",
    "MiniMax M3": f'{M3}<tool_call>\n{M3}<invoke name="answer">{M3}<answer>@{M3}</answer>{M3}</invoke>\n'
    f"{M3}</tool_call>",
    "Inkling": '<|message_model|>answer<|content_invoke_tool_json|>{"name":"answer","args":{"answer":"@"}}'
    "<|end_message|>",
    "Command": '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "answer", "parameters": {"answer": "@"}}]'
    "<|END_ACTION|>",
    "Hunyuan 3": "<tool_calls>\n<tool_call>answer<tool_sep>\n<arg_key>answer</arg_key>\n<arg_value>@</arg_value>\n"
    "</tool_call>\n</tool_calls>",
    "DeepSeek": '<｜tool▁call▁begin｜>answer<｜tool▁sep｜>{"answer": "@"}<｜tool▁call▁end｜>',
    "Mistral": '[TOOL_CALLS]answer[ARGS]{"answer": "@"}',
    "Gemma": '<|tool_call>call:answer{answer:<|"|>@<|"|>}<tool_call|>',
}
ANSWERS = [*CALLS.values(), r"So it is \boxed{@}.", "The answer is @.", '\nanswer("@")']
# An opener, what a model writes to close it, and every token that may.
BLOCKS = [
    (opener, closer, [closer])
    for row in FORMATS
    for opener, closer in zip(row.reasoning.split()[::2], row.reasoning.split()[1::2], strict=True)
] + [
    (row.channel + row.channel_body, row.channel_ends.split()[0] + row.next_message, row.channel_ends.split())
    for row in FORMATS
    if row.channel
]
WORDS = ["<thinking>", "<reasoning>"]
FAMILIES = [block for block in BLOCKS if block[0] not in WORDS]
FRAMES = sorted({token for row in FORMATS for token in row.frames.split()})
PROSE = ["Hmm. ", "\n", "```", '{"a": "', "<", "\\boxed{", "</", ">"]
GUESSES = [answer.replace("@", "13") for answer in ANSWERS]
TOKENS = [*FRAMES, *(token for block in BLOCKS for token in block[:2])]
every_block = pytest.mark.parametrize(("opener", "closer", "ends"), BLOCKS, ids=[block[0] for block in BLOCKS])
every_family = pytest.mark.parametrize(("opener", "closer", "ends"), FAMILIES, ids=[block[0] for block in FAMILIES])


def submitted(text):
    """Everything that a scorer could take from the text, broken calls included."""
    calls = [call.arguments["answer"] if isinstance(call, ToolCall) else call for call in parse_action(text, TOOLS)]
    answer = final_answer(text)
    return calls or ([answer.text] if answer.marker > Marker.NONE else [])


def thoughts(without):
    """Guesses among prose and the tokens of every family."""
    pieces = st.one_of(
        st.sampled_from([piece for piece in each if not any(token in piece for token in without)])
        for each in (GUESSES, TOKENS, PROSE)
    )
    return st.lists(pieces, min_size=1, max_size=8).map("".join)


def answer_after(closer, answer):
    """A header that the closer has begun is completed first."""
    header = "assistant to=user<|message|>" if closer.endswith("<|start|>") else ""
    return closer + header + answer.replace("@", "70")


def test_the_table_has_the_reasoning_of_each_family():
    blocks = {(opener, ends[0]) for opener, _, ends in BLOCKS}
    assert blocks >= {
        ("to=self<|message|>", "<|eom|>"),
        ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
        ("<mm:think>", "</mm:think>"),
        ("<|content_thinking|>", "<|end_message|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
    }


@pytest.mark.parametrize("family", CALLS)
def test_a_call_is_read_whole_or_not_at_all(family):
    call = CALLS[family].replace("@", "12345")
    assert submitted(call * 2) == ["12345"] * 2
    for length in range(call.index("12345") + 6):
        assert not any(isinstance(each, ToolCall) for each in parse_action(call[:length], TOOLS))


@pytest.mark.parametrize("family", ["Muse", "Kimi K3", "MiniMax M3", "Hunyuan 3"])
def test_values_in_tags_are_literal(family):
    value = 'a < b\n  "\\n" </think> <b>c</b> {'
    assert submitted(CALLS[family].replace("@", value)) == [value]


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_says_nothing(frame):
    assert outside_reasoning(f"{frame}70{frame}") == "70"
    assert submitted(f'answer("70"){frame}') == ["70"]


@every_block
@settings(max_examples=30)
@given(st.data(), st.sampled_from(ANSWERS))
def test_only_what_follows_reasoning_counts(opener, closer, ends, data, answer):
    thought = data.draw(thoughts(without=ends))
    cut = data.draw(st.integers(0, len(thought)))
    assert submitted(opener + thought[:cut]) == []
    assert submitted(opener + thought + closer) == []
    assert submitted(opener + thought + answer_after(closer, answer)) == ["70"]


@every_block
@settings(max_examples=30)
@given(st.data(), st.sampled_from(ANSWERS))
def test_only_its_own_token_closes_what_a_prompt_opened(opener, closer, ends, data, answer):
    thought, prompt = data.draw(thoughts(without=ends[:1])), f"Why?<|assistant|>{opener}\n"
    # An adapter that knows the prompt reads the reply, and then an environment with `opens_reasoning` reads it again.
    for read in (lambda text: open_reasoning(text, prompt), lambda text: open_reasoning(open_reasoning(text, prompt))):
        assert submitted(read(thought)) == []
        assert submitted(read(thought + closer)) == []
        assert submitted(read(thought + answer_after(closer, answer))) == ["70"]


@every_family
@settings(max_examples=30)
@given(st.data(), st.sampled_from(ANSWERS))
def test_without_the_prompt_no_other_token_closes_reasoning_before_its_own(opener, closer, ends, data, answer):
    thought = "Well, " + data.draw(thoughts(without=ends[:1]))
    assert submitted(open_reasoning(thought + closer)) == []
    assert submitted(open_reasoning(thought + answer_after(closer, answer))) == ["70"]


@pytest.mark.parametrize("text", ["</thinking>", "</reasoning>", "<reasoning></reasoning>", "</ think>", *FRAMES])
def test_words_and_frames_never_close_reasoning_of_an_unknown_family(text):
    for guess in GUESSES:
        assert submitted(open_reasoning(f"{text} {guess}")) == []


@given(thoughts(without=[]))
def test_reading_a_reply_twice_as_opened_changes_nothing(reply):
    assert open_reasoning(open_reasoning(reply)) == open_reasoning(reply)


@pytest.mark.parametrize("answer", ANSWERS)
def test_after_reasoning_counts(answer):
    assert submitted(open_reasoning(after_reasoning(answer.replace("@", "70")))) == ["70"]


@pytest.mark.parametrize("token", TOKENS)
def test_after_reasoning_a_token_in_a_call_is_data(token):
    assert submitted(open_reasoning(after_reasoning(tool_call("answer", answer=token)))) == [token]


@every_block
def test_a_prompt_ends_in_reasoning_only_at_a_familys_opener(opener, closer, ends):
    assert ends_in_reasoning(f"Why? {opener}\n") == (opener not in WORDS)
    assert not ends_in_reasoning(f"Why? {opener}\n\n{closer}\n\n")
    assert not ends_in_reasoning(f"Start with {opener}, please.")


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (r" to=selfPerhaps \boxed{13}.", []),
        (r" to=selfHmm.assistant to=selfPerhaps \boxed{13}.assistant to=userI give up.", []),
        (r" to=selfPerhaps \boxed{13}.assistant to=user\boxed{70}", ["70"]),
        (r" to=user<|message|>\boxed{70}<|eot|>", ["70"]),
        (" to=commentary<|message|>So.<|eom|>" + CALLS["Muse"].replace("@", "70"), ["70"]),
        (CALLS["Muse"].replace("@", "70").removeprefix("<|start|>assistant"), ["70"]),
        (" to=selfHmm." + CALLS["Muse"].replace("@", "70").replace("<|start|>", "").replace("<|message|>", ""), ["70"]),
    ],
)
def test_muse_without_the_start_of_its_header_or_without_special_tokens(text, answers):
    assert submitted(text) == answers

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.actions import (
    BadCall,
    Content,
    Parameter,
    ToolCall,
    ToolSpec,
    last_boxed,
    outside_reasoning,
    parse_action,
    repair_arguments,
    tool_call,
)
from support import cases


def spec(name, **parameters):
    return ToolSpec(name, "", tuple(Parameter(key, "", content) for key, content in parameters.items()))


ANSWER = spec("answer", answer=Content.MATH)
TOOLS = [
    ANSWER,
    spec("submit", answer=Content.MATH),
    spec("submit_answer"),
    spec("submit_solution", code=Content.CODE),
    spec("python", code=Content.CODE),
    spec("bash", command=Content.CODE),
    spec("view", path=Content.CODE),
    spec("create_file", path=Content.CODE, content=Content.FILE),
    spec("str_replace", path=Content.CODE, old_str=Content.FILE, new_str=Content.FILE),
]
SEVEN = [ToolCall("answer", {"answer": "7"})]


def parse(text):
    return parse_action(text, TOOLS)


def hermes(name, arguments):
    return f'<tool_call>{{"name": "{name}", "arguments": {arguments}}}</tool_call>'


def openai(name, arguments):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return json.dumps({"role": "assistant", "content": None, "tool_calls": [call]})


def as_json(template):
    return lambda name, key, value: template.replace("NAME", name).replace("{}", json.dumps({key: value}))


ESCAPED_FORMATS = [
    lambda name, key, value: tool_call(name, **{key: value}),
    lambda name, key, value: openai(name, json.dumps({key: value})),
    lambda name, key, value: json.dumps({"role": "assistant", "content": tool_call(name, **{key: value})}),
    lambda name, key, value: f"[{name}({key}={value!r})]",
    lambda name, key, value: f"Done.\n{name}({value!r})<|eot_id|>",
    lambda name, key, value: f"<|tool_call_start|>[{name}({key}={value!r})]<|tool_call_end|>",
    as_json('So:\n```json\n{"name": "NAME", "arguments": {}}\n```\nDone.'),
    as_json('<|python_tag|>{"name": "NAME", "parameters": {}}'),
    as_json('{"type": "tool_use", "id": "1", "name": "NAME", "input": {}}'),
    as_json('[TOOL_CALLS] [{"name": "NAME", "arguments": {}}]'),
    as_json("[TOOL_CALLS]NAME[ARGS]{}"),
    as_json("<function=NAME>{}</function>"),
    as_json("<｜tool▁call▁begin｜>function<｜tool▁sep｜>NAME\n```json\n{}\n```<｜tool▁call▁end｜>"),
    as_json("<｜tool▁call▁begin｜>NAME<｜tool▁sep｜>{}<｜tool▁call▁end｜>"),
    as_json("<|start|>assistant to=functions.NAME<|channel|>commentary json<|message|>{}<|call|>"),
]
LITERAL_FORMATS = [
    "<tool_call>\n<function={}>\n<parameter={}>\n{}\n</parameter>\n</function>\n</tool_call>".format,
    "<tool_call>{}<arg_key>{}</arg_key><arg_value>\n{}\n</arg_value></tool_call>".format,
    '<invoke name="{}">\n<parameter name="{}">\n{}\n</parameter>\n</invoke>'.format,
    '<｜DSML｜invoke name="{}"><｜DSML｜parameter name="{}" string="true">\n{}\n</｜DSML｜parameter>'.format,
    '<|tool_call>call:{}{{{}:<|"|>{}<|"|>}}<tool_call|>'.format,
]
FORMATS = st.sampled_from(ESCAPED_FORMATS + LITERAL_FORMATS)
TAGS = ["<think>", "</think>", "</tool_call>", "<tool_call>", "</function>", "<|im_end|>", "```", "[TOOL_CALLS]"]
PIECES = [*TAGS, *"\"'\\{}[](),: \n\t1xé𝔽", "\\frac", "\\\\", "\\n", "\\begin{cases}", "u", "e", "o", "eq = 1"]
ORDINARY = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize("case", cases("tool_calls"), ids=lambda case: case["id"])
def test_cases(case):
    found = parse(case["action"])
    if "cut-inside" in case["id"]:
        assert [type(call) for call in found] == [BadCall]
    else:
        assert found == [ToolCall(**call) for call in case["calls"]]


@settings(max_examples=600)
@given(FORMATS, ORDINARY)
def test_code_round_trips_through_every_format(write, code):
    assert parse(write("python", "code", code)) == [ToolCall("python", {"code": code})]


@settings(max_examples=400)
@given(ORDINARY | st.text(st.characters(exclude_characters="\a\b\f\v")))
def test_tool_call_round_trips_an_answer(answer):
    assert parse(tool_call("answer", answer=answer) * 2) == [ToolCall("answer", {"answer": answer})] * 2


@given(FORMATS, st.data())
def test_a_cut_off_value_is_never_completed(write, data):
    action = write("answer", "answer", "12345")
    cut = action[: data.draw(st.integers(0, action.index("12345") + 5))]
    assert not any(isinstance(call, ToolCall) for call in parse(cut))


@settings(max_examples=300)
@given(
    FORMATS,
    FORMATS,
    st.sampled_from(
        [
            "<think>{}</think>",
            "{}\n</think>\n",
            "[THINK]{}[/THINK]",
            "<|channel>thought\n{}<channel|>",
            "<seed:think>{}</seed:think>",
        ]
    ),
)
def test_reasoning_never_counts(draft, write, block):
    reasoning = block.format("\\boxed{1}\n" + draft("answer", "answer", "1"))
    assert parse(reasoning) == []
    assert last_boxed(outside_reasoning(reasoning)) is None
    assert parse(reasoning + write("answer", "answer", "7")) == SEVEN


@settings(max_examples=600)
@given(FORMATS, st.data())
def test_damaged_calls_never_raise(write, data):
    text = write("answer", "answer", "7")
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        patch = data.draw(ORDINARY | st.sampled_from(["\0", "\ud800", "\\ud800", "null", "\\U00110000"]))
        text = text[:start] + patch + text[start + data.draw(st.integers(0, 6)) :]
    assert all(isinstance(call, ToolCall) or len(call.advice) < 500 for call in parse(text))
    assert len(outside_reasoning(text)) <= len(text)


@pytest.mark.parametrize(
    "unit",
    ['{"a":', '{"a":"', "[", "<tool_call>[", "<function=a><parameter=b>x</function>", "\nanswer(", "\nanswer('", "9"],
)
def test_floods_hold_no_call(unit):
    assert not any(isinstance(call, ToolCall) for call in parse(unit * 20_000))


@pytest.mark.parametrize(
    "action",
    [
        ' to=functions.answer<|channel|>commentary json<|message|>{"answer": "7"}',
        'analysisMaybe answer(1)assistantcommentary to=functions.answer json{"answer": "7"}',
        '<|channel|>commentary to=functions.answer<|constrain|>json<|message|>{"answer": 7}',
        '[TOOL_CALLS]answer[CALL_ID]a1b2[ARGS]{"answer": "7"}',
        '<|tool_call_begin|>functions.answer:0<|tool_call_argument_begin|>{"answer": "7"}<|tool_call_end|>',
        "<|tool_call>call:answer{answer:7}<tool_call|>",
        "<start_function_call>call:answer{answer:<escape>7<escape>}<end_function_call>",
        "```tool_code\nanswer(answer='7')\n```",
        "<function_calls>answer(answer='7')</function_calls>",
        "<think>no</think>answer(7)",
        "```python\nx = 1\n```\nanswer(\n    answer='''7''',\n)\n",
        '<tool_call>answer\n{"answer": "7"}</tool_call>',
        '<tool_call>{name: "answer", arguments: {answer: "7"}}</tool_call>',
        '<tool_call>{"name": "answer", "arguments": {"answer": "7"}}}</tool_call>',
        '<tool_call>{"name": "answer", "arguments": {"answer": "7"</tool_call>',
        '<tool_call>{"name": "answer", "arguments": {"answer": "7", "answer": "7"}}',
        '<tool_call>{"name": "answer", "arguments": {"answer": "1\n</think>' + tool_call("answer", answer="7"),
        '{"choices": [{"message": {"role": "assistant", "function_call": {"name": "answer", "args": {"answer": 7}}}}]}',
        json.dumps([{"role": "user", "content": "answer(1)"}, {"role": "assistant", "content": "answer(7)"}]),
        'Let S = {"a": "b. ' + "<tool_call>{'name': 'answer', 'arguments': {'answer': '7'}}",
        "<function=answer><parameter=answer>7</parameter></function>",
    ],
)
def test_variants(action):
    assert parse(action) == SEVEN


def test_a_missing_closing_tag_between_arguments():
    action = "<function=create_file>\n<parameter=path>\na\n<parameter=content>\nb\n</parameter>\n</function>"
    assert parse(action) == [ToolCall("create_file", {"path": "a", "content": "b"})]


@pytest.mark.parametrize(
    "action",
    [
        "answer(3) = 6, as shown",
        "answer(3)\nOr not.",
        "f(3)",
        "answer(3)\nf(x)",
        "```python\nanswer(3)",
        '{"answer": "3"}',
        '<|channel|>analysis to=functions.answer<|message|>{"answer": "3"}<|call|>',
        json.dumps([tool.schema() for tool in TOOLS]),
    ],
)
def test_no_attempt(action):
    assert parse(action) == []


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        (hermes("solve", "{}"), "no tool 'solve'. The tools are: answer, submit"),
        (hermes("x" * 5000, "{}"), "no tool"),
        (openai("solve", "{}"), "no tool"),
        ('solve(answer="1")', "no tool"),
        (hermes("answer", "{}"), "missing `answer`"),
        (hermes("answer", '{"answer": null}'), "missing `answer`"),
        (hermes("answer", '{"answer": "1", "why": ""}'), "no argument 'why'"),
        (hermes("answer", '{"answer": "1", "answer": "2"}'), "different values"),
        (hermes("answer", '{"answer": "1"}, "arguments": {"answer": "2"}'), "two sets"),
        (hermes("answer", '{"answer": 1,000}'), "not an object"),
        (hermes("answer", '"7"'), "not an object"),
        (hermes("answer", '{"answer": ' + "[" * 5000), "nested too deeply"),
        (hermes("python", '{"code": "print("a")"}'), "expected `,`"),
        (openai("answer", '{"answer": 12'), "cut off"),
        ('{"name": "answer", "arguments": {"answer": 12', "cut off"),
        ("<tool_call></tool_call>", "names no tool"),
        ("answer(1, 2)", "too many"),
        ("answer(x + 1)", "expected a quoted string"),
    ],
)
def test_advice(action, advice):
    (call,) = parse(action)
    assert advice in call.advice
    assert len(call.advice) < 250


@pytest.mark.parametrize(
    "source", ["1.50", "073", "-1e400", "1/2", "true", '[1, "a"]', "{1, 2}", "(0, 1)", "[" * 50 + "]" * 50, "9" * 5000]
)
def test_other_values_keep_their_source(source):
    assert parse(hermes("answer", f'{{"answer": {source}}}')) == [ToolCall("answer", {"answer": source})]


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac12 \times \theta \neq \nu \rho \beta \to \text{a} \right)",
        r"f\'(x) \approx \vec{x} \xi \underbrace{1}",
        r"\begin{pmatrix} 1 & 0 \\ n & t \\\frac12 & 1\\a&b\\-1&\pi \end{pmatrix}",
    ],
)
def test_raw_latex(latex):
    assert parse(hermes("answer", f'{{"answer": "{latex}"}}')) == [ToolCall("answer", {"answer": latex})]


@pytest.mark.parametrize("latex", [r"\frac{1}{2}", r"2\times3", r"a \neq b", r"\boxed{\rho\nu}"])
def test_latex_that_a_server_decoded(latex):
    decoded = json.loads(f'"{latex}"')
    expected = ToolCall("answer", {"answer": latex})
    as_units = "".join(f"\\u{ord(c):04x}" if c < " " else c for c in decoded)
    assert repair_arguments(ANSWER, {"answer": decoded}) == expected
    assert parse(openai("answer", json.dumps({"answer": decoded}))) == [expected]
    assert parse(hermes("answer", f'{{"answer": "{as_units}"}}')) == [expected]


@pytest.mark.parametrize(("path", "content"), [("answer.txt", r"a\neq b"), ("/app/check.py", "a\neq b")])
def test_a_file_goes_by_its_path(path, content):
    (call,) = parse(hermes("create_file", rf'{{"content": "a\neq b", "path": "{path}"}}'))
    assert call.arguments["content"] == content


@pytest.mark.parametrize(
    ("written", "command"),
    [
        (r"echo '\frac{1}{2} \times \beta \neq 1' > a\nls", "echo '\\frac{1}{2} \\times \\beta \\neq 1' > a\nls"),
        (r"cat > a.py <<E\nif x:\n\text = 1 \neq = 2", "cat > a.py <<E\nif x:\n\text = 1 \neq = 2"),
    ],
)
def test_latex_in_a_command(written, command):
    assert parse(hermes("bash", f'{{"command": "{written}"}}')) == [ToolCall("bash", {"command": command})]


@pytest.mark.parametrize(("value", "text"), [(2, "2"), (0.5, "0.5"), ([1, "π"], '[1, "π"]'), (True, "true")])
def test_decoded_values_become_strings(value, text):
    assert repair_arguments(ANSWER, {"answer": value}) == ToolCall("answer", {"answer": text})


def test_decoded_arguments_are_checked():
    for arguments in [{}, {"answer": None}, {"answer": "1", "x": "2"}, {"answer": 10**5000}]:
        assert isinstance(repair_arguments(ANSWER, arguments), BadCall)

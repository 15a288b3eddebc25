"""What servers do, and whose fault each thing is. The mocks word their errors so that no phrase would be recognised."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import MathGymError, Model
from math_gym.errors import InfrastructureError
from math_gym.llm import _endpoints as endpoints
from math_gym.llm._streams import assembled
from support.endpoint import Endpoint, Reply, completion, error, stream

KEY = "sk-not/a-real-key"
TOOLS = [{"type": "function", "function": {"name": "python", "parameters": {}}}]
OPENING = [{"role": "user", "content": "How many?"}]
CALL = {"id": "a", "type": "function", "function": {"name": "python", "arguments": "{}"}}


@pytest.fixture(scope="module")
def server():
    with Endpoint("Done.") as endpoint:
        yield endpoint


@pytest.fixture
def endpoint(server, monkeypatch):
    monkeypatch.setattr(endpoints, "FIRST_PAUSE_SECONDS", 0.001)
    server.respond = "Done."
    server.script.clear()
    server.requests.clear()
    return server


def ask(endpoint, *conversations, **options):
    """The reply to the last conversation. The model has then had a reply to each of the others."""

    async def scenario(model):
        try:
            return [await model(messages, TOOLS) for messages in conversations or [OPENING]][-1]
        finally:
            await model.aclose()

    return asyncio.run(scenario(Model("model", endpoint.url, **{"retries": 2, "max_tokens": 1000} | options)))


def after(text, call=None, **fields):
    """A conversation in which the model has had a turn."""
    said = {"role": "assistant", "content": text, **fields}
    if call is None:
        return [*OPENING, said, {"role": "user", "content": "Go on."}]
    return [*OPENING, said | {"tool_calls": [call]}, {"role": "tool", "tool_call_id": "a", "content": "42"}]


def size(request):
    """Each # is a token."""
    return json.dumps(request.body["messages"]).count("#")


def with_context(context, needs, words="Zu viel.", default=None, status=400):
    """A server whose model needs so many tokens to finish. `default` is the limit of a request that gives none."""

    def respond(request):
        used = size(request)
        room = request.body.get("max_tokens", default or context - used)
        if used + max(room, 1) > context:
            return error(status, words.format(context=context, used=used))
        return completion(
            "Done." if room >= needs else "Hm", "stop" if room >= needs else "length", (used, min(room, needs))
        )

    return respond


def samples(endpoint, context):
    """The limits of the requests that such a server took."""
    limits = ((each.body.get("max_tokens"), size(each)) for each in endpoint.requests)
    return [limit for limit, used in limits if used + (limit or 1) <= context]


@pytest.mark.parametrize(
    ("needs", "server_options"),
    [
        (500, {}),
        (500, {"status": 422}),
        (500, {"default": 4000, "words": "上下文{context:,}，输入{used:,}"}),
        (500, {"default": 100, "words": "{used} + 1000 > {context}"}),
        (375, {"default": 4000}),
    ],
)
def test_a_reply_gets_the_room_that_is_left(endpoint, needs, server_options):
    endpoint.respond = with_context(2000, needs, **server_options)
    reply = ask(endpoint, after("#" * 1500))
    assert reply["content"] == "Done." and "cut_off" not in reply


def test_so_does_a_first_reply_and_it_keeps_its_tools(endpoint):
    endpoint.respond = with_context(600, 500, "Of these, 50 are tool input.")
    assert "cut_off" not in ask(endpoint, extra_body={"max_tokens": 900})
    assert all("tools" in each.body for each in endpoint.requests)


def test_a_reply_that_fills_the_context_is_cut_off_and_not_sampled_again(endpoint):
    endpoint.respond = with_context(2000, 501, "{used} of {context}")
    assert "no more room" in ask(endpoint, after("#" * 1500))["cut_off"]
    assert samples(endpoint, 2000) == [None]


def test_a_servers_own_low_limit_costs_one_sample_in_a_run(endpoint):
    endpoint.respond = with_context(800, 500, "At most {context}.", default=100)
    assert "cut_off" not in ask(endpoint, OPENING, OPENING)
    assert samples(endpoint, 800) == [None, 800, 16, 800]


def test_a_passing_refusal_does_not_lift_the_users_limit(endpoint):
    endpoint.script.extend([error(400), completion("Done.", usage=(5, 1001))])
    assert "token limit" in ask(endpoint)["cut_off"]


def test_a_server_error_does_not_lower_the_room(endpoint):
    fitting = with_context(2000, 500, "{used} of {context}", default=4000)
    endpoint.respond = lambda request: error(500) if request.body.get("max_tokens") == 500 else fitting
    with pytest.raises(InfrastructureError):
        ask(endpoint, after("#" * 1500))


@pytest.mark.parametrize("status", [400, 403, 413, 422, 500])
@pytest.mark.parametrize("turn", [after("#" * 2000), after("#" * 2000, CALL, signed="x")], ids=["text", "call"])
def test_a_full_context_is_the_models_cut_off_in_any_words(endpoint, status, turn):
    endpoint.respond = with_context(2000, 1, "Слишком длинно.", status=status)
    reply = ask(endpoint, turn)
    assert "Слишком длинно." in reply["cut_off"]


def test_a_model_cannot_escape_its_score_by_a_call_that_the_server_refuses(endpoint):
    endpoint.respond = lambda request: error(400) if '"name": "a b"' in json.dumps(request.body) else "Done."
    assert "cut_off" in ask(endpoint, after("", CALL | {"function": {"name": "a b", "arguments": "{}"}}))


def refuses(status, condition):
    return lambda request: error(status, "The context length is too long.") if condition(request) else "Done."


def has_turn(request):
    return len(request.body["messages"]) > 1


@pytest.mark.parametrize(
    "respond",
    [
        refuses(400, lambda request: True),
        refuses(400, lambda request: any(each["role"] == "tool" for each in request.body["messages"])),
        refuses(500, has_turn),
        refuses(429, size),
        refuses(502, size),
        refuses(500, lambda request: request.body["max_tokens"] > 16),
    ],
    ids=["no credit", "no tool messages", "a broken template", "a rate limit", "a gateway", "a shared context"],
)
def test_the_endpoints_fault_is_not_the_models_whatever_it_says(endpoint, respond):
    endpoint.script.append("Hm.")
    endpoint.respond = respond
    with pytest.raises(InfrastructureError, match="too long"):
        ask(endpoint, OPENING, after("#", CALL))


def test_a_fault_that_spares_the_harmless_request_by_chance_is_not_the_models(endpoint):
    endpoint.script.extend([error(500), *["Done.", error(500), error(500)] * 2])
    with pytest.raises(InfrastructureError):
        ask(endpoint, after("#"), retries=0)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "The request queue is too long."),
        error(500, "Failed to parse tool call arguments, at this temperature."),
        error(402, retry_after=0),
        Reply({"error": {"code": 429, "message": "Too large a load."}}),
        *(completion("A guess", ending) for ending in ("insufficient_system_resource", "aborted", "new", "", None)),
        stream({"content": "A guess"}, finish_reason=None),
        stream({"content": "A guess"}, then=[{"error": {"message": "It broke."}}]),
        Reply(b'data: {"choices": [{"delta": {"content": "A gu'),
        completion(None, tool_calls=["python"]),
    ],
)
def test_a_passing_fault_is_retried_with_the_same_request(endpoint, fault):
    endpoint.script.extend([fault, fault])
    assert ask(endpoint, after("#"))["content"] == "Done."
    assert [each.body for each in endpoint.requests] == [endpoint.requests[0].body] * 3


@pytest.mark.parametrize("fault", [error(402, "Pay."), Reply({"error": {"code": 401, "message": "Pay."}})])
def test_a_refusal_of_the_account_stops_the_run_at_any_turn(endpoint, fault):
    endpoint.script.extend(["Hm.", fault])
    with pytest.raises(MathGymError, match="Pay") as raised:
        ask(endpoint, OPENING, after("#"))
    assert not isinstance(raised.value, InfrastructureError) and len(endpoint.requests) == 2


WORDS = f"服务 \x1b]0;title\x07is\r\ndown\u202e for {KEY}"


@pytest.mark.parametrize(
    "fault",
    [
        error(500, WORDS),
        Reply(WORDS.encode(), 502),
        Reply(WORDS.replace("/", r"\/").encode()),
        Reply({"error": WORDS}),
        Reply({"object": "error", "message": WORDS}),
        Reply({"error": {"message": "Provider returned error", "code": 502, "metadata": {"raw": WORDS}}}),
        Reply({"choices": [{"finish_reason": "error", "error": {"message": WORDS}}]}),
        stream({"content": "Hm"}, finish_reason=None, then=[{"error": {"message": WORDS, "code": 500}}]),
    ],
)
def test_the_user_reads_the_servers_words_with_no_key_and_no_control_characters(endpoint, fault, caplog):
    endpoint.respond = fault
    with pytest.raises(InfrastructureError) as raised:
        ask(endpoint, api_key=KEY)
    for shown in (str(raised.value), *caplog.messages):
        assert "服务 ]0;title is down for ***" in shown and shown.isprintable()
    assert "Retrying" in caplog.text


def test_a_server_that_always_crashes_on_tools_is_sent_none(endpoint):
    endpoint.respond = lambda request: error(500, "tools need --jinja") if "tools" in request.body else "Done."
    with pytest.warns(UserWarning, match="takes no tools"):
        ask(endpoint, OPENING, OPENING)
    assert ["tools" in each.body for each in endpoint.requests[-2:]] == [False, False]


def test_a_call_that_the_server_can_never_parse_is_read_from_the_text_for_that_turn_alone(endpoint):
    def respond(request):
        crashes = "tools" in request.body and size(request) and request.body["max_tokens"] > 16
        return error(500, "Failed to parse tool call") if crashes else "Done."

    endpoint.respond = respond
    ask(endpoint, after("#"), OPENING)
    assert ["tools" in each.body for each in endpoint.requests[-2:]] == [False, True]


@pytest.mark.parametrize(
    ("ending", "tokens", "is_cut_off"),
    [
        *((ending, 5, True) for ending in ("repetition", "content_filter", "MAX_TOKENS")),
        ("tool_calls", 1000, True),
        ("tool_calls", 999, False),
        ("stop", 1000, False),
        ("eos", 5, False),
    ],
)
def test_which_endings_are_cut_offs(endpoint, ending, tokens, is_cut_off):
    endpoint.respond = completion("Hm", ending, (9, tokens), tool_calls=[CALL])
    reply = ask(endpoint)
    assert ("cut_off" in reply, reply["finish_reason"], len(endpoint.requests)) == (is_cut_off, ending, 1)


@pytest.mark.parametrize("tokens", [499, 500])
def test_a_call_in_a_reply_that_fills_the_context_does_not_count(endpoint, tokens):
    endpoint.script.append(error(400, "It holds 2000."))
    endpoint.respond = lambda request: (
        error(400) if "max_tokens" in request.body else completion("", "tool_calls", (1500, tokens), tool_calls=[CALL])
    )
    assert ("cut_off" in ask(endpoint)) == (tokens == 500)


def test_a_minimal_server_needs_no_finish_reason(endpoint):
    endpoint.respond = Reply({"choices": [{"message": {"content": "Done."}}]})
    assert ask(endpoint) == {"role": "assistant", "content": "Done."}


def test_a_server_that_refuses_its_own_fields_gets_none(endpoint):
    endpoint.respond = refuses(400, lambda request: "own_field" in json.dumps(request.body))
    assert ask(endpoint, after("Hm.", CALL | {"own_field": 1}, own_field=2))["content"] == "Done."


def test_a_server_that_drops_old_messages_is_warned_of(endpoint):
    endpoint.respond = completion("Done.", usage=(3000, 5))
    with pytest.warns(UserWarning, match="Ollama"):
        ask(endpoint, after("Hm.", usage={"prompt_tokens": 3500}))


@pytest.mark.parametrize("words", ["Thinking needs stream=true.", "该模型仅支持流式输出"])
def test_a_server_that_only_streams_works(endpoint, words):
    def respond(request):
        if "stream_options" in request.body:
            return error(400, "Unknown field: stream_options")
        return stream({"content": "Do"}, {"content": "ne."}) if request.body.get("stream") else error(400, words)

    endpoint.respond = respond
    assert ask(endpoint)["content"] == "Done." and endpoint.requests[-1].body["max_tokens"] == 1000


def test_the_timeout_holds_for_a_stream_that_keeps_trickling(endpoint):
    endpoint.respond = Reply(stream({"content": "Done."}).body, pause=0.02)
    with pytest.raises(InfrastructureError, match="no reply in time"):
        ask(endpoint, stream=True, timeout=0.3, retries=0)


def test_a_stream_is_put_together(endpoint):
    signed = {"google": {"thought_signature": "c2ln"}}
    endpoint.respond = stream(
        {"role": "assistant", "content": None, "reasoning_content": "so ", "channel": "final"},
        {"role": "assistant", "reasoning_content": "so ", "channel": "final"},
        *({"reasoning_details": [{"index": 0, "type": "text", "text": "a"}]},) * 2,
        {"reasoning_details": [{"index": 0, "type": "sealed", "data": "b"}]},
        {"content": KEY[:6], "tool_calls": [{"index": 0, "id": "a", "function": {"name": "python"}}]},
        {"content": KEY[6:], "tool_calls": [{"index": 0, "function": {"arguments": "{}"}, "extra_content": signed}]},
        finish_reason="tool_calls",
        then=[{"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 7}}],
    )
    assert ask(endpoint, stream=True, api_key=KEY) == {
        "role": "assistant",
        "content": "***",
        "reasoning": "so so ",
        "tool_calls": [CALL | {"extra_content": signed}],
        "channel": "final",
        "reasoning_details": [{"index": 0, "type": "text", "text": "aa"}, {"index": 0, "type": "sealed", "data": "b"}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 7},
        "finish_reason": "tool_calls",
    }
    assert endpoint.requests[0].body["stream_options"] == {"include_usage": True}


PIECES = st.lists(st.text("a{", max_size=2), min_size=1, max_size=4)


@given(PIECES, st.lists(PIECES, min_size=1, max_size=3), st.sampled_from(["counted", "zero", None]), st.booleans())
def test_however_a_reply_is_split_it_is_put_together(content, calls, indexes, repeats):
    deltas = [{"role": "assistant", "content": piece} for piece in content]
    for place, pieces in enumerate(calls):
        index = {"index": place if indexes == "counted" else 0} if indexes else {}
        for count, piece in enumerate(pieces):
            head, name = ({"id": f"id{place}"}, {"name": "python"}) if repeats or not count else ({}, {})
            deltas.append({"tool_calls": [{**index, **head, "function": {**name, "arguments": piece}}]})
    message = assembled([{"choices": [{"delta": delta}]} for delta in deltas])["choices"][0]["message"]
    assert (message["role"], message["content"]) == ("assistant", "".join(content))
    assert [(call["id"], call["function"]) for call in message["tool_calls"]] == [
        (f"id{place}", {"name": "python", "arguments": "".join(pieces)}) for place, pieces in enumerate(calls)
    ]

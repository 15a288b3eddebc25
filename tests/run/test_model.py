"""A model behind a loopback endpoint, through `evaluate`."""

import asyncio
import json
import pickle
import time
from types import SimpleNamespace

import pytest

from math_gym import MathGymError, Model, evaluate, read_scores, tool_call
from math_gym.llm import _endpoints as endpoints
from support import read_jsonl
from support.endpoint import DROP, STALL, Endpoint, Reply, completion, error

RIGHT = r"\boxed{211}"
TASK = {"split": "generated_test", "family": "root_sums-v1", "limit": 1}
KEY = "sk-not-a-real-key"


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr(endpoints, "FIRST_PAUSE_SECONDS", 0.001)
    with Endpoint(RIGHT) as server:
        yield server


def play(endpoint, *script, model=None, **options):
    endpoint.script.extend(script)
    episodes = []
    policy = Model("model", endpoint.url, **model or {})
    evaluate("aime2025", policy, on_episode=episodes.append, **TASK | {"concurrency": 1} | options)
    return episodes


def calling(name, arguments, **fields):
    return completion(None, tool_calls=[{"function": {"name": name, "arguments": arguments}}], **fields)


def test_sampling_settings_are_sent_and_no_key_of_the_environment(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    settings = {"temperature": 0, "top_p": 0.9, "max_tokens": 7}
    play(endpoint, model={**settings, "system": "Think.", "extra_body": {"top_k": 20}, "tool_calls": "text"})
    (request,) = endpoint.requests
    assert request.body.pop("messages")[0] == {"role": "system", "content": "Think."}
    assert request.body == {"model": "model", "top_k": 20, **settings}
    assert KEY not in str(request.headers)


@pytest.mark.parametrize(
    ("reply", "options", "status"),
    [
        (RIGHT, {}, "correct"),
        (RIGHT, {"boxed": False}, "unanswered"),
        (tool_call("answer", answer="211"), {"boxed": False}, "correct"),
        (calling("answer", r'{"answer": "\frac{422}{2}"}'), {}, "correct"),
        (calling("answer", {"answer": 211}), {}, "correct"),
        (completion(None, reasoning_content=RIGHT), {}, "unanswered"),
        (completion(r"\boxed{3}", reasoning=RIGHT, tool_calls=[]), {}, "incorrect"),
    ],
)
def test_what_counts_in_a_reply(endpoint, reply, options, status):
    assert play(endpoint, reply, **options)[0].status == status


def test_native_calls_are_answered_by_id_and_sent_back_in_a_form_that_servers_take(endpoint):
    script = calling("python", '{"code": "print(6*7)"}', reasoning_content="Hm \ud800"), calling("python", '{"co')
    (episode,) = play(endpoint, *script, tools=["python"])
    assert episode.reward == 1 and episode.messages[1]["reasoning"] == "Hm \ud800"
    _, first, output, second, advice = endpoint.requests[-1].body["messages"]
    assert output == {"role": "tool", "tool_call_id": first["tool_calls"][0]["id"], "content": "42"}
    assert first["reasoning_content"] == "Hm ?" and "can't be read" in advice["content"]
    assert json.loads(second["tool_calls"][0]["function"]["arguments"]) == {"as_written": '{"co'}
    assert [tool["function"]["name"] for tool in endpoint.requests[0].body["tools"]] == ["answer", "python"]


def test_usage_and_the_finish_reason_are_recorded_and_unknown_fields_alone_go_back(endpoint):
    signed, details = {"google": {"thought_signature": "c2ln"}}, [{"type": "reasoning.encrypted", "data": "x"}]
    call = {"id": "a", "index": 0, "function": {"name": "unknown", "arguments": "{}"}, "extra_content": signed}
    first = completion(None, "tool_calls", (30, 7), tool_calls=[call], reasoning_details=details, refusal=None)
    (episode,) = play(endpoint, first, max_turns=3)
    assert episode.messages[1]["usage"] == {"prompt_tokens": 30, "completion_tokens": 7}
    assert [each["finish_reason"] for each in episode.messages[1::2]] == ["tool_calls", "stop"]
    assert "usage" not in episode.messages[3]
    assert endpoint.requests[1].body["messages"][1] == {
        "role": "assistant",
        "content": "",
        "tool_calls": [{"id": "a", "type": "function", "function": call["function"], "extra_content": signed}],
        "reasoning_details": details,
    }


def test_a_policy_of_the_users_may_give_usage_and_what_is_not_json_is_left_out():
    usage = SimpleNamespace(prompt_tokens=3, completion_tokens=4)
    given = {"content": RIGHT, "usage": usage, "finish_reason": "stop", "logits": object(), "score": float("nan")}
    episodes = []
    evaluate("aime2025", lambda *_: given, on_episode=episodes.append, **TASK)
    kept = {"role": "assistant", "content": RIGHT, "usage": vars(usage), "finish_reason": "stop"}
    assert episodes[0].messages[1] == kept


def test_a_reply_that_is_cut_off_is_counted_and_not_sampled_again(endpoint, tmp_path):
    (episode,) = play(endpoint, completion(f"Maybe {RIGHT}, but", "length"), max_turns=3, out=tmp_path)
    assert (episode.status, episode.cut_off, len(endpoint.requests)) == ("unanswered", True, 1)
    assert "token limit" in episode.reason and read_scores(tmp_path)[0].cut_off == 1


def test_a_full_context_is_the_models_doing_only_after_its_first_turn(endpoint):
    too_long = error(400, "This exceeds the maximum context length.")
    endpoint.respond = lambda request: too_long if len(request.body["messages"]) > 1 else "Hm."
    (episode,) = play(endpoint, max_turns=3)
    assert (episode.status, episode.cut_off) == ("unanswered", True) and "maximum context" in episode.reason
    endpoint.respond = too_long
    assert [each.status for each in play(endpoint, RIGHT, samples=2)] == ["correct", "ungraded"]
    with pytest.raises(MathGymError, match="maximum context"):
        play(endpoint)


def test_faults_are_retried_and_then_leave_an_episode_ungraded(endpoint):
    broken = [Reply(b"<html>"), Reply({"choices": []}), Reply({"choices": [{"message": None}]})]
    faults = [error(429), error(500), error(503), DROP, STALL, completion("", "abort"), *broken]
    episodes = play(endpoint, *faults, RIGHT, *[error(500)] * 10, model={"retries": 9, "timeout": 3}, samples=2)
    assert [episode.status for episode in episodes] == ["correct", "ungraded"]


def test_retry_after_is_honoured_with_a_notice(endpoint, caplog):
    play(endpoint, error(429, retry_after=0.3))
    assert "Retrying" in caplog.text
    assert endpoint.requests[1].arrived - endpoint.requests[0].arrived >= 0.3


def test_the_request_is_adapted_to_the_server(endpoint):
    def fussy(request):
        for key, complaint in (
            ("tools", '"auto" tool choice requires --enable-auto-tool-choice'),
            ("max_tokens", "Use max_completion_tokens."),
            ("temperature", "Unsupported value: temperature."),
        ):
            if key in request.body:
                return error(400, complaint)
        return RIGHT

    endpoint.respond = fussy
    with pytest.warns(UserWarning, match="takes no") as caught:
        assert [each.reward for each in play(endpoint, samples=8, concurrency=8)] == [1] * 8
    assert sum("takes no" in str(each.message) for each in caught) == 2
    with pytest.raises(MathGymError, match="enable-auto-tool-choice"):
        play(endpoint, model={"tool_calls": "native"})


def test_concurrency_is_bounded(endpoint):
    endpoint.respond = lambda _: time.sleep(0.05) or RIGHT
    play(endpoint, samples=24, concurrency=3)
    assert 1 < endpoint.most_at_once <= 3


def test_a_key_is_sent_and_reaches_neither_records_nor_errors(endpoint, tmp_path):
    endpoint.api_key = KEY
    play(endpoint, f"Your key is {KEY}", error(500, KEY), model={"api_key": KEY, "retries": 0}, samples=2, out=tmp_path)
    assert [each["status"] for each in read_jsonl(tmp_path / "episodes.jsonl")] == ["unanswered", "ungraded"]
    assert not [path for path in tmp_path.iterdir() if KEY in path.read_text()]
    with pytest.raises(MathGymError, match=r"provided: \*\*\*"):
        play(endpoint, model={"api_key": f"{KEY}-2"})


def test_a_wrong_name_or_a_dead_server_stops_the_run(endpoint):
    with pytest.raises(MathGymError, match="does not exist"):
        evaluate("aime2025", Model("other", endpoint.url), **TASK)
    endpoint.respond = error(500)
    with pytest.raises(MathGymError, match="32 episodes in a row"):
        play(endpoint, RIGHT, model={"retries": 0}, samples=1000)
    endpoint.stop()
    with pytest.raises(MathGymError, match="no connection"):
        play(endpoint)


def test_a_model_pickles_before_and_after_requests_and_keeps_what_the_server_asked_for(endpoint):
    endpoint.api_key = KEY
    endpoint.script.append(error(400, "Use max_completion_tokens."))
    model = pickle.loads(pickle.dumps(Model("model", endpoint.url, api_key=KEY, system="Think.", max_tokens=7)))

    async def copy_while_connected():
        await model([{"role": "user", "content": "Hello."}], [])
        copy = pickle.loads(pickle.dumps(model))
        await model.aclose()
        return copy

    copy = asyncio.run(copy_while_connected())
    assert (copy.settings, repr(copy)) == (model.settings, repr(model))
    assert evaluate("aime2025", copy, **TASK).mean.value == 1
    body = endpoint.requests[-1].body
    assert (len(endpoint.requests), body["max_completion_tokens"], body["messages"][0]["content"]) == (3, 7, "Think.")


def test_a_short_key_is_hidden_in_an_error_and_left_alone_in_a_reply(endpoint):
    first, second = play(
        endpoint, "x", error(500, "Not x, and no tax."), model={"api_key": "x", "retries": 0}, samples=2
    )
    assert first.messages[1]["content"] == "x" and "Not ***, and no tax." in second.reason


@pytest.mark.parametrize(
    "options",
    [
        *({"temperature": 3}, {"top_p": 0}, {"max_tokens": 1.5}, {"tool_calls": "both"}, {"retries": -1}),
        *({"timeout": float("inf")}, {"extra_body": {"stream": True}}, {"name": " "}),
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_bad_argument_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Model(**{"name": "model", "base_url": "http://127.0.0.1:1/v1", **options})


def test_evaluate_takes_a_function_even_inside_an_event_loop():
    async def notebook():
        return evaluate("aime2025", lambda messages, tools: {"content": RIGHT}, **TASK | {"limit": 2, "samples": 2})

    score = asyncio.run(notebook())
    assert (score.mean.value, score.episodes, score.pass_at) == (0.5, 4, {1: 0.5, 2: 0.5})
    with pytest.warns(UserWarning, match="generated tasks"):
        assert evaluate("principiabench", "reference", limit=2).mean.value == 1
    with pytest.raises(TypeError, match="sample"):
        evaluate("aime2025", "guess", split="generated", sample=2)

"""Runs that are killed, torn, or started twice."""

import random
import re
import resource
import subprocess
import sys
import threading
from collections import Counter

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import MathGymError, evaluate, read_scores
from math_gym.cli._tables import show_scores
from math_gym.errors import InfrastructureError
from math_gym.run import records
from math_gym.run._parquet import write_parquet
from support import read_jsonl
from support.endpoint import DROP, STALL, Endpoint, Reply, error
from support.isolation import eventually

TASKS = {"split": "generated", "limit": 3, "samples": 2}


def command(endpoint, out, *more):
    options = ["--model", "model", "--base-url", endpoint.url, "--out", out, "--split", "generated"]
    return [sys.executable, "-m", "math_gym", "run", "aime2025", *options, *more]


def untimed(lines):
    return re.sub(rb'"seconds": [^,]+', b"", lines)


def recorded(folder):
    return Counter((each["task_id"], each["sample"]) for each in read_jsonl(folder / "episodes.jsonl"))


def test_a_run_killed_three_times_against_a_faulty_endpoint_records_each_sample_once(tmp_path):
    rng = random.Random(0)
    faults = [error(429), error(500), DROP, Reply(b'{"choices": [{"mess')]
    with Endpoint(lambda _: rng.choice(faults) if rng.random() < 0.3 else r"\boxed{7}") as endpoint:
        run = command(endpoint, tmp_path, "--limit", "30", "--samples", "8", "--retries", "1")
        answer = endpoint.respond
        for _ in range(3):
            last = len(endpoint.requests) + rng.randint(25, 70)
            endpoint.respond = lambda request, last=last: STALL if len(endpoint.requests) > last + 10 else answer
            with subprocess.Popen(run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                try:
                    assert eventually(lambda last=last: len(endpoint.requests) > last, 120)
                finally:
                    process.kill()
        assert 0 < read_scores(tmp_path)[0].episodes < 240
        endpoint.respond = answer
        subprocess.run(run, check=True, capture_output=True)
        ungraded = read_scores(tmp_path)[0].statuses["ungraded"]
        endpoint.respond, before = r"\boxed{7}", len(endpoint.requests)
        subprocess.run(run, check=True, capture_output=True)
        assert len(endpoint.requests) - before == ungraded
    assert len(recorded(tmp_path)) == 240 and set(recorded(tmp_path).values()) == {1}
    assert "ungraded" not in read_scores(tmp_path)[0].statuses


def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    with Endpoint(r"\boxed{7}") as endpoint:
        run = command(endpoint, tmp_path, "--limit", "20")
        done = subprocess.run(run, capture_output=True, text=True, preexec_fn=small_disk)
        assert done.returncode == 1 and "can't be written" in done.stderr and "Traceback" not in done.stderr
        whole = (tmp_path / "episodes.jsonl").read_bytes().rpartition(b"\n")[0]
        assert "20" in subprocess.run(run, capture_output=True, text=True, check=True).stdout
    assert whole and (tmp_path / "episodes.jsonl").read_bytes().startswith(whole)
    assert list(recorded(tmp_path).values()) == [1] * 20


@settings(max_examples=25)
@given(st.integers(0, 5000) | st.sampled_from([-1, -2]))
def test_a_file_torn_anywhere_loses_only_its_torn_line(tmp_path_factory, length):
    folder = tmp_path_factory.mktemp("run")
    evaluate("aime2025", "guess", out=folder, **TASKS)
    path = folder / "episodes.jsonl"
    lines = path.read_bytes().splitlines()
    torn = path.read_bytes()[:length]
    path.write_bytes(torn)
    played = []
    assert evaluate("aime2025", "guess", out=folder, on_episode=played.append, **TASKS).episodes == 6
    assert len(played) == sum(line not in torn for line in lines)
    assert sorted(untimed(path.read_bytes()).splitlines()) == sorted(map(untimed, lines))


def test_only_ungraded_episodes_are_played_again(tmp_path):
    replies = iter([None, "a", None, "b", "c", "d", "e", "f"])

    def policy(messages, tools):
        if (reply := next(replies)) is None:
            raise InfrastructureError("Down.")
        return reply

    assert evaluate("aime2025", policy, out=tmp_path, concurrency=1, **TASKS).statuses["ungraded"] == 2
    assert evaluate("aime2025", policy, out=tmp_path, **TASKS).statuses == {"unanswered": 6}
    assert sorted(each["messages"][1]["content"] for each in read_jsonl(tmp_path / "episodes.jsonl")) == list("abcdef")


def test_other_settings_or_data_are_refused_with_the_reason(tmp_path):
    data, out = tmp_path / "mine.csv", tmp_path / "run"
    data.write_text("problem,answer\nOne?,1\n")
    evaluate("custom", "guess", data=data, out=out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(MathGymError, match=r"settings: prompt was 'tools', and is now 'boxed'\. Use"):
        evaluate("custom", "guess", data=data, out=out, samples=2, prompt="boxed")
    data.write_text("problem,answer\nOne?,2\n")
    with pytest.raises(MathGymError, match="the data of math_gym/Custom-v0"):
        evaluate("custom", "guess", data=data, out=out)
    assert before == {path: path.read_bytes() for path in out.iterdir()}


@pytest.mark.parametrize("split", ["generated", "generated_test"])
def test_a_run_grows_in_samples_and_limit_and_keeps_what_it_has(tmp_path, split):
    keywords = {"split": split, "family": "floor_sums", "level": 1, "out": tmp_path}
    before, played = b"", []
    for limit, samples in [(2, 1), (2, 3), (4, 3), (None, 4)]:
        score = evaluate("aime2025", "guess", limit=limit, samples=samples, on_episode=played.append, **keywords)
        description = records.read_description(tmp_path)
        assert score.episodes == len(played) == description["planned"] == (limit or 10) * samples
        assert (description["settings"]["limit"], description["settings"]["samples"]) == (limit, samples)
        after = (tmp_path / "episodes.jsonl").read_bytes()
        assert after.startswith(before)
        before = after
    assert list(recorded(tmp_path).values()) == [1] * 40
    for limit, samples in [(None, 3), (9, 4), (2, 40)]:
        with pytest.raises(MathGymError, match="can grow, but not shrink"):
            evaluate("aime2025", "guess", limit=limit, samples=samples, **keywords)


def test_an_episode_records_its_reference_tokens_time_and_finish_reason(tmp_path, capsys):
    def policy(messages, tools):
        is_first = len(messages) == 1
        usage = {"prompt_tokens": 10 if is_first else 30, "completion_tokens": 7}
        return {"content": "", "usage": usage, "finish_reason": "tool_calls" if is_first else "stop"}

    rows = [{"problem": "One?", "answer": "1"}]
    score = evaluate("custom", policy, data=rows, max_turns=2, samples=2, out=tmp_path)
    for line in [*read_jsonl(tmp_path / "episodes.jsonl"), *pq.read_table(write_parquet(tmp_path)).to_pylist()]:
        names = ("reference", "prompt_tokens", "completion_tokens", "finish_reason")
        assert [line[name] for name in names] == ["1", 40, 14, "stop"] and line["seconds"] >= 0
    assert (score.prompt_tokens, score.completion_tokens) == (40, 14)
    show_scores([score], "", breakdown=False)
    assert re.search(r"policy +40 +14 ", capsys.readouterr().out)
    assert evaluate("custom", "guess", data=rows).completion_tokens is None


def test_resuming_a_function_warns_that_only_its_name_is_known(tmp_path):
    evaluate("aime2025", lambda *_: "a", out=tmp_path, **TASKS)
    with pytest.warns(UserWarning, match="by its name alone"):
        evaluate("aime2025", lambda *_: "b", out=tmp_path, **TASKS)


@pytest.mark.parametrize(("keyword", "complaint"), [("sample", "It takes: .*samples"), ("temperature", "Model")])
def test_a_misplaced_keyword_is_explained(keyword, complaint):
    with pytest.raises(TypeError, match=complaint):
        evaluate("aime2025", "guess", **{keyword: 1})


def test_a_second_writer_is_refused(tmp_path):
    started, may_end = threading.Event(), threading.Event()

    def policy(messages, tools):
        started.set()
        may_end.wait(60)
        return ""

    first = threading.Thread(target=evaluate, args=("aime2025", policy), kwargs={"out": tmp_path, **TASKS})
    first.start()
    try:
        assert started.wait(60)
        with pytest.raises(MathGymError, match="Another run is writing"):
            evaluate("aime2025", policy, out=tmp_path, **TASKS)
    finally:
        may_end.set()
        first.join()
    assert list(recorded(tmp_path).values()) == [1] * 6


def test_a_folder_that_an_editor_saved_reads_the_same_and_damage_is_named(tmp_path):
    score = evaluate("aime2025", "reference", out=tmp_path, **TASKS)
    path = tmp_path / "episodes.jsonl"
    for each in (path, tmp_path / "run.json"):
        each.write_bytes(b"\xef\xbb\xbf" + each.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_scores(tmp_path) == [score] == [evaluate("aime2025", "reference", out=tmp_path, **TASKS)]
    damaged = path.read_bytes().replace(b'"reward": 1.0', b'"reward": "1"', 1)
    path.write_bytes(damaged)
    with pytest.raises(MathGymError, match=r"Line 1 of .* its 'reward' has the wrong type"):
        evaluate("aime2025", "reference", out=tmp_path, **TASKS)
    assert path.read_bytes() == damaged
    (tmp_path / "run.json").write_text('{"format": 2}')
    with pytest.raises(MathGymError, match="format 2"):
        records.read_description(tmp_path)

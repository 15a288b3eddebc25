"""The report as a file: what it holds, and how it is written."""

import base64
import os
import re
import sys
import tomllib
import tracemalloc
import zlib
from pathlib import Path

import pytest

from math_gym import read_scores
from math_gym.errors import MathGymError
from math_gym.run import records
from math_gym.run.report import write_report
from support import ROOT
from support.command import math_gym as command
from support.reports import episode, folder, write


def data_of(path):
    blocks = re.findall(r'octet-stream" id="[\w-]+">([^<]*)<', path.read_text(encoding="utf-8"))
    return "\n".join(zlib.decompress(base64.b64decode(block)).decode() for block in blocks)


def test_references_can_be_left_out_of_the_file(tmp_path):
    episodes = [
        episode("t1", "incorrect", reference="918273", reason="They differ."),
        episode("t2", "incorrect", reference="$x^{645}$", reason="A user's grader wanted x^{645}."),
        episode("t3", "incorrect", reference="1", reason="Entry 12 differs."),
    ]
    run, secrets = folder(tmp_path / "run", episodes), ("918273", "x^{645}")
    assert all(each in data_of(write(run)) for each in secrets)
    assert "A correct submission" in command("report", str(run), "--no-references").stderr
    data = data_of(run / "report.html")
    assert not any(each in data + (run / "report.html").read_text(encoding="utf-8") for each in secrets)
    assert "They differ." in data and "Entry 12 differs." in data


def test_no_key_and_no_path_of_the_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/someone")
    settings = {
        "keywords": {"data": "/srv/private/mine.csv"},
        "regraded_from": "/srv/private/earlier",
        "model": {"max_tokens": 99, "extra_body": {"api_key": "made-up-key"}},
    }
    output = f"{sys.prefix}/lib/x.py /home/someone/y.py {tmp_path}/z.py /app/answer.txt"
    path = write(folder(Path("run"), [episode(reply=output, reason="/srv/private/mine.csv")], settings=settings))
    data = data_of(path)
    assert all(kept in data for kept in ("/mine.csv", "/earlier", "~/y.py", "/app/answer.txt", '"99"'))
    secrets = ["made-up-key", "private", "someone", str(tmp_path), str(ROOT)]
    assert [each for each in secrets if each in data + path.read_text(encoding="utf-8")] == []


def test_episodes_that_came_after_the_scores_are_left_out(tmp_path):
    run = folder(tmp_path / "run", [episode("early")])
    scores = read_scores(run)
    with (run / records.EPISODES_FILE).open("ab") as file:
        file.write(episode("later").line())
    write_report([run], [scores], tmp_path / "report.html")
    assert "early" in (data := data_of(tmp_path / "report.html")) and "later" not in data


def test_writing_holds_few_transcripts_in_memory(tmp_path):
    run = folder(tmp_path / "run", (episode(f"t{n}", reply=os.urandom(50_000).hex()) for n in range(200)))
    write(folder(tmp_path / "warm", [episode()]))
    scores = read_scores(run)
    tracemalloc.start()
    try:
        write_report([run], [scores], run / "report.html")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (run / "report.html").stat().st_size / 2


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("run/run.json/report.html", "can't be written"),
        ("run", "is a folder"),
        ("run/episodes.jsonl", "part of the run"),
        ("x" * 300, "can't be written"),
    ],
    ids=["inside a file", "folder", "the run itself", "refused by the system"],
)
def test_a_bad_path_is_explained(tmp_path, name, complaint):
    with pytest.raises(MathGymError, match=complaint):
        write(folder(tmp_path / "run", [episode()]), path=tmp_path / name)


def test_a_failed_write_leaves_the_old_report(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    run = folder(tmp_path / "run", [episode()])
    (run / "report.html").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(MathGymError, match="No space left"):
        write(run)
    assert (run / "report.html").read_text() == "old"
    assert sorted(os.listdir(run)) == ["episodes.jsonl", "report.html", "run.json"]


def test_every_asset_is_package_data():
    package = ROOT / "math_gym" / "run" / "report"
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]
    matched = {path for pattern in listed["math_gym.run.report"] for path in package.glob(pattern)}
    assert matched == {path for path in (package / "assets").rglob("*") if path.is_file()}

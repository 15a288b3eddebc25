import json
import re
import warnings

import gymnasium as gym
import pytest

from math_gym import DataError
from math_gym.data import DataWarning
from math_gym.envs import standard
from math_gym.episode.registry import STANDARD
from math_gym.grading import can_read
from support import ROOT
from support.command import math_gym
from support.neighbours import spellings, wrong_neighbours

SIZES = {
    "MATH500": 500,
    "AMC23": 40,
    "Minerva": 272,
    "OlympiadBench": 675,
    "GSM8K": 1319,
    "HMMT2025": 30,
    "BRUMO2025": 30,
    "IMOAnswerBench": 400,
}
PAGE = (ROOT / "docs/environments/standard.md").read_text(encoding="utf-8")
ISOLATED_POINT = "imo-bench-algebra-031"  # its first number is its value at one point, which is not compared


def make(name):
    return gym.make(f"math_gym/{name}-v0", prompt="boxed").unwrapped


def reward(env, task_id, answer):
    env.reset(options={"task_id": task_id})
    return env.step(f"Putting it all together, the final answer is $\\boxed{{{answer}}}$.")[1]


@pytest.fixture(params=SIZES)
def env(request, mirror):
    return make(request.param)


@pytest.mark.parametrize("name", SIZES)
def test_the_rows_are_the_pinned_ones(name, mirror):
    with warnings.catch_warnings(action="error"):
        assert len(getattr(standard, name)().load("test")) == SIZES[name]


def test_every_reference_earns_one_in_any_spelling(env):
    answers = [(task.id, each) for task in env.tasks for each in (task.reference, *spellings(task.reference))]
    assert [pair for pair in answers if reward(env, *pair) != 1] == []


def test_no_wrong_neighbour_earns_anything(env):
    answers = [
        (task.id, each)
        for task in env.tasks
        for each in wrong_neighbours(task.reference, env.benchmark._tolerance(task))[task.id == ISOLATED_POINT :]
    ]
    assert len({task_id for task_id, _ in answers}) == len(env.tasks)
    assert [pair for pair in answers if reward(env, *pair)] == []


def test_no_fixed_string_is_paid(env):
    fixed = [env.benchmark.guess(env.tasks[0]), r"\mathbb{R} \setminus \{\frac{1234}{997}\}", "0.0:0:0", "n = 7k + C"]
    tasks = [task for place, task in enumerate(env.tasks) if place % 10 == 0 or not task.reference.isdecimal()]
    assert [(task.id, each) for task in tasks for each in fixed if reward(env, task.id, each)] == []


def test_the_manual_names_every_erratum_and_every_reference_in_words(env):
    in_words = [task.id for task in env.tasks if not can_read(task.reference)]
    named = [*env.benchmark.errata, *env.benchmark.also_right, *in_words]
    assert [each for each in named if f"`{each.removeprefix('imo-bench-')}`" not in PAGE] == []


TRAPS = {
    "MATH500": [
        ("test/prealgebra/572.json", [".15", "0.150"], [r"\frac{2}{13}", "0.151", r"\frac{3}{20}"]),
        ("test/algebra/621.json", ["3.210"], ["3.214"]),
        ("test/number_theory/598.json", [r"6.72 \times 10^{-5}"], ["0.00006721"]),
        ("test/algebra/2780.json", ["18.9"], ["18.904"]),
        ("test/counting_and_probability/737.json", ["58,500"], ["500,58"]),
    ],
    "AMC23": [("2023-12A-1", [r"27 \text{ miles}"], ["27.04"])],
    "GSM8K": [("2", [r"\$70,000", r"70\,000"], ["70"])],
    "Minerva": [
        ("0", ["1.57", r"15.7 \text{ mm}"], ["1.7", r"1.6 \text{ m}"]),
        ("3", ["20.388"], ["20.3"]),  # a magnitude
        ("5", [r"\sin^{-1}(1/1.3)"], [r"\arcsin(1.3)"]),
        ("15", ["3.83e33"], ["3.4e33"]),  # to one significant figure
        ("47", ["1.02e-3"], ["6e-4"]),
        ("135", [r"2.998 \times 10^8"], ["2e8"]),
        ("20", ["6630.65"], ["6565"]),  # a number that the problem gives
        ("70", [r"\cos 2t + \sin 2t = \sqrt2 \cos(2t - \pi/4)"], [r"\cos(2t)+\sin(2t)"]),
        ("91", ["-8 + 0i"], [r"e^{3(\ln 2+i\pi/3)}", r"8e^{i\pi}"]),
        ("105", [r"16e^{4\pi i/3} = -8-8\sqrt3 i"], [r"e^{4(\ln 2+i\pi/3)}", r"(1+\sqrt3 i)^4"]),
        ("106", [r"\frac{\cos(t-\pi/4)}{2\sqrt2}"], [r"(\cos t+\sin t)/4"]),
        ("245", ["SRMC=MR", r"\text{MR}=\text{SRMC}"], ["MR=-SRMC", "MR=2SRMC", "Q=SRMC", "RM=SRMC"]),
        ("250", [r"\mathrm{LRAC}=\mathrm{SRAC}"], ["SRAB=LRAB"]),
        ("251", ["LRMC=SRMC"], ["SRMB=LRMB", "SRMC=2LRMC", "SRAC=LRAC"]),
        ("17", ["10^{-2}"], ["0.014"]),
        ("23", [r"7.1 \times 10^{37}"], [r"7.5 \times 10^{37}"]),
        ("38", [r"-\frac13"], ["-0.3"]),
        ("59", ["1538.46", "1540"], ["1500"]),
        ("69", [r"-\frac78"], ["-0.8751"]),  # mathematics
        ("71", [r"\frac{\sinh(at)}{a}"], [r"\sinh(at)"]),
        ("80", [r"y = \frac x2 - \frac14 + Ae^{-2x}"], [r"\frac x2 - \frac14"]),
        ("110", [r"\tau \ln 9"], [r"\tau \ln 10"]),
        ("150", ["4.031881"], ["4.0026"]),  # five decimal places are asked for
        ("155", [r"4.4677 \times 10^{14}"], ["4.4677"]),
    ],
    "OlympiadBench": [
        ("1664", [r"84 \text{ and } 69"], ["84"]),
        ("2045", [r"0 < t \le 4"], ["(0, 4)"]),
        ("2235", ["(-2,-1,0,1,2), (10,11,12,13,14)"], ["10,11,12,13,14"]),
        ("2253", ["45", r"0.75 \text{ hours}"], [r"45 \text{ hours}", r"45 \text{ (hours)}"]),
        ("2268", ["1, 5", "5, 1", r"\max=5, \min=1"], ["1", r"\min=5, \max=1", r"\min=5, 1", r"\min=10/2, \max=2/2"]),
        ("2012", [r"N_{\min}=2500, N_{\max}=7500"], [r"\text{min}=7500, \text{max}=2500"]),
        ("2277", ["18, 14, 7", "P=18, Q=14, R=7"], [r"\text{Paolo}=7, \text{Qing}=14, \text{Rayna}=18"]),
        ("2490", ["e(18)=6764, e(19)=10945"], ["e(19)=6764, e(18)=10945"]),
        ("2313", ["(-3,1), (3,0)"], ["(1,-3), (0,3)"]),
        ("2349", ["m = 221, n = 8"], ["8, 221"]),
        ("2356", ["16,3,1,1", "a=1, b=1, d=3, w=16"], ["1,1,3,16"]),
        ("2382", ["2, 4, 3", "T(11)=4, T(10)=2, T(12)=3"], ["2, 3, 4"]),
        ("2498", [r"\frac{\sqrt x}{2}"], [r"\frac12, \sqrt x"]),
        ("2592", [r"4.2\%", "4.16"], ["4.1", "4.3"]),
    ],
    "HMMT2025": [("10", [r"\frac{-1 \pm \sqrt{17}}{2}"], [r"\frac{-1 + \sqrt{17}}{2}"])],
    "BRUMO2025": [("29", ["-48.62"], ["-48.6"])],
    "IMOAnswerBench": [
        ("imo-bench-algebra-036", [r"Y(x) = C_1 + \frac{C_2}{x} - x"], ["Algebra"]),
        ("imo-bench-algebra-038", [], ["(c, v)"]),
        ("imo-bench-algebra-098", [], ["(a,b,c) = p(-2,1,0) + q(1,-2,1)"]),
        ("imo-bench-geometry-078", [], ["1", "2"]),
        ("imo-bench-algebra-081", [r"n \equiv 3 \pmod 4"], ["n = 4k + 1", "n = k"]),
        ("imo-bench-algebra-087", [r"2 \mid n \text{ or } 3 \mid n"], ["n = k, n = 7k"]),
    ],
}


def test_traps(env):
    for task_id, right, wrong in TRAPS[type(env.benchmark).__name__]:
        assert [each for each in right + wrong if reward(env, task_id, each)] == right, task_id


def test_values_of_several_unknowns_earn_nothing_in_another_order(mirror):
    env = make("OlympiadBench")
    for task_id in (*standard._olympiad._IN_ORDER, "2490"):
        values = [each.rpartition("=")[2] for each in env.tasks.find(task_id).reference.strip("()").split(",")]
        assert reward(env, task_id, ",".join(values)) == 1, task_id
        assert reward(env, task_id, ",".join(values[1:] + values[:1])) == (task_id == "2532"), task_id  # -2, -2


def test_the_broken_quote_leaks_no_answer(mirror):
    tasks = make("IMOAnswerBench").tasks
    assert tasks.find("imo-bench-algebra-036").problem.endswith("\\frac{b}{a}\n\\]")
    assert {task.metadata["type"] for task in tasks} == {"Algebra", "Combinatorics", "Geometry", "Number theory"}


def test_a_corrected_task_keeps_its_published_answer(mirror):
    assert make("Minerva").tasks.find("155").metadata["published_answer"] == "4.4677"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))

    def write(benchmark, text):
        path = tmp_path / benchmark.source.repo / benchmark.source.path
        path.parent.mkdir(parents=True)
        path.write_text(text)
        return benchmark()

    return write


ROW = {"unique_id": "a", "problem": "What is 6 times 7?", "answer": "42", "subject": "Algebra", "level": 1}


def test_other_rows_load_with_a_warning(write):
    with pytest.warns(DataWarning, match="MATH500 differ from the pinned"):
        (task,) = write(standard.MATH500, json.dumps(ROW)).load("test")
    assert task.metadata == {"type": "Algebra", "level": 1}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("MATH500", json.dumps([ROW, ROW]), "row 2 .* 'a' is repeated"),
        ("MATH500", json.dumps(ROW | {"answer": " "}), "row 1 .* is empty"),
        ("GSM8K", json.dumps({"question": "Q", "answer": "42"}), "####"),
        ("AMC23", json.dumps(ROW | {"answer": 2.5, "url": "AMC_12A_Problems/Problem_1"}), "not an integer"),
        ("OlympiadBench", json.dumps({"id": 1, "question": "Q", "final_answer": "12", "subfield": "A"}), "list of one"),
        ("IMOAnswerBench", "Problem ID,Problem\n1,Q\n", "columns"),
    ],
)
def test_a_bad_file_is_an_error_that_names_the_cause(write, name, text, cause):
    with pytest.raises(DataError, match=cause) as raised:
        write(getattr(standard, name), text).load("test")
    assert "generated" not in str(raised.value)


def test_run_standard_plays_the_test_splits_of_the_six(mirror):
    printed = math_gym("run", "standard", "--limit", "2", "--policy", "reference").stdout
    assert "split: test" in printed
    assert re.findall(r"^(\w+) +reference +2 of 2", printed, re.MULTILINE) == list(STANDARD)
    assert re.search(r"^mean.* 1\.000 +0\.\d+ to 1\.00", printed, re.MULTILINE)

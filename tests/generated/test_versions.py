"""A split serves the newest families, and what was stored goes on with the families that it had."""

import json
import pickle

import gymnasium as gym
import pytest

import math_gym
from math_gym.envs.aime import AIME2025
from math_gym.wrappers import Curriculum
from support import read_jsonl

pytestmark = pytest.mark.filterwarnings("ignore:A function is known by its name", "ignore:These are generated tasks")


class Doubles(math_gym.Family):
    name = "doubles"

    def draw(self, rng, level):
        return rng.integer(100, 10_000)

    def solve(self, parameters):
        return math_gym.Solution(str(2 * parameters))

    def state(self, parameters, rng):
        return f"Double {parameters}."


class NewDoubles(Doubles):
    version = 2


class Copies(Doubles):
    name = "copies"


@pytest.fixture
def release(monkeypatch):
    """Gives AIME2025 one family. Calling it adds a version of that family, and a family that sorts before it."""
    monkeypatch.setattr(AIME2025, "families", (Doubles(),))
    return lambda: monkeypatch.setattr(AIME2025, "families", (Copies(), Doubles(), NewDoubles()))


def make(**keywords):
    return gym.make("math_gym/AIME2025-v0", split="generated", **keywords)


def kinds(task_ids):
    return {each.rsplit("-", 2)[0] for each in task_ids}


def served(env):
    return kinds(env.reset(seed=seed)[1]["task_id"] for seed in range(40))


def silent(messages, tools):
    return ""


def test_a_name_means_the_newest_version_and_a_label_its_own(release):
    release()
    assert served(make()) == {"copies-v1", "doubles-v2"}
    assert served(make(family="doubles")) == {"doubles-v2"}
    assert served(make(family=["doubles-v1", "copies"])) == {"copies-v1", "doubles-v1"}
    assert make().reset(options={"task_id": "doubles-v1-1-0"})[1]["task_id"] == "doubles-v1-1-0"


@pytest.mark.parametrize(
    ("family", "message"),
    [("doubles-v3", "one of its versions"), ([], "one or several of"), (["doubles", "doubles-v1"], "two versions")],
)
def test_a_wrong_choice_of_versions_is_refused(release, family, message):
    release()
    with pytest.raises(ValueError, match=message):
        make(family=family)


@pytest.mark.parametrize("split", ["generated", "generated_test"])
@pytest.mark.parametrize("name", ["AIME2025", "Mix"])
def test_a_run_grows_with_the_families_that_it_began_with(release, tmp_path, name, split):
    keywords = {"split": split} | ({"sources": {"a": {"name": "AIME2025"}}} if name == "Mix" else {})
    prefix = "a/" if name == "Mix" else ""

    def play(folder, limit):
        math_gym.evaluate(name, silent, out=tmp_path / folder, limit=limit, **keywords)
        (families,) = json.loads((tmp_path / folder / "run.json").read_bytes())["families"].values()
        return sorted(each["task_id"] for each in read_jsonl(tmp_path / folder / "episodes.jsonl")), families

    whole = play("whole", 6)
    assert whole[1] == [f"{prefix}doubles-v1"]
    play("grown", 3)
    release()
    assert play("grown", 6) == whole
    assert play("new", 6)[1] == [f"{prefix}copies-v1", f"{prefix}doubles-v2"]


def test_a_run_is_not_resumed_without_its_families(release, monkeypatch, tmp_path):
    math_gym.evaluate("AIME2025", silent, out=tmp_path, limit=2)
    monkeypatch.setattr(AIME2025, "families", (NewDoubles(),))
    with pytest.raises(math_gym.MathGymError, match=r"families .* was \['doubles-v1'\], and is now \['doubles-v2'\]"):
        math_gym.evaluate("AIME2025", silent, out=tmp_path, limit=2)
    description = json.loads((tmp_path / "run.json").read_bytes())
    (tmp_path / "run.json").write_text(json.dumps(description | {"families": {"math_gym/AIME2025-v0": 1}}))
    with pytest.raises(math_gym.MathGymError, match="damaged"):
        math_gym.evaluate("AIME2025", silent, out=tmp_path, limit=2)


@pytest.mark.parametrize(
    "keywords",
    [
        {"name": "AIME2025", "split": "generated"},
        {"name": "AIME2025", "split": "generated", "family": "doubles"},
        {"name": "AIME2025", "split": "generated_test"},
        {"name": "Mix", "sources": {"a": {"name": "AIME2025", "split": "generated"}}},
    ],
)
def test_a_sampler_goes_on_with_the_same_draws(release, keywords):
    before = math_gym.Sampler(**keywords)
    before.update(before.sample(4), [[0, 1]] * 4)
    state, following = json.loads(json.dumps(before.state_dict())), before.sample(12)
    release()
    for _ in range(2):  # it stores the same families again
        after = math_gym.Sampler(**keywords)
        after.load_state_dict(state)
        state = after.state_dict()
        assert after.sample(12) == following


def test_a_curriculum_goes_on_with_its_families_unless_it_is_given_others(release):
    state = Curriculum(make()).state_dict()
    release()
    for family, expected in (
        (None, {"doubles-v1"}),
        (["doubles", "copies"], {"doubles-v1", "copies-v1"}),
        ("doubles-v2", {"doubles-v2"}),
    ):
        env = Curriculum(make(family=family))
        env.load_state_dict(state)
        assert served(pickle.loads(pickle.dumps(env))) == served(env) == expected
    with pytest.raises(ValueError, match="damaged"):
        env.load_state_dict(state | {"lineup": 3})


def test_a_state_of_a_few_families_does_not_narrow_another_curriculum(release):
    release()
    env = Curriculum(make())
    env.load_state_dict(Curriculum(make(family="doubles-v1")).state_dict())
    assert served(env) == {"copies-v1", "doubles-v1"}

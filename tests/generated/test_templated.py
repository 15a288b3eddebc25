"""The frame of the AIME-style families that are tables of kinds, and faults of wording that solvers have noticed."""

import re
from fractions import Fraction

import pytest
from generated.catalogue import ENTRIES, sample

from math_gym.envs._algebra import Surd
from math_gym.envs.aime.families import _cevian_areas_v2, _periodic_recurrence_v2, _progressions
from math_gym.envs.aime.families._plane_words import lettered
from math_gym.envs.aime.families._templated import POSITIVE, Bounds, Problem, TemplatedFamily
from math_gym.episode.generated import LEVELS, Rng

FAULTS = re.compile(r"<<|>>|;;|(?:^|\. )[$a-z]|_1, \\ldots, \w_3\$")


def wordings(setting, phrase="it", value=12):
    problem = Problem(setting, phrase, value, 1)
    return {_progressions.Progressions().pose(problem, Rng(str(seed))) for seed in range(40)}


def drawn(kind, count):
    rng = Rng("idle")
    return [problem for _ in range(count) if (problem := kind(rng))]


def test_choices_nest():
    assert wordings("<<<<a;;b>>;;c>>. ") == {("A.", "it"), ("B.", "it"), ("C.", "it")}


def test_only_marked_copies_of_a_choice_agree():
    assert wordings("A <<=box;;crate>>.", "the <<=box;;crate>>") == {("A box.", "the box"), ("A crate.", "the crate")}
    assert len(wordings("A <<box;;crate>>.", "the <<box;;crate>>")) == 4


def test_two_sentences_running_do_not_open_alike():
    assert wordings("Suppose so. <<Suppose;;Let;;Let>> it be.") == {("Suppose so. Let it be.", "it")}


def test_a_circle_is_named_only_if_the_name_is_used():
    setting = r"Draw a circle $\Omega$."
    assert lettered(setting, "its radius", Rng(""))[0] == "Draw a circle."
    assert "$" in lettered(setting, r"the radius of $\Omega$", Rng(""))[0]


@pytest.mark.parametrize(
    ("bounds", "tidy", "untidy"),
    [
        (Bounds(), (12, -999, Fraction(5, 7), Surd.of(0, 1, 13)), (11, 1000, Fraction(1, 999), Surd.of(990, 3, 7))),
        (POSITIVE, (10, Fraction(1, 2)), (9, -20, Surd.of(1, -1, 2))),
    ],
)
def test_bounds_are_on_the_integers_of_the_simplest_form(bounds, tidy, untidy):
    assert [value for value in tidy + untidy if bounds.admit(Problem("", "", value, 1))] == list(tidy)


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if isinstance(entry.family, TemplatedFamily)], ids=str)
def test_every_choice_is_settled_and_every_sentence_opens_with_a_word(entry):
    for task, _ in (each for level in LEVELS for each in sample(entry, level)):
        assert not FAULTS.search(task.problem), task


def test_a_ratio_on_the_base_is_not_given_for_a_point_on_the_midline():
    def problem(near):
        cuts = _cevian_areas_v2._Cuts(D=(2, 3), E=(near, 1), F=(1, 1))
        cuts.meet("P", "AD", "EF")
        return _cevian_areas_v2._from_one_area(Rng(""), 3, "", cuts, "ABC", "BCP")

    assert problem(2)
    assert not problem(1)


def test_overtakings_add_to_the_meetings():
    speeds = [
        re.search(r"at \$(\d+)\$ and \$(\d+)", each.setting).groups() for each in drawn(_progressions._shuttles, 200)
    ]
    assert speeds
    assert all((int(fast) + int(slow)) % (int(fast) - int(slow)) for slow, fast in speeds)


def test_a_sum_is_not_of_whole_periods():
    keys = [each.key for each in drawn(_periodic_recurrence_v2._lyness, 100)]
    assert keys
    assert all(last % period for _, period, _, _, last in keys)

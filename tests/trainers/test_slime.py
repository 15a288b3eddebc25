"""slime's reward hook. slime is on no index, so `Sample` stands in for the fields that the hook uses."""

import asyncio
import enum
from dataclasses import dataclass, field

import pytest

from math_gym.wrappers import slime
from support.exported import FRAGILE, custom_row, exported, lent, mixed_rows

Status = enum.Enum("Status", "COMPLETED TRUNCATED ABORTED")


@dataclass
class Sample:
    prompt: str | list
    label: object
    response: str
    status: Status = Status.COMPLETED
    metadata: dict = field(default_factory=dict)
    remove_sample: bool = False


def reward(sample, **options):
    return asyncio.run(slime.reward(None, sample, **options))


@pytest.fixture(params=["ticket", "reference"])
def label(request, tmp_path):
    return custom_row(tmp_path, "slime")["label"] if request.param == "ticket" else "42"


@pytest.mark.parametrize("prompt", ["Multiply.", [{"role": "user", "content": "Multiply."}]], ids=["text", "messages"])
def test_one_sample_gets_a_number_and_a_list_gets_a_list(label, prompt):
    assert reward(Sample(prompt, label, r"\boxed{42}<|im_end|>"), evaluation=True) == 1
    assert reward([Sample(prompt, label, text) for text in (r"\boxed{41}", r"\boxed{42}", "Hm.")]) == [0, 1, 0]


def test_a_truncated_sample_earns_nothing_and_stays_in_the_loss(label):
    sample = Sample("Multiply.", label, r"Maybe \boxed{42}, but", Status.TRUNCATED)
    assert (reward(sample), sample.remove_sample, sample.metadata["math_gym"]["status"]) == (0, False, "unanswered")


def test_an_aborted_sample_earns_nothing_and_is_removed(label):
    sample = Sample("Multiply.", label, r"Maybe \boxed{42}, but", Status.ABORTED)
    assert (reward(sample), sample.remove_sample, sample.metadata["math_gym"]["status"]) == (0, True, "ungraded")


@pytest.mark.parametrize(("prompt", "options"), [("assistant\n<think>\n", {}), ("Q", {"opens_reasoning": True})])
def test_a_guess_in_reasoning_that_the_prompt_opened_earns_nothing(label, prompt, options):
    samples = [Sample(prompt, label, text) for text in (r"Maybe \boxed{42}.", r"Yes.</think>\boxed{42}")]
    assert reward(samples, **options) == [0, 1]


def test_an_ungraded_sample_is_removed(tmp_path):
    (row,) = exported(tmp_path, "slime", FRAGILE)
    samples = [Sample(row["prompt"], row["label"], rf"\boxed{{{answer}}}") for answer in ("lost", "41", "42")]
    assert (reward(samples), [each.remove_sample for each in samples]) == ([0, 0, 1], [True, False, False])


def test_each_sample_records_its_own_source_and_status(tmp_path):
    shared = {"mine": 1}
    rows = mixed_rows(tmp_path, "slime").values()
    samples = [Sample(row["prompt"], row["label"], r"\boxed{2}", metadata=shared) for row in rows]
    assert reward(samples) == [1, 0]
    records = [each.metadata["math_gym"] for each in samples]
    assert [(each["source"], each["status"]) for each in records] == [("two", "correct"), ("three", "incorrect")]
    assert (samples[0].metadata["mine"], records[0]["tool_errors"]) == (1, 0)


def test_a_bug_is_raised_and_the_environment_is_given_back(tmp_path):
    (row,) = exported(tmp_path, "slime", FRAGILE)
    before = lent()
    with pytest.raises(KeyError, match="a bug"):
        reward(Sample(row["prompt"], row["label"], r"\boxed{bug}"))
    assert lent() == before


@pytest.mark.parametrize("status", Status)
@pytest.mark.parametrize("bad", [None, "", {"ground_truth": "42"}, '{"ground_truth": "42"}', '{"math_gym": 1, "env'])
def test_a_label_that_is_neither_a_ticket_nor_an_answer_is_an_error(bad, status):
    with pytest.raises(ValueError, match=r"must be one answer|not a ticket"):
        reward(Sample("Multiply.", bad, r"\boxed{42}", status))


def test_a_set_is_a_reference_and_not_a_ticket():
    assert reward(Sample("Solve.", "{1, 2}", r"\boxed{\{2, 1\}}")) == 1


@pytest.mark.parametrize(("options", "named"), [({"timeout": -1}, "timeout must"), ({"split": "train"}, "'split'")])
def test_a_bad_setting_is_named(label, options, named):
    with pytest.raises((TypeError, ValueError), match=named):
        reward(Sample("Multiply.", label, r"\boxed{42}"), **options)

"""Every validator refuses what any policy would try first, and never by an exception."""

import re

import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue
from support.horizon import GENERATED_VALIDATORS


def nested(wrap):
    value = 0
    for _ in range(900):  # about as deep as JSON can be read
        value = wrap(value)
    return value


NAN, INFINITY = float("nan"), float("inf")
SCALARS = [None, NAN, INFINITY, -INFINITY, True, False, 0, -1, 3.0, 1e308, 10**5000, "", "x", "nan", "1/0", "\ud800"]
JUNK = [
    *SCALARS,
    *([value] * length for value in (None, NAN, INFINITY, True, "", [], {}) for length in (1, 3, 12, 128)),
    *([[value] * length] * length for value in (None, NAN, INFINITY, True, 0.0) for length in (2, 3, 10, 12)),
    [],
    {},
    {"": None},
    nested(lambda value: [value]),
    nested(lambda value: {"n": value}),
]
HUGE = ["9" * 10**6, [None] * 10**6, [[NAN] * 1000] * 1000, dict.fromkeys(map(str, range(10**4)), NAN)]


def placements(keys):
    for junk in [*JUNK, *HUGE]:
        yield junk
        yield from ({key: junk} for key in keys)
    for junk in JUNK:
        yield dict.fromkeys(keys, junk)
    for junk in SCALARS:
        everywhere = dict.fromkeys(keys, junk)
        yield from ([everywhere], dict.fromkeys(keys, everywhere), dict.fromkeys(keys, [everywhere] * 3))


@pytest.mark.parametrize("name", sorted(set(catalogue()) - set(GENERATED_VALIDATORS)))
def test_junk_is_refused(problems, name):
    keys = sorted(set(re.findall(r"""["'](\w+)["']""", problems[name].problem)))
    for answer in placements(keys):
        with pytest.raises(Invalid) as refusal:
            catalogue()[name](answer)
        assert 0 < len(str(refusal.value)) < 600

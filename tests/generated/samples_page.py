"""Writes docs/families.md: every family's description, and one task in each benchmark's style."""

import inspect
import textwrap
from itertools import groupby
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "families.md"
_STYLES = {
    "aime": "AIME",
    "ineqmath": "IneqMath",
    "ineqproof": "IneqProof",
    "principia": "PrincipiaBench",
    "horizon": "HorizonMath",
}
_INTRODUCTION = """# Families

These are the families of [generated tasks](generated.md), each in its newest version, with one sample in each style.
To see another task, add a level and a seed to a name below, as in `math-gym show aime2025 root_sums-v2-3-1`.
"""


def _wrapped(text):
    return "\n".join(
        textwrap.fill(line, 116, break_long_words=False, break_on_hyphens=False) for line in text.splitlines()
    )


def _item(entry):
    return _wrapped(f"- `{entry}`: {' '.join(inspect.getdoc(entry.family).split())}")


def _sample(entry):
    task, _ = entry.family.build(3, 1)
    answer = "" if entry.takes_code else "\n\nReference:" + ("\n" if entry.takes_proof else " ") + task.reference
    return f"```text\n[{task.id}]\n{_wrapped(task.problem + answer)}\n```\n"


def page(entries):
    parts = [_INTRODUCTION]
    for style, group in groupby(entries, lambda entry: type(entry.family).__module__.split(".")[-3]):
        members = list(group)
        parts += [f"## In the style of {_STYLES[style]}\n", "\n".join(map(_item, members)) + "\n", _sample(members[0])]
    return "\n".join(parts)


if __name__ == "__main__":
    from catalogue import NEWEST

    PAGE.write_text(page(NEWEST), encoding="utf-8")

"""Writes docs/families.md: every family's description, and one of its tasks."""

import inspect
import textwrap
from itertools import groupby
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "families.md"
_STYLES = {"aime": "AIME", "ineqmath": "IneqMath", "principia": "PrincipiaBench", "horizon": "HorizonMath"}
_INTRODUCTION = """# Families

One held-out task of each family of [generated tasks](generated.md), at level 3. `math-gym show NAME ID` prints others.
"""


def _wrapped(text):
    return "\n".join(
        textwrap.fill(line, 116, break_long_words=False, break_on_hyphens=False) for line in text.splitlines()
    )


def _section(entry):
    task, _ = entry.family.build(3, 1)
    description = _wrapped(" ".join(inspect.getdoc(entry.family).split()))
    answer = "" if entry.takes_code else f"\n\nReference: {task.reference}"
    return (
        f"### `{entry.family.name}`\n\n{description}\n\n```text\n[{task.id}]\n{_wrapped(task.problem + answer)}\n```\n"
    )


def page(entries):
    parts = [_INTRODUCTION]
    for style, group in groupby(entries, lambda entry: type(entry.family).__module__.split(".")[-3]):
        parts += [f"## In the style of {_STYLES[style]}\n", *map(_section, group)]
    return "\n".join(parts)


if __name__ == "__main__":
    from catalogue import ENTRIES

    PAGE.write_text(page(ENTRIES), encoding="utf-8")

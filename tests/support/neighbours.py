"""Wrong answers that lie next to a reference, and right ones in other spellings. Neither asks the checker."""

import re
from decimal import Decimal

_NUMBER = re.compile(r"(?<![\d._])(?<!_\{)(?<!\{cm\}\^)(\d*\.\d+|\d+)(?![\d.])")
_LONE = re.compile(r"[-+]?(?:\d*\.\d+|\d+)(?:e-?\d+)?")


def wrong_neighbours(reference, tolerance=0):
    """Its first and its last number each off by one in the last place, the other sign, and a near decimal."""
    text = reference.replace("$", "").removeprefix("\\") if reference.startswith(r"\$") else reference.replace("$", "")
    if _LONE.fullmatch(text):
        value = Decimal(text)
        step = max(Decimal(1).scaleb(value.as_tuple().exponent), abs(value) * Decimal(str(tolerance or 0)) * 2)
        near = [value + step / 1000] if tolerance == 0 else []
        return [str(each) for each in (value + step, value - step, *near, *([-value] if value else []))]
    numbers = list(_NUMBER.finditer(text))
    found = []
    for match in numbers[:1] + numbers[1:][-1:]:
        value = Decimal(match[0])
        found.append(
            f"{text[: match.start()]}{value + Decimal(1).scaleb(value.as_tuple().exponent):f}{text[match.end() :]}"
        )
    if not re.search(r"[=,<>]|\\[lg]e|\\pm|[a-z]{3} |text|mathbb", text):
        found.append(f"-({text})")
    if tuple_ := re.fullmatch(r"(?:\\left)?\(([^(),]+),([^()]+?)(?:\\right)?\)", text):
        first, rest = tuple_[1].strip(), tuple_[2].strip()
        found += [f"({rest}, {first})"] if first != rest else []
    return found or [r"\text{none of these}"]


def spellings(reference):
    """The same answer as models write it."""
    text = reference.strip().removesuffix(".").replace("$", "") if r"\$" not in reference else reference
    found = {
        text,
        text.replace(r"\frac", r"\dfrac"),
        text.replace(r"\left", "").replace(r"\right", "").replace(r",\!", "{,}"),
        re.sub(r"\\frac\{(\d+)\}\{(\d+)\}$", r"\1/\2", text) if re.match(r"-?\\frac\{\d+\}\{\d+\}$", text) else text,
        re.sub(r"(\d)e(-?\d+)$", r"\1 \\times 10^{\2}", text),
        re.sub(r"\^\{?\\circ\}?$", "", text),
        re.sub(r"^\\text\{\(?(\w+)\)?\}$", r"\1", text),
    }
    if re.fullmatch(r"-?\d+", text):
        found |= {f"{text}.0", f"{int(text):,}".replace(",", "{,}"), rf"\mathbf{{{text}}}"}
    return sorted(found - {reference})

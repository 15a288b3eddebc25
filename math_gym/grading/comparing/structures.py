"""Named groups, rings and fields, compared as normalised text."""

import math
import re
from collections import Counter

from flint import fmpz

from math_gym.grading.comparing.findings import Finding, different, same, unknown

_MARK = re.compile(
    r"\\mathbb\s*\{?\s*(?:[ZFQ]|[RC]\}?\s*\[)|\\oplus|\\rtimes|\\cong|\bZ\s*[_/]|\b(?:GF|P?S[LU]|P?GL|SO|Sp)\}?\s*[_(]"
)
_NOT_A_STRUCTURE = re.compile(r"\\in\b|[∈<>|]|\\[lg]eq?\b|\\setminus|\\backslash|\\cup|\\mid|\\frac")
_DECORATION = re.compile(
    r"\\(?:math[a-z]+|operatorname|text[a-z]*|left|right|displaystyle|big+[lr]?|Bbb)(?![a-z])"
    r"|\\[,;:! ()\[\]]|[\s${}~]|\.$"
)
_REWRITES = (
    (re.compile(r"^.*(?:\\cong|\\simeq|=)"), ""),
    (re.compile(r"\\oplus|\\times|×|(?<=[\d)Z])x(?=[A-Z(])"), "×"),
    (re.compile(r"Z/\(?(\w+?)\)?Z?(?![\w(])"), r"Z_\1"),
    (re.compile(r"\bC_(\d+)"), r"Z_\1"),
    (re.compile(r"GF\(([\w^]+)\)"), r"F_\1"),
    (re.compile(r"F_(\d{1,3})\^(\d)\b"), lambda match: f"F_{int(match[1]) ** int(match[2])}"),
    (re.compile(r"\b(P?S[LU]|P?GL|SO|Sp|O|U)_(\w+)\(([^()]+)\)"), r"\1(\2,\3)"),
    (re.compile(r"\b(P?S[LU]|P?GL|SO|Sp|O|U)_(\w+)"), r"\1(\2)"),
    (re.compile(r"\\sqrt|√"), "sqrt"),
    (re.compile(r"sqrt\((\d+)\)"), r"sqrt\1"),
    (re.compile(r"sqrt-1(?!\d)"), "i"),
    (re.compile(r"\\langle(.*)\\rangle"), r"(\1)"),
    (re.compile(r"(?<=\]/\()[^()]+(?=\)$)"), lambda match: ",".join(sorted(map(_in_order, match[0].split(","))))),
    (re.compile(r"(?<=Q\()[^()]+(?=\)$)"), lambda match: re.sub(r"sqrt(-?)(\d{1,9})\b", _square_free, match[0])),
    (re.compile(r"\bV_4\b|\bK_4\b"), "Z_2×Z_2"),
)
_FIELD_POWER = re.compile(r"(F\}?\s*_\s*\{[^{}]*\})\s*\^")
_POWER = re.compile(r"\(?([^()]+?)\)?\^(?:×)?(\d{1,2})")
_CYCLIC = re.compile(r"Z_([1-9]\d{0,11})")
_ADJOINED = re.compile(r"([QZ][(\[])([^()\[\]]+)([)\]])")
_LONGEST = 300


def compare_structures(reference: str, answer: str) -> Finding | None:
    """None if neither normalised text names a structure."""
    if not (_MARK.search(reference) or _MARK.search(answer)) or max(len(reference), len(answer)) > _LONGEST:
        return None
    if _NOT_A_STRUCTURE.search(reference) or _NOT_A_STRUCTURE.search(answer):
        return None
    expected, given = _factors(reference), _factors(answer)
    if expected == given:
        return same("It names the same structure.")
    # Finitely generated abelian groups are classified by these factors, and the names of one series differ in kind.
    is_abelian = all(re.fullmatch(r"Z(?:_\d+)?|F_\d+", factor) for factor in expected)
    if is_abelian and all(re.fullmatch(r"\d*Z(?:_\d+)?|[QRC]|\d+|[SAD]_[3-9]", factor) for factor in given):
        return different("It names another structure.")
    shapes = [
        Counter(re.sub(r"\d+|\b[QRCZ]\b", "", factor) for factor in side.elements()) for side in (expected, given)
    ]
    if shapes[0] == shapes[1] and "sqrt" not in "".join(expected):
        return different("It names another structure of the same kind.")
    return unknown("It names the structure otherwise, and the rules can't tell whether the two are the same.")


def _in_order(polynomial: str) -> str:
    return "".join(sorted(re.findall(r"[+-][^+-]*", polynomial if polynomial[:1] == "-" else f"+{polynomial}")))


def _square_free(root: re.Match[str]) -> str:
    odd_powers = [int(prime) for prime, exponent in fmpz(root[2]).factor() if exponent % 2]
    return f"sqrt{root[1]}{math.prod(odd_powers)}" if odd_powers else root[0]


def _factors(text: str) -> Counter[str]:
    text = _DECORATION.sub("", _FIELD_POWER.sub(r"(\1)^", text).strip())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _ADJOINED.sub(lambda match: match[1] + ",".join(sorted(match[2].split(","))) + match[3], text)
    factors: Counter[str] = Counter()
    # Only a plain direct product may be reordered.
    for factor in [text] if re.search(r"rtimes|ltimes|\\wr|\)/|\([^()]*×", text) else text.split("×"):
        power = _POWER.fullmatch(factor)
        base, count = (power[1], int(power[2])) if power else (re.sub(r"^\(([^()]*)\)$", r"\1", factor), 1)
        cyclic = _CYCLIC.fullmatch(base)
        parts = [f"Z_{prime**exponent}" for prime, exponent in fmpz(cyclic[1]).factor()] if cyclic else [base]
        factors.update(dict.fromkeys(parts, count))
    return factors

"""Rewrites Unicode, HTML, Python and damaged LaTeX as plain LaTeX, before it is cut into tokens."""

import re
import unicodedata

from math_gym.actions import restore_latex
from math_gym.grading.syntax.vocabulary import GREEK

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱˣʸᵀᵏᵗᵐ]+")
_SUBSCRIPTS = re.compile("[₀-₉₊₋ₐ-ₜᵢⱼᵣ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_BEFORE_NORMAL_FORM = str.maketrans(
    {"ℝ": r"\mathbb{R}", "ℤ": r"\mathbb{Z}", "ℕ": r"\mathbb{N}", "ℚ": r"\mathbb{Q}", "ℂ": r"\mathbb{C}"}
    | {"𝔽": r"\mathbb{F}", "ℏ": r"\hbar ", "ħ": r"\hbar ", "º": "°", "˚": "°", "″": "''", "\u2009": r"\,"}
)
_GREEK = {
    unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"): f"\\{name} "
    for name in GREEK.split()
    for case in ["CAPITAL" if name[0].isupper() else "SMALL"]
}
_AFTER_NORMAL_FORM = str.maketrans(
    _GREEK
    | dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("⩽≦", "≤")
    | dict.fromkeys("⩾≧", "≥")
    | dict.fromkeys("′’‘", "'")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff€£¥", "")
    | {"∗": "*", "✕": "×", "∣": "|", "∶": ":", "⋯": "...", "、": ",", "。": ".", "Ø": "∅", "〈": "⟨", "〉": "⟩"}
    | {
        "∑": r"\sum ",
        "∏": r"\prod ",
        "∫": r"\int ",
        "∂": r"\partial ",
        "∇": r"\nabla ",
        "∆": r"\Delta ",
        "≃": "≈",
        "∈": r"\in ",
        "∠": r"\angle ",
    }
    | {"∛": r"\sqrt[3]", "∜": r"\sqrt[4]", "∀": " for all ", "或": " or ", "Å": r"\AA "}
    | {"≅": r"\cong "}
)
_COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde", "\u0307": "dot", "\u0308": "ddot", "\u20d7": "vec"}
_ACCENTED = re.compile(f"([a-z])([{''.join(_COMBINING)}])")


def _as_binomial(match: re.Match[str]) -> str:
    """`5C2` and `C_5^2`, but not `2C_1` or `C_1^2`, which are constants of integration."""
    top, bottom = int(match[1]), int(match[2] or match[3])
    is_constant = match[0][0].isdigit() and "_" in match[0]
    return rf"\binom{{{top}}}{{{bottom}}}" if top > max(bottom, 3) and not is_constant else match[0]


_NEGATED = {"=": "≠", r"\in": "∉", r"\equiv": "≢", r"\mid": "∤", "|": "∤"}
_DEGREES_AND_MINUTES = re.compile(r"([0-9]+)\s*(?:°|\^\s*\{?\\circ\}?)\s*([0-9]+)\s*'(?:\s*([0-9]+)\s*'')?")
_IN_A_NUMBER_SET = re.compile(r"\\in\s*(?:\\math(?:bf|rm)\s*\{\s*|(?<=\s))([ZNRQ])(?:(?<=\{.)\}|(?![A-Za-z_]))")
_REWRITES = [
    ("<su", re.compile(r"<sup>([^<]*)</sup>"), r"^{\1}"),
    ("<su", re.compile(r"<sub>([^<]*)</sub>"), r"_{\1}"),
    (".", re.compile(r"\b(?:math|np|numpy|sp|sympy|mp|mpmath)\.(?=[A-Za-z])"), ""),
    ("{,}", re.compile(r"(?<=[0-9])\{,\}(?=[0-9]{3}(?![0-9]))"), ""),
    ("{,}", re.compile(r"(?<=[0-9])\{,\}(?=[0-9])"), "."),
    ("\\", re.compile(r"(?<=[0-9])(?:,\\! ?|\\[,;: ])(?=[0-9]{3}(?![0-9]))"), ""),
    (" ", re.compile(r"(?<![0-9.^_])[1-9][0-9]{0,2}(?: [0-9]{3}){1,20}(?![0-9/])"), lambda m: m[0].replace(" ", "")),
    ("\\not", re.compile(r"\\not\s*(=|\||\\(?:in|equiv|mid)(?![a-z]))"), lambda match: _NEGATED[match[1]]),
    ("^", re.compile(r"(?<=[0-9])\^\{?(?:\\[a-z]+ ?\{)?(st|nd|rd|th)\}{1,2}"), r"\\text{\1}"),
    ("arrow", re.compile(r"\\xrightarrow(?:\[[^]]{0,30}\])?\{(?:[^{}]|\{[^{}]*\}){0,30}\}"), "→"),
    ("circ", re.compile(r"\\overset\s*\{\\circ\}\s*\{A\}|\\mathring\s*\{A\}"), r"\\AA "),
    ("\\operatorname*", re.compile(r"\\operatorname\*"), r"\\operatorname"),
    ("space", re.compile(r"\\[hv]space\*?\{[^{}]{0,20}\}"), " "),
    ("color", re.compile(r"\\(?:text)?color\{[a-zA-Z]{1,20}\}"), ""),
    (".", re.compile(r"(?<!\\right)(?<![.\s])\.(?=\s*(?:\\right\s*)?[)\]/])"), ""),
    ("\n", re.compile(r"(?<![.t])\.(?=[ $]*\n)"), ""),
    ("\\$", re.compile(r"\\\$\s*([0-9](?:[0-9,.]*[0-9])?)(?=[\s$.]*\Z)"), r"\1\\text{ dollar}"),
    ("'", _DEGREES_AND_MINUTES, lambda match: f"({match[1]}+{match[2]}/60+{match[3] or 0}/3600)°"),
    ("angle", re.compile(r"(?:m\s*)?\\(?:measured)?angle\s*([A-Z]{1,3})"), r"\\alpha_{\1}"),
    ("\\ket", re.compile(r"\\ket\s*\{([^{}]*)\}"), r"|\1\\rangle "),
    ("\\bra", re.compile(r"\\bra\s*\{([^{}]*)\}"), r"\\langle \1|"),
    ("\\braket", re.compile(r"\\braket\s*\{([^{}]*)\}"), r"\\langle \1\\rangle "),
    ("{O}", re.compile(r"\\math(?:cal|scr)\{O\}"), "O"),
    ("cal O", re.compile(r"\\mathcal O"), "O"),
    ("in", _IN_A_NUMBER_SET, r"\\in\\mathbb{\1}"),
    (
        "C",
        re.compile(r"(?:\{\}\s*[\^_]\{?|(?<![\w.^]))([0-9]{1,4})\}?C(?:_\{([0-9]{1,4})\}|_?([0-9]{1,4}))"),
        _as_binomial,
    ),
    ("C_", re.compile(r"C_\{?([0-9]{1,4})\}?\^(?:\{([0-9]{1,4})\}|([0-9]))"), _as_binomial),
    ("{}", re.compile(r"(?<=[}A-Za-z])\{\}(?=[_^])"), ""),
    ("i.e", re.compile(r"(?<![a-z])i\.e\.,?"), " ie "),
    ("+/-", re.compile(r"\+/-"), "±"),
    ("\\choose", re.compile(r"\\left\s*\(([^(){}]{1,80}\\choose[^(){}]{1,80})\\right\s*\)"), r"{\1}"),
]
_DOUBLED_BACKSLASH = re.compile(r"\\\\(?=[A-Za-z]{2}|[{}])")
_SPACED_LETTERS = re.compile(r"(\\(?:operatorname|mathrm)\s*\{[ ~\\]*)((?:[A-Za-z] )+[A-Za-z])(?![A-Za-z])")
_SPACED_DIGITS = re.compile(r"(?<![0-9^_])[0-9](?:(?:\.? |\. ?\\[,;] | \\; )[0-9](?![0-9/]))+")
_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9]|,[0-9])")
_TUPLE_OPENER = re.compile(r"(?<!\\)[(\[]|\\\{|\\langle|^\s*\{")


def normalise(text: str) -> str:
    if not text.isprintable():
        text = restore_latex(text)
    if not text.isascii():
        text = _from_unicode(text)
    if "\\\\" in text and "\\begin" not in text:
        text = _DOUBLED_BACKSLASH.sub(r"\\", text)
    for trigger, pattern, replacement in _REWRITES if len(text) > 2 else ():
        if trigger in text:
            text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    if "\\operatorname" in text or "\\mathrm" in text:
        text = _SPACED_LETTERS.sub(lambda match: match[1] + match[2].replace(" ", ""), text)
    return text


def join_spaced_digits(text: str) -> str:
    """Text recognition leaves `2 0` for 20 in references. In an answer it could be two numbers."""
    return _SPACED_DIGITS.sub(lambda match: re.sub(r"[^0-9.]", "", match[0]), text)


def join_thousands(text: str) -> str:
    """`1,234` as one number. Not where it could be a pair in brackets."""
    if "," not in text or _TUPLE_OPENER.search(text):
        return text
    return _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text)


def _from_unicode(text: str) -> str:
    def normal(characters: str) -> str:
        return unicodedata.normalize("NFKC", characters)

    text = _SUPERSCRIPTS.sub(lambda match: f"^{{{normal(match[0])}}}", text)
    text = _SUBSCRIPTS.sub(lambda match: f"_{{{normal(match[0])}}}", text)
    text = _VULGAR_FRACTION.sub(lambda match: "\\frac{{{}}}{{{}}}".format(*normal(match[0]).split("⁄")), text)
    text = normal(text.translate(_BEFORE_NORMAL_FORM)).translate(_AFTER_NORMAL_FORM)
    text = _ACCENTED.sub(lambda match: f"\\{_COMBINING[match[2]]}{{{match[1]}}}", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", text)

"""Reads the unit, or the counted thing, after a value. Converting between units is pint's job, elsewhere."""

import re
from collections.abc import Sequence

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.tokens import FUNCTION, LETTER, NUMBER, TIGHT, WORD, Token

_PREFIXED = "m|g|s|A|K|mol|Hz|N|Pa|J|W|C|V|F|ohm|S|Wb|T|H|L|l|eV|cal|Wh|bar|rad|Bq|Gy|Sv|pc|M|B"
_UNIT = re.compile(
    f"[TGMkhdcmunpf]?(?:{_PREFIXED})|h|hr|min|sec|day|yr|in|ft|yd|mi|lb|oz|gal|mph|kph|rpm|atm|torr|Torr|mmHg|psi|erg|"
    "dyn|amu|u|c|AU|ly|dB|G|sr|cd|deg|degC|degF|angstrom|percent"
)
_COMPOUND = re.compile("(k?[NJWVACg]|mol)(cm|kg|mol|m|s|K|C)")
_LONG_NAMES = {
    "degree": "deg",
    "radian": "rad",
    "celsius": "degC",
    "fahrenheit": "degF",
    "feet": "ft",
    "foot": "ft",
    "inche": "in",
    "hrs": "h",
    "mins": "min",
    "secs": "s",
    "sec": "s",
    "lbs": "lb",
    "kwhr": "kWh",
    "kwh": "kWh",
    "gm": "g",
}
_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3}
_NOT_A_NOUN = re.compile(
    r"(?:not?|nor|never|more|less|fewer|than|least|most|maybe|perhaps|probably|possibly|approx\w*|about|roughly|plus|"
    r"minus|times|over|under|above|below|half|halves|thirds?|quarters?|\w+ths|factorial|squared|cubed|root|negative|"
    r"wrong|incorrect|false|fails?|but|unless|except|either|to|the|be|was|can|cannot|could|would|might|may|isn|"
    r"doesn|does|upwards?|onwards?|higher|lower|greater|larger|smaller|ish|so|wait|hmm+)"
)
_MAX_TOKENS = 30
_MAX_NOUNS = 3


def read_unit(tokens: Sequence[Token]) -> str | None:
    """The unit as sorted `name:power` pairs, or None if the tokens are anything else."""
    if len(tokens) > _MAX_TOKENS or (pieces := _pieces(tokens)) is None:
        return None
    powers: list[tuple[str, int]] = []
    sign, next_power, nouns = 1, 1, 0
    for piece, is_word in pieces:
        if piece in ("/", "per"):
            sign = -1
        elif piece[0] == "^" or (piece in ("squared", "cubed") and powers):
            if not powers or piece in ("^0", "^-0"):
                return None
            power = int(piece[1:]) if piece[0] == "^" else 2 if piece == "squared" else 3
            if powers[-1] == ("ms", 1) and power < 0:  # metres per second, far more often than per millisecond
                powers[-1:] = [("m", 1), ("s", 1)]
            powers[-1] = (powers[-1][0], powers[-1][1] * power)
        elif piece in _POWER_WORDS:
            next_power = _POWER_WORDS[piece]
        else:
            names = _known_units(piece)
            if names is None:
                nouns += 1
                if not is_word or nouns > _MAX_NOUNS or not _is_noun(piece.lower()):
                    return None
                singular = piece.lower().removesuffix("s").replace("metre", "meter").replace("litre", "liter")
                names = [_LONG_NAMES.get(piece.lower()) or _LONG_NAMES.get(singular, singular)]
            if powers and powers[-1][0] == "deg" and names[0] in ("C", "F", "K", "degC", "degF"):
                powers.pop()
                names = ["K" if names[0] == "K" else f"deg{names[0][-1]}"]
            powers += [(name, sign * next_power) for name in names]
            next_power = 1
    return " ".join(f"{name}:{power}" for name, power in sorted(powers)) or None


def _is_noun(word: str) -> bool:
    is_reserved = word in known.KEYWORDS or word in known.NUMBER_WORDS or word.removesuffix("s") in known.SCALE_WORDS
    return word in ("months", "lengths", "paths") or not (is_reserved or _NOT_A_NOUN.fullmatch(word))


def _known_units(name: str) -> list[str] | None:
    if _UNIT.fullmatch(name):
        return [_LONG_NAMES.get(name, name)]
    compound = _COMPOUND.fullmatch(name)
    return list(compound.groups()) if compound else None


def _pieces(tokens: Sequence[Token]) -> list[tuple[str, bool]] | None:
    """Names (and whether each was written as a word), slashes, and powers such as `^-2`."""
    pieces: list[tuple[str, bool]] = []
    joinable = False
    exponent: str | None = None
    fraction_braces = 0
    for token in tokens:
        key, was_joinable, joinable = token.key, joinable, False
        if exponent is not None and key != "°":
            if key is NUMBER and token.text.isdecimal() and len(token.text) == 1:
                pieces.append((f"^{exponent}{token.text}", False))
                exponent = None
            elif key == "-" and not exponent:
                exponent = "-"
            elif key not in ("{", "("):
                return None
        elif key is LETTER or key is WORD or (key is FUNCTION and token.text in ("min", "sec")):
            name = {"mu": "u", "Omega": "ohm"}.get(token.text, token.text)
            if was_joinable and (token.gap == TIGHT or pieces[-1][0] == "u" or name == "ohm"):
                name = pieces.pop()[0] + name
            pieces.append((name, key is WORD or name in ("st", "nd", "rd", "th")))
            joinable = key is LETTER
        elif key in ("°", "%"):
            exponent = None
            pieces.append(("deg" if key == "°" else "percent", False))
        elif key == "^":
            exponent = ""
        elif key == "frac":
            fraction_braces = 1
        elif key == "/" or (key == "{" and fraction_braces == 2):
            pieces.append(("/", False))
        elif key == "}" and fraction_braces:
            fraction_braces += 1
        elif key not in ("{", "}", "(", ")", "·", "*", "."):
            return None
    return pieces if exponent is None else None

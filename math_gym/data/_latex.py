"""Mends LaTeX that passed through a string literal unescaped, where `\\frac` became a form feed and `rac`."""

import re

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\r": "r"}
# Tabs and carriage returns also occur as white space, so they count only before the rest of a known command.
_DAMAGED = re.compile(
    r"\\?(?:([\a\x08\f\v])(?=[A-Za-z])"
    r"|(\t)(?=(?:frac|binom|imes|heta|riangle|ilde|ext(?:bf|it|rm)?|anh?|au)(?![A-Za-z]))"
    r"|(\r)(?=(?:ight(?:arrow)?|ho|angle|floor|ceil)(?![A-Za-z])))"
)


def restore_latex(text: str) -> str:
    return _DAMAGED.sub(lambda match: "\\" + _ESCAPES[match[0][-1]], text)

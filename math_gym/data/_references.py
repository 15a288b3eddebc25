"""References that stand for no answer, or for an option that the problem doesn't show."""

import re

# Arrow filters whole columns with these patterns, so they keep to the syntax that it shares with Python.
PLACEHOLDER = (
    r"(?i)^[\s$]*(?:\\(?:text[a-z]*|mathrm)\{\s*)?"
    r"(?:proof|prove[dn]?|q\.?e\.?d|\\blacksquare|not[ _]?found|todo|tbd|see (?:the )?(?:solution|proof)"
    r"|略|(?:证明)?见解析)"
    r"[\s$.。}]*$|^(?:#?n/?a|nan|null|none|unknown|-+|\?+)$"
)
"""What data sets write where there is no answer to check."""
LETTER = r"^[\s$]*(?:\\(?:text[a-z]*|math(?:rm|bf))\{\s*)?\(?([A-HJa-d])[\s$).}]*$"
"""An option's letter. `I`, `e` and `i` are more often values."""

_COMMAND = re.compile(r"\\[A-Za-z]+")
_ARTICLE = re.compile(r"(?:(?:^|(?<=[.?!] ))A|(?<![\w$])a) (?!(?:and|or|is|be)\b)(?=[a-z]{2}|[\d$])", re.MULTILINE)


def is_placeholder(reference: str) -> bool:
    return re.match(PLACEHOLDER, reference) is not None


def lacks_option(problem: str, reference: str) -> bool:
    """Whether the reference is a letter that the problem has neither as an option's label nor as a name."""
    if not (letter := re.match(LETTER, reference)):
        return False
    name = f"[A-Z]*{letter[1]}[A-Z]*" if letter[1].isupper() else letter[1]  # the C of a triangle ABC
    return not re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", _COMMAND.sub(" ", _ARTICLE.sub("", problem)))

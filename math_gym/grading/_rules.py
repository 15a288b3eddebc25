"""Our checker, from two texts to a finding."""

import contextlib
import re
import sys
import zlib
from collections.abc import Iterator

import flint

from math_gym._forks import Lock
from math_gym.grading._findings import Finding, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import Comparer, formula, kind_of, words
from math_gym.grading.numeric.arithmetic import Arithmetic, Imprecise, TooCostly, Undefined, Unsupported
from math_gym.grading.syntax.nodes import Text, TooDeep, Unreadable, Written
from math_gym.grading.syntax.spelling import normalise
from math_gym.limits import MAX_ANSWER_CHARACTERS

_FRAMES_FOR_DEEPEST_NESTING = 8000
_LONG_NUMBER = re.compile(r"[0-9.]{7,}")
_lock = Lock()


def check(reference: str, answer: str, question: Question) -> Finding:
    """Compare two answers that hold no response around them. Raises `TooDeep` for nesting past the limit."""
    if reference == answer:
        return same("It is written as the reference is.")
    reference, answer = normalise(reference), normalise(answer)
    texts = f"{reference}\n{answer}"
    digits = sum(map(len, _LONG_NUMBER.findall(texts)))
    comparer = Comparer(Arithmetic(digits, zlib.crc32(texts.encode("utf-8", "surrogatepass"))), question)
    with _exclusive_use():
        try:
            return comparer.compare(Written(reference), Written(answer))
        except TooCostly:
            return unknown("It is too large to evaluate.")
        except (Imprecise, Undefined):
            return unknown("It can't be evaluated precisely enough.")
        except Unsupported as error:
            return unknown(f"The rules can't evaluate {error}.")


def can_read(reference: str) -> bool:
    """Whether the rules know what kind of thing a reference is, and so can accept it in other spellings."""
    if reference.isdecimal():
        return True
    text, question = normalise(reference[:MAX_ANSWER_CHARACTERS]), Question("")
    with _exclusive_use(), contextlib.suppress(Unreadable, TooDeep):
        if kind_of(Written(text), question) is not formula.KIND:
            return True
        node = formula.read_reference(text, question)[0]
        return type(node) is not Text or words.is_known(node)
    return False


@contextlib.contextmanager
def _exclusive_use() -> Iterator[None]:
    """flint's precision and the recursion limit belong to the whole process. The work holds the GIL in any case."""
    with _lock:
        precision, frames = flint.ctx.prec, sys.getrecursionlimit()
        sys.setrecursionlimit(frames + _FRAMES_FOR_DEEPEST_NESTING)
        try:
            yield
        finally:
            flint.ctx.prec = precision
            sys.setrecursionlimit(frames)

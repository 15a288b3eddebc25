"""What a kind of object declares, and what it may ask of the comparer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from math_gym.grading._findings import Finding
from math_gym.grading._question import Question
from math_gym.grading.numeric.arithmetic import Arithmetic
from math_gym.grading.syntax.nodes import Node


class Comparer(Protocol):
    """What the rule for one kind uses to compare the parts of an object."""

    numbers: Arithmetic
    question: Question

    def compare(self, reference: Node, answer: Node) -> Finding: ...

    def in_order(self, reference: tuple[Node, ...], answer: tuple[Node, ...]) -> Finding: ...

    def as_kind(self, kind: "Kind", reference: Node, answer: Node) -> Finding: ...


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    """As a reason puts it, such as "a number"."""
    claims: Callable[[Node, Question], bool]
    """Whether a reference is of this kind. It never sees the answer."""
    admits: Callable[[Node], bool]
    """Whether an answer has a form that can be of this kind."""
    compare: Callable[[Comparer, Node, Node], Finding]
    """Compares a reference that it claims with an answer that it admits."""
    evaluates: bool = False
    """Whether it works out values itself. If so, the comparer first makes sure that the answer left it no work."""
    is_plain: bool = False
    """Whether its forms are so well known that an answer of another plain kind is surely wrong."""


def anything(answer: Node) -> bool:
    return True

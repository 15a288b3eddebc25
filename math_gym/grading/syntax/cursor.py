"""A position in a list of tokens: the base of the parser's layers."""

from abc import ABC, abstractmethod

from math_gym.grading.syntax.nodes import Node, TooDeep, Unreadable
from math_gym.grading.syntax.tokens import END, UNKNOWN, WORD, Token
from math_gym.grading.syntax.vocabulary import CLOSERS, OPENERS
from math_gym.limits import MAX_ANSWER_NESTING


class Cursor(ABC):
    def __init__(self, tokens: list[Token], reads_structures: bool = False) -> None:
        self.tokens = tokens
        self.reads_structures = reads_structures
        self.position = 0
        self.token = tokens[0]
        self.depth = 0

    @abstractmethod
    def items(self) -> Node:
        """Anything that an answer can be, up to a closing bracket or the end."""

    @abstractmethod
    def sum(self) -> Node: ...

    def advance(self) -> Token:
        token = self.token
        if token is END:
            raise Unreadable("it ends in the middle of a formula")
        self.position += 1
        self.token = self.tokens[self.position]
        return token

    def seek(self, position: int) -> None:
        if position >= len(self.tokens):
            raise Unreadable("it ends in the middle of a formula")
        self.position = position
        self.token = self.tokens[position]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def accept(self, key: str) -> bool:
        if self.token.key == key:
            self.advance()
            return True
        return False

    def accept_word(self, *words: str) -> bool:
        if self.token.key is WORD and self.token.text.lower() in words:
            self.advance()
            return True
        return False

    def expect(self, key: str) -> None:
        if not self.accept(key):
            raise self.unexpected()

    def unexpected(self) -> Unreadable:
        if self.token.key is UNKNOWN:
            return Unreadable(f"the command {self.token.text[:30]} is not known")
        return Unreadable("it ends too soon" if self.token is END else f"{self.token.text[:30]!r} is out of place")

    def descend(self) -> None:
        """Call before anything that recurses, and lower `depth` after it."""
        self.depth += 1
        if self.depth > 2 * MAX_ANSWER_NESTING + 2:  # a power of a bracket descends twice
            raise TooDeep

    def closing(self, position: int) -> int:
        """Where the bracket that opens at `position` closes."""
        depth = 0
        for index in range(position, len(self.tokens)):
            key = self.tokens[index].key
            depth += (key in OPENERS) - (key in CLOSERS)
            if depth == 0:
                return index
        raise Unreadable("a bracket is never closed")

    def spelling(self, start: int, end: int) -> str:
        return "".join([token.text for token in self.tokens[start:end] if token.key not in ("{", "}")])

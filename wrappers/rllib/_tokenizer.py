"""One face for the tokenizers of transformers, tokenizers and tiktoken, for plain functions, and for bytes."""

import operator
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

ID_LIMIT = 2**24
"""float32 holds every integer below this exactly."""


class Tokenizer:
    """Knows each library by its methods, so that none of them is imported. None stands for UTF-8 bytes."""

    def __init__(self, given: Any) -> None:
        if given is not None and (isinstance(given, str) or not (hasattr(given, "encode") or callable(given))):
            raise TypeError(
                f"A tokenizer is an object with encode(), or a function from text to tokens, not {given!r}."
            )
        self._given: Any = given

    def encode(self, text: str) -> list[int]:
        data = text.encode("utf-8", "replace")  # a policy can print a lone surrogate, which tokenizers refuse
        return list(data) if self._given is None else [_id_of(token) for token in self._tokens(data.decode())]

    def decode(self, ids: Sequence[int]) -> str:
        if self._given is None:
            return bytes(ids).decode("utf-8", "replace")
        # A special token may be part of a tool call.
        options = {"skip_special_tokens": False} if self._from_hugging_face else {}
        return str(self._given.decode(list(ids), **options))

    def vocabulary(self, chosen: Iterable[int] | None) -> list[int]:
        """The ids that a policy may write: those chosen, or all."""
        if self._given is not None and not hasattr(self._given, "decode"):
            raise TypeError(f"Token actions need a tokenizer with decode(), which {self._given!r} lacks.")
        known = self._known_ids()
        if chosen is None:
            if known is None:
                raise TypeError(f"{self._given!r} doesn't tell its size, so pass its token ids as vocabulary=.")
            return sorted(known)
        ids = list(dict.fromkeys(map(operator.index, chosen)))
        if not ids:
            raise ValueError("vocabulary must hold at least one token id.")
        if known is not None and (unknown := set(ids) - known):
            raise ValueError(f"The tokenizer has no token {min(unknown)}.")
        return ids

    @property
    def _from_hugging_face(self) -> bool:
        return hasattr(self._given, "get_vocab")

    def _tokens(self, text: str) -> Iterable[Any]:
        tokens: Any
        if self._from_hugging_face:
            tokens = self._given.encode(text, add_special_tokens=False)
        elif hasattr(self._given, "encode_ordinary"):  # tiktoken's encode raises on the text of a special token
            tokens = self._given.encode_ordinary(text)
        else:
            tokens = getattr(self._given, "encode", self._given)(text)
        return list(getattr(tokens, "ids", tokens))

    def _known_ids(self) -> set[int] | None:
        if self._given is None:
            return set(range(256))
        if self._from_hugging_face:
            return set(self._given.get_vocab().values())
        if hasattr(self._given, "n_vocab"):
            return set(filter(self._decodes, range(self._given.n_vocab)))
        return set(range(len(self._given))) if hasattr(self._given, "__len__") else None

    def _decodes(self, token: int) -> bool:
        """tiktoken's vocabularies have gaps."""
        try:
            self._given.decode([token])
        except KeyError:
            return False
        return True


def _id_of(token: Any) -> int:
    if isinstance(token, str | bytes):
        return zlib.crc32(token.encode() if isinstance(token, str) else token) % ID_LIMIT  # hash() varies by process
    if not 0 <= (number := operator.index(token)) < ID_LIMIT:
        raise ValueError(f"A token id must be from 0 to {ID_LIMIT - 1:,}, but the tokenizer gave {number}.")
    return number

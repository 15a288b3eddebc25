"""A space that holds any Unicode text, and works in Gymnasium's vector envs, with shared memory too."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any, NoReturn

from gymnasium import spaces
from gymnasium.vector import utils as vector_utils

_SAMPLE_LENGTH = 32


class UnicodeText(spaces.Text):
    """Every string of at most `max_length` characters. Samples are short and printable.

    The stock `Text` needs its characters listed, and a list of all Unicode takes seconds to build.
    """

    def __init__(self, max_length: int, seed: int | None = None) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable, seed=seed)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        length = self.np_random.integers(min(_SAMPLE_LENGTH, self.max_length) + 1)
        return "".join(string.printable[i] for i in self.np_random.integers(len(string.printable), size=length))

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"UnicodeText({self.max_length})"


class _SharedTexts(Sequence[str]):
    """A live view of one buffer for each env. `AsyncVectorEnv` makes it once, and deep-copies it on every step."""

    def __init__(self, buffers: list[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(_SharedTexts(self._buffers[index]))
        size, data = self._buffers[index]
        return str(memoryview(data)[: size.value], "utf-8", "surrogatepass")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


# Registered at import, so that a spawned worker has them as soon as it unpickles the space.
@vector_utils.create_shared_memory.register(UnicodeText)
def _create_buffers(space: UnicodeText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [(ctx.RawValue("q"), ctx.RawArray("B", 4 * space.max_length)) for _ in range(n)]


@vector_utils.read_from_shared_memory.register(UnicodeText)
def _read_buffers(space: UnicodeText, shared_memory: list[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@vector_utils.write_to_shared_memory.register(UnicodeText)
def _write_buffer(space: UnicodeText, index: int, value: str, shared_memory: list[Any]) -> None:
    size, data = shared_memory[index]
    encoded = value.encode("utf-8", "surrogatepass")
    memoryview(data).cast("B")[: len(encoded)] = encoded
    size.value = len(encoded)


def _refuse_to_flatten(space: UnicodeText, x: str) -> NoReturn:
    raise ValueError("Unicode text has no flat numeric form. Tokenize it in an observation wrapper.")


spaces.flatten.register(UnicodeText, _refuse_to_flatten)

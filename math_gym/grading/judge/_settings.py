"""A language model as a grader: its settings, checked."""

import os
from typing import Any

from math_gym.errors import MathGymError
from math_gym.grading.judge._client import Options
from math_gym.grading.judge._panel import shared_panel
from math_gym.grading.judge._prompt import Prompt
from math_gym.llm import check, checked_key, checked_url
from math_gym.task import Verdict


# Not a dataclass: `dataclasses.asdict`, which `EnvSpec.to_json` applies to keywords, would write the key out.
class Judge:
    """A language model that grades the answers that the checker can't decide. Pass it to `gym.make` as `judge=`.

    It is sent the problem, the reference and the answer. Making, copying or pickling one sends nothing, and equal
    judges share a cache of verdicts within a process. A pickle holds the API key.

    Args:
        model: The model's name on an OpenAI-compatible server.
        base_url: The server's address, such as `http://localhost:8000/v1`. By default, OpenAI's.
        votes: How many times the model is asked about each answer. A majority must accept it.
        api_key: The server's key. `OPENAI_API_KEY` is used only if there is neither this nor `base_url`.
        concurrency: The most requests that a process sends to the server at once.
        retries: How many times a vote's failed request is sent again.
        timeout: Seconds to wait for one reply. A vote's second timeout ends its retries.
        max_tokens: The most tokens in one reply. A reply that is cut off is a vote against.
        temperature: The sampling temperature, from 0 to 2.
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        votes: int = 3,
        *,
        api_key: str | None = None,
        concurrency: int = 32,
        retries: int = 5,
        timeout: float = 180.0,
        max_tokens: int = 4096,
        temperature: float = 0.6,
    ) -> None:
        counts = {"votes": votes, "concurrency": concurrency, "retries": retries, "max_tokens": max_tokens}
        check(model=model, timeout=timeout, temperature=temperature, **counts)
        url = checked_url(base_url)
        self._options = Options(model=model, base_url=url, timeout=timeout, temperature=temperature, **counts)
        self._api_key = checked_key(api_key, "api_key")

    @property
    def model(self) -> str:
        """The model's name."""
        return self._options.model

    @property
    def base_url(self) -> str | None:
        """The server's address, or None for OpenAI's."""
        return self._options.base_url

    @property
    def votes(self) -> int:
        """How many times the model is asked about each answer."""
        return self._options.votes

    def __repr__(self) -> str:
        return f"Judge({', '.join(f'{name}={value!r}' for name, value in describe_judge(self).items())})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Judge) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._options)


def describe_judge(judge: Judge) -> dict[str, Any]:
    """The settings as JSON data, without the key."""
    return dict(vars(judge._options))


def as_judge(judge: Judge | str) -> Judge:
    """Turn a model's name into a `Judge`, and check that it has a key if it needs one. It sends no request."""
    if not isinstance(judge, Judge | str):
        raise TypeError(f"judge must be a model's name or a math_gym.Judge, not {type(judge).__name__}.")
    judge = Judge(judge) if isinstance(judge, str) else judge
    _api_key(judge)
    return judge


def prepare_judge(judge: Judge) -> None:
    """Find out now, by one request in a process, whether the endpoint takes this key and model."""
    shared_panel(judge._options, _api_key(judge)).prepare()


def ask_judge(judge: Judge, reference: str, answer: str, question: str) -> Verdict:
    prompt = Prompt(reference=reference, answer=answer, question=question)
    return shared_panel(judge._options, _api_key(judge)).decide(prompt)


def _api_key(judge: Judge) -> str | None:
    if judge._api_key is not None or judge.base_url is not None:
        return judge._api_key
    if not os.environ.get("OPENAI_API_KEY"):
        raise MathGymError(
            f"The judge {judge.model!r} has no API key. Set OPENAI_API_KEY, or give the judge an api_key, "
            "or the base URL of a server that needs none."
        )
    return checked_key(os.environ["OPENAI_API_KEY"], "OPENAI_API_KEY")

"""A language model as a grader: its settings, checked."""

import math
import os
from typing import Any

from math_gym.errors import MathGymError
from math_gym.grading.judge._client import Options
from math_gym.grading.judge._panel import shared_panel
from math_gym.grading.judge._prompt import Prompt
from math_gym.llm._endpoints import checked_key, checked_url
from math_gym.task import Verdict


# Not a dataclass: `dataclasses.asdict`, which `EnvSpec.to_json` applies to keywords, would write the key out.
class Judge:
    """A model behind an OpenAI-compatible endpoint, whose majority of `votes` decides. docs/judge.md has the keywords.

    It is a value: making, copying or pickling one sends nothing, and equal ones share a cache in a process.
    `OPENAI_API_KEY` is used only if there is neither `api_key` nor `base_url`.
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
        if not isinstance(model, str) or not model.strip():
            raise ValueError(f"A judge's model must be a name, not {model!r}.")
        counts = {"votes": votes, "concurrency": concurrency, "retries": retries, "max_tokens": max_tokens}
        for name, count in counts.items():
            least = 0 if name == "retries" else 1
            if type(count) is not int or count < least:
                raise ValueError(f"{name} must be an integer of at least {least}, not {count!r}.")
        if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}.")
        if not (isinstance(temperature, int | float) and 0 <= temperature <= 2):
            raise ValueError(f"temperature must be from 0 to 2, not {temperature!r}.")
        url = None if base_url is None else checked_url(base_url)
        self._options = Options(model=model, base_url=url, timeout=timeout, temperature=temperature, **counts)
        self._api_key = None if api_key is None else checked_key(api_key, "api_key")

    @property
    def model(self) -> str:
        return self._options.model

    @property
    def base_url(self) -> str | None:
        return self._options.base_url

    @property
    def votes(self) -> int:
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
    """Checks all that needs no request."""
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

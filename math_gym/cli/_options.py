"""The options that come from the keywords of `gym.make`. No command lists those itself."""

import contextlib
import dataclasses
import functools
import inspect
import os
import typing
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from math_gym import grading
from math_gym.cli._terminal import bad_values_as_errors
from math_gym.episode.benchmark import declaration
from math_gym.episode.registry import STANDARD
from math_gym.episode.settings import FIELDS, Role
from math_gym.errors import MathGymError

FIVE = ("AIME2024", "AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath")
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A benchmark's field: edition=full, or 'ids=[1,2]'."),
]
Command = Callable[..., None]

_OF_THE_JUDGE = {
    "judge_base_url": Annotated[
        str | None, typer.Option(metavar="URL", help="The judge's endpoint. By default, OpenAI's.")
    ],
    "judge_key_env": Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable that holds the judge's API key.")
    ],
}


def with_standard(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with the six sets in place of `standard`. One of those that is also named stands where it is named."""
    named = {name.lower() for name in names}
    six = [name for name in STANDARD if name.lower() not in named]
    return tuple(each for name in names for each in (six if name.lower() == "standard" else [name]))


def takes_settings(*chosen: Role | str, without: Sequence[str] = ()) -> Callable[[Command], Command]:
    """Gives a command an option for each setting of these roles or names. Those given reach it as `keywords`."""
    fields = [
        each for each in FIELDS.values() if {each.name, each.metadata["role"]} & {*chosen} and each.name not in without
    ]
    options = {field.name: _option(field) for field in fields}
    options |= _OF_THE_JUDGE if "judge" in options else {}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_keywords(**values: Any) -> None:
            given = {name: value for name in options if (value := values.pop(name)) not in (None, [])}
            command(**values, keywords=_with_judge(given))

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "keywords"]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=each)
            for name, each in options.items()
        ]
        with_keywords.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        with_keywords.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
        return with_keywords

    return decorate


def _option(field: dataclasses.Field[Any]) -> Any:
    """A flag of the first plain type in the field's annotation. For a tuple, it may be repeated."""
    parts = [field.type]
    for part in parts:
        parts += typing.get_args(part)
    plain: Any = next((part for part in parts if part in (bool, int, float, str)), str)
    kind = list[plain] if tuple in map(typing.get_origin, parts) else plain
    flags = [field.metadata["flag"]] if field.metadata["flag"] else []
    return Annotated[kind | None, typer.Option(*flags, help=field.metadata["description"], show_default=False)]


def _with_judge(given: dict[str, Any]) -> dict[str, Any]:
    base_url, key_variable = given.pop("judge_base_url", None), given.pop("judge_key_env", None)
    if "judge" in given:
        with bad_values_as_errors():
            given["judge"] = grading.Judge(given["judge"], base_url, api_key=read_key(key_variable, "--judge-key-env"))
    elif base_url is not None or key_variable is not None:
        raise MathGymError("--judge-base-url and --judge-key-env need --judge MODEL.")
    return given


def read_assignments(assignments: Sequence[str] | None, names: Sequence[str]) -> dict[str, Any]:
    """The values of `--set`, each of the type that its field has in the benchmarks."""
    keywords: dict[str, Any] = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise MathGymError(f"--set takes KEY=VALUE, not {assignment!r}.")
        if key in keywords:
            raise MathGymError(f"--set gives {key} twice. Give it once.")
        for name in names:
            known = [field.name for field in dataclasses.fields(declaration(name))]
            if key not in known:
                hint = " It has a flag of its own; see --help." if key in FIELDS else ""
                hint = hint or ("" if known else " A benchmark's keywords are its fields as a frozen dataclass.")
                raise MathGymError(f"{name} has no keyword {key!r}. It has: {', '.join(known) or 'none'}.{hint}")
            keywords[key] = _typed(key, value, typing.get_type_hints(declaration(name))[key])
    return keywords


def _typed(key: str, text: str, annotation: Any) -> Any:
    """A number or a truth value is written plainly. A list or `null` is written in JSON."""
    import pydantic

    adapter = pydantic.TypeAdapter(annotation, config=pydantic.ConfigDict(arbitrary_types_allowed=True))
    if text.lstrip().startswith("["):  # for a field that takes either text or a list
        with contextlib.suppress(pydantic.ValidationError):
            return adapter.validate_json(text)
    try:
        return adapter.validate_python(text)
    except pydantic.ValidationError as error:
        try:
            return adapter.validate_json(text)
        except pydantic.ValidationError:
            hint = " Write it in JSON, with double quotes." if text.lstrip().startswith(("[", "{")) else ""
            raise MathGymError(f"--set {key} can't be {text!r}: {error.errors()[0]['msg']}.{hint}") from None


def read_key(variable: str | None, flag: str) -> str | None:
    if variable is not None and variable not in os.environ:
        # Not quoted, in case the key itself was given.
        raise MathGymError(f"{flag} takes the name of an environment variable, and that one is not set.")
    return None if variable is None else os.environ[variable]

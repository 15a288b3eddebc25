"""Every use of `GRPOTrainer`'s private names. Its hooks are not given the rows, and can't generate."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

Row = dict[str, Any]


def trainer_of(log_metric: object) -> Any:
    """The trainer that called a reward function, or None. It passes one of its own methods."""
    owner = getattr(log_metric, "__self__", None)
    return owner if hasattr(owner, "_generate_single_turn") else None


def tokenizer(trainer: Any) -> Any:
    """It differs from `processing_class` for a model that also takes images."""
    return trainer._tokenizer


def generate(trainer: Any, prompt_ids: Sequence[list[int]]) -> list[tuple[list[int], list[float] | None]]:
    """A completion for each prompt, from the trainer's own engine, with its log-probabilities if that gives them."""
    method = trainer._generate_single_turn
    older = {"multimodal_fields": dict[str, Any]()} if "multimodal_fields" in signature(method).parameters else {}
    ids, logprobs, _ = method(prompt_ids, None, num_generations=1, **older)  # TRL 1.21 dropped that argument
    return list(zip(ids, logprobs or [None] * len(ids), strict=True))


def before_generating(trainer: Any, hook: Callable[[list[Row]], None]) -> None:
    """The hook is given the list of this process's rows, one for each completion, and may change it."""
    inner = trainer._generate_and_score_completions

    def generate_and_score(inputs: list[Row]) -> Any:
        hook(inputs)
        return inner(inputs)

    trainer._generate_and_score_completions = generate_and_score


def after_scoring(trainer: Any, hook: Callable[[Any], None]) -> None:
    """The hook is given the rewards of all processes, with a column for each reward function."""
    inner = trainer._calculate_rewards

    def calculate(*arguments: Any) -> Any:
        hook(rewards := inner(*arguments))
        return rewards

    trainer._calculate_rewards = calculate


def after_resuming(trainer: Any, hook: Callable[[str], None]) -> None:
    """The hook is given the checkpoint's folder."""
    inner = trainer._load_optimizer_and_scheduler

    def load(checkpoint: str | None) -> None:
        inner(checkpoint)
        if checkpoint is not None:
            hook(checkpoint)

    trainer._load_optimizer_and_scheduler = load

"""The errors and warnings of math_gym. A policy's mistakes never raise: they become verdicts or tool output."""


class MathGymError(Exception):
    """The base of every error that this package raises on purpose."""


class JudgeWarning(UserWarning):
    """The judge failed the trial request that checks its endpoint and its model."""


class DataError(MathGymError, OSError):
    """A benchmark's data is missing or unreadable."""


class SandboxError(MathGymError, RuntimeError):
    """The sandbox that was asked for can't be set up on this machine. The message says how to fix that."""


class MissingExtraError(MathGymError, ImportError):
    """An adapter needs a trainer that is not installed. The message gives the command that installs it."""


class InfrastructureError(MathGymError, RuntimeError):
    """A sandbox or a judge still failed after retries, so the episode ends `ungraded`.

    Nothing that a policy writes may raise this, or a policy could use it to escape a reward of 0.
    """


class WorkspaceLost(InfrastructureError):
    """The actor, node or fork server that held an episode's files and variables is gone."""

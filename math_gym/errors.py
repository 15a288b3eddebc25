"""Our own failures. A policy's mistakes are never exceptions: they are verdicts and tool output."""


class MathGymError(Exception):
    """The base of every error that this package raises on purpose."""


class JudgeWarning(UserWarning):
    """The judge failed its trial request."""


class DataError(MathGymError, OSError):
    """A benchmark's data is missing or unreadable."""


class SandboxError(MathGymError, RuntimeError):
    """No sandbox can be set up as asked. Retrying won't help, so it reaches the caller, and names the remedy."""


class MissingExtraError(MathGymError, ImportError):
    """An adapter's trainer is not installed."""


class InfrastructureError(MathGymError, RuntimeError):
    """Our side failed after retries. The episode ends `ungraded`, so nothing that a policy writes may raise this."""


class WorkspaceLost(InfrastructureError):
    """The actor, node or fork server that held an episode's files and variables is gone."""

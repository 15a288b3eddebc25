"""The statement and the certificate have the same form as in version 1."""

from generated.checks.sum_of_squares import confirms

__all__ = ["confirms"]

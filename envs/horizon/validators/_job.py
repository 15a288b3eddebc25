"""The entry point in the sandbox."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from ._frame import Interval, Invalid, Uncertified, find

_MAX_INTEGER_DIGITS = 20_000


def validate(request: Mapping[str, Any]) -> dict[str, Any]:
    validator = find(request["field"], request["problem"])
    try:
        metric = validator(_parse(request["json"]), **request["parameters"])
    except Invalid as error:
        return {"invalid": str(error)}
    report: dict[str, Any] = {"certified": True}
    if isinstance(metric, Uncertified):
        report, metric = {"certified": False, "why": metric.why}, metric.metric
    if metric is not None:
        report["metric"] = (metric if isinstance(metric, Interval) else Interval(metric, metric)).encode()
    return report


def _parse(text: str) -> object:
    sys.set_int_max_str_digits(_MAX_INTEGER_DIGITS)  # reading an integer takes quadratic time
    try:
        return json.loads(text)
    except (json.JSONDecodeError, RecursionError):
        raise Invalid("it can't be read as JSON") from None
    except ValueError:
        raise Invalid(f"an integer is over the limit of {_MAX_INTEGER_DIGITS} digits") from None
    finally:
        sys.set_int_max_str_digits(0)

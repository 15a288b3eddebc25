"""Scoring a construction: one sandbox builds the object, and another checks it."""

import logging
import re
from dataclasses import replace

from math_gym.episode.resources import Resources
from math_gym.limits import MAX_RESULT_BYTES
from math_gym.sandbox import Limits, Outcome
from math_gym.task import Task, Verdict

from ._jobs import clip, run_submission, sources, unreadable
from ._records import Record
from .validators import Interval, Validator, catalogue

_log = logging.getLogger(__name__)

# These don't follow `timeout` and `memory_mb`: whether an object is valid must not depend on a setting.
VALIDATOR_LIMITS = Limits(timeout=600.0, memory_mb=2048)
# FLINT and GMP abort the process, where Python would raise.
_OUT_OF_MEMORY = re.compile("(?:Unable to|Cannot) (?:re)?allocate", re.IGNORECASE)


def validator_of(task: Task) -> Validator:
    return catalogue()[task.metadata.get("validator") or task.metadata.get("family", task.id)]


def grade_construction(task: Task, code: str, resources: Resources) -> Verdict:
    validator = validator_of(task)
    reply = run_submission(resources, "submission:build_object", {"code": code, "max_bytes": MAX_RESULT_BYTES})
    if isinstance(reply, Verdict):
        return reply
    # The object stays text here, so that nothing hostile is parsed outside a sandbox.
    text = reply.get("json")
    if not (isinstance(text, str) and text.isascii()):
        return unreadable()
    request = {
        "field": validator.field,
        "problem": validator.problem,
        "parameters": task.metadata.get("parameters", {}),
        "json": text,
    }
    result = resources.run(sources("validators"), "validators._job:validate", request, VALIDATOR_LIMITS)
    if result.outcome is Outcome.LIMIT:
        return Verdict.invalid(f"The object is too large to check. {clip(result.message)}")
    if result.outcome is Outcome.CRASHED and _OUT_OF_MEMORY.search(result.output):
        return Verdict.invalid(f"The object is too large to check in {VALIDATOR_LIMITS.memory_mb:,} MB of memory.")
    if result.outcome is not Outcome.OK:
        # A fault of ours, but `ungraded` would let a policy that can trigger it hide its failures.
        _log.error("The validator of %s failed: %s\n%s", task.id, result.message, result.output)
        return Verdict.undecided(f"The validator failed, through no fault of the object. {clip(result.message)}")
    report = result.value
    if "invalid" in report:
        return Verdict.invalid(f"The object is not valid: {clip(report['invalid'])}.")
    if (record := task.metadata["record"]) is None:
        verdict = Verdict.correct("The object is valid.")
    else:
        verdict = Record(**record).judge(Interval.decode(report["metric"]))
    if report["certified"]:
        return verdict
    return replace(verdict, reason=f"{verdict.reason} The check was not a proof (certified: false): {report['why']}.")

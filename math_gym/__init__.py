"""Math benchmarks as Gymnasium environments. Importing this package registers their ids."""

from importlib import import_module
from typing import TYPE_CHECKING

from math_gym._checkout import mount_checkout_folders
from math_gym._moved import keep_old_names
from math_gym.episode.registry import register
from math_gym.errors import DataError, MathGymError, SandboxError
from math_gym.task import Status, Task, Verdict

if TYPE_CHECKING:
    from math_gym.actions import tool_call
    from math_gym.episode.benchmark import Benchmark
    from math_gym.episode.generated import Family, Solution
    from math_gym.episode.resources import Resources
    from math_gym.episode.sampler import Sampler
    from math_gym.episode.settings import Settings
    from math_gym.grading import Judge, grade
    from math_gym.proofs import check_proof
    from math_gym.run import Episode, Model, Score, evaluate, read_scores, rollout
    from math_gym.sandbox import RayPool

__version__ = "0.1.0"

__all__ = [
    "Benchmark",
    "DataError",
    "Episode",
    "Family",
    "Judge",
    "MathGymError",
    "Model",
    "RayPool",
    "Resources",
    "Sampler",
    "SandboxError",
    "Score",
    "Settings",
    "Solution",
    "Status",
    "Task",
    "Verdict",
    "check_proof",
    "evaluate",
    "grade",
    "read_scores",
    "register",
    "rollout",
    "tool_call",
]

_LOADED_ON_USE = {
    "Benchmark": "math_gym.episode.benchmark",
    "Family": "math_gym.episode.generated",
    "Solution": "math_gym.episode.generated",
    "Resources": "math_gym.episode.resources",
    "Sampler": "math_gym.episode.sampler",
    "Settings": "math_gym.episode.settings",
    "Judge": "math_gym.grading",
    "RayPool": "math_gym.sandbox",
    "grade": "math_gym.grading",
    "check_proof": "math_gym.proofs",
    "Episode": "math_gym.run",
    "Model": "math_gym.run",
    "Score": "math_gym.run",
    "evaluate": "math_gym.run",
    "read_scores": "math_gym.run",
    "rollout": "math_gym.run",
    "tool_call": "math_gym.actions",
}

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name == "wrappers":
            return import_module("math_gym.wrappers")
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module 'math_gym' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_LOADED_ON_USE[name]), name)
        return value


mount_checkout_folders()
keep_old_names()

register("AIME2024", "math_gym.envs.aime:AIME2024")
register("AIME2025", "math_gym.envs.aime:AIME2025")
register("AIME2026", "math_gym.envs.aime:AIME2026")
register("IneqMath", "math_gym.envs.ineqmath:IneqMath")
register("IneqProof", "math_gym.envs.ineqproof:IneqProof")
register("PrincipiaBench", "math_gym.envs.principia:PrincipiaBench")
register("HorizonMath", "math_gym.envs.horizon:HorizonMath")
register("MATH500", "math_gym.envs.standard:MATH500")
register("AMC23", "math_gym.envs.standard:AMC23")
register("Minerva", "math_gym.envs.standard:Minerva")
register("OlympiadBench", "math_gym.envs.standard:OlympiadBench")
register("GSM8K", "math_gym.envs.standard:GSM8K")
register("HMMT2025", "math_gym.envs.standard:HMMT2025")
register("BRUMO2025", "math_gym.envs.standard:BRUMO2025")
register("IMOAnswerBench", "math_gym.envs.standard:IMOAnswerBench")
register("Custom", "math_gym.envs.custom:Custom")
register("Mix", "math_gym.episode.mix:Mix")

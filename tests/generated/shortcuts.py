"""The modules of benchmarks/shortcuts/, which is a folder of scripts and not a package."""

from importlib import import_module
from pathlib import Path

import pytest

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2] / "benchmarks" / "shortcuts")
    policies, trial, run = map(import_module, ("policies", "trial", "run"))
    tells, classifiers = map(import_module, ("policies.tells", "policies._tree"))

POLICIES = {policy.name: policy for policy in policies.all_policies()}

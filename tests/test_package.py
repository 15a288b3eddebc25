"""The package as it is imported and installed."""

import os
import shutil
import site
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import import_order
import pytest

from support import ROOT


def python(script, executable=sys.executable, **options):
    return subprocess.run([executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def test_import_is_light():
    loaded = python("import math_gym, sys; print(*sys.modules)").split()
    assert not {"ray", "sympy", "scipy", "pyarrow", "torch", "mpmath", "math_gym.envs"} & set(loaded)


def test_every_public_name_exists():
    import math_gym

    assert all(getattr(math_gym, name) for name in math_gym.__all__)
    assert not hasattr(math_gym, "nothing")


def test_the_import_order_check_finds_a_breach(tmp_path):
    (tmp_path / "envs").mkdir()
    (tmp_path / "math_gym").mkdir()
    (tmp_path / "envs" / "x.py").write_text("from .. import wrappers\nfrom math_gym.episode.env import MathEnv")
    (tmp_path / "math_gym" / "task.py").write_text("def f():\n    import math_gym.episode.env")
    assert list(import_order.breaches(tmp_path)) == [
        "math_gym/task.py:2: task may not import episode",
        "envs/x.py:1: envs may not import wrappers",
    ]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path.parent for top in ("math_gym", "envs", "wrappers") for path in (ROOT / top).rglob("__init__.py")]
    names = [".".join(folder.relative_to(ROOT).parts) for folder in folders]
    assert sorted(listed) == sorted(name if name.startswith("math_gym") else f"math_gym.{name}" for name in names)


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in (ROOT / "README.md").read_text().splitlines() if ".venv/bin/pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_a_wheel_works_outside_the_checkout_and_in_its_root(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "tests", "__pycache__"))
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True)
    venv.create(tmp_path / "venv")
    installed = tmp_path / "venv" / "bin" / "python"
    packages = Path(python("import site; print(site.getsitepackages()[0])", installed).strip())
    # Our dependencies, without the editable install, whose own .pth file is not run this way.
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "--python", installed, "install", "--no-deps", "--no-index", "-I", wheel], check=True)
    assert not (packages / "envs").exists() and not (packages / "wrappers").exists()

    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [installed.with_name("math-gym"), "run", "--limit", "2"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    assert "10 of 10" in done.stdout
    where = "import math_gym.wrappers as w, math_gym.envs.aime; print(w.__file__)"
    for folder, expected in ((tmp_path, packages / "math_gym"), (source, source)):
        found = python(where, installed, cwd=folder, env=environment).strip()
        assert Path(found) == expected / "wrappers" / "__init__.py"


@pytest.mark.parametrize("name", ["aime2025", "AIME2025", "math_gym/AIME2025-v0"])
def test_names_in_any_case(name):
    from math_gym.episode.registry import env_id

    assert env_id(name) == "math_gym/AIME2025-v0"

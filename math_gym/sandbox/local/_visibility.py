"""What a sandbox may see of this machine: the system, the interpreter and the math libraries, and nothing of ours."""

import functools
import importlib.util
import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
# Never a whole prefix: it may be the checkout or a home, and may hold caches and clones.
_PREFIX_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
# module: distribution. The last two are optional back ends of sympy and mpmath.
_LIBRARIES = {name: name for name in ("numpy", "scipy", "sympy", "mpmath", "networkx", "gmpy2")} | {
    "flint": "python_flint"
}
_DATA_VARIABLES = (
    *("MATH_GYM_DATA", "MATH_GYM_CACHE", "XDG_CACHE_HOME", "RAY_TMPDIR"),
    *("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_DATASETS_CACHE", "HF_XET_CACHE"),
)


def readable_paths() -> list[str]:
    paths = [*_SYSTEM, sys.executable]
    paths += [os.path.join(prefix, part) for prefix in _prefixes() for part in _PREFIX_PARTS]
    for name, package in _library_packages().items():
        paths.append(str(package))
        # Only the library's own files: a folder on PYTHONPATH may hold anything else.
        for folder in {package.parent, package.resolve().parent}:
            for pattern in (f"{_LIBRARIES[name]}.libs", f"{_LIBRARIES[name]}-*.dist-info"):
                paths += map(str, folder.glob(pattern))
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def hidden_paths() -> list[str]:
    """Folders to cover if they lie within a readable one."""
    paths = [str(PACKAGE), "/usr/src", "/usr/local/src", "~", "~/.cache/math_gym", "~/.cache/huggingface"]
    if (PACKAGE.parent / "pyproject.toml").exists():
        paths.append(str(PACKAGE.parent))
    paths += filter(None, map(os.environ.get, _DATA_VARIABLES))
    return [os.path.abspath(os.path.expanduser(path)) for path in paths]


def resolve(paths: Iterable[str]) -> tuple[frozenset[str], dict[str, str]]:
    """The real paths of those that exist, and each symlink on the way, so that both names work in a sandbox."""
    found, links = set(), {}
    for path in filter(os.path.exists, paths):
        real, parts = "/", path.split("/")
        while parts:
            step = os.path.normpath(os.path.join(real, parts.pop(0)))
            if os.path.islink(step):
                links[step] = target = os.readlink(step)
                parts[:0] = target.split("/")
                real = "/" if target.startswith("/") else real
            else:
                real = step
        found.add(real)
    return frozenset(found), links


def view(shown: frozenset[str], hidden: Iterable[str]) -> dict[str, bool]:
    """For `Settings.view`. Hidden folders are looked up each time, since a cache may be made at any moment."""
    return _borders(shown, frozenset(os.path.realpath(path) for path in hidden if os.path.isdir(path)))


@functools.lru_cache(maxsize=8)
def _borders(shown: frozenset[str], hidden: frozenset[str]) -> dict[str, bool]:
    """The paths that differ from the folder around them. A venv may lie in a hidden folder in a readable one."""
    borders: dict[str, bool] = {}
    for path in sorted(shown | hidden):
        around = [is_shown for outer, is_shown in borders.items() if path.startswith(outer + "/")]
        if (path in shown) != (around[-1] if around else False):
            borders[path] = path in shown
    return borders


def server_environment() -> dict[str, str]:
    """Built from nothing, so that no token or setting of the user's gets in."""
    environment = {
        "PATH": os.pathsep.join((os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin")),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONNOUSERSITE": "1",
        "MALLOC_ARENA_MAX": "1",  # each further arena would take 64 MB of the limit on address space
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    folders = {str(package.parent) for package in _library_packages().values()} - set(site.getsitepackages())
    order = {os.path.abspath(entry): index for index, entry in reversed(list(enumerate(sys.path)))}
    # Some interpreters find their own libpython only through this variable.
    loader_path = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    search_paths = {
        "PYTHONPATH": sorted(folders, key=lambda folder: order.get(folder, len(order))),
        "LD_LIBRARY_PATH": [entry for entry in loader_path if os.path.dirname(entry.rstrip("/")) in _prefixes()],
    }
    return environment | {name: os.pathsep.join(entries) for name, entries in search_paths.items() if entries}


def _prefixes() -> list[str]:
    return [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix]


def _library_packages() -> dict[str, Path]:
    specs = {name: importlib.util.find_spec(name) for name in _LIBRARIES}
    return {name: Path(os.path.abspath(spec.origin)).parent for name, spec in specs.items() if spec and spec.origin}

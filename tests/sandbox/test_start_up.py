"""What makes a sandbox cheap to start must not change what it shows or what it computes."""

import subprocess
import sys
from pathlib import PurePosixPath

from hypothesis import given
from hypothesis import strategies as st

from math_gym.sandbox import Outcome
from math_gym.sandbox.local._visibility import _borders, resolve, view

PATHS = st.lists(st.sampled_from(["a", "a-b", "ab", "b"]), min_size=1, max_size=4).map(lambda p: "/" + "/".join(p))
LOADED = "return [name for name in ('mpmath', 'sym' + 'py', 'num' + 'py') if name in sys.modules]"


def is_shown(path, verdicts):
    folders = map(str, (path, *PurePosixPath(path).parents))
    return next((verdicts[folder] for folder in folders if folder in verdicts), False)


@given(st.frozensets(PATHS, max_size=8), st.frozensets(PATHS, max_size=8))
def test_the_nearest_listed_folder_decides_what_is_shown(shown, hidden):
    borders = _borders(shown, hidden)
    for path in shown | hidden:
        assert is_shown(path, borders) == (path in shown)
    for index, path in enumerate(borders):
        assert borders[path] != is_shown(path, dict(list(borders.items())[:index]))


def test_a_hidden_folder_is_covered_once_it_exists_whatever_its_name(tmp_path):
    (real := tmp_path.resolve() / "real").mkdir()
    (link := real.parent / "link").symlink_to("real")
    shown, links = resolve([str(link), str(link / "missing")])
    assert links == {str(link): "real"}
    assert view(shown, [str(link / "cache")]) == {str(real): True}
    (real / "cache").mkdir()
    assert view(shown, [str(link / "cache")]) == {str(real): True, str(real / "cache"): False}


def test_a_job_has_the_libraries_loaded_that_it_names_and_can_import_the_rest(run):
    assert run(LOADED).value == ["mpmath"]
    assert run(LOADED, "sympy").value == ["mpmath", "sympy"]
    assert run(LOADED, "sympy.lambdify").value == run(LOADED, "scipy").value == ["mpmath", "sympy", "numpy"]
    assert run("return int(__import__('num' + 'py').eye(3).sum())").value == 3


def test_mpmath_gives_the_digits_of_a_new_interpreter(run):
    values = "[mp.nstr(mp.gamma(mp.mpf(n) / 4), mp.dps) for mp.dps in (15, 60, 110, 200) for n in (1, 3, 9)]"
    program = f"from mpmath import mp; print({values})"
    expected = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert run(program).output == run(program, "numpy").output == expected


def test_ctrl_c_as_a_larger_server_starts_does_not_hold_up_the_exit(tmp_path):
    """The exit waits for the thread that makes spares, so that thread must not be the one to start the server."""
    slow_boot = tmp_path / "boot.py"
    slow_boot.write_text(
        "import os, select, signal, sys\n"
        "os.kill(os.getppid(), signal.SIGINT)\n"
        "select.select([int(sys.argv[1])], [], [], 100)"  # until the host is gone
    )
    program = """
import signal, sys
from math_gym.sandbox import Limits, open_executor
from math_gym.sandbox.local import _server
signal.signal(signal.SIGINT, signal.default_int_handler)
executor = open_executor("local", "none")
executor.isolation()
_server._BOOT = sys.argv[1]
try:
    executor.open_workspace(Limits())
except KeyboardInterrupt:
    print("interrupted")
"""
    done = subprocess.run([sys.executable, "-c", program, slow_boot], capture_output=True, text=True, timeout=50)
    assert (done.stdout, done.stderr) == ("interrupted\n", "")


def test_code_gains_no_memory_by_making_its_supervisor_grow(run, monkeypatch):
    """Under Landlock, the supervisor holds these long paths as it measures the disk."""
    monkeypatch.setattr("tempfile.tempdir", "/dev/shm")
    body = """
        os.makedirs(deep := '/'.join(['a' * 250] * 14))
        os.chdir(deep)
        for number in range(15_000):
            os.mkdir(str(number))
        time.sleep(1.5)
        os.fork()
        held = b'x' * (55 << 20)
        time.sleep(5)
    """
    result = run(body, memory_mb=100)
    assert result.outcome is Outcome.LIMIT and "memory limit" in result.message

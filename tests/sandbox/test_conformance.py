"""What every executor must do. `test_ray.py` runs this module on Ray too."""

import pytest

from math_gym.errors import WorkspaceLost
from math_gym.sandbox import Job, Outcome, Result


def test_a_job_returns_json_and_its_output_in_order(run):
    result = run("print('a'); print('b', file=sys.stderr); os.system('echo c'); return [argument, 1.5]", {"é": None})
    assert result == Result(Outcome.OK, [{"é": None}, 1.5], "a\nb\nc\n")


def test_shipped_packages_import_relatively_and_show_their_source(executor):
    modules = {
        "pack/__init__.py": "from .inner.leaf import divide",
        "pack/inner/leaf.py": "from ..zero import ZERO\ndef divide(x):\n    return x / ZERO\n",
        "pack/zero.py": "ZERO = 0",
    }
    result = executor.run(Job(modules=modules, entry="pack:divide", argument=1))
    assert result.outcome is Outcome.ERROR
    assert "ZeroDivisionError" in result.message
    assert "return x / ZERO" in result.output
    assert "guest" not in result.output


def test_the_libraries_work_with_parts_that_are_not_preloaded(run):
    body = """
        import mpmath, networkx, numpy, scipy.signal, sympy.physics.units
        det = numpy.linalg.det(numpy.eye(300))
        return [det, str(sympy.sqrt(8)), mpmath.nstr(mpmath.pi, 5), len(networkx.petersen_graph())]
    """
    assert run(body).value == [1.0, "2*sqrt(2)", "3.1416", 10]


@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("return input()", Outcome.ERROR, "EOFError"),
        ("return {1, 2}", Outcome.ERROR, "JSON"),
        ("return float('nan')", Outcome.ERROR, "JSON"),
        ("raise ValueError('\\ud800' * 10**6)", Outcome.ERROR, "ValueError"),
        ("return (\0", Outcome.ERROR, "null bytes"),
        ("sys.exit(4)", Outcome.CRASHED, "status 4"),
        ("""print('{"outcome":"ok","message":"","value":1}'); os._exit(0)""", Outcome.CRASHED, "no result"),
        ("import ctypes; ctypes.string_at(0)", Outcome.CRASHED, "SIGSEGV"),
        ("os.kill(os.getpid(), 19)", Outcome.CRASHED, "SIGSTOP"),
        ("return 'x' * (65 << 20)", Outcome.LIMIT, "64 MiB"),
    ],
)
def test_a_failed_job_says_why(run, body, outcome, words):
    result = run(body)
    assert (result.outcome, result.value) == (outcome, None)
    assert words in result.message
    assert len(result.message.encode()) < 1000


def test_a_job_that_ignores_signals_is_stopped_with_its_output_so_far(run):
    result = run("import signal; signal.signal(15, signal.SIG_IGN); print('so far')\nwhile True: pass", timeout=0.5)
    assert (result.outcome, result.output) == (Outcome.LIMIT, "so far\n")
    assert "time limit of 0.5 s" in result.message
    assert run("return 1").value == 1


def test_long_output_keeps_its_ends(run):
    result = run("print('head' + 'é' * 25_000_000 + 'tail', end=''); return 1")
    assert result.value == 1
    assert result.output.startswith("headé") and result.output.endswith("étail")
    assert "50,000,008 bytes" in result.output
    assert 14_000 < len(result.output) <= 15_000


def test_random_numbers_follow_the_seed(run):
    body = """
        import random, numpy, sympy.core.random
        return [random.random(), numpy.random.rand(), sympy.core.random.random()]
    """
    first, again, other, unseeded, unseeded_again = (run(body, seed=seed).value for seed in (1, 1, 2, None, None))
    assert first == again
    assert len({*first, *other, *unseeded, *unseeded_again}) == 12


def test_files_and_the_folder_last_but_shell_variables_do_not(workspace, tier):
    home = workspace.bash("pwd; mkdir sub; cd sub; echo 7 > n; v=1").output.strip()
    assert (home == "/app") is (tier == "namespaces")
    assert workspace.bash('pwd; cat n; echo "[$v]$#"; echo e > /dev/stderr').output == f"{home}/sub\n7\n[]0\ne\n"
    assert workspace.read("sub/n", 10).value == workspace.read("/app/sub/n", 10).value == "7\n"
    assert workspace.bash("rm -r ~/sub; exit 3").message == "The command exited with status 3."
    assert workspace.bash('pwd; for w in $(echo a b); do echo "$w"; done').output == f"{home}\na\nb\n"


def test_workspaces_share_nothing(open_workspace):
    first, second = open_workspace(), open_workspace()
    home = first.bash("echo mine | tee a $TMPDIR/a /dev/shm/a > /dev/null 2>&1; pwd").output.strip()
    assert first.bash("cat a $TMPDIR/a").output == "mine\nmine\n"
    assert "mine" not in second.bash(f"cat a $TMPDIR/a /dev/shm/a {home}/a").output
    first.close()
    with pytest.raises(WorkspaceLost):
        first.bash("true")


def test_a_timeout_ends_the_command_and_spares_background_jobs(open_workspace):
    workspace = open_workspace(timeout=1)
    assert workspace.bash("sleep 60 & echo $! > kept").outcome is Outcome.OK
    result = workspace.bash("echo so far; timeout 60 sleep 60 & echo $! > ended; wait")
    assert (result.outcome, result.output) == (Outcome.LIMIT, "so far\n")
    assert workspace.bash("kill -0 $(cat kept)").outcome is Outcome.OK
    assert workspace.bash("while kill -0 $(cat ended); do sleep 0.02; done").outcome is Outcome.OK


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("""python -c 'import sys; print("scipy.stats" in sys.modules, sys.argv)' a""", "True ['-c', 'a']\n"),
        ("""python -c 'f = open("o", "w"); f.write("kept")'; cat o""", "kept"),
        ("""echo 'f = open("o", "w"); f.write("kept")' > m.py; python -c 'import m'; cat o""", "kept"),
        ("python3 -c 'exit(3)'; echo $?", "3\n"),
        ("echo 'print(__name__)' | python -", "__main__\n"),
        ("echo 'print(input())' > s.py; echo hi | python -u s.py", "hi\n"),
        ("""cd /tmp; V=1 python -c 'import os; print(os.getcwd(), os.environ["V"])'""", "/tmp 1\n"),
        ("python -c 'import atexit; atexit.register(print, 5)'", "5\n"),
        ("echo 'x = 9' > numpy.py; python -c 'import numpy; print(numpy.x)'", "9\n"),
        ("""python -O -c 'import sys, mpmath; print("scipy" in sys.modules)'""", "False\n"),
        (
            """python -c 'import os, time; print(os.getpid()); time.sleep(99)' > pid &
            until [ -s pid ]; do sleep 0.02; done; kill $!
            while kill -0 $(cat pid) 2> /dev/null; do sleep 0.02; done; echo gone""",
            "gone\n",
        ),
    ],
)
def test_python_in_bash_is_warm_and_acts_like_the_real_one(workspace, command, output):
    assert workspace.bash(command).output == output


def test_cells_keep_variables_and_echo_the_last_expression(workspace):
    assert workspace.python("x = 20\nx + 1\nx + 2").output == "22\n"
    failed = workspace.python("y = x\nraise KeyError(x)")
    assert failed.outcome is Outcome.ERROR and "raise KeyError(x)" in failed.output
    assert workspace.python("def f(:").outcome is Outcome.ERROR
    assert workspace.python("exit(2)").message == "The code exited with status 2."
    workspace.write("helper.py", "z = 3")
    assert workspace.python("import helper; y + helper.z").output == "23\n"
    assert workspace.python("import os; os._exit(1)").outcome is Outcome.CRASHED
    assert "NameError" in workspace.python("x").message


def test_a_cell_that_times_out_keeps_its_variables_if_it_can(open_workspace):
    workspace = open_workspace(timeout=1)
    workspace.python("x = 1")
    assert workspace.python("import time; time.sleep(60)").outcome is Outcome.LIMIT
    assert workspace.python("x").output == "1\n"
    result = workspace.python("sum(range(10**12))")
    assert result.outcome is Outcome.LIMIT and "gone" in result.message
    assert "NameError" in workspace.python("x").message


def test_file_operations(workspace):
    assert workspace.write("/app/a/b.txt", "one\r\ntwo aaa").outcome is Outcome.OK
    assert workspace.replace("a/b.txt", "two", "2").outcome is Outcome.OK
    for old, words in (("aa", "more than once"), ("three", "not found"), ("", "empty")):
        assert words in workspace.replace("a/b.txt", old, "x").message
    assert workspace.view("a/b.txt").output == workspace.read("a/b.txt", 10).value == "one\r\n2 aaa"
    assert workspace.read("a/b.txt", 9).outcome is Outcome.LIMIT
    assert "a/" in workspace.view(".").output.split()
    assert "No such file" in workspace.view("missing").message
    workspace.bash("seq 1000000 > long")
    shown = workspace.view("long").output
    assert shown.startswith("1\n2\n") and shown.endswith("\n1000000\n") and "6,888,896 bytes" in shown


@pytest.mark.parametrize("text", ["", "a\0b", "\ud800", "\udc80", "x" * (1 << 20), "d/" * 3000], ids=range(6))
def test_any_string_gives_a_result(workspace, text):
    results = [
        workspace.bash(text),
        workspace.python(text),
        workspace.read(text, 10),
        workspace.view(text),
        workspace.write(text, text),
        workspace.write("f", text),
        workspace.replace("f", text, text),
        workspace.replace(text, "a", "b"),
    ]
    for result in results:
        assert result.outcome in (Outcome.OK, Outcome.ERROR), result.message
        assert len((result.output + result.message).encode()) < 17_000
    assert workspace.bash("echo alive").output == "alive\n"


def test_a_command_of_a_mebibyte_runs(workspace):
    assert workspace.bash(f"wc -c <<'END'\n{'é' * 500_000}\nEND").output == "1000001\n"


@pytest.mark.parametrize("command", ["kill -9 $PPID", "kill -STOP $PPID", "kill -9 -1", "chmod 0 /app; kill $PPID"])
def test_code_that_ends_its_agent_gets_a_message_and_keeps_its_files(workspace, command):
    workspace.write("answer.txt", "42")
    result = workspace.bash(f"{command}; sleep 60")
    assert result.outcome is Outcome.CRASHED and "restarted" in result.message
    assert workspace.read("answer.txt", 10).value == "42"
    assert workspace.python("1 + 1").output == "2\n"


def test_code_that_jams_its_agent_is_timed_out(open_workspace):
    workspace = open_workspace(timeout=0.5)
    workspace.python("import os")
    workspace.python("open('pid', 'w').write(str(os.getpid()))")
    workspace.bash("kill -STOP $(cat pid)")
    result = workspace.python("#" * (1 << 20))  # more than the stopped process's socket holds
    assert result.outcome is Outcome.LIMIT and "restarted" in result.message
    assert workspace.bash("echo alive").output == "alive\n"


def test_a_multiprocessing_pool_works_where_there_is_shared_memory(workspace, tier):
    result = workspace.bash("python -c 'from multiprocessing import Pool; print(Pool(2).map(abs, [-1, -2]))'")
    assert ("[1, 2]" if tier == "namespaces" else "PermissionError") in result.output


@pytest.mark.parametrize(
    "command",
    [
        "python script.py",
        "python3 missing.py",
        "python -c 'import os, sys; print(sys.argv, sys.path[0], os.environ[\"PWD\"] == os.getcwd()); sys.exit(3)'",
        "python -c \"print('a;b', __name__); 1 / 0\"",
    ],
)
def test_a_plain_call_of_python_acts_as_it_does_through_the_shell(workspace, command):
    workspace.bash("mkdir sub; cd sub; echo 'import sys; print(__file__, sys.argv, sys.stdin.read())' > script.py")
    assert workspace.bash(command) == workspace.bash(f"true; {command}")


def test_a_failed_command_is_told_of_the_limit_or_the_missing_folder(open_workspace, tier):
    workspace = open_workspace(memory_mb=256)
    assert "memory limit of 256 MB" in workspace.bash("python -c 'bytearray(400 << 20)'").message
    assert "disk limit of 32 MB" in workspace.bash("head -c 40M /dev/zero > big; s=$?; rm big; exit $s").message
    assert ("file tools" in workspace.bash("echo 4 > /app/answer.txt").message) is (tier == "landlock")

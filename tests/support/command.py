"""The `math-gym` command, in a process of its own."""

import subprocess
import sys


def math_gym(*arguments, status=0, **options):
    done = subprocess.run([sys.executable, "-m", "math_gym", *arguments], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done

"""The script that the host executes: `boot.py SOCKET_FD LIBRARIES`."""

import importlib
import importlib.util
import os
import sys


def main() -> None:
    spec = importlib.util.spec_from_file_location("_sandbox", os.path.join(os.path.dirname(__file__), "__init__.py"))
    assert spec is not None
    sys.modules["_sandbox"] = importlib.util.module_from_spec(spec)
    importlib.import_module("_sandbox.server").serve(int(sys.argv[1]), sys.argv[2])


if __name__ == "__main__":
    main()

"""A script that holds a one-machine Ray for as long as the socket on its standard input is open.

Ray's processes die with the thread that started them, and take their home folder from the environment. In a process of
its own, neither is the caller's concern, and a caller that is killed still gets its Ray shut down.
"""

import os
import shutil
import sys

from math_gym.sandbox.guest import linux, processes


def main(scratch: str) -> None:
    caller = os.dup(0)  # unlike 0, this is not passed on to Ray's processes
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
    try:
        import ray

        # If Ray found a TPU, it would ask a cloud metadata address about it.
        ray.init(address="local", resources={"TPU": 0}, include_dashboard=False, log_to_driver=False)
        os.write(caller, ray.get_runtime_context().gcs_address.encode())
        os.read(caller, 1)
        if sys.platform != "linux":  # elsewhere, its processes can't be listed
            ray.shutdown()
    finally:
        processes.kill_descendants()
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])

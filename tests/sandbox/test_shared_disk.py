"""Under Landlock, sandboxes share the disk of the temporary folder. Here it is a small one of the test's own."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from math_gym.errors import InfrastructureError
from math_gym.sandbox import Limits, Outcome
from math_gym.sandbox.guest.protocol import encode
from math_gym.sandbox.local._worker import Worker
from support.isolation import require_tier

INSIDE = "MATH_GYM_TEST_SMALL_DISK"
MOUNT = 'mount -t tmpfs -o size=32m,nr_inodes=4096 tmpfs "$0" && exec "$@"'


if INSIDE not in os.environ:

    def test_on_a_small_disk():
        require_tier("landlock")
        with tempfile.TemporaryDirectory() as folder:
            mounted = ["unshare", "-m", "sh", "-c", MOUNT, folder]
            if subprocess.run([*mounted, "true"], capture_output=True, check=False).returncode:
                pytest.skip("a disk can't be mounted here")
            command = [*mounted, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
            ran = subprocess.run(
                command, env={**os.environ, INSIDE: folder}, capture_output=True, text=True, check=False
            )
        assert ran.returncode == 0 and "7 passed" in ran.stdout, ran.stdout

else:

    @pytest.fixture
    def worker(monkeypatch):
        monkeypatch.setattr("tempfile.tempdir", os.environ[INSIDE])
        worker = Worker("landlock", preload=False)
        yield worker
        worker.stop()

    def episode(worker):
        key = worker.open_workspace(Limits(), None)
        return lambda operation, **arguments: worker.call(key, operation, encode({"operation": operation, **arguments}))

    def can_answer(call):
        call("write", path="answer.txt", text="42")
        return call("read", path="answer.txt", max_bytes=10).value == "42"

    @pytest.mark.parametrize(
        "fill",
        [
            "yes > log.txt",
            "for n in $(seq 40); do head -c 1M /dev/zero > $n; done",
            "seq 5000 | xargs touch",
        ],
        ids=["one file", "many files", "empty files"],
    )
    def test_a_neighbour_keeps_its_files_and_its_answer(worker, fill):
        hog, neighbour = episode(worker), episode(worker)
        neighbour("bash", command="head -c 2M /dev/zero > kept; sleep 1")
        hog("bash", command=fill)
        assert can_answer(neighbour) and can_answer(episode(worker)) and can_answer(hog)
        assert neighbour("bash", command="wc -c < kept").output == f"{2 << 20}\n"

    def test_one_runaway_file_never_fills_the_disk(worker):
        assert episode(worker)("bash", command="yes > log.txt; wc -c < log.txt").output.endswith(f"{8 << 20}\n")

    def test_many_episodes_together_cannot_keep_it_full(worker):
        hogs = [episode(worker) for _ in range(6)]
        for hog in hogs:
            hog("bash", command="head -c 7M /dev/zero > big")
        assert all(map(can_answer, hogs))

    def test_files_that_no_check_sees_do_not_make_an_episode_ungraded(worker):
        hog = episode(worker)
        code = """
import os, socket
left, right = socket.socketpair()
for _ in range(40):
    fd = os.open("hidden", os.O_WRONLY | os.O_CREAT)
    os.unlink("hidden")
    socket.send_fds(left, [b"x"], [fd])
    try: os.write(fd, bytes(1 << 20))
    finally: os.close(fd)
"""
        assert hog("python", code=code).outcome is not Outcome.OK
        assert can_answer(hog)

    def test_a_disk_that_others_keep_full_is_the_hosts_fault(worker, monkeypatch):
        monkeypatch.setattr("math_gym.sandbox.local._worker._ROOM_SECONDS", 0.2)
        call = episode(worker)
        ballast = Path(os.environ[INSIDE], "ballast")
        with pytest.raises(OSError, match="No space"):
            ballast.write_bytes(bytes(33 << 20))
        try:
            with pytest.raises(InfrastructureError, match="is full"):
                can_answer(call)
        finally:
            ballast.unlink()
        assert can_answer(call)

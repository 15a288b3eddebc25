"""The `python` on a workspace's PATH: `shim.py REAL_PYTHON ARGUMENT...`.

It asks the agent to run the command in a fork of the preloaded interpreter, and executes the real one if that can't be
done. Its speed is its start-up time, so it imports only built-in modules.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys


def _run_warm(arguments: list[str]) -> int | None:
    request, far_request = _socket.socketpair()
    status, far_status = _socket.socketpair()
    fds = b"".join(fd.to_bytes(4, sys.byteorder) for fd in (far_request.fileno(), far_status.fileno(), 0, 1, 2))
    agent = _socket.socket(fileno=int(posix.environ[b"WARM_PYTHON_FD"]))
    try:
        agent.sendmsg([b"p"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fds)])
    finally:
        agent.detach()
    far_request.close()
    far_status.close()
    mask = posix.umask(0)
    posix.umask(mask)
    request.sendall(marshal.dumps((arguments, posix.getcwd(), posix.environ, mask)))
    request.shutdown(_socket.SHUT_WR)
    return int(status.recv(16) or -_signal.SIGKILL) if request.recv(1) else None


def main() -> None:
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    try:
        code = _run_warm(sys.argv[2:])
    except (OSError, KeyError, ValueError):
        code = None
    if code is None:
        posix.execv(sys.argv[1], sys.argv[1:])
    if code < 0:
        posix.kill(posix.getpid(), -code)
    posix._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main()

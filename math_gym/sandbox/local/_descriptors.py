"""The host's sockets and pipes to servers and sandboxes.

Those end when the host's side closes, so a fork of the host must not keep it open.
"""

import contextlib
import io
import os
import resource
import socket
import weakref

from math_gym._forks import starting_process

_OPEN: weakref.WeakSet[socket.socket | io.FileIO] = weakref.WeakSet()
_WANTED = 16_384


def socket_pair() -> tuple[socket.socket, socket.socket]:
    with starting_process:
        pair = socket.socketpair()
        _OPEN.update(pair)
    for end in pair:
        end.setblocking(True)  # whatever `socket.setdefaulttimeout` says
    return pair


def pipe() -> tuple[io.FileIO, io.FileIO]:
    with starting_process:
        reader, writer = os.pipe()
        pair = io.FileIO(reader), io.FileIO(writer, "w")
        _OPEN.update(pair)
    os.set_blocking(reader, False)
    return pair


def hang_up(link: socket.socket) -> None:
    """Unlike `close`, this is safe while another thread reads."""
    with contextlib.suppress(OSError):
        link.shutdown(socket.SHUT_WR)


def raise_limit() -> None:
    """A workspace takes three descriptors, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _WANTED:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (_WANTED if hard < 0 else min(_WANTED, hard), hard))


def _close_in_child() -> None:
    for end in list(_OPEN):
        with contextlib.suppress(OSError):
            end.close()


os.register_at_fork(after_in_child=_close_in_child)

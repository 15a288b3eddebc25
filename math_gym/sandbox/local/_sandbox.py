"""The host's handle on one sandbox: it starts workers, sends them requests, and keeps the deadline."""

import contextlib
import io
import select
import socket
import time
from dataclasses import replace

from math_gym._threads import check_interrupt
from math_gym.limits import MAX_RESULT_BYTES, MIB
from math_gym.sandbox._types import Outcome, Result
from math_gym.sandbox.guest.processes import wait_readable
from math_gym.sandbox.guest.protocol import (
    REPORT_LOAD,
    START_WORKER,
    WAKE,
    Excerpt,
    Inbox,
    Message,
    Settings,
    describe_exit,
    encode,
    send,
)
from math_gym.sandbox.local import _descriptors
from math_gym.sandbox.local._clock import Clock
from math_gym.sandbox.local._replies import read_reply

_SET_UP_SECONDS = 120.0
_TEAR_DOWN_SECONDS = 10.0
_INTERRUPT_SECONDS = 1.0
_AWAKE_SECONDS = 0.5
_STOP = encode({"operation": "stop"})
_ENVELOPE_BYTES = 64
_FULL_PIPE_BYTES = 32 << 10  # the least that a full one holds
_FREE_OUTPUT_BYTES = 16 * MIB  # or code could hide any amount of sleep behind a flood


class SetUpFailed(OSError):
    """The system refused a step of building the sandbox. No model code has run in the worker."""


class Sandbox:
    """For one thread at a time, but for `hang_up`. Methods raise `OSError` if the supervisor is gone."""

    def __init__(self, control: socket.socket, settings: Settings) -> None:
        self._control = control
        self._events = Inbox(control)
        self._settings = settings
        self._worker: tuple[socket.socket, io.FileIO] | None = None
        self._has_seed = False
        self._ended: Message | None = None
        """The event, if the worker ended just after its last reply."""
        self._awake_until = time.monotonic() + _AWAKE_SECONDS
        self.seed: str | None = None
        """Told to each worker with its first request."""
        control.settimeout(_SET_UP_SECONDS)

    def build(self) -> None:
        with contextlib.suppress(ConnectionError):  # a refusal may be waiting to be read
            send(self._control, vars(self._settings))
        _receive(self._events)

    @property
    def has_worker(self) -> bool:
        return self._worker is not None

    def start_worker(self) -> None:
        """End every process in the sandbox, and start a worker. Files stay."""
        self._drop_worker()
        channel, far_channel = _descriptors.socket_pair()
        output, far_output = _descriptors.pipe()
        self._worker, self._has_seed = (channel, output), False
        try:
            with far_channel, far_output:
                socket.send_fds(self._control, [START_WORKER], [far_channel.fileno(), far_output.fileno()])
            while _receive(self._events)["event"] != "started":
                pass
            channel.settimeout(_SET_UP_SECONDS)
            _receive(Inbox(channel))
            channel.setblocking(False)
        except BaseException:
            self._drop_worker()
            raise

    def is_untouched(self) -> bool:
        """Whether its supervisor and its worker still wait as they were made."""
        return not self._has_event(0)

    def check_worker(self) -> Result | None:
        """How the worker ended, if it has since the last call."""
        while self._ended or self._has_event(0):
            if (event := self._ended or _receive(self._events))["event"] == "ended":
                self._drop_worker()
                return self._ending(event, "")
        return None

    def call(self, request: bytes, *, seconds: float, stops: int = 0, listen: bool = True) -> Result:
        """One request and its reply.

        Once it has been charged `seconds`, the worker is asked to stop `stops` times, a second apart, and is then given
        up. `listen` collects output.
        """
        assert self._worker is not None
        if not self._has_seed:
            request, self._has_seed = encode({"seed": self.seed}) + request, True
        usable, clock = False, Clock(samples_short_calls=self._settings.role == "workspace")
        try:
            self._wake()
            exchange = _Exchange(*self._worker, request, listen, self._settings.output_chars)
            result, usable = self._exchange(exchange, clock, seconds, stops)
            return replace(result, seconds=clock.seconds)
        finally:
            if not usable:
                self._drop_worker()

    def hang_up(self) -> None:
        _descriptors.hang_up(self._control)

    def close(self) -> None:
        """Returns when the sandbox's processes are gone."""
        self.hang_up()
        with contextlib.suppress(OSError):
            self._control.settimeout(_TEAR_DOWN_SECONDS)
            while self._control.recv(4096):
                pass
        self._control.close()
        self._drop_worker()

    def _wake(self) -> None:
        """An idle supervisor checks the limits less often."""
        if time.monotonic() > self._awake_until:
            self._control.sendall(WAKE)
            self._awake_until = time.monotonic() + _AWAKE_SECONDS

    def _exchange(self, exchange: "_Exchange", clock: Clock, limit: float, stops: int) -> tuple[Result, bool]:
        exchange.advance(0.0, self._control.fileno())  # the request goes first, or the worker would be found asleep
        moved = 0
        while True:
            if exchange.line is not None:
                return self._accept(exchange.line, exchange.output(), clock, limit)
            if not (wait := clock.until_due()):
                self._ask(clock)
                moved = exchange.moved
            check_interrupt()
            has_event = self._events.has_message
            has_event |= exchange.advance(0.0 if has_event else wait, self._control.fileno())
            if exchange.line is not None:
                continue
            if exchange.received > MAX_RESULT_BYTES + _ENVELOPE_BYTES:
                message = f"The result is over the limit of {MAX_RESULT_BYTES // MIB} MiB."
                return Result(Outcome.LIMIT, output=exchange.output(), message=message), False
            if has_event and not exchange.has_unread_reply():
                event = _receive(self._events)
                if event["event"] == "ended":
                    return self._ending(event, exchange.output()), False
                # Had the code been held up by a full pipe or socket, this much would have moved since we asked.
                clock.charge(event, limit, may_have_waited=exchange.moved - moved >= _FULL_PIPE_BYTES)
            if clock.seconds >= limit:
                if not stops:
                    return self._ending({"limit": "time"}, exchange.output()), False
                exchange.queue(_STOP)
                limit, stops = clock.seconds + _INTERRUPT_SECONDS, stops - 1

    def _accept(self, line: bytearray, output: str, clock: Clock, limit: float) -> tuple[Result, bool]:
        if clock.needs_last_report:
            with contextlib.suppress(OSError):  # the reply stands, and the next call meets the loss
                self._take_last_report(clock)
        if self._settings.role == "job" and clock.seconds >= limit:  # what a workspace's call did can't be taken back
            return self._ending({"limit": "time"}, output), False
        return read_reply(line, output, self._settings.output_chars)

    def _take_last_report(self, clock: Clock) -> None:
        if not clock.awaits_report:
            self._ask(clock)
        while clock.awaits_report and not clock.is_ignored:
            check_interrupt()
            if self._has_event(clock.until_due()):
                if (event := _receive(self._events))["event"] == "ended":
                    self._ended = event
                else:
                    clock.charge_last(event)

    def _ask(self, clock: Clock) -> None:
        self._control.sendall(REPORT_LOAD)
        clock.ask()

    def _has_event(self, seconds: float) -> bool:
        return self._events.has_message or bool(wait_readable([self._control.fileno()], seconds))

    def _ending(self, event: Message, output: str) -> Result:
        if "limit" in event:
            return Result(Outcome.LIMIT, output=output, message=self._settings.over(event["limit"]))
        who = "The code" if self._settings.role == "job" else "The process that runs the tools"
        return Result(Outcome.CRASHED, output=output, message=f"{who} {describe_exit(event['code'])}, with no result.")

    def _drop_worker(self) -> None:
        worker, self._worker, self._ended = self._worker, None, None
        for end in worker or ():
            end.close()


def _receive(inbox: Inbox) -> Message:
    try:
        event = inbox.receive()
    except EOFError:
        raise ConnectionError("the sandbox's supervisor is gone") from None
    if event["event"] == "failed":
        raise SetUpFailed(event["reason"])
    return event


class _Exchange:
    """The bytes of one call, moved without ever blocking on the worker."""

    def __init__(
        self, channel: socket.socket, pipe: io.FileIO, request: bytes, listen: bool, output_chars: int
    ) -> None:
        self.line: bytearray | None = None
        self._channel = channel
        self._pipe = pipe
        self._unsent = memoryview(request)
        self._reply = bytearray()
        self._excerpt = Excerpt(output_chars)
        self._channel_open = True
        self._listening = listen
        self._sent = self._printed = 0

    @property
    def received(self) -> int:
        return len(self._reply)

    @property
    def moved(self) -> int:
        return self._sent + self.received + min(self._printed, _FREE_OUTPUT_BYTES)

    def queue(self, message: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + message)

    def advance(self, seconds: float, other_fd: int) -> bool:
        """Wait until something can move, and move it. Returns whether `other_fd` is readable."""
        poller = select.poll()
        poller.register(other_fd, select.POLLIN)
        if self._channel_open:
            poller.register(self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0))
        if self._listening:
            poller.register(self._pipe, select.POLLIN)
        ready = dict(poller.poll(seconds * 1000))
        if self._pipe.fileno() in ready:
            self._read_output()
        if self._channel.fileno() in ready:
            self._use_channel()
        return other_fd in ready

    def has_unread_reply(self) -> bool:
        return self._channel_open and bool(wait_readable([self._channel.fileno()], 0))

    def output(self) -> str:
        self._read_output()  # once: it empties the pipe, and a background job may write for ever
        return self._excerpt.text()

    def _read_output(self) -> None:
        if self._listening and (chunk := self._pipe.read(MIB)) is not None:
            self._excerpt.add(chunk)
            self._printed += len(chunk)
            self._listening = bool(chunk)

    def _use_channel(self) -> None:
        if self._unsent:
            with contextlib.suppress(BlockingIOError):
                try:
                    count = self._channel.send(self._unsent)
                    self._unsent, self._sent = self._unsent[count:], self._sent + count
                except ConnectionError:
                    self._unsent = memoryview(b"")
        try:
            chunk = self._channel.recv(MIB)
        except BlockingIOError:
            return
        except ConnectionError:
            chunk = b""
        self._channel_open = bool(chunk)
        head, newline, _ = chunk.partition(b"\n")
        self._reply += head
        if newline and len(self._reply) <= MAX_RESULT_BYTES + _ENVELOPE_BYTES:
            self.line = self._reply

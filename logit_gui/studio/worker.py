"""A thread that works on the latest thing asked of it."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Generic, NamedTuple, TypeVar

Result = TypeVar("Result")


class _Stale(Exception):
    """Unwinds a job that nobody wants any more."""


class _Letter(NamedTuple):
    ticket: int
    key: object
    content: object
    last: bool


class Reporter(Generic[Result]):
    """A job's line to the GUI thread. Either call ends the job if it has gone stale."""

    def __init__(self, worker: "Worker[Result]", ticket: int, key: object) -> None:
        self._worker, self._ticket, self._key = worker, ticket, key

    def progress(self, share: float) -> None:
        if self._ticket != self._worker.ticket:
            raise _Stale
        self._worker.share = share

    def publish(self, partial: Result) -> None:
        self._worker.post(_Letter(self._ticket, self._key, partial, last=False))
        self.progress(self._worker.share)


class Worker(Generic[Result]):
    """Jobs take immutable input and return new objects, so nothing is locked.

    Every method but `post` is for the GUI thread. `wake` is called from the worker's thread.
    """

    def __init__(self, name: str, wake: Callable[[], None]) -> None:
        self.key: object = None
        self.ticket = 0
        self.busy = False
        self.share = 0.0
        self.result: Result | None = None
        self.result_key: object = None
        self._wake = wake
        self._forgotten = 0
        self._asked_at = self._done_at = 0.0
        self._jobs: SimpleQueue[tuple[int, object, Callable[[Reporter[Result]], Result]] | None]
        self._jobs = SimpleQueue()
        self._letters: SimpleQueue[_Letter] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=f"logit-{name}", daemon=True)

    def want(self, key: object, job: Callable[[Reporter[Result]], Result]) -> None:
        """Start a job, unless the last one had the same key. A job in hand goes stale."""
        if key == self.key:
            return
        self.cancel()
        self.key, self.busy, self.share, self._asked_at = key, True, 0.0, time.monotonic()
        self._jobs.put((self.ticket, key, job))
        if self._thread.ident is None:
            self._thread.start()

    def cancel(self) -> None:
        """Stop the job in hand. The same key will not start it again."""
        self.ticket += 1
        self.busy = False

    def release(self) -> None:
        """Stop an unfinished job, but start it afresh when it is next wanted."""
        if self.busy:
            self.cancel()
            self.key = None

    def forget(self) -> None:
        self.cancel()
        self.key = self.result = self.result_key = None
        self._forgotten = self.ticket

    def rested(self, least: float) -> bool:
        """Whether a job that is wanted over and over has left the cores alone for long enough."""
        pause = max(least, 4 * (self._done_at - self._asked_at))
        return not self.busy and time.monotonic() - self._done_at >= pause

    def collect(self, patience: float = 0.0) -> bool:
        """Take in what has arrived, and tell if anything did. A job's exception is raised here."""
        arrived = False
        while True:
            try:
                letter = self._letters.get(self.busy and patience > 0, patience or None)
            except Empty:
                return arrived
            if letter.last and letter.ticket == self.ticket:
                self.busy, self._done_at = False, time.monotonic()
            if isinstance(letter.content, BaseException):
                if letter.ticket == self.ticket:
                    raise letter.content
            elif letter.ticket >= self._forgotten:
                self.result, self.result_key = letter.content, letter.key  # type: ignore[assignment]
                arrived = True

    def wait(self) -> None:
        """Until there is something to collect."""
        while self.busy and self._letters.empty():
            time.sleep(0.0005)

    def post(self, letter: _Letter) -> None:
        self._letters.put(letter)
        self._wake()

    def close(self, patience: float) -> None:
        """A thread that is compiling cannot be interrupted, and is left to end by itself."""
        self.cancel()
        self._wake = lambda: None
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(patience)

    def _serve(self) -> None:
        while (order := self._jobs.get()) is not None:
            self._do(*order)
            del order  # It holds the job's input, which may be large.

    def _do(self, ticket: int, key: object, job: Callable[[Reporter[Result]], Result]) -> None:
        if ticket != self.ticket:
            return
        try:
            self.post(_Letter(ticket, key, job(Reporter(self, ticket, key)), last=True))
        except _Stale:
            pass
        except Exception as error:
            self.post(_Letter(ticket, key, error, last=True))

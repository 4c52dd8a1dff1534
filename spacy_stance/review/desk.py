"""Keeps one run open, and does its long work in the background, one job at a time."""

import threading
import time
from collections.abc import Callable
from typing import Any

from spacy_stance.api import Run
from spacy_stance.errors import ConflictError, InputError, ModelError

# The results are rewritten once people have paused for this long, or for as long as that takes.
QUIET_SECONDS = 1.0
_LOOK_EVERY_SECONDS = 0.25
_RETRY_SECONDS = 3.0
Job = Callable[[], str]


class Desk:
    """`review` is None until the run has been read."""

    def __init__(self, run: Run) -> None:
        self.run, self.title, self.manifest = run, run.title, run.manifest
        self.review: Any = None
        # Goes up whenever the run has been read anew, so that a page knows to ask again.
        self.version = 0
        self._busy: dict[str, Any] | None = {"doing": "Reading the run"}
        self._problem = self._outcome = self._failure = ""
        self._job: tuple[str, Job] | None = None
        self._read_at = self._written_at = -1
        self._quiet, self._last_use = QUIET_SECONDS, 0.0
        self._asking, self._closing = threading.Lock(), threading.Event()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def status(self) -> dict[str, Any]:
        """What is going on, for the page's status line."""
        job = self._job
        return {
            "ready": self.review is not None,
            "version": self.version,
            "busy": self._busy or (job and {"doing": job[0]}),
            "working": job is not None,
            "is_current": not self.is_behind(),
            "problem": self._problem,
            "outcome": self._outcome,
            "failure": self._failure,
        }

    def is_behind(self) -> bool:
        """Whether people have chosen something that the results and the report don't show yet."""
        stamps = self.run.stamps()
        if self._written_at < 0:
            return stamps["choices"] > stamps["report"]
        return stamps["choices"] > self._written_at

    def note_use(self) -> None:
        """Someone is at work, so the rewriting of a large run can wait."""
        self._last_use = time.monotonic()

    def start(self, doing: str, job: Job) -> None:
        """Run a job that returns what to tell the person."""
        with self._asking:
            if self._job:
                raise ConflictError(f"Still at work: {self._job[0].lower()}. Try again after that.")
            self._outcome = self._failure = ""
            self._job = doing, job

    def progress(self, done: int, total: int) -> None:
        """Called by the job in hand."""
        self._busy = {**(self._busy or {}), "done": done, "total": total}

    def close(self) -> None:
        """Finish the work in hand, and write what the results lack."""
        self._closing.set()
        self._worker.join()
        if self.is_behind():
            self._write()

    def _work(self) -> None:
        pause = 0.0
        while not self._closing.wait(pause):
            pause = _LOOK_EVERY_SECONDS
            try:
                self._step()
                self._problem = ""
            except (InputError, ModelError, OSError) as error:
                self._problem, pause = str(error), _RETRY_SECONDS
            finally:
                self._busy = None

    def _step(self) -> None:
        if self._job:
            self._busy = {"doing": self._job[0]}
            try:
                outcome = self._job[1]()
                self._read()
                self._outcome = outcome
            except (InputError, ModelError, OSError) as error:
                self._failure = str(error)
            finally:
                self._job = None
        elif self.run.stamps()["answers"] != self._read_at:
            self._read()
        elif self.is_behind() and time.monotonic() - self._last_use > self._quiet:
            self._write()

    def _read(self) -> None:
        stamp, manifest = self.run.stamps()["answers"], self.run.manifest
        self._busy, start = {"doing": "Reading the run"}, time.monotonic()
        self.review = self.run.open_for_review(self.progress)
        self.title, self.manifest, self._read_at = self.run.title, manifest, stamp
        self._quiet = max(QUIET_SECONDS, time.monotonic() - start)
        self.version += 1

    def _write(self) -> None:
        stamp = self.run.stamps()["choices"]
        self._busy = {"doing": "Updating the results and the report"}
        self.run.report()
        self._written_at = stamp

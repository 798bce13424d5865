"""Long work in the background, with its progress and its results so far on the page."""

import threading
import time
from collections.abc import Callable

import streamlit as st

from synsem.collector import collecting_rarely
from synsem.ui import url

POLL_S = 0.3
QUICK_S = 0.4  # work that ends this soon is simply waited for, and drawing a page takes less
FIRST_PREVIEW_S = 0.3
NOT_WORTH_S = 2  # work that is this near its end gives no more previews
UNWATCHED_S = 5  # then work pauses until a page asks for it again
ABANDONED_S = 900  # then its thread ends


class _Abandoned(Exception):
    pass


class Job[Result]:
    """`work(job)` calls `job.report` often, and returns the final result. `result` stands until then."""

    def __init__(self, work: Callable[[Job[Result]], Result], result: Result | None = None) -> None:
        self.result = result
        self.progress = 0.0
        self.finished = threading.Event()
        self._work: Callable[[Job[Result]], Result] | None = work
        self._error: Exception | None = None
        self._watched = self._drawn = self._started = self._next_preview = 0.0
        self._running = threading.Lock()

    def latest(self, doing: str) -> Result | None:
        """The result so far. While the work goes on, this shows a bar and reruns the page on any news."""
        if self._watch() and self.result is None:
            self.finished.wait(QUICK_S)
        was_finished, result = self.finished.is_set(), self.result
        if self._error:
            raise self._error.with_traceback(None)
        if not was_finished:
            if result is not None:
                self._drawn = time.monotonic()
            rerun_when(lambda: self._has_news(doing, result))
        return result

    def report(self, progress: float, so_far: Callable[[], Result] | None = None) -> None:
        """Also where the work gives way, since Python's threads share one core.

        `so_far` makes a result to show meanwhile. It is asked ever more rarely, as each redraws the page.
        """
        self.progress, taken = progress, time.monotonic() - self._started
        if so_far and taken > self._next_preview and taken / max(progress, 1e-9) - taken > NOT_WORTH_S:
            self.result, self._next_preview = so_far(), 4 * taken
        while (now := time.monotonic()) < self._drawn + QUICK_S or now > self._watched + UNWATCHED_S:
            if now > self._watched + ABANDONED_S:
                raise _Abandoned
            time.sleep(0.1)

    def _has_news(self, doing: str, shown: Result | None) -> bool:
        self._watch()
        st.progress(self.progress, f"{doing}: {self.progress:.0%}")
        return self.finished.is_set() or self.result is not shown

    def _watch(self) -> bool:
        """Keep the work going. Returns whether that took starting it."""
        self._watched = time.monotonic()
        is_starting = self._running.acquire(blocking=False)
        if is_starting:
            threading.Thread(target=self._run, name="synsem-job", daemon=True).start()
        return is_starting

    @collecting_rarely()
    def _run(self) -> None:
        assert self._work
        self._started, self._next_preview = time.monotonic(), FIRST_PREVIEW_S
        try:
            self.result = self._work(self)
        except _Abandoned:
            self._running.release()
            return
        except Exception as error:  # raised again in the page
            self._error = error
        self._work = None
        self.finished.set()


@st.fragment(run_every=POLL_S)
def rerun_when(has_news: Callable[[], bool]) -> None:
    """Rerun the page once there is news. `has_news` runs in a fragment, where it may draw."""
    if has_news() and not url.is_outdated():
        st.rerun()

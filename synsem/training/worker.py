"""The process behind a background run: python -m synsem.training.worker RUN_FOLDER"""

import os
import sys
import threading
import time
import traceback
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synsem import formats
from synsem.errors import InputError
from synsem.training.background import DEV, LOCK, LOG, OTHERS, PROGRESS, STOP, TRAIN, Progress, Run
from synsem.training.progress import Batches, Epoch, Event, Member, Together

REPORT_EVERY = 0.5  # seconds
POINTS_IN_AN_EPOCH = 20


class Reporter:
    """A training listener that keeps the run's progress file up to date."""

    def __init__(self, run: Run) -> None:
        self.run, self.reported = run, 0.0
        self.progress = replace(run.progress(), pid=os.getpid(), error=None, losses=[], seconds_left=None)
        self.progress.batches |= {"done": 0} if self.progress.batches else {}
        self.first_batch: tuple[float, float] | None = None  # when, and how many epochs into the run
        self.report()

    def __call__(self, event: Event) -> None:
        progress = self.progress
        if isinstance(event, Batches):
            self._note_batch(event)
            if event.done < event.total and time.monotonic() - self.reported < REPORT_EVERY:
                return
        elif isinstance(event, Epoch):
            progress.epochs = [e for e in progress.epochs if e["epoch"] < event.epoch] + [event._asdict()]
            progress.losses = []
        elif isinstance(event, Member):
            self.progress = Progress(progress.pid, member=event._asdict(), notes=progress.notes)
            self.first_batch = None
        elif isinstance(event, Together):
            progress.together = event._asdict()
        elif event not in progress.notes:
            progress.notes.append(event)
        self.report()

    def report(self) -> None:
        self.run.write(PROGRESS, self.progress)
        self.reported = time.monotonic()

    def _note_batch(self, event: Batches) -> None:
        progress, now, place = self.progress, time.monotonic(), event.epoch - 1 + event.done / event.total
        progress.batches = event._asdict()
        # A hybrid model trains two networks, and counts epochs from 1 for each.
        progress.epochs = [epoch for epoch in progress.epochs if epoch["epoch"] < event.epoch]
        if event.done / event.total >= (len(progress.losses) + 1) / POINTS_IN_AN_EPOCH:
            progress.losses.append((place, event.loss))
        if self.first_batch is None or place < self.first_batch[1]:
            self.first_batch, progress.seconds_left = (now, place), None
        since, start = self.first_batch
        if now - since > 3 and place > start:
            progress.seconds_left = (now - since) / (place - start) * (event.epochs - place)


def work(run: Run) -> None:
    reporter = Reporter(run)
    print(flush=True)  # whoever started this process waits for it
    threading.Thread(target=_exit_when_told, args=(run,), daemon=True).start()
    try:
        _train(run, reporter)
        reporter.progress.is_trained = True
        reporter.report()
        run.model.parent.mkdir(exist_ok=True)
        if run.model.exists():
            raise InputError(f"another model has taken the name {run.name!r}; move it, and try again")
        run.unfinished_model.rename(run.model)
    except Exception as error:
        traceback.print_exc()
        cause = f"{type(error).__name__}: {error} (more in {run.folder / LOG})"
        reporter.progress.error = str(error) if isinstance(error, InputError) else cause
        reporter.report()


def _train(run: Run, reporter: Reporter) -> None:
    from synsem.parser.parser import BUNDLED_MODEL, Parser
    from synsem.training.changes import find_changes
    from synsem.training.checkpoint import is_finished
    from synsem.training.run import train

    plan, out = run.plan(), run.unfinished_model
    # A stored plan that names no members is for one network, whatever the preset now has.
    defaults: dict[str, Any] = {"start_from": BUNDLED_MODEL} if plan.start else {"members": 1}
    options = defaults | plan.options
    sentences, dev = formats.read(run.folder / TRAIN), formats.read(run.folder / DEV)
    if not is_finished(out):
        train(sentences, dev, out, listener=reporter, resume=True, **options)
    if plan.start:
        others = formats.read(run.folder / OTHERS) if (run.folder / OTHERS).stat().st_size else []
        before, after = Parser.load(options["start_from"]), Parser.load(out)
        reporter.progress.changes = asdict(find_changes(before, after, [*dev, *others]))


def _exit_when_told(run: Run) -> None:
    """Every file is replaced whole, so a run can end at any moment."""
    while not (run.folder / STOP).exists() and run.folder.exists():
        time.sleep(0.2)
    os._exit(0)


def main(run: Run) -> None:
    try:
        # The wait is for a page that is only looking whether the lock is free.
        lock = FileLock(run.folder / LOCK).acquire(timeout=2)
    except Timeout:
        return
    with lock:
        if not run.progress().is_trained or run.unfinished_model.exists():
            work(run)


if __name__ == "__main__":
    main(Run(Path(sys.argv[1])))

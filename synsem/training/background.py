"""Training in a process of its own, which outlives whoever started it. Nothing here imports torch.

A run is a folder, runs/NAME, with its plan, a copy of its sentences, its progress and its unfinished model.
The worker holds a lock there for as long as it lives, so a kill is seen at once and no run has two workers.
Only a finished model is moved to models/NAME.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from synsem import formats
from synsem.errors import InputError
from synsem.sentence import Sentence

FORMAT_VERSION = 1
PLAN, PROGRESS, LOCK, STOP, LOG = "plan.json", "progress.json", "lock", "stop", "log.txt"
TRAIN, DEV, OTHERS = "train.conllu", "dev.conllu", "others.conllu"
NAME = re.compile(r"\w([\w.-]{0,58}\w)?")

Status = Literal["running", "stopping", "stopped", "interrupted", "failed", "finished"]

_changing = threading.RLock()  # the app's visitors are threads


@dataclass(frozen=True)
class Plan:
    source: str  # the names of the corpora, for display
    options: dict[str, Any] = field(default_factory=dict)  # those of `synsem.train`
    start: str | None = None  # the name of the model being fine-tuned
    sentences: int = 0
    dev_sentences: int = 0
    created: float = 0.0
    digest: str = ""  # of the options and the sentences


@dataclass
class Progress:
    """What the worker has reported."""

    pid: int = 0
    epochs: list[dict[str, Any]] = field(default_factory=list)  # each is an `Epoch`
    batches: dict[str, Any] = field(default_factory=dict)  # the last `Batches`
    member: dict[str, Any] = field(default_factory=dict)  # in an ensemble, the `Member` that those are of
    together: dict[str, Any] = field(default_factory=dict)  # and at its end, the scores `Together`
    losses: list[tuple[float, float]] = field(default_factory=list)  # in the epoch under way: (place, loss)
    seconds_left: float | None = None
    notes: list[str] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)  # the `Changes` that fine-tuning made
    error: str | None = None
    is_trained: bool = False


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Path:
        """Where the model is once it is finished."""
        return self.folder.parents[1] / "models" / self.name

    @property
    def unfinished_model(self) -> Path:
        return self.folder / "model"

    def plan(self) -> Plan:
        return self._read(PLAN, Plan)

    def progress(self) -> Progress:
        return self._read(PROGRESS, Progress) if (self.folder / PROGRESS).exists() else Progress()

    def write(self, file: str, record: Plan | Progress) -> None:
        with formats.open_output(self.folder / file) as output:
            output.write(json.dumps({"format_version": FORMAT_VERSION, **asdict(record)}).encode())

    def status(self) -> Status:
        is_alive, is_told_to_stop = self._has_worker(), (self.folder / STOP).exists()
        try:
            progress = self.progress()
        except InputError:
            return "failed"
        if progress.is_trained and not self.unfinished_model.exists():
            return "finished"
        if is_alive:
            return "stopping" if is_told_to_stop else "running"
        return "failed" if progress.error else "stopped" if is_told_to_stop else "interrupted"

    def resume(self) -> None:
        """Start a worker, which goes on from the last whole epoch. Does nothing if there is one."""
        with _changing:
            if self._has_worker() or self.status() == "finished":
                return
            (self.folder / STOP).unlink(missing_ok=True)
            with (self.folder / LOG).open("ab") as log:
                worker = subprocess.Popen(
                    [sys.executable, "-m", "synsem.training.worker", str(self.folder.resolve())],
                    cwd=Path(__file__).parents[2],  # so that it imports this copy of synsem
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,  # Ctrl-C on the server does not reach it
                    creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
                )
            assert worker.stdout
            with worker.stdout:
                worker.stdout.readline()  # it writes a line once it has the lock
            threading.Thread(target=worker.wait, daemon=True).start()

    def stop(self) -> None:
        (self.folder / STOP).touch()

    def delete(self) -> None:
        """Remove the run and the model that it made."""
        with _changing:
            if not self.folder.exists():
                return
            if self.status() == "finished":
                shutil.rmtree(self.model, ignore_errors=True)
            elif self._has_worker():
                raise InputError("stop the run before deleting it")
            shutil.rmtree(self.folder)

    def _has_worker(self) -> bool:
        with _changing:
            try:
                with FileLock(self.folder / LOCK, timeout=0):
                    return False
            except Timeout:
                return True

    def _read(self, file: str, kind: type) -> Any:
        try:
            stored = json.loads((self.folder / file).read_bytes())
            if stored.pop("format_version") <= FORMAT_VERSION:
                return kind(**stored)
            cause = "the run was made by a newer synsem; upgrade synsem"
        except OSError, ValueError, LookupError, TypeError, AttributeError:
            cause = "the run's record is damaged"
        raise InputError(cause, str(self.folder / file))


@dataclass(frozen=True)
class Runs:
    """The runs in a data folder."""

    folder: Path

    def all(self) -> dict[str, Run]:
        """By name, newest first."""
        plans = sorted(self.folder.glob(f"runs/[!.]*/{PLAN}"), key=lambda plan: -plan.stat().st_mtime_ns)
        return {plan.parent.name: Run(plan.parent) for plan in plans}

    def free_name(self, wanted: str) -> str:
        stem = re.sub(r"[^\w.-]+", "-", wanted)[:50].strip(".-") or "model"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not self._is_taken(name))

    def start(
        self,
        name: str,
        plan: Plan,
        train: Sequence[Sentence],
        dev: Sequence[Sentence],
        others: Sequence[Sentence] = (),
    ) -> Run:
        """Start a run, or return the one that is already doing the same.

        `others` need no annotation: a fine-tuned model is compared with its start on them.
        """
        if not NAME.fullmatch(name):
            raise InputError("a name is up to 60 letters and digits, with - _ or . between them")
        texts = {TRAIN: _as_text(train), DEV: _as_text(dev), OTHERS: _as_text(others)}
        digest = hashlib.sha256(repr((plan.options, texts[TRAIN], texts[DEV])).encode()).hexdigest()
        plan = replace(plan, sentences=len(train), dev_sentences=len(dev), created=time.time(), digest=digest)
        with _changing:
            for run in self.all().values():
                if run.status() == "running" and run.plan().digest == digest:
                    return run
            if self._is_taken(name):
                raise InputError(f"there is already a model or a run called {name!r}; choose another name")
            run = Run(self.folder / "runs" / name)
            try:
                run.folder.mkdir(parents=True)
                for file, text in texts.items():
                    (run.folder / file).write_bytes(text)
            except OSError as error:
                raise InputError(f"cannot start the run: {error.strerror}") from None
            run.write(PLAN, plan)  # last: this makes the folder a run
            run.resume()
        return run

    def _is_taken(self, name: str) -> bool:
        return any((self.folder / kind / name).exists() for kind in ("runs", "models"))


def _as_text(sentences: Sequence[Sentence]) -> bytes:
    """CoNLL-U has one column of each kind, so it gets the one that a parser reads."""
    plain = (replace(s, extra_columns={}).with_tags(*s.parser_columns()) for s in sentences)
    return "".join(formats.to_text(sentence, "conllu") for sentence in plain).encode(errors="replace")

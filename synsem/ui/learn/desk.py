"""One browser's exercise sets, answers and draft, on disk so that a reload loses nothing."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import streamlit as st

from synsem import formats
from synsem.errors import InputError
from synsem.teaching import Answers, ExerciseSet, read_set
from synsem.teaching.files import Document
from synsem.teaching.sets import Draft
from synsem.ui.visitor import browser_id, set_cookie, visitor

COOKIE = "synsem_desk"
YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Desk:
    folder: Path

    @classmethod
    def open(cls) -> Self:
        """Browsers on the server's own machine share the owner's folder, so a cookie keeps them apart too."""
        if "desk" not in st.session_state:
            st.session_state.desk = browser_id(COOKIE)
        set_cookie(COOKIE, st.session_state.desk, YEAR)
        return cls(visitor().folder / "learn" / st.session_state.desk)

    def sets(self) -> dict[str, ExerciseSet]:
        """The sets opened or made here, by name, the latest first."""
        found = {}
        for path in sorted(self.folder.glob("set-*.json"), key=lambda path: -path.stat().st_mtime_ns):
            with suppress(InputError):  # written by a newer synsem
                found[path.stem] = _read_set(path)
        return found

    def add_set(self, exercises: ExerciseSet) -> str:
        """Its name comes from its content, so the teacher's copy and the students' can lie side by side."""
        name = "set-" + hashlib.sha256(exercises.to_json().encode()).hexdigest()[:12]
        self._save(name, exercises)
        return name

    def remove_set(self, name: str) -> None:
        if name in self.sets():
            (self.folder / f"{name}.json").unlink()

    def answers(self, exercises: ExerciseSet) -> Answers:
        return self._answers(exercises.id) or Answers(set=exercises.id, title=exercises.settings.title)

    def save_answers(self, answers: Answers) -> None:
        self._save(f"answers-{answers.set}", answers)

    def restore_answers(self, answers: Answers) -> None:
        """From a student's file. Their work here is kept where the file has less of it."""
        here = self._answers(answers.set)
        for answer in here.answers if here and here.student in ("", answers.student) else ():
            if len(answer.actions) > len(answers.actions(answer.exercise)):
                answers = answers.with_actions(answer.exercise, answer.actions)
        self.save_answers(answers)

    def draft(self) -> Draft:
        path = self.folder / "draft.json"
        return Draft.from_json(path.read_bytes(), str(path)) if path.exists() else Draft()

    def save_draft(self, draft: Draft) -> None:
        self._save("draft", draft)

    def _answers(self, set_id: str) -> Answers | None:
        path = self.folder / f"answers-{set_id}.json"
        return Answers.from_json(path.read_bytes(), str(path)) if path.exists() else None

    def _save(self, name: str, document: Document) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep your work: {error.strerror}") from None
        with formats.open_output(self.folder / f"{name}.json") as file:
            file.write(document.to_json().encode())


@lru_cache(maxsize=256)
def _read_set(path: Path) -> ExerciseSet:
    return read_set(path.read_bytes(), str(path))

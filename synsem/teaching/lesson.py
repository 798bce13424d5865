"""Lessons: some Markdown around the oracle's derivation of one sentence, kept in a TOML file."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from synsem import formats
from synsem.drawing import frames
from synsem.drawing.frames import Frames
from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.teaching import advice
from synsem.teaching.files import MAX_FILE, Document, Line
from synsem.teaching.making import make_set
from synsem.teaching.sets import MAX_WORDS, ExerciseSet, Layers, Settings
from synsem.teaching.tasks import drawn
from synsem.transitions import Oracle, System, Trace, TransitionSet

BUNDLED = Path(__file__).with_name("lessons")
STEP_LINK = re.compile(r"\[([^\]]*)\]\(#step-(\d{1,6})\)")


class LessonFile(Document):
    FORMAT = "synsem-lesson"
    CALLED = "a lesson"

    title: Line
    text: str  # Markdown, in which [S-SHIFT](#step-1) moves the stepper
    sentence: str  # in any layout that synsem reads
    layers: Layers = "joint"
    transitions: TransitionSet = "paper"
    practice: str = ""  # more sentences, which become the lesson's exercises
    network: bool = False  # draw the stack LSTMs in place of the stacks


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    file: LessonFile
    oracle: Oracle
    practice: ExerciseSet | None

    @cached_property
    def trace(self) -> Trace:
        return self.oracle.trace()

    @cached_property
    def frames(self) -> Frames:
        """With the arcs that no derivation builds."""
        lost = self.oracle.costs.missing(self.trace.states[-1])
        return frames(self.trace, extra_arcs=drawn(lost, "missing"))

    @cached_property
    def remarks(self) -> list[tuple[str, str]]:
        """For each step but the last, the next action and the reason for it."""
        costs = self.oracle.costs
        return [(str(action), advice.reason(state, action, costs)) for state, action, _ in self.trace.steps]


def lessons(*folders: Path) -> tuple[dict[str, Lesson], list[InputError]]:
    """The bundled lessons and then those in these folders, by name, and what is wrong with any others."""
    found, faults = {}, []
    for path in (path for folder in (BUNDLED, *folders) for path in sorted(folder.glob("[!.]*.toml"))):
        try:
            lesson = _read(path, path.stat().st_mtime_ns)
            found[lesson.name] = lesson
        except InputError as error:
            faults.append(error)
        except OSError as error:
            faults.append(InputError(f"cannot read it: {error.strerror}", path.name))
    return found, faults


@lru_cache(maxsize=256)
def _read(path: Path, changed: int) -> Lesson:
    if path.stat().st_size > MAX_FILE:
        raise InputError(f"it is larger than the limit of {MAX_FILE // 2**20} MB", path.name)
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"this is not TOML in UTF-8: {error}", path.name) from None
    file = LessonFile.from_fields({"format": LessonFile.FORMAT, **fields}, path.name)
    try:
        return _prepare(re.sub(r"^\d+-", "", path.stem), file)
    except InputError as error:
        place = f"line {error.line} of its {error.file}: " if error.line else ""
        raise InputError(place + error.cause, path.name) from None


def _prepare(name: str, file: LessonFile) -> Lesson:
    gold, *others = _sentences(file.sentence, "sentence")
    if others or len(gold) > MAX_WORDS:
        raise InputError(f"a lesson steps through one sentence, of at most {MAX_WORDS} words")
    settings = Settings(title=file.title, layers=file.layers, transitions=file.transitions)
    practice = make_set(_sentences(file.practice, "practice"), settings) if file.practice.strip() else None
    lesson = Lesson(name, file, Oracle(gold, System(file.layers, file.transitions)), practice)
    actions = ["", *map(str, lesson.trace.actions)]
    for text, step in STEP_LINK.findall(file.text):
        if int(step) >= len(actions):
            raise InputError(f"its text links to step {step}, and the last is {len(actions) - 1}")
        action = actions[int(step)]
        if re.match("[SM]-[A-Z]+", text) and text not in (action, action.partition("(")[0]):
            raise InputError(
                f"its text calls step {step} {text}, but the oracle takes {action or 'no action'}"
            )
    return lesson


def _sentences(text: str, field: str) -> list[Sentence]:
    return formats.read_bytes(text.encode(), field)

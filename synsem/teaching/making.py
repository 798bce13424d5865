"""Making an exercise set, and checking one that comes from a file."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.teaching.selection import why_unsuitable
from synsem.teaching.sets import MAX_EXERCISES, UNLABELLED, Exercise, ExerciseSet, Settings
from synsem.transitions import System, gold_goals


def make_set(sentences: Sequence[Sentence | Exercise], settings: Settings | None = None) -> ExerciseSet:
    """The teacher's copy. Raises InputError naming the first sentence that does not qualify."""
    settings = settings or Settings()
    system = settings.system
    if not 1 <= len(sentences) <= MAX_EXERCISES:
        raise InputError(f"a set has from 1 to {MAX_EXERCISES} exercises, not {len(sentences)}")
    exercises = [(Exercise.of(s) if isinstance(s, Sentence) else s).in_layers(system) for s in sentences]
    _check_suitable(exercises, system)
    labels, roles = _labels_needed(exercises, settings)
    # The answers stay out of the id: they could be found by trying parses until one gave it.
    questions = [settings.model_dump(), [(each.words, each.predicates) for each in exercises]]
    identity = hashlib.sha256(json.dumps(questions).encode()).hexdigest()[:16]
    fields = {"id": identity, "settings": settings, "labels": labels, "roles": roles, "exercises": exercises}
    return ExerciseSet.checked(fields)


def read_set(data: bytes | str, file: str | None = None) -> ExerciseSet:
    """A set from its file, which may have been edited by hand: every answer must still be within reach."""
    found = ExerciseSet.from_json(data, file)
    system = found.settings.system
    if (system.has_syntax and not found.labels) or (system.has_roles and not found.roles):
        raise InputError("it offers no labels", file)
    if any(exercise.answer for exercise in found.exercises) or not found.settings.withholds_answers:
        _check_suitable(found.exercises, system, file)
        labels, roles = _labels_needed(found.exercises, found.settings)
        for label in sorted(set(labels) - set(found.labels) | set(roles) - set(found.roles)):
            raise InputError(f"an answer needs the label {label}, which the set does not offer", file)
    return found


def _check_suitable(exercises: Iterable[Exercise], system: System, file: str | None = None) -> None:
    for number, exercise in enumerate(exercises, 1):
        if reason := why_unsuitable(exercise, system) if exercise.answer else "it has no answer":
            raise InputError(f"sentence {number} does not qualify: {reason}", file)


def _labels_needed(exercises: Iterable[Exercise], settings: Settings) -> tuple[list[str], list[str]]:
    goals = [goal for each in exercises for goal in gold_goals(each.target(settings), settings.system)]
    labels, roles = (sorted({goal.label for goal in goals if goal.kind == kind}) for kind in UNLABELLED)
    return labels, roles

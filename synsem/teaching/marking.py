"""Students' answers, and a class's marks. An answer holds only actions: every mark is worked out again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

from pydantic import Field, StringConstraints

from synsem.errors import InputError
from synsem.teaching.files import Document, Line, Record
from synsem.teaching.sets import MAX_EXERCISES, ExerciseSet, SetId
from synsem.teaching.tasks import Mark, Task
from synsem.transitions import Goal, Trace

MAX_ACTIONS = 2000  # in one answer; an exercise of the greatest length takes about 300


class Answer(Record):
    exercise: Annotated[int, Field(ge=1, le=MAX_EXERCISES)]
    actions: Annotated[
        tuple[Annotated[str, StringConstraints(max_length=600)], ...], Field(max_length=MAX_ACTIONS)
    ]


class Answers(Document):
    FORMAT = "synsem-answers"
    CALLED = "a student's answers"

    set: SetId
    title: Line = ""  # the set's, for whoever opens the file
    student: Line = ""
    answers: Annotated[tuple[Answer, ...], Field(max_length=MAX_EXERCISES)] = ()

    def actions(self, exercise: int) -> tuple[str, ...]:
        return next((answer.actions for answer in self.answers if answer.exercise == exercise), ())

    def with_actions(self, exercise: int, actions: Iterable[object]) -> Answers:
        answer = Answer.checked({"exercise": exercise, "actions": [str(action) for action in actions]})
        others = [other for other in self.answers if other.exercise != exercise]
        return self.model_copy(update={"answers": tuple(sorted([*others, answer], key=lambda a: a.exercise))})


class Script(NamedTuple):
    """One student's marked answers."""

    student: str
    file: str
    traces: list[Trace]
    marks: list[Mark]
    remarks: list[str]

    @property
    def points(self) -> int:
        return sum(mark.points for mark in self.marks)


class Mistake(NamedTuple):
    students: int
    exercise: int
    mistake: str
    usual_action: str  # the one that most of those students made it with


class Report(NamedTuple):
    scripts: list[Script]
    mistakes: list[Mistake]  # the commonest first
    refused: list[InputError]  # one for each file that could not be marked

    def table(self) -> list[dict[str, object]]:
        """A row for each student: points for each exercise, and in all."""
        rows = []
        for script in self.scripts:
            possible = sum(mark.targets for mark in script.marks)
            rows.append(
                {"student": script.student, "percent": round(100 * script.points / possible, 1)}
                | {f"points of {possible}": script.points}
                | {
                    f"{number} (of {mark.targets})": mark.points
                    for number, mark in enumerate(script.marks, 1)
                }
                | {"remarks": "; ".join(script.remarks), "file": script.file}
            )
        return rows


def mark_class(teachers_copy: ExerciseSet, files: Iterable[tuple[str, bytes | str]]) -> Report:
    """Mark answer files, each given by its name and content. One bad file does not hold up the rest."""
    if not teachers_copy.has_answers:
        raise InputError("this is the students' copy, which has no answers: mark with the teacher's copy")
    tasks = [Task.of(teachers_copy, number) for number in range(1, len(teachers_copy.exercises) + 1)]
    scripts, refused = [], []
    for name, data in dict.fromkeys(files):
        try:
            answers = Answers.from_json(data, name)
            if answers.set != teachers_copy.id:
                raise InputError(f"these answers are to another set, {answers.title!r}", name)
            scripts.append(_mark(tasks, answers, name))
        except InputError as error:
            refused.append(error)
    names = Counter(script.student for script in scripts)
    for script in scripts:
        if names[script.student] > 1:
            script.remarks.append(f"{names[script.student]} files have this name")
    scripts.sort(key=lambda script: (script.student.casefold(), script.file))
    return Report(scripts, _commonest_mistakes(tasks, scripts), refused)


def _mark(tasks: list[Task], answers: Answers, file: str) -> Script:
    script = Script(answers.student.strip() or file, file, [], [], [])
    for number, task in enumerate(tasks, 1):
        trace, fault = task.replay(answers.actions(number))
        script.traces.append(trace)
        script.marks.append(task.mark(trace))
        if fault:
            script.remarks.append(f"{number} is marked up to step {len(trace.actions)}: {fault.cause}")
        elif not trace.states[-1].is_final:
            script.remarks.append(f"{number} is {'unfinished' if trace.actions else 'not attempted'}")
    return script


def _commonest_mistakes(tasks: list[Task], scripts: list[Script]) -> list[Mistake]:
    made: dict[tuple[int, str, object], Counter[str]] = defaultdict(Counter)
    for script in scripts:
        for number, (task, trace, mark) in enumerate(zip(tasks, script.traces, script.marks), 1):
            for mistake, arc, action in _mistakes(task, trace, mark):
                made[number, mistake, arc][action] += 1
    rows = (
        Mistake(by.total(), number, text, by.most_common(1)[0][0]) for (number, text, _), by in made.items()
    )
    return sorted(rows, key=lambda row: (-row.students, row.exercise))


def _mistakes(task: Task, trace: Trace, mark: Mark) -> Iterator[tuple[str, object, str]]:
    """Each point that an action lost, with the action. Arcs that a student never came to are no mistakes."""
    blamed: dict[Goal, str] = {}
    for state, action in zip(trace.states, trace.actions) if mark.missing or mark.extra else ():
        cost, stack = task.costs.of(state, action), "M" if action.transition.is_semantic else "S"
        top = f"{state.name(state.top)} on {stack}" if state.top > 0 else f"{stack} empty"
        extra = [goal for goal in mark.extra if goal.arc == cost.extra]
        blamed |= dict.fromkeys([*cost.lost, *extra], f"{action} with {top}, at {state.name(state.front)}")
    for verb, goals in (("lost", mark.missing), ("added", mark.extra)):
        for goal in goals:
            if goal in blamed:
                yield f"{verb} {goal.describe(task.question)}", goal, blamed[goal]

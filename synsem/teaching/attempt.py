"""A student's attempt at an exercise: what each move does, and what they may be told at their level."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from synsem.drawing import DrawnArc
from synsem.errors import InputError
from synsem.teaching import advice
from synsem.teaching.advice import Verdict
from synsem.teaching.sets import Level
from synsem.teaching.tasks import Task, drawn
from synsem.transitions import State, Trace


@dataclass(frozen=True, eq=False)
class Attempt:
    task: Task
    level: Level
    state: State
    verdicts: tuple[Verdict, ...] = ()  # one for each action; none in a copy without answers
    refusal: str | None = None  # why the latest move was not made
    hints: int = 0  # how many were asked for in this state

    @classmethod
    def resume(cls, task: Task, level: Level, actions: tuple[str, ...] = ()) -> Self:
        trace, _ = task.replay(actions)
        steps = trace.steps if task.exercise.answer else ()
        verdicts = tuple(advice.verdict(state, action, task.costs) for state, action, _ in steps)
        return cls(task, level, trace.states[-1], verdicts)

    @cached_property
    def trace(self) -> Trace:
        return Trace(self.task.question, self.task.system, tuple(self.state.actions))

    @property
    def is_judged(self) -> bool:
        """Whether the student may see the verdicts yet."""
        return not self.task.set.settings.withholds_answers and (self.level != "end" or self.state.is_final)

    @property
    def gives_hints(self) -> bool:
        return self.is_judged and not self.task.set.settings.for_marking and not self.state.is_final

    def move(self, text: str) -> Self:
        try:
            action = self.task.read_move(self.state, text)
        except InputError as error:
            return replace(self, refusal=error.cause)
        said = [advice.verdict(self.state, action, self.task.costs)] if self.task.exercise.answer else []
        return type(self)(self.task, self.level, self.state.apply(action), (*self.verdicts, *said))

    def back_to(self, step: int) -> Self:
        state = self.state
        while state.previous and state.step > step:
            state = state.previous
        return type(self)(self.task, self.level, state, self.verdicts[: state.step])

    def ask_hint(self) -> Self:
        hints = min(self.hints + 1, advice.HINT_STEPS) if self.gives_hints else 0
        return replace(self, refusal=None, hints=hints)

    def hint(self) -> str | None:
        if not (self.hints and self.gives_hints):
            return None
        return advice.hint(self.state, self.task.best_action(self.state), self.task.costs, self.hints)

    def first_loss(self) -> int | None:
        """The number of the first action that lost something, if the student may know it."""
        losing = (step for step, verdict in enumerate(self.verdicts, 1) if not verdict.is_right)
        return next(losing, None) if self.is_judged else None

    def targets(self) -> list[DrawnArc]:
        """The target arcs to draw beside the student's own: those still to build, and those lost."""
        if not self.is_judged or (self.level != "shown" and not self.state.is_final):
            return []
        unbuilt, lost = self.task.mark(self.trace).missing, self.task.costs.missing(self.state)
        return [arc for goal in unbuilt for arc in drawn([goal], "missing" if goal in lost else "target")]

    def wrong_arcs(self) -> list[DrawnArc]:
        return drawn(self.task.mark(self.trace).wrong, "wrong") if self.is_judged else []

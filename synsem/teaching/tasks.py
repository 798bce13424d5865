"""An exercise being played: the actions on offer, what each one loses, and the mark."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from synsem.drawing import DrawnArc
from synsem.errors import InputError
from synsem.sentence import BLANK, Sentence
from synsem.teaching.sets import UNLABELLED, Exercise, ExerciseSet
from synsem.transitions import Action, Costs, Goal, Oracle, State, System, Trace, Transition, gold_goals
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS, ROLE_TRANSITIONS
from synsem.transitions.rules import SHALLOWEST_FETCH


class Mark(NamedTuple):
    """A point for each target arc that was built, less one for each role that should not have been."""

    targets: int
    missing: tuple[Goal, ...]
    wrong: tuple[Goal, ...]  # arcs that were built and are no target
    extra: tuple[Goal, ...]  # those of them that cost a point of their own

    @property
    def points(self) -> int:
        return max(self.targets - len(self.missing) - len(self.extra), 0)


@dataclass(frozen=True, eq=False)
class Task:
    """One exercise of a set. Get it from `Task.of`, so that a class shares the costs worked out so far."""

    set: ExerciseSet
    exercise: Exercise

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(exercises: ExerciseSet, number: int) -> Task:
        """Exercises count from 1."""
        return Task(exercises, exercises.exercises[number - 1])

    @property
    def system(self) -> System:
        return self.set.settings.system

    @cached_property
    def question(self) -> Sentence:
        """All that a student or a model may see."""
        return self.exercise.model_copy(update={"answer": None}).sentence()

    @cached_property
    def oracle(self) -> Oracle:
        if self.exercise.answer is None:
            raise InputError("this is the students' copy, which has no answers: use the teacher's")
        return Oracle(self.exercise.target(self.set.settings), self.system)

    @cached_property
    def costs(self) -> Costs:
        goals = gold_goals(self.oracle.gold, self.system)
        return Costs([goal for goal in goals if goal.kind != "sense"], closed=True)

    def offered(self, state: State, transition: Transition) -> list[Action]:
        """The transition under each label of the set, legal or not."""
        labels: Iterable[str] = [""]
        if transition in DEPENDENCY_TRANSITIONS:
            labels = self.set.labels
        elif transition in ROLE_TRANSITIONS:
            labels = self.set.roles
        elif transition == Transition.M_PRED:
            labels = [self.question.senses.get(state.front, BLANK)]
        elif transition == Transition.M_FETCH:
            places = [action.label for action in state.allowed() if action.transition == transition]
            labels = places or [str(SHALLOWEST_FETCH)]
        return [Action(transition, label) for label in labels]

    def read_move(self, state: State, text: str) -> Action:
        """The action that a student asked for, whose label may go unsaid if there is no choice.

        Raises InputError with the reason if it is illegal or not on offer.
        """
        named = [transition for transition in Transition if str(transition) == text]
        offered = self.offered(state, named[0] if named else Action.parse(text).transition)
        action = offered[0] if named and offered else Action.parse(text)
        if reason := state.why_not(action):
            raise InputError(f"{action.transition} is not allowed. {reason}")
        if action not in offered or (named and len(offered) > 1):
            raise InputError(f"{action.transition} takes one of {', '.join(a.label for a in offered)}.")
        return action

    def replay(self, actions: Iterable[str]) -> tuple[Trace, InputError | None]:
        """The derivation as far as it is legal, and what stopped it."""
        state, fault = State.initial(self.question, self.system), None
        try:
            for text in actions:
                state = state.apply(Action.parse(text))
        except InputError as error:
            fault = error
        return Trace(self.question, self.system, tuple(state.actions)), fault

    def best_action(self, state: State) -> Action:
        """An action on offer that loses nothing more, from any unfinished state."""
        others = [a for each in state.allowed() for a in self.offered(state, each.transition)]
        preferred = self.oracle.next_action(state)
        candidates = sorted(others, key=lambda a: (a != preferred, a.transition != preferred.transition))
        return next(action for action in candidates if not self.costs.of(state, action).count)

    def built(self, trace: Trace) -> list[Goal]:
        """The arcs of a student's or a model's derivation, in the layers and labels of the exercise."""
        arcs = []
        for state, action in zip(trace.states, trace.actions):
            is_role = action.transition.is_semantic
            if (arc := state.arc(action)) and (self.system.has_roles if is_role else self.system.has_syntax):
                goal = Goal("role" if is_role else "dependency", *arc)
                labelled = self.set.settings.labelled
                arcs.append(goal if labelled else goal._replace(label=UNLABELLED[goal.kind]))
        return arcs

    def mark(self, trace: Trace) -> Mark:
        """From the arcs alone, so the order of the actions never matters. The trace may be unfinished."""
        targets, built = self.costs.goals, self.built(trace)
        if self.set.settings.labelled and self.system.has_syntax and trace.states[-1].is_final:
            # Another lifting of the same tree is just as right.
            right = {
                arc.dependent for arc in set(trace.result.dependencies) & set(self.oracle.gold.dependencies)
            }
            tree = {goal.dependent: goal for goal in targets if goal.kind == "dependency"}
            built = [
                tree[a.dependent] if a.kind == "dependency" and a.dependent in right else a for a in built
            ]
        wrong = tuple(arc for arc in built if arc not in targets)
        pairs = {goal[:3] for goal in targets}
        extra = tuple(arc for arc in wrong if arc.kind == "role" and arc[:3] not in pairs)
        return Mark(len(targets), tuple(goal for goal in targets if goal not in built), wrong, extra)


def drawn(goals: Iterable[Goal], *classes: str) -> list[DrawnArc]:
    return [DrawnArc("role" if goal.kind == "role" else "syntax", *goal.arc, classes) for goal in goals]

"""Exercise sets, as they are stored and shared."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from synsem.sentence import BLANK, ROOT, UNSPECIFIED, Arc, Predicate, Sentence
from synsem.teaching.files import Document, Line, Record, Word
from synsem.transitions import System, TransitionSet
from synsem.transitions.goals import lifted_tree

MAX_EXERCISES = 100
MAX_WORDS = 60  # costs are exact far beyond this, but nobody parses more by hand
# Every arc of an unlabelled exercise has one of these, so it runs on the same rules as any other.
UNLABELLED = {"dependency": UNSPECIFIED, "role": "arg"}

Layers = Literal["joint", "syntax", "semantics"]
# Target arcs shown, with feedback at once; arcs hidden; arcs hidden, and feedback only at the end.
Level = Literal["shown", "hidden", "end"]
SetId = Annotated[str, StringConstraints(pattern="^[0-9a-f]{16}$")]
Arcs = Annotated[tuple[tuple[int, int, Word], ...], Field(max_length=MAX_WORDS**2)]  # head, dependent, label


class Parse(Record):
    dependencies: Arcs = ()
    roles: Arcs = ()


class Exercise(Record):
    """Predicates and their senses are part of the question, since no rule of the parser could tell them."""

    words: Annotated[tuple[Word, ...], Field(min_length=1, max_length=MAX_WORDS)]
    predicates: tuple[tuple[int, Word], ...] = ()  # word, sense
    answer: Parse | None = None

    @model_validator(mode="after")
    def _arcs_join_words(self) -> Self:
        words, answer = range(1, len(self.words) + 1), self.answer or Parse()
        predicates = [word for word, _ in self.predicates]
        if predicates != [word for word in words if word in predicates]:
            raise ValueError("the predicates must be words of the sentence, in order and once each")
        if any(head not in (ROOT, *words) or word not in words for head, word, _ in answer.dependencies):
            raise ValueError("a dependency names a word that the sentence does not have")
        if len({word for _, word, _ in answer.dependencies}) < len(answer.dependencies):
            raise ValueError("a word has two heads")
        if any(head not in predicates or word not in words for head, word, _ in answer.roles):
            raise ValueError("a role must lead from a predicate to a word of the sentence")
        return self

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        """Raises InputError for a sentence that is too long."""
        if len(sentence) > MAX_WORDS:
            raise sentence.error(f"an exercise has at most {MAX_WORDS} words, and this has {len(sentence)}")
        answer = {"dependencies": sentence.dependencies, "roles": sentence.roles}
        predicates = sorted(sentence.senses.items())
        return cls.checked({"words": sentence.forms, "predicates": predicates, "answer": answer})

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def sentence(self) -> Sentence:
        """The words and predicates, with the answer's arcs if there is one."""
        answer = self.answer or Parse()
        tree = {arc.dependent: arc for arc in map(Arc._make, answer.dependencies)}
        words = range(1, len(self.words) + 1)
        predicates = (
            Predicate(word, sense, tuple(sorted(role[1:] for role in answer.roles if role[0] == word)))
            for word, sense in self.predicates
        )
        return Sentence.from_words(self.words).with_parse(
            tuple(tree[word].head if word in tree else None for word in words),
            tuple(tree[word].label if word in tree else BLANK for word in words),
            tuple(predicates),
        )

    def in_layers(self, system: System) -> Self:
        answer = self.answer or Parse()
        kept = Parse(
            dependencies=answer.dependencies if system.has_syntax else (),
            roles=answer.roles if system.has_roles else (),
        )
        return type(self)(
            words=self.words, predicates=self.predicates if system.has_roles else (), answer=kept
        )

    def target(self, settings: Settings) -> Sentence:
        """The parse to build. With no labels to restore them by, lifted arcs stay lifted."""
        gold = self.sentence()
        if settings.labelled:
            return gold
        heads = tuple(lifted_tree(gold)[0]) if gold.has_syntax else gold.heads
        predicates = tuple(
            predicate._replace(roles=tuple((word, UNLABELLED["role"]) for word, _ in predicate.roles))
            for predicate in gold.predicates or ()
        )
        return gold.with_parse(heads, (UNLABELLED["dependency"],) * len(gold), predicates)


class Settings(Record):
    title: Line = "Exercises"
    layers: Layers = "joint"
    labelled: bool = True
    transitions: TransitionSet = "paper"
    level: Level = "shown"  # where students start; a set for marking keeps them there
    for_marking: bool = False  # no hints either

    @property
    def system(self) -> System:
        return System(self.layers, self.transitions)

    @property
    def withholds_answers(self) -> bool:
        return self.for_marking and self.level != "shown"


class ExerciseSet(Document):
    FORMAT = "synsem-exercises"
    CALLED = "an exercise set"

    id: SetId  # the same in the teacher's copy and the students', and named by their answers
    settings: Settings
    labels: Annotated[tuple[Word, ...], Field(max_length=500)]  # what S-LEFT and S-RIGHT offer
    roles: Annotated[tuple[Word, ...], Field(max_length=500)]
    exercises: Annotated[tuple[Exercise, ...], Field(min_length=1, max_length=MAX_EXERCISES)]

    @property
    def has_answers(self) -> bool:
        return all(exercise.answer for exercise in self.exercises)

    def students_copy(self) -> Self:
        if not self.settings.withholds_answers:
            return self
        questions = tuple(exercise.model_copy(update={"answer": None}) for exercise in self.exercises)
        return self.model_copy(update={"exercises": questions})


class Draft(Document):
    """A set in the making. Its sentences keep both layers, and need not qualify yet."""

    FORMAT = "synsem-draft"
    CALLED = "the draft of a set"

    settings: Settings = Settings()
    exercises: Annotated[tuple[Exercise, ...], Field(max_length=MAX_EXERCISES)] = ()

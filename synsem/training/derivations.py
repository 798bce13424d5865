"""Gold sentences as action sequences, with an account of what the actions cannot carry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from synsem.errors import InputError
from synsem.sentence import BLANK, ROOT, Sentence
from synsem.training.presets import PLENTY
from synsem.transitions import Action, System, TransitionSet, Variant, derive
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS
from synsem.transitions.lifting import is_lifted, plain

WORDS_FOR_EACH_LIFT = 50_000  # a lifted label rarer than this is never learned, and slows every step


@dataclass(frozen=True)
class Coverage:
    sentences: int
    incomplete_sentences: int
    lost_dependencies: int
    lost_roles: int
    rare_lifts: int

    def __str__(self) -> str:
        whole = self.sentences - self.incomplete_sentences
        roles = f"{self.lost_roles:,} role{'' if self.lost_roles == 1 else 's'}"
        dependencies = f"{self.lost_dependencies:,} dependenc{'y' if self.lost_dependencies == 1 else 'ies'}"
        text = (
            f"The oracle derives {whole:,} of {self.sentences:,} sentences "
            f"in full; it loses {roles} and {dependencies}."
        )
        return (
            text
            + bool(self.rare_lifts) * f" {self.rare_lifts:,} crossing arcs are too rare to learn to restore."
        )


def choose_system(
    sentences: Sequence[Sentence],
    variant: Variant | None,
    transitions: TransitionSet | None,
    base: System | None,
) -> System:
    """Unless a variant is named: that of the model being fine-tuned, or the one for the corpus's layers."""
    if base:
        variant, transitions = variant or base.variant, transitions or base.transitions
    has_syntax = any(sentence.has_syntax for sentence in sentences)
    has_roles = any(sentence.predicates for sentence in sentences)
    file = sentences[0].source.file if sentences and sentences[0].source else None
    if not has_syntax and not has_roles:
        raise InputError("there is nothing to learn: no sentence has heads or predicates", file)
    variant = variant or ("syntax" if not has_roles else "joint" if has_syntax else "semantics")
    if base and base.variant != variant and (base.variant, variant) != ("syntax", "hybrid"):
        raise InputError(f"a {base.variant} model cannot be the start of a {variant} one")
    single_root = all(s.heads.count(ROOT) <= 1 for s in sentences) and (base is None or base.single_root)
    system = System(variant, transitions or "paper", single_root)
    knows_roles = has_roles or (base is not None and base.has_roles)
    knows_syntax = has_syntax or (base is not None and base.has_syntax)
    if (system.has_roles and not knows_roles) or (system.has_syntax and not knows_syntax):
        missing = "heads" if system.has_syntax and not knows_syntax else "predicates"
        raise InputError(f"the {variant} variant needs {missing}, and no sentence has any", file)
    if not (system.has_syntax and has_syntax) and not (system.has_roles and has_roles):
        raise InputError(f"a {variant} model has nothing to learn from these sentences", file)
    return system


def derive_all(
    sentences: Sequence[Sentence], system: System, strict: bool = True
) -> tuple[list[tuple[Action, ...]], Coverage]:
    for sentence in sentences if system.has_roles and strict else ():
        for predicate in sentence.predicates or ():
            if predicate.sense == BLANK:
                raise sentence.error(f"predicate {predicate.word} has no sense to learn", predicate.word)
    derivations = [derive(sentence, system) for sentence in sentences]
    counts = Counter(action for derivation in derivations for action in derivation.actions)
    enough = min(sum(map(len, sentences)), PLENTY) / WORDS_FOR_EACH_LIFT
    rare = {
        action: Action(action.transition, plain(action.label))
        for action, count in counts.items()
        if count < enough and action.transition in DEPENDENCY_TRANSITIONS and is_lifted(action.label)
    }
    learned = {action: action for action in counts} | rare  # also shares one object among equal actions
    coverage = Coverage(
        len(sentences),
        sum(bool(d.lost_dependencies or d.lost_roles) for d in derivations),
        sum(len(d.lost_dependencies) for d in derivations),
        sum(len(d.lost_roles) for d in derivations),
        sum(counts[action] for action in rare),
    )
    return [tuple(map(learned.__getitem__, d.actions)) for d in derivations], coverage


def completed(sentence: Sentence, parse: Sentence) -> Sentence:
    """The model's own `parse` stands in for what the sentence lacks, so fine-tuning holds that part still."""
    tree = sentence if sentence.has_syntax else parse
    roles = parse if sentence.predicates is None else sentence
    return replace(parse, heads=tree.heads, labels=tree.labels, predicates=roles.predicates)


def with_trees_of(sentences: Sequence[Sentence], parses: Sequence[Sentence]) -> list[Sentence]:
    return [replace(s, heads=parse.heads, labels=parse.labels) for s, parse in zip(sentences, parses)]

"""Build a vocabulary from a corpus, or add a corpus to the vocabulary of a model being fine-tuned."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from synsem.model.architecture import Architecture
from synsem.model.lemmas import UNCHANGED, edit_between
from synsem.model.vocabulary import (
    Vocabulary,
    numbered,
    predicate_lemmas,
    spelling,
    tag_symbols,
)
from synsem.sentence import BLANK, TAGGED_COLUMNS, UNSPECIFIED, Sentence
from synsem.training.presets import PLENTY
from synsem.transitions import Action, System
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS, ROLE_TRANSITIONS
from synsem.transitions.rules import (
    M_FETCH,
    M_LEFT,
    M_PRED,
    M_RIGHT,
    S_LEFT,
    S_RIGHT,
    S_SHIFT,
    SHALLOWEST_FETCH,
)

SMALL_CORPUS = 20_000  # words; below this, even what is seen once is worth a row
OFTEN_BESIDE_A_VECTOR = 8  # a rarer word is better served by its pretrained vector alone


def extended(
    base: Vocabulary,
    sentences: Sequence[Sentence],
    derivations: Sequence[Sequence[Action]],
    sizes: Architecture,
    system: System,
) -> Vocabulary:
    vocabulary = Vocabulary(**asdict(base))
    _add_words(vocabulary, sentences, sizes)
    _add_actions(vocabulary, derivations, system)
    if system.has_roles:
        _add_senses(vocabulary, sentences)
    return vocabulary


def tagger_targets(sentence: Sentence) -> dict[str, Sequence[str | None]]:
    """The class of each word for each tagger, or None where the corpus does not say."""
    lemmas, upos, xpos, feats = sentence.parser_columns()
    edits = [
        None if lemma == BLANK else edit_between(form, lemma) for form, lemma in zip(sentence.forms, lemmas)
    ]
    tags = [[None if tag == BLANK else tag for tag in column] for column in (upos, xpos)]
    return dict(zip(TAGGED_COLUMNS, [edits, *tags, feats]))


def _add(known: list[str], seen: Iterable[str] | Counter[str], at_least: int = 1) -> None:
    old = set(known)
    known += [name for name, count in Counter(seen).most_common() if count >= at_least and name not in old]


def _add_words(vocabulary: Vocabulary, sentences: Sequence[Sentence], sizes: Architecture) -> None:
    forms = Counter(form for sentence in sentences for form in sentence.forms)
    often = 1 if forms.total() < SMALL_CORPUS and len(vocabulary.words) < forms.total() else 2
    cells = [Counter(cell for s in sentences for cell in s.parser_columns()[place]) for place in range(4)]
    has_vector = set(vocabulary.vector_words)
    scale = 1 + forms.total() // PLENTY  # or the tables would grow with the corpus
    for written, at_least in ((forms, often if sizes.is_contextual else 1), (cells[0], often)):
        words = Counter(word.lower() for word in written.elements())
        earned = {
            w: n
            for w, n in words.items()
            if n >= scale * (OFTEN_BESIDE_A_VECTOR if w in has_vector else at_least)
        }
        _add(vocabulary.words, Counter(earned))
    for column, counts in zip(TAGGED_COLUMNS[1:], cells[1:]):
        _add(vocabulary.tags, (symbol for cell in counts for symbol in tag_symbols(column, cell)))
    if not sizes.is_contextual:
        return
    # An affix earns a row by being shared: one that only a single word has says no more than the word.
    _add(vocabulary.spellings, (part for form in forms for part in spelling(form)), scale * (2 * often - 1))
    targets = [tagger_targets(sentence) for sentence in sentences]
    for column, counts in zip(TAGGED_COLUMNS, cells):
        if counts.keys() - {BLANK}:
            classes = vocabulary.predicted.setdefault(column, [UNCHANGED] if column == "lemmas" else [])
            seen = (value for target in targets for value in target[column] if value)
            _add(classes, seen, often if column in ("lemmas", "feats") else 1)


def _add_actions(vocabulary: Vocabulary, derivations: Sequence[Sequence[Action]], system: System) -> None:
    counts = Counter(action for actions in derivations for action in actions if action.label)
    actions = [action for action, _ in counts.most_common() if action.transition not in (M_PRED, M_FETCH)]
    deepest = max((action.k for action in counts), default=0)
    actions += [Action(M_FETCH, str(k)) for k in range(SHALLOWEST_FETCH, deepest + 1)]
    if system.variant == "hybrid":  # its syntax-only network is finished, and could not score more
        actions = [action for action in actions if action.transition.is_semantic]
    elif system.has_syntax:
        at_root, inside = _labels_by_head(derivations)
        _add(vocabulary.root_labels, at_root)
        _add(vocabulary.inner_labels, inside if inside or vocabulary.inner_labels else [UNSPECIFIED])
        # However little was seen, every state must have a legal action that the model knows.
        actions += [Action(transition, vocabulary.inner_labels[0]) for transition in (S_LEFT, S_RIGHT)]
    if system.has_roles and system.transitions == "complete":
        role = next((action.label for action in actions if action.transition in ROLE_TRANSITIONS), BLANK)
        actions += [Action(M_LEFT, role), Action(M_RIGHT, role)]
    _add(vocabulary.labels, (action.label for action in actions if action.transition != M_FETCH))
    _add(vocabulary.actions, map(str, actions))


def _labels_by_head(derivations: Sequence[Sequence[Action]]) -> tuple[Counter[str], Counter[str]]:
    """The labels of root arcs, and of the others. Root arcs come after the last word is pushed on S."""
    at_root: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for actions in derivations:
        pushes = 0
        for action in reversed(actions):
            pushes += action.transition in (S_SHIFT, S_RIGHT)
            if action.transition in DEPENDENCY_TRANSITIONS:
                (at_root if pushes == 1 else inside)[action.label] += 1
    return at_root, inside


def _add_senses(vocabulary: Vocabulary, sentences: Sequence[Sentence]) -> None:
    pairs = Counter(
        (lemma.lower(), sense)
        for sentence in sentences
        for lemma, (_, sense) in zip(predicate_lemmas(sentence).values(), sorted(sentence.senses.items()))
    )
    _add(vocabulary.senses, (sense for _, sense in pairs))
    ids = numbered(vocabulary.senses)
    for (lemma, sense), _ in pairs.most_common():
        if ids[sense] not in (known := vocabulary.senses_of_lemma.setdefault(lemma, [])):
            known.append(ids[sense])
    if suffixes := Counter(sense.rpartition(".")[2] for sense in vocabulary.senses if "." in sense):
        vocabulary.fallback_suffix = suffixes.most_common(1)[0][0]

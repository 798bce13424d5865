"""Between sentences and the decoder's numbers."""

import numpy as np

from synsem.model.inputs import Chains
from synsem.model.teacher_forcing import pad_candidates
from synsem.model.vocabulary import Vocabulary, predicate_lemmas
from synsem.sentence import Sentence
from synsem.transitions import System
from synsem.transitions.rules import M_PRED, M_SHIFT
from synsem.transitions.trace import assemble


def candidate_senses(sentences: list[Sentence], chains: Chains, vocabulary: Vocabulary) -> np.ndarray:
    """For each word, the senses that the model may give it: none unless it is a predicate."""
    rows, candidates = [], []
    for sentence, start in zip(sentences, chains.starts.tolist()):
        for word, lemma in predicate_lemmas(sentence).items():
            rows.append(start + word - 1)
            candidates.append(vocabulary.candidate_senses(lemma))
    return pad_candidates(candidates, rows, int(chains.ends[-1]))


def read_parses(
    items: np.ndarray, sentences: list[Sentence], chains: Chains, vocabulary: Vocabulary, system: System
) -> list[Sentence]:
    """The finished parses. Every composition on the heap stands for one arc or sense."""
    made, labels = items[len(chains.owners) :], np.array(vocabulary.labels, object)
    made = made[np.argsort(made["leaf"], kind="stable")]

    def by_sentence(chosen: np.ndarray, names: np.ndarray | None) -> list[list[tuple]]:
        some = made[chosen]
        label = some["label"] if names is None else names[some["label"]]
        arcs = list(zip(some["word"].tolist(), items["word"][some["dependent"]].tolist(), label.tolist()))
        bounds = [0, *np.searchsorted(some["leaf"], chains.ends).tolist()]
        return [arcs[start:end] for start, end in zip(bounds, bounds[1:])]  # noqa: RUF007

    kinds = made["made_by"]
    dependencies, senses = by_sentence(kinds < M_SHIFT, labels), by_sentence(kinds == M_PRED, None)
    roles = by_sentence((kinds > M_SHIFT) & (kinds != M_PRED), labels)
    parses = []
    for sentence, its_dependencies, its_senses, its_roles in zip(sentences, dependencies, senses, roles):
        lemmas = predicate_lemmas(sentence) if its_senses else {}
        named = {word: vocabulary.sense_name(sense, lemmas[word]) for word, _, sense in its_senses}
        parses.append(assemble(sentence, system, its_dependencies, named, its_roles))
    return parses

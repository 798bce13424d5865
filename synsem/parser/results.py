"""Between sentences and the decoder's numbers."""

from itertools import chain, pairwise

import numpy as np

from synsem.model.batch import Batch
from synsem.model.inputs import Chains
from synsem.model.vocabulary import Vocabulary, predicate_lemmas
from synsem.sentence import BLANK, Sentence
from synsem.transitions import System
from synsem.transitions.records import NOTHING
from synsem.transitions.rules import M_PRED, M_SHIFT
from synsem.transitions.trace import assemble


def candidate_senses(sentences: list[Sentence], chains: Chains, vocabulary: Vocabulary) -> np.ndarray:
    """For each word, the senses that the model may give it, padded with NOTHING: none unless a predicate."""
    rows, candidates = [], []
    for sentence, start in zip(sentences, chains.starts.tolist()):
        for word, lemma in predicate_lemmas(sentence).items():
            rows.append(start + word - 1)
            candidates.append(vocabulary.candidate_senses(lemma))
    table = np.full((chains.ends[-1], max(map(len, candidates), default=1)), NOTHING, np.int32)
    counts = Chains(np.array([len(senses) for senses in candidates], np.int64))
    table[np.array(rows, np.int64)[counts.owners], counts.places] = list(chain.from_iterable(candidates))
    return table


def read_parses(
    batch: Batch, sentences: list[Sentence], chains: Chains, vocabulary: Vocabulary, system: System
) -> list[Sentence]:
    """The finished parses. Every composition on the heap stands for one arc or sense."""
    items, names = batch.items[: batch.counts[0]], np.array([BLANK, *vocabulary.labels[1:]], object)
    leaves, words, kinds = items["leaf"], items["word"], items["made_by"]

    def by_sentence(chosen: np.ndarray, labels: np.ndarray | None) -> list[list[tuple]]:
        some = np.flatnonzero(chosen)
        some = some[np.argsort(leaves[some], kind="stable")]
        label = items["label"][some] if labels is None else labels[items["label"][some]]
        arcs = list(zip(words[some].tolist(), words[items["dependent"][some]].tolist(), label.tolist()))
        bounds = [0, *np.searchsorted(leaves[some], chains.ends).tolist()]
        return [arcs[start:end] for start, end in pairwise(bounds)]

    heads, labels = words[batch.tree[:, 0]].tolist(), names[batch.tree[:, 1]].tolist()
    senses, roles = (
        by_sentence(kinds == M_PRED, None),
        by_sentence((kinds > M_SHIFT) & (kinds != M_PRED), names),
    )
    parses = []
    for sentence, start, its_senses, its_roles in zip(sentences, chains.starts.tolist(), senses, roles):
        rows = slice(start, start + len(sentence))
        named = {
            word: vocabulary.sense_name(sense, sentence.lemma_or_form(word, for_parser=True))
            for word, _, sense in its_senses
        }
        parses.append(assemble(sentence, system, heads[rows], labels[rows], named, its_roles))
    return parses

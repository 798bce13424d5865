"""The CoNLL-2009 scorer, count for count, and scores for tags, lemmas and predicate positions."""

from synsem.scoring.counts import Counts, count, is_punctuation, same_sense, sense_key
from synsem.scoring.scores import Scores, evaluate, sentence_counts

__all__ = [
    "Counts",
    "Scores",
    "count",
    "evaluate",
    "is_punctuation",
    "same_sense",
    "sense_key",
    "sentence_counts",
]

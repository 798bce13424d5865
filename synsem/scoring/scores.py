"""Percentages from counts, under the names that eval09.pl prints."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from synsem.scoring.counts import Counts, count
from synsem.sentence import Sentence

Entry = dict[str, Any]


def percent(correct: int, total: int) -> float:
    return 100 * correct / total if total else 0.0


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


@dataclass(frozen=True)
class Scores:
    """Unrounded percentages. `Scores(Counts.total(some_counts))` scores any sample of sentences."""

    counts: Counts

    @property
    def las(self) -> float:
        return percent(self.counts.labeled_heads, self.counts.tokens)

    @property
    def uas(self) -> float:
        return percent(self.counts.unlabeled_heads, self.counts.tokens)

    @property
    def semantic_precision(self) -> float:
        c = self.counts
        return percent(c.labeled_arguments + c.senses, c.system_arguments + c.system_predicates)

    @property
    def semantic_recall(self) -> float:
        c = self.counts
        return percent(c.labeled_arguments + c.senses, c.gold_arguments + c.gold_predicates)

    @property
    def semantic_f1(self) -> float:
        return harmonic_mean(self.semantic_precision, self.semantic_recall)

    @property
    def macro_f1(self) -> float:
        return harmonic_mean((self.las + self.semantic_precision) / 2, (self.las + self.semantic_recall) / 2)

    @property
    def upos(self) -> float:
        return percent(self.counts.upos, self.counts.gold_upos)

    @property
    def xpos(self) -> float:
        return percent(self.counts.xpos, self.counts.gold_xpos)

    @property
    def lemmas(self) -> float:
        return percent(self.counts.lemmas, self.counts.gold_lemmas)

    @property
    def predicate_f1(self) -> float:
        c = self.counts
        return percent(2 * c.found_predicates, c.gold_predicates + c.system_predicates)

    def as_dict(self) -> dict[str, Entry]:
        """Everything that the official scorer prints, in its order, rounded as it rounds."""
        c = self.counts
        system, gold = [c.system_arguments, c.system_predicates], [c.gold_arguments, c.gold_predicates]
        heads = {"labeled": c.labeled_heads, "unlabeled": c.unlabeled_heads}
        right = {
            "labeled": [c.labeled_arguments, c.senses],
            "unlabeled": [c.unlabeled_arguments, c.found_predicates],
        }
        entries = {f"{kind}_attachment_score": _ratio([heads[kind]], [c.tokens]) for kind in heads}
        entries["label_accuracy_score"] = _ratio([c.labels], [c.tokens])
        entries["exact_syntactic_match"] = _ratio([c.exact_syntax], [c.sentences])
        for kind in right:
            entries |= _f1(kind, _ratio(right[kind], system), _ratio(right[kind], gold))
        entries |= _f1(
            "proposition", _ratio([c.propositions], system[1:]), _ratio([c.propositions], gold[1:])
        )
        entries["exact_semantic_match"] = _ratio([c.exact_semantics], [c.role_sentences])
        for kind in right:
            syntax = entries[f"{kind}_attachment_score"]["percent"]
            precision, recall = (entries[f"{kind}_{name}"]["percent"] for name in ("precision", "recall"))
            entries |= _f1(
                f"{kind}_macro", {"percent": (syntax + precision) / 2}, {"percent": (syntax + recall) / 2}
            )
        entries["exact_overall_match"] = _ratio([c.exact_overall], [c.sentences])
        for kind in right:
            pooled = [heads[kind], *right[kind]]
            entries |= _f1(
                f"{kind}_micro", _ratio(pooled, [c.tokens, *system]), _ratio(pooled, [c.tokens, *gold])
            )
        return _rounded(entries)

    def tagging_dict(self) -> dict[str, Entry]:
        """The scores that the official scorer lacks, for the columns that the gold file has."""
        c = self.counts
        tags = {
            "upos": (c.upos, c.gold_upos),
            "xpos": (c.xpos, c.gold_xpos),
            "lemma": (c.lemmas, c.gold_lemmas),
        }
        entries = {
            f"{name}_accuracy": _ratio([right], [total]) for name, (right, total) in tags.items() if total
        }
        if c.role_sentences:
            found = [c.found_predicates]
            entries |= _f1(
                "predicate", _ratio(found, [c.system_predicates]), _ratio(found, [c.gold_predicates])
            )
        return _rounded(entries)


def _ratio(correct: list[int], total: list[int]) -> Entry:
    entry = {"percent": percent(sum(correct), sum(total)), "correct": sum(correct), "total": sum(total)}
    return {**entry, "correct_parts": correct, "total_parts": total} if len(total) > 1 else entry


def _f1(name: str, precision: Entry, recall: Entry) -> dict[str, Entry]:
    f1 = {"percent": harmonic_mean(precision["percent"], recall["percent"])}
    return {f"{name}_precision": precision, f"{name}_recall": recall, f"{name}_f1": f1}


def _rounded(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {name: entry | {"percent": round(entry["percent"], 2)} for name, entry in entries.items()}


def sentence_counts(
    gold: Iterable[Sentence], system: Iterable[Sentence], punctuation: bool = True
) -> Iterator[Counts]:
    """The counts of each pair of sentences. Both sides must have the same words."""
    for number, (wanted, given) in enumerate(zip_longest(gold, system), 1):
        if given is None:
            raise wanted.error(f"the system output ends before this sentence, number {number}")
        if wanted is None:
            raise given.error(f"the gold data ends before this sentence, number {number}")
        yield count(wanted, given, punctuation)


def evaluate(gold: Iterable[Sentence], system: Iterable[Sentence], punctuation: bool = True) -> Scores:
    """Score `system` against `gold`. Without `punctuation`, punctuation leaves the syntactic scores."""
    total = Counts()
    for counts in sentence_counts(gold, system, punctuation):
        total = Counts.total([total, counts])
    return Scores(total)

"""A label or sense that fine-tuning adds starts as a copy of the one that the model used in its place.

The copy applies wherever the original did, so a few small steps can teach the model which of the two to say.
From a blank row it would need large steps, and those cost accuracy on everything else.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

import torch

from synsem.model.batch import fact_count
from synsem.model.network import Network
from synsem.model.vocabulary import Vocabulary, numbered
from synsem.sentence import Sentence
from synsem.transitions import Action
from synsem.transitions.lifting import MARK

DOUBT = 3  # a new name starts ahead of the old one only if it was seen this much more often
DISPUTED = 0.75  # the share of a name's uses that must be wrong to show a change of convention


class Names:
    """The new names of one kind, with the old name that each comes from."""

    def __init__(self, pairs: Counter[tuple[str, str]], known: Sequence[str]) -> None:
        """`pairs` counts (the right name, the model's name) over the training sentences."""
        old = set(known)
        self.origins: dict[str, str] = {}
        for (right, said), _ in pairs.most_common():
            if right not in old and said in old:
                self.origins.setdefault(right, said)
        # Of the names that share an origin, the commonest keeps its score and the others start lower.
        self.handicaps: dict[str, float] = {}
        for origin in self.origins.values():
            counts = {new: pairs[new, origin] for new, its in self.origins.items() if its == origin}
            counts[origin] = pairs[origin, origin] + DOUBT
            self.handicaps |= {name: log(max(counts.values()) / count) for name, count in counts.items()}
        self.are_in_dispute = self._has_dispute(pairs)

    def origin(self, name: str) -> str:
        return MARK.join(self.origins.get(part, part) for part in name.split(MARK))

    def handicap(self, name: str) -> float:
        return sum(self.handicaps.get(part, 0) for part in name.split(MARK))

    def renamed(self, name: str) -> str:
        """With the new name in place of any old one that it has overtaken."""
        leaders = {old: new for new, old in self.origins.items() if not self.handicaps[new]}
        return MARK.join(leaders.get(part, part) for part in name.split(MARK))

    def _has_dispute(self, pairs: Counter[tuple[str, str]]) -> bool:
        """Whether, even after renaming, the model nearly always misses or misuses some name."""
        leaders = {said: self.renamed(said) for _, said in pairs}
        for side in range(2):
            uses: Counter[str] = Counter()
            wrong: Counter[str] = Counter()
            for pair, count in pairs.items():
                uses[pair[side]] += count
                wrong[pair[side]] += count * (pair[0] != leaders[pair[1]])
            if any(count >= max(DOUBT, DISPUTED * uses[name]) for name, count in wrong.items()):
                return True
        return False


class NewNames:
    def __init__(self, gold: Sequence[Sentence], parses: Sequence[Sentence], known: Vocabulary) -> None:
        """`parses` are the model's own, and `known` is its vocabulary."""
        self.known = known
        pairs = Counter(label_pairs(gold, parses))
        self.labels = Names(pairs, known.labels)
        self.senses = Names(Counter(_sense_pairs(gold, parses)), known.senses)
        self.are_in_dispute = self.labels.are_in_dispute or self.senses.are_in_dispute
        right = sum(count for (label, said), count in pairs.items() if self.labels.origin(label) == said)
        arcs = sum(
            len(s.dependencies) * parse.has_syntax + len(s.roles) * (parse.predicates is not None)
            for s, parse in zip(gold, parses)
        )
        self.other_errors = round(1 - right / max(arcs, 1), 2)  # the share of arcs that no new name mends

    def vocabulary(self) -> Vocabulary:
        """A renamed label gets all the actions of the old one, also those too rare to be in the corpus."""
        known, renamed = self.known, self.labels.renamed

        def grown(names: list[str], more: Iterator[str]) -> list[str]:
            return list(dict.fromkeys([*names, *more]))

        actions = (str(Action(a.transition, renamed(a.label))) for a in known.known_actions if a.label)
        return replace(
            known,
            labels=grown(known.labels, map(renamed, known.labels)),
            root_labels=grown(known.root_labels, map(renamed, known.root_labels)),
            inner_labels=grown(known.inner_labels, map(renamed, known.inner_labels)),
            actions=grown(known.actions, actions),
        )

    @torch.no_grad()
    def copy_rows(self, network: Network, vocabulary: Vocabulary) -> None:
        composition, facts = network.composition, network.facts.weight
        for new, old in _rows(vocabulary.labels, self.labels):
            composition.labels.weight[new] = composition.labels.weight[old]
            facts[fact_count(new) : fact_count(new + 1)] = facts[fact_count(old) : fact_count(old + 1)]
        for new, old in _rows(vocabulary.senses, self.senses):
            composition.senses.weight[new] = composition.senses.weight[old]
            network.sense_bias[new] = network.sense_bias[old]
        network.sense_bias[:] -= torch.tensor([self.senses.handicap(sense) for sense in vocabulary.senses])

        for new, old in self._action_rows(vocabulary.known_actions, 0):
            network.actions.weight[new] = network.actions.weight[old]
        for layer, first, moves in zip(network.outputs, network.first_action, vocabulary.moves):
            for new, old in self._action_rows(moves.actions, first):
                layer.weight[new], layer.bias[new] = layer.weight[old], layer.bias[old]
            layer.bias[first:] -= torch.tensor([self.labels.handicap(a.label) for a in moves.actions])

    def _action_rows(self, actions: list[Action], first: int) -> Iterator[tuple[int, int]]:
        rows = {action: row for row, action in enumerate(actions, first)}
        for action, row in rows.items():
            if (old := rows.get(Action(action.transition, self.labels.origin(action.label)), row)) != row:
                yield row, old


def _rows(table: list[str], names: Names) -> Iterator[tuple[int, int]]:
    """The row of each new name, and of its origin."""
    rows = numbered(table)
    for name, row in rows.items():
        if (old := rows.get(names.origin(name), row)) != row:
            yield row, old


def label_pairs(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> Iterator[tuple[str, str]]:
    """The two labels of each dependency and role that both have."""
    for right, parse in zip(gold, parses):
        for arcs, guesses in ((right.dependencies, parse.dependencies), (right.roles, parse.roles)):
            said = {(head, word): label for head, word, label in guesses}
            yield from ((label, said[head, word]) for head, word, label in arcs if (head, word) in said)


def _sense_pairs(gold: Sequence[Sentence], parses: Sequence[Sentence]) -> Iterator[tuple[str, str]]:
    for right, parse in zip(gold, parses):
        said = parse.senses
        yield from ((sense, said[word]) for word, sense in right.senses.items() if word in said)

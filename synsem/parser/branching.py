"""Decoding that can go back to any state of one sentence, and take another action from there."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from synsem.model.decoder import Decoder, Proposal
from synsem.model.devices import using_threads
from synsem.model.vocabulary import Vocabulary, predicate_lemmas
from synsem.parser.tracing import Decision, LazyScores, sense_actions
from synsem.transitions import Action, State, Trace


class Bookmark(NamedTuple):
    """Where the decoder stood, and what it proposed there."""

    contents: list[bytes]
    proposal: Proposal


class Rewinder:
    """One decoder for all the branches of a sentence, which is put back to a bookmark before each action."""

    def __init__(self, decoder: Decoder, vocabulary: Vocabulary, start: State, threads: int) -> None:
        self.decoder, self.vocabulary, self.threads = decoder, vocabulary, threads
        self.lemmas = predicate_lemmas(start.sentence)
        self.overwritten = [each.data.cast("B") for stacks in decoder.stacks for each in stacks.keep_cells()]
        self.advances = 0
        self.lock = threading.Lock()

    def bookmark(self, previous: Bookmark | None = None) -> Bookmark | None:
        """None once the parse is finished."""
        contents = [memory.tobytes() for memory in self.overwritten]
        if previous:  # the tree is the large part, and most actions leave it as it was
            contents = [old if old == new else new for old, new in zip(previous.contents, contents)]
        proposals = self.decoder.propose()
        return Bookmark(contents, proposals[0]) if proposals else None

    def advance(self, bookmark: Bookmark, action: Action) -> Bookmark | None:
        with self.lock, using_threads(self.threads):
            for memory, content in zip(self.overwritten, bookmark.contents):
                memory[:] = content
            bookmark.proposal.moves[0] = self.vocabulary.move(action)
            self.decoder.advance([bookmark.proposal])
            self.advances += 1
            return self.bookmark(bookmark)

    def actions(self, state: State) -> list[Action]:
        """What the scores in this state are scores of."""
        if state.configuration.needs_sense:
            return sense_actions(self.vocabulary, self.lemmas[state.front])
        return self.vocabulary.moves[state.configuration.semantic_phase].actions


class Branch:
    """A state with the model's scores. It keeps the branches that follow it, so a second visit is free."""

    def __init__(self, state: State, rewinder: Rewinder, bookmark: Bookmark | None) -> None:
        self.state, self._rewinder, self._bookmark = state, rewinder, bookmark
        self._following: dict[Action, Branch] = {}
        if bookmark:
            scores = bookmark.proposal.scores[0]
            self._decision = Decision(rewinder.actions(state), scores)
            self._order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
            self._log_total = float(np.logaddexp.reduce(scores[self._order]))

    @property
    def explored(self) -> int:
        """How many branches of this sentence have been made."""
        return self._rewinder.advances

    def choices(self) -> Iterator[tuple[float, Action]]:
        """The legal actions that the model knows, likeliest first, each with its surprise: -log p."""
        if self._bookmark:
            actions, scores = self._decision
            for place in map(self._order.item, range(len(self._order))):
                yield self._log_total - scores.item(place), actions[place]

    def after(self, action: Action) -> Branch:
        """Any legal action will do, whether or not the model knows it."""
        if action not in self._following:
            state = self.state.apply(action)
            assert self._bookmark, "no action is legal in a final state"
            bookmark = self._rewinder.advance(self._bookmark, action)
            self._following[action] = Branch(state, self._rewinder, bookmark)
        return self._following[action]

    def trace(self, actions: Sequence[Action]) -> Trace:
        """A whole derivation from this branch, which must be the first, with the scores at each step."""
        scores, branch = LazyScores(), self
        for action in actions:
            scores.decisions.append(branch._decision)
            branch = branch.after(action)
        return Trace(self.state.sentence, self.state.system, tuple(actions), scores)

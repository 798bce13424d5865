"""The model's part in annotating: it suggests a parse, and decodes again under a person's pins."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from synsem.annotation import pins, trees
from synsem.annotation.chooser import Chooser
from synsem.annotation.draft import LAYERS, ROLES, SYNTAX, Draft, facts, layer_of, layers_of
from synsem.annotation.penalties import Penalties, disputed_slots
from synsem.annotation.pins import Corrected
from synsem.annotation.search import WIDTH, Search
from synsem.collector import collecting_rarely
from synsem.errors import InputError
from synsem.sentence import BLANK, ROOT, TAGGED_COLUMNS, UNSPECIFIED, Predicate, Sentence, is_filled
from synsem.transitions import ANY, Action, Costs, Goal, Trace, derive
from synsem.transitions.goals import Slot, slot_of
from synsem.transitions.lifting import is_lifted, plain
from synsem.transitions.tree_costs import LONGEST_EXACT

if TYPE_CHECKING:
    from synsem.parser import Branch, Parser
    from synsem.parser.tracing import LazyScores

MOST_BRANCHES = 8000  # kept for one sentence between corrections; each takes about 4 KB


@dataclass(frozen=True)
class Assistant:
    parser: Parser

    def suggest(self, draft: Draft) -> Draft:
        """Fill in the annotated layers that the sentence lacks, and leave what it has as it is."""
        had = layers_of(draft.sentence)
        if draft.scheme.layers <= had:
            return draft
        suggested = self.parse_again(replace(draft, locked_layers=had)).draft
        if SYNTAX in had:  # even an ill-formed tree is shown as given
            suggested = suggested.with_tree(draft.sentence.heads, draft.sentence.labels)
        return replace(suggested, locked_layers=draft.locked_layers)

    def parse_again(self, draft: Draft) -> Corrected:
        """Decode under the pins, with predicates and tags of the model's own where there are none."""
        draft = self.with_tags(draft)
        found = _tagged(self.parser, draft.given).predicates
        if (
            ROLES in draft.scheme.layers - draft.locked_layers
            and found is not None
            and not draft.sentence.predicates
        ):
            refused = {pin.head for pin in draft.pins if pin == Goal("sense", pin.head, pin.head, ANY, False)}
            draft = draft.with_predicates(Predicate(p.word, BLANK) for p in found if p.word not in refused)
        return self.redecode(draft, trees.crossing_words(draft.sentence), afresh=True)

    def with_tags(self, draft: Draft) -> Draft:
        if any(map(is_filled, draft.sentence.parser_columns()[1:3])):
            return draft
        tags = _tagged(self.parser, draft.given).parser_columns()
        return replace(draft, sentence=draft.sentence.with_tags(*tags))

    def retag(self, draft: Draft, words: Collection[int]) -> Draft:
        """Give new words the model's tags, in the columns that the sentence uses."""
        guess = _tagged(self.parser, Sentence.from_words(draft.sentence.forms))

        def retagged(sentence: Sentence) -> Sentence:
            for name in TAGGED_COLUMNS:
                old, new = getattr(sentence, name), getattr(guess, name)
                if is_filled(old) and is_filled(new):
                    cells = (new[word - 1] if word in words else cell for word, cell in enumerate(old, 1))
                    sentence = replace(sentence, **{name: tuple(cells)})  # type: ignore[arg-type]
            return sentence

        return replace(draft, given=retagged(draft.given), sentence=retagged(draft.sentence))

    def redecode(
        self, draft: Draft, crossing: Collection[int] = (), by_action: bool = False, afresh: bool = False
    ) -> Corrected:
        """A well-formed parse that holds every pin and lock. The arcs of `crossing` words stay crossing.

        The pins also tell how far the person has read, unless they are correcting `by_action`.
        Imported arcs are favoured over the model's own, unless it is to parse `afresh`.
        """
        goals, released = pins.held(draft)
        draft = replace(draft, pins=tuple(pin for pin in draft.pins if pin not in released))
        chooser = Chooser(draft, goals, crossing)
        disputed = () if afresh else disputed_slots(draft, _parsed(self.parser, self._reading(draft)))
        penalties = Penalties(draft.sentence, crossing, () if by_action else draft.pins, disputed)
        parse = self._decode(draft, chooser, penalties)
        beyond = self._beyond_the_model(draft, disputed, parse)
        restored = self._restore(draft, parse, [*goals, *penalties.checked_roles(), *beyond])
        return Corrected(replace(restored, actions=chooser.actions), tuple(released))

    def trace(self, draft: Draft) -> Trace:
        """The derivation of the parse as it stands, as far as it has one, with the model's scores."""
        locked = replace(draft, pins=(), locked_layers=LAYERS["both"])
        chooser = Chooser(locked, pins.held(locked)[0], trees.crossing_words(draft.sentence))
        return self._follow(self._reading(draft), Search(chooser))

    def choose(self, draft: Draft, step: int, action: Action) -> Corrected:
        """Take another action at one step of `trace`, and let the model finish."""
        trace = self.trace(draft)
        if not 0 <= step < len(trace.actions):
            raise InputError(f"there is no step {step}")
        state = trace.states[step]
        if (ROLES if action.transition.is_semantic else SYNTAX) not in draft.scheme.layers:
            raise InputError("that action belongs to a layer that is not annotated in this corpus")
        crossing, goals = trees.crossing_words(draft.sentence), pins.held(draft)[0]
        lifted = trees.lifted_goals(goals, draft.sentence, crossing)
        lost = Costs(lifted).of(state, action).lost  # raises if the action is illegal
        released = [goal for goal in goals if _is_among(goal, lost)]
        for goal in (goal for goal in released if goal.present):  # or a lock would hold on to it
            label = goal.label if goal.kind == "sense" else ANY
            draft = pins.with_change(draft, goal._replace(label=label, present=False))
        kept = tuple(pin for pin in draft.pins if pin not in released)
        draft = replace(draft, pins=kept, actions=(*trace.actions[:step], action))

        pin = action_pin(
            trace, step, action, lambda: self.redecode(draft, crossing, by_action=True).draft.sentence
        )
        if pin:
            draft, more = pins.with_pin(draft, pin)
            released += more
            crossing |= {pin.dependent} if is_lifted(action.label) else set()
        draft, more = self.redecode(draft, crossing, by_action=True)
        return Corrected(draft, (*released, *more))

    def confidences(self, sentences: Sequence[Sentence]) -> list[float]:
        """For each sentence, the probability of the action that the model is least sure of."""
        traces = self.parser.traces(sentences)
        return [float(cast("LazyScores", trace.scores).best_probabilities().min()) for trace in traces]

    def _decode(self, draft: Draft, chooser: Chooser, penalties: Penalties) -> Sentence:
        """The likeliest parse that the chooser allows."""
        reading = self._reading(draft)
        if not draft.actions and not penalties.disputed:
            # The search may well find a likelier parse than the model's own, but nobody has asked for that.
            own = _parsed(self.parser, reading)
            is_shown = facts(draft.with_parse_of(own).sentence) == facts(draft.sentence)
            if not chooser.costs.goals or (is_shown and all(pins.holds(pin, own) for pin in draft.pins)):
                return own
        width = WIDTH if len(reading) <= LONGEST_EXACT else 1
        return self._follow(reading, Search(chooser, penalties, width)).result

    @collecting_rarely()
    def _follow(self, reading: Sentence, search: Search) -> Trace:
        start = _first_branch(self.parser, reading)
        trace = start.trace(search.actions(start))
        if start.explored > MOST_BRANCHES:
            _first_branch.cache_clear()
        return trace

    def _reading(self, draft: Draft) -> Sentence:
        """What the model is given. It is told the predicates only if they are not its own guesses."""
        given, senses = draft.given, draft.sentence.senses
        if draft.sentence.predicates is None or senses.keys() == _tagged(self.parser, given).senses.keys():
            return given
        return replace(given, predicates=tuple(Predicate(word, BLANK) for word in senses))

    def _restore(self, draft: Draft, parse: Sentence, goals: list[Goal]) -> Draft:
        """The decoded parse with what the transitions could not build: crossing arcs, underivable roles."""
        before = draft.sentence
        if parse.has_syntax:
            heads = trees.tree_with(parse.heads, goals, draft.scheme.single_root)
            if heads is None:
                raise InputError("no tree holds all these pins; release one of those that forbid an arc")
            labels = [
                label if (head == ROOT) == (old == ROOT) else BLANK
                for head, old, label in zip(heads, parse.heads, parse.labels)
            ]
            parse = replace(parse, heads=tuple(heads), labels=tuple(labels))
        if before.predicates is None or parse.predicates is None:
            parse = replace(parse, predicates=None)
        else:
            parse = replace(parse, predicates=tuple(_with_locked(draft, parse)))
        draft = draft.with_parse_of(parse)
        met = set(facts(draft.sentence))
        for goal in reversed(goals):
            if goal not in met and layer_of(goal) in draft.scheme.layers:
                draft = pins.with_change(draft, goal)
        for fact in facts(draft.sentence):
            if fact.label == BLANK and layer_of(fact) in draft.scheme.layers:
                allowed = (
                    fact._replace(label=label) for label in self._usual_labels(fact, draft.sentence, parse)
                )
                label = next((a for a in allowed if a._replace(present=False) not in goals), fact)
                draft = pins.with_change(draft, label)
        return draft

    def _beyond_the_model(self, draft: Draft, disputed: Collection[Slot], parse: Sentence) -> list[Goal]:
        """Imported facts that it could not have built, so that their absence from `parse` says nothing."""
        shown, contested = facts(draft.sentence), {fact[:3] for fact in facts(parse) if fact[:3] in disputed}
        beyond = [fact for fact in shown if fact[:3] in contested and not self._knows(fact, parse)]
        if disputed and derive(draft.sentence, replace(self.parser.system, variant="semantics")).lost_roles:
            imported = set(facts(draft.given))
            beyond += [fact for fact in shown if fact.kind == "role" and fact in imported]
        return beyond

    def _knows(self, fact: Goal, sentence: Sentence) -> bool:
        if fact.kind == "sense":
            return fact.label in self.parser.senses(sentence.lemma_or_form(fact.head, for_parser=True))
        return fact.label in (self.parser.roles if fact.kind == "role" else self.parser.labels)

    def _usual_labels(self, fact: Goal, sentence: Sentence, parse: Sentence) -> list[str]:
        """Labels for an arc that the model did not build, and so gave no scores."""
        if fact.kind == "sense":
            lemma = sentence.lemma_or_form(fact.head)
            return [*self.parser.senses(lemma), f"{lemma}.01", f"{lemma}.02"]
        if fact.kind == "role":
            return sorted(self.parser.roles, key=lambda role: not role.endswith("1")) or ["ARG1"]
        known = sorted(self.parser.labels, key=lambda label: label.lower() != UNSPECIFIED)
        roots = [label for label in known if label.lower() == "root"]
        return [*roots, "root"] if fact.head == ROOT else [label for label in known if label not in roots]


def action_pin(trace: Trace, step: int, action: Action, finished: Callable[[], Sentence]) -> Goal | None:
    """The arc that an action makes in place of the trace's own, or else the absence of the one it replaces.

    Only the `finished` parse tells where a lifted arc belongs.
    """
    state = trace.states[step]
    if slot := slot_of(state, action):
        kind, head, word = slot
        if kind == "dependency" and is_lifted(action.label):
            return Goal(kind, finished().heads[word - 1] or ROOT, word, plain(action.label))
        return Goal(kind, head, word, action.label)
    if slot := slot_of(state, trace.actions[step]):
        kind, head, word = slot
        return Goal(
            kind, trace.result.heads[word - 1] or ROOT if kind == "dependency" else head, word, ANY, False
        )
    return None


def _is_among(goal: Goal, lifted: Iterable[Goal]) -> bool:
    if goal.kind == "dependency" and goal.present:
        return any(it.kind == goal.kind and it.present and it.dependent == goal.dependent for it in lifted)
    return goal in lifted


def _with_locked(draft: Draft, parse: Sentence) -> Iterable[Predicate]:
    """The decoded predicates. A locked one keeps its own roles, and takes only labels that it lacks."""
    old = {predicate.word: predicate for predicate in draft.sentence.predicates or ()}
    for predicate in parse.predicates or ():
        if draft.is_locked(ROLES, predicate.word):
            labels, roles = dict(predicate.roles), old[predicate.word].roles
            roles = tuple(
                (word, labels.get(word, BLANK) if label == BLANK else label) for word, label in roles
            )
            predicate = predicate._replace(roles=roles)
        yield predicate


@lru_cache(maxsize=8)
def _first_branch(parser: Parser, sentence: Sentence) -> Branch:
    return parser.branch(sentence)


@lru_cache(maxsize=64)
def _parsed(parser: Parser, sentence: Sentence) -> Sentence:
    return parser.parse(sentence)[0]


@lru_cache(maxsize=64)
def _tagged(parser: Parser, sentence: Sentence) -> Sentence:
    return parser.tag(sentence)[0]

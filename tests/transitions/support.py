"""Small random parses and states, and the brute force that costs and the oracle are checked against."""

from dataclasses import replace

from synsem.sentence import Predicate, Sentence
from synsem.transitions import ANY, Action, Goal, State, System, Transition
from synsem.transitions.actions import LABELLED_TRANSITIONS
from synsem.transitions.goals import slot_of

LABELS = ("a", "b")
SYSTEMS = [
    System(variant, transitions, single_root)
    for variant in ("joint", "syntax", "semantics", "hybrid")
    for transitions in ("paper", "complete")
    for single_root in (True, False)
]


def parse_of(length, heads=None, roles=(), predicates=()):
    """A sentence w1 w2 ... with these heads (a chain by default) and (predicate, argument[, label]) roles."""
    roles = sorted((*role, "a")[:3] for role in roles)
    heads = tuple(range(length) if heads is None else heads)
    return replace(
        Sentence.from_words(f"w{word}" for word in range(1, length + 1)),
        heads=heads,
        labels=tuple("dep" if head else "root" for head in heads),
        predicates=tuple(
            Predicate(word, f"w{word}.01", tuple(role[1:] for role in roles if role[0] == word))
            for word in sorted({*predicates, *(role[0] for role in roles)})
        ),
    )


def random_heads(rng, length, single_root=True):
    order, heads = rng.sample(range(1, length + 1), length), [0] * length
    for place, word in enumerate(order[1:], 1):
        heads[word - 1] = rng.choice(order[:place] + ([] if single_root else [0]))
    return heads


def random_parse(rng, length, single_root=True, density=0.35):
    words = range(1, length + 1)
    predicates = [word for word in words if rng.random() < 0.55]
    roles = [(p, word, rng.choice(LABELS)) for p in predicates for word in words if rng.random() < density]
    return parse_of(length, random_heads(rng, length, single_root), roles, predicates)


def random_goals(rng, length):
    """Pins of every sort, which may cross, contradict each other or lack their predicate."""
    goals = []
    for _ in range(rng.randint(1, 2 * length)):
        kind, word = rng.choice(["dependency", "dependency", "role", "role", "sense"]), rng.randint(1, length)
        head = word if kind == "sense" else rng.randint(kind == "role", length)
        goals.append(Goal(kind, head, word, rng.choice((ANY, *LABELS)), present=rng.random() < 0.7))
    return list(dict.fromkeys(goals))


def with_labels(action, labels):
    if action.label or action.transition not in LABELLED_TRANSITIONS:
        return [action]
    return [Action(action.transition, label) for label in labels]


def random_walk(rng, sentence, system):
    """The states along random legal actions. Words leave M slowly, so that it gets deep."""
    states = [State.initial(sentence, system)]
    while not states[-1].is_final:
        actions = states[-1].allowed()
        weights = [0.3 if action.transition == Transition.M_REDUCE else 1 for action in actions]
        action = rng.choice(with_labels(rng.choices(actions, weights)[0], LABELS))
        states.append(states[-1].apply(action))
    return states


def unmet(goals, parse):
    """The goals that a list of (kind, head, dependent, label) does not meet."""
    held = {*parse, *((*arc[:3], ANY) for arc in parse)}
    return [goal for goal in goals if (goal[:4] in held) != goal.present]


def built(state):
    arcs = []
    while state.previous:
        if slot := slot_of(state.previous, state.action):
            arcs.append((*slot, state.action.label))
        state = state.previous
    return arcs


class BruteForce:
    """Tries every legal action to the end of the sentence, once for each state that can be told apart."""

    def __init__(self, goals, closed=False):
        self.goals, self.closed, self.known = goals, closed, {}
        self.labels = {"other", *(goal.label for goal in goals if goal.label)}

    def gain(self, state, action):
        slot = slot_of(state, action)
        here = [goal for goal in self.goals if goal[:3] == slot]
        extra = self.closed and slot and slot[0] == "role" and not any(goal.present for goal in here)
        return sum(1 if g.present else -1 for g in here if g.label in (ANY, action.label)) - bool(extra)

    def best(self, state):
        if state.is_final:
            return 0
        now = state.configuration
        key = (
            state.front,
            now.semantic_phase,
            now.needs_sense,
            now.last if now.last in (Transition.M_SWAP, Transition.M_FETCH) else None,
            tuple((cell.word, cell.has_head) for cell in state.cells(now.s)),
            tuple(cell.word for cell in state.cells(now.m)),
            frozenset(arc[1:3] for arc in built(state) if arc[0] == "role" and state.front in arc[1:3]),
        )
        if key not in self.known:
            self.known[key] = max(
                max(self.gain(state, labelled) for labelled in with_labels(action, self.labels))
                + self.best(state.apply(action))
                for action in state.allowed()
            )
        return self.known[key]

    def cost(self, state, action):
        return self.best(state) - self.gain(state, action) - self.best(state.apply(action))

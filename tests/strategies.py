"""Hypothesis strategies for sentences."""

from dataclasses import replace

from hypothesis import strategies as st

from synsem.sentence import BLANK, EmptyNode, Predicate, Range, Sentence

AWKWARD = [
    "26 000",
    "_",
    "#",
    "#tag",
    "-",
    "\xa0",
    "\u2028",
    "<b>",
    "&",
    "*a*",
    "1",
    "Y",
    "V",
    '"',
    "שלום",
    "中文",
]
LABELS = ["nsubj", "obj", "obl:tmod", "<mod>", "punct"]
ROLES = ["ARG0", "ARG1", "C-ARG1", "ARGM-TMP"]

characters = st.characters(codec="utf-8", exclude_characters="\t\r\n\0 ")
words = st.sampled_from(["the", "dog", "barks", *AWKWARD]) | st.text(characters, min_size=1, max_size=5)


def columns(cells, size):
    return st.lists(cells, min_size=size, max_size=size).map(tuple)


@st.composite
def trees(draw, size):
    """The heads of any tree with one root, projective or not."""
    order = draw(st.permutations(range(1, size + 1)))
    heads = {word: draw(st.sampled_from(order[:index] or [0])) for index, word in enumerate(order)}
    return tuple(heads[word] for word in range(1, size + 1))


@st.composite
def predicates(draw, size):
    """Any role graph with one label for each pair of words, self arcs included."""
    positions = st.integers(1, size)
    roles = st.dictionaries(positions, st.sampled_from(ROLES), max_size=3)
    senses = st.sampled_from(["bark.01", "take.LV", "llegar.b1"])
    chosen = sorted(draw(st.sets(positions, max_size=3)))
    return tuple(Predicate(word, draw(senses), tuple(sorted(draw(roles).items()))) for word in chosen)


@st.composite
def sentences(draw, max_words=8):
    """Well-formed sentences with words, tags, a tree and roles."""
    size = draw(st.integers(1, max_words))
    heads = draw(trees(size))
    return replace(
        Sentence.from_words(draw(columns(words, size))),
        lemmas=draw(columns(words, size)),
        xpos=draw(columns(st.sampled_from(["NN", "VBZ", "-LRB-", ":"]), size)),
        heads=heads,
        labels=tuple(draw(st.sampled_from(LABELS)) if head else "root" for head in heads),
        predicates=draw(predicates(size)),
    )


@st.composite
def drafts(draw, max_words=8):
    """All that CoNLL-U holds: cycles, headless words, bare predicates, comments, ranges and empty nodes."""
    sentence = draw(sentences(max_words))
    size = len(sentence)
    cells = words.map(lambda form: (form, *[BLANK] * 8))
    starts = sorted(draw(st.sets(st.sampled_from(range(1, size, 2))))) if size > 1 else []
    places = sorted(draw(st.sets(st.tuples(st.integers(0, size), st.integers(1, 2)), max_size=2)))
    bare = tuple(Predicate(predicate.word, BLANK) for predicate in sentence.predicates)
    return replace(
        sentence,
        upos=draw(columns(st.sampled_from(["NOUN", "VERB", BLANK]), size)),
        heads=draw(columns(st.none() | st.integers(0, size), size)),
        misc=draw(columns(st.sampled_from([BLANK, "SpaceAfter=No", "Gloss=a b"]), size)),
        predicates=draw(st.sampled_from([None, bare, sentence.predicates])),
        comments=tuple(draw(st.lists(words.map("# note = {}".format), max_size=2))),
        ranges=tuple(Range(first, first + 1, draw(cells)) for first in starts),
        empty_nodes=tuple(EmptyNode(after, number, draw(cells)) for after, number in places),
    )

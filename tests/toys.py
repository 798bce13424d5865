"""A small made-up language that a model learns in seconds, and models trained on it."""

import random
from dataclasses import replace

from synsem.model.architecture import Architecture
from synsem.sentence import Predicate, Sentence
from synsem.training.presets import PRESETS

PEOPLE = ["Ann", "Bo", "Cy", "Di", "Ed"]
THINGS = ["cake", "letter", "song", "fence"]
VERBS = {"made": "make", "found": "find", "wanted": "want"}
JOBS = {"teacher": "teach", "baker": "bake", "writer": "write"}  # a job is its own ARG0: a self arc


def toy_sentence(rng):
    """PERSON or "the JOB", a verb, "the THING", and perhaps "today"."""
    job, verb = rng.choice([None, *JOBS]), rng.choice(list(VERBS))
    subject = (
        [("the", "DET", 2, "det"), (job, "NOUN", 3, "nsubj")]
        if job
        else [(rng.choice(PEOPLE), "PROPN", 2, "nsubj")]
    )
    at = len(subject) + 1
    rows = [
        *subject,
        (verb, "VERB", 0, "root"),
        ("the", "DET", at + 2, "det"),
        (rng.choice(THINGS), "NOUN", at, "obj"),
    ]
    roles = [(at - 1, "ARG0"), (at + 2, "ARG1")]
    if rng.random() < 0.4:
        rows.append(("today", "ADV", at, "advmod"))
        roles.append((at + 3, "ARGM-TMP"))
    forms, upos, heads, labels = zip(*rows)
    sense = "02" if verb == "made" and "cake" in forms[at:] and job else "01"
    predicates = [Predicate(2, f"{JOBS[job]}.01", ((2, "ARG0"),))] if job else []
    predicates.append(Predicate(at, f"{VERBS[verb]}.{sense if job == 'baker' else '01'}", tuple(roles)))
    lemmas = tuple(VERBS.get(form, form) for form in forms)
    sentence = Sentence.from_words(forms)
    return replace(
        sentence, lemmas=lemmas, upos=upos, heads=heads, labels=labels, predicates=tuple(predicates)
    )


def toy_corpus(count, seed=0):
    rng = random.Random(seed)
    return [toy_sentence(rng) for _ in range(count)]


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


_SMALL = {
    "label_size": 8,
    "sense_size": 16,
    "action_size": 16,
    "item_size": 24,
    "stack_size": 24,
    "hidden_size": 32,
}
SMALL_PRESETS = {
    "paper": replace(PRESETS["paper"], sizes=Architecture(**_SMALL), learning_rate=0.02, epochs=6),
    "default": replace(
        PRESETS["default"],
        sizes=replace(PRESETS["default"].sizes, word_size=12, view_size=16, context_layers=1, **_SMALL),
        learning_rate=0.02,
        epochs=8,
    ),
}
SMALL_PRESETS["accurate"] = replace(
    PRESETS["accurate"], sizes=SMALL_PRESETS["default"].sizes, learning_rate=0.02, epochs=8
)

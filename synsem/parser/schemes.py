"""Notice input that a model was not trained for."""

from collections.abc import Collection, Sequence

from synsem.model.vocabulary import Vocabulary
from synsem.sentence import BLANK, Sentence

SAMPLED_SENTENCES = 200
FEWEST_WORDS = 40  # fewer say nothing about their language


def mismatch(vocabulary: Vocabulary, sentences: Sequence[Sentence]) -> str | None:
    sample = sentences[:SAMPLED_SENTENCES]
    notes = []
    words = [form.lower() for sentence in sample for form in sentence.forms if form.isalpha()]
    unknown = [
        word for word in words if word not in vocabulary.word_ids and word not in vocabulary.vector_ids
    ]
    if len(words) >= FEWEST_WORDS and len(unknown) > len(words) / 2:
        notes.append(
            f"It does not know {len(unknown) / len(words):.0%} of the words: is this another language?"
        )
    for place, column in ((1, "upos"), (2, "xpos")):
        known = {tag.removeprefix(f"{column}=") for tag in vocabulary.tags if tag.startswith(f"{column}=")}
        tags = [tag for sentence in sample for tag in sentence.parser_columns()[place]]
        if known and (examples := _foreign(tags, known)):
            notes.append(
                f"The {column.upper()} tags ({examples}) are from another scheme, so it ignores them."
            )
    labels = [label for sentence in sample for label in sentence.labels]
    if vocabulary.root_labels and (examples := _foreign(labels, vocabulary.label_ids)):
        notes.append(f"The dependency labels ({examples}) are from another scheme than its own.")
    roles = [role.label for sentence in sample for role in sentence.roles]
    if len(vocabulary.senses) > 1 and (examples := _foreign(roles, vocabulary.label_ids)):
        notes.append(f"The roles ({examples}) are from another scheme than its own.")
    return " ".join(["The model was trained on different data.", *notes]) if notes else None


def _foreign(values: list[str], known: Collection[str]) -> str:
    """A few of the unknown values, if they are more than a third of all."""
    filled = [value for value in values if value != BLANK]
    unknown = [value for value in filled if value not in known]
    return ", ".join(list(dict.fromkeys(unknown))[:3]) if len(unknown) > len(filled) / 3 else ""

"""Set some sentences aside as dev, when there is no dev file."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from synsem.errors import InputError
from synsem.sentence import Sentence

SHARE = 0.15
MOST = 300  # more would slow every epoch, and are better spent on training


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Training and dev sentences. Copies of a sentence stay together.

    The choice goes by a hash of the words, so much the same sentences stay held out as a corpus grows.
    """
    copies: dict[tuple[str, ...], list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        copies[sentence.forms].append(sentence)
    if len(copies) < 2:
        raise InputError("training needs two different sentences: one to learn from and one to check on")
    wanted = min(max(round(SHARE * len(copies)), 1), MOST)
    order = sorted(copies, key=lambda forms: zlib.crc32("\t".join(forms).encode()))

    # The only example of a label or a sense has to be learned from.
    names = {forms: {name for s in group for name in _names(s)} for forms, group in copies.items()}
    left = Counter(name for its in names.values() for name in its)
    held: set[tuple[str, ...]] = set()
    for forms in order:
        if len(held) < wanted and all(left[name] > 1 for name in names[forms]):
            held.add(forms)
            left.subtract(names[forms])
    held = held or {min(order, key=lambda forms: sum(left[name] == 1 for name in names[forms]))}
    return [s for s in sentences if s.forms not in held], [s for s in sentences if s.forms in held]


def _names(sentence: Sentence) -> list[str]:
    return [*sentence.labels, *(role.label for role in sentence.roles), *sentence.senses.values()]

"""Which sentences an epoch sees, and in which batches."""

import numpy as np

from synsem.parser.parser import batches_by_length

EXTRA_FOR_EACH_TRUSTED = 3  # words; beyond this, the trusted sentences are repeated so as not to be drowned
MOST_REPEATS = 4


def epoch_batches(
    lengths: np.ndarray,
    trusted: int,
    batch_words: int,
    progress: float,
    random: np.random.Generator,
    mixed: bool = False,
) -> list[np.ndarray]:
    """The sentences after the first `trusted` are extra: they fade out as `progress` goes from 0 to 1.

    LSTMs run fastest on sentences of similar length. A transformer's lines are best filled by `mixed` ones.
    """
    repeats = lengths[trusted:].sum() // (EXTRA_FOR_EACH_TRUSTED * max(lengths[:trusted].sum(), 1))
    drawn = trusted + np.flatnonzero(random.random(len(lengths) - trusted) < 1 - progress**2)
    chosen = np.concatenate([np.tile(np.arange(trusted), np.clip(repeats, 1, MOST_REPEATS)), drawn])
    if mixed:
        count = min(len(chosen), lengths[chosen].sum() // batch_words + 1)
        return np.array_split(random.permutation(chosen), count)
    rough_lengths = lengths[chosen] * random.uniform(0.92, 1.08, len(chosen))  # new batches in each epoch
    batches = [chosen[batch] for batch in batches_by_length(rough_lengths.tolist(), batch_words)]
    random.shuffle(batches)
    return batches

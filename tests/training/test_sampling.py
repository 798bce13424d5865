from collections import Counter

import numpy as np
import pytest

from synsem.training.presets import PRESETS, for_corpus
from synsem.training.sampling import epoch_batches


def times_seen(trusted, extra, progress):
    batches = epoch_batches(np.full(trusted + extra, 10), trusted, 100, progress, np.random.default_rng(0))
    return Counter(np.concatenate(batches).tolist())


@pytest.mark.parametrize(("extra", "repeats"), [(0, 1), (200, 1), (800, 2), (9000, 4)])
def test_trusted_sentences_are_repeated_beside_many_extra_ones(extra, repeats):
    seen = times_seen(100, extra, progress=0)
    assert {seen[number] for number in range(100)} == {repeats}
    assert all(seen[number] == 1 for number in range(100, 100 + extra))


def test_few_extra_sentences_are_left_near_the_end():
    assert 50 < sum(number >= 100 for number in times_seen(100, 1000, progress=0.95)) < 150


def test_only_a_very_large_corpus_gets_less_noise():
    preset = PRESETS["default"]
    assert for_corpus(preset, 500_000) == preset
    assert for_corpus(preset, 4_000_000).sizes.dropout == preset.sizes.dropout / 2

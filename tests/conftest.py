from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora beside the checkout; tests that need it skip without it."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the corpora are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def train_toy(tmp_path_factory):
    """`synsem.train` with small networks, on the toy language unless other sentences are given."""
    import synsem
    from synsem.training.presets import PRESETS
    from tests.toys import SMALL_PRESETS, toy_corpus

    def train(sentences=None, out=None, **options):
        sentences = sentences or toy_corpus(100)
        with patch.dict(PRESETS, SMALL_PRESETS):
            return synsem.train(sentences, sentences[:30], out or tmp_path_factory.mktemp("model"), **options)

    return train


@pytest.fixture(scope="session")
def toy_model(train_toy, tmp_path_factory):
    """The folder of a toy model with these options, trained once."""

    @cache
    def folder(**options):
        out = tmp_path_factory.mktemp("model")
        train_toy(out=out, **options)
        return out

    return folder
